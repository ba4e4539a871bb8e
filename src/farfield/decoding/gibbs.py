"""Gibbs sampling, annealed to decode or at temperature 1 to draw samples."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield._kernels.mentions import account, rewrite
from farfield._kernels.sampling import END, LONGEST_BLOCK, POSITION, RANDOM, sweep
from farfield.constraints.base import Constraint, Scene
from farfield.constraints.consistency import LONGEST_NAME, Consistency, open_ledger, runs_of_scene
from farfield.core.lattice import tags_of
from farfield.errors import check_count, unknown

_SCHEDULES = ("linear", "geometric")
_COLDEST = 1e-3
# One token alone cannot turn B-x I-x into B-y I-y, so some sweeps end with one over blocks.
_BLOCK_PERIOD = 10


@dataclass(frozen=True)
class Gibbs:
    """The annealed sampler: `sweeps` passes in which the temperature falls from 1 to nearly 0."""

    sweeps: int = 1000
    _: KW_ONLY
    schedule: Literal["linear", "geometric"] = "linear"
    seed: int = 0

    def __post_init__(self) -> None:
        check_count("sweeps", self.sweeps, 1)
        check_count("seed", self.seed, 0)
        if self.schedule not in _SCHEDULES:
            raise unknown("schedule", self.schedule, _SCHEDULES)


def temperatures(gibbs: Gibbs) -> Floats:
    done = np.linspace(1, 0, gibbs.sweeps)[::-1]
    return np.maximum(1 - done, _COLDEST) if gibbs.schedule == "linear" else _COLDEST**done


class Chain:
    """A Markov chain over the paths of one document, from a legal `start`.

    Each constraint's factor is raised to the power `weight`.
    """

    def __init__(
        self,
        scene: Scene,
        constraints: Sequence[Constraint],
        start: Ints,
        random: np.random.Generator,
        weight: float = 1.0,
    ) -> None:
        self.path = start.copy()
        self._lattice, self._random, self._weight = scene.lattice, random, weight
        native = next((c for c in constraints if isinstance(c, Consistency)), None)
        grams = (
            runs_of_scene(scene) if native else np.full((len(start), LONGEST_NAME), -1, np.int32)
        )
        tags, offsets = tags_of(scene.lattice), scene.lattice.offsets
        self._ledger, _ = open_ledger(native or Consistency(), tags, offsets, grams, self.path)
        for logs in self._ledger[2], self._ledger[3]:
            logs *= weight
        self._judges = [c.judge(scene) for c in constraints if c is not native]

    def run(self, heats: Floats) -> None:
        """One sweep of single tokens at each temperature, and the sweeps of blocks among them."""
        left = np.arange(len(heats))[::-1]
        passes = 1 + ((left % _BLOCK_PERIOD == 0) | (left < _BLOCK_PERIOD))
        blocks = np.zeros(passes.sum(), np.bool_)
        blocks[np.cumsum(passes)[passes == 2] - 1] = True
        scores, transitions = self._lattice.scores, self._lattice.transitions
        fixed = self._ledger, scores, transitions, self.path, np.repeat(heats, passes), blocks
        width = len(transitions)
        state = np.zeros(4, np.int64)
        state[RANDOM] = self._random.integers(2**62)
        sums, gains = np.empty((LONGEST_BLOCK, width)), np.empty(width)
        options = np.zeros((width, LONGEST_BLOCK), np.int32)
        ceiling = self._weight * sum(judge.ceiling for judge in self._judges)
        current = self._log_factor(self.path)
        while True:
            slack = max(ceiling - current, 0.0) if self._judges else -1.0
            if not (count := sweep(*fixed, slack, state, sums, options, gains)):
                return
            first, end = int(state[POSITION]), int(state[END])
            best, choice, factor = 0.0, None, current
            for option, gain in zip(options, gains[:count].tolist(), strict=False):
                if gain + slack > best:
                    trial = self.path.copy()
                    trial[first:end] = option[: end - first]
                    found = self._log_factor(trial)
                    if gain + found - current > best:
                        best, choice, factor = gain + found - current, option, found
            if choice is not None:
                rewrite(self._ledger, self.path, first, end, choice)
                current = factor

    def log_factor(self) -> float:
        """What all the constraints make of the path."""
        struck = account(self._ledger, self.path, 0, len(self.path), -1)
        account(self._ledger, self.path, 0, len(self.path), 1)
        return struck + self._log_factor(self.path)

    def _log_factor(self, path: Ints) -> float:
        return self._weight * sum((judge.log_factor(path) for judge in self._judges), 0.0)
