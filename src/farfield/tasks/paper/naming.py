"""What tells a name: the table of words for a whole line, and the paper's own citations of it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from farfield._kernels.arrays import Longs
from farfield.core.batch import Batch, batch_of
from farfield.core.document import Document
from farfield.core.registry import component
from farfield.features.tokenisers import TOKENISERS
from farfield.features.views import BatchView, Column, Lexicon
from farfield.tasks.paper.columns import CODES, values_of
from farfield.tasks.references.word_table import WordTable

# Where a word stands in a name, as the paper's citations of that name show.
OPENS_FAMILY, IN_FAMILY, BEFORE_FAMILY, AFTER_FAMILY = 1, 2, 3, 4

PARTICLES = re.compile(
    r"v[ao]n|vander|d[aeiou]|d[ao]s|de[lnr]|dell[aeo]|dal|dalla|degli|l[aeo]|l[ao]s|te[nr]?|zu[mr]?"
    r"|[aeu]l|abu|ben|bin|binti|ibn|st|san|mac|af|av",
    re.IGNORECASE,
)
WORD = re.compile(r"[^\W\d_]+(?:[-‐'’][^\W\d_]+)*")
_INITIALS = re.compile(r"\b(?=(.)\.(?:[ -]?\w\.)*\s*$)")
_MOST_MENTIONS = 40


def particles(words: Sequence[str]) -> Longs:
    """Return 1 for a word like "van", and 2 for one like "Van"."""
    return np.array([bool(PARTICLES.fullmatch(x)) * (2 - x.islower()) for x in words])


def cited_parts(name: Sequence[str], text: str) -> list[int]:
    """Return each word's place in a name: "Del Coco L" and "L. Del Coco" show its family name.

    The words and the text are in lower case. All places are 0 if the text does not cite the name.
    """
    votes = Counter(x for last in range(len(name)) for x in _cited(name, last, text))
    if not votes:
        return [0] * len(name)
    first, last = max(votes, key=lambda each: (votes[each], -each[0]))
    ahead = [BEFORE_FAMILY] * first + [OPENS_FAMILY] + [IN_FAMILY] * (last - first)
    return ahead + [AFTER_FAMILY] * (len(name) - last - 1)


def _cited(name: Sequence[str], last: int, text: str) -> Iterator[tuple[int, int]]:
    """The first and the last word of each citation's family name, if it ends in this word."""
    for at in islice(_places(text, name[last]), _MOST_MENTIONS * (len(name[last]) > 1)):
        lead, rest = text[max(at - 60, 0) : at], text[at + len(name[last]) :][:60].lstrip(", \n")
        earlier, later = WORD.findall(lead), WORD.findall(rest)
        first = last
        while first and earlier[-1:] == [name[first - 1]] and len(earlier[-1]) > 1:
            first -= 1
            lead = lead[: lead.rindex(earlier.pop())]
        others = name[:first] or name[last + 1 :]
        goes_on = any(name[last + 1 :]) and later[: len(name) - last - 1] == [*name[last + 1 :]]
        if not others or goes_on or (first and earlier[-first:] == [*name[:first]]):
            continue
        initials = rest.startswith(others[0][0]) and (len(later[0]) < 4 or later[0] == others[0])
        if initials or rest.startswith("et al") or (first and _ends_in_initials(lead, name[0][0])):
            yield first, last


def _ends_in_initials(text: str, first: str) -> bool:
    return text.rstrip().endswith(".") and first in _INITIALS.findall(text)


def _places(text: str, word: str) -> Iterator[int]:
    at = text.find(word)
    while at >= 0:
        if (
            not text[at - 1 : at].isalpha()
            and not text[at + len(word) : at + len(word) + 1].isalpha()
        ):
            yield at
        at = text.find(word, at + len(word))


@component("paper-line-words@1")
@dataclass(frozen=True, eq=False)
class LineWords(Lexicon):
    """A lexicon for the lines near the front: whether each reads as names, a title or a journal."""

    table: WordTable

    def batch_views(self, name: str) -> dict[str, BatchView]:
        return {x: partial(self._view, at) for at, x in enumerate(self.templates(name))}

    def templates(self, name: str) -> tuple[str, ...]:
        return "line-field@1", "line-names@1"

    def _view(self, row: int, batch: Batch) -> Column:
        return Column(batch.memo(self._codes)[row], CODES)

    def _codes(self, batch: Batch) -> Longs:
        """The field of naive Bayes with its margin, and the share of names, for each line."""
        texts, found = values_of("front-words", batch), np.zeros((2, len(batch)), np.int64)
        own = [(at, word) for at, text in enumerate(texts) if text for word in WORD.findall(text)]
        own = [(at, word) for at, word in own if len(word) > 1]
        if not own:
            return found
        rows, spelt = zip(*own, strict=True)
        words = batch_of([Document("\n".join(spelt))], TOKENISERS["lines@1"])
        costs = self.table.costs_in(words)[words.types]
        costs = np.column_stack([costs[:, :2].min(axis=1), costs[:, 2:]])
        lines, heads, counts = np.unique(rows, return_index=True, return_counts=True)
        sums = np.add.reduceat(costs, heads)
        margins = np.diff(np.sort(sums)[:, :2]).ravel()
        found[0, lines] = 1 + sums.any(axis=1) * (1 + 2 * sums.argmin(axis=1) + (margins > 4))
        # A word that the table lacks costs nothing, and so may be a name.
        named = (costs[:, 0] < 4) & np.array([word[0].isupper() for word in spelt])
        shares = np.add.reduceat(named, heads, dtype=np.int64) / counts
        found[1, lines] = 1 + np.digitize(shares, (0.2, 0.5, 0.75, 0.99)) + 5 * (counts > 1)
        return found
