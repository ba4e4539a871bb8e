"""Where a document's words stand and how they are set, as three tables: words, lines and pages.

Each table is a NumPy array with named columns, in which 0, False and "" mean unknown or none.
Lengths are in points, from the top left of the page as its text is read.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Bools, Longs
from farfield.core.characters import CharacterTable, code_points

Table = NDArray[np.void]
Ranges = tuple[tuple[int, int], ...]  # the (start, end) of stretches of a text

# A word has no white space and one style: "Marsh12" with a raised number is two.
WORD = np.dtype(
    [
        ("start", "i4"),  # its offsets in the text
        ("end", "i4"),
        ("line", "i4"),  # its row in `lines`
        ("left", "f4"),  # its box, which text at an angle to its page does not have
        ("top", "f4"),
        ("right", "f4"),
        ("bottom", "f4"),
        ("size", "f4"),
        ("font", "u2"),  # in a PDF, a number that stands for the font of its first letter
        ("bold", "?"),
        ("italic", "?"),
        ("raised", "?"),
        ("apart", "?"),  # printed apart from the word before it, as a table's next cell is
        ("link", "i4"),  # where its hyperlink leads, as an index of `addresses`
    ]
)
# A printed line; or, where text is not wrapped yet, a paragraph up to its next line break.
LINE = np.dtype(
    [
        ("page", "i4"),  # from 1
        ("column", "i4"),  # shared by consecutive lines that stand one under the other
        ("left", "f8"),
        ("right", "f8"),
        ("baseline", "f8"),
        ("indent", "f8"),  # from the left edge of its column
        ("size", "f8"),  # of most of its characters
        ("role", "U8"),  # "" in the body, else "margin", "sidebar", "footnote" or "endnote"
        ("note", "U12"),  # the printed number of that note, which is not in the text
        ("mark", "i4"),  # where in the whole text that note's mark stands, if it is left out
        ("kind", "U8"),  # what its style or markup says: "abstract", "date", "caption" or "table"
        ("heading", "u1"),  # its level, from 1
        ("depth", "u1"),  # in a list, from 1
        ("continues", "?"),  # follows a line break inside a paragraph
        ("table", "i4"),  # these three count from 1
        ("row", "i4"),
        ("cell", "i4"),
    ]
)
PAGE = np.dtype(
    [
        ("width", "f8"),
        ("height", "f8"),
        ("turn", "f8"),  # the degrees, anticlockwise, at which its text runs on the page as stored
        ("recognised", "?"),  # by OCR
    ]
)
MEDIA = ("printed", "flowed", "text")

_SPACES = CharacterTable(lambda character: 1 + character.isspace(), np.uint8)


class Box(NamedTuple):
    """A rectangle on a page."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, eq=False)
class Layout:
    """Where a document's words stand and how they are set. Readers fill it.

    Args:
        medium: "printed" if it has pages and boxes, as a PDF or a scan does; "flowed" if it has
            paragraphs, as DOCX and HTML do; "text" if it was typed, and only its styles are known.
        words: A row for each word, in the order of the text.
        lines: A row for each line. An excerpt shares those of its whole.
        pages: A row for each page.
        addresses: Where hyperlinks lead. The first is "", for words that have none.

    >>> layout = ff.Layout.of_italics("See Nature 12.", [(4, 10)])
    >>> layout.words["italic"].tolist(), layout.ranges("italic")
    ([False, True, False], ((4, 10),))
    """

    medium: str
    words: Table
    lines: Table
    pages: Table
    addresses: tuple[str, ...] = ("",)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and self._content() == other._content()

    def __hash__(self) -> int:
        return hash((self.medium, len(self.words), self.extent))

    def _content(self) -> tuple[Any, ...]:
        tables = self.words, self.lines, self.pages
        return self.medium, self.addresses, *(table.tobytes() for table in tables)

    @property
    def extent(self) -> int:
        """The offset after its last word."""
        return int(self.words["end"][-1]) if len(self.words) else 0

    @cached_property
    def offsets(self) -> tuple[Longs, Longs]:
        """The words' starts and ends, as arrays that can be searched without being copied."""
        return self.words["start"].astype(np.int64), self.words["end"].astype(np.int64)

    def words_in(self, start: int, end: int) -> Table:
        """Return the words that text[start:end] has all or some of."""
        starts, ends = self.offsets
        return self.words[ends.searchsorted(start, "right") : starts.searchsorted(end)]

    def words_at(self, offsets: Any) -> Table:
        """Return the word at each offset, or else the next one. There must be words."""
        found: Table = self.words.take(self.offsets[1].searchsorted(offsets, "right"), mode="clip")
        return found

    def between(self, start: int, end: int) -> "Layout":
        """Return the layout of text[start:end] as a text of its own."""
        words = cut(copy_of(self.words_in(start, end)), start, end)
        words["start"] -= start
        words["end"] -= start
        return Layout(self.medium, words, self.lines, self.pages, self.addresses)

    def pages_of(self, start: int, end: int) -> list[int]:
        """Return the numbers of the pages that text[start:end] is printed on."""
        return sorted(set(self.lines["page"][self.words_in(start, end)["line"]].tolist()) - {0})

    def recognised(self) -> list[int]:
        """Return the numbers of the pages that were read by OCR."""
        return list((np.flatnonzero(self.pages["recognised"]) + 1).tolist())

    def boxes(self, start: int, end: int) -> list[Box]:
        """Return a box on each printed line of text[start:end]. Part of a word gets its share."""
        words = cut(self.words_in(start, end), start, end)
        words = words.compress(words["bottom"] > words["top"])
        firsts = (words["line"] != np.concatenate([[-1], words["line"]])[:-1]).nonzero()[0]
        sides = [np.minimum.reduceat(words[side], firsts) for side in ("left", "top")]
        sides += [np.maximum.reduceat(words[side], firsts) for side in ("right", "bottom")]
        pages = self.lines["page"][words["line"][firsts]].tolist()
        return list(map(Box, pages, *values(np.array(sides))))

    def links_in(self, start: int, end: int) -> list[str]:
        """Return where the hyperlinks of text[start:end] lead, each once."""
        found = dict.fromkeys(self.words_in(start, end)["link"].tolist())
        return [self.addresses[link] for link in found if link]

    def ranges(self, style: str, start: int = 0, end: int | None = None) -> Ranges:
        """Return the stretches that are "bold", "italic" or "raised", counted from `start`."""
        end = self.extent if end is None else end
        words = self.words_in(start, end)
        if not words[style].any():
            return ()
        edges = np.flatnonzero(np.diff(words[style], prepend=False, append=False))
        starts = np.maximum(words["start"][edges[::2]], start) - start
        ends = np.minimum(words["end"][edges[1::2] - 1], end) - start
        return tuple(zip(starts.tolist(), ends.tolist(), strict=True))

    def to_dict(self) -> dict[str, Any]:
        """Return it as plain JSON values: each table by columns, less those that say nothing."""
        words = self.words.copy()
        used, words["line"] = np.unique(words["line"], return_inverse=True)
        links, inverse = np.unique(np.append(words["link"], 0), return_inverse=True)
        words["link"] = inverse[:-1]
        found: dict[str, Any] = {"medium": self.medium}
        for name, table in ("words", words), ("lines", self.lines[used]), ("pages", self.pages):
            blank = np.zeros(1, table.dtype)
            first, *others = table.dtype.names or ()
            kept = [first, *(key for key in others if (table[key] != blank[key]).any())]
            found[name] = {key: values(table[key]) for key in kept}
        return found | {"addresses": [self.addresses[link] for link in links.tolist()]}

    @classmethod
    def of_italics(cls, text: str, italics: Iterable[tuple[int, int]]) -> "Layout | None":
        """Return the layout of a text of which only the italics are known, if it has any."""
        try:
            places = [(int(start), int(end)) for start, end in italics]
        except (TypeError, ValueError, OverflowError):
            return None
        if not places:
            return None
        slanted = np.zeros(len(text), bool)
        for start, end in places:
            slanted[max(start, 0) : max(end, 0)] = True
        return cls.of_styles("text", text, italic=slanted)

    @classmethod
    def of_styles(cls, medium: str, text: str, **styles: Any) -> "Layout":
        """Return a layout with a row for each line of the text, given styles for each character."""
        places = np.flatnonzero(visible(text))
        lines = np.cumsum(code_points(text) == 10)[places]
        words = words_of(places, line=lines, **{key: x[places] for key, x in styles.items()})
        return cls(medium, words, np.zeros(text.count("\n") + 1, LINE), np.zeros(0, PAGE))


def visible(text: str) -> Bools:
    """Return whether each character is other than white space."""
    return np.asarray(_SPACES.of(code_points(text)) == 1)


def words_of(starts: Any, ends: Any = None, **columns: Any) -> Table:
    """Return the words of some characters or longer pieces, given columns of WORD for each.

    A word ends before white space, and where a column changes other than its font and its box.
    """
    ends = starts + 1 if ends is None else ends
    opens = starts != np.append(-1, ends)[:-1]
    for name in columns.keys() - {"left", "top", "right", "bottom", "apart", "font"}:
        opens[1:] |= columns[name][1:] != columns[name][:-1]
    firsts = np.flatnonzero(opens | columns.get("apart", False))
    words = np.zeros(len(firsts), WORD)
    words["start"], words["end"] = starts[firsts], ends[np.roll(firsts, -1) - 1]
    for name, column in columns.items():
        extreme = np.maximum if name in ("right", "bottom") else np.minimum
        is_side = name in ("left", "top", "right", "bottom")
        words[name] = extreme.reduceat(column, firsts).round(2) if is_side else column[firsts]
    return words


def cut(words: Table, starts: Any, ends: Any) -> Table:
    """Return the words, each cut down to lie between its start and its end: a copy, if any is."""
    if not np.count_nonzero((words["start"] < starts) | (words["end"] > ends)):
        return words
    found = copy_of(words)
    found["start"], found["end"] = (
        np.maximum(words["start"], starts),
        np.minimum(words["end"], ends),
    )
    width = (words["right"] - words["left"]) / (words["end"] - words["start"])
    found["left"] += width * (found["start"] - words["start"])
    found["right"] -= width * (words["end"] - found["end"])
    return found


def copy_of(table: Table) -> Table:
    """As its `copy`, which goes column by column and is far slower."""
    return table.take(np.arange(len(table)))


def values(column: Any) -> list[Any]:
    """Return a column as plain numbers or strings, without the noise of single precision."""
    if column.dtype == np.float32:
        column = column.astype(float).round(2)
    return list((column.astype(int) if column.dtype == bool else column).tolist())
