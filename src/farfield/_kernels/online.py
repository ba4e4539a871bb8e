"""One pass of the algorithms that learn from a sequence at a time.

`table` (A + K + 2, K) holds the weights: a row for each attribute, then one for each previous
label. Only the support's cells may change: row a's are labels[heads[a]:heads[a + 1]], and an index
into `labels` is a parameter's number.
"""

import math

import numpy as np

from farfield._kernels.arrays import Bools, Float32s, Floats, Ints, Longs
from farfield._kernels.chain import fill_marginals, fill_path, subtract_observed_pairs
from farfield._kernels.jit import kernel, step
from farfield._kernels.states import state_scores
from farfield._kernels.vectors import Pointer, pointer, shift

PERCEPTRON, PA, PA_I, PA_II, AROW = range(5)


@step
def _note(
    row: int, label: int, amount: float, heads: Longs, labels: Ints, delta: Floats, touched: Longs
) -> None:
    """Add to a pair's entry in delta, if it has a weight. touched[0] counts the list after it."""
    for p in range(heads[row], heads[row + 1]):
        if labels[p] == label:
            delta[p] += amount
            touched[0] += 1
            touched[touched[0]] = row * 2**32 + p


@kernel
def margin_pass(
    order: Longs,
    offsets: Ints,
    rows: Longs,
    ids: Ints,
    values: Float32s,
    gold: Ints,
    importance: Float32s,
    heads: Longs,
    labels: Ints,
    table: Float32s,
    transitions: Floats,
    scores: Floats,
    work: Floats,
    path: Ints,
    delta: Floats,
    touched: Longs,
    companion: Floats,
    rule: int,
    setting: float,
    error_sensitive: bool,
    clock: int,
) -> float:
    """Move toward the gold path of each sequence that Viterbi gets wrong, and return the loss.

    With delta = the gold path's features - the predicted path's, and cost = its lead + a margin:
      PERCEPTRON  w += delta                      PA_I   w += min(c, cost / |delta|^2) delta
      PA          w += cost / |delta|^2 delta     PA_II  w += cost / (|delta|^2 + 1 / 2c) delta
      AROW        w += cost / (gamma + delta . var delta) var delta;  1 / var += delta^2 / gamma
    `setting` is c or gamma. `companion` is var, or else the sum of clock * update, for averaging.
    """
    width = table.shape[1]
    first_transition, loss = len(table) - width - 2, 0.0
    bounds = path[len(path) - 2 :]
    for s in order:
        first, count = offsets[s], offsets[s + 1] - offsets[s]
        bounds[0], bounds[1], clock = 0, count, clock + 1
        state_scores(table, rows[first : first + count + 1], ids, values, scores)
        fill_path(scores, transitions, bounds, work, path)
        errors, lead, touched[0] = 0, 0.0, 0
        for t in range(count):
            errors += path[t] != gold[first + t]
        for side in range(2 if errors else 0):
            tags, sign = (path, -1.0) if side else (gold[first:], 1.0)
            for t in range(count):
                lead -= sign * (
                    scores[t, tags[t]] + (transitions[tags[t - 1], tags[t]] if t else 0)
                )
                if t:
                    _note(
                        first_transition + tags[t - 1], tags[t], sign, heads, labels, delta, touched
                    )
                if path[t] != gold[first + t]:
                    for e in range(rows[first + t], rows[first + t + 1]):
                        _note(ids[e], tags[t], sign * values[e], heads, labels, delta, touched)
        if not errors:
            continue

        # A parameter may be listed twice, so its entry is taken out of delta at the first visit.
        norm, changed = 0.0, 0
        amounts = delta[len(labels) :]
        for n in range(1, touched[0] + 1):
            p = touched[n] & 0xFFFFFFFF
            if delta[p] != 0:
                norm += delta[p] * delta[p] * (companion[p] if rule == AROW else 1.0)
                changed += 1
                touched[changed], amounts[changed], delta[p] = touched[n], delta[p], 0.0
        weight = np.float64(importance[s])
        cost = lead + (math.sqrt(errors) if error_sensitive else 1.0)
        if rule == PERCEPTRON:
            cost, rate = errors / count, 1.0
        elif rule == AROW:
            cost = lead + errors
            rate = cost / (setting + norm * weight * weight)
        else:
            rate = cost / (norm + 0.5 / setting if rule == PA_II else norm)
            rate = min(rate, setting) if rule == PA_I else rate
        loss += cost * weight
        for n in range(1, changed + 1):
            row, p, amount = touched[n] >> 32, touched[n] & 0xFFFFFFFF, amounts[n] * weight
            table[row, labels[p]] += rate * amount * (companion[p] if rule == AROW else 1.0)
            if row >= first_transition:
                transitions[row - first_transition, labels[p]] = table[row, labels[p]]
            if rule == AROW:
                companion[p] = 1 / (1 / companion[p] + amount * amount / setting)
            else:
                companion[p] += clock * rate * amount
    return loss


@step
def _descend(
    table: Pointer, width: int, row: int, heads: Pointer, labels: Pointer, by: Pointer, rate: float
) -> None:
    for p in range(heads[row], heads[row + 1]):
        table[row * width + labels[p]] -= rate * by[labels[p]]


@kernel
def sgd_pass(
    order: Longs,
    offsets: Ints,
    rows: Longs,
    ids: Ints,
    values: Float32s,
    gold: Ints,
    importance: Float32s,
    heads: Longs,
    labels: Ints,
    table: Float32s,
    steps: Floats,
    scores: Floats,
    work: Floats,
    bounds: Ints,
    flags: Bools,
    scratch: Floats,
    rate: float,
    shrink: float,
    clock: int,
) -> float:
    """Stochastic gradient descent with L2, whose step is rate / (1 + rate * shrink * clock).

    The weights are decay * table, so that shrinking them all costs one multiplication.
    slopes (longest + K + 1, K) is scratch space. Returns the summed negative log-likelihood.
    """
    width, weights = table.shape[1], pointer(table)
    first_transition, loss, decay = len(table) - width - 2, 0.0, 1.0
    head, label, logs, residuals = (
        pointer(heads),
        pointer(labels),
        pointer(scores),
        pointer(scratch),
    )
    transitions = shift(weights, first_transition * width)
    pairs = shift(residuals, scratch.size - width * width)
    for n in range(len(order)):
        first, count = offsets[order[n]], offsets[order[n] + 1] - offsets[order[n]]
        eta = rate / (1 + rate * shrink * (clock + n))
        decay *= max(1 - eta * shrink, 1e-3)
        state_scores(table, rows[first : first + count + 1], ids, values, scores)
        for cell in range(count * width):
            logs[cell] *= decay
        peak = -np.inf
        for cell in range(width * width):
            peak = max(peak, transitions[cell])
        for cell in range(width * width):
            pointer(steps)[cell] = math.exp(max(decay * (transitions[cell] - peak), -100.0))
        bounds[0], bounds[1], none = 0, count, bounds[:0]
        flat = scratch[0]  # It is written on through the later rows.
        fill_marginals(scores, steps, bounds, work, flags, 1.0, flags, none, none, none, flat)
        truth, weight = shift(pointer(gold), first), importance[order[n]]
        loss += weight * subtract_observed_pairs(work, count, width, truth, pairs)

        gain = eta / decay * weight
        for t in range(count):
            by = shift(residuals, t * width)
            by[truth[t]] -= 1
            for e in range(rows[first + t], rows[first + t + 1]):
                _descend(weights, width, ids[e], head, label, by, gain * values[e])
        for i in range(width):
            _descend(
                weights, width, first_transition + i, head, label, shift(pairs, i * width), gain
            )
        if decay < 1e-6 or n + 1 == len(order):
            for row in range(len(table)):
                for p in range(head[row], head[row + 1]):
                    weights[row * width + label[p]] *= decay
            decay = 1.0
    return loss
