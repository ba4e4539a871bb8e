"""The `kernel` decorator: a loop over arrays that runs as machine code, without the GIL.

For Linux on x86-64, training/kernels has compiled the kernels into a library, so that Numba need
not even be imported. It names each by a hash of its source, and so is never used for a kernel that
has changed. Numba compiles, on the first call, whatever the library lacks.
"""

import hashlib
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, wraps
from importlib import import_module
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, ParamSpec, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R")

# Each kernel that has been imported, and what Numba makes of it.
KERNELS: dict[object, "Deferred"] = {}


class Deferred:
    """Stands among a module's names for a thing of Numba's, which is made when first needed."""

    def __init__(self, module: str, make: Callable[[Any], Any]) -> None:
        self._module, self._make = module, make

    @cached_property
    def made(self) -> Any:
        return self._make(import_module(f"farfield._kernels.{self._module}"))


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """A function that Python calls. It takes its arguments by position."""
    version = version_of(function)
    by_numba = Deferred("compiling", lambda module: module.kernel(resolved(function), version))
    shipped = getattr(library(), f"{version}-{function.__name__}", lambda *_: NotImplemented)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        result = shipped(*arguments)
        return by_numba.made(*arguments) if result is NotImplemented else result

    KERNELS[call] = by_numba
    return cast(Callable[P, R], call)


def step(function: Callable[P, R]) -> Callable[P, R]:
    """A function that only kernels call. It is compiled and cached as a part of its callers."""
    deferred = Deferred("compiling", lambda module: module.step(resolved(function)))
    return cast(Callable[P, R], deferred)


def intrinsic(name: str) -> Any:
    """For kernels, the operation of this name in intrinsics.py."""
    return Deferred("intrinsics", lambda module: getattr(module, name))


def c_function(name: str, *kinds: str) -> Any:
    """For kernels, a function of CPython."""
    return Deferred("intrinsics", lambda module: module.c_function(name, *kinds))


def resolved(function: Callable[..., Any]) -> Callable[..., Any]:
    """A copy of a function whose kernels, steps and intrinsics are Numba's."""
    names = dict(function.__globals__)
    for name in names.keys() & function.__code__.co_names:
        value = KERNELS.get(names[name]) if isinstance(names[name], FunctionType) else names[name]
        if isinstance(value, Deferred):
            names[name] = value.made
    return FunctionType(function.__code__, names, function.__name__, function.__defaults__)


@cache
def library() -> ModuleType | None:
    """The compiled kernels, if this machine can run them. They refuse a processor without AVX2."""
    if sys.platform == "linux" and not sys.abiflags and not os.environ.get("FARFIELD_COMPILE"):
        with suppress(ImportError):
            return import_module("farfield._kernels.linux_x86_64")
    return None


def version_of(function: Callable[..., Any]) -> str:
    """Its module's name, and a hash of all the source that its machine code depends on."""
    return _version(function.__module__.rpartition(".")[2])


@cache
def _version(module: str) -> str:
    modules = [module, "compiling", "intrinsics"]
    for each in modules:
        modules += [name for name in _source(each)[1] if name not in (*modules, "jit")]
    digest = hashlib.sha256(b"".join(_source(each)[0] for each in modules))
    return f"{module}-{digest.hexdigest()[:16]}"


@cache
def _source(module: str) -> tuple[bytes, list[str]]:
    """A hash of a module's text, and the modules of this package that it imports from."""
    text = Path(__file__).with_name(f"{module}.py").read_text("utf-8")
    imported = re.findall(r"\nfrom farfield\._kernels\.(\w+) ", text)
    return hashlib.sha256(text.encode()).digest(), imported
