"""Gibbs sampling, annealed to decode or at temperature 1 to draw samples."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from farfield._kernels.arrays import Floats, Ints, Longs
from farfield._kernels.factors import KEY, OPTION, SCORER, SLOT
from farfield._kernels.mentions import count_mentions
from farfield._kernels.sampling import END, LONGEST_BLOCK, POSITION, RANDOM, SWEEP, sweep
from farfield.constraints.base import Constraint, Scorer, ScoringContext
from farfield.constraints.links import mention_counts
from farfield.core.labels import TagSet
from farfield.core.lattice import best_path, rescored, tags_of
from farfield.errors import check_count, unknown

_SCHEDULES = ("linear", "geometric")
_COLDEST = 1e-3
# One token alone cannot turn B-x I-x into B-y I-y, so some sweeps end with one over blocks.
_BLOCK_PERIOD = 10
_WARM_UP_SWEEPS = 10
_WARM_UP_WEIGHTS = (0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.6)
_SCORES_A_CALL = 2_000_000
_KNOWN_FACTORS = 1 << 15


@dataclass(frozen=True)
class Gibbs:
    """The annealed Gibbs sampler of Finkel, Grenager and Manning (2005), as a `decoder`.

    Args:
        sweeps: The passes over the tokens, in which the temperature falls from 1 to nearly 0.
        schedule: How it falls: "linear" or "geometric".
        seed: The same seed gives the same result.

    >>> lattice = ff.Lattice([[3, 0], [0, 2], [1, 0]], [[0, 0], [0, 0]], ["a", "b"])
    >>> ff.decode(lattice, decoder=ff.Gibbs(200, seed=1)).labels
    ['a', 'b', 'a']
    """

    sweeps: int = 1000
    _: KW_ONLY
    schedule: Literal["linear", "geometric"] = "linear"
    seed: int = 0

    def __post_init__(self) -> None:
        check_count("sweeps", self.sweeps, 1)
        check_count("seed", self.seed, 0)
        if self.schedule not in _SCHEDULES:
            raise unknown("schedule", self.schedule, _SCHEDULES)


def cooling(gibbs: Gibbs) -> Floats:
    done = np.linspace(1, 0, gibbs.sweeps)[::-1]
    return np.maximum(1 - done, _COLDEST) if gibbs.schedule == "linear" else _COLDEST**done


class _KnownFactors:
    """The table of _kernels/factors.py, and the scorers that fill it."""

    def __init__(self, scorers: Sequence[Scorer], tags: TagSet, path: Ints) -> None:
        self._scorers = scorers
        seen = np.ones((len(scorers), len(tags)), np.bool_)
        for row, scorer in zip(seen, scorers, strict=True):
            if scorer.seen_labels is not None:
                row[:] = np.isin(tags.label_ids, list(scorer.seen_labels))
        bounds = np.array([scorer.upper_bound for scorer in scorers], np.float64)
        self.logs = np.array([scorer.log_factor(path) for scorer in scorers], np.float64)
        keys = np.random.default_rng(0).integers(1, 2**63, len(scorers))
        # One draw may need a factor from each scorer for each tag, all at once.
        size = max(_KNOWN_FACTORS, 4 << seen.size.bit_length()) if scorers else 1
        self._keys, self._logs, self._count = np.zeros(size, np.int64), np.zeros(size), 0
        self.arrays = seen, bounds, keys, self.logs, self._keys, self._logs

    def answer(self, question: Longs, path: Ints) -> None:
        self._count += 1
        if 2 * self._count > len(self._keys):
            self._keys[:], self._count = 0, 0
        else:
            self._keys[question[SLOT]] = question[KEY]
            self._logs[question[SLOT]] = self._scorers[question[SCORER]].log_factor(path)


class Sampler:
    """A Markov chain over the paths of one document, from a legal `start`."""

    def __init__(
        self,
        context: ScoringContext,
        constraints: Sequence[Constraint],
        start: Ints,
        random: "np.random.Generator",  # quoted, or every start would import np.random
    ) -> None:
        self.path = start.copy()
        self._lattice, self._random = context.lattice, random
        tags, offsets = tags_of(context.lattice), context.lattice.offsets
        scorers = [constraint.scorer(context) for constraint in constraints]
        # The kernel scores one constraint on pairs of mentions. It calls back for the others.
        in_kernel = next((scorer for scorer in scorers if scorer.pair_factors), Scorer())
        no_pairs = np.full((len(start), 1), -1, np.int32), np.zeros((2, *[len(tags.labels)] * 2))
        ngrams, log_thetas = in_kernel.pair_factors or no_pairs
        self._log_thetas: Floats = log_thetas
        self._mentions, _ = mention_counts(ngrams, self._log_thetas, tags, offsets, self.path)
        self._known = _KnownFactors([s for s in scorers if s is not in_kernel], tags, self.path)

    def run(self, temperatures: Floats, weight: float = 1.0) -> None:
        """One sweep of single tokens at each temperature, and the sweeps of blocks among them.

        Each constraint's factor is raised to the power `weight`.
        """
        left = np.arange(len(temperatures))[::-1]
        passes = 1 + ((left % _BLOCK_PERIOD == 0) | (left < _BLOCK_PERIOD))
        blocks = np.zeros(passes.sum(), np.bool_)
        blocks[np.cumsum(passes)[passes == 2] - 1] = True
        scores, transitions = self._lattice.scores, self._lattice.transitions
        temperatures = np.repeat(temperatures, passes)
        width = len(transitions)
        state, question = np.zeros(5, np.int64), np.zeros(4, np.int64)
        state[RANDOM] = self._random.integers(2**62)
        sums, gains = np.empty((LONGEST_BLOCK, width)), np.empty(width)
        options = np.zeros((width, LONGEST_BLOCK), np.int32)
        exact, within = self._log_thetas * weight
        mentions = (*self._mentions[:2], exact, within, *self._mentions[4:])
        # Python sees Ctrl-C only between calls of the kernel, so each makes a share of the sweeps.
        share = _SCORES_A_CALL // (scores.size + 1) + 1
        while (done := int(state[SWEEP])) < len(temperatures):
            if sweep(
                mentions, scores, transitions, self.path, temperatures[: done + share], blocks,
                self._known.arrays, weight, state, sums, options, gains, question,
            ):  # fmt: skip
                first, end, trial = int(state[POSITION]), int(state[END]), self.path.copy()
                trial[first:end] = options[question[OPTION], : end - first]
                self._known.answer(question, trial)

    def log_factor(self) -> float:
        """What all the constraints make of the path."""
        struck = count_mentions(self._mentions, self.path, 0, len(self.path), -1)
        count_mentions(self._mentions, self.path, 0, len(self.path), 1)
        return struck + float(self._known.logs.sum())


def random_sampler(
    context: ScoringContext,
    constraints: Sequence[Constraint],
    legal_path: Callable[[], Ints],
    seed: int,
) -> Sampler:
    """A sampler that starts on a random path or, if that breaks a hard constraint, `legal_path()`.

    Constraints are brought in by degrees. At full strength on pure noise, the mentions of a name
    would lock each other into whatever label most of them drew.
    """
    lattice, random = context.lattice, np.random.default_rng([seed, len(context.lattice)])
    scores = np.where(lattice.scores > -np.inf, random.gumbel(size=lattice.scores.shape), -np.inf)
    scrambled = rescored(lattice, scores, np.where(lattice.transitions > -np.inf, 0.0, -np.inf))
    sampler = Sampler(context, (), best_path(scrambled), random)
    if not constraints:
        return sampler
    sampler.run(np.ones(_WARM_UP_SWEEPS))
    start = sampler.path
    if context.score(constraints, start) == -np.inf:
        start = legal_path()
    sampler = Sampler(context, constraints, start, random)
    for weight in _WARM_UP_WEIGHTS:
        sampler.run(np.ones(_WARM_UP_SWEEPS), weight)
    return sampler
