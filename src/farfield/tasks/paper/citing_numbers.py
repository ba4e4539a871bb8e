"""The entries that a number or a key may mean, each with its features."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from farfield.core.document import Document, Span
from farfield.features.words import brief
from farfield.tasks.paper import lines, markers
from farfield.tasks.paper.markers import Candidate, Offer
from farfield.tasks.paper.prose import PASSAGES

_LEADS = re.compile(
    r"\b(?:(?P<counted>(?i:eqs?\.?|eqns?\.?|equations?|formulas?|inequality|conditions?|steps?"
    r"|compounds?|models?|cases?|items?|problem|system|figs?\.|figure|table|interval) )"
    r"|(?P<unit>[kcmnμµ]?m|ft|s|[Rrχx]|10|sp))\Z"
)
_NOTE = re.compile(r"^\d+")
_BEYOND = 40  # a number that exceeds the list's by more is no citation


def _kind_of(lead: str) -> str:
    """What the text before a number ends in."""
    found = _LEADS.search(lead)
    return str(found.lastgroup) if found else "text"


@dataclass
class Labels:
    """A paper's prose, and the label and the span of each entry."""

    prose: Document
    labels: list[str]
    rows: list[Span]

    @cached_property
    def is_numbered(self) -> bool:
        """Whether most entries have numbers, or a list counts from 1 beside one that does not."""
        numbers = [label for label in self.labels if label.isdecimal()]
        return 2 * len(numbers) > len(self.labels) or numbers[:3] == ["1", "2", "3"]

    @cached_property
    def _by_label(self) -> dict[str, list[int]]:
        """Of several works under one number, the first. A list without labels is counted."""
        found, last = defaultdict(list), ""
        for at, label in enumerate(self.labels):
            if not self.is_numbered:
                label = label if label and not label.isdecimal() else str(at + 1)
            elif not label and last.isdecimal() and str(int(last) + 1) not in self.labels:
                label = str(int(last) + 1)
            if label and label != last:
                found[label].append(at)
            last = label or last
        return found

    @cached_property
    def _notes(self) -> set[str]:
        """The numbers of the footnotes."""
        notes = (x for x in self.prose.meta[PASSAGES] if x.label == lines.FOOTNOTE)
        heads = (x.role or self.prose.text[x.start : x.start + 4] for x in notes)
        return {number for head in heads for number in _NOTE.findall(markers.key_of(head))}

    def _entry(self, label: str, candidate: Candidate) -> int:
        """Where chapters have a list each, a number means the next list's entry."""
        own = self._by_label.get(label) or [-1]
        if len(own) == 1 or self.prose.origin is None:
            return own[0]
        place = int(self.prose.origin.to_whole(candidate.start))
        return own[min(bisect_left(own, place, key=lambda at: self.rows[at].start), len(own) - 1)]

    def offers(self, candidates: list[tuple[Candidate, str]]) -> Iterator[Offer]:
        """The candidates of one form."""
        text, highest = self.prose.text, 0
        counts = Counter(key for candidate, _ in candidates for key in candidate.keys)
        most = max((int(key) for key in self._by_label if key.isdecimal()), default=200)
        for (start, end), own in groupby(candidates, lambda each: each[0].group):
            group = list(own)
            form, zone = group[0][0].form, group[0][1]
            keys = [key for candidate, _ in group for key in candidate.keys]
            numbers = list(map(int, keys)) if form != markers.KEY else []
            if numbers and not 0 < min(numbers) <= most + _BEYOND:
                continue
            lead = text[max(start - 24, 0) : start]
            word, kind = (lead.split() or [""])[-1], _kind_of(lead)
            listed = sum(key in self._by_label for key in keys)
            shared = [
                *(form, f"{form} in {zone}", f"{form} after {brief(lead[-2:])}"),
                f"{form} word {brief(word)[-4:]} {min(len(word), 4)}",
                f"{form} word {word.lower()}" if len(word) < 9 else f"{form} long word",
                f"after {kind} {form == markers.RAISED:d}",
                f"{form} after {kind} {keys[0] in ('2', '3'):d} {len(keys) > 1:d}",
                f"{form} before {brief(text[end : end + 2])}",
                f"{form} group {min(len(group), 3)} {min(len(keys), 3)} {listed > 0:d}",
                f"{form} rising {numbers == sorted(set(numbers)):d}",
                f"{form} spelt {brief(text[start:end].lower())[:7]}",
            ]
            for candidate, _ in group:
                first, *further = (self._entry(key, candidate) for key in candidate.keys)
                key = candidate.keys[0]
                number = int(key) if numbers else 0
                step = bisect_right((-8, 1, 2, 5), number - highest)
                often = bisect_right((2, 4), counts[key])
                features = [
                    *shared,
                    f"{form} step {step} {counts[key] == 1:d}",
                    f"{form} noted {key in self._notes:d}{self.is_numbered:d}",
                    f"{form} number {min(number, 4)} {often} {len(keys) > 1:d}",
                ]
                if step < 4 and numbers and zone == lines.PARAGRAPH:
                    highest = max(highest, int(candidate.keys[-1]))
                if first < 0:
                    beyond = f"beyond {bisect_right((0, 2, 6), number - most)}"
                    features = [f"unlisted {x}" for x in (*features, beyond)]
                fits = {first: (candidate.start, first >= 0)}
                yield Offer(
                    candidate, zone, {first: features}, fits, tuple(x for x in further if x >= 0)
                )
