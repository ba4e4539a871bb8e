"""The default search under Consistency: whole mentions and groups of them change label."""

import numpy as np

from farfield._kernels.arrays import Bools, Ints
from farfield._kernels.mentions import Ledger, disputes, settle
from farfield.constraints.consistency import Consistency, open_ledger, repeated_runs
from farfield.core.batch import Batch
from farfield.core.lattice import Lattice, tags_of

_ROUNDS = 8


def settled(rule: Consistency, lattice: Lattice, batch: Batch, start: Ints) -> tuple[Ints, Bools]:
    """A path that scores no less than `start`, and the documents (D,) in which it broke no rule.

    Only mentions whose words carry two labels are visited.
    """
    tags, path = tags_of(lattice), start.copy()
    ledger, _ = open_ledger(rule, tags, lattice.offsets, batch.memo(repeated_runs), path)
    untroubled = np.ones(len(batch.documents), np.bool_)
    spare = np.empty_like(path)
    scores, transitions, stirred = lattice.scores, lattice.transitions, untroubled.copy()
    for _ in range(_ROUNDS):
        firsts, ends, _ = tags.spans(path, lattice.offsets)
        open_ = stirred[batch.bounds.searchsorted(firsts, "right") - 1]
        cuts, firsts, ends = _groups(ledger, firsts[open_], ends[open_])
        untroubled[batch.bounds.searchsorted(firsts, "right") - 1] = False
        before = path.copy()
        if not settle(ledger, scores, transitions, tags.spelling, path, cuts, firsts, ends, spare):
            break
        stirred = np.diff((path != before).nonzero()[0].searchsorted(batch.bounds)) > 0
    return path, untroubled


def _groups(ledger: Ledger, firsts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
    """Disputed mentions as groups: those that share words, those that are identical, each alone."""
    found = np.empty((len(firsts), 3), np.int64)
    while (count := disputes(ledger, firsts, ends, found)) > len(found):
        found = np.empty((count, 3), np.int64)
    keys, mentions, whole = found[:count].T
    grams = len(ledger[1])
    groups = np.concatenate([keys, keys[whole > 0] + grams, mentions + 2 * grams])
    members = np.concatenate([mentions, mentions[whole > 0], mentions])
    groups, members = np.divmod(np.unique(groups * len(firsts) + members), max(len(firsts), 1))
    cuts = np.diff(groups, prepend=-1, append=-2).nonzero()[0].astype(np.int32)
    return cuts, firsts[members], ends[members]
