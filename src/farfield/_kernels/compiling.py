"""Compile a kernel with Numba, and keep its machine code on disk.

Numba's own cache imports its whole compiler, misses changes to a callee in another file, and
crashes on a damaged file. Replacing it takes a few private names, each behind a guard. If one
goes, kernels are compiled in every process, with the same results.
"""

import hashlib
import logging
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import numba
import numpy as np
import platformdirs

from farfield._kernels import BEFORE_COMPILING

_CHECKSUM_BYTES = 32


def _if_supported(**options: bool) -> dict[str, bool]:
    """Those of these private options that Numba still has."""
    with suppress(ImportError):
        from numba.core.cpu import CPUTargetOptions

        return {name: value for name, value in options.items() if hasattr(CPUTargetOptions, name)}
    return {}


# Full fastmath assumes that nothing is infinite, and here -inf means forbidden.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}
# Kernels allocate nothing, so they need not count references to each array that they pass on.
_OPTIONS |= _if_supported(_nrt=False, no_cfunc_wrapper=True)
_STEP_OPTIONS = _OPTIONS | _if_supported(no_cpython_wrapper=True, forceinline=True)


def kernel(function: Callable[..., Any], version: str) -> Any:
    dispatcher = numba.njit(**_OPTIONS)(function)
    # Numba's do-nothing cache has whatever other members the dispatcher asks of a cache.
    with suppress(AttributeError):
        files = _CacheFiles(version, function.__name__)
        dispatcher._cache.load_overload, dispatcher._cache.save_overload = files.load, files.save
    return dispatcher


def step(function: Callable[..., Any]) -> Any:
    return numba.njit(**_STEP_OPTIONS)(function)


@cache
def _announce() -> None:
    logging.getLogger("farfield").info(
        "Compiling kernels for this machine. "
        "This happens once for each kind of job, and takes about 15 seconds."
    )
    for call in BEFORE_COMPILING:
        call()


class _CacheFiles:
    """A file for each signature of a kernel: a SHA-256, then the pickled machine code.

    The folder is the user's, so the install may be read-only. A file that is missing, damaged or
    cannot be written costs a compilation and nothing more.
    """

    def __init__(self, version: str, name: str) -> None:
        self._version, self._name = version, name

    def _path(self, signature: Any, codegen: Any) -> Path:
        root = os.environ.get("FARFIELD_CACHE") or platformdirs.user_cache_dir("farfield")
        machine = codegen.magic_tuple(), sys.implementation.cache_tag, np.__version__
        key = hashlib.sha256(repr((tuple(map(str, signature)), machine)).encode()).hexdigest()
        return Path(root, numba.__version__, self._version, f"{self._name}-{key[:16]}")

    def load(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):
            from numba.core.compiler import CompileResult
            from numba.core.runtime import rtsys

            path = self._path(signature, context.codegen())
            data = path.read_bytes()
            if data[:_CHECKSUM_BYTES] == _checksum(path, code := data[_CHECKSUM_BYTES:]):
                # Running needs at most Numba's allocator, which takes a while to set up.
                if b"NRT_" in code:
                    rtsys.initialize(context)
                return CompileResult._rebuild(context, *pickle.loads(code))
        _announce()
        return None

    def save(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            from numba.core.serialize import dumps

            if compiled.library.has_dynamic_globals:
                return
            path, code = self._path(signature, compiled.codegen), dumps(compiled._reduce())
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_name(uuid4().hex)
            try:
                partial.write_bytes(_checksum(path, code) + code)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)


def _checksum(path: Path, code: bytes) -> bytes:
    """It covers the name too, so that one kernel's file cannot stand in for another's."""
    return hashlib.sha256(path.name.encode() + code).digest()
