"""Which pairs have a weight. The optimiser sees only those, as one vector."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from farfield._kernels.arrays import Float32s, Ints, Longs
from farfield._kernels.layout import count_pairs, sum_moments
from farfield.errors import FarfieldError
from farfield.models.chain.options import Options
from farfield.models.chain.problem import Problem
from farfield.models.chain.weights import ChainWeights, arrays_of


@dataclass(frozen=True, eq=False)
class Support:
    """P cells of a table whose rows are A attributes, K previous tags, the start and the end.

    Row a has the parameters heads[a] to heads[a + 1]. cells (P,) are their flat places in the
    table, labels (P,) their columns, and mass (P,) how much of each the gold tags show.
    """

    heads: Longs
    cells: Longs
    labels: Ints
    mass: Float32s
    shape: tuple[int, int]

    def __len__(self) -> int:
        return len(self.cells)

    def unpack(self, vector: Float32s) -> ChainWeights:
        table = np.zeros(self.shape, np.float32)
        table.reshape(-1)[self.cells] = vector[: len(self)]
        count = self.shape[0] - self.shape[1] - 2
        rest = table[count:].astype(np.float64)
        return ChainWeights(table[:count], rest[:-2], rest[-2], rest[-1])

    def pack(self, weights: ChainWeights) -> Float32s:
        return _table(weights, self.shape).reshape(-1)[self.cells]


def _table(weights: ChainWeights, shape: tuple[int, int]) -> Float32s:
    """Attributes that are newer than the weights get zeros."""
    (known, labels), count = weights.states.shape, shape[0] - shape[1] - 2
    if labels != shape[1] or known > count:
        raise FarfieldError(
            f"the earlier weights are for {known} attributes and {labels} tags, "
            f"but the data has {count} and {shape[1]}."
        )
    table = np.zeros(shape, np.float32)
    table[:known] = weights.states
    table[count:] = np.vstack([weights.transitions, weights.start, weights.end])
    return table


def support_of(problem: Problem, options: Options, earlier: Sequence[ChainWeights] = ()) -> Support:
    """The pairs that the options ask for, and those that earlier weights use."""
    count, labels = problem.attributes.count, problem.labels
    mass = _gold_mass(problem)
    chosen = mass >= np.float32(max(options.min_count, 1e-35))
    if not options.min_count and options.all_pairs:
        chosen[:count] = True
    if not options.min_count and options.all_transitions:
        chosen[count:-2] = True
    chosen[count:-2] &= not options.fixed_transitions
    chosen[-2:] = options.ends
    for weights in earlier:
        chosen |= _table(weights, mass.shape) != 0
    chosen[count:] &= np.isfinite(problem.fixed)
    cells = np.flatnonzero(chosen)
    shape, mass = (len(mass), labels), mass.reshape(-1)[cells]
    heads = np.bincount(cells // labels + 1, minlength=shape[0] + 1).cumsum()
    return Support(heads, cells, (cells % labels).astype(np.int32), mass, shape)


def _gold_mass(problem: Problem) -> Float32s:
    attributes, gold, labels = problem.attributes, problem.gold, problem.labels
    offsets = attributes.offsets
    counted = np.repeat(problem.importance > 0, np.diff(offsets))
    follows = counted.copy()
    follows[offsets[:-1]] = False
    after = follows.nonzero()[0]
    mass = np.zeros((attributes.count + labels + 2, labels), np.float32)
    if gold.ndim == 1:
        positions = counted.nonzero()[0]
        tags = gold[positions].astype(np.int32)
        pairs = np.bincount(gold[after - 1] * labels + gold[after], minlength=labels * labels)
        mass[attributes.count : -2] = pairs.reshape(labels, labels)
    else:
        # A position that may have any tag shows no pair.
        shown = gold & (counted & ~gold.all(axis=1))[:, None]
        positions, columns = shown.nonzero()
        tags = columns.astype(np.int32)
        mass[attributes.count : -2] = shown[after - 1].T.astype(np.float32) @ shown[after]
    count_pairs(*arrays_of(attributes), positions.astype(np.int32), tags, mass)
    return mass


def curvatures(problem: Problem, support: Support, ceiling: float) -> Float32s:
    """What the optimiser divides each weight's slope by (P,), besides the curvature of c2.

    The true second derivative grows in step with an attribute's count. But frequent attributes
    nearly repeat each other, and dividing by it would stall along their differences, where only
    c2 acts. A square root does best on every corpus tried. The values' size is undone in full.
    A `ceiling` on the rest slows the first few dozen iterations, and speeds up the later ones.
    """
    attributes, (rows, ids, values) = problem.attributes, arrays_of(problem.attributes)
    moments = np.zeros((support.shape[0], 2))
    sum_moments(ids[rows[0] : rows[-1]], values[rows[0] : rows[-1]], moments)
    moments[attributes.count : -2] = len(attributes) / problem.labels
    moments[-2:] = len(attributes.offsets) - 1
    counts = np.maximum(moments[:, 0], 1).astype(np.float32)
    sizes = np.sqrt(np.where(moments[:, 1] > 0, moments[:, 1] / counts, 1)).astype(np.float32)
    del moments
    counts, sizes = (np.repeat(each, np.diff(support.heads)) for each in (counts, sizes))
    seen = np.sqrt(counts * (support.mass / sizes + 1))
    return np.asarray(
        np.minimum(0.25 * np.sqrt(seen * problem.importance.mean()), ceiling) * sizes**2
    )
