"""The ways in which one capitalised token of a document is evidence about another."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from farfield._kernels.arrays import Bools, Ints, Longs
from farfield.constraints.links import (
    document_numbers,
    folded_words,
    numbered,
    repeated_words,
    repeats,
)
from farfield.core.batch import Batch
from farfield.core.traits import CAPITAL, LONGEST_ACRONYM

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
    (0.0, "the document's other names suggest {}"),
)
_LEFT_OUT_OF_ACRONYMS = ("of", "for", "and", "&")
_LEGAL_FORMS = (
    *("ab", "ag", "bv", "co", "corp", "gmbh", "inc", "llc", "llp", "ltd", "nv", "plc", "sa"),
    *("company", "corporation", "incorporated", "limited"),
)


@dataclass(frozen=True, eq=False)
class Relations:
    """Under relation r, token n is related to every other m with gives[r, m] == takes[r, n] >= 0.

    tokens (N,): the tokens of a batch that take part.
    also_small (N,): whether the document has the same word without a capital.
    gives, takes (R, N): numbers below `groups`, of which no two relations share any, or -1.
    """

    tokens: Longs
    also_small: Bools
    gives: Ints
    takes: Ints
    groups: int


def relations_of(batch: Batch) -> Relations:
    traits, words = batch.traits, batch.memo(folded_words)
    capital = (traits["sort"] == CAPITAL).take(batch.types)
    tokens = capital.nonzero()[0]
    home, types = batch.memo(document_numbers)[tokens], batch.types[tokens]
    sequence = batch.offsets.searchsorted(tokens, "right") - 1
    first, last = batch.offsets[sequence] == tokens, batch.offsets[sequence + 1] == tokens + 1
    before, after = tokens - 1, np.minimum(tokens + 1, len(batch) - 1)
    # A capital is no choice of the writer's in a headline, or at the start of a sentence.
    telling = (batch.case_of_sequences[sequence] == 2) & ~first

    everywhere, count = batch.memo(repeated_words)
    word = everywhere[tokens]
    small = np.zeros(count + 1, np.bool_)
    small[_unless(capital, everywhere)] = True
    pair_before = _groups(word, _unless(first, words[before]))
    pair_after = _groups(word, _unless(last, words[after]))
    stem = _groups(home, numbered(traits["stem"][types]))
    left = np.where(first, 0, np.where(capital[before], 1, words[before] + 2))
    slot = _groups(home, left, np.where(last, 0, traits["sort"][batch.types[after]] + 4))

    company = _among(traits["undotted"][batch.types[after]], _LEGAL_FORMS) & ~last
    company[:-1] |= company[1:] & (np.diff(tokens) == 1) & ~first[1:]

    bridged = _among(traits["exact"][batch.types[after[:-1]]], _LEFT_OUT_OF_ACRONYMS)
    goes_on = (np.diff(tokens) <= 1 + bridged) & (sequence[1:] == sequence[:-1])
    expansion, acronym = _acronyms(
        home, goes_on, traits["initial"][types], traits["acronym"][types]
    )

    rows = [
        (_unless(~telling, word), word),
        (_unless(telling, word), word),
        (pair_before, pair_before),
        (pair_after, pair_after),
        (stem, stem),
        (expansion, acronym),
        (acronym, expansion),
        (_unless(~company, word), _unless(company, word)),
        (slot, slot),
        (home, home),
    ]
    return Relations(tokens, small[word] & (word >= 0), *stacked(rows))


def stacked(rows: list[tuple[Ints, Ints]], first: int = 0) -> tuple[Ints, Ints, int]:
    """`gives`, `takes` and `groups` from a pair for each relation, numbered on from `first`."""
    both = np.array(list(zip(*rows, strict=True)), np.int32)
    sizes = both.max(axis=(0, 2), initial=-1) + 1
    both += (np.cumsum(sizes, dtype=np.int32) - sizes + first)[:, None] * (both >= 0)
    return both[0], both[1], first + int(sizes.sum())


def _among(hashes: Longs, words: tuple[str, ...]) -> Bools:
    known = np.sort(list(map(hash, words)))
    return np.asarray(known.take(known.searchsorted(hashes), mode="clip") == hashes)


def _groups(*columns: Ints) -> Ints:
    """Number the rows that are repeated."""
    return reduce(lambda left, right: repeats(left, right.astype(np.int32))[0], columns)


def _unless(condition: Bools, values: Ints) -> Ints:
    return np.where(condition, np.int32(-1), values)


def _acronyms(home: Ints, goes_on: Bools, letters: Ints, acronyms: Longs) -> tuple[Ints, Ints]:
    """Groups for the tokens of runs of capitalised words, and for the words that are initials.

    goes_on (N - 1,): whether a token's run takes in the next.
    """
    if not len(home):
        return home, home
    begins = np.append(True, ~goes_on)
    heads, run = begins.nonzero()[0], np.cumsum(begins) - 1
    place, length = np.arange(len(home)) - heads[run], np.bincount(run)[run]
    initials = np.add.reduceat(letters << 10 * (place % LONGEST_ACRONYM), heads)[run]
    initials[(length < 2) | (length > LONGEST_ACRONYM)] = -1
    packed = np.concatenate([initials, acronyms])
    both = _groups(np.tile(home, 2), packed >> 30, packed & (1 << 30) - 1)
    return both[: len(home)], both[len(home) :]
