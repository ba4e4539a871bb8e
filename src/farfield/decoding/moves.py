"""From violations to the edits that may mend them, one at a time and in groups."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield.constraints.base import Judge, Scene
from farfield.constraints.tracking import Run, SpanJudge
from farfield.core.document import Span
from farfield.core.lattice import tags_of
from farfield.decoding.edits import Edit, Editor, apart

_GROUPS = 12
_KINDS = 4


class Charge(NamedTuple):
    """A violation in tokens. `price` is what it takes off the score."""

    fault: Run | None
    evidence: tuple[Run, ...]
    price: float

    @property
    def runs(self) -> tuple[Run, ...]:
        return self.evidence if self.fault is None else (self.fault, *self.evidence)


def charges(scene: Scene, judge: Judge, path: Ints) -> list[Charge]:
    if not (violations := judge.violations(path)):
        return []
    each = -judge.log_factor(path) / (sum(violation.count for violation in violations) or 1)
    spans = {span for v in violations for span in (v.span, *v.evidence) if span is not None}
    runs = _runs(scene, list(spans))
    return [
        Charge(
            runs.get(v.span),
            tuple(runs[span] for span in v.evidence if span in runs),
            each * v.count,
        )
        for v in violations
        if v.count
    ]


def _runs(scene: Scene, spans: list[Span]) -> dict[Span | None, Run]:
    """Each span that holds a token. A label that the lattice lacks has the kind of O."""
    firsts, ends = [span.start for span in spans], [span.end for span in spans]
    if scene.batch is not None:
        tokens = scene.batch.tokens[scene.number]
        firsts = tokens.ends.searchsorted(firsts, "right").tolist()
        ends = tokens.starts.searchsorted(ends).tolist()
    labels = tags_of(scene.lattice).labels
    return {
        span: (first, end, labels.index(span.label) if span.label in labels else -1)
        for span, first, end in zip(spans, firsts, ends, strict=True)
        if 0 <= first < end <= len(scene.lattice)
    }


def single_edits(editor: Editor, runs: Sequence[Run], breadth: int) -> list[Edit]:
    """The edits at these places, best first: other edges, another label, or no span at all."""
    kinds = [kind for kind, _ in Counter(run[2] for run in runs).most_common(_KINDS)]
    found: list[Edit | None] = []
    for first, end, kind in runs:
        place = first, end
        if nearby := editor.alternatives(place, breadth):
            found += nearby
        # Fewer than were asked for means that there are no more.
        if len(nearby) >= breadth:
            found.append(editor.withdrawing(place, kind))
            found += [editor.giving(place, other) for other in {-1, kind, *kinds}]
    return sorted({edit[1:]: edit for edit in found if edit}.values(), reverse=True)


def group_moves(editor: Editor, judge: Judge, found: Sequence[Charge]) -> Iterator[list[Edit]]:
    """Edits that may only pay when they are made together."""
    prices: dict[Run, float] = {}
    for charge in found:
        if charge.fault:
            prices[charge.fault] = prices.get(charge.fault, 0.0) + charge.price
    mends = [(_mend(editor, run), price) for run, price in prices.items()]
    yield apart(edit for edit, price in mends if edit and edit.gain + price > 0)
    yield apart(edit for edit, _ in mends)

    if isinstance(judge, SpanJudge) and (camps := judge.camps(editor.path)):
        yield from _surrenders(editor, *camps)
        return
    # Violations that cite the same span are one quarrel, which one label for all may end.
    quarrels: dict[Run, dict[Run, None]] = {}
    for charge in found:
        if charge.evidence:
            quarrels.setdefault(charge.evidence[0], {}).update(dict.fromkeys(charge.runs))
    for members in sorted(quarrels.values(), key=len, reverse=True)[:_GROUPS]:
        for kind in sorted({run[2] for run in members})[:_KINDS]:
            yield apart(editor.giving(run[:2], kind) for run in members)
            yield apart(editor.withdrawing(run[:2], kind) for run in members if run[2] == kind)


def _mend(editor: Editor, run: Run) -> Edit | None:
    """A span at fault is withdrawn. One that the path lacks is what the rule asks for."""
    place, kind = run[:2], run[2]
    return (editor.withdrawing if editor.holds(place, kind) else editor.giving)(place, kind)


def _surrenders(editor: Editor, camps: list[list[Run]], keep: int) -> Iterator[list[Edit]]:
    """Withdraw whole values, those that the lattice cares least for first."""

    def gain(camp: list[Run]) -> float:
        edits = [editor.withdrawing(run[:2], run[2]) for run in camp]
        return sum(edit.gain if edit else -math.inf for edit in edits)

    ranked = sorted(camps, key=gain, reverse=True)
    surplus = len(ranked) - keep
    for count in sorted({1, surplus // 2, surplus} & set(range(1, surplus + 1))):
        kept = {run for camp in ranked[count:] for run in camp}
        lost = {run for camp in ranked[:count] for run in camp} - kept
        yield apart(editor.withdrawing(run[:2], run[2]) for run in lost)


def self_contained(judge: Judge) -> bool:
    """Whether only a change to a span that its violations name can mend them."""
    return bool(getattr(getattr(judge, "tally", None), "self_contained", False))


def doubts(scene: Scene, judge: Judge, path: Ints, count: int) -> list[Run]:
    """Where a span is likeliest to be missing, for a rule that cannot point to the place."""
    if self_contained(judge):
        return []
    tally = getattr(judge, "tally", None)
    kind = tags_of(scene.lattice).kind
    wanted = np.isin(kind, list(getattr(tally, "wanted", kind))) & (kind >= 0)
    open_ = wanted & (kind != kind[path][:, None]) & (scene.lattice.scores > -np.inf)
    chances = np.where(open_, scene.memo(_marginals), -1.0)
    best = chances.max(axis=1)
    order = np.argsort(-best, kind="stable")
    tokens = order[:count].tolist()
    if scene.batch is not None:
        # The likeliest may all be one word, and another value may be what is missing.
        _, firsts = np.unique(scene.batch.types[scene.first + order], return_index=True)
        tokens += order[np.sort(firsts)[:count]].tolist()
    return [(t, t + 1, int(kind[chances[t].argmax()])) for t in tokens if best[t] >= 0]


def _marginals(scene: Scene) -> Floats:
    return scene.lattice.marginals()
