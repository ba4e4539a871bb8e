"""Lexicons of hundreds of thousands of entries, kept in arrays so that they open quickly."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Ints, ints
from farfield._kernels.spelling import (
    BUCKET_BITS,
    CHECKSUM,
    FILTER_BITS,
    PHRASE_MULTIPLIER,
    mark_phrases,
)
from farfield.core.batch import Batch
from farfield.core.registry import TextFunction, component
from farfield.core.traits import checksum
from farfield.errors import FarfieldError
from farfield.features.views import BatchView, Column, Lexicon, reach

Classes = NDArray[np.uint16]
Hashes = NDArray[np.uint32]

UNLISTED = "unlisted"
_PLACES = ("first", "inner", "last", "only")


@component("word-table@1")
@dataclass(frozen=True, eq=False)
class WordTable(Lexicon):
    """Several classes for each word. `words` has one a line, and each column is a view.

    A word is looked up as it is, then in lower case, then by its part after the last hyphen.
    """

    words: str
    columns: Mapping[str, Classes]

    def __post_init__(self) -> None:
        if any(column.shape != (len(self),) for column in self.columns.values()):
            raise FarfieldError("a table's classes do not fit its words.")

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return WordTable, (self.words, self.columns)

    def __len__(self) -> int:
        return self._count

    @cached_property
    def _count(self) -> int:
        return self.words.count("\n") + 1

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words.split("\n"))}

    def word_views(self, name: str) -> dict[str, TextFunction]:
        return {view: TableColumn(self, column) for view, column in self.columns.items()}

    def templates(self, name: str) -> tuple[str, ...]:
        """Each class of a word and its neighbours; the first column's further, and in pairs."""
        coarse = next(iter(self.columns))
        near = (f"{view}{offset}" for view in self.columns for offset in ("[-1]", "", "[1]"))
        pairs = f"{coarse}[-1] & {coarse}", f"{coarse} & {coarse}[1]"
        return (*near, f"{coarse}[-2]", f"{coarse}[2]", *pairs)


@dataclass(frozen=True, eq=False)
class TableColumn:
    """One view of a word table."""

    table: WordTable
    classes: Classes

    def __call__(self, word: str) -> str:
        rows = self.table.rows
        if (row := rows.get(word)) is None and (row := rows.get(word.lower())) is None:
            row = rows.get(word.lower().strip("#@.").rpartition("-")[2])
        return UNLISTED if row is None else str(self.classes.item(row))

    def numbers(self, known: Sequence[str]) -> Ints:
        """Each row's place among the `known` values from 1, or -1; then an unlisted word's."""
        places = {value: place for place, value in enumerate(known, 1)}
        numbers = [places.get(str(each), -1) for each in range(self.classes.max(initial=0) + 1)]
        listed = np.array(numbers, np.int32).take(self.classes)
        return np.append(listed, np.int32(places.get(UNLISTED, -1)))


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
class PhraseTable(Lexicon):
    """A gazetteer of sorted hashes, each with its class, a number below len(names).

    Its view gives the class of the longest phrase that holds a token, and the token's place in it.
    Case, accents and full stops are ignored.
    """

    hashes: Hashes
    classes: Classes
    names: tuple[str, ...]

    def __post_init__(self) -> None:
        fits = self.hashes.shape == self.classes.shape == (self.hashes.size,)
        fits &= self.hashes.dtype == np.uint32 and self.classes.dtype == np.uint16
        if not (fits and self.hashes.size and self.classes.max() < len(self.names)):
            raise FarfieldError("a table's classes do not fit its phrases.")

    @cached_property
    def _index(self) -> tuple[NDArray[np.uint8], Ints]:
        """Most runs of words are no phrase, which their hashes' first bits show at once."""
        present = np.zeros(1 << FILTER_BITS, np.bool_)
        present[self.hashes >> 32 - FILTER_BITS] = True
        firsts = self.hashes.searchsorted(np.arange(1 << BUCKET_BITS) << 32 - BUCKET_BITS)
        return np.packbits(present, bitorder="little"), ints(firsts.clip(0, len(self.hashes) - 1))

    @cached_property
    def _values(self) -> tuple[str | None, ...]:
        return (None, *(f"{name} {place}" for name in self.names for place in _PLACES))

    def column(self, batch: Batch) -> Column:
        codes, spare = np.zeros(len(batch), np.int32), np.zeros((2, len(batch)), np.uint32)
        given = batch.memo(_checksums), batch.memo(reach)[1]
        mark_phrases(*given, *self._index, self.hashes, self.classes, spare, codes)
        return Column(codes, self._values)

    def batch_views(self, name: str) -> dict[str, BatchView]:
        return {name: self.column}


def _checksums(batch: Batch) -> Hashes:
    return np.asarray(batch.traits[CHECKSUM].astype(np.uint32).take(batch.types))


def phrase_table(phrases: Mapping[tuple[str, ...], str]) -> PhraseTable:
    """A table from the words of each phrase, at most LONGEST_PHRASE, to its class."""
    names = sorted(set(phrases.values()))
    classes = {}
    for words, name in phrases.items():
        key = 0
        for word in words:
            key = (key * PHRASE_MULTIPLIER + checksum(word)) % 2**32
        classes[key] = names.index(name)
    hashes, numbers = np.array(sorted(classes.items())).T
    return PhraseTable(hashes.astype(np.uint32), numbers.astype(np.uint16), tuple(names))
