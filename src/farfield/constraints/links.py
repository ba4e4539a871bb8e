"""Which tokens of a document repeat each other."""

from itertools import pairwise

import numpy as np

from farfield._kernels.arrays import Ints, Longs
from farfield._kernels.mentions import number_pairs
from farfield.core.batch import Batch
from farfield.core.document import Span
from farfield.core.labels import OUTSIDE, TagSet


def repeats(left: Ints, right: Ints) -> tuple[Ints, int]:
    """Number the pairs that occur more than once, and count them. Others, and negatives, get -1."""
    numbers = np.empty(len(left), np.int32)
    table = np.empty(2 << len(left).bit_length(), np.int32)
    return numbers, number_pairs(left, right, table, numbers)


def numbered(values: Longs) -> Ints:
    """Equal values get equal numbers, from 0."""
    return np.unique(values, return_inverse=True)[1].astype(np.int32)


def folded_words(batch: Batch) -> Ints:
    """A number for each token's (T,) word, whatever its case."""
    return numbered(batch.traits["folded"]).take(batch.types)


def document_numbers(batch: Batch) -> Ints:
    return np.repeat(np.arange(len(batch.documents), dtype=np.int32), np.diff(batch.bounds))


def repeated_words(batch: Batch) -> tuple[Ints, int]:
    """A number for each token (T,) whose word its document repeats, or -1; and how many."""
    return repeats(batch.memo(document_numbers), batch.memo(folded_words))


def first_and_last(tokens: Longs, keys: Longs, wanted: Longs) -> Longs:
    """(len(wanted), 2): the first and the last of the tokens with each wanted key, or -1."""
    found = np.full((max(keys.max(initial=0), wanted.max(initial=0)) + 2, 2), -1)
    kept = keys >= 0
    tokens, keys = tokens[kept], keys[kept]
    found[keys[::-1], 0], found[keys, 1] = tokens[::-1], tokens
    return found[np.maximum(wanted, -1)]


def witnesses(
    batch: Batch, tags: TagSet, path: Ints, tokens: Longs, firsts: Ints, ends: Ints
) -> list[tuple[Span, ...]]:
    """For each run, the spans that hold its row of `tokens`, but for -1 and the run's own.

    A token in no span stands for itself, labelled O.
    """
    useful = (tokens >= 0) & ((tokens < firsts[:, None]) | (tokens >= ends[:, None]))
    places = tokens[useful]
    starts, stops, kinds = (np.append(column, -1) for column in tags.spans(path, batch.offsets))
    named = tags.kind[path[places]] >= 0
    held = np.where(named, starts[:-1].searchsorted(places, "right") - 1, -1)
    names = (*tags.labels, OUTSIDE)
    spans = batch.spans(
        np.where(named, starts[held], places),
        np.where(named, stops[held], places + 1),
        [names[kind] for kind in kinds[held].tolist()],
    )
    cuts = [0, *np.cumsum(useful.sum(axis=1)).tolist()]
    return [tuple({s.start: s for s in spans[a:b]}.values()) for a, b in pairwise(cuts)]
