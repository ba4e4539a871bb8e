"""The number of each view's value at each token."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import repeat
from typing import cast

import numpy as np

from farfield._kernels.arrays import Float32s, Ints, Longs
from farfield.core.batch import Batch
from farfield.core.registry import Value
from farfield.errors import FarfieldError
from farfield.features.bags import Bags
from farfield.features.hashed import HashedViews, value_hashes, values_of
from farfield.features.lexicons import Lexicon
from farfield.features.templates import resolve
from farfield.features.views import Column

# In tokens: a document that is several times as long as a usual batch. Its views are not kept.
_HUGE = 100_000


class Numbering:
    """Numbers the known values of each view from 1. Any other value is -1.

    `views` are those with one value a token, in the order of the rows of `table`.
    """

    def __init__(
        self,
        known: Mapping[str, Sequence[str]],
        bags: Sequence[str],
        lexicons: Mapping[str, Lexicon],
    ) -> None:
        self._known, self._lexicons = known, lexicons
        functions, self._placed = resolve([v for v in known if v not in bags], lexicons)
        self._hashed = HashedViews(functions, known)
        self.views, self.word_views = [*self._hashed.views, *self._placed], len(functions)
        self._numbers: dict[str, dict[object, int]] = {}
        self._latest: dict[str, tuple[object, Ints]] = {}

    def table(self, batch: Batch, by_word: Ints | None = None, rows: Sequence[int] = ()) -> Ints:
        """The value numbers (views, T). With `by_word`, only these rows are taken from that."""
        table, huge = np.empty((len(self.views), len(batch)), np.int32), len(batch) > _HUGE
        if by_word is None and self.word_views:
            self.by_word(batch).take(batch.types, 1, table[: self.word_views], "clip")
        elif by_word is not None:
            for row in (row for row in rows if row < self.word_views):
                by_word[row].take(batch.types, 0, table[row], "clip")
        for row, (view, compute) in enumerate(self._placed.items(), self.word_views):
            column = batch.memo(compute, keep=not huge)
            values, numbers = self._latest.get(view, (None, table))
            if values is not column.values and values != column.values:
                numbers = self._number(view, column.values)
                self._latest[view] = column.values, numbers
            numbers.take(column.codes, 0, table[row], "wrap")
        if huge:
            batch.forget()
        return table

    def by_word(self, batch: Batch) -> Ints:
        """The value numbers (word_views, N) of the distinct words, under the first `views`."""
        return self._hashed.numbers(batch)

    def bag(self, batch: Batch, view: str) -> tuple[Longs, Ints, Float32s]:
        """(tokens, value numbers, amounts) for a view with any number of values a token."""
        column = column_of(batch, view, self._lexicons)
        bags = column.values if isinstance(column.values, Bags) else _bags(column.values)
        numbers, sizes = self._number(view, bags.names).take(bags.members), bags.sizes
        ends = sizes.cumsum()
        amounts = np.ones(len(numbers), np.float32) if bags.amounts is None else bags.amounts
        if not np.isfinite(amounts).all():
            raise FarfieldError(f"{view} gave a vector with NaN or infinity in it.")
        counts = sizes.take(column.codes)
        tokens = np.repeat(np.arange(len(batch)), counts)
        places = np.arange(len(tokens)) + (ends.take(column.codes) - np.cumsum(counts))[tokens]
        return tokens, numbers[places], amounts[places]

    def _number(self, view: str, values: Iterable[object]) -> Ints:
        if view not in self._numbers:
            self._numbers[view] = {value: n for n, value in enumerate(self._known[view], 1)}
        return np.fromiter(map(self._numbers[view].get, values, repeat(-1)), np.int32)


def _bags(given: Sequence[Value]) -> Bags:
    if set(map(type, given)) == {list}:
        return Bags.of_lists(cast(list[list[str]], given))
    bags = Bags.of_lists(list(map(names_in, given)))
    ends, amounts = bags.sizes.cumsum(), np.ones(len(bags.members), np.float32)
    for n, value in enumerate(given):
        if isinstance(value, np.ndarray):
            amounts[ends[n] - bags.sizes[n] : ends[n]] = value.ravel()
    return replace(bags, amounts=amounts)


def names_in(value: Value) -> list[str]:
    """What a view gave, as a list. A vector's values are named by their places."""
    if isinstance(value, np.ndarray):
        return list(map(str, range(value.size)))
    return value if isinstance(value, list) else [] if value is None else [value]


def column_of(batch: Batch, view: str, lexicons: Mapping[str, Lexicon]) -> Column:
    functions, placed = resolve([view], lexicons)
    if placed:
        return batch.memo(placed[view])
    return Column(batch.types, values_of(view, functions[view], batch.vocabulary))


def hashes_of(batch: Batch, view: str, lexicons: Mapping[str, Lexicon]) -> Longs:
    """Return a hash, which is never 0, of each token's value of a view."""
    functions, _ = resolve([view], lexicons)
    if functions:
        with suppress(TypeError):  # which a list of values gives
            return value_hashes(batch, view, functions[view]).take(batch.types) | 1
    column = column_of(batch, view, lexicons)
    return np.fromiter(map(hash, map(str, column.values)), np.int64).take(column.codes) | 1
