"""The training parameters: which algorithm takes which, their defaults and their ranges."""

import math
from collections.abc import Mapping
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
MEANINGS = {
    "min_freq": "Features whose values add up to less than this get no weight.",
    "all_possible_states": "Give a weight to every attribute and label, even if never together.",
    "all_possible_transitions": "Give a weight to every pair of labels, even if never adjacent.",
    "c1": "The coefficient of the L1 penalty.",
    "c2": "The coefficient of the L2 penalty.",
    "max_iterations": "The most iterations, or passes over the data.",
    "num_memories": "How many past steps L-BFGS uses to estimate the curvature.",
    "epsilon": "Stop when the relative gradient (lbfgs) or the mean loss is below this.",
    "period": "Over how many iterations delta is measured; 0 turns that test off.",
    "delta": "Stop when the loss falls by less than this share of itself in a period.",
    "linesearch": "Checked and ignored: the line search always backtracks.",
    "max_linesearch": "Checked and ignored.",
    "calibration_eta": "The first learning rate to try.",
    "calibration_rate": "The factor between the learning rates that are tried.",
    "calibration_samples": "How many sequences each learning rate is tried on.",
    "calibration_candidates": "How many working learning rates to find in each direction.",
    "calibration_max_trials": "The most learning rates to try.",
    "pa_type": "The slack: 0 for none, 1 for linear, 2 for quadratic.",
    "c": "The aggressiveness, which bounds each update.",
    "error_sensitive": "Ask for a larger margin the more labels are wrong.",
    "averaging": "Return the mean of the weights over all updates.",
    "variance": "The initial variance of each weight.",
    "gamma": "How much a change of the weights costs against the loss.",
}
_TRAINING = {name for defaults in DEFAULTS.values() for name in defaults}
_ALIASES = {"averaged-perceptron": "ap", "passive-aggressive": "pa"}
_CHOICES: dict[str, tuple[object, ...]] = {
    "linesearch": ("MoreThuente", "Backtracking", "StrongBacktracking"),
    "pa_type": (0, 1, 2),
}
_ABOVE = {"calibration_eta": 0, "calibration_rate": 1, "c": 0, "variance": 0, "gamma": 0}


def algorithm_named(name: object) -> str:
    asked = "lbfgs" if name is None else str(name).lower()
    if (algorithm := _ALIASES.get(asked, asked)) not in DEFAULTS:
        raise InputError(str(unknown("algorithm", name, DEFAULTS)))
    return algorithm


def resolve(parameters: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """Return the algorithm, and a checked value for each of its parameters."""
    algorithm = algorithm_named(parameters["algorithm"])
    settings = dict(DEFAULTS[algorithm])
    for name, value in parameters.items():
        if name in _TRAINING and value is not None:
            if name not in settings:
                owners = ", ".join(other for other in DEFAULTS if name in DEFAULTS[other])
                raise InputError(f"{name} is a parameter of {owners}, not of {algorithm}.")
            settings[name] = checked(name, value, settings[name])
    return algorithm, settings


def checked(name: str, value: Any, default: Any) -> Any:
    """Return a parameter's value. As in CRFsuite, strings are read and counts rounded down."""
    number = _number(value)
    if name in _CHOICES:
        choice = value if isinstance(default, str) else number
        if not np.isscalar(choice) or choice not in _CHOICES[name]:
            raise InputError(f"{name} must be one of {_CHOICES[name]}, not {value!r}.")
        return type(default)(choice)
    if isinstance(default, bool):
        if math.isnan(number):
            raise InputError(f"{name} must be True or False, not {value!r}.")
        return bool(number)
    if name == "min_freq" and number < 0:
        # CRFsuite needs a negative cut-off to keep negative features. Here they are kept anyway.
        return 0.0
    if default == UNLIMITED and number == 0:
        return UNLIMITED
    if isinstance(default, int):
        least = 0 if name == "period" else 1
        if not least <= number < math.inf:
            raise InputError(f"{name} must be a whole number from {least} up, not {value!r}.")
        return min(int(number), UNLIMITED)
    if not 0 <= number < math.inf or number <= _ABOVE.get(name, -1):
        wanted = f"above {_ABOVE[name]}" if name in _ABOVE else "from 0 up"
        raise InputError(f"{name} must be a number {wanted}, not {value!r}.")
    return number


def _number(value: Any) -> float:
    """Return NaN for what is not a number."""
    try:
        return float({"true": 1, "false": 0}.get(str(value).lower(), value))
    except (TypeError, ValueError, OverflowError):
        return math.nan
