"""The training documents, remembered so that those in one style show where a field stands."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from farfield.core.registry import component
from farfield.tasks.records.features import words_of

# A supplier shows itself in so many characters at each end of a document.
_ENDS = 1200
_NEAREST = 3
# Each level of likeness that a neighbour reaches gives features of its own.
LEVELS = (0.15, 0.3, 0.5)
MOST_REMEMBERED = 2000

# For each level, the clues of a field's places in the neighbours that reach it, nearest first.
Hints = Mapping[float, Collection[str]]
EMPTY, FILLED, FORM = "empty", "filled", "form="


@component("record-style@1")
@dataclass(frozen=True)
class Style:
    """One training document: its digest, its words, and the clues of each field that it had."""

    digest: str
    words: str
    clues: Mapping[str, tuple[str, ...]]

    @classmethod
    def of(cls, text: str) -> "Style":
        digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
        words = {*words_of(text[:_ENDS]), *words_of(text[-_ENDS:])}
        return cls(digest, " ".join(sorted(words)), {})


class Styles:
    """An index that finds the styles most like a document's, by the cosine of their rarer words."""

    def __init__(self, styles: Sequence[Style]) -> None:
        self._styles, self._holders = styles, defaultdict[str, list[int]](list)
        for number, style in enumerate(styles):
            for word in style.words.split():
                self._holders[word].append(number)
        self._lengths = list(map(self._length, styles))

    def _weight(self, word: str) -> float:
        return math.log(1 + (len(self._styles) + 1) / max(len(self._holders.get(word, ())), 2))

    def _length(self, style: Style) -> float:
        return math.sqrt(sum(map(self._weight, style.words.split())))

    def _nearest(self, style: Style) -> list[tuple[float, int]]:
        shared, length = Counter[int](), self._length(style)
        for word in style.words.split():
            shared.update(dict.fromkeys(self._holders.get(word, ()), self._weight(word)))
        # Of two that are equally near, the later one may be a correction.
        return sorted((total / length / self._lengths[n], n) for n, total in shared.items())[::-1]

    def alike(self, style: Style) -> int:
        """Return how many documents have this very style."""
        return sum(likeness >= LEVELS[-1] for likeness, _ in self._nearest(style))

    def hints(self, style: Style, *, but_itself: bool = False) -> Mapping[str, Hints]:
        """Return the hints for each label. In training, no document may be its own neighbour."""
        found: defaultdict[str, dict[float, dict[str, None]]] = defaultdict(dict)
        taken = Counter[str]()
        for likeness, number in self._nearest(style):
            if likeness < LEVELS[0]:
                break
            if but_itself and self._styles[number].digest == style.digest:
                continue
            for label, clues in self._styles[number].clues.items():
                taken[label] += 1
                for level in LEVELS if taken[label] <= _NEAREST else ():
                    if likeness >= level:
                        found[label].setdefault(level, {}).update(dict.fromkeys(clues))
        return found
