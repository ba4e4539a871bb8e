"""The `kernel` decorator: compile on first call, release the GIL, cache on disk.

Numba's own cache imports its whole compiler, misses changes to a callee in another file, and
crashes on a damaged file. Replacing it takes private names, and so does shortening the first
compilation. All are in this module. If any of them goes, kernels are compiled in every process, or
more slowly, but with the same results.
"""

import hashlib
import logging
import os
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ParamSpec, TypeVar, cast
from uuid import uuid4

import numba.extending
import numpy as np
import platformdirs
from numba.core.compiler import Compiler

from farfield._kernels import BEFORE_COMPILING

P = ParamSpec("P")
R = TypeVar("R")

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


# Kernels have no closures, array expressions, `with` or `raise`, which these passes look for.
_NEEDLESS_PASSES = {
    "with_lifting", "inline_closure_likes", "make_function_op_code_to_jit_function",
    "inline_inlinables", "find_literally", "literal_unroll", "LiteralPropagation",
    "nopython_rewrites", "Rewrite dynamic raises",
}  # fmt: skip


class _Compiler(Compiler):  # type: ignore[misc]
    """Numba's compiler, less the work that it would do twice or in vain.

    Numba optimises a step in full, and makes machine code of it, before a kernel takes it in and
    does both again. Here that is done once.
    """

    def define_pipelines(self) -> Any:
        pipelines = super().define_pipelines()
        with suppress(AttributeError, TypeError):
            state, codegen = self.state, self.state.targetctx.codegen()
            for each in pipelines:
                each.passes = [x for x in each.passes if x[0].name() not in _NEEDLESS_PASSES]
            if state.flags.no_cpython_wrapper:
                state.library = codegen.create_library(state.func_id.func_qualname)
                _leave_to_callers(state.library)
        return pipelines


def _leave_to_callers(library: Any) -> None:
    """Keep a step's code for linking only. It has no address, since Python never calls it."""

    def address(name: str) -> int:
        library.finalize()
        library._finalized, library._codegen = True, SimpleNamespace(set_env=lambda *_: None)
        return 0

    library._optimize_final_module = library._finalize_final_module = lambda: None
    library.get_pointer_to_function = address


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that Python calls."""
    dispatcher = numba.njit(pipeline_class=_Compiler, **_OPTIONS)(function)
    # Numba's do-nothing cache has whatever other members the dispatcher asks of a cache.
    with suppress(AttributeError):
        files = _CacheFiles(function)
        dispatcher._cache.load_overload, dispatcher._cache.save_overload = files.load, files.save
    return cast(Callable[P, R], dispatcher)


def step(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that only kernels call. It is cached as part of its callers."""
    return cast(Callable[P, R], numba.njit(pipeline_class=_Compiler, **_STEP_OPTIONS)(function))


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
    """A hash of a module's source, and of the kernel modules that it imports."""
    return hashlib.sha256(b"".join(_sources(module, {}).values())).hexdigest()[:16]


@cache
def _announce() -> None:
    logging.getLogger("farfield").info("Compiling kernels for this machine. This happens once.")
    for call in BEFORE_COMPILING:
        call()


class _CacheFiles:
    """A file for each signature of a kernel: a SHA-256, then the pickled machine code.

    The folder is the user's, so the install may be read-only. A file that is missing, damaged or
    cannot be written costs a compilation and nothing more.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._module, self._name = Path(function.__code__.co_filename).stem, function.__name__

    def _path(self, signature: Any, codegen: Any) -> Path:
        root = os.environ.get("FARFIELD_CACHE") or platformdirs.user_cache_dir("farfield")
        machine = codegen.magic_tuple(), sys.implementation.cache_tag, np.__version__
        key = hashlib.sha256(repr((tuple(map(str, signature)), machine)).encode()).hexdigest()
        folder = Path(root, numba.__version__, f"{self._module}-{_digest(self._module)}")
        return folder / f"{self._name}-{key[:16]}"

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
