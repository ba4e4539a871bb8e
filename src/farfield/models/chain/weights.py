"""A fitted chain."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from farfield._kernels.arrays import Float32s, Floats, Ints, Longs, ints
from farfield._kernels.states import add_at_ends, add_neighbours, state_scores
from farfield._kernels.vectors import LANES, padded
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
        count = len(self.states)
        if attributes.count > count:
            raise FarfieldError(f"found {attributes.count} attributes, but weights for {count}.")
        return _summed(self.states, *arrays_of(attributes))

    def scores(self, attributes: Attributes) -> Floats:
        """The scores (T, K), with the weights for a sequence's start and end folded in."""
        scores = self.state_scores(attributes)
        add_at_ends(scores, ints(attributes.offsets), self.start, self.end)
        return scores

    def add_word_scores(
        self, of_words: Mapping[int, Attributes], places: tuple[Ints, Ints, Ints], scores: Floats
    ) -> None:
        """Add to the scores (T, K) what the second result of `Encoder.encode_apart` gives.

        places (T,): each token's word, and how many tokens of its sequence lie on each side.
        """
        if of_words:
            words, labels = max(map(len, of_words.values())), scores.shape[1]
            table = np.zeros((len(of_words), words, padded(labels)), np.float32)
            for rows, attributes in zip(table, of_words.values(), strict=True):
                rows[:, :labels] = self.state_scores(attributes)
            add_neighbours(table, np.array([*of_words], np.int64), places, np.empty(LANES), scores)

    def lattice(self, attributes: Attributes, tags: TagSet) -> Lattice:
        if len(tags) != len(self.start):
            raise FarfieldError(f"found {len(tags)} tags, but weights for {len(self.start)}.")
        return assemble(self.scores(attributes), self.transitions, tags, attributes.offsets)


def _summed(states: Float32s, rows: Longs, ids: Ints, values: Float32s) -> Floats:
    cells = (len(rows) - 1) * states.shape[1]
    out = np.empty(cells + 2 * LANES)
    state_scores(states, rows, ids, values, out)
    return out[:cells].reshape(-1, states.shape[1])
