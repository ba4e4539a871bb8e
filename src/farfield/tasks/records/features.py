"""The features of a place where a value stands: its words, what is around it, and its repeats."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import repeat
from typing import NamedTuple

from farfield.core.document import Document
from farfield.tasks.records.captions import meanings
from farfield.tasks.records.forms import Form
from farfield.tasks.records.values.dates import Date
from farfield.tasks.records.values.firms import is_firm
from farfield.tasks.records.values.kinds import Kind, Mention, Spelling, letters, words_of

_TOKEN = re.compile(r"[^\W\d_]+|\d+|\S")
_PLACE_AND_DATE = re.compile(r"[^\W\d][\w -]+,(?: (?:le|den|am|il|l[iì]|a|dnia))?")
_ADDRESS = re.compile(r"(?i)(?:@|www\.)[\w.-]+")
_JOINED = re.compile(r"(?<=\w)[-/]?\w|(?<=\w[-/])\w")
_GROUP_BEFORE, _GROUP_AFTER = (
    re.compile(r"\b[A-Z\d]{2,4}(?: |-\n)\Z"),
    re.compile(r" [A-Z\d]{1,4}(?!\S)"),
)
_AMOUNT = re.compile(r"\D{0,4}\d[\d.,' ]*[.,]\d\d\D{0,4}")
_CODE = re.compile(r"(?<!\S)(?=\S*\d)\S+")
_RUNS = re.compile(r"(.)\1+")
_CAPTION_WORDS, _WINDOW = 5, 14
_STEPS = (0, 1, 2, 3, 4, 6, 9, 14, 22, 40, 80, 200)
# The features that name no word, and so hold for a supplier or a language that is new.
GENERAL = re.compile(
    r"(?!(?:.*before|.*after|left|above|.*caption|caption piece|caption ends|row above|row below"
    r"|first|last|last two|has|has inside|line opens|typed|.*in its style|shape)=|typed before)"
)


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


@lru_cache(maxsize=1 << 10)
def _step(count: float) -> int:
    return next((step for step in _STEPS if count <= step), _STEPS[-1] + 1)


def _named(name: str, values: Iterable[str]) -> list[str]:
    return [*map(_feature, repeat(name), dict.fromkeys(values))]


@lru_cache(maxsize=1 << 18)
def _feature(name: str, value: str) -> str:
    return f"{name}={value}"


@lru_cache(maxsize=1 << 14)
def _sort(text: str) -> str:
    """What a neighbouring cell is, in any language."""
    if any(map(str.isdigit, text)):
        return "words and digits" if sum(map(str.isalpha, text)) > 3 else "number"
    means, others = meanings(*words_of(text))
    is_caption = text.endswith(":") or (means and not others and "company" not in means)
    return "caption" if is_caption else "words" if text else ""


@lru_cache(maxsize=1 << 12)
def _wording(printed: str) -> list[str]:
    """The features of a text or a code, wherever it stands."""
    tokens, lines = _TOKEN.findall(printed), printed.split("\n")
    inner = list(map(_folded, tokens)) or [""]
    # The letters of a code, as in INV-204, are no caption, but say as much.
    words = words_of(_CODE.sub("", printed))
    return [
        *(f"first={inner[0]}", f"last={inner[-1]}", f"last two={inner[-2:]}"),
        *_named("has", inner),
        *_named("has inside", inner[1:-1]),
        *_named("has shape", map(_shape, tokens)),
        *_named("line opens", ("".join(words_of(line)[:1]) for line in lines[1:])),
        *_named("last means", meanings(*inner[-2:])[0]),
        *_named("means", meanings(*words)[0]),
        *_named("code means", () if words else meanings(inner[0])[0]),
        *(f"it is={_sort(printed)}", f"words={_step(len(printed.split()))}"),
        *(f"lines={min(len(lines), 6)}", f"tabs={min(printed.count(chr(9)), 2)}"),
    ]


class Beside(NamedTuple):
    """The words at a place's left and above it, those that seem its caption, and where that is."""

    left: list[str]
    above: list[str]
    caption: list[str]
    means: tuple[str, ...]
    side: str


class Page(Form):
    """A document that gives the features of its places. Those of each offset are found once."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.spelling, self._last_row = Spelling(self.text), int(self.places.row.max())
        self.opening, self.closing = cache(self._opening), cache(self._closing)
        self.beside, self.clues = cache(self._beside), cache(self._clues)
        self._row_words = cache(self._words_in_row)
        self._mail = letters("".join(_ADDRESS.findall(self.text)))

    @cached_property
    def _in_dates(self) -> set[int]:
        return {at for date in Date().mentions(self.text) for at in range(date.start, date.end)}

    def _beside(self, start: int) -> Beside:
        left = words_of(" ".join(reversed(self.texts_left(start))))[-_CAPTION_WORDS:]
        near, over = self.caption_left(start), self.text_above(self.word_at(start))
        own, above = words_of(near)[-_CAPTION_WORDS:], words_of(over)[:_CAPTION_WORDS]
        if not meanings(*own)[0] and self._opens_column(self.word_at(start)):
            return Beside(left, above, above, (), "far above")
        if _sort(over) == "caption" and self.is_stacked(start) and not near.endswith(":"):
            caption, side = above, "above"
        elif _PLACE_AND_DATE.fullmatch(near) and start in self._in_dates:
            return Beside(left, above, own, ("date",), "left")
        elif meanings(*own)[0] or near.endswith(":"):
            caption, side = own, "left"
        elif _sort(over) == "caption" or (meanings(*above)[0] and len(own) < 2 and len(above) < 4):
            caption, side = above, "above"
        elif len("".join(own)) > 3:
            caption, side = own, "left, unknown"
        else:
            caption, side = (left, "far left") if len("".join(left)) > 3 else (above, "far above")
        return Beside(left, above, caption, meanings(*caption)[0], side)

    def _opens_column(self, word: int) -> bool:
        """Whether it is the first of a table's amounts, so that the caption is the column's."""
        cells = self.text_of(self.cell[word]), self.text_below(word)
        return all(map(_AMOUNT.fullmatch, cells)) and _sort(self.text_above(word)) == "caption"

    def _opening(self, start: int) -> list[str]:
        text, word = self.text, self.word_at(start)
        tokens = _TOKEN.findall(text, max(start - 120, 0), start)[-_WINDOW:]
        before = ["^", "^", "^", *map(_folded, tokens)]
        first = _TOKEN.match(text, start, start + 40)
        left, above, caption, means, side = self.beside(start)
        gap = "cell" if self.cells[self.cell[word]][0] == start else _shape(text[start - 1])
        shapes = f"{gap} {_shape(tokens[-1]) if tokens else ''} {_shape(first[0]) if first else ''}"
        pages, row = self.places.page, int(self.places.row[word])
        return [
            *(f"opens={gap}", f"opens between={shapes}", f"caption at the {side}"),
            *(f"before={' '.join(before[-n:])}" for n in (1, 2, 3)),
            *_named("near before", before[-5:]),
            *_named("far before", before),
            *_named("left", left),
            *_named("above", above),
            *_named("caption", caption),
            *_named("caption piece", (piece for each in caption for piece in _pieces(each))),
            *_named("caption means", means),
            f"all that it means={means}",
            f"whole caption={' '.join(caption)}",
            f"caption ends={caption[-1:]}",
            *_named("row above", self._row_words(row - 1)),
            *_named("row below", self._row_words(row + 1)),
            f"cell above={_sort(self.text_above(word))}",
            f"cell below={_sort(self.text_below(word))}",
            f"row={_step(row)}",
            f"rows left={_step(self._last_row - row)}",
            f"fifth={5 * row // (self._last_row + 1)}",
            f"across={self.across[word]}",
            f"page={pages[word] == pages[0]},{pages[word] == pages[-1]}",
            f"size={self.sizes[word]}",
            f"bold={self.words['bold'][word]}",
            f"cells={min(len(self.rows[row]), 4)}",
        ]

    def _words_in_row(self, row: int) -> list[str]:
        cells = map(self.text_of, self.rows.get(row, ())[:3])
        return [word for cell in cells for word in words_of(cell)[:_CAPTION_WORDS]][:6]

    def _closing(self, end: int) -> list[str]:
        text, word = self.text, self.word_at(end - 1)
        tokens = _TOKEN.findall(text, end, end + 120)[:_WINDOW]
        after, last = [*map(_folded, tokens), "$", "$"], _TOKEN.findall(text, max(end - 20, 0), end)
        rest = text[end : self.cells[self.cell[word]][1]][:40]
        gap = _shape(rest[0]) if any(map(str.isalnum, rest)) else "cell"
        shapes = f"{_shape(last[-1]) if last else ''} {gap} {_shape(tokens[0]) if tokens else ''}"
        ends_row = self.rows[self.places.row[word]][-1:] == [self.cell[word]]
        return [
            *(f"closes={gap}", f"closes between={shapes}", f"ends its row={ends_row}"),
            *(f"after={' '.join(after[:n])}" for n in (1, 2, 3)),
            *_named("near after", after[:5]),
            *_named("far after", after),
        ]

    def features(self, mention: Mention, kind: Kind) -> list[str]:
        """Return what is seen at one place."""
        start, end = mention[:2]
        printed = self.text[start:end]
        found = [*self.opening(start), *self.closing(end)]
        found += [f"shape={_shape(printed[:30])[:10]}", f"length={_step(len(printed))}"]
        if kind.name != "date" and self._in_dates >= {start, end - 1}:
            found.append("part of a date" if len(printed) != 8 else "like a date")
        elif kind.is_open and end - 1 in self._in_dates:
            found.append("ends in a date")
        if not kind.is_open:
            return [*found, f"decimals={_shape(printed[-3:-2])}"]
        first, last = self.word_at(start), self.word_at(end - 1)
        cells = range(self.cell[first], self.cell[last] + 1)[:6]
        if any(_sort(self.text_of(x)) == "caption" for x in cells):
            found.append("in a caption")
        if self.text.startswith(":", end):
            found.append("colon follows")
        if "opens=cell" in found and "closes=cell" in found:
            found.append("whole cells")
        if self.sizes[first] != self.sizes[last]:
            found.append("two sizes")
        found += ["cuts a word" for at in (start, end) if _JOINED.match(self.text, at)]
        if kind.name == "identifier":
            before = _GROUP_BEFORE.search(self.text, max(start - 8, 0), start)
            if before and _sort(before[0]) != "caption":
                found.append("cuts a code")
            if _GROUP_AFTER.match(self.text, end):
                found.append("cuts a code")
        word = "".join(words_of(printed[:30])[:1])[:6]
        return [*found, *_wording(printed), f"in an address={len(word) > 2 and word in self._mail}"]

    @cached_property
    def _letterhead(self) -> set[str]:
        texts = (text for text in self.largest_texts() if _sort(text) == "words")
        return {x for text in texts for x in words_of(text)[:1] if not meanings(x)[0]}

    def as_party(self, mention: Mention) -> list[str]:
        """Return what shows whether a name is the sender's or the receiver's."""
        first = "".join(words_of(self.text[mention.start : mention.end][:30])[:1])
        word, means = self.word_at(mention.start), set(self.beside(mention.start).means)
        if (over := self.above[word]) >= 0 and not is_firm(self.text_above(word)):
            means.update(meanings(*words_of(self.text_above(over)))[0])
        clues = {
            "in the letterhead": first in self._letterhead,
            "in a mail address": len(first) > 3 and first[:6] in self._mail,
            "addressed": "customer" in means,
        }
        return [clue for clue, holds in clues.items() if holds]

    def _clues(self, mention: Mention) -> list[str]:
        """Return what a field's place has in common in all documents of one style."""
        word, beside = self.word_at(mention.start), self.beside(mention.start)
        row, after = int(self.places.row[word]), self.text[mention.end : mention.end + 40]
        return [
            f"caption={' '.join(beside.caption)}",
            f"row above={' '.join(self._row_words(row - 1)[:2])},{beside.left[-1:]}",
            f"place={row},{self.across[word]}",
            f"after={words_of(after)[:1]}",
            f"shape={_shape(self.text[mention.start : mention.end][:30])}",
            f"value={mention.values[0]}",
        ]

    def repeats(self, mentions: Sequence[Mention]) -> list[str]:
        """Return what all the places of one value say together."""
        each = [self.beside(mention.start) for mention in mentions[:8]]
        return [
            f"repeats={_step(len(mentions))}",
            *_named("some caption", (word for beside in each for word in beside.caption)),
            *_named("some caption means", (x for beside in each for x in beside.means)),
        ]
