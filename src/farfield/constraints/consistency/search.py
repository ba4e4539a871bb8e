"""The default search under Consistency: whole mentions and groups of them change label."""

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield._kernels.mentions import MentionCounts, find_conflicts, relabel_groups
from farfield.constraints.links import mention_counts
from farfield.core.lattice import Lattice, tags_of

_ROUNDS = 8


def relabel_conflicts(
    ngrams: Ints,
    log_thetas: Floats,
    lattice: Lattice,
    bounds: Ints,
    start: Ints,
    budget: int | None,
) -> tuple[Ints, Bools]:
    """A path that scores no less than `start`, and the documents (D,) in which it broke no rule.

    Only mentions whose words carry two labels are visited, in at most `budget` groups.
    """
    tags, path = tags_of(lattice), start.copy()
    mentions, _ = mention_counts(ngrams, log_thetas, tags, lattice.offsets, path)
    consistent = np.ones(len(bounds) - 1, np.bool_)
    spare = np.empty_like(path)
    scores, transitions, changed = lattice.scores, lattice.transitions, consistent.copy()
    for _ in range(_ROUNDS):
        firsts, ends, _ = tags.spans(path, lattice.offsets)
        open_ = changed[bounds.searchsorted(firsts, "right") - 1]
        cuts, firsts, ends = _groups(mentions, firsts[open_], ends[open_])
        consistent[bounds.searchsorted(firsts, "right") - 1] = False
        if budget is not None:
            cuts = cuts[: budget + 1]
            budget -= max(len(cuts) - 1, 0)
        before = path.copy()
        if not relabel_groups(
            mentions, scores, transitions, tags.spelling, path, cuts, firsts, ends, spare
        ):
            break
        changed = np.diff((path != before).nonzero()[0].searchsorted(bounds)) > 0
    return path, consistent


def _groups(counts: MentionCounts, firsts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
    """Conflicting mentions, grouped: those that share words, identical ones, and each alone."""
    found = np.empty((len(firsts), 3), np.int64)
    while (count := find_conflicts(counts, firsts, ends, found)) > len(found):
        found = np.empty((count, 3), np.int64)
    keys, mentions, whole = found[:count].T
    ngrams = len(counts[1])
    groups = np.concatenate([keys, keys[whole > 0] + ngrams, mentions + 2 * ngrams])
    members = np.concatenate([mentions, mentions[whole > 0], mentions])
    groups, members = np.divmod(np.unique(groups * len(firsts) + members), max(len(firsts), 1))
    cuts = np.diff(groups, prepend=-1, append=-2).nonzero()[0].astype(np.int32)
    return cuts, firsts[members], ends[members]
