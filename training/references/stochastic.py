"""Training a CRF by AdaGrad on small batches.

It minimises the same loss as L-BFGS does. On millions of tokens that repeat each other as much as
rendered ones do, five passes do the work of some seventy.
"""

import logging
from dataclasses import replace

import numpy as np

from farfield.features.encoder import fit_encoder
from farfield.models.base import TrainingData
from farfield.models.chain.problem import build_problem
from farfield.models.chain.shards import shards_of
from farfield.models.chain.support import support_of
from farfield.models.crf import Crf

_SEQUENCES_A_PAIR_OF_SHARDS = 250
_RATE = 0.05
# Without this start for the sums of squares, a rare attribute's first step would be a full one.
_DAMPING = 0.3


def train_stochastic(data: TrainingData) -> Crf:
    """`max_iterations` counts passes. The rate falls linearly to nothing."""
    encoder = fit_encoder(data.batch, data.templates, data.lexicons, data.min_count)
    problem = build_problem(encoder.encode(data.batch), data.allowed(), data.tags)
    support, rng = support_of(problem, data.options), np.random.default_rng(0)
    count = len(problem.importance)
    groups = rng.permutation(count) // _SEQUENCES_A_PAIR_OF_SHARDS
    shards = []
    for group in range(groups.max() + 1):
        chosen = replace(problem, importance=(groups == group).astype(np.float32))
        vars(chosen)["weighted"] = problem.weighted
        shards += shards_of(chosen, support)
    # Each shard that uses a weight bears an equal part of its penalty.
    uses = np.zeros(len(support), np.float32)
    for shard in shards:
        uses[shard.parameters] += 1
    decay = 2 * data.options.c2 / np.maximum(uses, 1)
    weights, squares = np.zeros_like(uses), np.full_like(uses, _DAMPING)
    passes = data.options.max_iterations
    rates = iter(np.linspace(_RATE, 0, passes * len(shards), endpoint=False, dtype=np.float32))
    for number in range(passes):
        total = 0.0
        for shard in map(shards.__getitem__, rng.permutation(len(shards))):
            loss, gradient = shard.evaluate(weights)
            own = shard.parameters.astype(np.intp)
            before = weights.take(own)
            gradient += decay.take(own) * before
            squares[own] = summed = squares.take(own) + gradient * gradient
            weights[own] = before - next(rates) * gradient / np.sqrt(summed)
            total += loss
        penalty = data.options.c2 * float(weights @ weights)
        logging.info(f"pass {number + 1} of {passes}: loss {total:.0f} + {penalty:.0f}")
    return Crf(data.tags.names, encoder, support.unpack(weights))
