"""The default search under Consistency: whole mentions and groups of them change label."""

import numpy as np

from farfield._kernels.arrays import Bools, Ints
from farfield._kernels.mentions import Ledger, settle
from farfield.constraints.consistency import LONGEST_NAME, Consistency, open_ledger, repeated_runs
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
    for _ in range(_ROUNDS):
        cuts, firsts, ends = _groups(ledger, *tags.spans(path, lattice.offsets)[:2])
        untroubled[batch.bounds.searchsorted(firsts, "right") - 1] = False
        scores, transitions = lattice.scores, lattice.transitions
        if not settle(ledger, scores, transitions, tags.spelling, path, cuts, firsts, ends, spare):
            break
    return path, untroubled


def _groups(ledger: Ledger, firsts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
    """Disputed mentions as groups: those that share words, those that are identical, each alone."""
    grams, counts = ledger[:2]
    lengths = ends - firsts
    mentions = (lengths <= LONGEST_NAME).nonzero()[0]
    mentions = np.repeat(mentions, lengths[mentions])
    tokens = firsts[mentions] + np.arange(len(mentions)) - mentions.searchsorted(mentions)
    fits = np.arange(LONGEST_NAME) < (ends[mentions] - tokens)[:, None]
    rows, sizes = (fits & (grams[tokens] >= 0)).nonzero()
    mentions, keys = mentions[rows], grams[tokens[rows], sizes].astype(np.int64)
    held = counts[keys]
    disputed = held[:, 0].any(axis=1) & (held.any(axis=1).sum(axis=1) > 1)
    whole = disputed & (sizes + 1 == lengths[mentions])
    groups = np.concatenate(
        [keys[disputed], keys[whole] + len(counts), mentions[disputed] + 2 * len(counts)]
    )
    members = np.concatenate([mentions[disputed], mentions[whole], mentions[disputed]])
    groups, members = np.divmod(np.unique(groups * len(firsts) + members), max(len(firsts), 1))
    cuts = np.diff(groups, prepend=-1, append=-2).nonzero()[0].astype(np.int32)
    return cuts, firsts[members], ends[members]
