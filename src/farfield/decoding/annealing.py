"""Running the sampler on one document, from a random legal start."""

from collections.abc import Sequence

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.constraints.base import Constraint, Scene
from farfield.core.lattice import best_path, rescored
from farfield.decoding.gibbs import Chain, Gibbs, temperatures
from farfield.decoding.improve import repaired, total

_FREE_SWEEPS = 10


def anneal(scene: Scene, constraints: Sequence[Constraint], best: Ints, gibbs: Gibbs) -> Ints:
    chain = random_chain(scene, constraints, best, gibbs.seed)
    chain.run(temperatures(gibbs))
    return chain.path


def random_chain(scene: Scene, constraints: Sequence[Constraint], best: Ints, seed: int) -> Chain:
    """A chain that starts on a random legal path.

    Constraints join once the chain has settled on the lattice alone. On pure noise, the mentions
    of a name would lock each other into whatever label most of them drew. If the draw breaks a
    hard constraint, the chain starts from `best`, the best path under the Reentry rules.
    """
    lattice, random = scene.lattice, np.random.default_rng([seed, len(best)])
    scores = np.where(lattice.scores > -np.inf, random.gumbel(size=lattice.scores.shape), -np.inf)
    scrambled = rescored(lattice, scores, np.where(lattice.transitions > -np.inf, 0.0, -np.inf))
    chain = Chain(scene, (), best_path(scrambled), random)
    if not constraints:
        return chain
    chain.run(np.ones(_FREE_SWEEPS))
    legal = total(scene, constraints, chain.path) > -np.inf
    return Chain(
        scene, constraints, chain.path if legal else repaired(scene, constraints, best)[0], random
    )
