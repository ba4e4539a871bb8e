"""Exact inference on a lattice: the best path and the marginals."""

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield._kernels.jit import kernel


@kernel
def viterbi(scores: Floats, transitions: Floats, offsets: Ints) -> Ints:
    """The best path (T,) through each sequence. Ties go to the lowest label."""
    length, width = scores.shape
    best = scores.copy()
    path = np.zeros(length, np.int32)
    for s in range(len(offsets) - 1):
        first, end = offsets[s], offsets[s + 1]
        for t in range(first + 1, end):
            for j in range(width):
                top = -np.inf
                for i in range(width):
                    top = max(top, best[t - 1, i] + transitions[i, j])
                best[t, j] += top
        for t in range(end - 1, first - 1, -1):
            top = -np.inf
            for i in range(width):
                value = best[t, i] + (transitions[i, path[t + 1]] if t + 1 < end else 0.0)
                if value > top:
                    top, path[t] = value, i
    return path


@kernel
def marginals(scores: Floats, transitions: Floats, offsets: Ints) -> Floats:
    """P(label at t) as (T, K)."""
    length, width = scores.shape
    steps = np.exp(transitions - transitions.max())
    states = np.empty((length, width))
    alpha = np.empty((length, width))
    for s in range(len(offsets) - 1):
        first, end = offsets[s], offsets[s + 1]
        for t in range(first, end):
            states[t] = np.exp(scores[t] - scores[t].max())
            alpha[t] = states[t] if t == first else (alpha[t - 1] @ steps) * states[t]
            alpha[t] /= alpha[t].sum()
        beta = np.ones(width)
        for t in range(end - 1, first - 1, -1):
            alpha[t] *= beta
            alpha[t] /= alpha[t].sum()
            beta = steps @ (beta * states[t])
            beta /= beta.sum()
    return alpha
