"""Lines of styled pieces, as a reader of paragraphs finds them, to a document with its layout."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from farfield._kernels.arrays import Longs
from farfield.core.characters import CharacterTable, code_points
from farfield.core.document import Document
from farfield.core.layout import LINE, PAGE, Layout, Table, visible, words_of

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff]")
_SOFT_HYPHEN = re.compile(r"\u00ad(?!\s*$)")
_SPACES = re.compile(r"[^\S\t]+")
_TABS = re.compile(r" ?\t[ \t]*")

_KIND = re.compile(r"(?<![a-z])(?:abstract|caption)(?![a-z])|^date$")
_LABEL_OF_KIND = re.compile(r"title|head|label|key|graphic|author|affil")


class Piece(NamedTuple):
    """A stretch of a line in one style. A tab in it is a wide gap."""

    text: str
    size: float = 0.0
    bold: bool = False
    italic: bool = False
    raised: bool = False
    link: str = ""  # where its hyperlink leads
    mark: int = 0  # an empty piece stands for the mark of the note whose lines have this `mark`


@dataclass(frozen=True, slots=True)
class Line:
    """A paragraph up to its next line break. The other fields are the columns of `LINE`."""

    pieces: Sequence[Piece] = ()
    indent: float = 0.0
    role: str = ""
    note: str = ""
    mark: int = 0
    kind: str = ""
    heading: int = 0
    depth: int = 0
    continues: bool = False
    table: int = 0
    row: int = 0
    cell: int = 0

    @property
    def text(self) -> str:
        return tidy("".join(piece.text for piece in self.pieces)).removesuffix("\u00ad").rstrip()


def kind_of(style: str) -> str:
    """Return the `kind` of line that a style such as "TableCaption" or "JRN_abstract" is for."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", style).lower()
    return found[0] if (found := _KIND.search(name)) and not _LABEL_OF_KIND.search(name) else ""


def laid_out(lines: Iterable[Line], medium: str = "flowed") -> Document:
    """Return the document of these lines, tidied.

    Flowed lines have a blank line between them, and empty ones are left out. In the medium "text"
    the lines are as they were typed, and an empty one stays.
    """
    pairs = [(line, text) for line in lines if (text := line.text) or medium == "text"]
    text = ("\n" if medium == "text" else "\n\n").join(text for _, text in pairs)
    table = np.zeros(len(pairs), LINE)
    for name in Line.__slots__[1:]:
        values = np.array([getattr(line, name) for line, _ in pairs])
        table[name] = values.clip(0, 255) if name in ("heading", "depth") else values
    pieces = [piece for line, _ in pairs for piece in line.pieces]
    addresses = {link: n for n, link in enumerate(dict.fromkeys(["", *(p.link for p in pieces)]))}
    columns = {name: np.array([getattr(p, name) for p in pieces]) for name in Piece._fields[1:-2]}
    columns["link"] = np.array([addresses[piece.link] for piece in pieces])
    owners = np.repeat(np.arange(len(pieces)), [len(piece.text) for piece in pieces])
    weights = np.bincount(owners, weights_of(code_points("".join(p.text for p in pieces))))
    words = words_in_text(text, weights.astype(np.int64), columns)
    if table["mark"].any():
        ends = weights_of(code_points(text)).cumsum().searchsorted(weights.cumsum()) + 1
        places = {x.mark: ends[min(at, len(ends) - 1)] for at, x in enumerate(pieces) if x.mark}
        table["mark"] = [places.get(key, 0) for key in table["mark"].tolist()]
    words["line"] //= 1 if medium == "text" else 2
    table["size"] = commonest_sizes(words, words["line"], len(table))
    return Document(text, layout=Layout(medium, words, table, np.zeros(0, PAGE), (*addresses,)))


def tidy(text: str) -> str:
    """Return one line with composed accents, plain spaces, no ligatures and nothing invisible.

    A soft hyphen stays at the very end, where it says that the word goes on.
    """
    spaced = text.replace("\t", " ")
    if spaced.isprintable() and "  " not in spaced and unicodedata.is_normalized("NFKC", text):
        return text.strip()
    text = _SOFT_HYPHEN.sub("", _INVISIBLE.sub("", text.translate(_LIGATURES)))
    return unicodedata.normalize("NFC", _TABS.sub("\t", _SPACES.sub(" ", text))).strip()


def weight_of(character: str) -> int:
    bases = unicodedata.normalize("NFD", tidy(character).replace("\u00ad", ""))
    return sum(not unicodedata.combining(base) for base in bases)


_WEIGHTS = CharacterTable(lambda character: 1 + weight_of(character), np.int8)


def weights_of(codes: Any) -> Any:
    """Return how many base characters each code point stands for. Tidying keeps their sum."""
    return _WEIGHTS.of(codes) - 1


def words_in_text(text: str, weights: Longs, columns: dict[str, Any]) -> Table:
    """Return the words of a tidied text, given the weight and the columns of each of its pieces.

    A word's line is the number of line breaks before it.
    """
    codes, places = code_points(text), np.flatnonzero(visible(text))
    breaks = np.flatnonzero(codes == 10)
    if not weights.any():
        return words_of(places, line=breaks.searchsorted(places))
    # An accent that could not be composed has no weight, and goes with the letter before it.
    bases = np.maximum(weights_of(codes.take(places)).cumsum(dtype=np.int32), 1)
    bounds = weights[: weights.nonzero()[0][-1]].cumsum(dtype=np.int32)
    opens = np.ones(len(places) + 1, bool)
    opens[1:-1] = places[1:] > places[:-1] + 1
    opens[bases.searchsorted(bounds, "right")] = True
    edges = opens.nonzero()[0]
    starts, ends = places[edges[:-1]], places[edges[1:] - 1] + 1
    owners = bounds.searchsorted(bases[edges[:-1]])
    own = {name: column[owners] for name, column in columns.items()}
    return words_of(starts, ends, line=breaks.searchsorted(starts), **own)


def commonest_sizes(words: Table, groups: Any, count: int) -> Any:
    """Return, for each of `count` groups of words, the size that most of its characters have."""
    sizes, which = np.unique(words["size"].astype(float).round(2), return_inverse=True)
    _, firsts, inverse = np.unique(
        groups.astype(np.int64) * len(sizes) + which, return_index=True, return_inverse=True
    )
    # Of several sizes for one group, the last that is assigned stays.
    order = np.lexsort((-firsts, np.bincount(inverse, words["end"] - words["start"])))
    found = np.zeros(count)
    found[groups[firsts[order]]] = sizes[which[firsts[order]]]
    return found
