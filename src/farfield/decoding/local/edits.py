"""Small changes to a path, each the best in the lattice of its sort."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from farfield._kernels.arrays import Bools, Ints
from farfield._kernels.rewrites import best_rewrites
from farfield.core.lattice import Lattice, tags_of

# An edit may reach this far past its place: a name found anew takes its title and initials.
_MARGIN = 4

Stretch = tuple[int, int]


class Edit(NamedTuple):
    """Other tags for the tokens from `first`, and what the path's lattice score gains by them.

    The gains of edits add up as long as they do not touch.
    """

    gain: float
    first: int
    end: int
    tags: tuple[int, ...]


def touches(edit: Edit, others: Iterable[Edit]) -> bool:
    return any(edit.first <= other.end and other.first <= edit.end for other in others)


def apart(edits: Iterable[Edit | None]) -> list[Edit]:
    """As many of the edits as can be made together, from left to right."""
    kept: list[Edit] = []
    for edit in sorted(filter(None, edits), key=lambda edit: edit.first):
        if not kept or edit.first > kept[-1].end:
            kept.append(edit)
    return kept


def edited(path: Ints, edits: Iterable[Edit]) -> Ints:
    result = path.copy()
    for edit in edits:
        result[edit.first : edit.end] = edit.tags
    return result


class Editor:
    """Finds the edits of one path that gain more than `floor`."""

    def __init__(self, lattice: Lattice, path: Ints, floor: float) -> None:
        self._lattice, self.path, self._floor = lattice, path, floor
        self._label_ids = tags_of(lattice).label_ids
        self._heads = np.zeros(len(path) + 1, np.bool_)
        self._heads[lattice.offsets] = True
        self._made: dict[tuple[Stretch, int, bool], Edit | None] = {}

    def holds(self, stretch: Stretch, label_id: int) -> bool:
        """Whether the stretch begins with a tag of this label."""
        return bool(self._label_ids[self.path[stretch[0]]] == label_id)

    def alternatives(self, stretch: Stretch, count: int) -> list[Edit]:
        """The best edits of any sort in and around a stretch."""
        return self._best(stretch, self._label_ids >= -1, count + 1)

    def assigning(self, stretch: Stretch, label_id: int) -> Edit | None:
        """The best edit that gives every token of the stretch this label; -1 is O."""
        return self._forced(stretch, label_id, True)

    def removing(self, stretch: Stretch, label_id: int) -> Edit | None:
        """The best edit that leaves no token of the stretch with this label."""
        return self._forced(stretch, label_id, False)

    def _forced(self, stretch: Stretch, label_id: int, wanted: bool) -> Edit | None:
        if (key := (stretch, label_id, wanted)) not in self._made:
            allowed = self._label_ids == label_id if wanted else self._label_ids != label_id
            self._made[key] = next(iter(self._best(stretch, allowed, 1)), None)
        return self._made[key]

    def _best(self, stretch: Stretch, allowed: Bools, count: int) -> list[Edit]:
        lattice, path = self._lattice, self.path
        low, high = max(stretch[0] - _MARGIN, 0), min(stretch[1] + _MARGIN, len(path))
        width = high - low
        bounds, gains = np.empty((width, len(allowed))), np.empty((width + 1, count))
        trail, rows = np.empty((width, count), np.int32), np.empty((count, width), np.int32)
        found = best_rewrites(
            lattice.scores, lattice.transitions, self._heads, path, low, *stretch, allowed,
            self._floor, bounds, gains, trail, rows,
        )  # fmt: skip
        edits: list[Edit] = []
        if found:
            present = path[low:high].tolist()
            for row, gain in zip(rows[:found].tolist(), gains[width].tolist(), strict=False):
                if row != present:
                    first, end = 0, width
                    while row[first] == present[first]:
                        first += 1
                    while row[end - 1] == present[end - 1]:
                        end -= 1
                    edits.append(Edit(gain, low + first, low + end, tuple(row[first:end])))
        return edits
