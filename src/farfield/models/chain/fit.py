"""Fit a chain by maximum likelihood."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from farfield._kernels.arrays import Bools, Float32s, Floats, Ints
from farfield._kernels.gradient import move
from farfield._kernels.threads import Map, thread_count, workers
from farfield.core.attributes import Attributes
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice
from farfield.models.chain.checkpoint import Checkpoint
from farfield.models.chain.lbfgs import Descent, Objective, State
from farfield.models.chain.options import Options
from farfield.models.chain.problem import Problem, build_problem
from farfield.models.chain.shards import (
    IN_ORDER,
    Pool,
    Shard,
    Threads,
    release_workspace,
    shards_of,
)
from farfield.models.chain.support import Support, curvatures, support_of
from farfield.models.chain.weights import ChainWeights

# `dev` is asked this often, and training stops this long after its best answer.
_DEV_PERIOD = 5
_PATIENCE = 25


def fit_chain(
    attributes: Attributes,
    gold: Ints | Bools,
    tags: TagSet,
    options: Options,
    *,
    base: Lattice | None = None,
    initial: ChainWeights | None = None,
    prior: ChainWeights | None = None,
    sample_weights: ArrayLike | None = None,
    well_formed: bool = True,
    dev: Callable[[ChainWeights], float] | None = None,
    progress: Callable[[int, float], None] | None = None,
    checkpoint: Path | None = None,
    pool: Pool | None = None,
) -> ChainWeights:
    """The weights that best explain `gold`: a tag (T,) or the possible tags (T, K) a position.

    They add to the scores and transitions of `base`, start from `initial`, and are pulled toward
    `prior` by c2. With `well_formed`, only the paths that the tag scheme allows compete.
    `dev` scores weights, higher being better: the best are returned, and training stops when
    they stay best for long. `progress` gets each iteration's number and loss.
    Training is saved to `checkpoint` as it goes, and resumes from that file if it exists.
    """
    problem = build_problem(
        attributes, gold, tags, base=base, sample_weights=sample_weights, well_formed=well_formed
    )
    support = support_of(problem, options, [w for w in (initial, prior) if w is not None])
    first = None if initial is None else support.pack(initial)
    start: Float32s | State | None = first
    centre = None if prior is None else support.pack(prior)
    best = _Best(np.zeros(0, np.float32), np.array([-np.inf, 0]))
    file = None if checkpoint is None else Checkpoint(checkpoint, problem, options, first, centre)
    if file is not None and (saved := file.load()):
        start, best = saved[0], _Best(**saved[1])
    with descending(problem, support, options, start=start, prior=centre, pool=pool) as descent:
        while not (dev and best.is_stale(descent.iteration)) and descent.step():
            if dev and descent.iteration % _DEV_PERIOD == 0:
                best.offer(descent, dev(support.unpack(descent.state.weights)))
            if file is not None and file.due:
                file.save(descent.state, vars(best))
            if progress:
                progress(descent.iteration, descent.loss)
        if file is not None:
            file.save(descent.state, vars(best))
        if dev and descent.iteration % _DEV_PERIOD:
            best.offer(descent, dev(support.unpack(descent.state.weights)))
        weights = best.vector if dev and len(best.vector) else descent.state.weights
    del descent
    return support.unpack(weights)


@dataclass
class _Best:
    """The weights that `dev` liked best, and their (score, iteration)."""

    vector: Float32s
    record: Floats

    def offer(self, descent: Descent, score: float) -> None:
        if score >= self.record[0]:
            self.vector = descent.state.weights.copy()
        if score > self.record[0]:
            self.record = np.array([score, descent.iteration], np.float64)

    def is_stale(self, iteration: int) -> bool:
        return len(self.vector) > 0 and bool(iteration - self.record[1] >= _PATIENCE)


@contextmanager
def descending(
    problem: Problem,
    support: Support,
    options: Options,
    *,
    start: Float32s | State | None = None,
    prior: Float32s | None = None,
    pool: Pool | None = None,
) -> Iterator[Descent]:
    """An optimiser for the problem, with threads that last as long as the block."""
    threads = thread_count(options.threads)
    with workers(threads) as spread:
        curvature = curvatures(problem, support, options.ceiling)
        objective = likelihood(problem, support, spread, pool)
        # The shards are a copy, so the data can be freed if the caller lets go of it too.
        del problem
        try:
            yield Descent(
                objective,
                curvature,
                options,
                start=start,
                prior=prior,
                spread=spread,
                threads=threads,
            )
        finally:
            release_workspace()


def likelihood(
    problem: Problem, support: Support, spread: Map = map, pool: Pool | None = None
) -> Objective:
    """The negative log-likelihood, summed over shards."""
    parameters: list[Ints] = []

    def noted(shard: Shard) -> Shard:
        parameters.append(shard.parameters)
        return shard

    pool = Threads(spread) if pool is None else pool
    evaluate = pool.place(map(noted, shards_of(problem, support)))

    def objective(weights: Float32s, gradient: Float32s) -> float:
        parts = evaluate(weights)
        gradient[:] = total = 0.0
        for places, (loss, shard_gradient) in zip(parameters, parts, strict=True):
            total += loss
            move(shard_gradient, IN_ORDER, gradient, places)
        return total

    return objective
