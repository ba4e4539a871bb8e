"""The training data in pieces that can each be evaluated anywhere.

The pieces depend on the data alone and are summed in order, so the model does not depend on how
many threads or machines share them.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Bools, Float32s, Floats, Ints
from farfield._kernels.gradient import ABREAST, BLANK, EXTRA_ROWS, FLOOR, move, shard_gradient
from farfield._kernels.layout import count_uses, pack_rows, place_weights
from farfield._kernels.threads import Map
from farfield._kernels.vectors import LANES, aligned, padded
from farfield.models.chain.problem import Problem
from farfield.models.chain.support import Support
from farfield.models.chain.weights import arrays_of

SHARD_TOKENS = 32_768
_BLOCK_CELLS = 4096
IN_ORDER = np.zeros(0, np.int32)
_scratch = threading.local()


@dataclass(frozen=True, eq=False)
class Shard:
    """Some sequences as R rows, as _kernels/gradient.py lays them out. It can be pickled.

    It uses the weights at `parameters`, and keeps them at `slots` of a table of `size` numbers,
    which begins with `fixed` (K + EXTRA_ROWS, W).
    """

    parameters: Ints
    slots: Ints
    size: int
    fixed: Float32s
    blocks: Ints
    bounds: Ints
    dense: Ints
    dense_values: Float32s
    sparse: Ints
    sparse_values: Float32s
    begins: Bools
    importance: Float32s
    gold: Ints
    ruled_out: Float32s
    base: Float32s
    gold_transitions: Floats

    def evaluate(self, weights: Float32s) -> tuple[float, Float32s]:
        """The loss at these weights (all of them), and its gradient in `parameters`."""
        labels, width = len(self.fixed) - EXTRA_ROWS, self.fixed.shape[1]
        cells = int(np.diff(self.blocks).max()) * width
        space = _workspace(2 * self.size + 2 * (labels + 1) * width + 6 * cells)
        table, gradient_table = space[: self.size], space[self.size : 2 * self.size]
        steps = space[2 * self.size : -6 * cells].reshape(2, labels + 1, width)
        space[: -6 * cells] = 0
        table[: self.fixed.size] = self.fixed.reshape(-1)
        move(weights, self.parameters, table, self.slots)

        transitions = table[: labels * width].reshape(labels, width)[:, :labels]
        peak = max(float(transitions.max()), -1e30)
        steps[0, :labels, :labels] = np.exp(np.maximum(transitions - peak, FLOOR))
        steps[0, labels, :labels] = 1
        steps[1, :labels, :labels] = steps[0, :labels, :labels].T
        loss = shard_gradient(
            self.blocks,
            self.bounds,
            self.dense,
            self.dense_values,
            self.sparse,
            self.sparse_values,
            self.begins,
            self.importance,
            self.gold,
            self.ruled_out,
            self.base,
            table,
            steps,
            peak,
            space[-6 * cells :].reshape(6, cells),
            gradient_table,
        )
        # Rounding a transition's factor errs the same way at its every use, and would drown the
        # last gains of training. Charging the gold path the same error cancels it.
        relative = np.maximum(transitions.astype(np.float64) - peak, FLOOR)
        rounding = np.log(steps[0, :labels, :labels], dtype=np.float64) - relative
        loss -= float((rounding * self.gold_transitions).sum())
        gradient = np.zeros(len(self.slots), np.float32)
        move(gradient_table, self.slots, gradient, IN_ORDER)
        return loss, gradient


def _workspace(count: int) -> Float32s:
    # Each thread keeps one: fresh memory would cost a page fault every 4 kB.
    if len(getattr(_scratch, "space", ())) < count:
        _scratch.space = aligned(count)
    space: Float32s = _scratch.space[:count]
    return space


def release_workspace() -> None:
    vars(_scratch).clear()


Evaluate = Callable[[Float32s], Iterable[tuple[float, Float32s]]]


class Pool(Protocol):
    """Where shards are kept and evaluated."""

    def place(self, shards: Iterable[Shard]) -> Evaluate:
        """Take all the shards. The result gives shard.evaluate(weights) for each, in order."""


@dataclass(frozen=True)
class Threads:
    """The pool of this process."""

    spread: Map

    def place(self, shards: Iterable[Shard]) -> Evaluate:
        kept = list(shards)
        return lambda weights: self.spread(lambda shard: shard.evaluate(weights), kept)


def shards_of(problem: Problem, support: Support) -> Iterator[Shard]:
    sequences = problem.importance.nonzero()[0]
    ends = np.diff(problem.attributes.offsets)[sequences].cumsum()
    # An even number keeps two threads busy to the end; tiny data is not worth a second thread.
    count = 2 * -(-int(ends[-1]) // (2 * SHARD_TOKENS)) if ends[-1] * problem.labels > 20_000 else 1
    cuts = ends.searchsorted(np.linspace(0, ends[-1], count + 1), "right")
    # On one thread: memory that another had freed could not be used again by this one.
    return (_shard(problem, support, sequences[a:b]) for a, b in pairwise(cuts) if b > a)


def _arrange(
    offsets: Ints, sequences: NDArray[np.intp], width: int
) -> tuple[Ints, NDArray[np.intp], Bools, Ints]:
    """Set sequences of like length abreast.

    Returns each row's position and its sequence (-1 for padding), whether it begins one (with
    ABREAST more rows that do), and the blocks' bounds.
    """
    lengths = offsets[sequences + 1] - offsets[sequences]
    order = np.argsort(-lengths, kind="stable")
    sequences, lengths = sequences[order], lengths[order]
    groups = np.concatenate([[0], lengths[::ABREAST].cumsum() * ABREAST])
    number = np.repeat(np.arange(len(sequences)), lengths)
    step = np.arange(len(number)) - (lengths.cumsum() - lengths)[number]
    rows = groups[number // ABREAST] + step * ABREAST + number % ABREAST
    positions, owners = np.full(groups[-1], -1, np.int32), np.full(groups[-1], -1, np.intp)
    owners[rows] = sequences[number]
    positions[rows] = offsets[sequences[number]] + step
    begins = np.ones(groups[-1] + ABREAST, np.bool_)
    begins[rows] = step == 0
    _, firsts = np.unique(groups[:-1] // max(_BLOCK_CELLS // width, 128), return_index=True)
    return positions, owners, begins, groups[[*firsts, -1]].astype(np.int32)


def _shard(problem: Problem, support: Support, sequences: NDArray[np.intp]) -> Shard:
    count, labels, width = problem.attributes.count, problem.labels, padded(problem.labels)
    rows, ids, values = arrays_of(problem.attributes)
    positions, owners, begins, blocks = _arrange(problem.attributes.offsets, sequences, width)
    live = positions >= 0

    homes = np.zeros(support.shape[0], np.int32)
    count_uses(rows, ids, values, positions, homes)
    used = homes.nonzero()[0]
    uses, sizes = homes[used], support.heads[used + 1] - support.heads[used]
    # A dense row costs its vectors at each use, and as much as three uses to fill and read back.
    is_dense = sizes * uses > (width // LANES + 1) / 2 * (uses + 3)
    packed = np.where(is_dense, 0, sizes)
    dense_end = (labels + EXTRA_ROWS + int(is_dense.sum())) * width
    homes[used] = np.where(
        is_dense,
        (labels + EXTRA_ROWS - 1 + is_dense.cumsum()) * width,
        ~(dense_end + packed.cumsum() - packed),
    )
    homes[count:] = np.arange(labels + 2) * width

    owned = np.concatenate([used, np.arange(count, len(homes))]).astype(np.int32)
    parameters, slots = np.empty((2, sizes.sum() + len(support) - support.heads[count]), np.int32)
    place_weights(owned, homes[owned], support.heads, support.labels, parameters, slots)

    dense = np.empty(uses[is_dense].sum(), np.int32)
    sparse = np.empty((packed @ uses, 2), np.int32)
    dense_values = np.empty(len(dense) if problem.weighted else 0, np.float32)
    sparse_values = np.empty(len(sparse) if problem.weighted else 0, np.float32)
    bounds = np.zeros((2, len(positions) + 1), np.int32)
    in_block = np.arange(len(positions)) - np.repeat(blocks[:-1], np.diff(blocks))
    pack_rows(
        rows,
        ids,
        values,
        positions,
        (in_block * width).astype(np.int32),
        homes,
        support.heads,
        support.labels,
        bounds,
        dense,
        dense_values,
        sparse,
        sparse_values,
    )

    def by_row(table: NDArray[np.floating] | None) -> Float32s:
        if table is None:
            return np.zeros((0, width), np.float32)
        spaced = np.zeros((len(positions), width), np.float32)
        spaced[live, :labels] = table
        spaced[:, labels:] = -np.inf
        return spaced

    fixed = np.zeros((labels + EXTRA_ROWS, width), np.float32)
    fixed[: labels + 2, :labels] = problem.fixed
    fixed[labels + BLANK, labels:] = -np.inf
    partial = problem.gold.ndim == 2
    importance = problem.importance[owners] * live
    gold = IN_ORDER if partial else (problem.gold[positions] * live).astype(np.int32)
    inner = np.flatnonzero(~begins[: len(gold)])
    pairs = gold[inner - ABREAST] * labels + gold[inner]
    gold_transitions = np.bincount(pairs, importance[inner], labels * labels).astype(np.float64)
    return Shard(
        parameters=parameters,
        slots=slots,
        size=padded(dense_end + int(packed.sum())),
        fixed=fixed,
        blocks=blocks,
        bounds=bounds,
        dense=dense,
        dense_values=dense_values,
        sparse=sparse,
        sparse_values=sparse_values,
        begins=begins,
        importance=importance,
        gold=gold,
        ruled_out=by_row(np.where(problem.gold[positions[live]], 0, -np.inf) if partial else None),
        base=by_row(None if problem.base is None else problem.base[positions[live]]),
        gold_transitions=gold_transitions.reshape(labels, labels),
    )
