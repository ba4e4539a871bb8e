"""Relations for mentions of any kind: in small letters, without case, phrases and abbreviations.

They add to those of capitalised tokens, and follow the model's own guesses at what is a mention.
"""

import numpy as np

from farfield._kernels.arrays import Floats, Ints, Longs
from farfield._kernels.groups import choose_tokens
from farfield._kernels.relations import relate_mentions
from farfield.constraints.agreement.abbreviations import abbreviations
from farfield.constraints.agreement.relations import (
    RELATIONS,
    Relations,
    capitals,
    grouped,
    keys_of_capitals,
)
from farfield.constraints.links import (
    LONGEST_NAME,
    repeated_ngrams,
    repeated_words,
    tokens_in,
)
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
    return grouped(batch, *mention_keys(batch, lattice, marginals, len(MENTION_RELATIONS))[:2])


def mention_keys(
    batch: Batch, lattice: Lattice, marginals: Floats, relations: int
) -> tuple[Longs, Longs, Ints, Ints]:
    """The tokens (N,) that take part, and keys (2, relations, N) with MENTION_RELATIONS filled.

    Then the first and the end token of each mention on the lattice's best path.
    """
    tags, capital = tags_of(lattice), batch.memo(capitals)
    words, count = batch.memo(repeated_words)
    firsts, ends, _ = tags.spans(batch.of_lattice(lattice, best_path), batch.offsets)
    defined = _abbreviation_groups(batch) if len(batch.memo(abbreviations)) else None
    sure = capital if defined is None else capital | (defined.max(axis=0) >= 0)
    possible = marginals, tags.spelling.item(-1), 1 - _POSSIBLE
    tokens = np.empty(len(words), np.int64)
    chosen, recurring = choose_tokens(words, sure, *possible, np.zeros(count + 1, np.bool_), tokens)
    keys = keys_of_capitals(batch, tokens := tokens[:chosen], relations)
    # Each of the other relations needs a word that recurs, or an abbreviation.
    if defined is not None or recurring:
        ngrams = batch.memo(repeated_ngrams)
        defined = np.full((4, len(batch)), -1, np.int32) if defined is None else defined
        spare = np.zeros(ngrams.size, np.bool_), np.zeros((5, len(batch)), np.int32)
        relate_mentions(ngrams, capital, firsts, ends, defined, *spare, tokens, keys)
    return tokens, keys, firsts, ends


def _abbreviation_groups(batch: Batch) -> Ints:
    """(4, T): the number of a definition, or -1, at the tokens of every use of its short form, and
    at the last token, the first token and the later tokens of its long form.
    """
    groups, rows = np.full((4, len(batch)), -1, np.int32), batch.memo(abbreviations)
    rows, ngrams = rows[rows[:, 1] - rows[:, 0] <= LONGEST_NAME], batch.memo(repeated_ngrams)
    firsts, ends, long_firsts, long_ends = rows.T
    sizes, numbers = ends - firsts, np.arange(len(rows))
    groups[0, tokens_in(firsts, ends)] = np.repeat(numbers, sizes)
    groups[1, long_ends - 1] = groups[2, long_firsts] = numbers
    later = tokens_in(long_firsts + 1, long_ends)
    groups[3, later] = np.repeat(numbers, long_ends - long_firsts - 1)
    defined = np.full(ngrams.max() + 2, -1, np.int32)
    defined[ngrams[firsts, sizes - 1] + 1], defined[0] = numbers, -1
    for size in sorted(set(sizes.tolist())):
        found = defined.take(ngrams[:, size - 1] + 1)
        meant = found.take(uses := (found >= 0).nonzero()[0])
        # N-grams ignore case, but "was" is no use of "WAS".
        alike = batch.types[uses] == batch.types[firsts[meant]]
        groups[0, uses[alike, None] + np.arange(size)] = meant[alike, None]
    return groups
