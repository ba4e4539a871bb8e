"""Exact inference on a lattice: the best path, the marginals and the probabilities of spans.

Within kernels, the K labels are padded to a width W of whole vectors.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from farfield._kernels import logspace
from farfield._kernels.arrays import Bools, Floats, Ints, ints, long
from farfield._kernels.jit import kernel, step
from farfield._kernels.vectors import (
    DOUBLE_LANES,
    Pointer,
    Vector,
    doubles,
    exp,
    find,
    lane_max,
    lane_sum,
    load,
    maximum,
    pointer,
    shift,
    store,
    where_positive,
)

# Forward-backward runs on scaled probabilities, none of which may fall below exp(_FLOOR) unless it
# is forbidden. That error stays far below _NEGLIGIBLE as long as no sum is under _LEAST_SUM and no
# beta over its inverse. A sequence where one is, is done again in logs.
_FLOOR = -400.0
_LEAST_BETA = 1e-170
_LEAST_SUM = 1e-60
_NEGLIGIBLE = 1e-40
_SHORT = 100

_NO_INTS = np.zeros(0, np.int32)
_NO_TABLE = np.zeros(0, np.bool_)


def viterbi(scores: Floats, transitions: Floats, offsets: Ints) -> Ints:
    """The best path (T,) through each sequence. Ties go to the lowest label."""
    scores, transitions, offsets = _plain(scores, transitions, offsets)
    path = np.zeros(len(scores), np.int32)
    fill_path(scores, transitions, offsets, workspace(offsets, len(transitions), 1), path)
    return path


def marginals(scores: Floats, transitions: Floats, offsets: Ints) -> Floats:
    """P(label at t) as (T, K). A sequence that has no path gets zeros."""
    out = np.empty(scores.size + DOUBLE_LANES)
    found = out[: scores.size].reshape(scores.shape)
    doubtful = _run(scores, transitions, offsets, 1.0, _NO_TABLE, _NO_INTS, _NO_INTS, _NO_INTS, out)
    for first, end in doubtful:
        found[first:end] = logspace.marginals(scores[first:end], transitions)
    return found


def span_probabilities(
    scores: Floats,
    transitions: Floats,
    offsets: Ints,
    continues: Bools,
    path: Ints,
    firsts: Ints,
    ends: Ints,
    scale: float = 1.0,
) -> Floats:
    """For each span, the probability that it has the tags of `path` and goes no further either way.

    continues (K, K) says which tag goes on with the span of which. The spans are in order.
    The scores and the transitions are multiplied by `scale`.
    """
    out = np.zeros(len(firsts))
    if not len(firsts):
        return out
    spans, transitions = (ints(path), ints(firsts), ints(ends)), transitions * scale
    for first, end in _run(
        scores, transitions, offsets, float(scale), continues.ravel(), *spans, out
    ):
        inside = slice(*firsts.searchsorted((first, end)))
        out[inside] = logspace.span_probabilities(
            scores[first:end] * scale,
            transitions,
            continues,
            path[first:end],
            firsts[inside] - first,
            ends[inside] - first,
        )
    return np.minimum(out, 1.0)


def _plain(scores: Floats, transitions: Floats, offsets: Ints) -> tuple[Floats, Floats, Ints]:
    return (
        np.ascontiguousarray(scores, np.float64),
        np.ascontiguousarray(transitions, np.float64),
        np.ascontiguousarray(offsets, np.int32),
    )


def workspace(offsets: Ints, labels: int, tables: int) -> Floats:
    """Rows for the padded transitions, and for some tables as long as the longest sequence."""
    length, width = offsets.item(-1), -(-labels // DOUBLE_LANES) * DOUBLE_LANES
    if length <= _SHORT:
        return np.empty((2 * labels + 3 + tables * length, width))
    rows = 2 * labels + 3 + tables * int((offsets[1:] - offsets[:-1]).max())
    spare = np.empty(rows * width + DOUBLE_LANES)
    # A vector that straddles two cache lines loads at half the speed.
    skip = -spare.ctypes.data % 64 // 8
    return spare[skip : skip + rows * width].reshape(rows, width)


def _run(scores: Floats, transitions: Floats, offsets: Ints, *rest: Any) -> list[list[int]]:
    """Run forward-backward. Returns the bounds of the sequences that must be done in logs."""
    scores, transitions, offsets = _plain(scores, transitions, offsets)
    steps, doubtful = _steps(transitions.tobytes()), np.zeros(len(offsets) - 1, np.bool_)
    fill_marginals(scores, steps, offsets, workspace(offsets, len(steps), 3), doubtful, *rest)
    return [offsets[s : s + 2].tolist() for s in doubtful.nonzero()[0].tolist()]


@lru_cache(maxsize=32)
def _steps(table: bytes) -> Floats:
    """Transitions as factors of at most 1. On a short text this would take as long as the rest."""
    transitions = np.frombuffer(table).reshape(math.isqrt(len(table) // 8), -1)
    relative = transitions - max(transitions.max(), -1e300)
    return np.asarray(np.exp(np.maximum(relative, _FLOOR)) * (relative > -np.inf))


@kernel
def is_sound(scores: Floats, transitions: Floats, offsets: Ints) -> bool:
    """Whether no score is NaN or +inf, and the offsets rise from 0 to the number of positions."""
    sound = len(offsets) > 0 and offsets[0] == 0 and offsets[-1] == len(scores)
    for s in range(1, len(offsets)):
        sound &= offsets[s] > offsets[s - 1]
    for table in (scores, transitions):
        for cell in range(table.size):
            sound &= pointer(table)[cell] < np.inf
    return bool(sound)


@step
def _pad(table: Pointer, labels: int, width: int, filler: float, work: Pointer) -> None:
    """Write the padded table, its transpose, a row that is -inf only in the padding, and zeros."""
    for j in range(width):
        for i in range(labels):
            work[i * width + j] = table[i * labels + j] if j < labels else filler
            work[(labels + i) * width + j] = table[j * labels + i] if j < labels else filler
        work[2 * labels * width + j] = 0.0 if j < labels else -np.inf
        work[(2 * labels + 1) * width + j] = 0.0


@step
def _row(scores: Pointer, t: int, length: int, labels: int, width: int, spare: Pointer) -> Pointer:
    """Row t, such that W numbers can be read. Beyond the first K they mean nothing."""
    if t * labels + width <= length * labels:
        return shift(scores, t * labels)
    for k in range(labels):
        spare[k] = scores[t * labels + k]
    return spare


@step
def _best_step(row: Pointer, table: Pointer, labels: int, width: int) -> Vector:
    """max over i of row[i] + table[i], in four chains so that none waits for its last step."""
    a = b = c = d = doubles(-np.inf)
    for i in range(0, labels - 3, 4):
        a = maximum(load(table, i * width) + row[i], a)
        b = maximum(load(table, (i + 1) * width) + row[i + 1], b)
        c = maximum(load(table, (i + 2) * width) + row[i + 2], c)
        d = maximum(load(table, (i + 3) * width) + row[i + 3], d)
    for i in range(labels & -4, labels):
        a = maximum(load(table, i * width) + row[i], a)
    return maximum(maximum(a, b), maximum(c, d))


@kernel
def fill_path(scores: Floats, transitions: Floats, offsets: Ints, work: Floats, path: Ints) -> None:
    """best[t, j] = scores[t, j] + max over i of best[t - 1, i] + transitions[i, j]

    The way back finds each predecessor again, which is cheaper than noting all of them.
    """
    length, labels, width = scores.shape[0], scores.shape[1], work.shape[1]
    forth = pointer(work)
    _pad(pointer(transitions), labels, width, -np.inf, forth)
    back, blank = shift(forth, labels * width), shift(forth, 2 * labels * width)
    spare, best = shift(blank, width), shift(blank, 3 * width)
    for s in range(len(offsets) - 1):
        first, count = long(offsets[s]), offsets[s + 1] - offsets[s]
        for t in range(count):
            row = _row(pointer(scores), first + t, length, labels, width, spare)
            before = shift(best, (t - 1) * width)
            for column in range(0, width, DOUBLE_LANES):
                top = load(blank, column)
                if t:
                    top = _best_step(before, shift(forth, column), labels, width)
                store(best, t * width + column, top + load(row, column))
        onward = blank
        for t in range(count - 1, -1, -1):
            top = doubles(-np.inf)
            for column in range(0, width, DOUBLE_LANES):
                top = maximum(load(best, t * width + column) + load(onward, column), top)
            peak, label = lane_max(top), 0
            for column in range(width - DOUBLE_LANES, -1, -DOUBLE_LANES):
                lane = find(load(best, t * width + column) + load(onward, column), peak)
                label = column + lane if lane < DOUBLE_LANES and column + lane < labels else label
            path[first + t] = label
            onward = shift(back, label * width)


@step
def _times(
    row: Pointer, table: Pointer, labels: int, width: int, least: float, out: Pointer
) -> None:
    """out = row @ table + least"""
    for column in range(0, width, DOUBLE_LANES):
        a, rows = doubles(least), shift(table, column)
        b = c = d = doubles(0)
        for i in range(0, labels - 3, 4):
            a += load(rows, i * width) * row[i]
            b += load(rows, (i + 1) * width) * row[i + 1]
            c += load(rows, (i + 2) * width) * row[i + 2]
            d += load(rows, (i + 3) * width) * row[i + 3]
        for i in range(labels & -4, labels):
            a += load(rows, i * width) * row[i]
        store(out, column, (a + b) + (c + d))


@step
def _exponentiate(row: Pointer, blank: Pointer, width: int, scale: float, out: Pointer) -> None:
    """out = exp(scale * (row - its maximum)), and 0 for what is forbidden or padding."""
    top = doubles(-1e300)
    for column in range(0, width, DOUBLE_LANES):
        top = maximum(load(row, column) + load(blank, column), top)
    peak = lane_max(top)
    for column in range(0, width, DOUBLE_LANES):
        score = load(row, column) + load(blank, column)
        store(
            out,
            column,
            where_positive(score + 1e308, exp(maximum((score - peak) * scale, _FLOOR)), 0),
        )


@kernel
def fill_marginals(
    scores: Floats,
    steps: Floats,
    offsets: Ints,
    work: Floats,
    doubtful: Bools,
    scale: float,
    continues: Bools,
    path: Ints,
    firsts: Ints,
    ends: Ints,
    out: Floats,
) -> None:
    """Fill `out` with the spans' probabilities or, if there are no spans, the flat marginals.

    alpha[t] = (alpha[t - 1] @ steps) * emit[t], with emit[t] scaled so that this sums to 1
    beta[t] = steps @ (emit[t + 1] * beta[t + 1])
    """
    length, labels, width = scores.shape[0], scores.shape[1], work.shape[1]
    forth = pointer(work)
    _pad(pointer(steps), labels, width, 0.0, forth)
    back, blank = shift(forth, labels * width), shift(forth, 2 * labels * width)
    spare, ahead, emit = shift(blank, width), shift(blank, 2 * width), shift(blank, 3 * width)
    span = 0
    for s in range(len(offsets) - 1):
        first, count = long(offsets[s]), offsets[s + 1] - offsets[s]
        first_span = span
        while span < len(firsts) and firsts[span] < first + count:
            span += 1
        if len(firsts) and span == first_span:
            continue
        alpha, beta = shift(emit, count * width), shift(emit, 2 * count * width)
        for t in range(count):
            row = _row(pointer(scores), first + t, length, labels, width, spare)
            _exponentiate(row, blank, width, scale, shift(emit, t * width))
        for t in range(count):
            here = shift(alpha, t * width)
            _times(shift(here, -width), forth, labels if t else 0, width, 0.0 if t else 1.0, here)
            mass = doubles(0)
            for cell in range(t * width, (t + 1) * width, DOUBLE_LANES):
                mass += load(alpha, cell) * load(emit, cell)
            total = lane_sum(mass)
            if not total > _LEAST_SUM:
                doubtful[s] = True
            for cell in range(t * width, (t + 1) * width, DOUBLE_LANES):
                scaled = load(emit, cell) * (1 / total)
                store(emit, cell, scaled)
                store(alpha, cell, load(alpha, cell) * scaled)
        largest = doubles(0)
        for t in range(count - 1, -1, -1):
            inner, here = t + 1 < count, shift(beta, t * width)
            _times(ahead, back, labels if inner else 0, width, _LEAST_BETA if inner else 1.0, here)
            for column in range(0, width, DOUBLE_LANES):
                largest = maximum(load(here, column), largest)
                store(ahead, column, load(here, column) * load(emit, t * width + column))
        if lane_max(largest) * _LEAST_SUM > 1:
            doubtful[s] = True

        for t in range(0 if len(firsts) else count):
            for column in range(0, width, DOUBLE_LANES):
                product = load(alpha, t * width + column) * load(beta, t * width + column)
                kept = where_positive(product - _NEGLIGIBLE, product, 0)
                store(pointer(out), (first + t) * labels + column, kept)
        tag, goes_on = shift(pointer(path), first), pointer(continues)
        for n in range(first_span, span):
            start, end = firsts[n] - first, ends[n] - first
            before, after = 0.0 if start else 1.0, 0.0 if end < count else 1.0
            for k in range(labels):
                if start and not goes_on[k * labels + tag[start]]:
                    before += alpha[(start - 1) * width + k] * back[tag[start] * width + k]
                if end < count and not goes_on[tag[end - 1] * labels + k]:
                    onward = emit[end * width + k] * beta[end * width + k]
                    after += forth[tag[end - 1] * width + k] * onward
            before *= emit[start * width + tag[start]]
            for t in range(start + 1, end):
                before *= forth[tag[t - 1] * width + tag[t]] * emit[t * width + tag[t]]
            out[n] = before * after


@step
def subtract_observed_pairs(
    work: Floats, count: int, labels: int, path: Pointer, pairs: Pointer
) -> float:
    """After fill_marginals on one sequence, set pairs (K, K) to its expected transitions less the
    path's, and return -log P(path)."""
    width, forth = work.shape[1], pointer(work)
    emit = shift(forth, (2 * labels + 3) * width)
    alpha, beta = shift(emit, count * width), shift(emit, 2 * count * width)
    row = shift(emit, -width)
    for i in range(labels):
        for column in range(0, width, DOUBLE_LANES):
            total = doubles(0)
            for cell in range(width + column, count * width, width):
                total += load(emit, cell) * load(beta, cell) * alpha[cell - column - width + i]
            store(row, column, total * load(forth, i * width + column))
        for j in range(labels):
            pairs[i * labels + j] = row[j]
    loss = -math.log(emit[path[0]])
    for t in range(1, count):
        pairs[path[t - 1] * labels + path[t]] -= 1
        loss -= math.log(emit[t * width + path[t]] * forth[path[t - 1] * width + path[t]])
    return loss
