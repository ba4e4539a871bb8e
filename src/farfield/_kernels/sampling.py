"""Gibbs sweeps over a lattice, under factors on pairs of mentions and constraints in Python.

A draw from p^(1/temperature) is the argmax of log p + temperature * Gumbel noise. So an option
can win only if its perturbed gain, plus all that the other constraints could still give (their
`slack`), is positive. Only then are their factors looked up, and Python asked for those not yet
known, so the draw stays exact.
"""

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints, Longs, long
from farfield._kernels.factors import UNKNOWN, Factors, choose, mixed, slack_of
from farfield._kernels.jit import kernel, step
from farfield._kernels.mentions import MentionCounts, count_mentions, rewrite

LONGEST_BLOCK = 48
# Options this many temperatures behind have less than one chance in a million.
_HOPELESS = 14.0

# WAITING is the number of options that wait for an answer from Python.
SWEEP, POSITION, END, RANDOM, WAITING = range(5)


@step
def _uniform(state: Longs) -> float:
    """SplitMix64, as a number strictly between 0 and 1."""
    state[RANDOM] += 0x1E3779B97F4A7C15
    return (float(np.uint64(mixed(state[RANDOM])) >> np.uint64(12)) + 0.5) / 2.0**52


@step
def _gumbel(state: Longs) -> float:
    return float(-np.log(-np.log(_uniform(state))))


@step
def _draw_block(
    scores: Floats,
    transitions: Floats,
    heads: Bools,
    path: Ints,
    temperature: float,
    state: Longs,
    sums: Floats,
    tags: Ints,
) -> None:
    """Draw tags for the block in `state` from the lattice alone, given the tags on both sides.

    With c for the temperature:
    sums[n, j] = score[n, j] + c * log sum over i of exp((sums[n - 1, i] + step[i, j]) / c)
    """
    first, end, width = state[POSITION], state[END], scores.shape[1]
    for n in range(end - first):
        for j in range(width):
            top = 0.0 if heads[first] else transitions[path[first - 1], j]
            if n > 0:
                top, second = -np.inf, -np.inf
                for i in range(width):
                    value = sums[n - 1, i] + transitions[i, j]
                    second = max(second, min(top, value))
                    top = max(top, value)
                if second > top - _HOPELESS * temperature:
                    total = 0.0
                    for i in range(width):
                        behind = (sums[n - 1, i] + transitions[i, j] - top) / temperature
                        if behind > -_HOPELESS:
                            total += np.exp(behind)
                    top += temperature * np.log(total)
            sums[n, j] = top + scores[first + n, j]
    after = -1 if heads[end] else path[end]
    for n in range(end - first - 1, -1, -1):
        top, best = -np.inf, -np.inf
        for i in range(width):
            sums[n, i] += 0.0 if after < 0 else transitions[i, after]
            top = max(top, sums[n, i])
        for i in range(width):
            if sums[n, i] >= top - _HOPELESS * temperature:
                value = sums[n, i] + temperature * _gumbel(state)
                if value > best:
                    best, tags[n] = value, i
        after = tags[n]


@kernel
def sweep(
    mentions: MentionCounts,
    scores: Floats,
    transitions: Floats,
    path: Ints,
    temperatures: Floats,
    blocks: Bools,
    factors: Factors,
    weight: float,
    state: Longs,
    sums: Floats,
    options: Ints,
    gains: Floats,
    question: Longs,
) -> bool:
    """Run the sweeps from where `state` stands, one for each temperature in `temperatures`.

    A sweep redraws each token in order or, where `blocks` says so, runs of random length, which
    are accepted by the Metropolis rule. This returns True early, with a `question` about one of
    the `options` (K, LONGEST_BLOCK) for tokens state[POSITION] to state[END], if it needs a factor.
    """
    label_ids, heads, length, width = mentions[4], mentions[6], len(path), scores.shape[1]
    linked, margin = len(mentions[1]) > 0, slack_of(factors, weight)
    while state[SWEEP] < len(temperatures):
        temperature, t = temperatures[state[SWEEP]], state[END]
        by_block = blocks[state[SWEEP]]
        while t < length or state[WAITING]:
            count, end, reach = 0, t + 1, margin
            waiting = state[WAITING] > 0
            if waiting:
                t, end, count, state[WAITING] = state[POSITION], state[END], state[WAITING], 0
            elif by_block:
                # Short blocks are accepted most often, but a long span moves only in a long one.
                limit = t + 1 + int(_uniform(state) ** 3 * LONGEST_BLOCK)
                while end < limit and not heads[end]:
                    end += 1
                state[POSITION], state[END] = t, end
                _draw_block(scores, transitions, heads, path, temperature, state, sums, options[0])
                for n in range(end - t):
                    if options[0, n] != path[t + n]:
                        count = 1
                gains[0] = -temperature * np.log(_uniform(state))
            else:
                own = path[t]
                before = -1 if heads[t] else path[t - 1]
                after = -1 if heads[end] else path[end]
                for k in range(width):
                    gains[k] = scores[t, k]
                    gains[k] += 0.0 if before < 0 else transitions[before, k]
                    gains[k] += 0.0 if after < 0 else transitions[k, after]
                kept = gains[own]
                if (
                    linked
                    and max(
                        label_ids[path[max(t - 1, 0)]],
                        label_ids[own],
                        label_ids[path[end % length]],
                    )
                    >= 0
                ):
                    reach -= count_mentions(mentions, path, t - 1, end + 1, long(-1))
                    count_mentions(mentions, path, t - 1, end + 1, long(1))
                for k in range(width):
                    if k != own and gains[k] - kept + reach > -_HOPELESS * temperature:
                        options[count, 0], gains[count] = k, gains[k] - kept
                        count += 1
                if count:
                    noise = _gumbel(state)
                    for n in range(count):
                        gains[n] += temperature * (_gumbel(state) - noise)
            for n in range(count if linked and not waiting else 0):
                if by_block or gains[n] + reach > 0:
                    gains[n] += rewrite(mentions, path, t, end, options[n])
                    rewrite(mentions, path, t, end, options[n])
                else:
                    gains[n] = -np.inf
            if count:
                best = choose(factors, weight, path, t, end, options, gains[:count], question)
                if best == UNKNOWN:
                    state[POSITION], state[END], state[WAITING] = t, end, count
                    return True
                if best >= 0:
                    rewrite(mentions, path, t, end, options[best])
                    margin = slack_of(factors, weight)
            t = end
        state[SWEEP] += 1
        state[END] = 0
    return False
