"""A factor on each entry into a group of labels (US 6,965,861)."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace
from functools import lru_cache
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from farfield._kernels.arrays import Bools, Ints
from farfield._kernels.counters import CLOSE, ENDLESS, ENTER, OPEN, TALLY, Counters, score_entries
from farfield.constraints.base import (
    Constraint,
    Form,
    HeldOutScores,
    Scorer,
    ScoringContext,
    Violation,
    register_constraint,
)
from farfield.constraints.counters import Counter, cuts_of, lay_out
from farfield.constraints.places import group_of, inner_names, is_whole, names_of, range_of
from farfield.constraints.reentry.fitting import fit_factors
from farfield.core.document import Span
from farfield.core.labels import TagSet, covers
from farfield.core.lattice import tags_of
from farfield.core.registry import component
from farfield.errors import FarfieldError

Scope = str | tuple[int, int]

_MOST_ENTRIES = 10_000
_SPAN = "span:"


@register_constraint("reentry@1")
@dataclass(frozen=True, init=False)
class Reentry(Constraint):
    """Weigh a labelling by how often it enters a group of labels. Decoding under it is exact.

    A factor of 0 forbids, below 1 penalises and above 1 rewards.

    Args:
        labels: One label, or several that form one group.
        factors: The n-th re-entry multiplies the weight by factors[n - 1]. The last repeats.
        first: The factor on the first entry.
        min_entries: Fewer entries than this are forbidden.
        within: Where entries are counted: in the whole lattice, in each "sequence", in each
            "span:LABEL" of a parent label, or in a range (start, end) of positions.

    >>> lattice = ff.Lattice([[3, 0], [0, 2], [1, 0]], [[0, 0], [0, 0]], ["a", "b"])
    >>> ff.decode(lattice, [ff.Reentry("a", 0)]).labels
    ['a', 'b', 'b']
    """

    form = Form.COUNTING
    compiled = True

    labels: tuple[str, ...]
    factors: tuple[float, ...]
    _: KW_ONLY
    first: float = 1.0
    min_entries: int = 0
    within: Scope | None = None

    def __init__(
        self,
        labels: str | Iterable[str],
        factors: float | Iterable[float],
        *,
        first: float = 1.0,
        min_entries: int = 0,
        within: str | range | Iterable[int] | None = None,
    ) -> None:
        listed: list[Any] = [factors]
        if isinstance(factors, np.ndarray):
            listed = np.atleast_1d(factors).tolist()
        elif isinstance(factors, Iterable) and not isinstance(factors, str):
            listed = list(factors)
        if not listed:
            raise FarfieldError("Reentry needs at least one factor. Use 1 for no effect.")

        if not is_whole(min_entries) or not 0 <= min_entries <= _MOST_ENTRIES:
            raise FarfieldError(
                f"min_entries must be a whole number from 0 to {_MOST_ENTRIES:,}, "
                f"not {min_entries!r}."
            )
        vars(self).update(
            labels=names_of(labels, "Reentry"),
            factors=tuple(map(_factor, listed)),
            first=_factor(first),
            min_entries=int(min_entries),
            within=scope_of(within),
        )

    @property
    def name(self) -> str:
        labels = self.labels[0] if len(self.labels) == 1 else list(self.labels)
        factors = ", ".join(f"{factor:.3g}" for factor in self.factors)
        words = [repr(labels), factors if len(self.factors) == 1 else f"[{factors}]"]
        if self.first != 1:
            words.append(f"first={self.first:.3g}")
        if self.min_entries:
            words.append(f"min_entries={self.min_entries}")
        if self.within is not None:
            words.append(f"within={self.within!r}")
        return f"Reentry({', '.join(words)})"

    @property
    def named_labels(self) -> tuple[str, ...]:
        return self.labels

    def inside(self, parent: str) -> Constraint:
        return _inside(self, parent)

    def fit(self, held_out: HeldOutScores) -> tuple[Constraint, ...]:
        return fit_factors([self], held_out)

    def counter(self, tags: TagSet) -> Counter:
        return counter_of(self, tags)

    def scorer(self, context: ScoringContext) -> Scorer:
        return _Scorer(self, context)


@component("fitted-reentry@1")
@dataclass(frozen=True, init=False)
class FittedReentry(Constraint):
    """Ask `train(fit=...)` for a `Reentry` on each label that held-out predictions show needs one.

    Args:
        labels: The labels to try, by default all.
        within: As for `Reentry`.

    >>> orders = ff.read("examples/orders.jsonl")
    >>> tagger = ff.train(orders, fit=[ff.FittedReentry(within="sequence")])
    >>> all(isinstance(rule, ff.Reentry) for rule in tagger.constraints)
    True
    """

    needs_fitting = True

    labels: tuple[str, ...] | None
    within: Scope | None

    def __init__(
        self,
        labels: str | Iterable[str] | None = None,
        *,
        within: str | range | Iterable[int] | None = None,
    ) -> None:
        names = None if labels is None else names_of(labels, "FittedReentry")
        vars(self).update(labels=names, within=scope_of(within))

    @property
    def name(self) -> str:
        return "Reentry(to be fitted)"

    @property
    def named_labels(self) -> tuple[str, ...]:
        return self.labels or ()

    def inside(self, parent: str) -> Constraint:
        return _inside(self, parent)

    def fit(self, held_out: HeldOutScores) -> tuple[Constraint, ...]:
        labels, tags, within = self.labels, tags_of(held_out.lattice), self.within
        if labels is None:
            labels = tags.labels
            if isinstance(within, str) and within != (parent := within.removeprefix(_SPAN)):
                tags.mask(parent)
                labels = tuple(x for x in labels if x != parent and covers(parent, x))
        return fit_factors([Reentry(label, 1, within=within) for label in labels], held_out)


def _inside(rule: Reentry | FittedReentry, parent: str) -> Constraint:
    within = rule.within
    if isinstance(within, str):
        within = None if within == _SPAN + parent else within.replace(f"{_SPAN}{parent}/", _SPAN, 1)
    return replace(rule, labels=inner_names(rule.named_labels), within=within)


def _factor(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise FarfieldError(
            f"a factor must be a finite number from 0 up, not {value!r:.40}. "
            "0 forbids, below 1 penalises and above 1 rewards; it is not a logarithm."
        )
    return float(value)


def scope_of(within: object) -> Scope | None:
    if not isinstance(within, str):
        return None if within is None else range_of(within, "within")
    if within == "document":
        return None
    if within == "sequence" or (within.startswith(_SPAN) and within != _SPAN):
        return within
    raise FarfieldError(
        f'within must be "document", "sequence", "span:LABEL" or a range (start, end), not '
        f'{within!r}. For each span of a label of that name, write "span:{within}".'
    )


def _entries(labels: tuple[str, ...], tags: TagSet) -> tuple[Bools, Bools]:
    """The tags (K + 1,) in a group, and the steps (K + 1, K + 1) that enter it. K is no tag."""
    inside = np.append(group_of(labels, tags), False)
    enters = ~inside[:, None] & inside
    if len(labels) == 1:
        # A new span of a/b is no new span of a.
        own = [
            label_id >= 0 and labels[0] in (name, tags.labels[label_id])
            for name, label_id in zip(tags.names, tags.label_ids.tolist(), strict=True)
        ]
        begins = np.array([prefix in "BS" for prefix in tags.prefix])
        enters[:-1, :-1] |= own & (
            begins | ((tags.label_ids[:, None] == tags.label_ids) & ~tags.continues)
        )
    return inside, enters


@lru_cache(maxsize=4096)
def counter_of(rule: Reentry, tags: TagSet) -> Counter:
    """A rule as a counter on these tags."""
    inside, enters = _entries(rule.labels, tags)
    scope = np.arange(len(tags) + 1) < len(tags)
    opens = ~scope[:, None] & scope
    if isinstance(rule.within, str) and rule.within.startswith(_SPAN):
        parent = rule.within.removeprefix(_SPAN)
        scope, opens = _entries((parent,), tags)
        if stray := [tags.names[k] for k in np.flatnonzero(inside & ~scope)]:
            raise FarfieldError(
                f"{rule.name} can never count {stray[0]!r}, which is not inside {parent!r}. "
                f"A label inside it is spelt '{parent}/NAME'."
            )
    closes = scope[:, None] & (opens | ~scope)
    events = CLOSE * closes + OPEN * opens + ENTER * (enters | (opens & inside))
    costs = [math.log(factor) if factor else -math.inf for factor in (rule.first, *rule.factors)]
    if -math.inf in costs:
        del costs[costs.index(-math.inf) + 1 :]
    while len(costs) > 1 and costs[-1] == costs[-2]:
        costs.pop()
    first, end = rule.within if isinstance(rule.within, tuple) else (0, ENDLESS)
    per_sequence = rule.within == "sequence"
    per_span = isinstance(rule.within, str) and not per_sequence
    return Counter(
        events.astype(np.uint8), tuple(costs), rule.min_entries, per_sequence, per_span, first, end
    )


def scopes(rule: Reentry, tags: TagSet, path: Ints, offsets: Ints) -> list[tuple[int, int, Ints]]:
    """Each scope of a path: where it begins, where it ends and the positions of its entries."""
    counter, none = counter_of(rule, tags), len(tags)
    padded = np.full(len(path) + 2, none)
    padded[1:-1][counter.first : counter.end] = path[counter.first : counter.end]
    events = counter.events[padded[:-1], padded[1:]]
    if counter.per_sequence:
        before, after = padded[offsets], padded[offsets + 1]
        events[offsets] = counter.events[before, none] | counter.events[none, after]
    firsts, ends, entries = (np.flatnonzero(events & what) for what in (OPEN, CLOSE, ENTER))
    splits = [*entries.searchsorted(firsts).tolist(), len(entries)]
    entered = [entries[low:high].astype(np.int32) for low, high in pairwise(splits)]
    return list(zip(firsts.tolist(), ends.tolist(), entered, strict=True))


def occurrences(
    rule: Reentry, context: ScoringContext, path: Ints, entries: Ints, end: int
) -> Ints:
    """Where the stay that follows each entry ends, in a scope that stops at `end`."""
    stops = np.append(entries[1:], np.int32(end))
    if len(entries):
        inside = group_of(rule.labels, tags_of(context.lattice))[path[entries[0] : end]]
        outside = np.append(np.flatnonzero(~inside) + entries[0], end)
        stops = np.minimum(stops, outside[outside.searchsorted(entries)]).astype(np.int32)
    return stops[: len(entries)]


@lru_cache(maxsize=1024)
def _alone(rule: Reentry, tags: TagSet) -> Counters:
    return lay_out([counter_of(rule, tags)], len(tags))


class _Scorer(Scorer):
    def __init__(self, rule: Reentry, context: ScoringContext) -> None:
        self._rule, self._context = rule, context
        self._counters = _alone(rule, tags_of(context.lattice))
        self._cuts = cuts_of(context.lattice.offsets)
        self._tallies = np.empty(TALLY)
        counter, length = counter_of(rule, tags_of(context.lattice)), len(context.lattice)
        self._too_short = length < counter.least_length
        sequences = len(context.lattice.offsets) - 1
        most_scopes = sequences if counter.per_sequence else length if counter.per_span else 1
        self.upper_bound = max(counter.multiplier, 0) * length + max(counter.bonus, 0) * most_scopes

    def log_factor(self, path: Ints) -> float:
        if self._too_short:
            return -math.inf
        return score_entries(
            self._counters, self._cuts, np.ascontiguousarray(path, np.int32), self._tallies
        )

    def violations(self, path: Ints) -> list[Violation]:
        rule, context = self._rule, self._context
        found = [self._shortfall(0, None)] if self._too_short else []
        group, costs = " or ".join(rule.labels), (rule.first, *rule.factors)
        for first, end, entries in scopes(
            rule, tags_of(context.lattice), path, context.lattice.offsets
        ):
            factors = [costs[min(n, len(costs) - 1)] for n in range(len(entries))]
            if min(factors, default=1) >= 1 and len(entries) >= rule.min_entries:
                continue
            stops = occurrences(rule, context, path, entries, end)
            stays = context.spans_at(entries, stops, [group] * len(entries))
            for n, factor in enumerate(factors):
                if factor < 1:
                    price = f"has a factor of {factor:.3g}" if factor else "is forbidden"
                    what = f"entry {n + 1} into {group}" if n else f"entering {group}"
                    earlier = tuple(stays[max(n - 3, 0) : n])
                    found.append(Violation(f"{what}{self._where} {price}", stays[n], earlier))
            if len(entries) < rule.min_entries:
                (scope,) = context.spans_at(np.array([first]), np.array([end]), [group])
                found.append(self._shortfall(len(entries), scope, tuple(stays)))
        return found

    def _shortfall(self, count: int, scope: Span | None, stays: tuple[Span, ...] = ()) -> Violation:
        group, least = " or ".join(self._rule.labels), self._rule.min_entries
        times = "once" if least == 1 else f"{least} times"
        reason = f"{group} must be entered at least {times}{self._where}, but the count is {count}"
        return Violation(reason, scope, stays)

    @property
    def _where(self) -> str:
        within = self._rule.within
        if isinstance(within, tuple):
            return f" at positions {within[0]} to {within[1] - 1}"
        return "" if within is None else f" in one {within.removeprefix(_SPAN)}"
