"""Verify and anchor: of a label's several occurrences, keep the right one (claim 12)."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from farfield._kernels.arrays import Floats
from farfield.constraints.anchor import Anchor
from farfield.constraints.base import Constraint, as_constraints
from farfield.constraints.places import group_of, names_of
from farfield.constraints.reentry import Reentry, occurrences, scopes
from farfield.core.document import Document, Span
from farfield.core.lattice import Labelling, Lattice, tags_of
from farfield.decoding.decode import context_for, decode
from farfield.decoding.plan import Plan
from farfield.errors import FarfieldError, InfeasibleError

Verifier = Callable[[list[Span]], Span | None]


def verify_and_anchor(
    lattice: Lattice,
    constraints: Iterable[Constraint] = (),
    document: Document | None = None,
    *,
    labels: str | Iterable[str] | None = None,
    verifier: Verifier | None = None,
    budget: int | None = None,
) -> Labelling:
    """Decode; where a label occurs more than once, anchor the right occurrence and decode again.

    Args:
        lattice: The scores of one document.
        constraints: What multiplies each labelling's weight.
        document: As for `decode`. Without it, the offsets of spans count positions.
        labels: The labels to verify, by default all.
        verifier: Takes a label's occurrences as spans, each with its mean marginal as confidence.
            It returns the right one, or None to let all stand. By default, the one with the most
            marginal probability in all is right.
        budget: As for `decode`.

    >>> lattice = ff.Lattice([[3, 0], [0, 2], [1, 0]], [[0, 0], [0, 0]], ["a", "b"])
    >>> ff.verify_and_anchor(lattice, labels="a", verifier=lambda spans: spans[-1]).labels
    ['b', 'b', 'a']
    """
    context, constraints = context_for(lattice, document), as_constraints(constraints)
    tags = tags_of(lattice)
    marginals = Plan(constraints).with_potentials(lattice, context.batch)[0].marginals()
    names = tags.labels if labels is None else names_of(labels, "verify_and_anchor")
    pending = {name: marginals[:, group_of([name], tags)].sum(axis=1) for name in names}
    rejected: list[Constraint] = []
    while True:
        try:
            best = decode(lattice, [*constraints, *rejected], document, budget=budget)
        except InfeasibleError:
            # With every label spent, only an anchored neighbour can take over a rejected place.
            best, rejected = decode(lattice, constraints, document, budget=budget), []
        path = np.array([lattice.labels.index(tag) for tag in best.labels], np.int32)
        for name in list(pending):
            once = Reentry(name, 0)
            ((_, end, firsts),) = scopes(once, tags, path, lattice.offsets) or [(0, 0, path)]
            if len(firsts) < 2:
                continue
            ends, chances = occurrences(once, context, path, firsts, end), pending.pop(name)
            places = list(zip(firsts.tolist(), ends.tolist(), strict=True))
            spans = context.spans_at(firsts, ends, [name] * len(firsts))
            right = _chosen(verifier, spans, [chances[first:end] for first, end in places])
            if right is not None:
                constraints = [*constraints, Anchor(places.pop(right), name), once]
                rejected += [Anchor(place, name, exclude=True) for place in places]
                break
        else:
            return best


def _chosen(verifier: Verifier | None, spans: list[Span], chances: list[Floats]) -> int | None:
    if verifier is None:
        return int(np.argmax([chances.sum() for chances in chances]))
    rated = [replace(s, confidence=float(b.mean())) for s, b in zip(spans, chances, strict=True)]
    right = verifier(rated)
    if right is not None and right not in spans:
        raise FarfieldError(
            f"the verifier returned {right!r:.60} for {spans[0].label}. "
            "It must return one of the spans that it was given, or None."
        )
    return None if right is None else spans.index(right)
