"""Choosing, for a change that agreement made, a reason that the document bears out."""

from collections.abc import Sequence

import numpy as np

from farfield._kernels.arrays import Floats, Ints, Longs
from farfield.constraints.agreement.relations import Relations, capitals
from farfield.constraints.base import Violation
from farfield.constraints.links import beyond, evidence_spans, first_and_last, repeated_words
from farfield.core.batch import Batch
from farfield.core.labels import TagSet

# The reason is that of the first kind that has a witness outside the run.
_ALIKE, _UNLIKE, _NEIGHBOUR, _NONE = range(4)
_OTHER_WORDINGS = {
    _UNLIKE: "the scores of related words favour {}",
    _NEIGHBOUR: "the name beside it changed",
    _NONE: "its own words suggest {}",
}


def reasons(
    batch: Batch,
    tags: TagSet,
    path: Ints,
    runs: tuple[Ints, Ints],
    related: Relations,
    wordings: Sequence[str],
    rows: Longs,
    gains: Floats,
) -> list[Violation]:
    """For each run, the relation that did most for its new tags, among those with a witness.

    rows (n,): the related tokens within the runs. gains (n, R + 1): what each relation, and then
    `also_small`, did for each one's new tag. A witness is a relative that has the new label.
    """
    firsts, ends = runs
    label_ids = tags.label_ids.take(path) + 1
    row, relation = (gains > 0).nonzero()
    order = np.argsort(gains[row, relation], kind="stable")
    row, relation = rows[row[order]], relation[order]
    run = firsts.searchsorted(related.tokens[row], "right") - 1

    kinds, shown = np.full(len(firsts), _NONE), np.full((len(firsts), 2), -1)
    chosen, labels = np.zeros(len(firsts), np.int64), label_ids[firsts]
    for kind, told_apart in (_ALIKE, label_ids), (_UNLIKE, np.zeros_like(label_ids)):
        if len(row) and (kinds == _NONE).any():
            found = _relatives(batch, related, told_apart, row, relation)
            # They are in order of gain, so a run's best is assigned last.
            witnessed = beyond(found, firsts[run], ends[run]).any(axis=1)
            best = (witnessed & (kinds[run] == _NONE)).nonzero()[0]
            own = run[best]
            kinds[own], shown[own], chosen[own] = kind, found[best], relation[best]
            labels[own] = label_ids[related.tokens[row[best]]]
    touching = (ends[:-1] == firsts[1:]).nonzero()[0]
    for own, token in (touching, ends[touching]), (touching + 1, ends[touching] - 1):
        open_ = kinds[own] == _NONE
        kinds[own[open_]], shown[own[open_], 0] = _NEIGHBOUR, token[open_]

    names = ["no name", *tags.labels]
    wordings = [*wordings, "it also occurs without a capital"]
    evidence = evidence_spans(batch, tags, path, shown, firsts, ends)
    return [
        Violation(_OTHER_WORDINGS.get(kind, wordings[r]).format(names[label]), evidence=spans)
        for kind, r, label, spans in zip(
            kinds.tolist(), chosen.tolist(), labels.tolist(), evidence, strict=True
        )
    ]


def _relatives(
    batch: Batch, related: Relations, label_ids: Ints, rows: Longs, relations: Longs
) -> Longs:
    """(n, 2): the first and last relative with the same label, of each row under its relation."""
    own, width = label_ids.take(related.tokens), int(label_ids.max()) + 1
    small = relations == len(related.takes)
    groups = np.where(small, -1, related.takes[np.where(small, 0, relations), rows])
    found = first_and_last(related.tokens, related.gives, own, groups, own[rows], width)
    if small.any():
        words, tokens = batch.memo(repeated_words)[0], (~batch.memo(capitals)).nonzero()[0]
        wanted = words[related.tokens[rows[small]]]
        anything = np.zeros(len(tokens), np.int32)
        found[small] = first_and_last(tokens, words[None, tokens], anything, wanted, wanted * 0, 1)
    return found
