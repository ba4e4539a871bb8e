"""The training parameters: which algorithm takes which, their defaults and their ranges."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from farfield.crfsuite.errors import InputError
from farfield.errors import unknown

UNLIMITED = 2**31 - 1

_SHARED = {"min_freq": 0.0, "all_possible_states": False, "all_possible_transitions": False}
_ONLINE = {**_SHARED, "max_iterations": 100, "epsilon": 0.0}
DEFAULTS: dict[str, dict[str, Any]] = {
    "lbfgs": {
        **_SHARED,
        "c1": 0.0,
        "c2": 1.0,
        "max_iterations": UNLIMITED,
        "num_memories": 6,
        "epsilon": 1e-5,
        "period": 10,
        "delta": 1e-5,
        "linesearch": "MoreThuente",
        "max_linesearch": 20,
    },
    "l2sgd": {
        **_SHARED,
        "c2": 1.0,
        "max_iterations": 1000,
        "period": 10,
        "delta": 1e-6,
        "calibration_eta": 0.1,
        "calibration_rate": 2.0,
        "calibration_samples": 1000,
        "calibration_candidates": 10,
        "calibration_max_trials": 20,
    },
    "ap": _ONLINE,
    "pa": {**_ONLINE, "pa_type": 1, "c": 1.0, "error_sensitive": True, "averaging": True},
    "arow": {**_ONLINE, "variance": 1.0, "gamma": 1.0},
}
_TRAINING = {name for defaults in DEFAULTS.values() for name in defaults}
_ALIASES = {"averaged-perceptron": "ap", "passive-aggressive": "pa"}
_CHOICES: dict[str, tuple[object, ...]] = {
    "linesearch": ("MoreThuente", "Backtracking", "StrongBacktracking"),
    "pa_type": (0, 1, 2),
}
_ABOVE = {"calibration_eta": 0, "calibration_rate": 1, "c": 0, "variance": 0, "gamma": 0}


def resolve(parameters: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The algorithm, and a checked value for each of its parameters."""
    asked = "lbfgs" if parameters["algorithm"] is None else str(parameters["algorithm"]).lower()
    algorithm = _ALIASES.get(asked, asked)
    if algorithm not in DEFAULTS:
        raise InputError(str(unknown("algorithm", parameters["algorithm"], DEFAULTS)))
    settings = dict(DEFAULTS[algorithm])
    for name, value in parameters.items():
        if name in _TRAINING and value is not None:
            if name not in settings:
                owners = ", ".join(other for other in DEFAULTS if name in DEFAULTS[other])
                raise InputError(f"{name} is a parameter of {owners}, not of {algorithm}.")
            settings[name] = _checked(name, value, settings[name])
    return algorithm, settings


def _checked(name: str, value: Any, default: Any) -> Any:
    if name in _CHOICES or isinstance(default, bool):
        choices = _CHOICES.get(name, (False, True))
        if not np.isscalar(value) or value not in choices:
            raise InputError(f"{name} must be one of {choices}, not {value!r}.")
        return type(default)(value)
    number = float(value) if isinstance(value, Real) else math.nan
    if name == "min_freq" and number < 0:
        # CRFsuite needs a negative cut-off to keep negative features. Here they are kept anyway.
        return 0.0
    if default == UNLIMITED and number == 0:
        return UNLIMITED
    if isinstance(default, int):
        if not (number >= 1 and number.is_integer()):
            raise InputError(f"{name} must be a whole number from 1 up, not {value!r}.")
        return int(number)
    if not 0 <= number < math.inf or number <= _ABOVE.get(name, -1):
        wanted = f"above {_ABOVE[name]}" if name in _ABOVE else "from 0 up"
        raise InputError(f"{name} must be a number {wanted}, not {value!r}.")
    return number
