"""The views of a word that a kernel works out: the built-in ones, and those of word tables."""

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
from farfield.core.registry import FUNCTIONS, TextFunction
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
    """Finds the value numbers of those of `functions` that it can. They are its `views`."""

    def __init__(
        self, functions: Mapping[str, TextFunction], known: Mapping[str, Sequence[str]]
    ) -> None:
        self._known = known
        self._spelt = [view for view, each in functions.items() if _is_built_in(view, each)]
        self._tables: dict[WordTable, dict[str, TableColumn]] = {}
        for view, each in functions.items():
            if isinstance(each, TableColumn):
                self._tables.setdefault(each.table, {})[view] = each
        self.views = [*self._spelt, *chain.from_iterable(self._tables.values())]

    @cached_property
    def _index(self) -> tuple[Longs, Longs, list[Ints]]:
        """The kernels' plans and hash table, and for each word table its rows' value numbers.

        A row of the kernel's result has a built-in view's numbers, or the words' rows in a table.
        """
        known, plans, classes = self._known, [], []
        size = sum(len(known[view]) for view in self._spelt) + sum(map(len, self._tables))
        index = np.zeros((1 << (size + size // 2 + 1).bit_length(), 2), np.int64)
        for row, view in enumerate(self._spelt):
            _enter(index, *packed(known[view]), row, first=1)
            plans.append((*_BUILT_IN[view], row, row))
        for row, (table, columns) in enumerate(self._tables.items(), len(self._spelt)):
            _enter(index, *_lines(table), row, first=0)
            plans += [(what, 0, row, row) for what in (WHOLE, LOWER, LAST_PART)]
            classes.append(np.column_stack([each.numbers(known[v]) for v, each in columns.items()]))
        return np.array(plans, np.int64).reshape(-1, 4), index, classes

    def numbers(self, batch: Batch) -> Ints:
        """Each view's value number for each of the batch's distinct words (views, N)."""
        plans, index, tables = self._index
        hashes, row = _hashes(batch.spelling, plans), len(self._spelt)
        numbers = np.empty((len(self.views), hashes.shape[1]), np.int32)
        numbers.fill(-1)
        look_up_hashes(hashes, plans, index, numbers, False)
        for found in [each.take(numbers[at], axis=0).T for at, each in enumerate(tables, row)]:
            numbers[row : row + len(found)] = found
            row += len(found)
        return numbers


def _enter(index: Longs, codes: Codes, bounds: Ints, seed: int, first: int) -> None:
    """Number these strings from `first` on."""
    plan, count = np.array([[WHOLE, 0, seed, 0]]), len(bounds) - 1
    hashes = _hashes((codes, bounds, codes, bounds, FACTS.known), plan)
    numbers = np.arange(first, first + count, dtype=np.int32).reshape(1, count)
    look_up_hashes(hashes, plan, index, numbers, True)


def _is_built_in(view: str, function: TextFunction) -> bool:
    # A lexicon may have a built-in function's name.
    return view in _BUILT_IN and function is FUNCTIONS[view]


def _hashes(spelling: Spelling, plans: Longs) -> Longs:
    hashes = np.empty((len(plans), len(spelling[1]) - 1), np.int64)
    hash_views(spelling, plans, hashes)
    return hashes


def _lines(table: WordTable) -> tuple[Codes, Ints]:
    """As `packed` gives a table's words, but without making a string of each."""
    breaks = np.flatnonzero(code_points(f"\n{table.words}\n") == 10)
    bounds = (breaks - np.arange(len(breaks))).astype(np.int32)
    return code_points(table.words.replace("\n", "")), bounds
