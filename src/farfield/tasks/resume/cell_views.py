"""What the section and entry models see of a cell's own text."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from farfield.formats.markdown import RULE
from farfield.tasks.resume.dates import DURATION, is_range, periods
from farfield.tasks.resume.headings import BULLET, section_named
from farfield.tasks.resume.registries import FUNCTIONS
from farfield.tasks.resume.words import kind_of, lists_of

_PIECE = re.compile(r"[^\W\d_]+|\d+|\S")
_WORD = re.compile(r"[^\W\d_]{4,}")
_CONTACT = re.compile(
    r"\w@\w|www\.|://|\.(?:com|org|net|io|dev)[/ ]|\d{3}[-. )]+\d{3}[-. ]?\d{3}|\+\d\d? ?\(?\d"
)
CAPTION = re.compile(
    r"(?i)(?:(?:job |occupation or )?(?:title|position(?: held)?)|role|designation|employer|company"
    r"|organi[sz]ation|location|dates?|duration|period|year|from|degree|qualification|major|school"
    r"|university|institution|grade|percentage|project|main activities|zeitraum|arbeitgeber|poste"
    r"|entreprise|puesto|empresa|fechas?):?"
)
# These are initials or states as words, and degrees where they begin a phrase.
SHORT_DEGREE = re.compile(r"(?:^|[,|:–—-] )(?:[ABM]\.[A-Z]|Ph\. ?D|(?:MS|MA) (?:in )?[A-Z][a-z])")
_CUES = {
    "role": "R", "rank": "R", "firm": "O", "body": "O", "school": "S", "degree": "G",
    "state": "P", "region": "P", "city": "P", "paper": "T",
}  # fmt: skip
# A cell's kind shows in its beginning. Reading no further keeps the time linear.
_READ = 240
_cached = lru_cache(maxsize=1 << 14)


def cues_of(kinds: Iterable[str]) -> str:
    """Return letters for a role, an organisation, a school, a degree, a place and "résumé"."""
    return "".join(sorted({_CUES.get(kind, "") for kind in kinds}))


def case_of(text: str) -> str:
    """Return "prose", "title" or "caps"."""
    words = _WORD.findall(text[:_READ])
    small = sum(
        word[0].islower() and kind_of(word) not in ("month", "now", "unit") for word in words
    )
    return "prose" if 3 * small > len(words) else "caps" if text.isupper() else "title"


def unbulleted(text: str) -> str:
    """Return the text after any bullet or item number."""
    bullet = BULLET.match(text)
    return text[bullet.end() :] if bullet else text


@_cached
def kinds(text: str) -> list[str]:
    """Return the classes of the words, a run of one class once."""
    return [kind for kind, _ in groupby(map(kind_of, _PIECE.findall(text[:_READ])))]


@_cached
def form(text: str) -> str:
    """Return how the text begins, is capitalised and ends."""
    if RULE.fullmatch(text):
        return "rule"
    stop = "." if text.endswith(".") else ""
    if BULLET.match(text):
        return f"bullet {case_of(text) == 'prose'}{stop}"
    if text[0].islower() and dated(text) != "range alone":
        return f"small{stop}"
    ending = text[-1] if text[-1] in ".:," else "+" if len(text) > 70 else ""
    return case_of(text[:70]) + ending


@_cached
def dated(text: str) -> str:
    """Return whether the text holds a range or a date, and where in it that stands."""
    found = periods(text[:_READ])
    if not found:
        return "duration" if DURATION.fullmatch(text) else "none"
    period = next(filter(is_range, found), found[0])
    before, after = text[: period.start()], DURATION.sub("", text[period.end() : _READ])
    if case_of(before or after[:30]) == "prose" and (len(before) > 50 or not is_range(period)):
        place = "in-prose"
    else:
        place = "last" if _WORD.search(before) else "first" if _WORD.search(after) else "alone"
    return f"{'range' if is_range(period) else 'date'} {place}"


def is_dated(text: str) -> bool:
    """Return whether the text has dates as the head of an entry does."""
    return dated(text).endswith(("last", "first", "alone"))


@_cached
def cues(text: str) -> str:
    """Return the kinds of field that the text seems to hold."""
    if _CONTACT.search(text[:_READ] + " ") and not is_dated(text) and len(text) < 160:
        return "@"
    if dated(text) == "duration":
        return "U"
    if CAPTION.fullmatch(text):
        return "K"
    item = unbulleted(text) or text
    when = "D" if is_dated(text) else ""
    bullet = "b" if item != text else ""
    if case_of(item[:70]) != "prose":
        degree = ["degree"] if SHORT_DEGREE.search(item[:120]) else []
        return bullet + when + cues_of([*kinds(item[:120]), *degree])
    if item.count(" ") > 5 or item.endswith("."):
        return f"{bullet}{when}p"
    return bullet + when + ("r" if {"small-role", "role"} & {*kinds(item)} else "t")


def commas(text: str) -> str:
    """Return how much of a list the text is: its commas for each word."""
    start = text[:_READ]
    count = len(re.findall(r"[,;|•·] ", start[2:]))
    return f"{min(count, 3)} {min(6 * count // (start.count(' ') + 1), 3)}"


def heading(text: str) -> str:
    """Return whether the words alone make it a heading."""
    found = section_named(text)
    return "no" if found is None else "sure" if found.sure else "perhaps"


def opening(text: str) -> str:
    """Return the classes of the first two words."""
    return " ".join(kinds(unbulleted(text) or text)[:2])


def first_lists(text: str) -> str:
    """Return the lists that the first word is in, such as that of given names, and the length."""
    words = _PIECE.findall(text[:60])
    return f"{lists_of(words[0])} {min(len(words), 5)}"


FUNCTIONS.add("resume-first-lists@1", first_lists)
FUNCTIONS.add("resume-classes@2", kinds)
FUNCTIONS.add("resume-opening@2", opening)
FUNCTIONS.add("resume-form@2", form)
FUNCTIONS.add("resume-dated@2", dated)
FUNCTIONS.add("resume-cues@2", cues)
FUNCTIONS.add("resume-heading@2", heading)
FUNCTIONS.add("resume-commas@1", commas)
