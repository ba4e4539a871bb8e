"""The estimator."""

import os
import tempfile
import warnings
import weakref
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self, TypeAlias

from numpy.typing import ArrayLike

from farfield.constraints.base import Constraint
from farfield.core.lattice import Lattice, part
from farfield.crfsuite import model_file
from farfield.crfsuite.corpus import PartialLabel
from farfield.crfsuite.encoding import Features, sequences_of
from farfield.crfsuite.errors import InputError, not_fitted
from farfield.crfsuite.explaining import register_with_eli5
from farfield.crfsuite.log import TrainingLog
from farfield.crfsuite.metrics import flat_accuracy_score
from farfield.crfsuite.model import Model
from farfield.crfsuite.model_file import FilePath
from farfield.crfsuite.parameters import Parameters
from farfield.crfsuite.predicting import (
    ScoredSequences,
    best_labels,
    n_best_labels,
    sequence_scores,
)
from farfield.crfsuite.tagger import Tagger
from farfield.crfsuite.training import train
from farfield.formats.atomic import check_writable

PartialLabels: TypeAlias = Iterable[PartialLabel]
Constraints: TypeAlias = Iterable[Constraint] | None


class CRF(Parameters):
    """A linear-chain CRF with the parameters, methods and attributes of sklearn_crfsuite.CRF.

    X is a list of sequences, each a list with the features of each token. Where labels are given,
    None stands for an unknown one, and a set for any of its members.

    Args:
        algorithm: "lbfgs" (the default), "l2sgd", "ap", "pa" or "arow".
        c1: The L1 penalty, 0 by default.
        c2: The L2 penalty, 1 by default.
        max_iterations: The most iterations. None, here and elsewhere, stands for the default.
        min_freq: Features whose values add up to less than this get no weight.
        all_possible_states, all_possible_transitions: Give weights to pairs never seen together.
        epsilon, period, delta: Stop when the relative gradient is below epsilon, or when the loss
            falls by less than the share delta in period iterations.
        num_memories: How many past steps L-BFGS keeps.
        calibration_eta, calibration_rate, calibration_samples, calibration_candidates,
            calibration_max_trials: How l2sgd searches for its learning rate.
        pa_type, c, error_sensitive, averaging: The slack, step, margin and averaging of pa.
        variance, gamma: The initial variance of arow, and the cost of changing its weights.
        linesearch, max_linesearch, trainer_cls: Accepted, but without effect.
        verbose: Print a line for each iteration.
        keep_tempfiles: Keep the temporary file that `modelfile` names.
        model_filename: Where `fit` saves the model, and where an unfitted CRF reads it.
        well_formed: Never predict what the tag scheme rules out, such as I-PER after O.
        constraints: Those that `predict`, `score` and `predict_nbest` use.
        warm_start: Have `fit` begin from the present weights.
        n_jobs: The threads for lbfgs, by default one for each core.
        random_state: The seed with which the other algorithms shuffle.

    >>> from farfield.crfsuite import CRF
    >>> X, y = [[{"word": "Ada"}, {"word": "left"}]], [["PER", "O"]]
    >>> CRF(c2=0.1).fit(X, y).predict(X)
    [['PER', 'O']]
    """

    training_log_: TrainingLog | None = None
    _model: Model | None = None
    _tagger: Tagger | None = None
    _temporary: str | None = None

    def fit(
        self,
        X: Iterable[Features],
        y: Iterable[PartialLabels],
        X_dev: Iterable[Features] | None = None,
        y_dev: Iterable[PartialLabels] | None = None,
        *,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Train, and return the CRF.

        Args:
            X: The sequences. They are read once, so a generator will do.
            y: Their labels.
            X_dev: Sequences to score after each iteration, in `training_log_`.
            y_dev: Their labels.
            sample_weight: How much each sequence counts.
        """
        if (X_dev is None) != (y_dev is None):
            raise InputError("give both X_dev and y_dev, or neither.")
        if self.trainer_cls is not None:
            warnings.warn("trainer_cls has no effect: farfield does the training.", stacklevel=2)
        if self.model_filename is not None:
            check_writable(self.model_filename)
        dev = None if X_dev is None or y_dev is None else (X_dev, y_dev)
        earlier = self._model_if_any() if self.warm_start else None
        model, log = train(
            self._settings(), (X, y), dev, sample_weight, earlier, observe=self._report
        )
        self._set_model(model, log)
        if self.model_filename is not None:
            self.save(self.model_filename)
        return self

    def predict(
        self,
        X: Iterable[Features],
        *,
        known: Iterable[PartialLabels | None] | None = None,
        constraints: Constraints = None,
        groups: Iterable[Hashable] | None = None,
        words: Iterable[Sequence[str]] | None = None,
    ) -> list[list[str]]:
        """Return the most probable labels for each sequence.

        Args:
            X: The sequences.
            known: For each token its label, a set of possible labels, or None.
            constraints: These replace the estimator's own.
            groups: Constraints see sequences with equal groups as one document; else each is one.
            words: Each sequence's tokens, which constraints such as Consistency compare.
        """
        return self._predict(self._scored(X), known, constraints, groups, words)

    def predict_single(
        self,
        xseq: Features,
        *,
        known: PartialLabels | None = None,
        constraints: Constraints = None,
        words: Sequence[str] | None = None,
    ) -> list[str]:
        """Return the most probable labels for one sequence, with the arguments of `predict`."""
        if known is None and not self.well_formed and not self._constraints_for(constraints):
            return best_labels(model := self._fitted(), sequence_scores(model, xseq))
        scored = ScoredSequences(self._fitted(), [xseq], "xseq")
        return self._predict(scored, _one(known), constraints, None, _one(words))[0]

    def predict_marginals(
        self, X: Iterable[Features], *, known: Iterable[PartialLabels | None] | None = None
    ) -> list[list[dict[str, float]]]:
        """Each label's probability at each token, given what is known but not the constraints."""
        return self._marginals(self._scored(X), known)

    def predict_marginals_single(
        self, xseq: Features, *, known: PartialLabels | None = None
    ) -> list[dict[str, float]]:
        """Return each label's probability at each token of one sequence."""
        return self._marginals(ScoredSequences(self._fitted(), [xseq], "xseq"), _one(known))[0]

    def predict_nbest(
        self,
        X: Iterable[Features],
        n: int,
        *,
        known: Iterable[PartialLabels | None] | None = None,
        constraints: Constraints = None,
    ) -> list[list[tuple[list[str], float]]]:
        """Each sequence's n best (labels, probability). Constraints change only the ranking."""
        scored, rules = self._scored(X), self._constraints_for(constraints)
        lattice = scored.lattice(known, well_formed=self.well_formed)
        return [n_best_labels(part(lattice, *own), rules, n) for own in pairwise(scored.bounds)]

    def predict_nbest_single(
        self,
        xseq: Features,
        n: int,
        *,
        known: PartialLabels | None = None,
        constraints: Constraints = None,
    ) -> list[tuple[list[str], float]]:
        """Return one sequence's n best (labels, probability), best first."""
        return n_best_labels(self.lattice(xseq, known=known), self._constraints_for(constraints), n)

    def fit_reentry(self, X: Iterable[Features], y: Iterable[Iterable[str]]) -> list[Constraint]:
        """Penalties on repeating a label within a sequence, for `constraints`.

        They are chosen to lower the errors on X, which the model should not have learned from.
        """
        scored = self._scored(X)
        return scored.fitted_constraints(scored.lattice(well_formed=self.well_formed), y)

    def lattice(self, xseq: Features, *, known: PartialLabels | None = None) -> Lattice:
        """One sequence's scores, for farfield.decode."""
        scored = ScoredSequences(self._fitted(), [xseq], "xseq")
        return scored.lattice(_one(known), well_formed=self.well_formed)

    def score(self, X: Iterable[Features], y: Iterable[PartialLabels]) -> float:
        """The share of tokens that get the right label."""
        return flat_accuracy_score(y, self.predict(X))

    def save(self, path: FilePath) -> None:
        """Write a model file that CRFsuite reads. It holds the weights, and no constraints."""
        model_file.write(self._fitted(), path)

    @property
    def classes_(self) -> list[str] | None:
        """The labels, in the order in which training met them, or None before `fit`."""
        return list(model.labels) if (model := self._model_if_any()) else None

    @property
    def attributes_(self) -> list[str] | None:
        """The attributes that have a weight."""
        return model.vocabulary.names() if (model := self._model_if_any()) else None

    @property
    def num_attributes_(self) -> int | None:
        """How many attributes have a weight."""
        return len(model.vocabulary) if (model := self._model_if_any()) else None

    @property
    def state_features_(self) -> dict[tuple[str, str], float] | None:
        """The weight of each (attribute, label) that has one."""
        return model.state_features if (model := self._model_if_any()) else None

    @property
    def transition_features_(self) -> dict[tuple[str, str], float] | None:
        """The weight of each (label, next label) that has one."""
        return model.transition_features if (model := self._model_if_any()) else None

    @property
    def size_(self) -> int | None:
        """The size of the model file, in bytes."""
        return len(model_file.serialise(model)) if (model := self._model_if_any()) else None

    @property
    def tagger_(self) -> Tagger | None:
        """The model with the interface of python-crfsuite's Tagger."""
        if model := self._model_if_any():
            self._tagger = self._tagger or Tagger(model, self.well_formed)
            self._tagger.well_formed = self.well_formed
        return self._tagger

    @property
    def modelfile(self) -> SimpleNamespace:
        """Its `name` is model_filename, or else a temporary file that is written on request."""
        if self.model_filename is not None:
            return SimpleNamespace(name=os.fspath(self.model_filename))
        if self._model is not None and self._temporary is None:
            handle, name = tempfile.mkstemp(".crfsuite", "model")
            os.close(handle)
            if not self.keep_tempfiles:
                weakref.finalize(self._model, Path(name).unlink, missing_ok=True)
            self.save(name)
            self._temporary = name
        return SimpleNamespace(name=self._temporary)

    def set_params(self, **params: Any) -> Self:
        """A new model_filename is where `fit` writes. If it exists, it is the model from now on."""
        before = self.model_filename
        super().set_params(**params)
        if self.model_filename not in (before, None) and Path(self.model_filename or "").is_file():
            self._set_model(None)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return self._model_if_any() is not None

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the bytes of a model file, so that it names no class but this one."""
        model, log = self._model, self.training_log_
        return vars(self) | {
            "_model": None if model is None else model_file.serialise(model),
            "training_log_": None if log is None else log.as_plain(),
            "_tagger": None,
            "_temporary": None,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # Released pickles hold the objects themselves.
        if isinstance(model := state.get("_model"), bytes):
            self._model = model_file.parse(model, "the pickled model")
        if isinstance(log := state.get("training_log_"), dict):
            self.training_log_ = TrainingLog.from_plain(log)

    @property  # type: ignore[misc]
    def __class__(self) -> type[Self]:
        """eli5 asks for this to choose an explainer, and may be imported at any time before."""
        register_with_eli5(CRF, CRF._fitted)
        return type(self)

    def _report(self, log: TrainingLog) -> None:
        if self.verbose:
            print(log.log[-1], end="", flush=True)

    def _set_model(self, model: Model | None, log: TrainingLog | None = None) -> None:
        self._model, self.training_log_, self._tagger, self._temporary = model, log, None, None

    def _model_if_any(self) -> Model | None:
        """The model, which is read from model_filename if there has been no fit."""
        if self._model is None and self.model_filename and Path(self.model_filename).exists():
            self._model = model_file.read(self.model_filename)
        return self._model

    def _fitted(self) -> Model:
        if (model := self._model_if_any()) is None:
            missing = f", and there is no file {self.model_filename}" if self.model_filename else ""
            raise not_fitted(f"this CRF is not fitted{missing}. Call fit, or load a model.")
        return model

    def _scored(self, X: Iterable[Features]) -> ScoredSequences:
        return ScoredSequences(self._fitted(), sequences_of(X, "X"), "X[{}]")

    def _constraints_for(self, constraints: Constraints) -> list[Constraint]:
        chosen = self.constraints if constraints is None else constraints
        if chosen is None:
            return []
        return list(chosen) if isinstance(chosen, Iterable) else [chosen]

    def _predict(
        self,
        scored: ScoredSequences,
        known: Iterable[PartialLabels | None] | None,
        constraints: Constraints,
        groups: Iterable[Hashable] | None,
        words: Iterable[Sequence[str]] | None,
    ) -> list[list[str]]:
        rules = self._constraints_for(constraints)
        if not rules and known is None and not self.well_formed:
            return scored.labels_of(scored.best_path())
        lattice = scored.lattice(known, well_formed=self.well_formed)
        return scored.labels_of(scored.constrained_path(lattice, rules, groups, words))

    def _marginals(
        self, scored: ScoredSequences, known: Iterable[PartialLabels | None] | None
    ) -> list[list[dict[str, float]]]:
        lattice = scored.lattice(known, well_formed=self.well_formed)
        rows = lattice.marginals().tolist()
        return scored.split([dict(zip(lattice.labels, row, strict=True)) for row in rows])


def load(path: FilePath) -> CRF:
    """Return a fitted CRF from a CRFsuite model file. Fitting it again leaves the file alone.

    Args:
        path: The file, written by farfield, CRFsuite, python-crfsuite or sklearn-crfsuite.

    >>> from farfield import crfsuite
    >>> trained = crfsuite.CRF().fit([[["Ada"], ["left"]]], [["PER", "O"]])
    >>> crfsuite.load(trained.modelfile.name).classes_
    ['PER', 'O']
    """
    crf = CRF()
    crf._set_model(model_file.read(path))
    return crf


def _one(values: Any) -> list[Any] | None:
    return None if values is None else [values]
