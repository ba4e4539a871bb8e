"""The number of each view's value at each token."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat

import numpy as np

from farfield._kernels.arrays import Float32s, Ints, Longs
from farfield.core.batch import Batch
from farfield.core.registry import TextFunction, Value
from farfield.core.vocabulary import Remembered
from farfield.errors import FarfieldError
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
        self._numbers: dict[str, dict[object, int]] = {
            view: dict(zip(values, range(1, len(values) + 1), strict=True))
            for view, values in known.items()
        }
        self._lexicons = lexicons
        self._functions, self._placed = resolve([v for v in known if v not in bags], lexicons)
        self.views = [*self._functions, *self._placed]
        self._remembered = Remembered(self._of_words, np.int32, len(self._functions))

    def table(self, batch: Batch) -> Ints:
        """The value numbers (views, T). A function runs once a distinct word, not once a token."""
        table = np.empty((len(self.views), len(batch)), np.int32)
        by_word = batch.by_word(self._remembered).T
        by_word.take(batch.types, axis=1, out=table[: len(by_word)], mode="clip")
        for row, (view, compute) in enumerate(self._placed.items(), len(by_word)):
            column = batch.memo(compute)
            table[row] = self._number(view, column.values).take(column.codes)
        return table

    def bag(self, batch: Batch, view: str) -> tuple[Longs, Ints, Float32s]:
        """(tokens, value numbers, amounts) for a view with any number of values a token."""
        column = column_of(batch, view, self._lexicons)
        lists = list(map(names_in, column.values))
        numbers = self._number(view, list(chain.from_iterable(lists)))
        sizes = np.array([len(values) for values in lists], np.int64)
        ends, amounts = np.cumsum(sizes), np.ones(len(numbers), np.float32)
        for n, value in enumerate(column.values):
            if isinstance(value, np.ndarray):
                amounts[ends[n] - sizes[n] : ends[n]] = value.ravel()
        if not np.isfinite(amounts).all():
            raise FarfieldError(f"{view} gave a vector with NaN or infinity in it.")
        counts = sizes.take(column.codes)
        tokens = np.repeat(np.arange(len(batch)), counts)
        places = np.arange(len(tokens)) + (ends.take(column.codes) - np.cumsum(counts))[tokens]
        return tokens, numbers[places], amounts[places]

    def _number(self, view: str, values: Iterable[object]) -> Ints:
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
