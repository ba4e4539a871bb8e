"""Fix or exclude labels at given positions."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace
from itertools import pairwise

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield.constraints.base import (
    Constraint,
    Form,
    Scorer,
    ScoringContext,
    Violation,
    register_constraint,
)
from farfield.constraints.places import group_of, inner_names, is_whole, names_of, range_of
from farfield.core.batch import Batch
from farfield.core.lattice import Lattice, tags_of
from farfield.errors import FarfieldError


@register_constraint("anchor@1")
@dataclass(frozen=True, init=False)
class Anchor(Constraint):
    """Fix the label of some positions, or rule labels out there.

    Args:
        at: A position, which counts from the end if it is negative, or a range (start, end).
        labels: One label, or several of which any will do.
        exclude: Whether the positions must have none of the labels instead.

    >>> lattice = ff.Lattice([[3, 0], [0, 2], [1, 0]], [[0, 0], [0, 0]], ["a", "b"])
    >>> ff.decode(lattice, [ff.Anchor(-1, "b")]).labels
    ['a', 'b', 'b']
    """

    form = Form.UNARY
    compiled = True

    at: int | tuple[int, int]
    labels: tuple[str, ...]
    _: KW_ONLY
    exclude: bool = False

    def __init__(
        self, at: int | range | Iterable[int], labels: str | Iterable[str], *, exclude: bool = False
    ) -> None:
        if not isinstance(exclude, bool):
            raise FarfieldError(f"exclude must be true or false, not {exclude!r:.40}.")
        place = int(at) if is_whole(at) else range_of(at, "an anchor's place, if not one position,")  # type: ignore[arg-type]
        vars(self).update(at=place, labels=names_of(labels, "Anchor"), exclude=exclude)

    @property
    def name(self) -> str:
        labels = self.labels[0] if len(self.labels) == 1 else list(self.labels)
        return f"Anchor({self.at}, {labels!r}{', exclude=True' if self.exclude else ''})"

    @property
    def named_labels(self) -> tuple[str, ...]:
        return self.labels

    def inside(self, parent: str) -> Constraint:
        return replace(self, labels=inner_names(self.labels))

    def positions(self, length: int) -> range:
        """The positions that it holds in a document of this length."""
        if isinstance(self.at, tuple):
            return range(length)[self.at[0] : self.at[1]]
        return range(length)[self.at : self.at + 1 or None]

    def potentials(self, lattice: Lattice, batch: Batch | None) -> Floats:
        # A model's rules meet documents of every length; on one lattice, a miss is a mistake.
        if batch is None and not self.positions(len(lattice)):
            raise FarfieldError(
                f"{self.name} lies outside the lattice, which has {len(lattice)} positions."
            )
        banned = group_of(self.labels, tags_of(lattice)) == self.exclude
        bounds = [0, len(lattice)] if batch is None else batch.bounds.tolist()
        logs = np.zeros(lattice.scores.shape)
        for first, end in pairwise(bounds):
            held = self.positions(end - first)
            logs[first + held.start : first + held.stop, banned] = -np.inf
        return logs

    def scorer(self, context: ScoringContext) -> Scorer:
        return _Scorer(self, context)


class _Scorer(Scorer):
    def __init__(self, anchor: Anchor, context: ScoringContext) -> None:
        self._anchor, self._context = anchor, context
        self._banned = group_of(anchor.labels, tags_of(context.lattice)) == anchor.exclude
        self._held = anchor.positions(len(context.lattice))

    def log_factor(self, path: Ints) -> float:
        return -np.inf if self._banned[path[self._held.start : self._held.stop]].any() else 0.0

    def violations(self, path: Ints) -> list[Violation]:
        held, names = self._held, self._context.lattice.labels
        wrong = np.array(held, np.int32)[self._banned[path[held.start : held.stop]]]
        spans = self._context.spans_at(wrong, wrong + 1, [names[k] for k in path[wrong].tolist()])
        must = "must not" if self._anchor.exclude else "must"
        group = " or ".join(self._anchor.labels)
        return [
            Violation(f"position {t} {must} be {group}", span)
            for t, span in zip(wrong.tolist(), spans, strict=True)
        ]
