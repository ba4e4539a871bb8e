"""A hidden Markov model, counted from labelled text and optionally refined on unlabelled text.

A state emits one stream for each template that reads only its own position: the word, its shape,
its suffix, or every word of a line. A rare value backs off to the tags that other rare values had,
and an unknown word is told by its other streams. The streams overlap, so each has a weight:

    log P(position | tag) = sum over streams of weight * log P(value | tag)
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield._kernels.expectations import expect
from farfield.core.attributes import Attributes
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, assemble, path_score, rescored
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.features.encoder import Encoder, fit_encoder
from farfield.features.templates import parse
from farfield.features.views import spread
from farfield.models.base import ChainModel, TrainingData
from farfield.models.chain import ChainWeights

# Sightings that smoothing adds to each value, and to each allowed transition.
_VALUE_PRIOR = 1.0
_STEP_PRIOR = 0.1
# Unlabelled text counts for at most this share of the labelled, or it would redefine the states.
_UNLABELLED_SHARE = 0.3
_BAUM_WELCH_ROUNDS = 5
# Streams repeat one another's evidence, so where there are several, none counts in full.
_MAIN_WEIGHT = 0.75
_MOST_HELD_OUT = 30_000


@component("hmm@1")
@dataclass(frozen=True, eq=False)
class Hmm(ChainModel):
    """unknown (K,): what a position emits if no value is known. `weights` add the difference."""

    unknown: Floats

    def __post_init__(self) -> None:
        super().__post_init__()
        if np.shape(self.unknown) != (len(self.names),) or not np.isfinite(self.unknown).all():
            raise FarfieldError("an HMM needs a finite score of each tag for unknown words.")

    def lattice(self, batch: Batch) -> Lattice:
        return self.lattice_of(self.encoder.encode(batch))

    def lattice_of(self, attributes: Attributes) -> Lattice:
        scores = self.weights.scores(attributes)
        scores += self.unknown
        return assemble(scores, self.weights.transitions, self.tags, attributes.offsets)


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each tag had each value (A, K), and each step was taken (K + 1, K + 1).

    Row K of `steps` is the start of a sequence and column K its end.
    """

    values: Floats
    steps: Floats

    def plus(self, other: "Counts", weight: float) -> "Counts":
        return Counts(self.values + weight * other.values, self.steps + weight * other.steps)


def train_hmm(data: TrainingData) -> Hmm:
    data.refuse_what_needs_a_crf()
    templates = [t for t in data.templates if not any(offset for _, offset in parse(t))]
    if not templates:
        raise FarfieldError("an HMM needs a template that reads only its own position.")
    encoder = fit_encoder(data.batch, templates, data.lexicons, data.min_count)
    if data.unlabelled is not None:
        encoder = encoder.extended(data.unlabelled, max(data.min_count, 2))[0]
    tags, attributes = data.tags, encoder.encode(data.batch)
    if attributes.values is not None:
        raise FarfieldError("an HMM counts values, and cannot learn from a vector. Train a CRF.")
    streams = _stream_weights(encoder, attributes, data.gold, tags)
    counts = _count(attributes, data.gold, len(tags), np.ones(len(attributes), np.bool_))
    model = estimate(encoder, tags, counts, counts, streams)
    if data.unlabelled is not None and len(data.unlabelled):
        unlabelled = encoder.encode(data.unlabelled)
        weight = min(1.0, _UNLABELLED_SHARE * len(attributes) / len(unlabelled))
        for number in range(1, _BAUM_WELCH_ROUNDS + 1):
            expected, likelihood = expected_counts(model, unlabelled)
            model = estimate(encoder, tags, counts.plus(expected, weight), counts, streams)
            if data.progress:
                data.progress(number, -likelihood)
    return model


def _matrix(attributes: Attributes) -> Any:
    from scipy.sparse import csr_array

    ones = np.ones(len(attributes.ids))
    return csr_array((ones, attributes.ids, attributes.rows), (len(attributes), attributes.count))


def _count(attributes: Attributes, gold: Ints, width: int, chosen: Bools) -> Counts:
    """The counts at the chosen positions, which are whole sequences."""
    owners = np.repeat(np.where(chosen, gold, width), np.diff(attributes.rows))
    cells = attributes.ids.astype(np.int64) * (width + 1) + owners
    values = np.bincount(cells, minlength=attributes.count * (width + 1)).reshape(-1, width + 1)
    before, lasts = np.roll(gold, 1), attributes.offsets[1:] - 1
    before[attributes.offsets[:-1]] = width
    steps = np.zeros((width + 1, width + 1))
    np.add.at(steps, (before[chosen], gold[chosen]), 1)
    np.add.at(steps[:, width], gold[lasts[chosen[lasts]]], 1)
    return Counts(values[:, :width].astype(np.float64), steps)


def expected_counts(model: Hmm, attributes: Attributes) -> tuple[Counts, float]:
    """Baum-Welch's E step, and the log-likelihood of the text."""
    marginals, pairs, likelihood = _expect(model.lattice_of(attributes))
    steps = np.pad(pairs, (0, 1))
    steps[-1, :-1] = marginals[attributes.offsets[:-1]].sum(axis=0)
    steps[:-1, -1] = marginals[attributes.offsets[1:] - 1].sum(axis=0)
    return Counts(_matrix(attributes).T @ marginals, steps), likelihood


def _expect(lattice: Lattice) -> tuple[Floats, Floats, float]:
    peaks = lattice.scores.max(axis=1, keepdims=True)
    # A long line can make every tag but one underflow, and that one may be out of reach.
    table = np.exp(np.maximum(lattice.scores - peaks, -200.0)) * (lattice.scores > -np.inf)
    pairs = np.zeros(lattice.transitions.shape)
    steps, spare = np.exp(lattice.transitions), np.empty(table.shape)
    return table, pairs, expect(table, steps, lattice.offsets, spare, pairs) + float(peaks.sum())


def estimate(
    encoder: Encoder, tags: TagSet, counts: Counts, labelled: Counts, streams: Floats
) -> Hmm:
    """The M step. What rare values are like is learnt from the `labelled` counts alone."""
    states, unknown = np.empty(counts.values.shape), np.zeros(len(tags))
    for p, (first, end) in enumerate(pairwise(encoder.firsts.tolist())):
        known, other = _emissions(encoder, p, counts, labelled)
        states[first:end] = streams[p] * known
        unknown += streams[p] * other
    steps = _steps(tags, counts)
    weights = ChainWeights(
        states.astype(np.float32), steps[:-1, :-1], steps[-1, :-1], steps[:-1, -1]
    )
    return Hmm(tags.names, encoder, weights, unknown)


def _emissions(encoder: Encoder, p: int, counts: Counts, labelled: Counts) -> tuple[Floats, Floats]:
    """Stream p's log P(value | tag) less that of no known value (values, K), and the latter."""
    own = slice(*encoder.firsts[p : p + 2])
    seen, sure = counts.values[own], labelled.values[own]
    occupancy = labelled.steps[:, :-1].sum(axis=0) + 0.5
    # Values seen once stand for those never seen (Good and Turing).
    novel = sure[sure.sum(axis=1) == 1].sum(axis=0) + occupancy / occupancy.sum()
    smoothed = seen + _VALUE_PRIOR * novel / novel.sum()
    if parse(encoder.templates[p])[0][0] in encoder.bags:
        return np.log(smoothed / smoothed.sum(axis=0)), np.zeros(len(novel))
    other = novel + np.maximum(counts.steps[:, :-1].sum(axis=0) - seen.sum(axis=0), 0)
    return np.log(smoothed / other), np.log(other / (smoothed.sum(axis=0) + other))


def _steps(tags: TagSet, counts: Counts) -> Floats:
    """Log probabilities (K + 1, K + 1). Ill-formed steps get 0, since the lattice forbids them."""
    allowed = np.block([[tags.may_follow, tags.may_end[:, None]], [tags.may_start, False]])
    smoothed = (counts.steps + _STEP_PRIOR) * allowed
    logs: Floats = np.log(np.where(allowed, smoothed / smoothed.sum(axis=1, keepdims=True), 1.0))
    return logs


def _stream_weights(encoder: Encoder, attributes: Attributes, gold: Ints, tags: TagSet) -> Floats:
    """Weights in the proportions that make held-out tags likeliest.

    The stream that says most has the main weight, and none has more.
    """
    from scipy.optimize import minimize

    offsets, count = attributes.offsets, len(encoder.templates)
    prior = np.full(count, count**-0.5)
    # Runs of sequences are held out, since neighbours share their rare words.
    stride = max(5, -(-len(gold) // _MOST_HELD_OUT))
    held = np.arange(len(offsets) - 1) * 8 * stride // (len(offsets) - 1) % stride == stride - 1
    if count == 1 or not held.any():
        return np.ones(count)
    chosen = spread(held, offsets).astype(np.bool_)
    counts, matrix = _count(attributes, gold, len(tags), ~chosen), _matrix(attributes)[chosen]
    evidence = np.empty((count, matrix.shape[0], len(tags)), np.float32)
    for p, (first, end) in enumerate(pairwise(encoder.firsts.tolist())):
        known, other = _emissions(encoder, p, counts, counts)
        evidence[p] = matrix[:, first:end] @ known + other
    evidence -= evidence.max(axis=2, keepdims=True)
    cuts = np.append(0, np.cumsum(np.diff(offsets)[held])).astype(np.int32)
    steps, scores, path = _steps(tags, counts), np.zeros(evidence.shape[1:]), gold[chosen]
    scores[cuts[:-1]] += steps[-1, :-1]
    scores[cuts[1:] - 1] += steps[:-1, -1]
    chain = assemble(scores, steps[:-1, :-1], tags, cuts)

    def loss(weights: Floats) -> tuple[float, Floats]:
        lattice = rescored(chain, chain.scores + np.einsum("p,ptk->tk", weights, evidence))
        surplus, _, likelihood = _expect(lattice)
        surplus[np.arange(len(path)), path] -= 1
        value = likelihood - path_score(lattice, path) + ((weights - prior) ** 2).sum()
        return value, np.einsum("ptk,tk->p", evidence, surplus) + 2 * (weights - prior)

    limits = {"maxiter": 40, "ftol": 1e-5}
    best = minimize(
        loss, prior, jac=True, method="L-BFGS-B", bounds=[(1e-4, 1)] * count, options=limits
    )
    # The largest weight is no safe unit: that of a stream which seldom varies is mostly noise.
    main = (best.x * evidence.var(axis=1).sum(axis=1) ** 0.5).argmax()
    return np.asarray(_MAIN_WEIGHT * np.minimum(best.x / best.x[main], 1.0))
