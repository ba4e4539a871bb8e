"""Errors that code written for sklearn-crfsuite or python-crfsuite already catches."""

import sys

from farfield.errors import FarfieldError


class InputError(FarfieldError, ValueError):
    """Bad data, a bad parameter or a bad model file."""


class UnreadableModelError(InputError, OSError):
    """A model file that cannot be opened."""


class MissingModelError(UnreadableModelError, FileNotFoundError):
    """A model file that does not exist."""


def not_fitted(message: str) -> Exception:
    """An error that is also scikit-learn's NotFittedError, if anyone could be catching that."""
    if exceptions := sys.modules.get("sklearn.exceptions"):
        portable = {"__reduce__": lambda self: (not_fitted, self.args)}
        kind = type("NotFittedError", (InputError, exceptions.NotFittedError), portable)
        return kind(message)  # type: ignore[no-any-return]
    return InputError(message)
