"""Training a CRF by AdaGrad on small batches.

It minimises the same loss as L-BFGS does. On millions of tokens that repeat each other as much as
rendered ones do, five passes do the work of some seventy.
"""

import logging
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from farfield.features.encoder import fit_encoder
from farfield.models.base import TrainingData
from farfield.models.chain.problem import build_problem
from farfield.models.chain.shards import Shard, shards_of
from farfield.models.chain.support import support_of
from farfield.models.crf import Crf

_SEQUENCES_A_PAIR_OF_SHARDS = 250
_RATE, _RATE_OF_A_LATER_ROUND = 0.05, 0.025
# Without this start for the sums of squares, a rare attribute's first step would be a full one.
_DAMPING = 0.3


def _widened(start: Crf, data: TrainingData) -> Crf:
    """The same model, with a weight of 0 for each attribute that the data adds."""
    encoder, rows = start.encoder.extended(data.batch, data.min_count)
    states = np.zeros((encoder.count, len(start.names)), np.float32)
    states[rows] = start.weights.states
    return Crf(start.names, encoder, replace(start.weights, states=states))


def train_stochastic(data: TrainingData) -> Crf:
    """`max_iterations` counts passes. The rate falls linearly to nothing.

    Given a model to start from, the penalty pulls the weights toward that model's.
    """
    start = data.start and _widened(data.start, data)
    encoder = (
        start.encoder
        if start
        else fit_encoder(data.batch, data.templates, data.lexicons, data.min_count)
    )
    problem = build_problem(encoder.encode(data.batch), data.allowed(), data.tags)
    support, rng = support_of(problem, data.options), np.random.default_rng(0)
    count = len(problem.importance)
    groups = rng.permutation(count) // _SEQUENCES_A_PAIR_OF_SHARDS

    def shuffled() -> Iterator[Shard]:
        """Made anew for each pass: together they would take several times the data's memory."""
        for group in rng.permutation(groups.max() + 1):
            chosen = replace(problem, importance=(groups == group).astype(np.float32))
            vars(chosen)["weighted"] = problem.weighted
            yield from shards_of(chosen, support)

    # Each shard that uses a weight bears an equal part of its penalty.
    uses, shards = np.zeros(len(support), np.float32), 0
    for shard in shuffled():
        uses[shard.parameters] += 1
        shards += 1
    decay = 2 * data.options.c2 / np.maximum(uses, 1)
    centre = support.pack(start.weights) if start else np.zeros_like(uses)
    weights, squares = centre.copy(), np.full_like(uses, _DAMPING)
    passes, rate = data.options.max_iterations, _RATE_OF_A_LATER_ROUND if start else _RATE
    rates = iter(np.linspace(rate, 0, passes * shards, endpoint=False, dtype=np.float32))
    for number in range(passes):
        total = 0.0
        for shard in shuffled():
            loss, gradient = shard.evaluate(weights)
            own = shard.parameters.astype(np.intp)
            before = weights.take(own)
            gradient += decay.take(own) * (before - centre.take(own))
            squares[own] = summed = squares.take(own) + gradient * gradient
            weights[own] = before - next(rates) * gradient / np.sqrt(summed)
            total += loss
        penalty = data.options.c2 * float(np.square(weights - centre).sum())
        logging.info(f"pass {number + 1} of {passes}: loss {total:.0f} + {penalty:.0f}")
    return Crf(data.tags.names, encoder, support.unpack(weights))
