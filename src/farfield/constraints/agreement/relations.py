"""The ways in which one capitalised token of a document is evidence about another."""

from functools import cache
from typing import NamedTuple

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints, Longs
from farfield._kernels.groups import mark_mixed
from farfield._kernels.relations import number_groups, relate_capitals
from farfield._kernels.spelling import CAPITAL, EXACT, SORT
from farfield.constraints.links import document_numbers, repeated_words
from farfield.core.batch import Batch, batch_of
from farfield.core.document import Document
from farfield.core.vocabulary import empty_table

# Each relation, in the order of the rows of `Relations`: its unfitted weight and its explanation.
RELATIONS = (
    (2.0, "the same word is {} elsewhere"),
    (1.0, "the same word is {} in a headline, or at the start of a sentence"),
    (0.5, "with the word before it, it is {} elsewhere"),
    (0.5, "with the word after it, it is {} elsewhere"),
    (0.5, "a word that begins alike is {}"),
    (2.0, "the name with these initials is {}"),
    (1.0, "its acronym is {}"),
    (3.0, "the same name with its legal form is {}"),
    (0.0, "other words in the same surroundings are {}"),
    (0.0, "the document's other capitalised words suggest {}"),
)
# An acronym leaves these out.
_MINOR_WORDS = ("of", "for", "and", "&")
_LEGAL_FORMS = (
    *("ab", "ag", "bv", "co", "corp", "gmbh", "inc", "llc", "llp", "ltd", "nv", "plc", "sa"),
    *("company", "corporation", "incorporated", "limited"),
)


class Relations(NamedTuple):
    """Under relation r, token n is related to every other m with gives[r, m] == takes[r, n] >= 0.

    tokens (N,): the tokens of a batch that take part.
    also_small (N,): whether the document has the same word without a capital.
    gives, takes (R, N): numbers below `groups`, of which no two relations share any, or -1.
    weights (N,): how much each token counts in a mean, if not all alike.
    """

    tokens: Longs
    also_small: Bools
    gives: Ints
    takes: Ints
    groups: int
    weights: Floats | None = None


def capitals(batch: Batch) -> Bools:
    """Return whether each token begins with a capital."""
    return np.asarray((batch.traits[SORT] == CAPITAL).take(batch.types))


def relations_of(batch: Batch) -> Relations:
    tokens = batch.memo(capitals).nonzero()[0]
    return grouped(batch, tokens, keys_of_capitals(batch, tokens, len(RELATIONS)))


def keys_of_capitals(batch: Batch, tokens: Longs, relations: int) -> Longs:
    """Return the keys (2, relations, N) of _kernels/relations.py, with RELATIONS filled in."""
    keys = np.zeros((2, relations, len(tokens)), np.int64)
    places = batch.types, batch.offsets, batch.cases[0], batch.memo(document_numbers)
    words, lists = batch.memo(repeated_words)[0], (_hashes(_LEGAL_FORMS), _hashes(_MINOR_WORDS))
    relate_capitals(batch.traits, *places, words, *lists, tokens, keys)
    return keys


def grouped(batch: Batch, tokens: Longs, keys: Longs, weights: Floats | None = None) -> Relations:
    """Return the relations in which tokens with equal keys are one group."""
    groups, room = np.empty(keys.shape, np.int32), 2 * len(tokens)
    count = number_groups(keys, empty_table(room), np.empty(room, np.int64), groups)
    (words, repeated), also_small = batch.memo(repeated_words), np.empty(len(tokens), np.bool_)
    mark_mixed(words, batch.memo(capitals), tokens, np.zeros(repeated + 1, np.bool_), also_small)
    return Relations(tokens, also_small, groups[0], groups[1], count, weights)


@cache
def _hashes(words: tuple[str, ...]) -> Longs:
    return np.asarray(batch_of([Document.from_tokens(words)], None).traits[EXACT])
