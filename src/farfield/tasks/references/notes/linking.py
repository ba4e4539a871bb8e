"""Which work each citation means: ibid., op. cit., "(n 4)", a short title, a repeated citation.

A log-linear model ranks the works cited so far, the citation as a new work, and "no work":

    P(work | citation) ∝ exp(sum of the weights of features(citation, work))

Citations are read in order, so that each sees what those before it were taken to mean.
"""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from farfield.tasks.references.notes.citations import Citation
from farfield.tasks.references.notes.vocabulary import kind

# Of the works that share a word with a citation only the nearest are weighed, to keep time linear.
_MOST_PER_WORD = 24
_MOST_WORDS = 40
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]{2,}")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)(?:[a-f]\b)?")
_NUMBER = re.compile(r"\d{1,9}")


def _words(text: str) -> list[str]:
    """Content words, without accents, and cut short so that inflected forms agree."""
    words = _WORD.findall(unicodedata.normalize("NFC", text))
    kept = (w for w in words if kind(w) not in ("function", "particle", "and", "in", "editor"))
    plain = (unicodedata.normalize("NFKD", word.casefold()) for word in kept)
    return ["".join(filter(str.isalpha, word))[:7] for word in plain][:_MOST_WORDS]


@dataclass(eq=False)
class Mention:
    """A citation as it is compared, with the printed number of its note.

    `author` is its own opening names, or those that its "idem" stands for.
    """

    citation: Citation
    number: str
    author: str

    @cached_property
    def names(self) -> list[str]:
        return _words(self.author)

    @cached_property
    def title(self) -> list[str]:
        text = self.citation.text("title")
        return _words(text) + _NUMBER.findall(text)[:_MOST_WORDS]

    @cached_property
    def imprint(self) -> set[str]:
        text = self.citation.text("imprint")
        return {*_words(text), *_NUMBER.findall(text)[:_MOST_WORDS]}

    @cached_property
    def years(self) -> set[str]:
        return set(_YEAR.findall(self.citation.text("date", "imprint")))

    @cached_property
    def pointer(self) -> int | None:
        """The 4 of "supra note 4"."""
        found = _NUMBER.search(self.citation.text("back"))
        return int(found[0]) if found else None

    @cached_property
    def shape(self) -> str:
        if self.citation.is_full and not self.citation.text("back"):
            return "full" if self.title else "untitled"
        return "ibid" if self.citation.text("ibid") else "short"


@dataclass(eq=False)
class Work:
    """`first` is its first full citation, and `mentions` all that were taken to mean it so far."""

    first: Mention
    mentions: list[Mention] = field(default_factory=list)

    @cached_property
    def words(self) -> set[str]:
        return {*self.first.names, *self.first.title, *self.first.imprint}


Choose = Callable[[Mention, Mapping[Work | None, list[str]]], Work | None]


def link(
    citations: Sequence[Citation],
    numbers: Sequence[str],
    choose: Choose,
    listed: Sequence[Citation] = (),
) -> list[Work]:
    """The listed works, then the others that are cited, in the order of their full citations.

    `numbers[citation.note]` is a note's printed number. A short form that means no earlier work
    is tried again at the end, since a note may point forward.
    """
    reading = _Reading()
    for citation in listed:
        mention = Mention(citation, "", citation.text("author"))
        reading.record(mention, Work(mention))
    reading.previous, reading.author = None, ""
    waiting: dict[Mention, list[Mention]] = {}  # each with the ibids that follow it
    unresolved: list[Mention] = []
    for citation in citations:
        author = reading.author if citation.text("idem") else citation.text("author")
        mention = Mention(citation, numbers[citation.note], author.rstrip(",:"))
        work = None if citation.text("other") else choose(mention, reading.options(mention))
        reading.record(mention, work)
        if work is None and mention.shape == "ibid":
            unresolved.append(mention)
        else:
            unresolved = [mention]
            if work is None and mention.shape == "short" and not citation.text("other"):
                waiting[mention] = unresolved
    reading.previous = None
    for mention, followers in waiting.items():
        options = reading.options(mention)
        later = {w: f for w, f in options.items() if not w or _is_later(w, mention)}
        if work := choose(mention, later):
            work.mentions += followers
    return reading.works


def _is_later(work: Work, mention: Mention) -> bool:
    return work.first.citation.note > mention.citation.note


class _Reading:
    """The works met so far, by their words and notes, and what the last citation meant."""

    def __init__(self) -> None:
        self.works: list[Work] = []
        self.previous: tuple[Mention, Work | None] | None = None
        self.author = ""
        # By word, by the number of a note that cites them, and all under "": the latest last.
        self._index: defaultdict[str, dict[Work, None]] = defaultdict(dict)

    def record(self, mention: Mention, work: Work | None) -> None:
        self.previous = mention, work
        self.author = (work.first if work else mention).author or self.author
        if work is None:
            return
        if work.first is mention:
            self.works.append(work)
        work.mentions.append(mention)
        for key in (*work.first.names, *work.first.title, "", mention.number):
            recent = self._index[key]
            recent.pop(work, None)
            recent[work] = None
            if len(recent) > _MOST_PER_WORD:
                del recent[next(iter(recent))]

    def options(self, mention: Mention) -> dict[Work | None, list[str]]:
        """The features of each work that the mention might mean, a new one too, and of none."""
        keys = [*mention.names, *mention.title]
        nearby = [] if mention.shape == "full" else ["", str(mention.pointer)]
        works = dict.fromkeys(work for key in keys + nearby for work in self._index.get(key, ()))
        ranks = {work: rank for rank, work in enumerate(reversed(self._index[""]))}
        found: dict[Work | None, list[str]] = {None: self._of_none(mention)}
        for work in works:
            found[work] = self._features(mention, work, ranks.get(work, _MOST_PER_WORD))
        # The tagger may have taken the title of a full citation for names, or missed its imprint.
        if mention.citation.is_full or (mention.shape == "short" and len(keys) > 3):
            found[Work(mention)] = _of_new_work(mention)
        return found

    def _of_none(self, mention: Mention) -> list[str]:
        after = self.previous is not None and self.previous[1] is not None
        has = f"names {bool(mention.names)}, title {bool(mention.title)}"
        back = bool(mention.citation.text("back"))
        return [
            f"{mention.shape}: none, {each}" for each in (has, f"back {back}", f"after {after}")
        ]

    def _features(self, mention: Mention, work: Work, rank: int) -> list[str]:
        first = work.first
        names = _share(mention.names, first.names)
        title = _share(mention.title, first.title)
        anywhere = _share([*mention.names, *mention.title], work.words)
        year = _share(list(mention.years), first.years)
        pointer = _pointing(mention, work)
        same_case = mention.author[-4:].isupper() == first.author[-4:].isupper()
        last = self.previous is not None and self.previous[1] is work
        features = [
            f"names {names}",
            f"names {names}, of its names {_share(first.names, mention.names)}",
            f"names {names}, same case {same_case}",
            f"same case {same_case}, pointer {pointer}",
            f"title {title}",
            f"title {title}, of its title {_share(first.title, mention.title)}",
            f"title {title}, opens alike {mention.title[:1] == first.title[:1]}",
            f"names {names}, title {title}",
            f"anywhere {anywhere}",
            f"anywhere {anywhere}, words {min(len(mention.names) + len(mention.title), 4)}",
            f"year {year}",
            f"year {year}, title {title}",
            f"imprint {_share(list(mention.imprint), first.imprint)}",
            f"pointer {pointer}",
            f"pointer {pointer}, anywhere {anywhere}",
            f"last {last}, anywhere {anywhere}",
            f"rank {rank.bit_length()}",
            f"cited {min(len(work.mentions), 4)}",
            f"later {_is_later(work, mention)}",
            f"is {first.shape}",
        ]
        return [f"{mention.shape}: {feature}" for feature in features]


def _of_new_work(mention: Mention) -> list[str]:
    """What tells a real citation from a short form, or from prose that the tagger took for one."""
    citation = mention.citation
    opening = citation.text("author", "title")
    prose = min(sum(kind(word) == "prose" for word in _WORD.findall(opening)), 3)
    dated = bool(mention.years) or "link" in map(kind, citation.text("imprint").split())
    sure = min(int(-math.log2(max(citation.confidence, 1e-3)) + 0.8), 5)
    features = [
        f"names {bool(mention.names)}, dated {dated}",
        f"names {bool(mention.names)}, prose {prose}",
        f"names {bool(mention.names)}, doubt {sure}",
        f"doubt {sure}",
        f"full {citation.is_full}, dated {dated}, back {bool(citation.text('back'))}",
        f"full {citation.is_full}, names {len(mention.names).bit_length()}",
        f"imprint {min(len(mention.imprint), 4)}",
        f"title {len(mention.title).bit_length()}",
    ]
    return [f"{mention.shape}: new, {feature}" for feature in features]


def _share(words: Sequence[str], among: Sequence[str] | set[str]) -> str:
    """How many of the words are among the others."""
    if not words or not among:
        return "unknown" if words else "absent"
    share = sum(word in among for word in words) / len(words)
    return "all" if share == 1 else "most" if share > 0.65 else "some" if share else "none"


def _as_int(number: str) -> int:
    return int(number) if _NUMBER.fullmatch(number) else -1


def _pointing(mention: Mention, work: Work) -> str:
    """Whether the note that the mention names cites the work. Such numbers are often stale."""
    if mention.pointer is None:
        return "absent"
    off = abs(mention.pointer - _as_int(work.first.number))
    if off and any(_as_int(m.number) == mention.pointer for m in work.mentions[:_MOST_WORDS]):
        return "a repeat"
    return "right" if off == 0 else "near" if off < 4 else "far"
