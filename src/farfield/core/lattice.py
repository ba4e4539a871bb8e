"""What every model yields, and what every decoder returns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from farfield._kernels import chain
from farfield._kernels.arrays import Floats, Ints
from farfield._kernels.states import add_at_ends, forbids
from farfield.core.labels import TagSet, tag_set
from farfield.errors import FarfieldError


@dataclass(frozen=True)
class Labelling:
    """What a decoder returns.

    Args:
        labels: A tag for each position.
        score: The path's score in the lattice, plus the logs of the constraints' factors.
        exact: Whether it is proven that no labelling scores higher.

    >>> lattice = ff.Lattice([[3, 0], [0, 2], [1, 0]], [[0, 0], [0, 0]], ["a", "b"])
    >>> ff.decode(lattice)
    Labelling(labels=['a', 'b', 'a'], score=6.0, exact=True)
    """

    labels: list[str]
    score: float
    exact: bool


class Lattice:
    """Any model's scores for T positions and K tags, as natural logs. A score of -inf forbids.

    The four arguments become attributes, as copies. You may change them: each call that takes a
    lattice checks it again.

    Args:
        scores: (T, K), each tag's score at each position.
        transitions: (K, K), the score of the column's tag after the row's.
        labels: The K tags: bare labels, or tags in IO, IOB2, IOBES or BILOU.
        offsets: Positions from 0 to T that cut it into independent sequences.
        well_formed: Whether to forbid what the tag scheme rules out, such as I-PER after O.

    >>> lattice = ff.Lattice([[3, 0], [0, 2], [1, 0]], [[0, 0], [0, 0]], ["a", "b"])
    >>> lattice.marginals()[2].round(2).tolist()
    [0.73, 0.27]
    """

    scores: Floats
    transitions: Floats
    labels: tuple[str, ...]
    offsets: Ints
    _spent = False

    def __init__(
        self,
        scores: ArrayLike,
        transitions: ArrayLike,
        labels: Iterable[str],
        offsets: ArrayLike | None = None,
        *,
        well_formed: bool = True,
    ) -> None:
        self.labels = _checked_labels(labels)
        width = len(self.labels)
        self.scores = _checked_table(scores, "scores", None, width)
        self.transitions = _checked_table(transitions, "transitions", width, width)
        self.offsets = _checked_offsets(offsets, len(self.scores))
        if well_formed:
            self._forbid_ill_formed()

    @classmethod
    def _adopt(
        cls, scores: Floats, transitions: Floats, labels: tuple[str, ...], offsets: Ints
    ) -> "Lattice":
        lattice = cls.__new__(cls)
        lattice.scores, lattice.transitions = scores, transitions
        lattice.labels, lattice.offsets = labels, offsets
        return lattice

    def _forbid_ill_formed(self) -> None:
        tags = tags_of(self)
        follow, start, end = tags.bans
        self.transitions = self.transitions + follow
        add_at_ends(self.scores, self.offsets, start, end)

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        return f"<Lattice of {len(self)} positions and {len(self.labels)} labels>"

    def marginals(self) -> Floats:
        """The probability (T, K) of each label at each position."""
        checked(self)
        return marginals_of(self)


def checked(lattice: Lattice) -> None:
    """Check a lattice again, since its owner may have changed it and kernels check nothing."""
    if not isinstance(lattice, Lattice):
        raise FarfieldError(f"expected a Lattice, found {type(lattice).__name__}.")
    if not _is_sound(lattice):
        given = lattice.scores, lattice.transitions, lattice.labels, lattice.offsets
        vars(lattice).update(vars(Lattice(*given, well_formed=False)))


def _is_sound(lattice: Lattice) -> bool:
    scores, transitions, offsets = lattice.scores, lattice.transitions, lattice.offsets
    for array, dtype in (scores, np.float64), (transitions, np.float64), (offsets, np.int32):
        if type(array) is not np.ndarray or array.dtype != dtype or not array.flags.carray:
            return False
    if type(lattice.labels) is not tuple or (scores.ndim, offsets.ndim) != (2, 1):
        return False
    width = len(labels := lattice.labels)
    if set(map(type, labels)) != {str} or len(set(labels)) != width:
        return False
    fits = scores.shape[1] == width and transitions.shape == (width, width)
    return fits and chain.is_sound(scores, transitions, offsets)


def marginals_of(lattice: Lattice) -> Floats:
    """`Lattice.marginals`, for a lattice that is known to be sound."""
    return chain.marginals(lattice.scores, lattice.transitions, lattice.offsets)


def tags_of(lattice: Lattice) -> TagSet:
    return tag_set(lattice.labels)


def assemble(scores: Floats, transitions: Floats, tags: TagSet, offsets: Ints) -> Lattice:
    """A well-formed lattice of a model's own arrays, unchecked. It takes over `scores`."""
    lattice = Lattice._adopt(np.ascontiguousarray(scores), transitions, tags.names, offsets)
    lattice._forbid_ill_formed()
    return lattice


def rescored(lattice: Lattice, scores: Floats, transitions: Floats | None = None) -> Lattice:
    """The same positions with other scores, unchecked."""
    transitions = lattice.transitions if transitions is None else transitions
    return Lattice._adopt(scores, transitions, lattice.labels, lattice.offsets)


def spent(lattice: Lattice) -> Lattice:
    """The same lattice, for a last reader, who may write over its scores to save memory."""
    last = rescored(lattice, lattice.scores)
    last._spent = True
    return last


def is_spent(lattice: Lattice) -> bool:
    return lattice._spent


def part(lattice: Lattice, first: int, end: int) -> Lattice:
    """A view of the whole sequences from position `first` to `end`."""
    low, high = lattice.offsets.searchsorted((first, end))
    offsets = lattice.offsets[low : high + 1] - np.int32(first)
    return Lattice._adopt(lattice.scores[first:end], lattice.transitions, lattice.labels, offsets)


def parts(lattice: Lattice, size: int) -> Iterator[tuple[int, Lattice]]:
    """Views of whole sequences with about `size` positions, each after its first position."""
    if len(lattice) <= size:
        yield 0, lattice
        return
    cuts = lattice.offsets[lattice.offsets.searchsorted(range(0, len(lattice), size))]
    for first, end in pairwise(sorted({*cuts.tolist(), len(lattice)})):
        yield first, part(lattice, first, end)


def best_path(lattice: Lattice) -> Ints:
    """Plain Viterbi. Where no path exists, the one returned scores -inf."""
    return chain.viterbi(lattice.scores, lattice.transitions, lattice.offsets)


def is_forbidden(lattice: Lattice, path: Ints) -> bool:
    return forbids(lattice.scores, lattice.transitions, lattice.offsets, path)


def position_scores(lattice: Lattice, path: Ints) -> Floats:
    """What each position (T,) adds to a path's score, the transition into it included."""
    steps = np.zeros(len(path))
    steps[1:] = lattice.transitions[path[:-1], path[1:]]
    steps[lattice.offsets[:-1]] = 0.0
    steps += lattice.scores[np.arange(len(path)), path]
    return steps


def path_score(lattice: Lattice, path: Ints) -> float:
    return float(position_scores(lattice, path).sum())


def labelling(lattice: Lattice, path: Ints, score: float, exact: bool) -> Labelling:
    return Labelling([lattice.labels[k] for k in path.tolist()], float(score), bool(exact))


def _checked_labels(labels: Iterable[str]) -> tuple[str, ...]:
    names = tuple(labels) if isinstance(labels, Iterable) else ()
    if not names or not all(isinstance(name, str) and name for name in names):
        raise FarfieldError(f"a lattice's labels must be one or more names, not {labels!r:.80}.")
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise FarfieldError(f"the label {twice!r} is given twice.")
    return tuple(map(str, names))


def _checked_table(values: ArrayLike, name: str, rows: int | None, width: int) -> Floats:
    try:
        table = np.array(values, np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise FarfieldError(f"{name} must be a table of numbers: {error}") from error
    if table.shape == (0,):
        table = table.reshape(0, width)
    if table.ndim != 2 or table.shape[1] != width or rows not in (None, len(table)):
        raise FarfieldError(
            f"{name} has shape {table.shape}, but {width} labels need ({rows or 'T'}, {width})."
        )
    if not (table < np.inf).all():
        row, column = np.argwhere(~(table < np.inf))[0]
        raise FarfieldError(
            f"{name}[{row}, {column}] is {table[row, column]}. Use natural logs; -inf forbids."
        )
    return table


def _checked_offsets(offsets: ArrayLike | None, length: int) -> Ints:
    try:
        cuts = np.array([0, length] if offsets is None else offsets)
    except ValueError:
        cuts = np.array([])
    whole = cuts.ndim == 1 and cuts.size and cuts.dtype.kind in "iu"
    if not whole or cuts[0] != 0 or cuts[-1] != length or (cuts[1:] < cuts[:-1]).any():
        raise FarfieldError(
            f"offsets must be whole numbers that rise from 0 to {length}, not {offsets!r:.80}."
        )
    return np.unique(cuts).astype(np.int32)
