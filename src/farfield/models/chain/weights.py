"""A fitted chain."""

from dataclasses import dataclass

import numpy as np

from farfield._kernels.arrays import Float32s, Floats, Ints, Longs
from farfield._kernels.states import state_scores
from farfield._kernels.vectors import LANES
from farfield.core.attributes import Attributes
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, assemble
from farfield.core.registry import component
from farfield.errors import FarfieldError

NO_VALUES = np.zeros(0, np.float32)


def arrays_of(attributes: Attributes) -> tuple[Longs, Ints, Float32s]:
    """The rows, ids and values as kernels take them. No values means that all are 1."""
    values = NO_VALUES if attributes.values is None else attributes.values
    return (
        np.ascontiguousarray(attributes.rows, np.int64),
        np.ascontiguousarray(attributes.ids, np.int32),
        np.ascontiguousarray(values, np.float32),
    )


@component("chain-weights@1")
@dataclass(frozen=True, eq=False)
class ChainWeights:
    """Weights for A attributes and K tags: states (A, K), transitions (K, K), start, end (K,)."""

    states: Float32s
    transitions: Floats
    start: Floats
    end: Floats

    def __post_init__(self) -> None:
        width = np.size(self.start)
        for name, dtype, shape in (
            ("states", np.float32, (*np.shape(self.states)[:1], width)),
            ("transitions", np.float64, (width, width)),
            ("start", np.float64, (width,)),
            ("end", np.float64, (width,)),
        ):
            table = np.require(getattr(self, name), dtype, ("C", "A", "W"))
            if not width or table.shape != shape or np.ndim(self.states) != 2:
                raise FarfieldError(f"the {name} weights have shape {table.shape}, not {shape}.")
            if not np.isfinite([table.min(initial=0), table.max(initial=0)]).all():
                raise FarfieldError(f"the {name} weights are not all finite.")
            object.__setattr__(self, name, table)

    def state_scores(self, attributes: Attributes) -> Floats:
        """What its attributes alone give each position for each tag (T, K)."""
        count, width = self.states.shape
        if attributes.count > count:
            raise FarfieldError(f"found {attributes.count} attributes, but weights for {count}.")
        cells = len(attributes) * width
        out = np.empty(cells + 2 * LANES)
        state_scores(self.states, *arrays_of(attributes), out)
        return out[:cells].reshape(-1, width)

    def scores(self, attributes: Attributes) -> Floats:
        """The scores (T, K), with the weights for a sequence's start and end folded in."""
        scores = self.state_scores(attributes)
        if len(scores):
            scores[attributes.offsets[:-1]] += self.start
            scores[attributes.offsets[1:] - 1] += self.end
        return scores

    def lattice(self, attributes: Attributes, tags: TagSet) -> Lattice:
        if len(tags) != len(self.start):
            raise FarfieldError(f"found {len(tags)} tags, but weights for {len(self.start)}.")
        return assemble(self.scores(attributes), self.transitions, tags, attributes.offsets)
