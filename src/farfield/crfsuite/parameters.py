"""The estimator's parameters, and scikit-learn's protocol for them, without importing it."""

import inspect
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Self

from farfield.constraints.base import Constraint
from farfield.crfsuite.errors import InputError
from farfield.crfsuite.model_file import FilePath
from farfield.errors import unknown


@dataclass(eq=False, repr=False)
class Parameters:
    """sklearn-crfsuite's, in its order, then farfield's. None stands for the default."""

    algorithm: str | None = None
    min_freq: float | None = None
    all_possible_states: bool | None = None
    all_possible_transitions: bool | None = None
    c1: float | None = None
    c2: float | None = None
    max_iterations: int | None = None
    num_memories: int | None = None
    epsilon: float | None = None
    period: int | None = None
    delta: float | None = None
    linesearch: str | None = None
    max_linesearch: int | None = None
    calibration_eta: float | None = None
    calibration_rate: float | None = None
    calibration_samples: int | None = None
    calibration_candidates: int | None = None
    calibration_max_trials: int | None = None
    pa_type: int | None = None
    c: float | None = None
    error_sensitive: bool | None = None
    averaging: bool | None = None
    variance: float | None = None
    gamma: float | None = None
    verbose: bool = False
    model_filename: FilePath | None = None
    keep_tempfiles: bool = False
    trainer_cls: type | None = None
    _: KW_ONLY
    well_formed: bool = False
    constraints: Sequence[Constraint] | None = None
    warm_start: bool = False
    n_jobs: int | None = None
    random_state: int | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Those that the constructor names, which in a subclass may be others."""
        named = inspect.signature(type(self)).parameters.values()
        return {p.name: getattr(self, p.name) for p in named if "VAR" not in p.kind.name}

    def _settings(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        for name in params.keys() - self.get_params().keys():
            raise InputError(str(unknown("parameter", name, self.get_params())))
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        given = [f.name for f in fields(self) if getattr(self, f.name) is not f.default]
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in given)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags

        inputs = InputTags(two_d_array=False, dict=True, string=True)
        return Tags(None, TargetTags(required=True), input_tags=inputs, no_validation=True)
