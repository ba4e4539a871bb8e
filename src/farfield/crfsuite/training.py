"""From sequences of features to a model and its log."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from farfield._kernels.arrays import Float32s, Floats
from farfield._kernels.chain import viterbi
from farfield._kernels.threads import thread_count
from farfield.core.labels import tag_set
from farfield.crfsuite.algorithms import ALGORITHMS, TrainingRun, norm
from farfield.crfsuite.corpus import PartialLabel, read_labelled
from farfield.crfsuite.encoding import Encoder, Features
from farfield.crfsuite.errors import InputError
from farfield.crfsuite.log import TrainingLog, held_out_scores, summary
from farfield.crfsuite.model import Model, model_of
from farfield.crfsuite.settings import UNLIMITED, resolve
from farfield.crfsuite.vocabulary import Vocabulary, vocabulary_from
from farfield.models.chain import ChainWeights, Options
from farfield.models.chain.problem import Problem, build_problem
from farfield.models.chain.support import Support, support_of

Labelled = tuple[Iterable[Features], Iterable[Iterable[PartialLabel]]]


def train(
    parameters: Mapping[str, Any],
    data: Labelled,
    dev: Labelled | None,
    sample_weight: ArrayLike | None = None,
    earlier: Model | None = None,
    *,
    observe: Callable[[TrainingLog], None],
) -> tuple[Model, TrainingLog]:
    """Train with a CRF's parameters, going on from an earlier model if there is one.

    `observe` is given the log whenever it gains a line: before the first iteration, and after each.
    """
    began = time.perf_counter()
    algorithm, settings = resolve(parameters)
    options = _options(settings, parameters.get("n_jobs"))
    rng = _generator(parameters.get("random_state"))

    encoder = Encoder(earlier.vocabulary if earlier else vocabulary_from(), learn=True)
    labels = read_labelled(encoder, *data, earlier.labels if earlier else ())
    sample_weights = _sample_weights(sample_weight, encoder.offsets)
    tags, vocabulary = tag_set(labels.names), encoder.vocabulary
    problem = build_problem(
        encoder.attributes(), labels.gold, tags, sample_weights=sample_weights, well_formed=False
    )
    initial = [_widened(earlier.weights, len(tags))] if earlier else []
    support = support_of(problem, options, initial)
    weights = support.pack(initial[0]) if initial else np.zeros(len(support), np.float32)
    score_dev = _dev_scorer(dev, vocabulary, labels.names, support) if dev else None

    # No name is looked up from here on.
    vocabulary = replace(vocabulary, table=np.zeros(0, np.int64))
    del encoder
    if algorithm == "lbfgs" and not problem.weighted:
        problem = _without_values(problem)

    tick = time.perf_counter()
    log = TrainingLog(featgen_num_features=len(support), featgen_seconds=tick - began)

    def say(line: str) -> None:
        log.log.append(line + "\n")
        observe(log)

    say(f"{algorithm}: {len(problem.gold)} tokens, {len(tags)} labels, {len(support)} features")
    iterations = ALGORITHMS[algorithm](
        TrainingRun(problem, support, weights, options, settings, rng)
    )
    del problem
    for number, (weights, statistics) in enumerate(iterations, 1):
        iteration = {
            "num": number,
            "scores": {},
            **statistics,
            **(score_dev(weights) if score_dev else {}),
        }
        iteration["feature_norm"] = statistics.get("feature_norm") or norm(weights)
        iteration["active_features"] = int(np.count_nonzero(weights != 0))
        iteration["time"] = seconds = time.perf_counter() - tick
        tick, log.training_seconds = tick + seconds, log.training_seconds + seconds
        log.iterations.append(iteration)
        say(summary(iteration))
    model = _pruned(labels.names, vocabulary, support, weights)
    log.storing_seconds = time.perf_counter() - tick
    return model, log


def _options(settings: Mapping[str, Any], n_jobs: Any) -> Options:
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise InputError(f"n_jobs must be a number of threads, or -1 for all, not {n_jobs!r}.")
    if n_jobs is not None and n_jobs < 0:
        n_jobs = max(1, thread_count() + 1 + int(n_jobs))
    return Options(
        c1=settings.get("c1", 0.0),
        c2=settings.get("c2", 0.0),
        max_iterations=settings["max_iterations"],
        tolerance=settings.get("delta", 0.0),
        period=settings.get("period") or UNLIMITED,
        memories=settings.get("num_memories", 1),
        ceiling=30.0,
        min_count=settings["min_freq"],
        all_pairs=settings["all_possible_states"],
        all_transitions=settings["all_possible_transitions"],
        ends=False,
        threads=n_jobs,
    )


def _generator(random_state: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(0 if random_state is None else random_state)
    except (TypeError, ValueError):
        raise InputError(f"random_state must be a seed from 0 up, not {random_state!r}.") from None


def _sample_weights(sample_weight: Any, offsets: list[int]) -> Floats | None:
    """The weights of the sequences that are not empty."""
    if sample_weight is None:
        return None
    try:
        weights = np.fromiter(sample_weight, np.float64)
    except (TypeError, ValueError):
        raise InputError("sample_weight must hold one number for each sequence.") from None
    if len(weights) != len(offsets) - 1:
        raise InputError(
            f"sample_weight has {len(weights)} numbers for {len(offsets) - 1} sequences."
        )
    if not (valid := (weights >= 0) & (weights <= 1e15)).all():
        at = valid.argmin()
        raise InputError(f"sample_weight[{at}] is {weights[at]}, not a number from 0 to 1e15.")
    weights = weights[np.diff(offsets) > 0]
    if not weights.any():
        raise InputError("sample_weight is 0 for every sequence.")
    return weights


def _without_values(problem: Problem) -> Problem:
    """For values that are all 0 or 1: the same likelihood in half the memory. It reuses the ids."""
    old, count, piece = problem.attributes, 0, 1 << 16
    if old.values is None:
        return problem
    for first in range(0, len(old.ids), piece):
        kept = old.ids[first : first + piece][old.values[first : first + piece] != 0]
        old.ids[count : count + len(kept)] = kept
        count += len(kept)
    rows = old.rows - np.flatnonzero(old.values == 0).searchsorted(old.rows)
    return replace(problem, attributes=replace(old, rows=rows, ids=old.ids[:count], values=None))


def _widened(weights: ChainWeights, labels: int) -> ChainWeights:
    """The same weights, with zeros for labels that are new."""
    more, none = (0, labels - len(weights.start)), np.zeros(labels)
    return ChainWeights(
        np.pad(weights.states, ((0, 0), more)), np.pad(weights.transitions, more), none, none
    )


def _dev_scorer(
    dev: Labelled, vocabulary: Vocabulary, labels: tuple[str, ...], support: Support
) -> Callable[[Float32s], dict[str, Any]]:
    encoder = Encoder(vocabulary)
    truth = read_labelled(encoder, *dev, labels, ("X_dev", "y_dev"))
    attributes, gold = encoder.attributes(), truth.gold
    if gold.ndim == 2:
        gold = np.where(gold.sum(axis=1) == 1, gold.argmax(axis=1), -1)

    def score_dev(vector: Float32s) -> dict[str, Any]:
        weights = support.unpack(vector)
        path = viterbi(weights.state_scores(attributes), weights.transitions, attributes.offsets)
        return held_out_scores(truth.names, gold.astype(np.int32), path, attributes.offsets)

    return score_dev


def _pruned(
    labels: tuple[str, ...], vocabulary: Vocabulary, support: Support, weights: Float32s
) -> Model:
    """A model without the attributes whose weights are all 0."""
    count, width = len(vocabulary), len(labels)
    split = support.heads[count]
    active = np.flatnonzero(weights[:split])
    used = np.zeros(count, np.bool_)
    used[support.cells[active] // width] = True
    kept, rows = used.nonzero()[0], (used.cumsum() - 1)[support.cells[active] // width]
    transitions = np.zeros((width + 2, width))
    transitions.reshape(-1)[support.cells[split:] - count * width] = weights[split : len(support)]
    cells = rows * width + support.labels[active]
    return model_of(labels, vocabulary.select(kept), cells, weights[active], transitions[:width])
