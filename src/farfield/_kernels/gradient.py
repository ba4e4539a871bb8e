"""The loss of a linear-chain CRF and its gradient, over one shard.

K labels are padded to a width W of whole vectors. Sequences run ABREAST at a time: row r + ABREAST
follows row r, so that a step of forward-backward is a small matrix product with no wait between
its rows. A block is a run of rows that no sequence crosses, and that stays in the cache.

The shard's weights lie in one table: K rows of transitions, the rows named below, a row for each
dense attribute, and then the other attributes' weights, packed.
"""

import math

import numpy as np

from farfield._kernels.arrays import Bools, Float32s, Ints
from farfield._kernels.jit import kernel, step
from farfield._kernels.vectors import (
    LANES,
    Pointer,
    exp,
    flush_subnormals,
    lane_max,
    lane_sum,
    load,
    maximum,
    pointer,
    restore_mode,
    shift,
    singles,
    store,
)

ABREAST = 4
# Rows of the table after the transitions. BLANK is 0 for a label and -inf for padding.
START, END, BLANK, EXTRA_ROWS = range(4)
# No factor falls below exp(FLOOR) of the best beside it, even a forbidden one. Then no sum is 0
# in float32, and the loss can only err upward, where the line search turns away.
FLOOR = -34.0
_PAIR_ROWS = 512


@step
def _multiply(
    left: Pointer, down: int, across: int, right: Pointer, depth: int, width: int, out: Pointer
) -> None:
    """out[i] = sum over k < depth of left[i * down + k * across] * right[k], for four rows i."""
    for column in range(0, width, LANES):
        a = b = c = d = singles(0)
        for k in range(depth):
            row, factors = load(right, k * width + column), shift(left, k * across)
            a += row * factors[0]
            b += row * factors[down]
            c += row * factors[2 * down]
            d += row * factors[3 * down]
        store(out, column, a)
        store(out, width + column, b)
        store(out, 2 * width + column, c)
        store(out, 3 * width + column, d)


@step
def _add_row(target: Pointer, source: Pointer, width: int) -> None:
    for column in range(0, width, LANES):
        store(target, column, load(target, column) + load(source, column))


@step
def _forward(
    scores: Pointer,
    steps: Pointer,
    begins: Pointer,
    rows: int,
    labels: int,
    width: int,
    emit: Pointer,
    alpha: Pointer,
    tops: Pointer,
    sums: Pointer,
) -> None:
    """alpha[r] = (alpha[r - ABREAST] @ steps) * emit[r] / sums[r], which sums to 1.

    emit[r] = exp(scores[r] - tops[r]). Row K of `steps` is the product where a sequence begins.
    """
    for r in range(rows):
        best = singles(-np.inf)
        for cell in range(r * width, (r + 1) * width, LANES):
            best = maximum(load(scores, cell), best)
        tops[r] = lane_max(best)
    for r in range(rows):
        for cell in range(r * width, (r + 1) * width, LANES):
            store(emit, cell, exp(maximum(load(scores, cell) - tops[r], FLOOR)))
    for group in range(0, rows, ABREAST):
        if group:
            before = shift(alpha, (group - ABREAST) * width)
            _multiply(before, width, 1, steps, labels, width, shift(alpha, group * width))
        for r in range(group, group + ABREAST):
            row = shift(alpha, r * width)
            arriving = shift(steps, labels * width) if begins[r] else row
            mass = singles(0)
            for column in range(0, width, LANES):
                part = load(arriving, column) * load(emit, r * width + column)
                store(row, column, part)
                mass += part
            sums[r] = lane_sum(mass)
            inverse = np.float32(1) / sums[r]
            for column in range(0, width, LANES):
                store(row, column, load(row, column) * inverse)


@step
def _backward(
    alpha: Pointer,
    sums: Pointer,
    back: Pointer,
    begins: Pointer,
    importance: Pointer,
    sign: float,
    rows: int,
    labels: int,
    width: int,
    emit: Pointer,
    beta: Pointer,
    residuals: Pointer,
) -> None:
    """Add each row's marginals, times its importance and the sign, to `residuals`.

    beta[r] = emit[r + ABREAST] @ back, once emit[r] has become emit[r] * beta[r] / sums[r].
    That is set to 0 where a sequence begins, since no transition leads there.
    """
    for group in range(rows - ABREAST, -1, -ABREAST):
        if group + ABREAST < rows:
            _multiply(shift(emit, (group + ABREAST) * width), width, 1, back, labels, width, beta)
        for r in range(group, group + ABREAST):
            inverse = np.float32(0) if begins[r] else np.float32(1) / sums[r]
            ends, final = begins[r + ABREAST], singles(importance[r]) * sign
            for column in range(0, width, LANES):
                cell = r * width + column
                ahead = final if ends else load(beta, (r - group) * width + column)
                store(residuals, cell, load(residuals, cell) + load(alpha, cell) * ahead)
                store(emit, cell, load(emit, cell) * ahead * inverse)


@step
def _expect_transitions(
    alpha: Pointer,
    ahead: Pointer,
    steps: Pointer,
    rows: int,
    labels: int,
    width: int,
    spare: Pointer,
    gradient_table: Pointer,
) -> None:
    """gradient_table[i, j] += steps[i, j] * sum over r of alpha[r - ABREAST, i] * ahead[r, j]"""
    for first in range(ABREAST, rows, _PAIR_ROWS):
        depth = min(_PAIR_ROWS, rows - first)
        for i in range(0, labels, ABREAST):
            before = shift(alpha, (first - ABREAST) * width + i)
            _multiply(before, 1, width, shift(ahead, first * width), depth, width, spare)
            for n in range(0, min(ABREAST, labels - i) * width, LANES):
                cell = i * width + n
                store(
                    gradient_table,
                    cell,
                    load(gradient_table, cell) + load(spare, n) * load(steps, cell),
                )


@step
def _log_partition(
    tops: Pointer, sums: Pointer, importance: Pointer, begins: Pointer, rows: int, peak: float
) -> float:
    # One logarithm serves a whole run of rows of equal importance.
    total, product, weight = 0.0, 1.0, 0.0
    for r in range(rows):
        if importance[r] == 0:
            continue
        if importance[r] != weight or not 1e-200 < product < 1e200:
            total += weight * math.log(product)
            product, weight = 1.0, np.float64(importance[r])
        product *= sums[r]
        total += weight * (tops[r] + (0.0 if begins[r] else peak))
    return total + weight * math.log(product)


@step
def _gather(
    table: Pointer,
    slots: Pointer,
    values: Pointer,
    weighted: bool,
    count: int,
    initial: Pointer,
    width: int,
    scores: Pointer,
) -> None:
    """scores = initial + the sum of the table's rows at these slots, times their values."""
    for column in range(0, width - LANES, 2 * LANES):
        low, high = load(initial, column), load(initial, column + LANES)
        for e in range(count):
            factor = singles(values[e]) if weighted else singles(1)
            low += load(table, slots[e] + column) * factor
            high += load(table, slots[e] + column + LANES) * factor
        store(scores, column, low)
        store(scores, column + LANES, high)
    if width & LANES:
        column = width - LANES
        low = load(initial, column)
        for e in range(count):
            factor = singles(values[e]) if weighted else singles(1)
            low += load(table, slots[e] + column) * factor
        store(scores, column, low)


@step
def _scatter(
    residuals: Pointer,
    slots: Pointer,
    values: Pointer,
    weighted: bool,
    count: int,
    width: int,
    gradient_table: Pointer,
) -> None:
    """Add the residuals, times each value, to the rows of `gradient_table` at these slots."""
    for column in range(0, width - LANES, 2 * LANES):
        low, high = load(residuals, column), load(residuals, column + LANES)
        for e in range(count):
            factor = singles(values[e]) if weighted else singles(1)
            row = shift(gradient_table, slots[e] + column)
            store(row, 0, load(row, 0) + low * factor)
            store(row, LANES, load(row, LANES) + high * factor)
    if width & LANES:
        column = width - LANES
        low = load(residuals, column)
        for e in range(count):
            factor = singles(values[e]) if weighted else singles(1)
            row = shift(gradient_table, slots[e] + column)
            store(row, 0, load(row, 0) + low * factor)


@kernel
def shard_gradient(
    blocks: Ints,
    bounds: Ints,
    dense: Ints,
    dense_values: Float32s,
    sparse: Ints,
    sparse_values: Float32s,
    begins: Bools,
    importance: Float32s,
    gold: Ints,
    ruled_out: Float32s,
    base: Float32s,
    table: Float32s,
    steps: Float32s,
    peak: float,
    work: Float32s,
    gradient_table: Float32s,
) -> float:
    """Return the loss, and add its gradient to `gradient_table`, which is laid out like `table`.

    loss = sum over sequences of importance * (log Z - the gold path's score). With partial labels,
    `ruled_out` (R, W) is -inf for a wrong label, and log Z of what is left replaces that score.
    steps (2, K + 1, W): exp(transitions - peak) over a row of ones, and its transpose.
    work (6, at least the largest block's cells) is scratch space. An empty array is an absent one.
    """
    labels, width = steps.shape[1] - 1, steps.shape[2]
    weights, gradient, forth = pointer(table), pointer(gradient_table), pointer(steps)
    back = shift(forth, (labels + 1) * width)
    scores, size = pointer(work), work.shape[1]
    emit, alpha = shift(scores, size), shift(scores, 2 * size)
    residuals, spare = shift(scores, 3 * size), shift(scores, 4 * size)
    tops = shift(scores, 5 * size)
    sums = shift(tops, size // 2)
    start, end = (labels + START) * width, (labels + END) * width
    blank = shift(weights, (labels + BLANK) * width)
    pairs, pair_values = pointer(sparse), pointer(sparse_values)
    weighted = len(dense_values) + len(sparse_values) > 0
    partial = len(ruled_out) > 0
    loss, mode = 0.0, flush_subnormals()
    for b in range(len(blocks) - 1):
        first, rows = blocks[b], blocks[b + 1] - blocks[b]
        begin, weight = shift(pointer(begins), first), shift(pointer(importance), first)
        bound, truth = shift(pointer(bounds), first), shift(pointer(gold), first)
        first_pair, end_pair = bounds[1, first], bounds[1, first + rows]

        for r in range(rows):
            slots, values = shift(pointer(dense), bound[r]), shift(pointer(dense_values), bound[r])
            row, count = shift(scores, r * width), bound[r + 1] - bound[r]
            initial = shift(pointer(base), (first + r) * width) if len(base) else blank
            _gather(weights, slots, values, weighted, count, initial, width, row)
            if begin[r] and weight[r] > 0:
                _add_row(row, shift(weights, start), width)
            if begin[r + ABREAST] and weight[r] > 0:
                _add_row(row, shift(weights, end), width)
        for e in range(first_pair, end_pair):
            amount = weights[pairs[2 * e + 1]]
            scores[pairs[2 * e]] += amount * pair_values[e] if weighted else amount

        for cell in range(0, rows * width, LANES):
            store(residuals, cell, singles(0))
        for side in range(2 if partial else 1):
            sign = 1.0 - 2.0 * side
            if side:
                _add_row(scores, shift(pointer(ruled_out), first * width), rows * width)
            _forward(scores, forth, begin, rows, labels, width, emit, alpha, tops, sums)
            loss += sign * _log_partition(tops, sums, weight, begin, rows, peak)
            _backward(
                alpha, sums, back, begin, weight, sign, rows, labels, width, emit, spare, residuals
            )
            _expect_transitions(alpha, emit, forth, rows, labels, width, spare, gradient)
        for r in range(0 if partial else rows):
            score = np.float64(scores[r * width + truth[r]])
            residuals[r * width + truth[r]] -= weight[r]
            if not begin[r]:
                cell = truth[r - ABREAST] * width + truth[r]
                score += weights[cell]
                gradient[cell] -= weight[r]
            loss -= weight[r] * score

        for r in range(rows):
            slots, values = shift(pointer(dense), bound[r]), shift(pointer(dense_values), bound[r])
            row, count = shift(residuals, r * width), bound[r + 1] - bound[r]
            _scatter(row, slots, values, weighted, count, width, gradient)
            if begin[r]:
                _add_row(shift(gradient, start), row, width)
            if begin[r + ABREAST]:
                _add_row(shift(gradient, end), row, width)
        for e in range(first_pair, end_pair):
            amount = residuals[pairs[2 * e]]
            gradient[pairs[2 * e + 1]] += amount * pair_values[e] if weighted else amount
    restore_mode(mode)
    return loss


@kernel
def move(source: Float32s, sources: Ints, target: Float32s, targets: Ints) -> None:
    """target[targets] += source[sources], where no indices stand for 0, 1, 2 and so on."""
    given, taken = pointer(source), pointer(target)
    origin, goal = pointer(sources), pointer(targets)
    for n in range(max(len(sources), len(targets))):
        taken[goal[n] if len(targets) else n] += given[origin[n] if len(sources) else n]
