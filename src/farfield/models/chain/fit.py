"""Fit a chain by maximum likelihood."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from numpy.typing import ArrayLike

from farfield._kernels.arrays import Bools, Ints, Singles
from farfield._kernels.gradient import move
from farfield._kernels.threads import Map, thread_count, workers
from farfield.core.attributes import Attributes
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice
from farfield.models.chain.lbfgs import Descent, Objective, State
from farfield.models.chain.options import Options
from farfield.models.chain.problem import Problem, pose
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
    """
    problem = pose(
        attributes, gold, tags, base=base, sample_weights=sample_weights, well_formed=well_formed
    )
    support = support_of(problem, options, [w for w in (initial, prior) if w is not None])
    start = None if initial is None else support.pack(initial)
    centre = None if prior is None else support.pack(prior)
    best, best_score, best_iteration = None, float("-inf"), 0
    with descending(problem, support, options, start=start, prior=centre, pool=pool) as descent:
        while descent.step():
            if progress is not None:
                progress(descent.iteration, descent.loss)
            if dev is not None and descent.iteration % _DEV_PERIOD == 0:
                score = dev(support.unpack(descent.state.weights))
                if score >= best_score:
                    best, best_score = descent.state.weights.copy(), score
                    best_iteration = descent.iteration
                elif descent.iteration - best_iteration >= _PATIENCE:
                    break
        last = support.unpack(descent.state.weights)
    if dev is None or best is None or dev(last) >= best_score:
        return last
    return support.unpack(best)


@contextmanager
def descending(
    problem: Problem,
    support: Support,
    options: Options,
    *,
    start: Singles | State | None = None,
    prior: Singles | None = None,
    pool: Pool | None = None,
) -> Iterator[Descent]:
    """An optimiser for the problem, with threads that last as long as the block."""
    threads = thread_count(options.threads)
    with workers(threads) as spread:
        try:
            yield Descent(
                likelihood(problem, support, spread, pool),
                curvatures(problem, support),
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
    evaluate = pool.place(map(noted, shards_of(problem, support, spread)))

    def objective(weights: Singles, gradient: Singles) -> float:
        parts = evaluate(weights)
        gradient[:] = total = 0.0
        for places, (loss, slopes) in zip(parameters, parts, strict=True):
            total += loss
            move(slopes, IN_ORDER, gradient, places)
        return total

    return objective
