"""The ways in which one capitalised token of a document is evidence about another."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from farfield._kernels.arrays import Bools, Ints, Longs
from farfield.constraints.links import document_numbers, folded_words, numbered, repeats
from farfield.core.batch import Batch

# Each relation, in the order of the rows of `Links`: its pull until fitted, and its explanation.
RELATIONS = (
    (2.0, "the same word is {} elsewhere"),
    (1.0, "the same word is {} in a headline, or at the start of a sentence"),
    (0.5, "with the word before it, it is {} elsewhere"),
    (0.5, "with the word after it, it is {} elsewhere"),
    (0.5, "a word that begins alike is {}"),
    (2.0, "the name with these initials is {}"),
    (1.0, "its acronym is {}"),
    (0.0, "other words in the same surroundings are {}"),
    (0.0, "the document's other names suggest {}"),
)
_STEM = 4
_LONGEST_ACRONYM = 6
_LEFT_OUT_OF_ACRONYMS = frozenset(("of", "for", "and", "&"))


@dataclass(frozen=True, eq=False)
class Links:
    """Under relation r, token n hears from every other m with gives[r, m] == takes[r, n] >= 0.

    tokens (N,): the capitalised tokens of a batch.
    also_small (N,): whether the document has the same word without a capital.
    """

    tokens: Longs
    also_small: Bools
    gives: Ints
    takes: Ints


def links_of(batch: Batch) -> Links:
    capital, words = batch.capitalised, batch.memo(folded_words)
    tokens = capital.nonzero()[0]
    home = batch.memo(document_numbers)[tokens]
    sequence = batch.offsets.searchsorted(tokens, "right") - 1
    first, last = batch.offsets[sequence] == tokens, batch.offsets[sequence + 1] == tokens + 1
    before, after = tokens - 1, np.minimum(tokens + 1, len(batch) - 1)
    # A capital is no choice of the writer's in a headline, or at the start of a sentence.
    telling = (batch.case_of_sequences[sequence] == 2) & ~first

    everywhere, count = repeats(batch.memo(document_numbers), words)
    word = everywhere[tokens]
    small = np.zeros(count + 1, np.bool_)
    small[everywhere[~capital]] = True
    pair_before = _groups(word, _unless(first, words[before]))
    pair_after = _groups(word, _unless(last, words[after]))

    types, back = np.unique(batch.types[tokens], return_inverse=True)
    spelt = [batch.vocabulary[k] for k in types.tolist()]
    stem = _groups(home, numbered([text[:_STEM].lower() for text in spelt])[back])

    types, following = np.unique(batch.types[after], return_inverse=True)
    next_words = [batch.vocabulary[k] for k in types.tolist()]
    sorts = numbered([_sort_of(text) for text in next_words])[following]
    left = np.where(first, 0, np.where(capital[before], 1, words[before] + 2))
    slot = _groups(home, left, np.where(last, 0, sorts + 1))

    bridges = np.array([text in _LEFT_OUT_OF_ACRONYMS for text in next_words], np.bool_)[following]
    goes_on = (np.diff(tokens) <= 1 + bridges[:-1]) & (sequence[1:] == sequence[:-1])
    expansion, acronym = _acronyms(home, goes_on, spelt, back)

    rows = [
        (_unless(~telling, word), word),
        (_unless(telling, word), word),
        (pair_before, pair_before),
        (pair_after, pair_after),
        (stem, stem),
        (expansion, acronym),
        (acronym, expansion),
        (slot, slot),
        (home, home),
    ]
    gives, takes = (np.array(side, np.int32) for side in zip(*rows, strict=True))
    return Links(tokens, small[word] & (word >= 0), gives, takes)


def _groups(*columns: Ints) -> Ints:
    """Number the rows that are repeated."""
    return reduce(lambda left, right: repeats(left, right.astype(np.int32))[0], columns)


def _unless(condition: Bools, values: Ints) -> Ints:
    return np.where(condition, np.int32(-1), values)


def _sort_of(word: str) -> str:
    initial = word[0]
    return (
        "X"
        if initial.isupper()
        else "x"
        if initial.isalpha()
        else "0"
        if initial.isdigit()
        else initial
    )


def _acronyms(home: Ints, goes_on: Bools, spelt: list[str], back: Longs) -> tuple[Ints, Ints]:
    """Groups for the tokens of runs of capitalised words, and for the words that are initials.

    Letters are packed ten bits each. goes_on (N - 1,): whether a token's run takes in the next.
    """
    if not len(home):
        return home, home
    begins = np.append(True, ~goes_on)
    heads, run = begins.nonzero()[0], np.cumsum(begins) - 1
    place, length = np.arange(len(home)) - heads[run], np.bincount(run)[run]
    letters = np.array([ord(text[0]) & 1023 for text in spelt], np.int64)[back]
    initials = np.add.reduceat(letters << 10 * (place % _LONGEST_ACRONYM), heads)[run]
    initials[(length < 2) | (length > _LONGEST_ACRONYM)] = -1
    acronyms = np.array([_packed(text) if text.isupper() else -1 for text in spelt], np.int64)[back]
    packed = np.concatenate([initials, acronyms])
    both = _groups(np.tile(home, 2), packed >> 30, packed & (1 << 30) - 1)
    return both[: len(home)], both[len(home) :]


def _packed(acronym: str) -> int:
    letters = acronym.replace(".", "")
    if not 2 <= len(letters) <= _LONGEST_ACRONYM:
        return -1
    return sum((ord(letter) & 1023) << 10 * place for place, letter in enumerate(letters))
