"""The tables in which a kernel finds each template's attribute from its views' value numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from farfield._kernels.arrays import Ints, Longs
from farfield._kernels.templates import TILE, fill_table, look_up

# A template's atoms, each a row of the table of values, an offset and a radix; then the ids of its
# first attribute and of the one after its last.
Template = tuple[Sequence[tuple[int, int, int]], int, int]


@dataclass(frozen=True, eq=False)
class Lookup:
    """The arguments of `look_up` that are the same for every batch."""

    atoms: Longs
    plans: Longs
    slots: Ints
    keys: Longs

    def __call__(self, values: Ints, before: Ints, after: Ints) -> tuple[Longs, Ints]:
        """Return the `rows` and the `ids` of the attributes at each column of `values`."""
        length, count = len(before), len(self.plans)
        rows, ids = np.zeros(length + 1, np.int64), np.empty(length * count + 1, np.int32)
        tile = np.empty((count + 1, min(length, TILE) or 1), np.int64)
        look_up(
            values, before, after, self.atoms, self.plans, self.slots, self.keys, tile, rows, ids
        )
        return rows, ids[: rows.item(-1)]

    def views(self) -> list[int]:
        """Return the rows of the table of values that it reads."""
        return sorted(
            {v for first, end, *_ in self.plans for v in self.atoms[first:end, 0].tolist()}
        )

    def parted(self, word_views: int) -> tuple["Lookup", dict[int, "Lookup"]]:
        """Set apart the templates that read one word only, through the first `word_views` rows.

        Returns the others, and those by that word's offset, which is taken out of them.
        """
        groups: dict[int | None, list[int]] = {None: []}
        for p, (first, end, *_) in enumerate(self.plans.tolist()):
            views, offsets, _ = self.atoms[first:end].T.tolist()
            of_one_word = max(views) < word_views and len(set(offsets)) == 1
            groups.setdefault(offsets[0] if of_one_word else None, []).append(p)
        here = self.atoms * (1, 0, 1)
        return replace(self, plans=self.plans[groups[None]]), {
            offset: replace(self, atoms=here, plans=self.plans[own])
            for offset, own in groups.items()
            if offset is not None
        }


def lookup_for(templates: Sequence[Template], keys: Longs) -> Lookup:
    """`keys` has each attribute's key. A template with few possible keys needs no hashing."""
    atoms: list[tuple[int, int, int]] = []
    plans, base = [], 1
    for own, first, end in templates:
        possible = math.prod(radix for _, _, radix in own)
        hashed = possible > 4 << max(end - first, 1 << 14).bit_length()
        size = 4 << (end - first).bit_length() if hashed else possible
        plans.append((len(atoms), len(atoms) + len(own), base, size - 1 if hashed else 0))
        atoms += own
        base += size
    slots = np.full(base, -1, np.int32)
    slots[0] = 0
    for (_, first, end), (_, _, base, mask) in zip(templates, plans, strict=True):
        if mask:
            fill_table(keys, first, end, slots[base : base + mask + 1])
        else:
            slots[base + keys[first:end]] = np.arange(first, end)
    return Lookup(
        np.array(atoms, np.int64).reshape(-1, 3),
        np.array(plans, np.int64).reshape(-1, 4),
        slots,
        np.append(-1, keys),
    )
