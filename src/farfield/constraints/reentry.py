"""A factor on each entry into a group of labels (US 6,965,861)."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from farfield._kernels.arrays import Bools, Ints
from farfield._kernels.counters import CLOSE, ENDLESS, ENTER, OPEN, TALLY, Counters, audit
from farfield.constraints.base import Scene, Violation
from farfield.constraints.counters import Counter, cuts_of, lay_out
from farfield.constraints.places import group_of, is_whole, names_of, range_of
from farfield.core.document import Span
from farfield.core.labels import TagSet
from farfield.core.lattice import tags_of
from farfield.core.registry import component
from farfield.errors import FarfieldError

Scope = str | tuple[int, int]

_MOST_ENTRIES = 10_000
_SPAN = "span:"


@component("reentry@1")
@dataclass(frozen=True, init=False)
class Reentry:
    """Weigh a labelling by how often it enters a group of labels.

    The first entry multiplies the weight by `first` and the n-th re-entry by factors[n - 1], of
    which the last repeats. 0 forbids, below 1 penalises and above 1 rewards. Fewer than
    `min_entries` entries are forbidden. Entries are counted over the whole lattice, or `within`
    each "sequence", each "span:LABEL" of a parent label, or a range (start, end) of positions.
    """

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
    def hard(self) -> bool:
        """Whether it forbids anything."""
        return self.min_entries > 0 or 0 in (self.first, *self.factors)

    def judge(self, scene: Scene) -> "_Judge":
        return _Judge(self, scene)


@dataclass(frozen=True, init=False)
class FittedReentry:
    """Stands for a Reentry on each of `labels`, by default all, whose factors training finds."""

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
            kind >= 0 and labels[0] in (name, tags.labels[kind])
            for name, kind in zip(tags.names, tags.kind.tolist(), strict=True)
        ]
        begins = np.array([prefix in "BS" for prefix in tags.prefix])
        enters[:-1, :-1] |= own & (begins | ((tags.kind[:, None] == tags.kind) & ~tags.continues))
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
    return Counter(
        events.astype(np.uint8), tuple(costs), rule.min_entries, per_sequence, first, end
    )


def least_length(rule: Reentry) -> int:
    """The length below which the rule's one scope is empty, and yet must be entered."""
    if not rule.min_entries or isinstance(rule.within, str):
        return 0
    return 1 if rule.within is None else rule.within[0] + 1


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


def occurrences(rule: Reentry, scene: Scene, path: Ints, entries: Ints, end: int) -> Ints:
    """Where the stay that follows each entry ends, in a scope that stops at `end`."""
    stops = np.append(entries[1:], np.int32(end))
    if len(entries):
        inside = group_of(rule.labels, tags_of(scene.lattice))[path[entries[0] : end]]
        outside = np.append(np.flatnonzero(~inside) + entries[0], end)
        stops = np.minimum(stops, outside[outside.searchsorted(entries)]).astype(np.int32)
    return stops[: len(entries)]


@lru_cache(maxsize=1024)
def _alone(rule: Reentry, tags: TagSet) -> Counters:
    return lay_out([counter_of(rule, tags)], len(tags))


class _Judge:
    def __init__(self, rule: Reentry, scene: Scene) -> None:
        self._rule, self._scene = rule, scene
        self._counters = _alone(rule, tags_of(scene.lattice))
        self._cuts = cuts_of(scene.lattice.offsets)
        self._tallies = np.empty(TALLY)
        self._too_short = len(scene.lattice) < least_length(rule)

    @property
    def ceiling(self) -> float:
        lattice, within = self._scene.lattice, self._rule.within
        most_scopes = 1
        if isinstance(within, str):
            most_scopes = len(lattice.offsets) - 1 if within == "sequence" else len(lattice)
        counter = counter_of(self._rule, tags_of(lattice))
        return max(counter.slope, 0.0) * len(lattice) + max(counter.bonus, 0.0) * most_scopes

    def log_factor(self, path: Ints) -> float:
        if self._too_short:
            return -math.inf
        return audit(
            self._counters, self._cuts, np.ascontiguousarray(path, np.int32), self._tallies
        )

    def violations(self, path: Ints) -> list[Violation]:
        rule, scene = self._rule, self._scene
        found = [self._shortfall(0, None)] if self._too_short else []
        group, costs = " or ".join(rule.labels), (rule.first, *rule.factors)
        for first, end, entries in scopes(
            rule, tags_of(scene.lattice), path, scene.lattice.offsets
        ):
            factors = [costs[min(n, len(costs) - 1)] for n in range(len(entries))]
            if min(factors, default=1) >= 1 and len(entries) >= rule.min_entries:
                continue
            stops = occurrences(rule, scene, path, entries, end)
            stays = scene.runs(entries, stops, [group] * len(entries))
            for n, factor in enumerate(factors):
                if factor < 1:
                    price = f"has a factor of {factor:.3g}" if factor else "is forbidden"
                    what = f"entry {n + 1} into {group}" if n else f"entering {group}"
                    earlier = tuple(stays[max(n - 3, 0) : n])
                    found.append(Violation(f"{what}{self._where} {price}", stays[n], earlier))
            if len(entries) < rule.min_entries:
                (scope,) = scene.runs(np.array([first]), np.array([end]), [group])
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
