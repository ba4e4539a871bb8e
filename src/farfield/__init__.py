"""Sequence labelling that reads the whole document."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from farfield.core.document import Document, Span
    from farfield.core.lattice import Labelling, Lattice
    from farfield.errors import FarfieldError, InfeasibleError

# Names are imported on first use, so that `farfield --help` never waits for NumPy or Numba.
_HOMES = {
    "Document": "core.document",
    "FarfieldError": "errors",
    "InfeasibleError": "errors",
    "Labelling": "core.lattice",
    "Lattice": "core.lattice",
    "Span": "core.document",
}

__all__ = [
    "Document",
    "FarfieldError",
    "InfeasibleError",
    "Labelling",
    "Lattice",
    "Span",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'farfield' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"farfield.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
