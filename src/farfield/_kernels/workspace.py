"""The states of a search under re-entry rules: where they are kept, found again and thinned."""

from typing import Any, NamedTuple

import numpy as np

from farfield._kernels.arrays import long
from farfield._kernels.counters import TALLY, Counters
from farfield._kernels.jit import step
from farfield._kernels.vectors import DOUBLE_LANES, pointer, shift

# A state's `values`. SCORE leaves out its own position; BOUND is the best total it could reach.
SCORE, BOUND = 0, 1
# A state's `links`. The entry counts are packed into the words from KEY on.
TAG, PARENT, SLOT, KEY = 0, 1, 2, 3
# A tag's front is a count and then that many states of this position, none dominated by another.
FRONT = 16
# Of the counts of the rules that expansion.py tracks.
MOST_COMBINATIONS = 256


class Workspace(NamedTuple):
    """Scratch space for a search, which gives up once stop[0] is set. Kernels see pointers.

    It holds `states` in all and twice `width` at a position. `words` has an item for each word of
    a key: a tuple's length is known when compiling, so the usual single word costs no loop.
    """

    states: int
    width: int
    slot_mask: int
    words: tuple[int, ...]
    values: Any
    links: Any
    slots: Any
    fronts: Any
    spare: Any
    forward_steps: Any
    backward_steps: Any
    ahead: Any
    trial: Any
    tallies: Any
    tracked: Any
    stop: Any


def make_workspace(
    counters: Counters, words: int, length: int, states: int, width: int
) -> Workspace:
    """A workspace for at least a greedy pass over `length` positions."""
    side = counters.tags + 1
    states, layer = max(states, length + 1) + 2 * (width + side), 2 * width + side
    slots, links = 2 << layer.bit_length(), (KEY + words) * states
    if not width:
        # The expansion keeps only its moves there, and a large array is slow to come by.
        links = min(links, side * side * (side + DOUBLE_LANES + MOST_COMBINATIONS))
    return Workspace(
        states,
        width,
        slots - 1,
        (0,) * words,
        np.empty(2 * states),
        np.empty(links, np.int64),
        np.empty(slots, np.int32),
        np.empty(side * FRONT, np.int64),
        np.empty(layer + DOUBLE_LANES),
        np.empty(counters.rewards.shape),
        np.empty(counters.rewards.size + DOUBLE_LANES),
        np.empty((length + 2) * side + DOUBLE_LANES),
        np.empty(length, np.int32),
        np.empty(counters.size * TALLY),
        np.empty(counters.size + 1, np.int64),
        np.zeros(1, np.int64),
    )


@step
def pointed_workspace(space: Workspace) -> Workspace:
    return Workspace(
        space.states,
        space.width,
        space.slot_mask,
        space.words,
        pointer(space.values),
        pointer(space.links),
        pointer(space.slots),
        pointer(space.fronts),
        pointer(space.spare),
        pointer(space.forward_steps),
        pointer(space.backward_steps),
        pointer(space.ahead),
        pointer(space.trial),
        pointer(space.tallies),
        pointer(space.tracked),
        pointer(space.stop),
    )


@step
def find(space: Workspace, low: int, new: int) -> int:
    """The state from `low` on that equals state `new`; failing that `new`, now in the table."""
    size = KEY + len(space.words)
    own = shift(space.links, new * size)
    code = own[TAG]
    for word in range(KEY, size):
        code = (code ^ (code >> 29) ^ (own[word] << 7) ^ own[word]) * 0x2545F4914F6CDD1D
    slot = code >> 36
    while True:
        slot = (slot + 1) & space.slot_mask
        number = long(space.slots[slot])
        other = shift(space.links, number * size)
        # A slot is in use only if its state points back at it, so the table is never cleared.
        if number < low or number >= new or other[SLOT] != slot:
            space.slots[slot], own[SLOT] = new, slot
            return new
        same = other[TAG] == own[TAG]
        for word in range(KEY, size):
            same &= other[word] == own[word]
        if same:
            return number


@step
def dominated(space: Workspace, ordered: int, new: int, bound: float) -> bool:
    """Whether a state in the front scores no less than `new` and has no higher count.

    If none does, those that `new` dominates are struck out.
    """
    size = KEY + len(space.words)
    own = shift(space.links, new * size)
    front, n = shift(space.fronts, own[TAG] * FRONT), 1
    while n <= front[0]:
        other, values = shift(space.links, front[n] * size), shift(space.values, 2 * front[n])
        differ = other[KEY] ^ own[KEY]
        comparable = differ & ~ordered == 0
        for word in range(KEY + 1, size):
            comparable &= other[word] == own[word]
        if comparable & (differ & other[KEY] == 0) & (values[BOUND] >= bound):
            return True
        if comparable & (differ & own[KEY] == 0) & (values[BOUND] <= bound):
            values[BOUND], front[n] = -np.inf, front[front[0]]
            front[0] -= 1
        else:
            n += 1
    return False


@step
def keep_best(space: Workspace, low: int, end: int) -> float:
    """Keep the `width` best states from `low` on. Returns the best bound of the others."""
    values, bounds, size = space.values, space.spare, KEY + len(space.words)
    for n in range(low, end):
        bounds[n - low] = values[2 * n + BOUND]
    first, last = 0, end - low - 1
    while first < last:  # quickselect
        pivot, left, right = bounds[space.width], first, last
        while left <= right:
            while bounds[left] > pivot:
                left += 1
            while bounds[right] < pivot:
                right -= 1
            if left <= right:
                bounds[left], bounds[right] = bounds[right], bounds[left]
                left, right = left + 1, right - 1
        first, last = left if right < space.width else first, right if space.width < left else last
    limit, ties, kept = bounds[space.width], 0, low
    for n in range(space.width):
        ties += bounds[n] == limit
    for n in range(low, end):
        bound = values[2 * n + BOUND]
        ties -= bound == limit
        if (bound > limit) | ((bound == limit) & (ties >= 0)):
            values[2 * kept + SCORE], values[2 * kept + BOUND] = values[2 * n + SCORE], bound
            for field in range(size):
                space.links[kept * size + field] = space.links[n * size + field]
            find(space, low, kept)
            kept += 1
    return limit  # type: ignore[no-any-return]
