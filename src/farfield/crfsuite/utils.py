"""As sklearn_crfsuite.utils."""

from collections.abc import Iterable
from itertools import chain
from typing import TypeVar

__all__ = ["flatten"]

T = TypeVar("T")


def flatten(y: Iterable[Iterable[T]]) -> list[T]:
    """Return the items of all the sequences in one list.

    Args:
        y: The sequences.

    >>> from farfield.crfsuite.utils import flatten
    >>> flatten([["PER", "O"], ["O"]])
    ['PER', 'O', 'O']
    """
    return list(chain.from_iterable(y))
