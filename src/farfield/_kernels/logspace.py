"""Forward-backward in logs, for one sequence: slow, but right over any range of scores."""

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints


def forward(scores: Floats, transitions: Floats) -> Floats:
    """alpha[t, j] = scores[t, j] + logsumexp over i of alpha[t - 1, i] + transitions[i, j]"""
    alpha = scores.copy()
    for t in range(1, len(scores)):
        alpha[t] += np.logaddexp.reduce(alpha[t - 1, :, None] + transitions, axis=0)
    return alpha


def _sweeps(scores: Floats, transitions: Floats) -> tuple[Floats, Floats, Floats, float]:
    """The scores with each row's best at 0, the sums up to and from each state, and log Z.

    Both sums include the state's own score. Where no path exists, log Z is given as +inf.
    """
    scores = scores - np.maximum(scores.max(axis=1, keepdims=True), -1e300)
    alpha, beta = forward(scores, transitions), forward(scores[::-1], transitions.T)[::-1]
    total = float(np.logaddexp.reduce(alpha[-1]))
    return scores, alpha, beta, total if total > -np.inf else np.inf


def marginals(scores: Floats, transitions: Floats) -> Floats:
    scores, alpha, beta, total = _sweeps(scores, transitions)
    if total == np.inf:
        return np.zeros_like(scores)
    logs = alpha + beta - np.where(scores > -np.inf, scores, 0)
    found: Floats = np.exp(logs - logs.max(axis=1, keepdims=True))
    found /= found.sum(axis=1, keepdims=True)
    return found


def span_probabilities(
    scores: Floats, transitions: Floats, continues: Bools, path: Ints, firsts: Ints, ends: Ints
) -> Floats:
    scores, alpha, beta, total = _sweeps(scores, transitions)
    breaks = np.where(continues, -np.inf, transitions)
    logs = np.zeros(len(firsts))
    for n, (first, end) in enumerate(zip(firsts.tolist(), ends.tolist(), strict=True)):
        tags = path[first:end]
        logs[n] = scores[np.arange(first, end), tags].sum() + transitions[tags[:-1], tags[1:]].sum()
        if first:
            logs[n] += np.logaddexp.reduce(alpha[first - 1] + breaks[:, tags[0]])
        if end < len(scores):
            logs[n] += np.logaddexp.reduce(breaks[tags[-1]] + beta[end])
    return np.exp(np.minimum(logs - total, 0))
