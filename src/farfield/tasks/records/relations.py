"""What the sheet shows of fields together: which differ, which comes first, and which add up."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import prod

from farfield.core.registry import component
from farfield.tasks.records.values.amounts import Amount
from farfield.tasks.records.values.kinds import Kind

# So many of each field's likeliest values are weighed against the others'.
_COMPARED = 5
_ADDS_UP = "sum"
_ALWAYS = 0.95


@component("record-relation@1")
@dataclass(frozen=True)
class Relation:
    """How often each outcome was seen, when two or three fields all had a value."""

    labels: tuple[str, ...]
    counts: Mapping[str, int]

    def factor(self, kind: Kind, values: Sequence[str | None]) -> float:
        """Return 1 for the usual outcome, or if a value is missing, and less for a rarer one."""
        if not all(values):
            return 1.0
        seen = self.counts.get(_outcome(kind, list(map(str, values))), 0)
        return (seen + 1) / (max(self.counts.values()) + 1)


def _outcome(kind: Kind, values: Sequence[str]) -> str:
    if len(values) == 3:
        first, second, total = map(float, values)
        return _ADDS_UP if abs(first + second - total) < 0.011 else "other"
    one, other = map(kind.order, values)
    if one is None or other is None:
        return "same" if values[0] == values[1] else "other"
    return "same" if one == other else "less" if one < other else "more"


def counted(kinds: Mapping[str, Kind], rows: Sequence[Mapping[str, str]]) -> Iterator[Relation]:
    """Yield the relations of the fields that have one kind, given the values in some rows."""
    amounts = [label for label, kind in kinds.items() if isinstance(kind, Amount)]
    pairs = [(a, b) for a, b in combinations(kinds, 2) if kinds[a].name == kinds[b].name]
    sums = [(*pair, c) for pair in combinations(amounts, 2) for c in amounts if c not in pair]
    for labels in (*pairs, *sums):
        whole = ([row[x] for x in labels] for row in rows if all(map(row.get, labels)))
        counts = Counter(_outcome(kinds[labels[0]], values) for values in whole)
        if counts and (len(labels) == 2 or 2 * counts[_ADDS_UP] > counts.total()):
            yield Relation(labels, dict(counts))


def added(old: Iterable[Relation], new: Iterable[Relation]) -> tuple[Relation, ...]:
    """Return each relation once, with the counts of both."""
    counts: dict[tuple[str, ...], Counter[str]] = {}
    for relation in (*old, *new):
        counts.setdefault(relation.labels, Counter()).update(relation.counts)
    return tuple(Relation(labels, dict(own)) for labels, own in counts.items())


def broken_sums(relations: Sequence[Relation], values: Mapping[str, str]) -> dict[str, str]:
    """Return a note for each value that does not add up as the sheet's nearly always did."""
    notes: dict[str, str] = {}
    for relation in relations:
        first, *_, total = relation.labels
        usual = relation.counts.get(_ADDS_UP, 0) >= _ALWAYS * sum(relation.counts.values())
        parts = [label for label in relation.labels[:2] if label in values]
        found = [values.get(label, "0") for label in relation.labels]
        if usual and parts and total in values and _outcome(Amount(), found) != _ADDS_UP:
            note = f"{first} and {relation.labels[1]} do not add up to {total}."
            # If a part is missing, the other is the likelier to be wrong.
            notes |= dict.fromkeys(relation.labels if parts[1:] else parts, note)
    return notes


def support(
    relations: Sequence[Relation],
    kinds: Mapping[str, Kind],
    chances: Mapping[str, Mapping[str, float]],
) -> dict[str, dict[str, float]]:
    """Return for each field's values the factor that the other fields' likely values give them.

    This is one round of belief propagation. What a field's `chances` leave is that of no value.
    """
    likeliest: dict[str, dict[str | None, float]] = {}
    for label, own in chances.items():
        top = sorted(own, key=own.__getitem__)[-_COMPARED:]
        likeliest[label] = {None: max(1 - sum(map(own.__getitem__, top)), 0)}
        likeliest[label] |= {value: own[value] for value in top}
    factors = {label: dict.fromkeys(own, 1.0) for label, own in chances.items()}
    for relation in (each for each in relations if chances.keys() >= set(each.labels)):
        for at, label in enumerate(relation.labels):
            others = [likeliest[other].items() for other in relation.labels if other != label]
            cases = [([v for v, _ in case], prod(p for _, p in case)) for case in product(*others)]
            cases = [(values, chance) for values, chance in cases if chance > 1e-3]
            for value in sorted(chances[label], key=chances[label].__getitem__)[-10 * _COMPARED :]:
                factors[label][value] *= sum(
                    chance * relation.factor(kinds[label], [*values[:at], value, *values[at:]])
                    for values, chance in cases
                )
    return factors
