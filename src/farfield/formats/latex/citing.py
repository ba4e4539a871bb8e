r"""The commands of citations and of the reference list: \cite, \bibitem and their like."""

import calendar
import re
from collections.abc import Callable, Iterator
from itertools import count

from farfield.formats.latex.labels import Labels
from farfield.formats.latex.tokens import VERBATIM, tokenise
from farfield.formats.latex.typesetter import Group, Typesetter
from farfield.layout.lines import Piece

LIST_ENVIRONMENTS = ("thebibliography", "mcitethebibliography")
_HEADING = re.compile(r"(?i)[\dIVX. ]*(?:references|bibliography)")  # that the author has typed
_TWO_PARTS = re.compile(r"\w{1,12}[ ~.-]\w{1,12}")  # of a label such as RFC 2119 or ISO-690


class Bibliography:
    """Prints a paper's citations and its list.

    Attributes:
        is_whole: Whether there is a list so far, and no citation of a work that is in none.
        follows_citations: Whether the list was made of the works that the text was seen to cite.
    """

    def __init__(self, typesetter: Typesetter, labels: Labels) -> None:
        self._tex, self._labels = typesetter, labels
        self._numbers: Iterator[int] | None = None  # of the entries, while the list is open
        self._has_list = self._lacks_key = self.follows_citations = False

    @property
    def is_open(self) -> bool:
        return self._numbers is not None

    @property
    def is_whole(self) -> bool:
        return self._has_list and not self._lacks_key

    def cite(self, form: str) -> None:
        """`form` is as for `Labels.citation`."""
        stream = self._tex.stream
        notes = [stream.optional(), stream.optional()]
        texts = ["".join(map(_spelt, note)) for note in notes if note is not None]
        keys = [key.strip() for key in self._tex.word().split(",")]
        self._lacks_key |= not all(map(self._labels.is_listed, keys))
        stream.push(tokenise(self._labels.citation(keys, texts, form)))

    def cite_several(self) -> None:
        r"""biblatex's \cites takes one citation after another, each with its notes."""
        stream, tokens = self._tex.stream, list[str]()
        command = stream.argument() if stream.peek() == "\\@citet" else ["\\@cite"]
        for _ in range(2):  # notes on the whole
            if stream.peek() == "(":
                stream.until(")")
        while stream.peek() in ("[", "{"):
            tokens += [",", " "] * bool(tokens) + command
            while (note := stream.optional()) is not None:
                tokens += ["[", *note, "]"]
            tokens += ["{", *stream.argument(), "}"]
        stream.push(tokens)

    def begin(self) -> None:
        flow = self._tex.flow

        def closing() -> None:
            self._numbers = None
            flow.end_paragraph()

        flow.end_paragraph()
        if not flow.ends_with(_HEADING):
            flow.move(heading=1)
            flow.add("References", Piece("", 14.0, bold=True))
        flow.move(heading=0)
        # Before its first entry a style only defines things.
        self._numbers, self._tex.groups[-1] = count(1), Group(shown=False, closing=closing)

    def entry(self) -> None:
        tex = self._tex
        label = tex.stream.optional()
        tex.stream.argument()
        if self._numbers is None:
            tex.open()
            self.begin()
        assert self._numbers is not None
        self._has_list = True
        tex.flow.end_paragraph()
        tex.change(look=Group().look, shown=True)
        # natbib's label, such as Tam et al.(2004), is for the citations and is not printed here.
        if label is None or self._labels.numbers_entries:
            label = [str(next(self._numbers))]
        key = "".join(x for x in label if x[0] not in "\\{}$^")
        is_key = re.fullmatch(r"[\w+]{1,12}", key) or _TWO_PARTS.fullmatch("".join(label))
        if is_key and "\\citeauthoryear" not in label:
            tex.stream.push(["[", *label, "]", " "])

    def doi(self) -> None:
        tokens = self._tex.stream.argument()
        bare = "".join(tokens).lstrip(VERBATIM).startswith("10.") and self._tex.last not in ":/"
        prefix = ["doi", ":"] if bare else []
        self._tex.stream.push([*prefix, "\\url", "{", *tokens, "}"])

    def full_stop(self) -> None:
        self._tex.print("" if self._tex.last in ".?!" else ".")

    def month(self) -> None:
        months = {f"{number:02}": name for number, name in enumerate(calendar.month_name)}
        self._tex.print(months.get(self._tex.word().zfill(2), ""))

    def unless_empty(self) -> None:
        tested, tokens = self._tex.word(), self._tex.stream.argument()
        self._tex.stream.push(tokens if tested else [])


def _spelt(token: str) -> str:
    return f"{token} " if token[0] == "\\" and token[1:].isalpha() else token.removeprefix(VERBATIM)


CITING: dict[str, Callable[[Bibliography], None]] = {
    "\\@cite": lambda cited: cited.cite("p"),
    "\\@citet": lambda cited: cited.cite("t"),
    "\\@citeauthor": lambda cited: cited.cite("author"),
    "\\@citeyear": lambda cited: cited.cite("year"),
    "\\@cites": Bibliography.cite_several,
    "\\@ofcited": lambda cited: setattr(cited, "follows_citations", True),
    "\\bibitem": Bibliography.entry,
    "\\@doi": Bibliography.doi,
    "\\@stop": Bibliography.full_stop,
    "\\@month": Bibliography.month,
    "\\@unlessempty": Bibliography.unless_empty,
}
