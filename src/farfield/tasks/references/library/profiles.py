"""What the matcher knows of a citation: its fields without case, accents and punctuation."""

import re
import unicodedata
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from farfield.tasks.references import variables as get
from farfield.tasks.references.library.marks import Marks, marks_of
from farfield.tasks.references.variables import Item, Name

# Types that citations of one work seldom confuse get different numbers. 0 is any other type.
ARTICLE, IN_A_VOLUME, BOOK, REPORT, THESIS, PREPRINT, PAGE = range(1, 8)
_FORMS = {
    **dict.fromkeys(("article-journal", "article-magazine", "article-newspaper"), ARTICLE),
    **dict.fromkeys(("paper-conference", "chapter", "entry-encyclopedia"), IN_A_VOLUME),
    **dict.fromkeys(("webpage", "post-weblog", "software", "dataset"), PAGE),
    "book": BOOK,
    "report": REPORT,
    "thesis": THESIS,
    "article": PREPRINT,
}
# Longer fields are cut, so that no pair is slow to compare.
_MOST_NAMES, _LONGEST_FIELD, _LONGEST_TEXT = 8, 300, 700
_PLAIN: dict[int, str | None] = {
    **str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
}
_PLAIN |= dict.fromkeys(range(0x300, 0x370)) | dict.fromkeys(map(ord, "‘’“”‐–—"), " ")
_NOT_ASCII, _LOOSE_ACCENTS = re.compile(r"[^\0-\x7f]+"), re.compile("[¨´ˆ˜¸ˇ] ?")
# Letters and digits are words apart, and so is each character of a script without spaces.
_WORD = re.compile(r"[\u3040-\u9fff]|\d+|[^\W\d_\u3040-\u9fff]+")
_ASCII_SPACED = bytes(ord(c.lower() if c.isalnum() else " ") for c in map(chr, range(128))) * 2
_ADDRESS = re.compile(r"(?:https?:|ftp:|www\.|doi:|\b10\.\d{4,9}/)\S+|</?\w{1,6}>")
_PARTICLES = re.compile(r"^(?:[a-z]+ )+(?=[A-Z])")
_SUBTITLE = re.compile(r"[:.?] | [-–—] ")
_DIGITS = re.compile(r"\d+")
_PUBLISHED = ("container-title", "collection-title", "genre", "publisher", "publisher-place")


class Profile(NamedTuple):
    """Text is words with single spaces between them, and what is absent is empty or 0."""

    title: str
    main_title: int  # how many of its characters come before its last subtitle, or 0
    families: str  # one word for each name
    initial: str  # of the first name
    by_people: bool  # and not by an organisation, or by nobody
    year: int
    day: int  # month * 100 + day
    venue: str
    volume: str
    issue: str
    first_page: str
    last_page: str
    form: int
    text: str  # all that is printed, since a parser may put a word in the wrong field
    marks: Marks


def words(text: str) -> str:
    """Return "Müller's 2nd try" as "muller s 2 nd try"."""
    if not text.isascii():
        plain = unicodedata.normalize("NFKD", _LOOSE_ACCENTS.sub("", text)).casefold()
        text = _NOT_ASCII.sub(lambda letters: letters[0].translate(_PLAIN), plain)
        if not text.isascii():
            return " ".join(_WORD.findall(text))
    # The same, several times as fast.
    found = text.encode().translate(_ASCII_SPACED).decode().split()
    return " ".join(
        [w if w.isalpha() or w.isdigit() else " ".join(_WORD.findall(w)) for w in found]
    )


@lru_cache(maxsize=100_000)
def letters(name: str) -> str:
    """Return the words of a short text, such as a name, as one."""
    return words(name).replace(" ", "")


def profile_of(item: Item) -> Profile:
    def field(variable: str) -> str:
        value = item.get(variable)
        return words(str(value)[:_LONGEST_FIELD]) if value else ""

    people = (item.get("author") or item.get("editor") or ())[:_MOST_NAMES]
    year, month, day = (*get.date_parts(item, "issued"), 0, 0, 0)[:3]
    printed = _without_addresses(str(item.get("title") or "")[:_LONGEST_FIELD])
    title, breaks = words(printed), [found.start() for found in _SUBTITLE.finditer(printed)]
    volume, text = field("volume"), _text(item, year)
    # A note gives the page that its writer means, which need not be the work's first.
    in_note = title and "notes" in (item.get("custom") or ())
    first, last = _pages("" if in_note else str(item.get("page") or ""))
    form = _FORMS.get(item["type"], 0)
    return Profile(
        title=title,
        main_title=len(words(printed[: breaks[-1]])) if breaks else 0,
        families=" ".join(filter(None, map(_family, people))),
        initial=letters(people[0].get("given") or "")[:1] if people else "",
        by_people=bool(people) and _is_person(people[0]),
        year=year,
        day=month * 100 + day,
        venue=intern(field("container-title") or field("publisher")),
        volume=intern(_number(volume)),
        issue=intern(_number(field("issue"))),
        first_page=intern(first),
        last_page=intern(last),
        form=form,
        text=text,
        marks=marks_of(item, title, volume, text, year),
    )


def _is_person(name: Name) -> bool:
    # Chinese and Japanese names are in one piece too, and short.
    literal = name.get("literal") or ""
    return bool(name.get("given")) or (len(literal) < 5 and literal > "\u3040")


def _family(name: Name) -> str:
    """Return the name without its particles, which styles put in different places."""
    if family := name.get("family"):
        return letters(_PARTICLES.sub("", family) if " " in family else family)
    return letters(name.get("literal") or name.get("given") or "")


def _text(item: Item, year: int) -> str:
    if source := (item.get("custom") or {}).get("source"):
        text = words(_without_addresses(str(source)[:_LONGEST_TEXT]))
        label = item.get("citation-number") or item.get("citation-label")
        return text.removeprefix(words(str(label)) + " ") if label else text
    people = [*get.names(item, "author")[:_MOST_NAMES], *get.names(item, "editor")[:_MOST_NAMES]]
    variables = ("title", *_PUBLISHED, "number", "edition", "volume", "issue", "page")
    parts = [*map(get.inverted, people), *(get.text(item, name) for name in variables)]
    return words(_without_addresses(" ".join([*parts, str(year or "")]))[:_LONGEST_TEXT])


def _without_addresses(text: str) -> str:
    return _ADDRESS.sub("", text) if "/" in text or "www." in text else text


def _number(text: str) -> str:
    found = _DIGITS.search(text)
    return found[0].lstrip("0") if found else text


def _pages(text: str) -> tuple[str, str]:
    """Return the first and the last page, with 512-27 as 512 and 527."""
    first, last = (*_DIGITS.findall(text[:_LONGEST_FIELD]), "", "")[:2]
    first = first.lstrip("0")
    return first, last and first[: -len(last)] + last
