"""The one error family."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType


class FarfieldError(Exception):
    """Bad input, or a request that cannot be met. The message is meant for the user."""


class InfeasibleError(FarfieldError):
    """It is proven that no labelling meets the hard constraints."""


class BudgetError(FarfieldError):
    """The search ended before it found a labelling that meets the hard constraints."""


def unknown(what: str, name: object, known: Iterable[str]) -> FarfieldError:
    """The error for a name that is not among the known ones, with the nearest suggested."""
    by_folded = {choice.casefold(): choice for choice in known}
    nearest = get_close_matches(str(name).casefold(), by_folded, n=1)
    hint = f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
    choices = ", ".join(sorted(by_folded.values())) or "none"
    return FarfieldError(f"unknown {what} {name!r}.{hint} The choices are: {choices}.")


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise FarfieldError(
            f"this needs {module}, which could not be imported ({error}). "
            f'In a clone of farfield, run: pip install ".[{extra}]"'
        ) from error
