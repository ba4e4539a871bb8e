"""The number of each view's value at each token."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat
from typing import cast

import numpy as np

from farfield._kernels.arrays import Float32s, Ints, Longs
from farfield.core.batch import Batch
from farfield.core.registry import TextFunction, Value
from farfield.core.vocabulary import Remembered
from farfield.errors import FarfieldError
from farfield.features.hashed import HashedViews
from farfield.features.lexicons import Lexicon
from farfield.features.templates import resolve
from farfield.features.views import Column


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
        self._functions = {v: each for v, each in functions.items() if v not in self._hashed.views}
        self.views = [*self._hashed.views, *self._functions, *self._placed]
        self.word_views = len(functions)
        self._remembered = Remembered(self._of_words, np.int32, len(self._functions))
        self._numbers: dict[str, dict[object, int]] = {}
        self._latest: dict[str, tuple[object, Ints]] = {}

    def table(self, batch: Batch, by_word: Ints | None = None, rows: Sequence[int] = ()) -> Ints:
        """The value numbers (views, T). With `by_word`, only these rows are taken from that."""
        table = np.empty((len(self.views), len(batch)), np.int32)
        if by_word is None:
            self.by_word(batch).take(batch.types, 1, table[: self.word_views], "clip")
        else:
            for row in (row for row in rows if row < self.word_views):
                by_word[row].take(batch.types, 0, table[row], "clip")
        for row, (view, compute) in enumerate(self._placed.items(), self.word_views):
            column = batch.memo(compute)
            values, numbers = self._latest.get(view, (None, table))
            if values is not column.values:
                numbers = self._number(view, column.values)
                if isinstance(column.values, tuple):
                    self._latest[view] = column.values, numbers
            table[row] = numbers.take(column.codes)
        return table

    def by_word(self, batch: Batch) -> Ints:
        """The value numbers (word_views, N) of the distinct words, under the first `views`."""
        numbers = self._hashed.numbers(batch)
        if not self._functions:
            return numbers
        return np.concatenate([numbers, batch.by_word(self._remembered).T])

    def bag(self, batch: Batch, view: str) -> tuple[Longs, Ints, Float32s]:
        """(tokens, value numbers, amounts) for a view with any number of values a token."""
        column = column_of(batch, view, self._lexicons)
        given = column.values
        plain = set(map(type, given)) == {list}
        lists = cast(list[list[str]], given) if plain else list(map(names_in, given))
        numbers = self._number(view, list(chain.from_iterable(lists)))
        sizes = np.fromiter(map(len, lists), np.int64, len(lists))
        ends, amounts = np.cumsum(sizes), np.ones(len(numbers), np.float32)
        for n, value in enumerate(() if plain else given):
            if isinstance(value, np.ndarray):
                amounts[ends[n] - sizes[n] : ends[n]] = value.ravel()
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

    def _of_words(self, words: Sequence[str]) -> Ints:
        table = np.empty((len(self._functions), len(words)), np.int32)
        for row, (view, function) in enumerate(self._functions.items()):
            table[row] = self._number(view, _apply(view, function, words))
        return table.T


def names_in(value: Value) -> list[str]:
    """What a view gave, as a list. A vector's values are named by their places."""
    if isinstance(value, np.ndarray):
        return list(map(str, range(value.size)))
    return value if isinstance(value, list) else [] if value is None else [value]


def column_of(batch: Batch, view: str, lexicons: Mapping[str, Lexicon]) -> Column:
    functions, placed = resolve([view], lexicons)
    if placed:
        return batch.memo(placed[view])
    return Column(batch.types, _apply(view, functions[view], batch.vocabulary))


def _apply(view: str, function: TextFunction, words: Sequence[str]) -> list[Value]:
    values: list[Value] = []
    try:
        values.extend(map(function, words))
    except Exception as error:
        raise FarfieldError(f"{view} failed on {words[len(values)]!r:.60}: {error!r}") from error
    return values
