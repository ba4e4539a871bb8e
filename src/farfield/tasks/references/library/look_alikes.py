"""Small differences that outweigh all likeness, so that a pair is left in doubt.

The trees forgive slips, so they would forgive the one word or number that tells two works apart.
"""

from rapidfuzz.distance import OSA

from farfield.tasks.references.library.features import TELLING_TITLE, unabbreviated, venues_alike
from farfield.tasks.references.library.marks import IDENTIFIERS
from farfield.tasks.references.library.profiles import IN_A_VOLUME, Profile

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
_SLIP = 1  # the edits that a slip makes in a word
_SAME_STEM = 5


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
    if len(one.title.encode()) < TELLING_TITLE and IN_A_VOLUME == one.form == other.form:
        return venues_alike(one.venue, other.venue) < 0.5
    return _has_another_word(one.title.split(), other.title.split())


def _is_notice_of(notice: Profile, work: Profile) -> bool:
    title = notice.title.split()
    says_so = not _NOTICES.isdisjoint((*title[:2], title[-1]))
    return says_so and _NOTICES.isdisjoint(work.text.split())


def _has_another_word(ones: list[str], others: list[str]) -> bool:
    """Whether the titles are the same but for one word, which is no slip for the other's."""
    if len(ones) != len(others):
        return False
    differing = [pair for pair in zip(ones, others, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1:
        return False
    short, long = sorted(differing[0], key=len)
    if short.isdecimal() or long.isdecimal():
        return False  # The marks compare numbers, however they are written.
    if len(long) == 1:
        return True  # vitamins D and K, or a character of Chinese
    if short in _SMALL_WORDS or long in _SMALL_WORDS or short[:_SAME_STEM] == long[:_SAME_STEM]:
        return False
    return OSA.distance(short, long) > _SLIP and bool(unabbreviated([short], [long]))
