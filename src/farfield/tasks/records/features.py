"""The features of a place where a value stands: its words, what is around it, and its repeats."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from sys import intern

import numpy as np

from farfield.core.document import Document
from farfield.core.layout import Layout
from farfield.layout.lines import commonest_sizes
from farfield.layout.neighbours import neighbours, places_of
from farfield.pipeline.values.kinds import Mention, Spelling, letters
from farfield.tasks.records.captions import meanings

_TOKEN = re.compile(r"[^\W\d_]+|\d+|\S")
_WORD = re.compile(r"[^\W\d_]+|[%#]")
_ADDRESS = re.compile(r"(?i)(?:@|www\.)[\w.-]+")
_JOINED = re.compile(r"(?<=\w)[-/]?\w|(?<=\w[-/])\w")
_RUNS = re.compile(r"(.)\1+")
_CAPTION_WORDS, _WINDOW = 5, 14
_STEPS = (0, 1, 2, 3, 4, 6, 9, 14, 22, 40, 80, 200)


@lru_cache(maxsize=1 << 16)
def _folded(token: str) -> str:
    return "0" * min(len(token), 12) if token.isdigit() else letters(token) or token


@lru_cache(maxsize=1 << 16)
def _shape(text: str) -> str:
    signs = (
        "0" if x.isdigit() else "X" if x.isupper() else "x" if x.isalpha() else x for x in text
    )
    return _RUNS.sub(r"\1", "".join(signs))


@lru_cache(maxsize=1 << 16)
def _pieces(word: str) -> list[str]:
    """Parts of a word, by which "Gesamtbetrag" is like "Rechnungsbetrag"."""
    marked = f"<{word[:24]}>"
    return [marked[n : n + 4] for n in range(max(len(marked) - 3, 1))]


def words_of(text: str) -> list[str]:
    return list(map(_folded, _WORD.findall(text)))


def _step(count: float) -> int:
    return next((step for step in _STEPS if count <= step), _STEPS[-1] + 1)


def _named(name: str, values: Iterable[object]) -> list[str]:
    return [intern(f"{name}={value}") for value in dict.fromkeys(values)]


class Page:
    """A document's words in rows and cells. A cell is a run of words with no wide gap in it."""

    def __init__(self, document: Document) -> None:
        self.text = text = document.text
        self.spelling = Spelling(text)
        layout = document.layout or Layout.of_styles("text", text)
        if not len(layout.words):
            layout = Layout.of_styles("text", "?")
        self.words, (self.starts, self.ends) = layout.words, layout.offsets
        self.places = places = places_of(text or "?", layout)
        self._last_row = int(places.row.max())
        spelt = [text[a:b] for a, b in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]
        self.left, self.above = neighbours(places, np.array([bool(_WORD.search(x)) for x in spelt]))
        opens = self.words["apart"] | (np.diff(self.words["line"], prepend=-1) != 0)
        opens[1:] |= self.starts[1:] - self.ends[:-1] > 2
        opens[1:] |= np.array(
            [text[end : end + 1] == "\t" for end in self.ends[:-1].tolist()], bool
        )
        self.cell, firsts = opens.cumsum() - 1, opens.nonzero()[0]
        lasts = np.append(firsts[1:], len(opens)) - 1
        self.cells = list(zip(self.starts[firsts].tolist(), self.ends[lasts].tolist(), strict=True))
        self.spelt, self.rows = spelt, defaultdict(list)
        for cell in np.lexsort((places.left[firsts], places.row[firsts])).tolist():
            self.rows[places.row[firsts[cell]]].append(cell)
        [usual] = commonest_sizes(self.words, np.zeros(len(opens), np.int64), 1)
        self.sizes = np.digitize(self.words["size"] / (usual or 1), (0.85, 1.1, 1.3, 1.7))
        low, high = places.left.min(), places.right.max()
        self.across = (4 * ((places.left + places.right) / 2 - low) / max(high - low, 1)).astype(
            int
        )
        self.opening, self.closing = cache(self._opening), cache(self._closing)
        self._beside, self._cell_words = cache(self._words_beside), cache(self._words_in)
        self.clues = cache(self._clues)
        self._addresses = letters("".join(_ADDRESS.findall(text)))

    def _word_at(self, offset: int) -> int:
        return min(int(self.ends.searchsorted(offset, "right")), len(self.ends) - 1)

    def _words_in(self, cell: int) -> list[str]:
        return words_of(self.text[slice(*self.cells[cell])][:80])[:_CAPTION_WORDS]

    def _words_beside(self, start: int) -> tuple[list[str], list[str], str]:
        """The words at its left, nearest last; those above; and which of them seem its caption."""
        word = near = self._word_at(start)
        left, cells = words_of(self.text[self.starts[word] : start][-80:]), set[int]()
        while len(left) < _CAPTION_WORDS and (near := self.left[near]) >= 0:
            # A currency's sign may have a cell of its own, between a caption and its amount.
            if self.cell[near] not in cells and len("".join(left)) > 3 and cells:
                break
            cells.add(self.cell[near])
            left = words_of(self.spelt[near][-80:]) + left
        over = self.above[word]
        above = self._cell_words(self.cell[over]) if over >= 0 else []
        return left, above, "left" if len("".join(left)) > 3 else "above"

    def caption(self, start: int) -> list[str]:
        left, above, side = self._beside(start)
        return left if side == "left" else above

    def _opening(self, start: int) -> list[str]:
        text, word = self.text, self._word_at(start)
        tokens = _TOKEN.findall(text, max(start - 120, 0), start)[-_WINDOW:]
        before = ["^", "^", "^", *map(_folded, tokens)]
        first = _TOKEN.match(text, start, start + 40)
        left, above, side = self._beside(start)
        caption, row = left if side == "left" else above, int(self.places.row[word])
        gap = "cell" if self.cells[self.cell[word]][0] == start else _shape(text[start - 1])
        shapes = f"{gap} {_shape(tokens[-1]) if tokens else ''} {_shape(first[0]) if first else ''}"
        pages = self.places.page
        return [
            *(f"opens={gap}", f"opens={shapes}", f"caption at the {side}"),
            *(f"before={' '.join(before[-n:])}" for n in (1, 2, 3)),
            *_named("near before", before[-5:]),
            *_named("far before", before),
            *_named("left", left),
            *_named("above", above),
            *_named("caption", caption),
            *_named("caption piece", (piece for each in caption for piece in _pieces(each))),
            *_named("caption means", meanings(caption)),
            f"all that it means={meanings(caption)}",
            f"whole caption={' '.join(caption)}",
            f"caption ends={caption[-1:]}",
            *_named("row above", self._row_words(row - 1)),
            *_named("row below", self._row_words(row + 1)),
            f"row={_step(row)}",
            f"rows left={_step(self._last_row - row)}",
            f"fifth={5 * row // (self._last_row + 1)}",
            f"across={self.across[word]}",
            f"page={pages[word] == pages[0]},{pages[word] == pages[-1]}",
            f"size={self.sizes[word]}",
            f"bold={self.words['bold'][word]}",
            f"cells={min(len(self.rows[row]), 4)}",
        ]

    def _row_words(self, row: int) -> list[str]:
        return [word for cell in self.rows.get(row, ())[:3] for word in self._cell_words(cell)][:6]

    def _closing(self, end: int) -> list[str]:
        text, word = self.text, self._word_at(end - 1)
        tokens = _TOKEN.findall(text, end, end + 120)[:_WINDOW]
        after, last = [*map(_folded, tokens), "$", "$"], _TOKEN.findall(text, max(end - 20, 0), end)
        rest = text[end : self.cells[self.cell[word]][1]][:40]
        gap = _shape(rest[0]) if any(map(str.isalnum, rest)) else "cell"
        shapes = f"{_shape(last[-1]) if last else ''} {gap} {_shape(tokens[0]) if tokens else ''}"
        ends_row = self.rows[self.places.row[word]][-1:] == [self.cell[word]]
        return [
            *(f"closes={gap}", f"closes={shapes}", f"ends its row={ends_row}"),
            *(f"after={' '.join(after[:n])}" for n in (1, 2, 3)),
            *_named("near after", after[:5]),
            *_named("far after", after),
        ]

    def features(self, mention: Mention, is_open: bool) -> list[str]:
        """Return what is seen at one place."""
        printed = self.text[mention.start : mention.end]
        found = [*self.opening(mention.start), *self.closing(mention.end)]
        found += [f"shape={_shape(printed[:30])[:10]}", f"length={_step(len(printed))}"]
        if not is_open:
            return [*found, f"decimals={_shape(printed[-3:-2])}"]
        tokens = _TOKEN.findall(printed)
        inner, lines = list(map(_folded, tokens)) or [""], printed.split("\n")
        return [
            *found,
            *(f"first={inner[0]}", f"last={inner[-1]}", f"last two={inner[-2:]}"),
            *_named("has", inner),
            *_named("has inside", inner[1:-1]),
            *_named("has shape", map(_shape, tokens)),
            *_named(
                "line opens", (words_of(line)[:1] != [] and words_of(line)[0] for line in lines[1:])
            ),
            *_named("last means", meanings(inner[-2:])),
            *_named("means", meanings(inner[:-2] or inner)),
            f"in an address={inner[0][:6] in self._addresses and len(inner[0]) > 2}",
            *["cuts a word" for at in mention[:2] if _JOINED.match(self.text, at)],
            f"words={_step(len(printed.split()))}",
            f"lines={min(len(lines), 6)}",
            f"tabs={min(printed.count(chr(9)), 2)}",
        ]

    def _clues(self, mention: Mention) -> list[str]:
        """Return what a field's place has in common in all documents of one style."""
        word, (left, above, side) = self._word_at(mention.start), self._beside(mention.start)
        caption, row = left if side == "left" else above, int(self.places.row[word])
        after = words_of(self.text[mention.end : mention.end + 40])[:1]
        return [
            f"caption={' '.join(caption)}",
            f"row above={' '.join(self._row_words(row - 1)[:2])},{left[-1:]}",
            f"place={row},{self.across[word]}",
            f"after={after}",
            f"shape={_shape(self.text[mention.start : mention.end][:30])}",
            f"value={mention.values[0]}",
        ]

    def repeats(self, mentions: Sequence[Mention]) -> list[str]:
        """Return what all the places of one value say together."""
        words = [word for mention in mentions[:8] for word in self.caption(mention.start)]
        found = [*_named("some caption", words), *_named("some caption means", meanings(words))]
        return [f"repeats={_step(len(mentions))}", *found]
