"""Predictions on the training documents by models that did not learn from them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from farfield._kernels.arrays import Bools, Ints
from farfield.core.batch import Batch, batch_of
from farfield.core.document import Tokens
from farfield.core.lattice import Lattice, assemble
from farfield.features.views import spread
from farfield.models.base import Model, SecondStage, TrainingData
from farfield.training.validation import Validation


@dataclass(frozen=True, eq=False)
class HeldOut:
    """What a second stage or a constraint is fitted on.

    `train` makes a model like `model` from a training data; without it, `model` never saw the data.
    `rescoring` holds the stages and unary constraints fitted so far, which `lattice` includes.
    """

    data: TrainingData
    model: Model
    train: Callable[[TrainingData], Model] | None
    folds: int = 4
    seed: int = 0
    report: Callable[[str], Callable[[int, float], None] | None] = lambda stage: None
    rescoring: list[Callable[[Batch, Lattice], Lattice]] = field(default_factory=list)
    _lattices: list[Lattice] = field(default_factory=list)

    @property
    def batch(self) -> Batch:
        return self.data.batch

    @property
    def gold(self) -> Ints:
        return self.data.gold

    @property
    def local(self) -> Lattice:
        """The model's own held-out scores of every training token."""
        if not self._lattices:
            self._lattices.append(self._cross_fold())
        return self._lattices[0]

    @property
    def lattice(self) -> Lattice:
        """Those scores with all the rescoring."""
        _, done = self.local, self._lattices
        for rescore in self.rescoring[len(done) - 1 :]:
            done.append(rescore(self.batch, done[-1]))
        return done[-1]

    def scores(self) -> Validation:
        """What the next constraint is fitted on."""
        data, bounds = self.data, self.batch.bounds
        margins = data.margins() if any(data.costs) else None
        return Validation(
            self.lattice, self.gold, bounds, self.batch, data.options.threads, margins
        )

    @cached_property
    def fold_of_sequence(self) -> Ints:
        """Contexts are dealt out whole, unless there are too few; then runs of sequences are."""
        heads, contexts = self.batch.offsets[:-1], np.unique(self.batch.contexts)
        if len(contexts) <= self.folds:
            return (np.arange(len(heads)) * self.folds // len(heads)).astype(np.int32)
        folds = np.random.default_rng(self.seed).permutation(len(contexts) - 1) % self.folds
        return folds[contexts.searchsorted(heads, "right") - 1].astype(np.int32)

    def _cross_fold(self) -> Lattice:
        data, batch, folds = self.data, self.batch, np.unique(self.fold_of_sequence).tolist()
        if self.train is None or len(folds) < 2:
            return self.model.lattice(batch)
        scores, transitions = np.empty((len(batch), len(data.tags))), []
        # Scores to fit a few factors on need not be converged to the last digit.
        options = replace(data.options, tolerance=max(data.options.tolerance, 1e-3))
        for number, fold in enumerate(folds, 1):
            held = self.fold_of_sequence == fold
            tokens = spread(held, batch.offsets).astype(np.bool_)
            training_part = replace(
                data,
                batch=some_sequences(batch, ~held),
                gold=data.gold[~tokens],
                unknown=None if data.unknown is None else data.unknown[~tokens],
                weights=None if data.weights is None else data.weights[~tokens],
                options=options,
                dev=None,
                progress=self.report(f"held-out fold {number} of {len(folds)}"),
                checkpoint=data.checkpoint and data.checkpoint.with_suffix(f".fold{number}"),
            )
            lattice = self.train(training_part).lattice(some_sequences(batch, held))
            scores[tokens] = lattice.scores
            transitions.append(lattice.transitions)
        # A lattice has one table of transitions, and those of the folds differ little.
        return assemble(scores, np.mean(transitions, axis=0), data.tags, batch.offsets)


def some_sequences(batch: Batch, chosen: Bools) -> Batch:
    """A batch of some of the sequences, each in its own document's text."""
    documents = []
    cuts = pairwise(batch.offsets.searchsorted(batch.bounds).tolist())
    for document, tokens, (low, high) in zip(batch.documents, batch.tokens, cuts, strict=True):
        if chosen[low:high].any():
            documents.append(replace(document, spans=(), tokens=_some(tokens, chosen[low:high])))
    return batch_of(documents, None)


def _some(tokens: Tokens, sequences: Bools) -> Tokens:
    if sequences.all():
        return tokens
    kept = spread(sequences, tokens.offsets).nonzero()[0]
    offsets = np.cumsum([0, *np.diff(tokens.offsets)[sequences]], dtype=np.int32)
    columns = tuple(tuple(column[t] for t in kept) for column in tokens.columns)
    return Tokens(tokens.starts[kept], tokens.ends[kept], offsets, columns, tokens.skip_invisible)


FitStage = Callable[[HeldOut], SecondStage | None]
