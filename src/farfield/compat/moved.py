"""Keeps importable the modules that released pickles name and that have since moved."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_NEW_HOMES = {
    "farfield.constraints.templates": "farfield.constraints.fields",
    "farfield.tagger.stacking": "farfield.training.stacking",
}


class MovedModules:
    """An import hook. It stands last, so Python asks it only for modules that do not exist."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _NEW_HOMES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(_NEW_HOMES[module.__name__])
