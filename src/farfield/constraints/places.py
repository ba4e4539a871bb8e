"""How rules name groups of labels and ranges of positions."""

from collections.abc import Iterable, Mapping
from numbers import Integral

import numpy as np

from farfield._kernels.arrays import Bools
from farfield.core.labels import TagSet
from farfield.errors import FarfieldError


def names_of(labels: object, owner: str) -> tuple[str, ...]:
    """One label or several, without repeats."""
    several = isinstance(labels, Iterable) and not isinstance(labels, str | Mapping)
    names = list(labels) if several else [labels]  # type: ignore[call-overload]
    if not names or not all(isinstance(name, str) and name for name in names):
        raise FarfieldError(f"{owner} needs a label or a list of labels, not {labels!r:.80}.")
    found = [str(name) for name in names]
    return tuple(sorted(found) if isinstance(labels, set) else dict.fromkeys(found))


def inner_names(labels: Iterable[str]) -> tuple[str, ...]:
    """The labels without their outermost part: `b/c` for `a/b/c`."""
    return tuple(label.split("/", 1)[1] for label in labels)


def group_of(labels: Iterable[str], tags: TagSet) -> Bools:
    """The tags (K,) that any of the names covers."""
    found: Bools = np.logical_or.reduce([tags.mask(label) for label in labels])
    return found


def is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def range_of(value: object, what: str) -> tuple[int, int]:
    """A range or a pair as (start, end), with `end` exclusive."""
    pair = (value.start, value.stop) if isinstance(value, range) and value.step == 1 else value
    if isinstance(pair, tuple | list) and len(pair) == 2 and all(map(is_whole, pair)):
        start, end = map(int, pair)
        if 0 <= start < min(end, 2**31):
            return start, min(end, 2**31)
    raise FarfieldError(
        f"{what} must be a range (start, end) of positions with 0 <= start < end, "
        f"not {value!r:.80}. The end is exclusive."
    )
