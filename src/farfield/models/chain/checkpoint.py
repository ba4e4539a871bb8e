"""The optimiser's state on disk, so that a long training can be taken up again."""

import hashlib
import time
from collections.abc import Callable, Iterable
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from farfield.errors import FarfieldError
from farfield.formats.atomic import atomic
from farfield.models.chain.lbfgs import State
from farfield.models.chain.options import Options
from farfield.models.chain.problem import Problem
from farfield.models.chain.weights import arrays_of

_FORMAT = "farfield-checkpoint@1"
# Saving waits until it would take at most this share of the time.
_SHARE = 0.05
_RECIPE = "recipe"
_WAY_OUT = "Delete it, or name another file."


class OtherTrainingError(FarfieldError):
    """The checkpoint is sound, but it was made with other attributes, tags or options."""


class Checkpoint:
    """One training's file. Only the threads and the rules for stopping may differ on resuming."""

    def __init__(
        self, path: Path, problem: Problem, options: Options, *vectors: NDArray[np.generic] | None
    ) -> None:
        self._path = Path(path)
        self._due = 0.0
        self._recipe: dict[str, NDArray[Any]] = {}
        lasting = astuple(replace(options, threads=None, max_iterations=1, tolerance=0, period=1))
        self._training = _digest(
            [
                *arrays_of(problem.attributes),
                problem.attributes.offsets,
                problem.gold,
                problem.importance,
                problem.base,
                problem.fixed,
                np.array([problem.attributes.count, *lasting], np.float64),
                *vectors,
            ]
        )

    def load(self) -> tuple[State, dict[str, NDArray[Any]]] | None:
        """The state and the notes that were saved with it, unless there are none yet."""
        training, arrays = _read(self._path)
        self._recipe = {_RECIPE: arrays.pop(_RECIPE)} if _RECIPE in arrays else {}
        if not training:
            return None
        if training != self._training:
            raise OtherTrainingError(
                f"{self._path} is a checkpoint of other data or options. {_WAY_OUT}"
            )
        state = State(**{name: arrays.pop(name) for name in State.__annotations__})
        return state, arrays

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._due

    def save(self, state: State, notes: dict[str, NDArray[np.generic]]) -> None:
        began = time.monotonic()
        _write(self._path, {**vars(state), **notes, **self._recipe}, self._training)
        self._due = began + (time.monotonic() - began) / _SHARE


def recipe_for(path: Path, today: Callable[[], bytes]) -> bytes | None:
    """Return the recipe that a checkpoint was begun with, if it says. A new one gets `today`'s."""
    training, arrays = _read(path)
    if not training:
        _write(path, {_RECIPE: np.frombuffer(today(), np.uint8)}, "")
    return arrays[_RECIPE].tobytes() if training and _RECIPE in arrays else None


def _read(path: Path) -> tuple[str, dict[str, NDArray[Any]]]:
    """The digest of the training, which is empty before its first iteration, and the arrays."""
    if not path.exists():
        return "", {}
    try:
        with safe_open(path, "np") as file:
            header = file.metadata() or {}
            arrays = {name: file.get_tensor(name) for name in sorted(file.keys())}
    except (SafetensorError, OSError, TypeError) as error:
        raise FarfieldError(f"{path} is not a checkpoint ({error}). {_WAY_OUT}") from error
    if header.get("format") != _FORMAT or "training" not in header:
        raise FarfieldError(f"{path} is not a checkpoint of this version. {_WAY_OUT}")
    if header.get("checksum") != _digest(arrays.values(), *arrays):
        raise FarfieldError(f"the checkpoint {path} is damaged. {_WAY_OUT}")
    return header["training"], arrays


def _write(path: Path, arrays: dict[str, NDArray[Any]], training: str) -> None:
    arrays = dict(sorted(arrays.items()))
    checksum = _digest(arrays.values(), *arrays)
    with atomic(path) as file:
        file.write(save(arrays, {"format": _FORMAT, "training": training, "checksum": checksum}))


def _digest(arrays: Iterable[NDArray[np.generic] | None], *names: str) -> str:
    digest = hashlib.sha256(repr(names).encode())
    for array in arrays:
        digest.update(repr(None if array is None else (array.dtype.str, array.shape)).encode())
        if array is not None:
            digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()
