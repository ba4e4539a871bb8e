"""Small random training sets, and what enumeration and plain NumPy say about them."""

from itertools import pairwise, product

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logsumexp

from farfield.core.attributes import Attributes
from farfield.core.labels import tag_set


def plain_tags(count):
    return tag_set(tuple(f"t{k}" for k in range(count)))


def random_data(rng, lengths, labels, count=30, valued=False):
    """Attributes, some common and some rare, with tags that depend on them."""
    offsets = np.cumsum([0, *lengths], dtype=np.int32)
    sizes = rng.integers(0, 6, offsets[-1])
    rows = np.cumsum([0, *sizes])
    ids = (rng.random(rows[-1]) ** 3 * count).astype(np.int32)
    values = rng.normal(size=len(ids)).round(1).astype(np.float32) if valued else None
    attributes = Attributes(rows, ids, values, offsets, count)
    scores = matrix(attributes) @ rng.normal(size=(count, labels)) * 2
    return attributes, (scores + rng.gumbel(size=scores.shape)).argmax(axis=1).astype(np.int32)


def matrix(attributes):
    values = np.ones(len(attributes.ids)) if attributes.values is None else attributes.values
    shape = len(attributes), attributes.count
    return csr_array((values, attributes.ids, attributes.rows), shape, copy=True)


def enumerated(scores, transitions):
    """Every path of one sequence, and its score."""
    paths = np.array(list(product(range(scores.shape[1]), repeat=len(scores))))
    totals = scores[np.arange(len(scores)), paths].sum(axis=1)
    return paths, totals + transitions[paths[:, :-1], paths[:, 1:]].sum(axis=1)


def log_partition(scores, transitions):
    alpha = scores[0]
    for row in scores[1:]:
        alpha = np.logaddexp.reduce(alpha[:, None] + transitions, axis=0) + row
    return logsumexp(alpha)


def negative_log_likelihood(problem, table):
    """`table` has a row for each attribute, each previous tag, the start and the end."""
    attributes, gold = problem.attributes, problem.gold
    allowed = gold if gold.ndim == 2 else np.eye(problem.labels, dtype=bool)[gold]
    scores = matrix(attributes) @ table[: attributes.count]
    scores += 0 if problem.base is None else problem.base
    rest = table[attributes.count :] + problem.fixed
    scores[attributes.offsets[:-1]] += rest[-2]
    scores[attributes.offsets[1:] - 1] += rest[-1]
    clamped = np.where(allowed, scores, -np.inf)
    return sum(
        float(weight)
        * (log_partition(scores[a:b], rest[:-2]) - log_partition(clamped[a:b], rest[:-2]))
        for weight, (a, b) in zip(problem.importance, pairwise(attributes.offsets), strict=True)
    )
