"""Fitting the follower's weights, by the likelihood of each round's alignment."""

from collections.abc import Callable, Iterable
from random import Random

import numpy as np

import farfield as ff
from farfield.core.batch import Batch, batch_of
from farfield.core.lattice import marginals_of, rescored
from farfield.features.tokenisers.records import line_pieces
from farfield.tasks.lists.following import OPINIONS, STATISTICS, Evidence, Follower
from farfield.tasks.lists.pattern import TRAITS, Fields, Pattern, pattern_of

_ANYWHERE = (
    "bias@1", "lower@1", "shape@1", "brief@1", "sign@1", "value-kind@1", "cell-form@1",
    "cell-sort@1", "cell-text@1", "nth-cell@1", "cells-left@1", "wide-gaps@1 & tabs@1",
    "bracketed@1", "separators-before@1", "label", "usual-start@1",
)  # fmt: skip


def _at_edge(gap: str, step: int, count: str, offset: str) -> tuple[str, ...]:
    sign, word = f"sign@1[{step}]", f"lower@1[{step}]"
    return (
        *_ANYWHERE, gap, f"{gap} & {sign}", f"{gap} & {word}", f"{gap} & brief@1[{step}]",
        f"{gap} & sign@1 & {sign}", f"{gap} & {sign} & sign@1[{2 * step}]", "in-cell@1",
        "cell-shape@1 & in-cell@1", f"cell-form-{'before' if step < 0 else 'after'}@1 & {gap}",
        "sign@1 & occurrence@1", "sign@1 & occurrences-left@1", f"{sign} & {count}[{step}]",
        f"{gap} & nth-cell@1", offset,
    )  # fmt: skip


CLUES = (
    _at_edge("gap@1", -1, "occurrence@1", "line-offset@1"),
    (*_ANYWHERE, "gap@1", "gap@1 & sign@1", "gap@1 & sign@1[-1]", "gap@1 & sign@1 & gap@1[1]",
     "brief@1[-1] & gap@1 & brief@1", "lower@1[-1] & lower@1", "gap@1 & nth-cell@1"),
    _at_edge("gap@1[1]", 1, "occurrences-left@1", "end-offset@1"),
)  # fmt: skip
ROUNDS = 3
_STEP = 0.012
_DECAY = 0.02
_LISTS_A_STEP = 4

# A labelled list, and the model that has an opinion of it, if any.
Example = tuple[ff.Document, ff.Tagger | None]


def fit(examples: Iterable[Example], count: int, report: Callable[[str], None]) -> Follower:
    """One pass of AdamW over `count` examples, with a step that falls to zero."""
    weights = [np.zeros((ROUNDS, len(own), STATISTICS, len(TRAITS))) for own in CLUES]
    follower = Follower(CLUES, tuple(weights), np.zeros((ROUNDS, 2, OPINIONS, len(TRAITS))))
    arrays, dice, wrong = [*weights, follower.trust], Random(0), np.zeros(ROUNDS)
    sums, means, squares = ([np.zeros_like(each) for each in arrays] for _ in range(3))
    for number, (document, tagger) in enumerate(examples, 1):
        wrong += _add_gradient(follower, document, tagger, dice, sums)
        if number % _LISTS_A_STEP:
            continue
        # One list that is aligned wrongly throughout must not undo the rest.
        scale = 1 / max(np.sqrt(sum((each**2).sum() for each in sums)), 30)
        step, unbiased = _STEP * (1 - number / count), 1 - 0.99 ** (number / _LISTS_A_STEP)
        for array, gradient, mean, square in zip(arrays, sums, means, squares, strict=True):
            mean += 0.1 * (scale * gradient - mean)
            square += 0.01 * ((scale * gradient) ** 2 - square)
            array -= step * (mean / (np.sqrt(square / unbiased) + 1e-3) + _DECAY * array)
            gradient[:] = 0
        if number % 500 == 0:
            report(f"{number} lists: {(wrong / 5).round(2)}% of tokens wrong in each round")
            wrong[:] = 0
    return follower


def _add_gradient(
    follower: Follower, document: ff.Document, tagger: ff.Tagger | None, dice: Random, sums: list
) -> list[float]:
    batch = batch_of([document], line_pieces)
    fields = _fields(batch, document)
    # People often want only some of the columns.
    if tagger is None and dice.random() < 0.3:
        labels = sorted({span.label for span in document.spans})
        wanted = dice.sample(labels, dice.randint(1, len(labels)))
        fields = {
            n: kept for n, own in fields.items() if (kept := [f for f in own if f[2] in wanted])
        }
    chosen = dice.sample(sorted(fields), min(len(fields), dice.choice((1, 1, 1, 1, 2, 2, 3, 6))))
    pattern = pattern_of(batch, {n: fields[n] for n in chosen}, tagger.labels if tagger else ())
    evidence = Evidence(batch, pattern, tagger and tagger.lattice(document), CLUES)
    allowed, marginals, wrong = _allowed(batch, fields, pattern), None, []
    for step in range(ROUNDS):
        statistics = evidence.statistics(marginals)
        lattice = follower.scored(evidence, step, statistics)
        marginals = marginals_of(lattice)
        right = marginals_of(rescored(lattice, lattice.scores - 200 * ~allowed))
        errors = ((marginals - right) / (len(batch.offsets) - 1)).astype(np.float32)
        errors[evidence.marked] = 0
        tables = zip(evidence.tables, statistics, evidence.events(errors), sums, strict=False)
        for table, own, by_token, total in tables:
            by_value = own * (table.tokens.T @ by_token)
            by_clue = np.add.reduceat(by_value, table.starts, axis=1) @ pattern.traits
            total[step, :, : len(own)] += by_clue.swapaxes(0, 1)
        if evidence.opinions is not None:
            by_tag = np.einsum(
                "ftsk,tsk->kfs", evidence.opinions, errors.reshape(len(batch), -1, 2)
            )
            sums[-1][step] += by_tag @ pattern.traits
        wrong.append(float((marginals * ~allowed).sum() / len(batch)))
    return wrong


def _fields(batch: Batch, document: ff.Document) -> dict[int, Fields]:
    fields: dict[int, list[tuple[int, int, str]]] = {}
    for span in document.spans:
        first = int(batch.ends.searchsorted(span.start, "right"))
        own = fields.setdefault(int(batch.offsets.searchsorted(first, "right")) - 1, [])
        end = int(batch.starts.searchsorted(span.end))
        if (first := max(first, own[-1][1] if own else 0)) < end:
            own.append((first, end, span.label))
    return fields


def _allowed(batch: Batch, fields: dict[int, Fields], pattern: Pattern) -> np.ndarray:
    """The tags (T, K) that spell the right fields. Those that the pattern lacks have no label."""
    labels = np.array([segment.label for segment in pattern.segments]).repeat(2)
    allowed = np.tile(labels == "O", (len(batch), 1))
    opens = np.arange(len(labels)) % 2 == 0
    for first, end, label in (field for own in fields.values() for field in own):
        if (own := labels == label).any():
            allowed[first], allowed[first + 1 : end] = own & opens, own & ~opens
    return allowed
