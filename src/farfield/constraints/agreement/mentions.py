"""Relations for mentions of any kind: in small letters, without case, phrases and abbreviations.

They add to those of capitalised tokens, and follow the model's own guesses at what is a mention.
"""

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints, Longs
from farfield.constraints.agreement.abbreviations import abbreviations
from farfield.constraints.agreement.relations import RELATIONS, Relations, relations_of, stacked
from farfield.constraints.links import LONGEST_NAME, repeated_ngrams, repeated_words
from farfield.core.batch import Batch
from farfield.core.lattice import Lattice, best_path, tags_of

# As RELATIONS, whose rows come first.
MENTION_RELATIONS = (
    *RELATIONS,
    (0.0, "the same word without a capital is {} elsewhere"),
    (0.5, "the same word is {} elsewhere"),
    (0.0, "the same word with a capital is {} elsewhere"),
    (0.5, "with the word before it, it is {} elsewhere"),
    (0.5, "with the word after it, it is {} elsewhere"),
    (1.0, "the same phrase is {} elsewhere"),
    (0.0, "the same words are {} elsewhere"),
    (0.0, "the same word is part of {} elsewhere"),
    (1.0, "what it abbreviates is {}"),
    (1.0, "what it abbreviates is {}"),
    (0.5, "its abbreviation is {}"),
    (0.5, "its abbreviation is {}"),
)
# A word without a capital takes part if it is this likely to be in a mention somewhere.
_POSSIBLE = 0.05


def mention_relations(batch: Batch, lattice: Lattice, marginals: Floats) -> Relations:
    tags, names = tags_of(lattice), batch.memo(relations_of)
    firsts, ends, _ = tags.spans(best_path(lattice), batch.offsets)
    ngrams, (words, count) = batch.memo(repeated_ngrams), batch.memo(repeated_words)
    short, head, first, rest = _abbreviation_groups(batch, ngrams)

    capital, possible = np.zeros(len(batch), np.bool_), np.zeros(count + 1, np.bool_)
    capital[names.tokens] = True
    possible[words[marginals @ (tags.label_ids >= 0) > _POSSIBLE]] = True
    possible[-1] = False
    tokens = (capital | possible[words] | (short >= 0) | (first >= 0) | (rest >= 0)).nonzero()[0]

    lengths = np.zeros(len(batch), np.int32)
    lengths[_tokens_of(firsts, ends)] = np.repeat(ends - firsts, ends - firsts)
    phrase, size, found = _phrase_groups(ngrams, tokens, firsts, ends, len(batch))
    capital, word, length = capital[tokens], words[tokens], lengths[tokens]
    small, big = _only(~capital, word), _only(capital, word)
    before = _only(~capital & (tokens > 0), ngrams[tokens - 1, 1])
    after = _only(~capital, ngrams[tokens, 1])
    longer = _only(size > 1, phrase)
    short, head, first, rest = short[tokens], head[tokens], first[tokens], rest[tokens]
    gives, takes, groups = stacked(
        [
            (small, big),
            (small, small),
            (big, small),
            (before, before),
            (after, after),
            (longer, longer),
            (_only(found, phrase), _only(length <= size, phrase)),
            (_only(length > 0, word), word),
            (head, short),
            (np.maximum(first, rest), short),
            (short, first),
            (short, rest),
        ],
        names.groups,
    )
    both = np.full((2, len(MENTION_RELATIONS), len(tokens)), -1, np.int32)
    both[:, : len(RELATIONS), capital] = names.gives, names.takes
    both[:, len(RELATIONS) :] = gives, takes
    also_small = np.zeros(len(tokens), np.bool_)
    also_small[capital] = names.also_small
    return Relations(tokens, also_small, both[0], both[1], groups)


def _only(condition: Bools, groups: Ints) -> Ints:
    return np.where(condition, groups, np.int32(-1))


def _tokens_of(firsts: Ints | Longs, ends: Ints | Longs) -> Longs:
    """The tokens of these runs, one run after another."""
    sizes = ends - firsts
    return np.asarray(np.arange(sizes.sum()) + np.repeat(ends - np.cumsum(sizes), sizes))


def _phrase_groups(
    ngrams: Ints, tokens: Longs, firsts: Ints, ends: Ints, total: int
) -> tuple[Ints, Ints, Bools]:
    """For each token, the longest run of words around it that is some mention of its document.

    The results are a group for that run and the token's place in it, or -1; the run's length; and
    whether the run is itself a mention here.
    """
    short = ends - firsts <= LONGEST_NAME
    firsts, sizes = firsts[short], (ends - firsts)[short]
    numbers = np.unique(ngrams[firsts, sizes - 1])
    numbers = numbers[numbers >= 0]
    phrases = np.full(ngrams.max(initial=0) + 2, -1, np.int32)
    phrases[numbers] = np.arange(len(numbers))
    group, length, mention = np.zeros((3, total), np.int32)
    group[:], mention[firsts] = -1, sizes
    found = np.zeros(total, np.bool_)
    matches = phrases[ngrams[tokens]]
    for size in np.flatnonzero((matches >= 0).any(axis=0)) + 1:
        rows = (matches[:, size - 1] >= 0).nonzero()[0]
        places = tokens[rows, None] + np.arange(size)
        group[places] = matches[rows, size - 1, None] * LONGEST_NAME + np.arange(size)
        length[places], found[places] = size, (mention[tokens[rows]] == size)[:, None]
    return group[tokens], length[tokens], found[tokens]


def _abbreviation_groups(batch: Batch, ngrams: Ints) -> Ints:
    """(4, T): the number of a definition, or -1, at the tokens of every use of its short form, and
    at the last token, the first token and the later tokens of its long form.
    """
    groups = np.full((4, len(batch)), -1, np.int32)
    rows = batch.memo(abbreviations)
    rows = rows[rows[:, 1] - rows[:, 0] <= LONGEST_NAME]
    if not len(rows):
        return groups
    firsts, ends, long_firsts, long_ends = rows.T
    sizes, numbers = ends - firsts, np.arange(len(rows))
    groups[0, _tokens_of(firsts, ends)] = np.repeat(numbers, sizes)
    groups[1, long_ends - 1] = groups[2, long_firsts] = numbers
    later = _tokens_of(long_firsts + 1, long_ends)
    groups[3, later] = np.repeat(numbers, long_ends - long_firsts - 1)
    defined = np.full(ngrams.max() + 2, -1, np.int32)
    defined[ngrams[firsts, sizes - 1]], defined[-1] = numbers, -1
    for size in np.unique(sizes).tolist():
        uses = (defined[ngrams[:, size - 1]] >= 0).nonzero()[0]
        meant = defined[ngrams[uses, size - 1]]
        # N-grams ignore case, but "was" is no use of "WAS".
        alike = batch.types[uses] == batch.types[firsts[meant]]
        groups[0, uses[alike, None] + np.arange(size)] = meant[alike, None]
    return groups
