"""What the matcher knows of a citation: its fields without case, accents and punctuation."""

import re
import unicodedata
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
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_ACCENTS = re.compile("[\u0300-\u036f]| ?[¨´`ˆ˜¸ˇ] ?")
# Letters and digits are words apart, and so is each character of a script without spaces.
_WORD = re.compile(r"[\u3040-\u9fff]|\d+|[^\W\d_\u3040-\u9fff]+")
_ASCII_WORD = re.compile(r"[a-z]+|[0-9]+")
_ADDRESS = re.compile(r"(?:https?:|ftp:|www\.|doi:|\b10\.\d{4,9}/)\S+|</?\w{1,6}>")
_DIGITS = re.compile(r"\d+")
_PUBLISHED = ("container-title", "collection-title", "genre", "publisher", "publisher-place")


class Profile(NamedTuple):
    """Text is words with single spaces between them, and what is absent is empty or 0."""

    title: str
    families: str  # one word for each name
    initial: str  # of the first name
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
    if text.isascii():
        return " ".join(_ASCII_WORD.findall(text.lower()))
    plain = unicodedata.normalize("NFKD", _ACCENTS.sub("", text)).casefold().translate(_PLAIN)
    return " ".join(_WORD.findall(_ACCENTS.sub("", plain)))


def profile_of(item: Item) -> Profile:
    def field(variable: str) -> str:
        value = item.get(variable)
        return words(str(value)[:_LONGEST_FIELD]) if value else ""

    people = (item.get("author") or item.get("editor") or ())[:_MOST_NAMES]
    year, month, day = (*get.date_parts(item, "issued"), 0, 0, 0)[:3]
    title = words(_ADDRESS.sub("", str(item.get("title") or "")[:_LONGEST_FIELD]))
    volume, text = field("volume"), _text(item, year)
    first, last = _pages(str(item.get("page") or ""))
    form = _FORMS.get(item["type"], 0)
    return Profile(
        title=title,
        families=" ".join(filter(None, map(_family, people))),
        initial=words(people[0].get("given") or "")[:1] if people else "",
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


def _family(name: Name) -> str:
    """Return the name without its particles, which styles put in different places."""
    if family := name.get("family"):
        return words(re.sub(r"^(?:[a-z]+ )+(?=[A-Z])", "", family)).replace(" ", "")
    return words(name.get("literal") or name.get("given") or "").replace(" ", "")


def _text(item: Item, year: int) -> str:
    if source := (item.get("custom") or {}).get("source"):
        label = words(str(item.get("citation-number") or item.get("citation-label") or ""))
        return words(_ADDRESS.sub("", str(source)[:_LONGEST_TEXT])).removeprefix(label + " ")
    people = [*get.names(item, "author")[:_MOST_NAMES], *get.names(item, "editor")[:_MOST_NAMES]]
    variables = ("title", *_PUBLISHED, "number", "edition", "volume", "issue", "page")
    parts = [*map(get.inverted, people), *(get.text(item, name) for name in variables)]
    return words(_ADDRESS.sub("", " ".join([*parts, str(year or "")]))[:_LONGEST_TEXT])


def _number(text: str) -> str:
    found = _DIGITS.search(text)
    return found[0].lstrip("0") if found else text


def _pages(text: str) -> tuple[str, str]:
    """Return the first and the last page, with 512-27 as 512 and 527."""
    first, last = (*_DIGITS.findall(text[:_LONGEST_FIELD]), "", "")[:2]
    first = first.lstrip("0")
    return first, last and first[: -len(last)] + last
