"""The training documents, remembered so that those in one style show where a field stands."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from farfield.core.registry import component
from farfield.tasks.records.values.kinds import CERTAIN, Mention, words_of

# A supplier shows itself in so many characters at each end of a document.
_ENDS = 1200
_NEAREST = 3
_USUAL = 0.6
# Each level of likeness that a neighbour reaches gives features of its own.
LEVELS = (0.15, 0.3, 0.5)
_MOST_REMEMBERED = 2000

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


def merged(styles: Sequence[Style]) -> tuple[Style, ...]:
    """Return the latest documents, each once, with its latest clues."""
    found: dict[str, Style] = {}
    for style in styles:
        old = found.pop(style.digest, style)
        found[style.digest] = replace(style, clues={**old.clues, **style.clues})
    return tuple(found.values())[-_MOST_REMEMBERED:]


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

    def is_usual(self, text: str) -> bool:
        """Whether most documents have all these words, as they have their receiver's name."""
        least = max(len(self._styles) * _USUAL, _NEAREST)
        counts = [len(self._holders.get(word, ())) for word in words_of(text)]
        return bool(counts) and min(counts) > least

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


def forms_in(hints: Hints) -> list[str]:
    """Return the forms that were typed for documents of the very same style."""
    return [clue.removeprefix(FORM) for clue in hints.get(LEVELS[-1], ()) if clue.startswith(FORM)]


def as_in_style(mention: Mention, hints: Hints) -> Mention:
    """A sign such as "$" means what it did in the nearest documents: surely, if in their style."""
    if mention.certainty < 1 and hints:
        known = [value for value in mention.values if f"value={value}" in hints[max(hints)]]
        if len(known) == 1:
            values = tuple(dict.fromkeys((*known, *mention.values)))
            least = CERTAIN if LEVELS[-1] in hints else 0.0
            return mention._replace(values=values, certainty=max(mention.certainty, least))
    return mention
