"""The label consistency model of Finkel, Grenager and Manning (2005)."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield._kernels.mentions import MentionCounts as MentionCounts
from farfield._kernels.mentions import count_mentions as count_mentions
from farfield._kernels.mentions import rewrite
from farfield.constraints.base import (
    Constraint,
    HeldOutScores,
    Scorer,
    ScoringContext,
    Violation,
    register_constraint,
)
from farfield.constraints.consistency.search import relabel_conflicts
from farfield.constraints.links import (
    ENOUGH_SPANS,
    LONGEST_NAME,
    beyond,
    evidence_spans,
    first_and_last,
    mention_counts,
    repeated_ngrams,
    repeated_words,
    tokens_in,
)
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, tags_of
from farfield.core.registry import component
from farfield.errors import FarfieldError, check_number

_UNCOUNTED = -4.0
_EVIDENCE = 5
_STRENGTHS = (0.0, 0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.6, 1.0)
# With fewer identical pairs a span, as in single sentences, the best strength is so by chance.
_LEAST_PAIRS = 0.1


@register_constraint("consistency@1")
@dataclass(frozen=True, eq=False)
class Consistency(Constraint):
    """Penalise mentions with the same words, or short forms of longer ones, for differing in label.

    Each pair that disagrees is one violation. Its factor is theta to the power of `strength`
    times the length of the shorter mention. Fitting counts the thetas, which are otherwise exp(-4).

    Args:
        strength: The exponent's multiplier. If it is None, fitting chooses it; unfitted, it is 1.

    >>> document = ff.Document.from_tokens([["Dr", "Marsh", "left"], ["Ask", "Marsh"]])
    >>> scores = [[9, 0, 0], [0, 9, 0], [9, 0, 0], [9, 0, 0], [0, 4, 5]]
    >>> lattice = ff.Lattice(scores, [[0] * 3] * 3, ["O", "B-PER", "B-LOC"], [0, 3, 5])
    >>> ff.decode(lattice, [ff.Consistency()], document).labels[-1]
    'B-PER'
    """

    compiled = True
    name = "Consistency"

    strength: float | None = None

    def __post_init__(self) -> None:
        if self.strength is not None:
            check_number("strength", self.strength)

    def scorer(self, context: ScoringContext) -> Scorer:
        return _Scorer(self, context)

    def log_thetas(self, labels: tuple[str, ...]) -> Floats:
        """The log factors (2, C, C) a token, for identical mentions and (longer, shorter) ones."""
        strength = 1.0 if self.strength is None else self.strength
        return self._unscaled(labels) * (strength * (1 - np.eye(len(labels))))

    def _unscaled(self, labels: tuple[str, ...]) -> Floats:
        return np.full((2, len(labels), len(labels)), _UNCOUNTED)

    def search(
        self, lattice: Lattice, batch: Batch | None, start: Ints, budget: int | None
    ) -> tuple[Ints, Bools]:
        words = ScoringContext(lattice, batch).words(self.name)
        factors = words.memo(repeated_ngrams), self.log_thetas(tags_of(lattice).labels)
        return relabel_conflicts(*factors, lattice, words.bounds, start, budget)

    def fit(self, held_out: HeldOutScores) -> tuple[Constraint, ...]:
        batch, tags = held_out.batch, tags_of(held_out.lattice)
        rule = counted(self, batch, tags, held_out.gold)
        if rule.strength is None:
            spans = len(tags.spans(held_out.gold, batch.offsets)[0])
            if spans >= ENOUGH_SPANS and rule.pairs[0].sum() / 2 < _LEAST_PAIRS * spans:
                return ()
            candidates = (replace(rule, strength=strength) for strength in _STRENGTHS)
            rule = max(candidates, key=lambda each: held_out.span_f1(held_out.decode([each])))
            return (rule,) if rule.strength else ()
        return (rule,)

    def explain(
        self, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
    ) -> list[Violation]:
        """Show mentions that share a word with the run: those with its new label, if any have."""
        tags, words = tags_of(lattice), batch.memo(repeated_words)[0]
        label_ids, width = tags.label_ids.take(path), len(tags.labels)
        named, tokens = (label_ids >= 0).nonzero()[0], tokens_in(firsts, ends)
        run = np.arange(len(firsts)).repeat(ends - firsts)
        found = np.full((len(firsts), 2), -1)
        for told_apart in np.zeros_like(label_ids), label_ids.clip(0):
            given = named, words[None, named], told_apart[named]
            others = first_and_last(*given, words[tokens], told_apart[tokens], width)
            useful = beyond(others, firsts[run], ends[run]).any(axis=1)
            found[run[useful]] = others[useful]
        return [
            Violation(f"{spans[0].text!r} is {spans[0].label} elsewhere", evidence=spans)
            if spans
            else Violation("the local model gave its words two labels")
            for spans in evidence_spans(batch, tags, path, found, firsts, ends)
        ]


@component("counted-consistency@1")
@dataclass(frozen=True, eq=False, kw_only=True)
class CountedConsistency(Consistency):
    """pairs (2, C, C): the identical and the (longer, shorter) pairs, by the labels `kinds`."""

    kinds: tuple[str, ...]
    pairs: Floats = field(repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.pairs.shape != (2, len(self.kinds), len(self.kinds)) or not self.pairs.min() >= 0:
            raise FarfieldError("Consistency's counts do not fit its labels.")

    def _unscaled(self, labels: tuple[str, ...]) -> Floats:
        logs = super()._unscaled(labels)
        given = np.log((self.pairs + 1) / (self.pairs + 1).sum(axis=2, keepdims=True))
        given[0] = (given[0] + given[0].T) / 2
        here = [n for n, label in enumerate(labels) if label in self.kinds]
        there = [self.kinds.index(labels[n]) for n in here]
        logs[np.ix_([0, 1], here, here)] = given[np.ix_([0, 1], there, there)]
        return logs


def counted(rule: Consistency, batch: Batch, tags: TagSet, gold: Ints) -> CountedConsistency:
    """The rule with its thetas counted from labelled documents."""
    factors = batch.memo(repeated_ngrams), rule.log_thetas(tags.labels)
    counts = mention_counts(*factors, tags, batch.offsets, gold)[0][1].astype(np.float64)
    whole, inside = counts[:, 0], counts[:, 1]
    identical = whole.T @ whole - np.diag(whole.sum(axis=0))
    pairs = np.array([identical, inside.T @ whole])
    return CountedConsistency(rule.strength, kinds=tags.labels, pairs=pairs)


def ngrams_in(context: ScoringContext) -> Ints:
    """The rows of `repeated_ngrams` for one document, numbered from 0."""
    ngrams = context.words("Consistency").memo(repeated_ngrams)
    ngrams = ngrams[context.first : context.first + len(context.lattice)].copy()
    ngrams[ngrams >= 0] = np.unique(ngrams[ngrams >= 0], return_inverse=True)[1]
    return ngrams


class _Scorer(Scorer):
    """Keeps its mention counts up to date with what changed since the last path."""

    def __init__(self, rule: Consistency, context: ScoringContext) -> None:
        self._context, self._ngrams = context, context.memo(ngrams_in)
        lattice, tags = context.lattice, tags_of(context.lattice)
        self.pair_factors = self._ngrams, rule.log_thetas(tags.labels)
        self._path = np.zeros(len(lattice), np.int32)
        self._mentions, self._total = mention_counts(
            *self.pair_factors, tags, lattice.offsets, self._path
        )

    def log_factor(self, path: Ints) -> float:
        if len(changed := (path != self._path).nonzero()[0]):
            first, end = int(changed[0]), int(changed[-1]) + 1
            self._total += rewrite(
                self._mentions, self._path, first, end, path[first:end].astype(np.int32)
            )
        return 0.0 if self._total > -1e-9 else self._total

    def violations(self, path: Ints) -> list[Violation]:
        """One for each mention that disagrees with others, and each label that they have."""
        lattice = self._context.lattice
        firsts, ends, label_ids = tags_of(lattice).spans(path, lattice.offsets)
        mentions = list(zip(firsts.tolist(), ends.tolist(), label_ids.tolist(), strict=True))
        # By n-gram, by whether it is the whole mention, and by label.
        places: dict[tuple[int, bool], dict[int, list[int]]] = defaultdict(
            lambda: defaultdict(list)
        )
        parts = [list(self._parts(first, end)) for first, end, _ in mentions]
        for m, (_, _, label_id) in enumerate(mentions):
            for place in parts[m]:
                places[place][label_id].append(m)
        spans = self._context.spans(path)
        found = []
        for m, (_, _, label_id) in enumerate(mentions):
            for ngram, whole in parts[m]:
                for other_whole in (True, False) if whole else (True,):
                    for other, rivals in places[ngram, other_whole].items():
                        if other != label_id:
                            evidence = tuple(spans[r] for r in rivals[:_EVIDENCE])
                            own, rival = spans[m], evidence[0]
                            reason = (
                                f"{own.text!r} is {own.label}, but {rival.text!r} is {rival.label}"
                            )
                            found.append(Violation(reason, own, evidence, len(rivals) / 2))
        return found

    def _parts(self, first: int, end: int) -> Iterator[tuple[int, bool]]:
        if end - first <= LONGEST_NAME:
            for start, row in enumerate(self._ngrams[first:end].tolist(), first):
                for size, ngram in enumerate(row[: end - start], 1):
                    if ngram >= 0:
                        yield ngram, size == end - first
