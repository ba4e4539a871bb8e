"""The versioned names by which a model file refers to code."""

import re
from collections import ChainMap
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Any, Generic, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from farfield.errors import FarfieldError, unknown

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=type)


class UnregisteredError(FarfieldError):
    """A name is in no registry, perhaps only because its module has not been imported."""


class Registry(Generic[T]):
    """Names such as `shape@1`. What a name does never changes, or old models would go wrong.

    A module adds its names when it is imported. `entries` are those that anyone may use. A task
    keeps the ones that only its own models use in a registry of its own, `of(task)`.
    """

    def __init__(self, what: str, public: "Registry[T] | None" = None) -> None:
        self.what = what
        self.entries: dict[str, T] = {}
        self._of_tasks: dict[str, Registry[T]] = {}
        # A model file gives a name without its task, so no two tasks may have the same one.
        self._all: ChainMap[str, T] = public._all if public else ChainMap(self.entries)
        if public:
            self._all.maps.append(self.entries)

    def of(self, task: str) -> "Registry[T]":
        if task not in self._of_tasks:
            self._of_tasks[task] = Registry(self.what, self)
        return self._of_tasks[task]

    def add(self, name: str, entry: T) -> None:
        if not isinstance(name, str) or not re.fullmatch(r"[\w.-]+@\d+", name):
            raise FarfieldError(f"a {self.what}'s name needs a version, like 'mine@1': {name!r}.")
        if name in self and _home(self[name]) != _home(entry):
            raise FarfieldError(f"the {self.what} {name!r} is registered already. Pick a new name.")
        self.entries[name] = entry

    def __call__(self, name: str) -> Callable[[F], F]:
        """Register what this decorates."""

        def register(entry: F) -> F:
            self.add(name, cast(T, entry))
            return entry

        return register

    def __contains__(self, name: str) -> bool:
        return name in self._all

    def __getitem__(self, name: str) -> T:
        if name in self.entries:  # A ChainMap is slow to ask.
            return self.entries[name]
        if name not in self:
            error = unknown(self.what, name, self.entries)
            raise UnregisteredError(
                f"{error} One of your own must be registered before it is used."
            )
        return self._all[name]


def _home(entry: Any) -> object:
    # Running a notebook cell again registers an equal entry from the same module.
    return getattr(entry, "__module__", None)


COMPONENTS: Registry[type] = Registry("component")


def component(name: str) -> Callable[[C], C]:
    """Let a model file hold this dataclass, as its name and the values of its init fields.

    The fields may hold None, bools, numbers, strings, tuples, dicts with string keys, arrays and
    other components. Loading calls the constructor, which must check what kernels rely on.
    """

    def register(cls: C) -> C:
        if not is_dataclass(cls):
            raise FarfieldError(f"{name} must be a dataclass, whose fields are what is saved.")
        COMPONENTS.add(name, cls)
        return cls

    return register


# A function of one word or span: a view of the word for a template, or a normaliser for a rule.
Value = str | list[str] | NDArray[np.floating] | None
TextFunction = Callable[[str], Value]
FUNCTIONS: Registry[TextFunction] = Registry("function")


def register(name: str, function: TextFunction) -> None:
    """Name a function of a word or a span's text, so that templates and rules can use it.

    A model file holds only the name. Register it before training, and again before loading.

    Args:
        name: A name with a version. If the function's behaviour changes, give it a new one.
        function: Takes a string, and returns a string, a list of strings, a NumPy vector, or None.

    >>> ff.register("plural@1", lambda word: "yes" if word.endswith("s") else None)
    >>> tagger = ff.train(ff.read("examples/orders.jsonl"), extra_templates=["plural@1[1]"])
    """
    if not callable(function):
        raise FarfieldError(f"{name} must be a function of one string, not {function!r}.")
    FUNCTIONS.add(name, function)
