"""The state of reading a LaTeX file: the tokens to come, the open groups, the text so far."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from farfield.core import limits
from farfield.errors import FarfieldError
from farfield.formats.flow import Flow
from farfield.formats.latex.tokens import VERBATIM, Stream
from farfield.layout.lines import Piece


@dataclass(frozen=True, slots=True)
class Group:
    """The state that braces and environments save and restore."""

    look: Piece = Piece("", 10.0)  # noqa: RUF009
    shown: bool = True
    items: Any = None  # the numbers of a list's items
    floating: str = ""  # what a caption here is called
    closing: Callable[[], None] | None = None


class Typesetter:
    def __init__(self, name: str) -> None:
        self.name, self.flow, self.stream = name, Flow(name), Stream(name)
        self.groups = [Group()]
        self.accent = ""  # the combining characters that wait for their letter
        self.last = ""  # the character that was printed last
        self._space = False

    def print(self, text: str) -> None:
        """A space waits for the next text, so that `unskip` can take it back."""
        if text.isspace() and text != "\t":
            self._space = True
        elif text and self.groups[-1].shown:
            if self.accent:
                text = {"ı": "i", "ȷ": "j"}.get(text[0], text[0]) + self.accent + text[1:]
            self.flow.add(f" {text}" if self._space else text, self.groups[-1].look)
            self.accent, self._space, self.last = "", False, text[-1]

    def unskip(self) -> None:
        self._space = False

    def open(self, **changes: Any) -> None:
        if len(self.groups) > limits.NESTING:
            raise FarfieldError(
                f"{self.name}: braces are nested over the limit of {limits.NESTING} levels."
            )
        changes.setdefault("closing", None)
        self.groups.append(replace(self.groups[-1], **changes))

    def close(self) -> None:
        if len(self.groups) > 1 and (closing := self.groups.pop().closing):
            closing()

    def change(self, **changes: Any) -> None:
        """Change the innermost group."""
        self.groups[-1] = replace(self.groups[-1], **changes)

    def style(self, **look: Any) -> None:
        self.change(look=self.groups[-1].look._replace(**look))

    def inside(
        self, tokens: list[str], closing: Callable[[], None] | None = None, **look: Any
    ) -> None:
        """Read these tokens next, in a group with this look."""
        self.open(closing=closing)
        self.style(**look)
        self.stream.push([*tokens, "}"])

    def word(self) -> str:
        """Read an argument that is a name or a key, and is not printed."""
        return "".join(self.stream.argument()).replace(VERBATIM, "").strip()
