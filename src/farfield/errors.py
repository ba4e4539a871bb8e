"""The one error family, and the checks and wordings that messages share."""

import logging
import math
from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from numbers import Integral, Real
from types import ModuleType


class FarfieldError(Exception):
    """Bad input, or a request that cannot be met. The message names the place and the cause.

    >>> ff.Document(7)
    Traceback (most recent call last):
    farfield.errors.FarfieldError: a document's text must be a string, not int. ...
    """


class NothingFoundError(FarfieldError):
    """A document could be read, but holds nothing of what a task looks for."""


class InfeasibleError(FarfieldError):
    """It is proven that no labelling meets the hard constraints.

    >>> ff.decode(ff.Lattice([[0]], [[0]], ["a"]), [ff.Reentry("a", 1, min_entries=2)])
    Traceback (most recent call last):
    farfield.errors.InfeasibleError: no labelling of these 1 positions meets Reentry(...
    """


class BudgetError(FarfieldError):
    """The search ended before it found a labelling that meets the hard constraints.

    >>> lattice = ff.Lattice([[1, 0]] * 9, [[0, 0], [0, 0]], ["O", "S-a"])
    >>> ff.decode(lattice, [ff.Rule(lambda spans: ["few"] * (9 - len(spans)), theta=0)], budget=1)
    Traceback (most recent call last):
    farfield.errors.BudgetError: the search found no labelling of the lattice that meets ...
    """


def unknown(what: str, name: object, known: Iterable[str]) -> FarfieldError:
    """The error for a name that is not among the known ones, with the nearest suggested."""
    by_folded = {choice.casefold(): choice for choice in known}
    nearest = get_close_matches(str(name).casefold(), by_folded, n=1)
    hint = f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
    choices = ", ".join(sorted(by_folded.values())) or "none"
    return FarfieldError(f"unknown {what} {name!r}.{hint} The choices are: {choices}.")


def quantity(count: int, noun: str) -> str:
    """Return "1 column" or "3 columns"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def warn_unused(option: str, reason: str) -> None:
    """No option is passed over in silence. It is no error, since a script may always give it."""
    logging.getLogger("farfield").warning("%s has no effect: %s.", option, reason)


def check_number(name: str, value: object) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise FarfieldError(f"{name} must be a number from 0 up, not {value!r}.")


def check_count(name: str, value: object, least: int = 1) -> None:
    if not isinstance(value, Integral) or not least <= int(value) < 2**63:
        raise FarfieldError(f"{name} must be a whole number from {least} up, not {value!r}.")


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise FarfieldError(
            f"this needs {module}, which could not be imported ({error}). "
            f'In a clone of farfield, run: pip install ".[{extra}]"'
        ) from error
