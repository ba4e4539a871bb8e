"""TeX's tokens, and the macros that turn some of them into others."""

import re
from typing import NamedTuple

from farfield.core import limits
from farfield.errors import FarfieldError

# An address and verbatim text are one token each, behind this sign, since % is no comment there.
VERBATIM = "\0"
_TOKEN = re.compile(
    r"\\(?P<linking>url|href|doi|path|(?:b|nolink|harvard)url)\s*+\{(?P<address>[^{}]{0,2000}+)\}"
    r"|\\verb\*?(?P<edge>[^\sa-zA-Z])(?P<verb>.{0,500}?)(?P=edge)"
    r"|\\(?:lstinline|mintinline)(?:\[[^\[\]]{0,200}+\])?(?:\{\w{1,20}\}(?=\{))?"
    r"\{(?P<code>[^{}\n]{0,500}+)\}"
    r"|\\begin\{(?P<kind>verbatim|lstlisting|minted)\}(?P<block>(?s:.*?))(?:\\end\{(?P=kind)\}|\Z)"
    r"|(?P<comment>%.*+(?:\n[ \t]*+(?!\n))?)|(?P<par>[ \t]*+\n[ \t]*+\n\s*+)|(?P<space>\s++)"
    r"|(?P<command>\\(?:chapter|(?:sub){0,2}section)\*|\\[a-zA-Z@]++)\*?[ \t]*+"
    r"(?:\n[ \t]*+(?!\n))?"
    r"|\\(?s:.)|#++\d|---?|``|''|[^\W\d_]++|\d++|."
)


class Macro(NamedTuple):
    body: list[str]
    arguments: int = 0
    default: list[str] | None = None  # of the first, if that is optional


def tokenise(source: str) -> list[str]:
    """A run of letters or of digits is one token, as is a command with its backslash.

    A command's star is dropped, except that of a heading, which then has no number.
    """
    found = []
    for token in _TOKEN.finditer(source):
        if token["linking"] and not re.search(r"#\d|^\s*\\[a-z]", token["address"]):
            address = re.sub(r"%\n|\s|\\(?=[_%#&~$])", "", token["address"])
            found += ["\\" + token["linking"], "{", VERBATIM + address, "}"]
        elif token["linking"]:
            found += ["\\" + token["linking"], "{", *tokenise(token["address"]), "}"]
        elif (kind := token.lastgroup) in ("verb", "code", "block"):
            found.append(VERBATIM + " ".join(token[kind].split()))
        elif kind != "comment":
            found.append("\\par" if kind == "par" else " " if kind == "space" else token[kind or 0])
    return found


class Stream:
    """The tokens that are still to be read, with those of expanded macros put in front."""

    def __init__(self, name: str) -> None:
        self._name, self._steps = name, 0
        self._reversed: list[str] = []

    def push(self, tokens: list[str]) -> None:
        self._steps += len(tokens) + 1
        if self._steps > limits.TAGS:
            raise FarfieldError(
                f"{self._name}: this expands to over the limit of {limits.TAGS:,} tokens. "
                "Perhaps a macro calls itself. Typeset it and give the PDF."
            )
        self._reversed += reversed(tokens)

    def peek(self) -> str:
        return self._reversed[-1] if self._reversed else ""

    def next(self) -> str:
        """Return the next token, or "" at the end."""
        return self._reversed.pop() if self._reversed else ""

    def argument(self) -> list[str]:
        """Return what the next braces hold, or else one command or character."""
        while self.peek() == " ":
            self.next()
        if self.peek() in ("}", ""):
            return []
        if (token := self.next()) == "{":
            return self.until("}")
        if token[1:] and token.isalnum():
            self.push([token[1:]])
            return [token[0]]
        return [token]

    def optional(self) -> list[str] | None:
        if self._reversed[-2:] == ["[", " "]:
            self.next()
        return self.until("]") if self.peek() == "[" and self.next() else None

    def until(self, end: str) -> list[str]:
        """Return the tokens before the next `end` outside braces, and pass over that."""
        found, depth = [], 0
        while (token := self.next()) != end or depth > 0:
            if not token:
                raise FarfieldError(f"{self._name}: a {end} is missing, or the file is cut short.")
            depth += (token == "{") - (token == "}")
            found.append(token)
        return found

    def expand(self, macro: Macro) -> None:
        arguments = []
        if macro.default is not None:
            given = self.optional()
            arguments.append(macro.default if given is None else given)
        arguments += [self.argument() for _ in range(macro.arguments - len(arguments))]
        places = {f"#{number}": tokens for number, tokens in enumerate(arguments, 1)}
        for token in reversed(macro.body):
            self.push(places.get(token, [token[1:] if token.startswith("##") else token]))

    def definition(self, command: str) -> tuple[str, Macro]:
        r"""Read what follows \def, or \newcommand and its like."""
        name = self.name()
        if command.endswith("def"):
            pattern = self.until("{")
            return name, Macro(self.until("}"), sum(token[0] == "#" for token in pattern[:20]))
        count = "".join(self.optional() or [])
        default = self.optional()
        return name, Macro(self.argument(), int(count) if count in [*"123456789"] else 0, default)

    def name(self) -> str:
        r"""Read a command, which may be spelt out between \csname and \endcsname."""
        found = [token for token in self.argument() if token != " "] or [""]
        return "\\" + "".join(self.until("\\endcsname")) if found[0] == "\\csname" else found[0]
