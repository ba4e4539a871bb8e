"""Where the whole document overruled the local model, under which rule, and on what evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield.constraints.base import Constraint, ScoringContext, Violation, context_of
from farfield.core.batch import Batch
from farfield.core.document import Change, Span
from farfield.core.lattice import Lattice, tags_of
from farfield.decoding.plan import Decoded
from farfield.models.base import SecondStage

Explanation = tuple[str, Violation]  # a rule's name, and its reason

_SAMPLED: Explanation = ("decoder", Violation("the sampler did not end on the best local labels"))


@dataclass(frozen=True, eq=False)
class Step:
    """A second stage or a unary constraint, the lattice that it was given, and what it added.

    That is `plus`, less `minus` where there is one.
    """

    source: Constraint | SecondStage
    given: Lattice
    plus: Floats
    minus: Floats | None = None

    def gains(self, tokens: Ints, before: Ints, after: Ints) -> Floats:
        """How much more it gave each token's new tag than its old one."""
        with np.errstate(invalid="ignore"):
            gains: Floats = self.plus[tokens, after] - self.plus[tokens, before]
            if self.minus is not None:
                gains -= self.minus[tokens, after] - self.minus[tokens, before]
        return np.nan_to_num(gains, posinf=1e30, neginf=-1e30)


def explain(
    batch: Batch,
    plain: Ints,
    decoded: Decoded,
    searched: Sequence[Constraint],
    steps: Sequence[Step],
    span_firsts: Ints,
    spans: Sequence[Span],
) -> Iterator[tuple[int, Change]]:
    """Each change from `plain` to the decoded path, which differ, with its document's number."""
    path, tags = decoded.path, tags_of(decoded.lattice)
    firsts, ends = tags.differences(plain, path, batch.offsets)
    numbers = (batch.bounds.searchsorted(firsts, "right") - 1).tolist()
    explanations = [_SAMPLED] * len(firsts)

    # What already differs in the start of the search is the work of whoever moved the scores.
    moved = (path != decoded.start).nonzero()[0]
    by_search = moved.searchsorted(ends) > moved.searchsorted(firsts)
    blamed = [by_search.nonzero()[0], *_blame(steps, plain, path, firsts, ~by_search)]
    sources: list[tuple[Sequence[Any], Lattice]] = [
        (searched, decoded.lattice),
        *(([step.source], step.given) for step in steps),
    ]
    for n, ((rules, given), runs) in enumerate(zip(sources, blamed, strict=True)):
        found: list[Explanation] = []
        alone = len(runs) and len(rules) == 1
        if alone and (reasons := rules[0].explain(batch, given, path, firsts[runs], ends[runs])):
            found = [(rules[0].name, violation) for violation in reasons]
        else:
            for number, group in groupby(runs.tolist(), numbers.__getitem__):
                own, context = list(group), context_of(decoded.lattice, batch, number)
                rejected = plain if n else decoded.start
                found += _nearest_violations(context, rules, rejected, firsts[own], ends[own])
        for run, explanation in zip(runs.tolist(), found, strict=True):
            explanations[run] = explanation

    old_firsts, old_ends, old_labels = tags.spans(plain, batch.offsets)
    run_of = firsts.searchsorted(old_firsts, "right") - 1
    lost = (run_of >= 0) & (old_firsts < ends[run_of])
    labels = [tags.labels[label_id] for label_id in old_labels[lost].tolist()]
    old_spans = batch.spans(old_firsts[lost], old_ends[lost], labels)
    olds = old_firsts[lost].searchsorted([firsts, ends]).T.tolist()
    news = span_firsts.searchsorted([firsts, ends]).T.tolist()
    for number, old, new, (rule, why) in zip(numbers, olds, news, explanations, strict=True):
        before, after = tuple(old_spans[slice(*old)]), tuple(spans[slice(*new)])
        yield number, Change(before, after, rule, why.reason, why.evidence)


def _blame(steps: Sequence[Step], plain: Ints, path: Ints, firsts: Ints, open_: Bools) -> list[Any]:
    """For each step, the open runs whose new tags gained more from it than from any other."""
    if len(steps) < 2:
        return [open_.nonzero()[0]] * len(steps)
    tokens = (plain != path).nonzero()[0].astype(np.int32)
    runs = firsts.searchsorted(tokens, "right") - 1
    gains = [np.bincount(runs, step.gains(tokens, plain[tokens], path[tokens])) for step in steps]
    strongest = np.argmax(gains, axis=0)
    return [(open_ & (strongest == n)).nonzero()[0] for n in range(len(steps))]


def _nearest_violations(
    context: ScoringContext,
    constraints: Sequence[Constraint],
    rejected: Ints,
    firsts: Ints,
    ends: Ints,
) -> list[Explanation]:
    """For each run of one document, the violation of the rejected path that lies nearest."""
    own = rejected[context.first : context.first + len(context.lattice)]
    scorers = [(c.name, c.scorer(context)) for c in constraints]
    found = [(name, v) for name, s in scorers if s.log_factor(own) for v in s.violations(own)]
    if not found:
        return [_SAMPLED] * len(firsts)
    # Blame for a span outranks being its evidence, at the same distance.
    places = [
        (span.start, span.end, rank, n)
        for n, (_, violation) in enumerate(found)
        for rank, span in enumerate((violation.span, *violation.evidence[:3]))
        if span is not None
    ]
    if not places:
        return [found[0]] * len(firsts)
    table = np.array(sorted(places))
    explanations = []
    for run in context.spans_at(firsts - context.first, ends - context.first, [""] * len(firsts)):
        middle = table[:, 0].searchsorted(run.start)
        near = table[max(middle - 16, 0) : middle + 16]
        distances = np.maximum(np.maximum(near[:, 0] - run.end, run.start - near[:, 1]) + 1, 0)
        rule, violation = found[near[np.argmin(distances + (near[:, 2] > 0) / 2), 3]]
        shown = [s for s in (violation.span, *violation.evidence) if s is not None]
        others = tuple(s for s in shown if s.end <= run.start or s.start >= run.end)
        explanations.append((rule, Violation(violation.reason, violation.span, others)))
    return explanations
