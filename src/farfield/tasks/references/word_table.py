"""In which kinds of field each word is usual, as counted in records and lists of names.

The table is a lexicon, so a model holds the one that it was trained with.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Ints
from farfield.core.batch import Batch
from farfield.core.registry import TextFunction, component
from farfield.errors import FarfieldError
from farfield.features.lexicons import Lexicon
from farfield.features.views import BatchView, Column, spread
from farfield.pipeline.pipeline import as_pipeline
from farfield.tasks.references.context import Reading
from farfield.tasks.references.features import reading_of

FIELDS = ("given", "family", "title", "journal", "meeting", "publisher", "place", "organisation")
NAME = "reference-words"

_MARGINS = ("barely", "likely", "surely")
_GUESSES = (*(f"{margin} {field}" for field in FIELDS for margin in _MARGINS), "unknown", "none")
_UNKNOWN, _NONE = len(_GUESSES) - 2, len(_GUESSES) - 1
_PROSE_BEFORE = tuple(map(str, np.ndindex(3, 2, 2)))
_RARITIES = (*map(str, range(81)), "unknown")


@component("reference-words@1")
@dataclass(frozen=True, eq=False)
class WordTable:
    """`words` holds N words in lower case, one a line.

    costs (N, fields): how much rarer the word is in each field than in the one where it is
    commonest, in half nats.
    """

    words: str
    costs: NDArray[np.uint8]

    def __post_init__(self) -> None:
        if self.costs.shape != (self.words.count("\n") + 1, len(FIELDS)):
            raise FarfieldError("the table of words does not fit its costs.")

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return WordTable, (self.words, self.costs)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.words.split("\n"), range(len(self.costs)), strict=True))

    def costs_in(self, batch: Batch) -> Ints:
        """The costs (vocabulary, fields), which are all 0 for a word that is not in the table."""
        words = map(str.lower, batch.vocabulary)
        rows = np.fromiter(map(self._rows.get, words, repeat(-1)), np.int64)
        return (self.costs.take(rows, axis=0) * (rows >= 0)[:, None]).astype(np.int32)

    def clause_guesses(self, batch: Batch) -> Ints:
        return _summed_guesses(self, batch, batch.memo(reading_of).clauses)

    @cached_property
    def views(self) -> dict[str, BatchView]:
        return {f"{x.__name__.replace('_', '-')}@1": partial(self._view, x) for x in _VIEWS}

    def _view(self, view: Callable[["WordTable", Reading], Column], batch: Batch) -> Column:
        return view(self, batch.memo(reading_of))

    def word_views(self, name: str) -> dict[str, TextFunction]:
        return {}

    def batch_views(self, name: str) -> dict[str, BatchView]:
        return self.views

    def templates(self, name: str) -> tuple[str, ...]:
        return tuple(self.views)


def bundled_words() -> Mapping[str, Lexicon]:
    """Return the lexicons that the bundled model holds, which new models are trained with."""
    from farfield.tasks.loading import load

    types: Any = as_pipeline(load("references"))["type"]
    return dict(types.lexicons)


def _guess(costs: Ints, margins: tuple[int, int]) -> Ints:
    """For each row, the cheapest field and by how much, as an index into _GUESSES."""
    ranked = np.sort(costs, axis=1)
    codes = len(_MARGINS) * costs.argmin(axis=1) + np.digitize(ranked[:, 1] - ranked[:, 0], margins)
    return np.where(ranked[:, -1] > 0, codes, _UNKNOWN).astype(np.int32)


def word_field(table: WordTable, reading: Reading) -> Column:
    batch = reading.batch
    return Column(_guess(batch.memo(table.costs_in), (2, 5)).take(batch.types), _GUESSES)


def word_rarities(table: WordTable, reading: Reading) -> Column:
    """Whether the word is at home, possible or out of place as a name, in a title, as a place."""
    costs = reading.batch.memo(table.costs_in)
    given, family, title, place = np.digitize(costs[:, [0, 1, 2, 6]], [3, 8]).T
    codes = np.where(costs.any(axis=1), 27 * given + 9 * family + 3 * title + place, 81)
    return Column(codes.take(reading.batch.types), _RARITIES)


def name_part(table: WordTable, reading: Reading) -> Column:
    """How much commoner the word is as a given name than as a family name."""
    costs = reading.batch.memo(table.costs_in)
    codes = np.digitize(costs[:, 1] - costs[:, 0], [-7, -4, -1, 2, 5, 8])
    codes[costs[:, :2].min(axis=1) > 6] = 7
    codes[~costs.any(axis=1)] = 8
    return Column(codes.take(reading.batch.types), [*"0123456", "no name", "unknown"])


def _summed_guesses(table: WordTable, batch: Batch, cuts: Ints) -> Ints:
    """Naive Bayes over each stretch between cuts. Given and family names count as one field."""
    costs = batch.memo(table.costs_in).copy()
    costs[:, 0] = costs[:, :2].min(axis=1)
    costs[:, 1] = costs.max(axis=1)
    return _guess(np.add.reduceat(costs.take(batch.types, axis=0), cuts[:-1]), (3, 9))


def clause_field(table: WordTable, reading: Reading) -> Column:
    return Column(spread(reading.batch.memo(table.clause_guesses), reading.clauses), _GUESSES)


def next_clause_field(table: WordTable, reading: Reading) -> Column:
    guesses = reading.batch.memo(table.clause_guesses)
    return Column(reading.of_neighbour(guesses, 1, _NONE), _GUESSES)


def last_clause_field(table: WordTable, reading: Reading) -> Column:
    guesses = reading.batch.memo(table.clause_guesses)
    return Column(reading.of_neighbour(guesses, -1, _NONE), _GUESSES)


def phrase_field(table: WordTable, reading: Reading) -> Column:
    """As `clause_field`, over the shorter stretches that any full stop or conjunction ends."""
    cuts = np.union1d(reading.clauses, reading.of(".", "and", "/", "·", at=-1).nonzero()[0])
    return Column(spread(_summed_guesses(table, reading.batch, cuts), cuts), _GUESSES)


def prose_before(table: WordTable, reading: Reading) -> Column:
    """How many earlier clauses read like a title, and whether a later one does."""
    prose = np.zeros(len(reading.kinds), np.bool_)
    guesses, title = reading.batch.memo(table.clause_guesses), len(_MARGINS) * FIELDS.index("title")
    likely = (guesses == title + 1) | (guesses == title + 2)
    prose[reading.clauses[1:][likely] - 1] = True
    own = spread(likely, reading.clauses)
    later = spread(reading.ahead(prose)[reading.clauses[1:] - 1], reading.clauses)
    codes = 4 * np.minimum(reading.count(prose), 2) + 2 * own + later
    return Column(codes, _PROSE_BEFORE)


_VIEWS = (
    *(word_field, word_rarities, name_part, clause_field, next_clause_field, last_clause_field),
    *(phrase_field, prose_before),
)
