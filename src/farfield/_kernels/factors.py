"""Factors that Python works out, remembered so that the sampler need not ask twice.

A scorer's factor depends only on the tokens with the tags that it sees. Its key is a hash of
those, the exclusive or of a number for each (position, tag) that has come or gone since the start.
A Markov chain keeps coming back to the same few keys.

Factors is (seen, bounds, keys, logs, known_keys, known_logs), for S scorers:

seen (S, K): the tags that each sees. bounds (S,): the most that its log factor can be.
keys, logs (S,): its key and log factor on the present path.
known_keys, known_logs: an open hash table, a power of two in size and never full. 0 is no key.
"""

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints, Longs, long
from farfield._kernels.jit import step

Factors = tuple[Bools, Floats, Longs, Floats, Longs, Floats]

# The entries of a question: the factor that is not known, and where its answer belongs.
OPTION, SCORER, KEY, SLOT = range(4)
NONE, UNKNOWN = -1, -2


@step
def mixed(number: int) -> int:
    """The output function of SplitMix64."""
    z = np.uint64(number)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return long(z ^ (z >> np.uint64(31)))


@step
def _key_after(factors: Factors, s: int, path: Ints, first: int, end: int, tags: Ints) -> int:
    seen, key = factors[0], factors[2][s]
    for t in range(first, end):
        for tag in (path[t], tags[t - first]):
            if seen[s, tag]:
                key ^= mixed((t + 1) * seen.shape[1] + long(tag))
    return int(key)


@step
def _slot(known_keys: Longs, key: int) -> int:
    slot = key & (len(known_keys) - 1)
    while known_keys[slot] != 0 and known_keys[slot] != key:
        slot = (slot + 1) & (len(known_keys) - 1)
    return slot


@step
def slack_of(factors: Factors, weight: float) -> float:
    """The most that the log factors could still rise."""
    total = 0.0
    for s in range(len(factors[1])):
        total += factors[1][s] - factors[3][s]
    return max(weight * total, 0.0)


@step
def choose(
    factors: Factors,
    weight: float,
    path: Ints,
    first: int,
    end: int,
    options: Ints,
    gains: Floats,
    question: Longs,
) -> int:
    """The option for path[first:end] whose gain, with the weighted factors, is highest and above 0.

    The keys and logs then move on to it. Otherwise this gives NONE or, with `question` filled in,
    UNKNOWN.
    """
    _, bounds, keys, logs, known_keys, known_logs = factors
    best, choice = 0.0, NONE
    for n in range(len(gains)):
        total, missing = gains[n], -1
        for s in range(len(keys)):
            key = _key_after(factors, s, path, first, end, options[n])
            if key != keys[s]:
                slot = _slot(known_keys, key)
                if known_keys[slot] == 0:
                    missing = s
                    question[KEY], question[SLOT] = key, slot
                total += weight * ((bounds[s] if missing == s else known_logs[slot]) - logs[s])
        if total > best:
            if missing >= 0:
                question[OPTION], question[SCORER] = n, missing
                return UNKNOWN
            best, choice = total, n
    for s in range(len(keys) if choice >= 0 else 0):
        key = _key_after(factors, s, path, first, end, options[choice])
        if key != keys[s]:
            keys[s], logs[s] = key, known_logs[_slot(known_keys, key)]
    return choice
