"""The label consistency model of Finkel, Grenager and Manning (2005)."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield._kernels.mentions import Ledger, account, number_runs, rewrite
from farfield.constraints.base import Judge, Scene, Violation
from farfield.constraints.links import (
    first_and_last,
    folded_words,
    repeated_words,
    witnesses,
)
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, tags_of
from farfield.core.registry import component
from farfield.core.vocabulary import empty_table
from farfield.errors import FarfieldError, check_number

LONGEST_NAME = 8
_UNCOUNTED = -4.0
_EVIDENCE = 5


@component("consistency@1")
@dataclass(frozen=True, eq=False)
class Consistency:
    """Mentions with the same words, and short forms of longer ones, should share a label.

    Each pair that disagrees is one violation. Its factor is theta to the power of `strength`
    times the length of the shorter mention. Fitting counts the thetas, which are otherwise
    exp(-4), and chooses the strength if none is given, which is otherwise 1.
    """

    name: ClassVar[str] = "Consistency"

    strength: float | None = None

    def __post_init__(self) -> None:
        if self.strength is not None:
            check_number("strength", self.strength)

    def judge(self, scene: Scene) -> Judge:
        return _Judge(self, scene)

    def testify(
        self, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
    ) -> list[Violation]:
        """Show the mentions with a run's first or last word, and its new label if it has one."""
        tags, words = tags_of(lattice), batch.memo(repeated_words)[0]
        kinds, width = tags.kind.take(path), len(tags.labels)
        named, edges = (kinds >= 0).nonzero()[0], np.stack([firsts, ends - 1], axis=1).ravel()
        given, wanted = (named, words[None, named], kinds[named]), (words[edges], kinds[edges])
        alike = first_and_last(*given, *wanted, width)
        others = first_and_last(*given[:2], given[2] * 0, wanted[0], wanted[1] * 0, 1)
        found = np.where((kinds[edges] >= 0)[:, None], alike, others).reshape(-1, 4)
        return [
            Violation(f"{spans[0].text!r} is {spans[0].label} elsewhere", evidence=spans)
            if spans
            else Violation("it would disagree with another mention of its words")
            for spans in witnesses(batch, tags, path, found, firsts, ends)
        ]


@component("counted-consistency@1")
@dataclass(frozen=True, eq=False, kw_only=True)
class CountedConsistency(Consistency):
    """pairs (2, C, C): by their `kinds`, the identical pairs and the (longer, shorter) ones."""

    kinds: tuple[str, ...]
    pairs: Floats = field(repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.pairs.shape != (2, len(self.kinds), len(self.kinds)) or not self.pairs.min() >= 0:
            raise FarfieldError("Consistency's counts do not fit its labels.")


def log_thetas(rule: Consistency, labels: tuple[str, ...]) -> Floats:
    """The log factors (2, C, C) a token, for identical mentions and for (longer, shorter) ones."""
    logs = np.full((2, len(labels), len(labels)), _UNCOUNTED)
    if isinstance(rule, CountedConsistency):
        given = np.log((rule.pairs + 1) / (rule.pairs + 1).sum(axis=2, keepdims=True))
        given[0] = (given[0] + given[0].T) / 2
        here = [n for n, label in enumerate(labels) if label in rule.kinds]
        there = [rule.kinds.index(labels[n]) for n in here]
        logs[np.ix_([0, 1], here, here)] = given[np.ix_([0, 1], there, there)]
    logs *= (1.0 if rule.strength is None else rule.strength) * (1 - np.eye(len(labels)))
    return logs


def counted(rule: Consistency, batch: Batch, tags: TagSet, gold: Ints) -> Consistency:
    """The rule with its thetas counted from labelled documents."""
    counts = open_ledger(rule, tags, batch.offsets, batch.memo(repeated_runs), gold)[0][1].astype(
        np.float64
    )
    whole, inside = counts[:, 0], counts[:, 1]
    identical = whole.T @ whole - np.diag(whole.sum(axis=0))
    pairs = np.array([identical, inside.T @ whole])
    return CountedConsistency(rule.strength, kinds=tags.labels, pairs=pairs)


def repeated_runs(batch: Batch) -> Ints:
    """(T, LONGEST_NAME): a number for the n words from t if its document repeats them, or -1."""
    grams = np.full((len(batch), LONGEST_NAME), -1, np.int32)
    numbers, count = batch.memo(repeated_words)
    grams[:, 0] = numbers
    spare = np.empty((4, len(batch)), np.int32)
    number_runs(batch.memo(folded_words), count, empty_table(len(batch)), spare, grams)
    return grams


def runs_of_scene(scene: Scene) -> Ints:
    """The rows of `repeated_runs` for one document, numbered from 0."""
    grams = scene.words("Consistency").memo(repeated_runs)
    grams = grams[scene.first : scene.first + len(scene.lattice)].copy()
    grams[grams >= 0] = np.unique(grams[grams >= 0], return_inverse=True)[1]
    return grams


def open_ledger(
    rule: Consistency, tags: TagSet, offsets: Ints, grams: Ints, path: Ints
) -> tuple[Ledger, float]:
    """A ledger that holds a path's mentions, and that path's log factor."""
    counts = np.zeros((grams.max(initial=-1) + 1, 2, len(tags.labels)), np.int32)
    heads = np.zeros(len(path) + 1, np.bool_)
    heads[offsets] = True
    exact, within = log_thetas(rule, tags.labels)
    ledger = grams, counts, exact, within, tags.kind, tags.continues, heads
    return ledger, account(ledger, path, 0, len(path), 1)


class _Judge:
    """Keeps its ledger up to date with what changed since the last path."""

    ceiling = 0.0

    def __init__(self, rule: Consistency, scene: Scene) -> None:
        self._scene, self._grams = scene, runs_of_scene(scene)
        self._path = np.zeros(len(scene.lattice), np.int32)
        self._ledger, self._total = open_ledger(
            rule, tags_of(scene.lattice), scene.lattice.offsets, self._grams, self._path
        )

    def log_factor(self, path: Ints) -> float:
        if len(changed := (path != self._path).nonzero()[0]):
            first, end = int(changed[0]), int(changed[-1]) + 1
            self._total += rewrite(
                self._ledger, self._path, first, end, path[first:end].astype(np.int32)
            )
        return 0.0 if self._total > -1e-9 else self._total

    def violations(self, path: Ints) -> list[Violation]:
        """One for each mention that disagrees with others, and each label that they have."""
        lattice = self._scene.lattice
        firsts, ends, kinds = tags_of(lattice).spans(path, lattice.offsets)
        mentions = list(zip(firsts.tolist(), ends.tolist(), kinds.tolist(), strict=True))
        # By run of words, by whether it is the whole mention, and by kind.
        places: dict[tuple[int, bool], dict[int, list[int]]] = defaultdict(
            lambda: defaultdict(list)
        )
        parts = [list(self._parts(first, end)) for first, end, _ in mentions]
        for m, (_, _, kind) in enumerate(mentions):
            for place in parts[m]:
                places[place][kind].append(m)
        spans = self._scene.spans(path)
        found = []
        for m, (_, _, kind) in enumerate(mentions):
            for gram, whole in parts[m]:
                for other_whole in (True, False) if whole else (True,):
                    for other, rivals in places[gram, other_whole].items():
                        if other != kind:
                            evidence = tuple(spans[r] for r in rivals[:_EVIDENCE])
                            own, rival = spans[m], evidence[0]
                            reason = (
                                f"{own.text!r} is {own.label}, but {rival.text!r} is {rival.label}"
                            )
                            found.append(Violation(reason, own, evidence, len(rivals) / 2))
        return found

    def _parts(self, first: int, end: int) -> Iterator[tuple[int, bool]]:
        if end - first <= LONGEST_NAME:
            for start, row in enumerate(self._grams[first:end].tolist(), first):
                for size, gram in enumerate(row[: end - start], 1):
                    if gram >= 0:
                        yield gram, size == end - first
