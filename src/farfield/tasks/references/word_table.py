"""In which kinds of field each word is usual, as counted in records and lists of names.

The table is a lexicon, so a model holds the one that it was trained with.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Bools, Ints
from farfield._kernels.binning import guess_cheapest
from farfield.core.batch import Batch
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.features.hashed import LowerCaseIndex
from farfield.features.lexicons import Lexicon
from farfield.features.views import BatchView, Column, cuts_at, spread
from farfield.pipeline.pipeline import as_pipeline
from farfield.tasks.references.context import Reading
from farfield.tasks.references.features import reading_of

FIELDS = ("given", "family", "title", "journal", "meeting", "publisher", "place", "organisation")
NAME = "reference-words"

_MARGINS = ("barely", "likely", "surely")
_GUESSES = (*(f"{margin} {field}" for field in FIELDS for margin in _MARGINS), "unknown", "none")
_UNKNOWN, _NONE = len(_GUESSES) - 2, len(_GUESSES) - 1
_PROSE_BEFORE = tuple(map(str, np.ndindex(3, 2, 2)))
_RARITY = np.digitize(range(9), [3, 8])
_RARITIES = (*map(str, range(81)), "unknown")


@component("reference-words@1")
@dataclass(frozen=True, eq=False)
class WordTable(Lexicon):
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
    def _index(self) -> LowerCaseIndex:
        return LowerCaseIndex(self.words)

    def costs_in(self, batch: Batch) -> Ints:
        """The costs (vocabulary, fields), which are all 0 for a word that is not in the table."""
        costs = self.costs.take(rows := self._index.rows(batch), axis=0)
        costs[rows < 0] = 0
        return costs.astype(np.int32)

    def summed_costs(self, batch: Batch) -> Ints:
        """(fields, T + 1): the costs of all earlier tokens. Given and family names count as one."""
        costs, sums = (
            batch.memo(self.costs_in).T.copy(),
            np.zeros((len(FIELDS), len(batch) + 1), np.int32),
        )
        costs[0] = np.minimum(costs[0], costs[1])
        costs[1] = costs.max(axis=0)
        costs.take(batch.types, axis=1).cumsum(axis=1, out=sums[:, 1:])
        return sums

    def clause_guesses(self, batch: Batch) -> Ints:
        return _summed_guesses(self, batch, batch.memo(reading_of).clauses)

    @cached_property
    def views(self) -> dict[str, BatchView]:
        return {f"{x.__name__.replace('_', '-')}@1": partial(self._view, x) for x in _VIEWS}

    def _view(self, view: Callable[["WordTable", Reading], Column], batch: Batch) -> Column:
        return view(self, batch.memo(reading_of))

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
    """For each column, the cheapest field and by how much, as an index into _GUESSES."""
    codes = np.empty(costs.shape[1], np.int32)
    guess_cheapest(np.array(costs, np.int32, order="C"), *margins, _UNKNOWN, codes)
    return codes


def _is_unknown(costs: Ints) -> Bools:
    return np.asarray(np.einsum("nf->n", costs) == 0)


def word_field(table: WordTable, reading: Reading) -> Column:
    batch = reading.batch
    return Column(_guess(batch.memo(table.costs_in).T, (2, 5)).take(batch.types), _GUESSES)


def word_rarities(table: WordTable, reading: Reading) -> Column:
    """Whether the word is at home, possible or out of place as a name, in a title, as a place."""
    costs = reading.batch.memo(table.costs_in)
    given, family, title, place = _RARITY.take(costs.T[[0, 1, 2, 6]], mode="clip")
    codes = 27 * given + 9 * family + 3 * title + place
    codes[_is_unknown(costs)] = 81
    return Column(codes.take(reading.batch.types), _RARITIES)


def name_part(table: WordTable, reading: Reading) -> Column:
    """How much commoner the word is as a given name than as a family name."""
    costs = reading.batch.memo(table.costs_in)
    codes = np.digitize(costs[:, 1] - costs[:, 0], [-7, -4, -1, 2, 5, 8])
    codes[np.minimum(costs[:, 0], costs[:, 1]) > 6] = 7
    codes[_is_unknown(costs)] = 8
    return Column(codes.take(reading.batch.types), [*"0123456", "no name", "unknown"])


def _summed_guesses(table: WordTable, batch: Batch, cuts: Ints) -> Ints:
    """Naive Bayes over each stretch between cuts."""
    sums = batch.memo(table.summed_costs).take(cuts, axis=1)
    return _guess(sums[:, 1:] - sums[:, :-1], (3, 9))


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
    heads = reading.of(".", "and", "/", "·", at=-1)
    heads[reading.clauses[:-1]] = True
    cuts = cuts_at(heads)
    return Column(spread(_summed_guesses(table, reading.batch, cuts), cuts), _GUESSES)


def prose_before(table: WordTable, reading: Reading) -> Column:
    """How many earlier clauses read like a title, and whether a later one does."""
    prose = np.zeros(len(reading.kinds), np.bool_)
    guesses, title = reading.batch.memo(table.clause_guesses), len(_MARGINS) * FIELDS.index("title")
    likely = (guesses == title + 1) | (guesses == title + 2)
    prose[reading.clauses[1:][likely] - 1] = True
    own = spread(likely, reading.clauses)
    count, _, ahead = reading.around(prose)
    later = spread(ahead.take(reading.clauses[1:] - 1), reading.clauses)
    codes = 4 * np.minimum(count, 2) + 2 * own + later
    return Column(codes, _PROSE_BEFORE)


_VIEWS = (
    *(word_field, word_rarities, name_part, clause_field, next_clause_field, last_clause_field),
    *(phrase_field, prose_before),
)
