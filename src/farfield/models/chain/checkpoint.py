"""The optimiser's state on disk, so that a long training can be taken up again."""

import hashlib
import time
from collections.abc import Iterable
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


class Checkpoint:
    """One training's file. Only the threads and the rules for stopping may differ on resuming."""

    def __init__(
        self, path: Path, problem: Problem, options: Options, *vectors: NDArray[np.generic] | None
    ) -> None:
        self._path = Path(path)
        self._due = 0.0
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
        """The state and the notes that were saved with it, unless there is no file yet."""
        if not self._path.exists():
            return None
        way_out = "Delete it, or name another file."
        try:
            with safe_open(self._path, "np") as file:
                header = file.metadata() or {}
                arrays = {name: file.get_tensor(name) for name in sorted(file.keys())}
        except (SafetensorError, OSError, TypeError) as error:
            raise FarfieldError(f"{self._path} is not a checkpoint ({error}). {way_out}") from error
        if header.get("format") != _FORMAT:
            raise FarfieldError(f"{self._path} is not a checkpoint of this version. {way_out}")
        if header.get("training") != self._training:
            raise FarfieldError(f"{self._path} is a checkpoint of other data or options. {way_out}")
        if header.get("checksum") != _digest(arrays.values(), *arrays):
            raise FarfieldError(f"the checkpoint {self._path} is damaged. {way_out}")
        state = State(**{name: arrays.pop(name) for name in State.__annotations__})
        return state, arrays

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._due

    def save(self, state: State, notes: dict[str, NDArray[np.generic]]) -> None:
        began = time.monotonic()
        arrays = dict(sorted({**vars(state), **notes}.items()))
        checksum = _digest(arrays.values(), *arrays)
        header = {"format": _FORMAT, "training": self._training, "checksum": checksum}
        with atomic(self._path) as file:
            file.write(save(arrays, header))
        self._due = began + (time.monotonic() - began) / _SHARE


def _digest(arrays: Iterable[NDArray[np.generic] | None], *names: str) -> str:
    digest = hashlib.sha256(repr(names).encode())
    for array in arrays:
        digest.update(repr(None if array is None else (array.dtype.str, array.shape)).encode())
        if array is not None:
            digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()
