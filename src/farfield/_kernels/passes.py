"""What the two searches share: score a pass's path, and track the rules that it breaks.

US 6,965,861, claims 13 and 14. A pass leaves out the losses of untracked rules, so its best score
is an upper bound, and a path that loses nothing under them is the best of all.
"""

from farfield._kernels.counters import ENDLESS, LOSS, TALLY, Counters, count_entries
from farfield._kernels.jit import step
from farfield._kernels.vectors import Pointer
from farfield._kernels.workspace import Workspace

EXACT, UNPROVEN, IMPOSSIBLE = 0, 1, 2

# FROM_VITERBI promises that the starting path is best if the losses are left out. BEAM tracks
# every rule, and thins the states where the other modes give up.
FROM_VITERBI, FROM_ANY, BEAM = 0, 1, 2

NO_RULE = -1


@step
def keep_better(
    c: Counters,
    space: Workspace,
    scores: Pointer,
    transitions: Pointer,
    cuts: Pointer,
    length: int,
    rival: Pointer,
    path: Pointer,
    best: float,
) -> float:
    """Tally `rival`, and copy it to `path` if it scores above `best`. Returns the higher score."""
    score = count_entries(c, cuts, rival, length, space.tallies)
    for t in range(length):
        score += scores[t * c.tags + rival[t]]
        score += 0.0 if cuts[t] else transitions[rival[t - 1] * c.tags + rival[t]]
    if score <= best:
        return best
    for t in range(length):
        path[t] = rival[t]
    return score


@step
def track(size: int, tallies: Pointer, tracked: Pointer, every: bool) -> bool:
    """Add to a list that ends in NO_RULE the rules under which a path lost. Were any new?"""
    grew = False
    for r in range(size):
        if every | (tallies[r * TALLY + LOSS] < 0.0):
            k = 0
            while (tracked[k] != NO_RULE) & (tracked[k] != r):
                k += 1
            if tracked[k] == NO_RULE:
                tracked[k], tracked[k + 1], grew = r, NO_RULE, True
    return grew


@step
def fill_steps(c: Counters, space: Workspace, transitions: Pointer) -> None:
    """What each step scores if no rule loses anything: forward by [i, j], backward by [j, i]."""
    side, table = c.tags + 1, 0
    while c.zones[table // 2] < ENDLESS:
        for cell in range(side * side):
            i, j = cell // side, cell % side
            score = c.rewards[table * side * side + cell]
            if (table % 2 == 0) & (i < c.tags) & (j < c.tags):
                score += transitions[i * c.tags + j]
            space.forward_steps[(table * side + i) * side + j] = score
            space.backward_steps[(table * side + j) * side + i] = score
        table += 1
