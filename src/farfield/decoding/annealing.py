"""Running the sampler on one document, from a random legal start."""

from collections.abc import Sequence

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.constraints.base import Constraint, Scene
from farfield.constraints.reentry import Reentry
from farfield.core.lattice import best_path, rescored
from farfield.decoding.gibbs import Chain, Gibbs, temperatures
from farfield.decoding.improve import repaired, total
from farfield.decoding.search import search
from farfield.errors import BudgetError

_START_BUDGET = 100_000


def anneal(scene: Scene, constraints: Sequence[Constraint], best: Ints, gibbs: Gibbs) -> Ints:
    chain = random_chain(scene, constraints, best, gibbs.seed)
    chain.run(temperatures(gibbs))
    return chain.path


def random_chain(scene: Scene, constraints: Sequence[Constraint], best: Ints, seed: int) -> Chain:
    """A chain that starts on a random legal path.

    Where hard constraints leave too few to hit on one, it starts near `best`, which is the best
    path under the Reentry rules.
    """
    lattice, random = scene.lattice, np.random.default_rng([seed, len(best)])
    scores = np.where(lattice.scores > -np.inf, random.gumbel(size=lattice.scores.shape), -np.inf)
    scrambled = rescored(lattice, scores, np.where(lattice.transitions > -np.inf, 0.0, -np.inf))
    start = best_path(scrambled)
    rules = [c for c in constraints if isinstance(c, Reentry)]
    if total(scene, rules, start) == -np.inf:
        try:
            start = search(scrambled, rules, budget=_START_BUDGET)[0]
        except BudgetError:
            start = best
    if total(scene, constraints, start) == -np.inf:
        start = repaired(scene, constraints, best)[0]
    return Chain(scene, constraints, start, random)
