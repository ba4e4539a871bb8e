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
from farfield.crfsuite.corpus import Hint
from farfield.crfsuite.encoding import Features, sequences_of
from farfield.crfsuite.errors import InputError, not_fitted
from farfield.crfsuite.log import TrainingLog
from farfield.crfsuite.metrics import flat_accuracy_score
from farfield.crfsuite.model import Model
from farfield.crfsuite.model_file import FilePath
from farfield.crfsuite.parameters import Parameters
from farfield.crfsuite.predicting import Scored, best_labels, ranking
from farfield.crfsuite.tagger import Tagger
from farfield.crfsuite.training import train
from farfield.formats.atomic import check_writable

Hints: TypeAlias = Iterable[Hint]
Constraints: TypeAlias = Iterable[Constraint] | None


class CRF(Parameters):
    """A linear-chain CRF with the parameters, methods and attributes of sklearn_crfsuite.CRF.

    X is a list of sequences, each a list with the features of each token. Where labels are given,
    None stands for an unknown one, and a set for any of its members.
    """

    training_log_: TrainingLog | None = None
    _model: Model | None = None
    _tagger: Tagger | None = None
    _temporary: str | None = None

    def fit(
        self,
        X: Iterable[Features],
        y: Iterable[Hints],
        X_dev: Iterable[Features] | None = None,
        y_dev: Iterable[Hints] | None = None,
        *,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Train, reading X and y once. Each iteration's scores on X_dev go to `training_log_`."""
        if (X_dev is None) != (y_dev is None):
            raise InputError("give both X_dev and y_dev, or neither.")
        if self.trainer_cls is not None:
            warnings.warn("trainer_cls has no effect: farfield does the training.", stacklevel=2)
        if self.model_filename is not None:
            check_writable(self.model_filename)
        dev = None if X_dev is None or y_dev is None else (X_dev, y_dev)
        earlier = self._found() if self.warm_start else None
        model, log = train(self._settings(), (X, y), dev, sample_weight, earlier)
        self._adopt(model, log)
        if self.model_filename is not None:
            self.save(self.model_filename)
        return self

    def predict(
        self,
        X: Iterable[Features],
        *,
        known: Iterable[Hints | None] | None = None,
        constraints: Constraints = None,
        groups: Iterable[Hashable] | None = None,
        words: Iterable[Sequence[str]] | None = None,
    ) -> list[list[str]]:
        """The best labels for each sequence that agree with the `known` ones.

        `constraints` replace the estimator's own. They see each sequence as a document, or else
        those with equal `groups` as one. Some, such as Consistency, need the tokens' `words`.
        """
        return self._predict(self._scored(X), known, constraints, groups, words)

    def predict_single(
        self,
        xseq: Features,
        *,
        known: Hints | None = None,
        constraints: Constraints = None,
        words: Sequence[str] | None = None,
    ) -> list[str]:
        if known is None and not self.well_formed and not self._rules(constraints):
            return best_labels(self._fitted(), xseq)
        scored = Scored(self._fitted(), [xseq], "xseq")
        return self._predict(scored, _one(known), constraints, None, _one(words))[0]

    def predict_marginals(
        self, X: Iterable[Features], *, known: Iterable[Hints | None] | None = None
    ) -> list[list[dict[str, float]]]:
        """Each label's probability at each token, given what is known but not the constraints."""
        return self._marginals(self._scored(X), known)

    def predict_marginals_single(
        self, xseq: Features, *, known: Hints | None = None
    ) -> list[dict[str, float]]:
        return self._marginals(Scored(self._fitted(), [xseq], "xseq"), _one(known))[0]

    def predict_nbest(
        self,
        X: Iterable[Features],
        n: int,
        *,
        known: Iterable[Hints | None] | None = None,
        constraints: Constraints = None,
    ) -> list[list[tuple[list[str], float]]]:
        """Each sequence's n best (labels, probability). Constraints change only the ranking."""
        scored, rules = self._scored(X), self._rules(constraints)
        lattice = scored.lattice(known, well_formed=self.well_formed)
        return [ranking(part(lattice, *own), rules, n) for own in pairwise(scored.bounds)]

    def predict_nbest_single(
        self, xseq: Features, n: int, *, known: Hints | None = None, constraints: Constraints = None
    ) -> list[tuple[list[str], float]]:
        return ranking(self.lattice(xseq, known=known), self._rules(constraints), n)

    def fit_reentry(self, X: Iterable[Features], y: Iterable[Iterable[str]]) -> list[Constraint]:
        """Penalties on repeating a label within a sequence, for `constraints`.

        They are chosen to lower the errors on X, which the model should not have learned from.
        """
        scored = self._scored(X)
        return scored.fitted_rules(scored.lattice(well_formed=self.well_formed), y)

    def lattice(self, xseq: Features, *, known: Hints | None = None) -> Lattice:
        """One sequence's scores, for farfield.decode."""
        scored = Scored(self._fitted(), [xseq], "xseq")
        return scored.lattice(_one(known), well_formed=self.well_formed)

    def score(self, X: Iterable[Features], y: Iterable[Hints]) -> float:
        """The share of tokens that get the right label."""
        return flat_accuracy_score(y, self.predict(X))

    def save(self, path: FilePath) -> None:
        """Write a model file that CRFsuite reads. It holds the weights, and no constraints."""
        model_file.write(self._fitted(), path)

    @property
    def classes_(self) -> list[str] | None:
        return list(model.labels) if (model := self._found()) else None

    @property
    def attributes_(self) -> list[str] | None:
        return model.vocabulary.names() if (model := self._found()) else None

    @property
    def num_attributes_(self) -> int | None:
        return len(model.vocabulary) if (model := self._found()) else None

    @property
    def state_features_(self) -> dict[tuple[str, str], float] | None:
        """The weight of each (attribute, label) that has one."""
        return model.state_features if (model := self._found()) else None

    @property
    def transition_features_(self) -> dict[tuple[str, str], float] | None:
        """The weight of each (label, next label) that has one."""
        return model.transition_features if (model := self._found()) else None

    @property
    def size_(self) -> int | None:
        """The size of the model file, in bytes."""
        return len(model_file.serialise(model)) if (model := self._found()) else None

    @property
    def tagger_(self) -> Tagger | None:
        if model := self._found():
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
            self._adopt(None)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return self._found() is not None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_tagger": None, "_temporary": None}

    def _adopt(self, model: Model | None, log: TrainingLog | None = None) -> None:
        self._model, self.training_log_, self._tagger, self._temporary = model, log, None, None

    def _found(self) -> Model | None:
        """The model, which is read from model_filename if there has been no fit."""
        if self._model is None and self.model_filename and Path(self.model_filename).exists():
            self._model = model_file.read(self.model_filename)
        return self._model

    def _fitted(self) -> Model:
        if (model := self._found()) is None:
            missing = f", and there is no file {self.model_filename}" if self.model_filename else ""
            raise not_fitted(f"this CRF is not fitted{missing}. Call fit, or load a model.")
        return model

    def _scored(self, X: Iterable[Features]) -> Scored:
        return Scored(self._fitted(), sequences_of(X, "X"), "X[{}]")

    def _rules(self, constraints: Constraints) -> list[Constraint]:
        chosen = self.constraints if constraints is None else constraints
        if chosen is None:
            return []
        return list(chosen) if isinstance(chosen, Iterable) else [chosen]

    def _predict(
        self,
        scored: Scored,
        known: Iterable[Hints | None] | None,
        constraints: Constraints,
        groups: Iterable[Hashable] | None,
        words: Iterable[Sequence[str]] | None,
    ) -> list[list[str]]:
        rules = self._rules(constraints)
        if not rules and known is None and not self.well_formed:
            return scored.spelled(scored.best_path())
        lattice = scored.lattice(known, well_formed=self.well_formed)
        return scored.spelled(scored.constrained_path(lattice, rules, groups, words))

    def _marginals(
        self, scored: Scored, known: Iterable[Hints | None] | None
    ) -> list[list[dict[str, float]]]:
        lattice = scored.lattice(known, well_formed=self.well_formed)
        rows = lattice.marginals().tolist()
        return scored.split([dict(zip(lattice.labels, row, strict=True)) for row in rows])


def load(path: FilePath) -> CRF:
    """A fitted CRF from a CRFsuite model file. Fitting it again leaves the file alone."""
    crf = CRF()
    crf._adopt(model_file.read(path))
    return crf


def _one(values: Any) -> list[Any] | None:
    return None if values is None else [values]
