"""Preconditioned L-BFGS, which is OWL-QN (Andrew and Gao, 2007) where c1 > 0.

The two-loop recursion runs on the dot products of the history, not on its vectors.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from farfield._kernels.arrays import Float32s, Floats, Ints
from farfield._kernels.descent import TILE, advance, combine, remember
from farfield._kernels.threads import Map
from farfield._kernels.vectors import aligned
from farfield.errors import FarfieldError
from farfield.models.chain.options import Options

# Returns a smooth loss at the first vector, and writes its gradient to the second.
Objective = Callable[[Float32s, Float32s], float]

_TRIALS = 12
_TILES_WORTH_A_THREAD = 64


@dataclass
class State:
    """All that the next iteration needs.

    history (tiles, M, 2, TILE) holds steps s and changes y of the gradient, of which `kept` are
    in use, oldest first. products (2, M, M) has s_i . y_j and y_i . scale y_j. With g for
    `steepest`, alignments (M + 1, 2) has s_i . g and y_i . scale g, then g . g and g . scale g.
    `losses` has the loss at the start and after each iteration.
    """

    weights: Float32s
    gradient: Float32s
    steepest: Float32s
    history: Float32s
    kept: Ints
    products: Floats
    alignments: Floats
    losses: Floats


class Descent:
    """Minimises objective(w) + c1 |w|_1 + c2 |w - prior|^2, an iteration at a time."""

    def __init__(
        self,
        objective: Objective,
        curvatures: Float32s,
        options: Options,
        *,
        start: Float32s | State | None = None,
        prior: Float32s | None = None,
        spread: Map = map,
        threads: int = 1,
    ) -> None:
        self._objective, self._options, self._spread = objective, options, spread
        self._tiles = tiles = len(curvatures) // TILE + 1
        shares = max(1, min(threads, tiles // _TILES_WORTH_A_THREAD))
        self._shares = list(pairwise(tiles * n // shares for n in range(shares + 1)))
        self._scale = self._vector(1 / np.maximum(curvatures + 2 * options.c2, 1e-12))
        self._prior = aligned(0) if prior is None else self._vector(prior)
        self._direction, self._trial, self._new_gradient = (self._vector() for _ in range(3))
        self.evaluations, self.length = 0, 0.0
        if isinstance(start, State):
            self.state = start
            return
        memories = options.memories
        self.state = State(
            weights=self._vector(start),
            gradient=self._vector(),
            steepest=self._vector(),
            history=aligned(tiles * memories * 2 * TILE).reshape(tiles, memories, 2, TILE),
            kept=np.zeros(0, np.int32),
            products=np.zeros((2, memories, memories)),
            alignments=np.zeros((memories + 1, 2)),
            losses=np.zeros(0),
        )
        loss, _ = self._try(0.0)
        if not math.isfinite(loss):
            raise FarfieldError("the loss is not finite at the start. Scale large features down.")
        self._accept(loss)

    @property
    def iteration(self) -> int:
        return len(self.state.losses) - 1

    @property
    def loss(self) -> float:
        return float(self.state.losses[-1])

    @property
    def gradient_norm(self) -> float:
        return math.sqrt(self.state.alignments[-1, 0])

    def step(self) -> bool:
        """Make an iteration, unless the options or the precision of float32 say to stop."""
        options, state = self._options, self.state
        if self.iteration >= options.max_iterations or not state.alignments[-1, 1] > 0:
            return False
        if self.iteration >= options.period:
            gain = state.losses[-1 - options.period] - self.loss
            if gain <= options.tolerance * abs(self.loss):
                return False
        if self._search():
            return True
        if not len(state.kept):
            return False
        state.kept = state.kept[:0]
        return self._search()

    def _search(self) -> bool:
        state = self.state
        amounts, gamma = _two_loops(state)
        self._run(
            combine,
            state.history,
            state.kept,
            amounts,
            gamma,
            state.steepest,
            self._scale,
            self._direction,
        )
        length = 1.0
        for _ in range(_TRIALS):
            loss, promised = self._try(length)
            if promised < 0 and loss < self.loss + 1e-4 * promised:
                self._accept(loss)
                return True
            if abs(promised) < 1e-8 * abs(self.loss):
                break
            # The minimum of the parabola that has the promised slope and meets this loss.
            excess = loss - self.loss - promised
            length *= min(0.5, max(0.1, -promised / (2 * excess))) if excess > 0 else 0.1
        return False

    def _try(self, length: float) -> tuple[float, float]:
        """The loss that far along the direction, and the change that the gradient promised."""
        state, options, sums = self.state, self._options, np.empty((self._tiles, 3))
        self._run(
            advance,
            state.weights,
            self._direction,
            length,
            state.steepest,
            self._prior,
            bool(options.c1 > 0),
            self._trial,
            sums,
        )
        sizes, squares, promised = sums.sum(axis=0).tolist()
        self.evaluations, self.length = self.evaluations + 1, length
        loss = self._objective(self._trial, self._new_gradient)
        loss += options.c1 * sizes + options.c2 * squares
        return loss if math.isfinite(loss) else math.inf, promised

    def _accept(self, loss: float) -> None:
        state, options = self.state, self._options
        older = state.kept[1:] if len(state.kept) == options.memories else state.kept
        newest = min(set(range(options.memories)) - set(older.tolist()))
        kept = np.append(older, np.int32(newest))
        by_tile = np.zeros((self._tiles, len(kept) + 1, 4))
        self._run(
            remember,
            self._trial,
            self._new_gradient,
            self._prior,
            float(options.c1),
            float(options.c2),
            self._scale,
            kept,
            state.weights,
            state.gradient,
            state.steepest,
            state.history,
            by_tile,
        )
        sums = by_tile.sum(axis=0)
        state.products[0, kept, newest] = sums[:-1, 0]
        state.products[1, kept, newest] = state.products[1, newest, kept] = sums[:-1, 2]
        state.alignments[kept], state.alignments[-1] = sums[:-1, 1::2], sums[-1, :2]
        # A step along which the loss does not curve upward would spoil the estimate.
        state.kept = kept if sums[-2, 0] > 0 and sums[-2, 2] > 0 else older
        state.weights, self._trial = self._trial, state.weights
        state.losses = np.append(state.losses, loss)

    def _vector(self, values: Float32s | None = None) -> Float32s:
        vector = aligned(self._tiles * TILE)
        if values is not None:
            vector[: len(values)] = values
        return vector

    def _run(self, work: Callable[..., None], *arguments: Any) -> None:
        spread = self._spread if len(self._shares) > 1 else map
        list(spread(lambda share: work(*share, *arguments), self._shares))


def _two_loops(state: State) -> tuple[Float32s, float]:
    """How much (kept, 2) of each s and y the direction holds, and how much of the gradient."""
    kept = state.kept
    if not len(kept):
        return np.zeros((0, 2), np.float32), 1 / math.sqrt(state.alignments[-1, 1])
    s_y, y_y = state.products[:, kept][:, :, kept]
    s_g, y_g = state.alignments[kept].T
    gamma = float(s_y[-1, -1] / y_y[-1, -1])
    alpha, steps = np.zeros((2, len(kept)))
    for i in reversed(range(len(kept))):
        alpha[i] = (s_g[i] - s_y[i, i + 1 :] @ alpha[i + 1 :]) / s_y[i, i]
    y_r = gamma * (y_g - y_y @ alpha)
    for i in range(len(kept)):
        steps[i] = alpha[i] - (y_r[i] + steps[:i] @ s_y[:i, i]) / s_y[i, i]
    return np.column_stack([-steps, gamma * alpha]).astype(np.float32), gamma
