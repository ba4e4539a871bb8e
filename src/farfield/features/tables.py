"""Lexicons of hundreds of thousands of entries, kept in arrays so that they open quickly."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from farfield.core.batch import Batch
from farfield.core.registry import TextFunction, component
from farfield.core.vocabulary import Remembered
from farfield.errors import FarfieldError
from farfield.features.views import BatchView, Column, spread

Classes = NDArray[np.uint16]
Hashes = NDArray[np.uint32]

UNLISTED = "unlisted"
LONGEST_PHRASE = 6
_MULTIPLIER = np.uint32(0x9E3779B1)
# Most runs of words are no phrase, which a table of their hashes' first bits shows at once.
_FILTER_BITS = 21
_PLACES = ("first", "inner", "last", "only")


@component("word-table@1")
@dataclass(frozen=True, eq=False)
class WordTable:
    """Several classes for each word. `words` has one a line, and each column is a view.

    A word is looked up as it is, then in lower case, then by its part after the last hyphen.
    """

    words: str
    columns: Mapping[str, Classes]

    def __post_init__(self) -> None:
        if any(column.shape != (self.words.count("\n") + 1,) for column in self.columns.values()):
            raise FarfieldError("a table's classes do not fit its words.")

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return WordTable, (self.words, self.columns)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words.split("\n"))}

    def _class_of(self, column: Sequence[int], word: str) -> str:
        rows = self._rows
        if (row := rows.get(word)) is None and (row := rows.get(word.lower())) is None:
            row = rows.get(word.lower().strip("#@.").rpartition("-")[2])
        return UNLISTED if row is None else str(column[row])

    def word_views(self, name: str) -> dict[str, TextFunction]:
        return {view: partial(self._class_of, c.data) for view, c in self.columns.items()}

    def batch_views(self, name: str) -> dict[str, BatchView]:
        return {}

    def templates(self, name: str) -> tuple[str, ...]:
        """Each class of a word and its neighbours; the first column's further, and in pairs."""
        coarse = next(iter(self.columns))
        near = (f"{view}{offset}" for view in self.columns for offset in ("[-1]", "", "[1]"))
        pairs = f"{coarse}[-1] & {coarse}", f"{coarse} & {coarse}[1]"
        return (*near, f"{coarse}[-2]", f"{coarse}[2]", *pairs)


def word_table(name: str, entries: Mapping[str, Sequence[str]]) -> WordTable:
    """A table whose views are `name`, `name.2` and so on, one for each class of a word."""
    if len(set(map(len, entries.values()))) != 1 or any("\n" in word for word in entries):
        raise FarfieldError(
            f"in the lexicon {name!r}, every word needs the same number of classes, and one line."
        )
    columns = {}
    for number, classes in enumerate(zip(*entries.values(), strict=True), 1):
        distinct, codes = np.unique(list(map(str, classes)), return_inverse=True)
        if len(distinct) > 2**16:
            raise FarfieldError(f"the lexicon {name!r} has over 65,536 classes in one column.")
        columns[f"{name}.{number}" if number > 1 else name] = codes.astype(np.uint16)
    return WordTable(unicodedata.normalize("NFC", "\n".join(entries)), columns)


@component("phrase-table@1")
@dataclass(frozen=True, eq=False)
class PhraseTable:
    """A gazetteer of sorted hashes, each with its class, a number below len(names).

    Its view gives the class of the longest phrase that holds a token, and the token's place in it.
    Case, accents and full stops are ignored.
    """

    hashes: Hashes
    classes: Classes
    names: tuple[str, ...]

    def __post_init__(self) -> None:
        fits = self.hashes.shape == self.classes.shape == (self.hashes.size,)
        if not (fits and self.hashes.size and self.classes.max() < len(self.names)):
            raise FarfieldError("a table's classes do not fit its phrases.")

    @cached_property
    def _filter(self) -> NDArray[np.bool_]:
        present = np.zeros(1 << _FILTER_BITS, np.bool_)
        present[self.hashes >> 32 - _FILTER_BITS] = True
        return present

    @cached_property
    def _values(self) -> list[str | None]:
        return [None, *(f"{name} {place}" for name in self.names for place in _PLACES)]

    def column(self, batch: Batch) -> Column:
        words = batch.by_word(_word_hashes).take(batch.types)
        limits, codes = spread(batch.offsets[1:], batch.offsets), np.zeros(len(batch), np.int32)
        runs = words
        for length in range(1, LONGEST_PHRASE + 1):
            firsts = self._filter.take(runs >> 32 - _FILTER_BITS).nonzero()[0]
            rows = self.hashes.searchsorted(runs[firsts]) % len(self.hashes)
            found = (self.hashes[rows] == runs[firsts]) & (firsts + length <= limits[firsts])
            if found.any():
                places = [3] if length == 1 else [0, *[1] * (length - 2), 2]
                base = 1 + len(_PLACES) * self.classes[rows[found], None].astype(np.int32)
                codes[firsts[found, None] + np.arange(length)] = base + places
            runs = runs[:-1] * _MULTIPLIER + words[length:]
        return Column(codes, self._values)

    def word_views(self, name: str) -> dict[str, TextFunction]:
        return {}

    def batch_views(self, name: str) -> dict[str, BatchView]:
        return {name: self.column}

    def templates(self, name: str) -> tuple[str, ...]:
        return (name,)


def phrase_table(phrases: Mapping[tuple[str, ...], str]) -> PhraseTable:
    """A table from the words of each phrase, at most LONGEST_PHRASE, to its class."""
    names = sorted(set(phrases.values()))
    classes = {}
    for words, name in phrases.items():
        key = 0
        for word in words:
            key = (key * int(_MULTIPLIER) + _hash(word)) % 2**32
        classes[key] = names.index(name)
    hashes, numbers = np.array(sorted(classes.items())).T
    return PhraseTable(hashes.astype(np.uint32), numbers.astype(np.uint16), tuple(names))


def _hash(word: str) -> int:
    if not word.isascii():
        parts = unicodedata.normalize("NFD", word.replace("’", "'"))
        word = "".join(part for part in parts if not unicodedata.combining(part))
    return crc32((word.replace(".", "") or word).lower().encode(errors="replace"))


_word_hashes = Remembered(lambda words: np.fromiter(map(_hash, words), np.uint32), np.uint32)
