"""The `kernel` decorator: compile on first call, release the GIL, cache on disk."""

import hashlib
import logging
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba.extending
import platformdirs
from numba.core.caching import CompileResultCacheImpl, FunctionCache, _CacheLocator
from numba.core.runtime import rtsys

P = ParamSpec("P")
R = TypeVar("R")

# Full fastmath assumes that nothing is infinite, and here -inf means forbidden.
_OPTIONS = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"contract"},
    "no_cfunc_wrapper": True,
    # Kernels allocate nothing, so they need not count references to each array that they pass on.
    "_nrt": False,
}


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that Python calls."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    dispatcher._cache = _Cache(function)
    return cast(Callable[P, R], dispatcher)


def step(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that only kernels call. It is cached as part of its callers."""
    compiled = numba.njit(**_OPTIONS, no_cpython_wrapper=True, forceinline=True)(function)
    return cast(Callable[P, R], compiled)


def intrinsic(function: Callable[..., Any]) -> Callable[..., Any]:
    """Define an operation for kernels by the LLVM code that it emits."""
    return cast(Callable[..., Any], numba.extending.intrinsic(function))


def _sources(module: str, found: dict[str, bytes]) -> dict[str, bytes]:
    if module not in found:
        found[module] = Path(__file__).with_name(f"{module}.py").read_bytes()
        for imported in re.findall(rb"^from farfield\._kernels\.(\w+) ", found[module], re.M):
            _sources(imported.decode(), found)
    return found


@cache
def _digest(module: str) -> str:
    # Numba's own stamp misses a change to a callee in another file.
    return hashlib.sha256(b"".join(_sources(module, {}).values())).hexdigest()[:16]


@cache
def _announce() -> None:
    logging.getLogger("farfield").info("Compiling kernels for this machine. This happens once.")


class _Locator(_CacheLocator):  # type: ignore[misc]
    """A folder of the user's, named by the source, so that the install may be read-only."""

    def __init__(self, source: str) -> None:
        self._py_file = source
        self._module = Path(source).stem

    @classmethod
    def from_function(cls, function: Any, source: str) -> "_Locator":
        return cls(source)

    def get_cache_path(self) -> str:
        root = os.environ.get("FARFIELD_CACHE") or platformdirs.user_cache_dir("farfield")
        return str(Path(root, numba.__version__, f"{self._module}-{_digest(self._module)}"))

    def get_source_stamp(self) -> str:
        return _digest(self._module)

    def get_disambiguator(self) -> str:
        return "0"


class _Storage(CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _Cache(FunctionCache):  # type: ignore[misc]
    """An unusable cache folder costs a compilation and nothing more."""

    _impl_class = _Storage

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all that compiling needs, SciPy included. Running needs only
        # its allocator, and that halves the time to start.
        rtsys.initialize(context)
        with suppress(OSError):
            if (compiled := self._load_overload(signature, context)) is not None:
                return compiled
        _announce()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)
