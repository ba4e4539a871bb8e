"""Gibbs sweeps over a lattice, under factors on pairs of mentions and constraints in Python.

A draw from p^(1/temperature) is the argmax of log p + temperature * Gumbel noise. So an option
can win only if its perturbed gain, plus all that the other constraints could still give (their
`slack`), is positive. Only then is Python asked, and the draw stays exact.
"""

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints, Longs, long
from farfield._kernels.jit import kernel, step
from farfield._kernels.mentions import MentionCounts, count_mentions, rewrite

LONGEST_BLOCK = 48
# Options this many temperatures behind have less than one chance in a million.
_HOPELESS = 14.0

SWEEP, POSITION, END, RANDOM = range(4)


@step
def _uniform(state: Longs) -> float:
    """SplitMix64, as a number strictly between 0 and 1."""
    state[RANDOM] += 0x1E3779B97F4A7C15
    z = np.uint64(state[RANDOM])
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (float((z ^ (z >> np.uint64(31))) >> np.uint64(12)) + 0.5) / 2.0**52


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
    slack: float,
    state: Longs,
    sums: Floats,
    options: Ints,
    gains: Floats,
) -> int:
    """Run the sweeps from where `state` stands, one for each temperature in `temperatures`.

    A sweep redraws each token in order or, where `blocks` says so, runs of random length, which
    are accepted by the Metropolis rule. A negative `slack` means no other constraints.
    Otherwise this returns early with the number of `options` (K, LONGEST_BLOCK) for tokens
    state[POSITION] to state[END], and their `gains`, for the caller to choose from. 0 means done.
    """
    label_ids, heads, length, width = mentions[4], mentions[6], len(path), scores.shape[1]
    linked, margin = len(mentions[1]) > 0, max(slack, 0.0)
    while state[SWEEP] < len(temperatures):
        temperature, t = temperatures[state[SWEEP]], state[END]
        by_block = blocks[state[SWEEP]]
        while t < length:
            count, end, reach = 0, t + 1, margin
            if by_block:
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
            best = 0
            for n in range(count):
                if linked and (by_block or gains[n] + reach > 0):
                    gains[n] += rewrite(mentions, path, t, end, options[n])
                    rewrite(mentions, path, t, end, options[n])
                elif linked:
                    gains[n] = -np.inf
                best = n if gains[n] > gains[best] else best
            if count and gains[best] + margin > 0:
                if slack >= 0:
                    state[POSITION], state[END] = t, end
                    return count
                rewrite(mentions, path, t, end, options[best])
            t = end
        state[SWEEP] += 1
        state[END] = 0
    return 0
