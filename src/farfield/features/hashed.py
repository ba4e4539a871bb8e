"""The value numbers of the views of a word, found by the hashes of their values.

A kernel works out those of the built-in views and of word tables. Any other function is called.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from farfield._kernels.arrays import Ints, Longs
from farfield._kernels.spelling import (
    FOLDED,
    LAST_PART,
    LOWER,
    PREFIX,
    SHAPE,
    SUFFIX,
    WHOLE,
    Spelling,
    hash_views,
    look_up_hashes,
)
from farfield._kernels.words import Codes
from farfield.core.batch import Batch
from farfield.core.characters import FACTS, code_points, packed
from farfield.core.registry import FUNCTIONS, TextFunction, Value
from farfield.errors import FarfieldError
from farfield.features.tables import TableColumn, WordTable

# The kernel's twins of the functions in words.py: what it hashes, and the length that that takes.
_BUILT_IN = {
    "word@1": (WHOLE, 0),
    "lower@1": (LOWER, 0),
    "folded@1": (FOLDED, 0),
    "shape@1": (SHAPE, 4),
    "brief@1": (SHAPE, 1),
    **{f"prefix{length}@1": (PREFIX, length) for length in range(1, 7)},
    **{f"suffix{length}@1": (SUFFIX, length) for length in range(1, 7)},
}


class HashedViews:
    """Finds the value numbers of `functions`, in the order of its `views`."""

    def __init__(
        self, functions: Mapping[str, TextFunction], known: Mapping[str, Sequence[str]]
    ) -> None:
        self._known = known
        self._spelt = [view for view, each in functions.items() if _is_built_in(view, each)]
        self._called: dict[str, TextFunction] = {}
        self._tables: dict[WordTable, dict[str, TableColumn]] = {}
        for view, each in functions.items():
            if isinstance(each, TableColumn):
                self._tables.setdefault(each.table, {})[view] = each
            elif view not in self._spelt:
                self._called[view] = each
        self.views = [*self._spelt, *self._called, *chain.from_iterable(self._tables.values())]

    @cached_property
    def _index(self) -> tuple[Longs, Longs, list[Ints]]:
        """The kernels' plans and hash table, and for each word table its rows' value numbers.

        A row of the kernel's result has a view's numbers, or the words' rows in a table. The plans
        of the functions that are called come last.
        """
        known, plans, classes = self._known, [], []
        single = [*self._spelt, *self._called]
        size = sum(len(known[view]) for view in single) + sum(map(len, self._tables))
        index = _empty_index(size)
        for row, view in enumerate(self._spelt):
            _enter(index, _spelt_hashes(*packed(known[view]), row), first=1)
            plans.append((*_BUILT_IN[view], row, row))
        for row, (table, columns) in enumerate(self._tables.items(), len(single)):
            _enter(index, _spelt_hashes(*_lines(table.words), row), first=0)
            plans += [(what, 0, row, row) for what in (WHOLE, LOWER, LAST_PART)]
            classes.append(np.column_stack([each.numbers(known[v]) for v, each in columns.items()]))
        for row, view in enumerate(self._called, len(self._spelt)):
            _enter(index, np.fromiter(map(hash, known[view]), np.int64)[None] + row + 1, first=1)
            plans.append((WHOLE, 0, row, row))
        return np.array(plans, np.int64).reshape(-1, 4), index, classes

    def numbers(self, batch: Batch) -> Ints:
        """Each view's value number for each of the batch's distinct words (views, N)."""
        plans, index, tables = self._index
        hashes = np.empty((len(plans), batch.word_count), np.int64)
        spelt, row = len(plans) - len(self._called), len(self._spelt)
        if spelt:
            hash_views(batch.spelling, plans[:spelt], hashes)
        for at, (view, function) in enumerate(self._called.items(), spelt):
            np.add(_called_hashes(batch, view, function), row := row + 1, hashes[at])
        numbers = np.empty((len(self.views), hashes.shape[1]), np.int32)
        numbers.fill(-1)
        look_up_hashes(hashes, plans, index, numbers, False)
        for found in [each.take(numbers[at], axis=0).T for at, each in enumerate(tables, row)]:
            numbers[row : row + len(found)] = found
            row += len(found)
        return numbers


class LowerCaseIndex:
    """Finds a batch's words among many in lower case, which are given one a line."""

    def __init__(self, words: str) -> None:
        hashes = _spelt_hashes(*_lines(words), 0)
        self._index, self._plans = _empty_index(hashes.size), np.array([[LOWER, 0, 0, 0]], np.int64)
        _enter(self._index, hashes, first=0)

    def rows(self, batch: Batch) -> Ints:
        """The line of each of the batch's distinct words, or -1."""
        hashes = _hashes(batch.spelling, self._plans)
        found = np.full(hashes.shape, -1, np.int32)
        look_up_hashes(hashes, self._plans, self._index, found, False)
        return found.ravel()


def value_hashes(batch: Batch, view: str, function: TextFunction) -> Longs:
    """Return a hash of a view's value for each of the batch's distinct words."""
    if _is_built_in(view, function):
        return _hashes(batch.spelling, np.array([[*_BUILT_IN[view], 0, 0]], np.int64)).ravel()
    return _called_hashes(batch, view, function)


def _called_hashes(batch: Batch, view: str, function: TextFunction) -> Longs:
    try:
        return batch.by_word(function, hashed=True)
    except Exception:
        values_of(view, function, batch.vocabulary)  # which names the word
        raise


def values_of(view: str, function: TextFunction, words: Sequence[str]) -> list[Value]:
    values: list[Value] = []
    try:
        values.extend(map(function, words))
    except Exception as error:
        raise FarfieldError(f"{view} failed on {words[len(values)]!r:.60}: {error!r}") from error
    return values


def _spelt_hashes(codes: Codes, bounds: Ints, seed: int) -> Longs:
    return _hashes((codes, bounds, codes, bounds, FACTS.known), np.array([[WHOLE, 0, seed, 0]]))


def _empty_index(size: int) -> Longs:
    return np.zeros((1 << (size + size // 2 + 1).bit_length(), 2), np.int64)


def _enter(index: Longs, hashes: Longs, first: int) -> None:
    """Number these hashes (1, N) from `first` on."""
    numbers = np.arange(first, first + hashes.size, dtype=np.int32).reshape(hashes.shape)
    look_up_hashes(hashes, np.zeros((1, 4), np.int64), index, numbers, True)


def _is_built_in(view: str, function: TextFunction) -> bool:
    # A lexicon may have a built-in function's name.
    return view in _BUILT_IN and function is FUNCTIONS[view]


def _hashes(spelling: Spelling, plans: Longs) -> Longs:
    hashes = np.empty((len(plans), len(spelling[1]) - 1), np.int64)
    hash_views(spelling, plans, hashes)
    return hashes


def _lines(words: str) -> tuple[Codes, Ints]:
    """As `packed` gives words that stand one a line, but without making a string of each."""
    codes = code_points(words + "\n")
    ends = (is_break := codes == 10).nonzero()[0]
    letters = codes[~is_break]
    letters.flags.writeable = False  # as code points always are, so that kernels compile once
    return letters, np.append(0, ends - np.arange(len(ends))).astype(np.int32)
