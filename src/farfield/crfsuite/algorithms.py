"""CRFsuite's five algorithms. Each yields after every iteration, until it is done."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from farfield._kernels import online
from farfield._kernels.arrays import Float32s, Floats, Longs
from farfield._kernels.chain import workspace
from farfield._kernels.vectors import LANES
from farfield.crfsuite.errors import InputError
from farfield.models.chain import Options
from farfield.models.chain.fit import descending
from farfield.models.chain.problem import Problem
from farfield.models.chain.support import Support
from farfield.models.chain.weights import arrays_of

# The online algorithms take one step size for all weights, which a larger feature would wreck.
_LARGE = 20.0


@dataclass(frozen=True, eq=False)
class TrainingRun:
    """What an algorithm is given: the data, the features that have weights, and their start."""

    problem: Problem
    support: Support
    start: Float32s
    options: Options
    settings: Mapping[str, Any]
    rng: np.random.Generator


# The weights so far, valid until the next iteration, and what the log says of them.
Iteration = tuple[Float32s, dict[str, float]]


def norm(vector: Float32s) -> float:
    # Not a dot product: BLAS would wake threads of its own, which then compete with ours.
    return math.sqrt(np.einsum("i,i", vector, vector))


def lbfgs(job: TrainingRun) -> Iterator[Iteration]:
    epsilon = job.settings["epsilon"]
    optimiser = descending(job.problem, job.support, job.options, start=job.start)
    # This lets the encoded data be freed before the optimiser takes its memory.
    del job
    with optimiser as descent:
        evaluations = descent.evaluations
        while descent.step():
            statistics = {
                "loss": descent.loss,
                "feature_norm": norm(descent.state.weights),
                "error_norm": descent.gradient_norm,
                "linesearch_trials": descent.evaluations - evaluations,
                "linesearch_step": descent.length,
            }
            yield descent.state.weights, statistics
            if statistics["error_norm"] <= epsilon * max(1.0, statistics["feature_norm"]):
                return
            evaluations = descent.evaluations


class _OnlineState:
    """The data and the table of weights that a pass works on.

    Each large attribute is divided by its largest value, and its weights are scaled back after.
    """

    def __init__(self, job: TrainingRun) -> None:
        problem, self._support, self._rng = job.problem, job.support, job.rng
        if problem.gold.ndim == 2:
            raise InputError("partly labelled sequences need algorithm='lbfgs'.")
        rows, ids, values = arrays_of(problem.attributes)
        units, large = np.ones(job.support.shape[0], np.float32), np.abs(values) > _LARGE
        if large.any():
            np.maximum.at(units, ids[large], np.abs(values[large]))
            values = values / units[ids]
        self._units = np.repeat(units, np.diff(job.support.heads))
        self._sequences = problem.importance.nonzero()[0]
        self.table = np.zeros(job.support.shape, np.float32)
        self.set(job.start * self._units)
        offsets, labels = problem.attributes.offsets, problem.labels
        self.longest = int(np.diff(offsets).max())
        self.most_entries = int(np.diff(rows[offsets]).max())
        self.arguments = (
            *(offsets, rows, ids, values, problem.gold, problem.importance),
            *(job.support.heads, job.support.labels, self.table),
            self.table[-labels - 2 : -2].astype(np.float64),
            np.zeros((self.longest + 2 * LANES, labels)),
            workspace(offsets, labels, 3),
            np.zeros(self.longest + 2, np.int32),
        )

    def shuffled(self) -> Longs:
        return self._rng.permutation(self._sequences)

    def get(self) -> Float32s:
        return self.table.reshape(-1)[self._support.cells]

    def set(self, vector: Float32s) -> None:
        self.table.reshape(-1)[self._support.cells] = vector

    def unscaled(self, vector: Float32s | Floats) -> Float32s:
        if not np.isfinite(vector).all():
            raise InputError("training diverged. Use a smaller step, or algorithm='lbfgs'.")
        return (vector / self._units).astype(np.float32)


def _margin(
    job: TrainingRun,
    rule: int,
    setting: float = 0.0,
    *,
    sensitive: bool = True,
    average: bool = True,
) -> Iterator[Iteration]:
    state, count = _OnlineState(job), len(job.support)
    capacity = 2 * (state.most_entries + state.longest) + 1
    delta, touched = np.zeros(count + capacity), np.zeros(capacity, np.int64)
    # For AROW each weight's variance. Otherwise the sum of its changes, each times its number.
    auxiliary = np.full(count, job.settings.get("variance", 0.0))
    scratch, updates = (*state.arguments, delta, touched, auxiliary), 0
    for _ in range(job.settings["max_iterations"]):
        order = state.shuffled()
        run: Callable[..., float] = online.margin_pass
        loss = run(order, *scratch, rule, setting, sensitive, updates)
        updates += len(order)
        weights = state.get() - auxiliary / (updates + 1) if average else state.get()
        yield state.unscaled(weights), {"loss": loss}
        if loss / len(order) < job.settings["epsilon"]:
            return


def perceptron(job: TrainingRun) -> Iterator[Iteration]:
    """Collins (2002), averaged."""
    return _margin(job, online.PERCEPTRON)


def passive_aggressive(job: TrainingRun) -> Iterator[Iteration]:
    """Crammer et al. (2006)."""
    settings = job.settings
    rule = (online.PA, online.PA_I, online.PA_II)[settings["pa_type"]]
    sensitive, average = settings["error_sensitive"], settings["averaging"]
    return _margin(job, rule, settings["c"], sensitive=sensitive, average=average)


def arow(job: TrainingRun) -> Iterator[Iteration]:
    """Adaptive regularisation of weights, with a diagonal covariance."""
    return _margin(job, online.AROW, job.settings["gamma"], average=False)


def l2sgd(job: TrainingRun) -> Iterator[Iteration]:
    """Stochastic gradient descent, whose step falls as 1 / t from a rate found on a sample."""
    state, settings, labels = _OnlineState(job), job.settings, job.problem.labels
    scratch = (np.zeros(1, np.bool_), np.zeros((state.longest + labels + LANES, labels)))
    everything, start = state.shuffled(), state.get()
    decay = 2 * settings["c2"] / len(everything)

    def run_epoch(order: Longs, rate: float, updates: int = 0) -> float:
        run: Callable[..., float] = online.sgd_pass
        loss = run(order, *state.arguments, *scratch, rate, decay, updates)
        loss += decay / 2 * len(order) * norm(state.get()) ** 2
        return loss if math.isfinite(loss) else math.inf

    def trial(rate: float) -> float:
        loss = run_epoch(everything[: settings["calibration_samples"]], rate)
        state.set(start)
        return loss

    rate, best, losses = _calibrated(trial, settings), start, [math.inf]
    for epoch in range(settings["max_iterations"]):
        updates = epoch * len(everything)
        losses.append(run_epoch(state.shuffled(), rate, updates))
        if losses[-1] <= min(losses):
            best = state.get()
        statistics = {"loss": losses[-1], "learning_rate": rate / (1 + rate * decay * updates)}
        yield state.unscaled(best), statistics
        earlier = losses[max(0, len(losses) - 1 - settings["period"])]
        if settings["period"] and earlier - losses[-1] <= settings["delta"] * losses[-1]:
            return


def _calibrated(trial: Callable[[float], float], settings: Mapping[str, Any]) -> float:
    """The best rate, going up and then down from calibration_eta while rates beat doing nothing."""
    initial_loss, factor, losses = trial(0.0), settings["calibration_rate"], dict[float, float]()
    for first, multiplier in ((1, factor), (1 / factor, 1 / factor)):
        rate, candidates = settings["calibration_eta"] * first, 0
        while candidates < settings["calibration_candidates"]:
            if len(losses) >= settings["calibration_max_trials"]:
                break
            losses[rate] = trial(rate)
            if losses[rate] >= initial_loss and multiplier > 1:
                break
            rate, candidates = rate * multiplier, candidates + (losses[rate] < initial_loss)
    return min(losses, key=losses.__getitem__)


ALGORITHMS = {
    "lbfgs": lbfgs,
    "l2sgd": l2sgd,
    "ap": perceptron,
    "pa": passive_aggressive,
    "arow": arow,
}
