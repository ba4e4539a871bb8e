"""The variables of a well-formed CSL-JSON item, as text. What is absent is the empty string."""

import datetime
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from farfield.core.keys import UniqueKeys
from farfield.errors import FarfieldError

Item = Mapping[str, Any]
Name = Mapping[str, Any]

ROLES = ("author", "editor", "translator")
DATES = ("issued", "original-date", "accessed")
VARIABLES = (
    *("title", "container-title", "collection-title", "volume", "issue", "page", "edition"),
    *("number-of-pages", "number-of-volumes", "genre", "number", "archive", "publisher"),
    *("publisher-place", "DOI", "URL", "ISBN", "ISSN", "PMID", "PMCID", "status", "note"),
    *("citation-number", "citation-label", "chapter-number"),
)
# Other programs end a cut list of names with one of these, as if it were a name.
_OTHERS = ("others", "et al.", "et al")
_TAG, _DEEPEST_TAG = re.compile(r"(<(/?)(i|b|sub|sup|sc|span)(?: [^<>]{0,60}=[^<>]{0,60})?>)"), 8


class Styled(NamedTuple):
    """What one of CSL's tags holds."""

    tag: str
    content: list["str | Styled"]


def one_line(value: object) -> str:
    return "" if value is None else " ".join(str(value).split())


def text(item: Mapping[str, Any], variable: str) -> str:
    return one_line(item[variable]) if variable in item else ""


def rich(item: Item, variable: str) -> list[str | Styled]:
    """Return a text cut at the tags that CSL allows in it, such as <i>. A parsed one has none."""
    pieces = _TAG.split(text(item, variable)) if custom(item, "key") else [text(item, variable)]
    if len(pieces) == 1:
        return [*filter(None, pieces)]
    # Each open tag with what it holds so far. One that is never closed, or never opened, is text.
    opened = [("", Styled("", [pieces[0]]))]
    for written, closing, tag, after in zip(*[iter(pieces[1:])] * 4, strict=True):
        if not closing and len(opened) < _DEEPEST_TAG:
            opened.append((written, Styled(tag, [])))
        elif closing and tag == opened[-1][1].tag:
            _, closed = opened.pop()
            opened[-1][1].content.append(closed)
        else:
            opened[-1][1].content.append(written)
        opened[-1][1].content.append(after)
    return [piece for written, own in opened for piece in (written, *own.content) if piece]


def plain(item: Item, variable: str) -> str:
    """Return a text without CSL's tags."""

    def joined(pieces: list[str | Styled]) -> str:
        return "".join(x if isinstance(x, str) else joined(x.content) for x in pieces)

    return joined(rich(item, variable))


def custom(item: Item, key: str) -> str:
    """Return one of farfield's own values. A list is joined by semicolons."""
    value = (item.get("custom") or {}).get(key)
    return "; ".join(map(one_line, value)) if isinstance(value, list) else one_line(value)


def printed_number(item: Item) -> str:
    """Return the reference's number or key in its list, else those of the notes that cite it."""
    return text(item, "citation-number") or text(item, "citation-label") or custom(item, "notes")


def note(item: Item, *more: str) -> str:
    parts = (date_in_words(item, "issued"), text(item, "status"), text(item, "note"), *more)
    return "; ".join(dict.fromkeys(filter(None, parts)))


def arxiv_id(item: Item) -> str:
    return text(item, "number") if item.get("archive") == "arXiv" else ""


def report_number(item: Item) -> str:
    """Return the number of a report, a patent or an article, which is not an arXiv id."""
    return "" if arxiv_id(item) else text(item, "number")


def page_range(item: Item) -> tuple[str, str]:
    """Return the first and the last page: 512 and 527 for "512-27".

    What is not one range comes whole, as the first.
    """
    pages = text(item, "page")
    found = re.fullmatch(r"([^\s,;–-]+) ?[–-]+ ?([^\s,;–-]+)", pages)
    if not found:
        return pages, ""
    first, last = found.groups()
    if last.isdecimal() and (parts := re.fullmatch(r"(\D*)(\d+)", first)):
        prefix, digits = parts.groups()
        whole = digits[: -len(last)] + last
        if (len(whole), whole) > (len(digits), digits):
            last = prefix + whole
    return first, last


def article_number(item: Item) -> str:
    """Return `page` if it is the number that a journal gives an article in place of pages."""
    page = text(item, "page")
    if not item["type"].startswith("article") or not re.fullmatch(r"[A-Za-z]*\d[\w.]*", page):
        return ""
    # One letter but e is a supplement's or a letter's page, as in S12 or L45.
    by_shape = re.match(r"e\d|[A-Za-z]{2}|0|\d{6}", page)
    cue = rf"\bart(?:icle|ikel|\.)?\W{{0,2}}(?:n[or]|number|id)?\W{{0,3}}{re.escape(page)}\b"
    return page if by_shape or re.search(cue, custom(item, "source"), re.I) else ""


def date_parts(item: Item, variable: str) -> list[int]:
    """Return the year, month and day, as far as they are given and exist. A season is no month."""
    if not (date := item.get(variable)):
        return []
    given = (date.get("date-parts") or [[]])[0]
    if not given and (
        year := re.search(r"\b\d{4}\b", text(date, "raw") + " " + text(date, "literal"))
    ):
        given = [year[0]]
    parts = [int(part or 0) for part in given[:3]]
    while len(parts) > 1 and not _exists(*parts):
        parts.pop()
    return parts if any(parts) else []


def date_in_words(item: Item, variable: str) -> str:
    """Return a date that has no year, such as "in press"."""
    date = item.get(variable) or {}
    return "" if date_parts(item, variable) else text(date, "literal") or text(date, "raw")


def _exists(year: int, month: int, day: int = 1) -> bool:
    try:
        datetime.date(year, month, day)
    except ValueError:
        return False
    return True


def iso_date(item: Item, variable: str) -> str:
    parts = date_parts(item, variable)
    return "-".join(f"{part:0{width}}" for part, width in zip(parts, (4, 2, 2), strict=False))


def names(item: Item, role: str) -> list[Name]:
    """Return the names in one role, without "et al."."""
    return [name for name in item.get(role) or () if _whole(name) not in ("", *_OTHERS)]


def is_cut(item: Item, role: str) -> bool:
    """Return whether there are more names in this role than the item gives."""
    marked = role in custom(item, "et-al").split("; ")
    ended = any(_whole(name) in _OTHERS for name in item.get(role) or ())
    return (marked or ended) and bool(names(item, role))


def _whole(name: Name) -> str:
    return text(name, "literal") or family(name) + text(name, "given")


def literal(name: Name) -> str:
    """Return the name if it is in one piece, as an organisation's is."""
    return text(name, "literal") or ("" if family(name) else text(name, "given"))


def family(name: Name) -> str:
    """Return the family name with its particles."""
    joined = ""
    for key in "dropping-particle", "non-dropping-particle", "family":
        if key in name and (part := one_line(name[key])):
            joined += part if not joined or joined[-1] in "'’-" else " " + part
    return joined


def given(name: Name) -> str:
    """Return the given names, with "PL" as "P. L.": other programs take "PL" for one name."""
    written = text(name, "given")
    initials = len(written) <= 4 and written.isalpha() and written.isupper()
    short = initials and (len(written) <= 2 or not text(name, "family").isupper())
    return " ".join(f"{letter}." for letter in written) if short else written


def inverted(name: Name) -> str:
    """Return "van der Berg, H., Jr."."""
    return literal(name) or ", ".join(
        filter(None, (family(name), given(name), text(name, "suffix")))
    )


def with_keys(
    items: Iterable[Item], forbidden: str, in_own_keys: str = ""
) -> Iterator[tuple[str, Item]]:
    """Pair each item with its id, made unique and with _ for what matches `forbidden`.

    The user's documents cite the keys of their library, so `in_own_keys` may forbid less in those.
    """
    keys = UniqueKeys()
    for number, item in enumerate(items, 1):
        if not text(item, "id"):
            raise FarfieldError(f'item {number} has no id. Give it one, such as "tam2004".')
        signs = in_own_keys if in_own_keys and custom(item, "key") else forbidden
        yield keys.add(re.sub(signs, "_", text(item, "id"))), item
