"""Which tokens of a document repeat each other."""

from itertools import pairwise

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints, Longs, ints
from farfield._kernels.groups import find_outer
from farfield._kernels.mentions import MentionCounts, count_mentions, number_ngrams, number_pairs
from farfield._kernels.spelling import CASELESS
from farfield._kernels.words import first_alike
from farfield.constraints.counters import cuts_of
from farfield.core.batch import Batch
from farfield.core.document import Span
from farfield.core.labels import OUTSIDE, TagSet
from farfield.core.vocabulary import empty_table

LONGEST_NAME = 8
# With fewer labelled spans than these, a constraint that shows no gain may yet have one.
ENOUGH_SPANS = 1000


def repeats(left: Ints, right: Ints) -> tuple[Ints, int]:
    """Number the pairs that occur more than once, and count them. Others, and negatives, get -1."""
    numbers = np.empty(len(left), np.int32)
    table = np.empty(2 << len(left).bit_length(), np.int32)
    return numbers, number_pairs(left, right, table, numbers)


def numbered(hashes: Longs) -> Ints:
    """Equal hashes get equal numbers, from 0."""
    numbers = np.empty(len(hashes), np.int32)
    first_alike(np.ascontiguousarray(hashes), empty_table(len(hashes)), numbers)
    return numbers


def folded_words(batch: Batch) -> Ints:
    """A number for each token's (T,) word, whatever its case."""
    return numbered(batch.traits[CASELESS]).take(batch.types)


def document_numbers(batch: Batch) -> Ints:
    if len(batch.documents) == 1:
        return np.zeros(len(batch), np.int32)
    bounds = batch.bounds
    return np.arange(len(batch.documents), dtype=np.int32).repeat(bounds[1:] - bounds[:-1])


def repeated_words(batch: Batch) -> tuple[Ints, int]:
    """A number for each token (T,) whose word its document repeats, or -1; and how many."""
    return repeats(batch.memo(document_numbers), batch.memo(folded_words))


def repeated_ngrams(batch: Batch) -> Ints:
    """(T, LONGEST_NAME): a number for the n words from t if its document repeats them, or -1."""
    ngrams = np.empty((len(batch), LONGEST_NAME), np.int32)
    ngrams.fill(-1)
    numbers, count = batch.memo(repeated_words)
    ngrams[:, 0] = numbers
    spare = np.empty((4, len(batch)), np.int32)
    # No two documents share a word's number, so words that run on into the next never repeat.
    number_ngrams(numbers, count, empty_table(len(batch)), spare, ngrams)
    return ngrams


def mention_counts(
    ngrams: Ints, log_thetas: Floats, tags: TagSet, offsets: Ints, path: Ints
) -> tuple[MentionCounts, float]:
    """The counts of a path's mentions, as in _kernels/mentions.py, and that path's log factor."""
    counts = np.zeros((ngrams.max(initial=-1) + 1, 2, len(tags.labels)), np.int32)
    exact, within = log_thetas
    mentions = ngrams, counts, exact, within, tags.label_ids, tags.continues, cuts_of(offsets)
    return mentions, count_mentions(mentions, path, 0, len(path), 1)


def tokens_in(firsts: Ints | Longs, ends: Ints | Longs) -> Longs:
    """The tokens of these runs, one run after another."""
    sizes = ends - firsts
    return np.asarray(np.arange(sizes.sum()) + np.repeat(ends - np.cumsum(sizes), sizes))


def beyond(tokens: Longs, firsts: Ints, ends: Ints) -> Bools:
    """Which of each run's row of tokens lie outside it. -1 is no token."""
    return np.asarray((tokens >= 0) & ((tokens < firsts[:, None]) | (tokens >= ends[:, None])))


def first_and_last(
    tokens: Longs, groups: Ints, label_ids: Ints, wanted: Ints, wanted_labels: Ints, width: int
) -> Longs:
    """(len(wanted), 2): the first and the last token in each wanted group with its label, or -1.

    groups (any, N) and label_ids (N,), below `width`, are those of `tokens`. -1 is no group.
    """
    rows = np.full(wanted.max(initial=0) + 3, -1, np.int32)
    rows[wanted + 1], rows[0] = np.arange(len(wanted)), -1
    # Its last row stays empty, for those that want no group.
    found = np.full((len(wanted) + 1, width, 2), -1)
    find_outer(np.ascontiguousarray(tokens, np.int64), ints(groups), ints(label_ids), rows, found)
    return np.asarray(found[rows[wanted + 1], wanted_labels])


def evidence_spans(
    batch: Batch, tags: TagSet, path: Ints, tokens: Longs, firsts: Ints, ends: Ints
) -> list[tuple[Span, ...]]:
    """For each run, the spans that hold its row of `tokens`, but for -1 and the run's own.

    A token in no span stands for itself, labelled O.
    """
    useful = beyond(tokens, firsts, ends)
    places = tokens[useful]
    starts, stops, label_ids = (np.append(column, -1) for column in tags.spans(path, batch.offsets))
    named = tags.label_ids[path[places]] >= 0
    held = np.where(named, starts[:-1].searchsorted(places, "right") - 1, -1)
    names = (*tags.labels, OUTSIDE)
    spans = batch.spans(
        np.where(named, starts[held], places),
        np.where(named, stops[held], places + 1),
        [names[label_id] for label_id in label_ids[held].tolist()],
    )
    cuts = [0, *np.cumsum(useful.sum(axis=1)).tolist()]
    return [tuple({s.start: s for s in spans[a:b]}.values()) for a, b in pairwise(cuts)]
