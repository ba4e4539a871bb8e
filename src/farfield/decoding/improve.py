"""The default decoder's work after Viterbi and the exact search."""

from collections.abc import Sequence
from itertools import pairwise

from farfield._kernels.arrays import Bools, Ints
from farfield.constraints.base import Constraint, Scene, scene_of
from farfield.constraints.consistency import Consistency
from farfield.constraints.reentry import Reentry
from farfield.core.batch import Batch
from farfield.core.lattice import Lattice, path_score
from farfield.decoding.repair import repair
from farfield.decoding.settling import settled


def total(scene: Scene, constraints: Sequence[Constraint], path: Ints) -> float:
    """A path's score: its own, plus the log of each constraint's factor."""
    factors = sum(constraint.judge(scene).log_factor(path) for constraint in constraints)
    return path_score(scene.lattice, path) + factors


def scenes(lattice: Lattice, batch: Batch | None) -> list[tuple[Scene, slice]]:
    """Each document of a batch, or the one bare lattice, with its positions."""
    if batch is None:
        return [(Scene(lattice), slice(None))]
    bounds = batch.bounds.tolist()
    return [(scene_of(lattice, batch, d), slice(*own)) for d, own in enumerate(pairwise(bounds))]


def improve(
    lattice: Lattice,
    constraints: Sequence[Constraint],
    batch: Batch | None,
    start: Ints,
    exact: Bools,
    thorough: bool,
) -> tuple[Ints, Bools]:
    """From the best path under the Reentry rules, a path that is no worse under all constraints.

    Consistency alone is settled for the whole batch at once. The general search follows only if
    there are other constraints, or the caller wants to be `thorough`.
    """
    others = [c for c in constraints if not isinstance(c, Reentry)]
    consistency = next((c for c in others if isinstance(c, Consistency)), None)
    path, exact = start.copy(), exact.copy()
    if consistency:
        words = Scene(lattice, batch).words(consistency.name)
        path, untroubled = settled(consistency, lattice, words, start)
        if len(constraints) == 1 and not thorough:
            return path, untroubled
    for scene, own in scenes(lattice, batch):
        found, proven = repaired(scene, constraints, start[own])
        rival = consistency and not proven and (path[own] != start[own]).any()
        if not rival or total(scene, constraints, found) >= total(scene, constraints, path[own]):
            path[own] = found
        exact[scene.number] &= proven
    return path, exact


def repaired(scene: Scene, constraints: Sequence[Constraint], start: Ints) -> tuple[Ints, bool]:
    rules = [c for c in constraints if isinstance(c, Reentry)]
    return repair(scene, rules, [c for c in constraints if not isinstance(c, Reentry)], start)
