"""From python-crfsuite's features to numbered attributes.

A kernel reads the usual forms. A sequence that holds any other is first rewritten here, and this
is also where a mistake is found and named.
"""

import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from farfield._kernels import dicts
from farfield.core.attributes import Attributes
from farfield.crfsuite.errors import InputError
from farfield.crfsuite.vocabulary import Vocabulary, as_bytes

Features: TypeAlias = Iterable[Any]
S = TypeVar("S", bound=np.generic)

# The kernel borrows what it reads. Without a GIL, that is safe only on a copy of our own.
_FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
_FLOAT = id(float)
_TEXT = (str, bytes)
_COLLECTIONS = (list, tuple, set, frozenset)


class ItemSequence:
    """One sequence's features as attributes and their values, as in python-crfsuite.

    Every method that takes a sequence takes one of these too.

    Args:
        pyseq: For each token, a dict of features or a list of attributes.

    >>> from farfield.crfsuite import ItemSequence
    >>> ItemSequence([{"word": "Ada", "length": 3}, ["end"]]).items()
    [{'word:Ada': 1.0, 'length': 3.0}, {'end': 1.0}]
    """

    def __init__(self, pyseq: "Features | ItemSequence") -> None:
        tokens = (_plain(token, f"pyseq[{t}]") for t, token in enumerate(_tokens(pyseq, "pyseq")))
        self._items = [
            {name.decode("utf-8", "surrogateescape"): value for name, value in token.items()}
            for token in tokens
        ]

    def items(self) -> list[dict[str, float]]:
        """Return a dict of attributes and their values for each token."""
        return list(self)

    def __iter__(self) -> Iterator[dict[str, float]]:
        return map(dict, self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return f"<ItemSequence of size {len(self)}>"


class Encoder:
    """Takes sequences one at a time and keeps none of their objects.

    With `learn` it adds new names to its own copy of the vocabulary. Otherwise it leaves them out.
    """

    __slots__ = ("_learn", "_work", "ids", "offsets", "rows", "values", "vocabulary")

    def __init__(self, vocabulary: Vocabulary, *, learn: bool = False) -> None:
        self.vocabulary = vocabulary.grown() if learn else vocabulary
        self._learn = learn
        self._work = np.empty(96, np.int64)
        self.rows = np.zeros(64, np.int64)
        self.ids, self.values = np.empty(2048, np.int32), np.empty(2048, np.float32)
        self.offsets = [0]

    def add(self, sequence: Features, place: str = "X[{}]") -> int:
        """Encode a sequence, and return its length. In `place`, {} stands for its number."""
        tokens = sequence if type(sequence) is list else _tokens(sequence, self._place(place))
        if _FREE_THREADED:
            tokens = self._copied(tokens, place)
        position = self.offsets[-1]
        while True:
            names = self.vocabulary
            outcome, count = dicts.encode(
                id(tokens),
                _FLOAT,
                self._work,
                names.text,
                names.bounds,
                names.table,
                names.count,
                self._learn,
                self.rows,
                position,
                self.ids,
                self.values,
            )
            if self._learn:
                names.count = count
            if outcome >= 0:
                self.offsets.append(position + outcome)
                return outcome
            if outcome == dicts.UNUSUAL:
                tokens = self._copied(tokens, place)
            else:
                self._grow(outcome, position + len(tokens))

    def attributes(self) -> Attributes:
        """All that was added, but for empty sequences."""
        rows, names = self.rows[: self.offsets[-1] + 1], self.vocabulary
        offsets = np.array(list(dict.fromkeys(self.offsets)), np.int32)
        return Attributes(rows, self.ids[: rows[-1]], self.values[: rows[-1]], offsets, len(names))

    def _copied(self, tokens: list[Any], place: str) -> list[dict[bytes, float]]:
        where = self._place(place)
        return [_plain(token, f"{where}[{t}]") for t, token in enumerate(tokens)]

    def _place(self, place: str) -> str:
        return place.format(len(self.offsets) - 1)

    def _grow(self, full: int, positions: int) -> None:
        if full == dicts.NO_ROOM_FOR_NAME:
            self._work = np.empty(4 * len(self._work), np.int64)
        elif full == dicts.NO_ROOM_FOR_NAMES:
            self.vocabulary = self.vocabulary.grown()
        elif positions >= len(self.rows):
            self.rows = _longer(self.rows, 2 * positions)
        else:
            self.ids = _longer(self.ids, 2 * len(self.ids))
            self.values = _longer(self.values, len(self.ids))


def _longer(array: NDArray[S], length: int) -> NDArray[S]:
    longer = np.empty(length, array.dtype)
    longer[: len(array)] = array
    return longer


def is_sequence(values: Any) -> bool:
    return isinstance(values, Iterable) and not isinstance(values, (*_TEXT, Mapping))


def sequences_of(values: Any, name: str) -> Iterator[Any]:
    if not is_sequence(values):
        raise InputError(f"{name} must be a list of sequences, not {values!r:.60}.")
    items: Iterator[Any] = iter(values)
    return items


def _tokens(sequence: Any, place: str) -> list[Any]:
    # python-crfsuite's own class of this name cannot be iterated.
    if type(sequence).__name__ == "ItemSequence":
        return list(sequence.items())
    if not is_sequence(sequence):
        raise InputError(
            f"{place} is {sequence!r:.60}, where a list with the features of each token was "
            "expected. The methods that end in _single take one sequence; the others, a list."
        )
    return list(sequence)


def _plain(token: Any, place: str) -> dict[bytes, float]:
    """A token's attributes and their values."""
    if isinstance(token, _TEXT) or not isinstance(token, Iterable):
        raise InputError(
            f"{place} is {token!r:.60}, where a token's features were expected: a dict or a list "
            "of strings. For one sequence, use a method that ends in _single."
        )
    found: dict[bytes, float] = {}
    try:
        _collect(token if isinstance(token, (Mapping, np.ndarray)) else list(token), b"", found)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except RecursionError:
        raise InputError(f"{place}: a dict of features contains itself.") from None
    return found


def _collect(value: Any, prefix: bytes, found: dict[bytes, float]) -> None:
    """`prefix` is the feature's name and a colon, or nothing for the token itself."""
    if isinstance(value, Mapping):
        for key, inner in value.items():
            _collect(inner, _joined(prefix, key) + b":", found)
    elif isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "biuf":
        if value.ndim > 1 or not (np.abs(value, dtype=float) <= dicts.LARGEST_VALUE).all():
            raise _bad_value(prefix, value)
        vector = dict(zip(_components(prefix, len(value)), value.tolist(), strict=True))
        for name in vector.keys() & found.keys():
            _add(name, vector.pop(name), found)
        found |= vector
    elif isinstance(value, (*_TEXT, *_COLLECTIONS)) or getattr(value, "ndim", 0) > 0:
        names = [_joined(prefix, item) for item in ([value] if isinstance(value, _TEXT) else value)]
        # A set's order differs from one process to the next.
        for name in sorted(names) if isinstance(value, (set, frozenset)) else names:
            _add(name, 1.0, found)
    else:
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            raise _bad_value(prefix, value) from None
        _add(prefix[:-1], number, found)


def _add(name: bytes, number: float, found: dict[bytes, float]) -> None:
    found[name] = found.get(name, 0.0) + number
    if not abs(found[name]) <= dicts.LARGEST_VALUE:
        raise _bad_value(name + b":", found[name])


@lru_cache(maxsize=64)
def _components(prefix: bytes, count: int) -> list[bytes]:
    return [b"%b%d" % (prefix, n) for n in range(count)]


def _joined(prefix: bytes, part: Any) -> bytes:
    if not isinstance(part, _TEXT):
        inside = f" in {_shown(prefix)}" if prefix else ""
        raise InputError(
            f"found {part!r:.60}{inside}, but keys and the items of lists must be strings. "
            "Give a vector as a NumPy array, and a batch to a method that does not end in _single."
        )
    return prefix + as_bytes(part)


def _shown(prefix: bytes) -> str:
    return f"the feature {prefix[:-1].decode(errors='replace')!r:.60}"


def _bad_value(prefix: bytes, value: Any) -> InputError:
    return InputError(
        f"{_shown(prefix)} is {value!r:.60}. Use a string, a list of strings, a dict, a finite "
        f"number up to {dicts.LARGEST_VALUE:g} or a 1-D array of such; or leave the feature out."
    )
