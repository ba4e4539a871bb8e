"""Running the sampler on one document, from a random legal start."""

from collections.abc import Sequence

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.constraints.base import Constraint, Scene
from farfield.core.lattice import best_path, rescored
from farfield.decoding.gibbs import Chain, Gibbs, temperatures
from farfield.decoding.improve import repaired, total

_WARM_UP_SWEEPS = 10
_WARM_UP_WEIGHTS = (0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.6)


def anneal(scene: Scene, constraints: Sequence[Constraint], best: Ints, gibbs: Gibbs) -> Ints:
    chain = random_chain(scene, constraints, best, gibbs.seed)
    chain.run(temperatures(gibbs))
    return chain.path


def random_chain(scene: Scene, constraints: Sequence[Constraint], best: Ints, seed: int) -> Chain:
    """A chain that starts on a random legal path.

    Constraints are brought in by degrees. At full strength on pure noise, the mentions of a name
    would lock each other into whatever label most of them drew. If the draw breaks a hard
    constraint, the chain starts from `best`, the best path under the Reentry rules.
    """
    lattice, random = scene.lattice, np.random.default_rng([seed, len(best)])
    scores = np.where(lattice.scores > -np.inf, random.gumbel(size=lattice.scores.shape), -np.inf)
    scrambled = rescored(lattice, scores, np.where(lattice.transitions > -np.inf, 0.0, -np.inf))
    chain = Chain(scene, (), best_path(scrambled), random)
    if not constraints:
        return chain
    chain.run(np.ones(_WARM_UP_SWEEPS))
    start = chain.path
    if total(scene, constraints, start) == -np.inf:
        start = repaired(scene, constraints, best)[0]
    for weight in _WARM_UP_WEIGHTS:
        chain = Chain(scene, constraints, start, random, weight)
        chain.run(np.ones(_WARM_UP_SWEEPS))
        start = chain.path
    return Chain(scene, constraints, start, random)
