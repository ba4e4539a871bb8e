"""Small differences that outweigh all likeness, so that a pair is left in doubt.

The trees forgive slips, so they would forgive the one word or number that tells two works apart.
"""

import re
from functools import cache

from rapidfuzz.distance import OSA, Postfix, Prefix

from farfield.layout.joining import is_listed
from farfield.tasks.references.library.features import TELLING_TITLE, unabbreviated, venues_alike
from farfield.tasks.references.library.marks import IDENTIFIERS
from farfield.tasks.references.library.profiles import BOOK, IN_A_VOLUME, REPORT, Profile, words

# A title that begins or ends with one of these is about the work whose title it repeats.
_NOTICES = frozenset(
    """erratum errata corrigendum corrigenda correction corrections retraction addendum reply
    replies response rejoinder comment comments berichtigung""".split()  # noqa: SIM905
)
# Writers change these when they cite from memory.
_SMALL_WORDS = frozenset(
    """a an the of on in for to and with by from at into via using about as or its their der die
    das des und de la le les el et y e""".split()  # noqa: SIM905
)
_NEGATIONS = frozenset(("non", "not", "no", "un", "anti", "without", "nicht"))
_SLIP = 1  # the edits that a slip makes in a word
_SAME_STEM = 5
_LONGEST_PHRASE = 3  # "Papua New Guinea"
_ENDING = re.compile(r"(?<=...)(?:at)?(?:ical|ing|ion|ive|ic|al|ed|er|re|y?i?)[es]*$")
# British spellings become American ones, and a doubled letter single.
_SPELLING = re.compile(r"(?<=o)u|[ao](?=e)|(?<=[iy])[sz](?=[eia])|(.)(?=\1)")


def only_look_alike(one: Profile, other: Profile) -> bool:
    """Whether two citations that are much alike differ in what would tell two works apart."""
    if not (one.title and other.title):
        return False
    if any(mark[0] in IDENTIFIERS and mark in other.marks for mark in one.marks):
        return False
    if one.first_page and one.first_page == other.first_page:
        return False
    if _is_notice_of(one, other) or _is_notice_of(other, one):
        return True
    other_pages = bool(one.first_page and other.first_page)
    if other_pages and one.issue and other.issue and one.issue != other.issue:
        return True
    numbered = one.volume.isdecimal() and other.volume.isdecimal()
    if numbered and one.volume != other.volume and {one.form, other.form} <= {BOOK, REPORT}:
        return True
    if len(one.title.encode()) < TELLING_TITLE and IN_A_VOLUME == one.form == other.form:
        return venues_alike(one.venue, other.venue) < 0.5
    return _have_other_words(one.title.split(), other.title.split())


def _is_notice_of(notice: Profile, work: Profile) -> bool:
    title = notice.title.split()
    says_so = not _NOTICES.isdisjoint((*title[:2], title[-1]))
    return says_so and _NOTICES.isdisjoint(work.text.split())


def _have_other_words(ones: list[str], others: list[str]) -> bool:
    """Whether the titles are the same but for a short phrase, which says something else."""
    start = Prefix.similarity(ones, others)
    end = Postfix.similarity(ones[start:], others[start:])
    few, more = sorted((each[start : len(each) - end] for each in (ones, others)), key=len)
    if not 0 < len(more) <= _LONGEST_PHRASE:
        return False
    if any(word.isdecimal() for word in few + more):
        return False  # The marks compare numbers, however they are written.
    if len(more) == len(few) == len(more[0]) == len(few[0]) == 1:
        return True  # vitamins D and K, or a character of Chinese
    unspaced = "".join(few) == "".join(more)
    few, more = ([x for x in each if x not in _SMALL_WORDS] for each in (few, more))
    if unspaced or "".join(few) == "".join(more):
        return False
    lost, gained = (
        [word for word in these if not any(_is_form_of(word, other) for other in those)]
        for these, those in ((few, more), (more, few))
    )
    if lost or not gained:
        return bool(gained)
    # Writers and parsers leave words out, but seldom the "non" of "non-linear", or "South".
    return end > 0 and any(word in _NEGATIONS or word in _countries() for word in gained)


def _is_form_of(word: str, other: str) -> bool:
    """Whether one is the other misspelt, abbreviated or inflected, as "Iraq" is not "Iran"."""
    short, long = sorted((word, other), key=len)
    if len(long) == 1 or (_is_word(short) and _is_word(long)):
        return _stem(short) == _stem(long) or sorted(short) == sorted(long)  # trial, trail
    if long == "a" + short:
        return False  # asymptomatic
    return (
        short[:_SAME_STEM] == long[:_SAME_STEM]
        or OSA.distance(short, long) <= _SLIP
        or not unabbreviated([short], [long])
    )


def _is_word(word: str) -> bool:
    return (len(word) > 2 and is_listed(word)) or word in _countries()


def _stem(word: str) -> str:
    return _ENDING.sub("", _SPELLING.sub("", word))


@cache
def _countries() -> frozenset[str]:
    """Return the words of countries' names, in which alone the reports of a series may differ."""
    from babel import Locale

    names = words(" ".join(Locale("en").territories.values()))
    return frozenset(word for word in names.split() if len(word) > 2)
