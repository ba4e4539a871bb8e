"""The vector work of L-BFGS and OWL-QN, fused so that an iteration reads its history twice.

Vectors have a whole number of TILEs. Each kernel serves the tiles from `first` to `end` and leaves
its sums tile by tile, so that they do not depend on how the tiles are shared among threads.
"""

from farfield._kernels.arrays import Float32s, Floats, Ints
from farfield._kernels.jit import kernel
from farfield._kernels.vectors import (
    LANES,
    lane_sum,
    load,
    maximum,
    pointer,
    shift,
    singles,
    store,
    where_positive,
)

TILE = 1024


@kernel
def combine(
    first: int,
    end: int,
    history: Float32s,
    kept: Ints,
    amounts: Float32s,
    gamma: float,
    steepest: Float32s,
    scale: Float32s,
    direction: Float32s,
) -> None:
    """direction = sum of amounts[:, 0] * s + scale * (sum of amounts[:, 1] * y - gamma * steepest)

    history (tiles, M, 2, TILE) holds the steps s and the gradient's changes y; `kept` are in use.
    """
    amount, slot = pointer(amounts), pointer(kept)
    for tile in range(first, end):
        past = shift(pointer(history), tile * history.shape[1] * 2 * TILE)
        for i in range(0, TILE, LANES):
            at = tile * TILE + i
            steps, changes = singles(0), load(pointer(steepest), at) * -gamma
            for n in range(len(kept)):
                steps += load(past, 2 * TILE * slot[n] + i) * amount[2 * n]
                changes += load(past, 2 * TILE * slot[n] + TILE + i) * amount[2 * n + 1]
            store(pointer(direction), at, steps + changes * load(pointer(scale), at))


@kernel
def advance(
    first: int,
    end: int,
    weights: Float32s,
    direction: Float32s,
    length: float,
    steepest: Float32s,
    prior: Float32s,
    orthant: bool,
    trial: Float32s,
    sums: Floats,
) -> None:
    """trial = weights + length * direction; with `orthant`, a weight stops at 0 rather than cross.

    sums (tiles, 3) gets |trial|, (trial - prior)^2 and steepest . (trial - weights).
    """
    for tile in range(first, end):
        sizes = squares = descent = zero = singles(0)
        for at in range(tile * TILE, (tile + 1) * TILE, LANES):
            old, derivative = load(pointer(weights), at), load(pointer(steepest), at)
            new = old + load(pointer(direction), at) * length
            if orthant:
                side = where_positive(maximum(old, zero - old), old, zero - derivative)
                new = where_positive(new * side, new, zero)
            store(pointer(trial), at, new)
            away = new - load(pointer(prior), at) if len(prior) else new
            sizes += maximum(new, zero - new)
            squares += away * away
            descent += derivative * (new - old)
        sums[tile, 0], sums[tile, 1] = lane_sum(sizes), lane_sum(squares)
        sums[tile, 2] = lane_sum(descent)


@kernel
def remember(
    first: int,
    end: int,
    trial: Float32s,
    new_gradient: Float32s,
    prior: Float32s,
    c1: float,
    c2: float,
    scale: Float32s,
    kept: Ints,
    weights: Float32s,
    gradient: Float32s,
    steepest: Float32s,
    history: Float32s,
    sums: Floats,
) -> None:
    """Move to `trial`, where the likelihood has this gradient, and keep the step in kept[-1].

    `steepest` becomes the subgradient nearest 0. With y the newest change and g `steepest`,
    sums (tiles, M + 1, 4) gets s_n . y, s_n . g, y_n . scale y and y_n . scale g for each kept n,
    and in its last row g . g and g . scale g.
    """
    for tile in range(first, end):
        past = shift(pointer(history), tile * history.shape[1] * 2 * TILE)
        newest = shift(past, 2 * TILE * kept[len(kept) - 1])
        nearest, scales = shift(pointer(steepest), tile * TILE), shift(pointer(scale), tile * TILE)
        plain = scaled = zero = singles(0)
        for i in range(0, TILE, LANES):
            at = tile * TILE + i
            new, old = load(pointer(trial), at), load(pointer(weights), at)
            away = new - load(pointer(prior), at) if len(prior) else new
            derivative = load(pointer(new_gradient), at) + away * (2 * c2)
            change = derivative - load(pointer(gradient), at)
            store(pointer(gradient), at, derivative)
            if c1 > 0:
                # Curvature is wanted only among the weights that are free to move.
                change = where_positive(new * new + old * old, change, zero)
                at_zero = maximum(derivative - c1, zero) - maximum(zero - derivative - c1, zero)
                derivative = where_positive(
                    new, derivative + c1, where_positive(zero - new, derivative - c1, at_zero)
                )
            store(newest, i, new - old)
            store(newest, TILE + i, change)
            store(nearest, i, derivative)
            plain += derivative * derivative
            scaled += derivative * load(scales, i) * derivative
        last = sums.shape[1] - 1
        sums[tile, last, 0], sums[tile, last, 1] = lane_sum(plain), lane_sum(scaled)
        for n in range(len(kept)):
            pair = shift(past, 2 * TILE * kept[n])
            s_y = s_g = y_y = y_g = zero
            for i in range(0, TILE, LANES):
                s, y = load(pair, i), load(pair, TILE + i) * load(scales, i)
                change, derivative = load(newest, TILE + i), load(nearest, i)
                s_y += s * change
                s_g += s * derivative
                y_y += y * change
                y_g += y * derivative
            sums[tile, n, 0], sums[tile, n, 1] = lane_sum(s_y), lane_sum(s_g)
            sums[tile, n, 2], sums[tile, n, 3] = lane_sum(y_y), lane_sum(y_g)
