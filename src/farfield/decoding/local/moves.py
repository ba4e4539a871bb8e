"""From violations to the edits that may mend them, one at a time and in groups."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield.constraints.base import Mention, Scorer, ScoringContext
from farfield.core.document import Span
from farfield.core.lattice import marginals_of, tags_of
from farfield.decoding.local.edits import Edit, Editor, apart

_GROUPS = 12
_LABELS = 4


class Penalty(NamedTuple):
    """A violation in tokens. `cost` is what it takes off the score."""

    fault: Mention | None
    evidence: tuple[Mention, ...]
    cost: float

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return self.evidence if self.fault is None else (self.fault, *self.evidence)


def penalties(context: ScoringContext, scorer: Scorer, path: Ints) -> list[Penalty]:
    if not (violations := scorer.violations(path)):
        return []
    each = -scorer.log_factor(path) / (sum(violation.count for violation in violations) or 1)
    spans = {span for v in violations for span in (v.span, *v.evidence) if span is not None}
    mentions = _mentions(context, list(spans))
    return [
        Penalty(
            mentions.get(v.span),
            tuple(mentions[span] for span in v.evidence if span in mentions),
            each * v.count,
        )
        for v in violations
        if v.count
    ]


def _mentions(context: ScoringContext, spans: list[Span]) -> dict[Span | None, Mention]:
    """Each span that holds a token. A label that the lattice lacks counts as O."""
    firsts, ends = [span.start for span in spans], [span.end for span in spans]
    if context.batch is not None:
        tokens = context.batch.tokens[context.number]
        firsts = tokens.ends.searchsorted(firsts, "right").tolist()
        ends = tokens.starts.searchsorted(ends).tolist()
    labels = tags_of(context.lattice).labels
    return {
        span: (first, end, labels.index(span.label) if span.label in labels else -1)
        for span, first, end in zip(spans, firsts, ends, strict=True)
        if 0 <= first < end <= len(context.lattice)
    }


def single_edits(editor: Editor, mentions: Sequence[Mention], breadth: int) -> list[Edit]:
    """The edits at these places, best first: other edges, another label, or no span at all."""
    label_ids = [
        label_id for label_id, _ in Counter(mention[2] for mention in mentions).most_common(_LABELS)
    ]
    found: list[Edit | None] = []
    for first, end, label_id in mentions:
        stretch = first, end
        if nearby := editor.alternatives(stretch, breadth):
            found += nearby
        # Fewer than were asked for means that there are no more.
        if len(nearby) >= breadth:
            found.append(editor.removing(stretch, label_id))
            found += [editor.assigning(stretch, other) for other in {-1, label_id, *label_ids}]
    return sorted({edit[1:]: edit for edit in found if edit}.values(), reverse=True)


def group_moves(editor: Editor, scorer: Scorer, found: Sequence[Penalty]) -> Iterator[list[Edit]]:
    """Edits that may only pay when they are made together."""
    costs: dict[Mention, float] = {}
    for penalty in found:
        if penalty.fault:
            costs[penalty.fault] = costs.get(penalty.fault, 0.0) + penalty.cost
    mends = [(_mend(editor, mention), cost) for mention, cost in costs.items()]
    yield apart(edit for edit, cost in mends if edit and edit.gain + cost > 0)
    yield apart(edit for edit, _ in mends)

    if value_groups := scorer.value_groups(editor.path):
        yield from _delete_values(editor, *value_groups)
        return
    # Violations that cite the same span are one conflict, which one label for all may end.
    conflicts: dict[Mention, dict[Mention, None]] = {}
    for penalty in found:
        if penalty.evidence:
            conflicts.setdefault(penalty.evidence[0], {}).update(dict.fromkeys(penalty.mentions))
    for members in sorted(conflicts.values(), key=len, reverse=True)[:_GROUPS]:
        for label_id in sorted({mention[2] for mention in members})[:_LABELS]:
            yield apart(editor.assigning(mention[:2], label_id) for mention in members)
            yield apart(
                editor.removing(mention[:2], label_id)
                for mention in members
                if mention[2] == label_id
            )


def _mend(editor: Editor, mention: Mention) -> Edit | None:
    """The edit that deletes a span at fault or, if the path lacks that span, adds it."""
    stretch, label_id = mention[:2], mention[2]
    return (editor.removing if editor.holds(stretch, label_id) else editor.assigning)(
        stretch, label_id
    )


def _delete_values(
    editor: Editor, value_groups: list[list[Mention]], keep: int
) -> Iterator[list[Edit]]:
    """Propose paths that delete every span with one value, cheapest loss of score first."""

    def gain(group: list[Mention]) -> float:
        edits = [editor.removing(mention[:2], mention[2]) for mention in group]
        return sum(edit.gain if edit else -math.inf for edit in edits)

    ranked = sorted(value_groups, key=gain, reverse=True)
    surplus = len(ranked) - keep
    for count in sorted({1, surplus // 2, surplus} & set(range(1, surplus + 1))):
        kept = {mention for group in ranked[count:] for mention in group}
        lost = {mention for group in ranked[:count] for mention in group} - kept
        yield apart(editor.removing(mention[:2], mention[2]) for mention in lost)


def likely_misses(context: ScoringContext, scorer: Scorer, path: Ints, count: int) -> list[Mention]:
    """Where a span is likeliest to be missing, for a rule that cannot point to the place."""
    missing, label_ids = scorer.missing_labels, tags_of(context.lattice).label_ids
    if missing is not None and not missing:
        return []
    wanted = label_ids >= 0 if missing is None else np.isin(label_ids, list(missing))
    open_ = wanted & (label_ids != label_ids[path][:, None]) & (context.lattice.scores > -np.inf)
    chances = np.where(open_, context.memo(_marginals), -1.0)
    best = chances.max(axis=1)
    order = np.argsort(-best, kind="stable")
    tokens = order[:count].tolist()
    if context.batch is not None:
        # The likeliest may all be one word, and another value may be what is missing.
        _, firsts = np.unique(context.batch.types[context.first + order], return_index=True)
        tokens += order[np.sort(firsts)[:count]].tolist()
    return [(t, t + 1, int(label_ids[chances[t].argmax()])) for t in tokens if best[t] >= 0]


def _marginals(context: ScoringContext) -> Floats:
    return marginals_of(context.lattice)
