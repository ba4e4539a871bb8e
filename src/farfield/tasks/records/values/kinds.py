"""What a stage needs of a column's kind."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import ClassVar, NamedTuple, Self, TypeVar

T = TypeVar("T")

# Runs of letters and of digits. Chinese and Japanese have no spaces, so each character is one.
_RUN = re.compile(r"[\u3040-\u9fff]|(?:[^\W\d_\u3040-\u9fff]|[\u0300-\u036f])+|\d+|&")
_WORD = re.compile(r"[^\W\d_]+|[%#]")
# Month names, units of time and number words are known in these. Of two meanings the first counts.
LANGUAGES = (
    *("en", "de", "fr", "es", "it", "pt", "nl", "pl", "cs", "sv", "da", "nb", "fi", "hu", "ro"),
    *("tr", "id", "ms", "el", "ru", "uk"),
)
# A reading of a date, a number or a sign that is less certain is reported as ambiguous.
CERTAIN = 0.9


class Mention(NamedTuple):
    """A place in a text, and the values that it can stand for, the likeliest first.

    A value is spelt one way, however it is printed. `certainty` is the chance of the first.
    """

    start: int
    end: int
    values: tuple[str, ...]
    certainty: float = 1.0


class Match(NamedTuple):
    """A value as it was typed, and a place in its document where it stands."""

    typed: str
    value: str
    text: str
    mention: Mention

    @property
    def printed(self) -> str:
        return self.text[self.mention.start : self.mention.end]


class Spelling:
    """A text, its letters and digits in one string, and the way back from those to its words."""

    def __init__(self, text: str) -> None:
        runs = list(_RUN.finditer(text))
        words = [_spelt(run[0]) for run in runs]
        cuts = [0, *accumulate(map(len, words))]
        self.text, self.letters = text, "".join(words)
        self.starts = {cut: run.start() for cut, run in zip(cuts, runs, strict=False)}
        self.ends = {cut: run.end() for cut, run in zip(cuts[1:], runs, strict=True)}

    def places(self, value: str) -> Iterator[Mention]:
        """Yield the runs of whole words that are spelt so."""
        at = self.letters.find(value) if value else -1
        while at >= 0:
            if at in self.starts and at + len(value) in self.ends:
                yield Mention(self.starts[at], self.ends[at + len(value)], (value,))
            at = self.letters.find(value, at + 1)


class Kind:
    """A kind of value, with the form in which one column has it. A subclass is a component."""

    name: ClassVar[str]
    # Whether any stretch of text can be such a value, so that the tagger has to propose some.
    is_open: ClassVar[bool] = False

    def mentions(self, text: str) -> list[Mention]:
        """Return the places whose syntax is that of this kind."""
        return []

    def values(self, typed: str) -> tuple[str, ...]:
        """Return what a cell can stand for: nothing if it is of another kind."""
        found = [m for m in self.mentions(typed) if 2 * (m.end - m.start) >= len(typed)]
        return max(found, key=lambda m: m.end - m.start).values if found else ()

    def at(self, text: str, start: int, end: int) -> Mention:
        """Return the mention at a place that is marked. Its value is "" if it cannot be read."""
        near = [m for m in self.mentions(text) if start < m.end and m.start < end]
        longest = max(
            near,
            key=lambda m: (min(m.end, end) - max(m.start, start), m.start - m.end),
            default=Mention(0, 0, ("",)),
        )
        return longest._replace(start=start, end=end)

    def find(self, typed: str, document: Spelling) -> list[Match]:
        """Return each place where a cell's value stands."""
        wanted, text = self.values(typed), document.text
        each = ((v, m) for m in self.mentions(text) for v in m.values if v in wanted)
        return [Match(typed, value, text, mention) for value, mention in each]

    def for_column(self, cells: Sequence[str]) -> Self:
        """Return it ready to read the cells of this column."""
        return self

    def fitted(self, matches: Sequence[Match]) -> Self:
        """Return it with the form that gives the most cells as they were typed."""
        raise NotImplementedError

    def remembering(self, matches: Sequence[Match]) -> Self:
        """Return it with what more cells show, when a model is adapted."""
        return self

    def forms(self, match: Match) -> list[str]:
        """Return how this cell was typed, where that may differ from one supplier to another."""
        return []

    def in_forms(self, forms: Sequence[str]) -> Self:
        """Return it writing as those `forms` say. Of two that differ, the first counts."""
        return self

    def recognised(self, mention: Mention) -> Mention:
        """Return a mention with the sheet's value, if it is a misprint of that."""
        return mention

    def order(self, value: str) -> float | None:
        """Return a number by which values can be compared, if they can."""
        return None

    def written(self, value: str, text: str, mention: Mention) -> str:
        """Return a value in the column's form."""
        raise NotImplementedError

    def relations(self, text: str, mentions: Sequence[Mention]) -> dict[str, list[str]]:
        """Return features that say how each value compares with the document's others."""
        return {}

    def best(self, forms: Iterable[Self], matches: Sequence[Match]) -> Self:
        """Return the first of the forms that write the most cells right, in letters and in all."""

        def score(form: Self) -> int:
            cells = ((m.typed, form.written(m.value, m.text, m.mention)) for m in matches)
            return sum(
                2 * (letters(typed) == letters(own)) + (typed == own) for typed, own in cells
            )

        return max(forms, key=score)


@lru_cache(maxsize=1 << 16)
def letters(text: str) -> str:
    """Return a text without case, accents, punctuation or spaces."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def words_of(text: str) -> list[str]:
    """Return the `letters` of each word. "%" and "#" are words too."""
    return [letters(word) or word for word in _WORD.findall(text)]


def spelt(text: str) -> str:
    """Return its `letters`, with "and" for "&"."""
    return "".join(map(_spelt, _RUN.findall(text)))


def _spelt(word: str) -> str:
    return "and" if word == "&" else letters(word)


def commonest(values: Iterable[T], most: int = 1) -> list[T]:
    return [value for value, _ in Counter(values).most_common(most)]


def ranks(values: Iterable[str], key: Callable[[str], float | str]) -> dict[str, list[str]]:
    """Return features for each value's place among the others, from either end."""
    order = sorted(set(values), key=key)
    return {
        value: [f"least={min(n, 4)}", f"most={min(len(order) - 1 - n, 4)}"]
        for n, value in enumerate(order)
    }
