"""The evidence that two citations are of one work. Each value is the same in either order.

Fields are compared with fields, and also looked for in the other citation's whole text, which
holds them even where the parser went wrong. What one of the two lacks is NaN.
"""

from functools import lru_cache
from math import nan
from typing import NamedTuple

from rapidfuzz.distance import Indel, JaroWinkler, LCSseq, Levenshtein, Prefix
from rapidfuzz.process import extractOne

from farfield.tasks.references.library.marks import IDENTIFIERS, conflict
from farfield.tasks.references.library.profiles import ARTICLE, BOOK, PREPRINT, REPORT, Profile

# Each feature, and the one direction in which it may move the score; 0 is either.
FEATURES = {
    "same identifier": 1,
    "same address": 1,
    "marks conflict": -1,
    "a part or a number on one side": -1,
    "an edition on one side": -1,
    "a notice on one side": -1,
    "likeness of titles": 1,
    "edits between titles": -1,
    "one title begins the other": 1,
    "letters of the shorter title": 1,
    "title found, the better": 1,
    "title found, the worse": 1,
    "title's letters missing, the fewer": -1,
    "title's letters missing, the more": -1,
    "title's short words replaced": -1,
    "one holds the other": -1,
    "likeness of first names": 1,
    "names found, the better": 1,
    "names found, the worse": 1,
    "names in common": 1,
    "same initial": 1,
    "years apart": -1,
    "one title by the same people": 1,
    "and in one year": 1,
    "same month and day": 1,
    "same volume": 1,
    "same issue": 1,
    "same first page": 1,
    "same last page": 1,
    "numbers in common": 1,
    "numbers unmatched, the fewer": -1,
    "likeness of venues": 1,
    "imprint found": 1,
    "imprint's words missing": -1,
    "likeness of texts": 1,
    "same form": 1,
    "by people": 0,
    "articles": 0,
    "books": 0,
    "reports and preprints": 0,
}

# A correction or a reply repeats the title of the work that it is about.
_NOTICES = frozenset(
    """erratum errata corrigendum corrigenda correction corrections retraction retracted addendum
    reply replies response rejoinder comment comments commentary discussion review supplement
    supplementary appendix rezension rendu resena resenha""".split()  # noqa: SIM905
)
# Words of an imprint that do not say which one it is.
_EMPTY_WORDS = frozenset(
    """of on in de la and the for des der die und von del los las les pages page vol volume eds
    editor editors edited proc proceedings available retrieved accessed from online hrsg january
    february march april may june july august september october november december jan feb mar
    apr jun jul aug sep sept oct nov dec""".split()  # noqa: SIM905
)
_MISSPELT = 0.74  # one letter in four may differ
# A title with fewer letters, such as "Editorial", does not say which work is meant.
_SAME_TITLE, TELLING_TITLE = 0.97, 15
_NUMBERED = ("numbers in the title", "part")


class _Words(NamedTuple):
    title: list[str]
    title_letters: str
    families: list[str]
    text: frozenset[str]
    text_letters: str
    numbers: frozenset[str]  # but for the year and those of the title
    imprint: list[str]  # the words that are in neither the title nor the names
    marks: dict[str, tuple[str, ...]]
    notice: bool


def features(one: Profile, other: Profile) -> list[float]:
    """Return the values of FEATURES."""
    a, b = _words(one), _words(other)
    shared = a.numbers & b.numbers
    titles, names = _titles(a, b), _names(a, b)
    years = _years_apart(one.year, other.year, a, b)
    # Trees are slow to find that three things together outweigh a different imprint.
    same = titles[0] >= _SAME_TITLE and titles[3] >= TELLING_TITLE and names[1] == 1
    return [
        *_marks(a, b, one.marks != other.marks and conflict(one.marks, other.marks)),
        *titles,
        max(_holds(one, other), _holds(other, one)),
        *names,
        _same(one.initial, other.initial),
        years,
        same,
        same and years < 1,
        _same_day(one.day, other.day),
        _same(one.volume, other.volume),
        _same(one.issue, other.issue),
        _same(one.first_page, other.first_page),
        _same(one.last_page, other.last_page),
        len(shared),
        min(len(a.numbers), len(b.numbers)) - len(shared),
        venues_alike(one.venue, other.venue) if one.venue and other.venue else nan,
        *_imprints(a, b),
        Indel.normalized_similarity(a.text_letters, b.text_letters),
        _same(one.form, other.form),
        one.by_people + other.by_people,
        (one.form == ARTICLE) + (other.form == ARTICLE),
        (one.form == BOOK) + (other.form == BOOK),
        (one.form in (REPORT, PREPRINT)) + (other.form in (REPORT, PREPRINT)),
    ]


def cites_in_passing(short: Profile, full: Profile) -> bool:
    """Whether one has the other's first author, year and main title, and says nothing else."""
    return (
        len(short.title) == full.main_title > TELLING_TITLE
        and full.title.startswith(short.title)
        and short.year == full.year > 0
        and short.families.split()[:1] == full.families.split()[:1] != []
        and not (_words(short).imprint or _words(short).numbers)
    )


@lru_cache(maxsize=4096)
def _words(profile: Profile) -> _Words:
    title, families, text = profile.title.split(), profile.families.split(), profile.text.split()
    every = frozenset(text)
    rest = every.difference(title, families, [str(profile.year)])
    # Given names stand before the title, and the imprint after it.
    before, found, _ = profile.text.partition(profile.title) if title else ("", "", "")
    imprint = rest.difference(before.split() if found else ()) - _EMPTY_WORDS
    return _Words(
        title,
        "".join(title),
        families,
        every,
        "".join(text),
        frozenset([word.lstrip("0") for word in filter(str.isdecimal, rest)]),
        [w for w in text if w in imprint and w.isalpha() and (w[2:] or w > "\u3040")],
        dict(profile.marks),
        not _NOTICES.isdisjoint(every),
    )


def _same(one: object, other: object) -> float:
    return float(one == other) if one and other else nan


def _same_day(one: int, other: int) -> float:
    if one % 100 and other % 100 and one != other:
        return -1.0
    return _same(one // 100, other // 100)


def _years_apart(one: int, other: int, a: _Words, b: _Words) -> float:
    """A citation may print two years, such as a meeting's and its proceedings'."""
    if one and other and one == other:
        return 0.0
    if str(one) in b.text or str(other) in a.text:
        return 0.5
    return abs(one - other) if one and other else nan


def _marks(a: _Words, b: _Words, conflicting: bool) -> list[float]:
    def one_sided(*kinds: str) -> bool:
        return any(
            not {*ones.marks[kind]} <= {*others.text, *others.marks.get(kind, ())}
            for kind in kinds
            for ones, others in ((a, b), (b, a))
            if kind in ones.marks
        )

    same = [a.marks[k] == b.marks[k] for k in IDENTIFIERS if k in a.marks and k in b.marks]
    return [
        all(same) if same else nan,
        _same(a.marks.get("URL"), b.marks.get("URL")),
        conflicting,
        one_sided(*_NUMBERED),
        ("edition" in a.marks) != ("edition" in b.marks),
        a.notice != b.notice,
    ]


def _missing(words: list[str], other: _Words) -> list[str]:
    """Return the words that the other text lacks, however it splits or misspells them."""
    return [
        word
        for word in words
        if word not in other.text
        and not (
            len(word) > 3
            and (
                word in other.text_letters
                or extractOne(
                    word, other.text, scorer=Indel.normalized_similarity, score_cutoff=_MISSPELT
                )
            )
        )
    ]


def _titles(a: _Words, b: _Words) -> list[float]:
    one, other = a.title_letters, b.title_letters
    if one and one == other:
        return [1, 0, 1, len(one.encode()), 1, 1, 0, 0, 0]
    if not one and not other:
        return [nan] * 9
    lacks = [
        (len(x.title_letters), [] if x.title_letters in y.text_letters else _missing(x.title, y))
        for x, y in ((a, b), (b, a))
        if x.title
    ]
    letters = [sum(map(len, missing)) for _, missing in lacks]
    found = [1 - count / size for count, (size, _) in zip(letters, lacks, strict=True)]
    if not one or not other:
        return [nan, nan, nan, len((one + other).encode()), found[0], nan, letters[0], nan, nan]
    return [
        Indel.normalized_similarity(one, other),
        Levenshtein.distance(one, other),
        Prefix.similarity(one, other) / min(len(one), len(other)),
        min(len(one.encode()), len(other.encode())),  # a character of Chinese counts as three
        *(max(found), min(found), min(letters), max(letters)),
        min(sum(len(word) < 4 for word in missing) for _, missing in lacks),
    ]


def _holds(whole: Profile, part: Profile) -> float:
    """Return how much better one's title fits the other's container than the other's title."""
    if not (whole.title and part.title and part.venue) or whole.title == part.title:
        return 0.0
    size = len(whole.title)
    container, title = (
        Indel.normalized_similarity(whole.title[: len(text)], text[:size])
        for text in (part.venue, part.title)
    )
    return max(container - title, 0.0)


def _names(a: _Words, b: _Words) -> list[float]:
    if a.families and a.families == b.families:
        return [1, 1, 1, len(a.families)]
    counts = [
        (len(x.families) - len(_missing([f for f in x.families if f not in y.families], y)), size)
        for x, y in ((a, b), (b, a))
        if (size := len(x.families))
    ]
    if not counts:
        return [nan] * 4
    shares, both = [found / size for found, size in counts], len(counts) == 2
    return [
        JaroWinkler.similarity(a.families[0], b.families[0]) if both else nan,
        max(shares),
        min(shares) if both else nan,
        max(found for found, _ in counts),
    ]


def _imprints(a: _Words, b: _Words) -> list[float]:
    if not a.imprint or not b.imprint:
        return [nan, nan]
    lacks = [
        (len(unabbreviated([w for w in x.imprint if w not in y.text], y.imprint)), len(x.imprint))
        for x, y in ((a, b), (b, a))
    ]
    return [max(1 - missing / size for missing, size in lacks), min(lacks)[0]]


@lru_cache(maxsize=4096)
def venues_alike(one: str, other: str) -> float:
    """Return the share of one name's words that the other has, spelt out or abbreviated."""
    a, b = ([w for w in x.split() if w.isalpha() and w not in _EMPTY_WORDS] for x in (one, other))
    if not a or not b:
        return nan
    shares = [1 - len(unabbreviated(x, y)) / len(x) for x, y in ((a, b), (b, a))]
    return (3 * max(shares) + min(shares)) / 4


def _abbreviates(word: str, others: list[str]) -> bool:
    for other in others:
        if other[0] == word[0] and LCSseq.similarity(word, other) == min(len(word), len(other)):
            return True
    return False


def unabbreviated(words: list[str], others: list[str]) -> list[str]:
    """Return the words that are not short or long for one of the others, nor their acronym."""
    initials = "".join([other[0] for other in others]) if words else ""
    return [
        word
        for word in words
        if not (word[0] in initials and _abbreviates(word, others))
        and not (
            1 < len(word) < 8 and LCSseq.similarity(word, initials) >= len(word) - len(word) // 5
        )
    ]
