"""One reference's fields as CSL variables. Every value is a piece of its text."""

import re
from dataclasses import replace
from typing import Any

from farfield.tasks.references.items.dates import parse_date
from farfield.tasks.references.items.fields import Fields
from farfield.tasks.references.patterns import UNDATED, YEAR
from farfield.tasks.references.vocabulary import kind

Item = dict[str, Any]

# Works that are not part of another. If one has only a container's title, that is its own.
WHOLE_WORKS = ("book", "report", "thesis", "webpage", "software", "dataset", "manuscript")

_STATUS, _YEAR = re.compile(UNDATED), re.compile(YEAR)
_NO_DATE = re.compile(r"\w\. ?\w\.?|no date", re.I)
_REPRINT = re.compile(
    rf"[\[(]({YEAR})[\])] ?\(?({YEAR})|({YEAR})\W{{0,3}}\[({YEAR})\]|({YEAR})/({YEAR})"
)
_ORIGINAL = re.compile(rf"Original work published ({YEAR})")
_VOLUMES = re.compile(r"(\d\d?) (?:vols|voll|Bde|vol(?=\.?$))\.?")
_WITH_ISSUE = re.compile(r"(?P<volume>\d+) ?\((?P<issue>\d+)\)")
_MEDIUM = re.compile(r" \[(?:Internet|on ?line|en ligne|en línea|Электронный ресурс)\]\Z", re.I)
_EXTENT = re.compile(r"\.? ?(?:pp?|p[aá]g(?:e?s)?|S|Seiten|[сcf]|стр)\b\.?(?! ?\d)")
_PAGE_CUE = re.compile(r"(?:, S|\bpp?)\. ?\Z")  # in "S. 88 f.", the "f." counts no leaves
_INDEXED_VOLUME = re.compile(r", V\d+, \Z")  # as in Web of Science's "V102, P16569"
# A patent's number may have its country before it, spaces within it and its kind after it.
_NUMBERED = re.compile(
    r"(.*?)[\s,:]{0,3}(?:\b(?i:No|Nr|Number)\b[.:]{0,2}|[#№])? ?"
    r"((?:\b(?:US|EP|WO|DE|FR|GB|CN|JP|KR|RU|SU) )?\S*\d\S*(?: \d{3}){0,2}(?: [ABCU]\d?)?)"
)
_LONGEST_GENRE = 120
_DASHES = re.compile(r" ?[-‐‑‒–—−~～－]+ ?")
_NUMERAL = re.compile(r"\d|^[ivxlc]{1,9}\b", re.I)
_BARE_ADDRESS = re.compile(r"[\w-]++(?:\.[\w-]++)+(?:/\S*)?")
_WORD = re.compile(r"\w+")
_CUE_KINDS = ("access", "link-word", "in", "doi", "identifier")


def csl_fields(fields: Fields, item_type: str) -> Item:
    """All variables but the names."""
    titles, containers = fields.all("title"), [*fields.all("journal"), *fields.all("booktitle")]
    if item_type in ("chapter", "paper-conference"):
        containers = [*fields.all("booktitle"), *fields.all("journal")]
    if not titles and item_type in WHOLE_WORKS:
        titles, containers = containers[:1], containers[1:]
    spans, first = fields.spans, fields.first
    item = {
        "title": _without_medium(titles[0]) if titles else "",
        "container-title": containers[0] if containers else "",
        "collection-title": first("series"),
        **_dates(fields, item_type),
        **_volume(fields),
        **({"issue": _range(first("issue"))} if "issue" in spans else {}),
        **_pages(fields),
        "edition": first("edition"),
        "publisher": first("publisher", "institution"),
        "publisher-place": first("location"),
    }
    if "tech" in spans:
        item |= _genre(fields.all("tech"))
    if "isbn" in spans:
        item |= _standard_number(first("isbn"))
    if "note" in spans or titles[1:]:
        item |= _notes([*titles[1:], *fields.all("note")])
    item |= fields.shaped
    if "url" in spans and "URL" not in item and _BARE_ADDRESS.fullmatch(first("url")):
        item["URL"] = first("url")
    return {variable: value for variable, value in item.items() if value}


def _without_medium(title: str) -> str:
    return _MEDIUM.sub("", title) if title.endswith("]") else title


def _notes(notes: list[str]) -> Item:
    item: Item = {}
    kept = []
    for note in notes:
        if original := _ORIGINAL.fullmatch(note):
            item["original-date"] = parse_date(original[1])
        elif volumes := _VOLUMES.fullmatch(note):
            item["number-of-volumes"] = volumes[1]
        elif any(word[1:] and kind(word) not in _CUE_KINDS for word in _WORD.findall(note)):
            kept.append(note)
    return item | {"note": "; ".join(kept)}


def _dates(fields: Fields, item_type: str) -> Item:
    spans, at_meeting = fields.spans.get("date", []), item_type == "paper-conference"
    dated, date = next(((s, x) for s in spans if (x := parse_date(s.text))), (None, None))
    if dated is None and at_meeting and (year := _YEAR.search(fields.first("booktitle"))):
        return {"issued": parse_date(year[0])}
    if dated is None:
        status = _STATUS.search(" ".join([*fields.all("date"), *fields.all("note")]))
        return {"status": status[0]} if status and not _NO_DATE.fullmatch(status[0]) else {}
    reprint = _REPRINT.search(fields.text, max(0, dated.start - 8), dated.end + 8)
    # In "(1998) 2045", the second number is more often a page.
    if reprint and (reprint[0][0] != "(" or len(_YEAR.findall(dated.text)) > 1):
        first, later = sorted(filter(None, reprint.groups()))
        if int(later) - int(first) > 1:
            return {"issued": parse_date(later), "original-date": parse_date(first)}
    if len(spans) == 1:
        return {"issued": date}
    # The MLA gives the year of the first edition by itself, before the imprint of the one cited.
    last = spans[-1].text
    if item_type == "book" and all(map(_YEAR.fullmatch, (dated.text, last))) and dated.text < last:
        return {"issued": parse_date(last), "original-date": parse_date(dated.text)}
    # Some styles put the year after the authors, and the day and month after the journal.
    years = set(_YEAR.findall(dated.text))
    more = [s.text for s in spans if s is not dated and years.issuperset(_YEAR.findall(s.text))]
    return {"issued": parse_date(" ".join([dated.text, *more]))}


def _range(text: str) -> str:
    return text if text.isalnum() else _DASHES.sub("-", text)


def _volume(fields: Fields) -> Item:
    """A number that "vols." follows is how many there are."""
    item: Item = {}
    for span in fields.spans.get("volume", ()):
        if not item and (both := _WITH_ISSUE.fullmatch(span.text)):
            item = both.groupdict()
        counted = _VOLUMES.match(fields.text, span.start)
        item.setdefault("number-of-volumes" if counted else "volume", _range(span.text))
    return item


def _pages(fields: Fields) -> Item:
    """Pages begin at their first numeral. A number that "p." follows is how many there are."""
    item: Item = {}
    for span in fields.spans.get("pages", ()):
        before = fields.text[max(span.start - 12, 0) : span.start]
        counts = span.text.isdigit() and not _PAGE_CUE.search(before)
        extent = counts and _EXTENT.match(fields.text, span.end)
        if _INDEXED_VOLUME.search(before):
            span = replace(span, text=span.text.removeprefix("P"))
        if (words := span.text.split())[1:]:
            del words[: next((at for at, word in enumerate(words) if _NUMERAL.search(word)), 0)]
        item.setdefault("number-of-pages" if extent else "page", _range(" ".join(words)))
    return item


def _genre(texts: list[str]) -> Item:
    """A kind of work and its number may be one span, or two."""
    apart = len(texts) > 1 and not _NUMERAL.search(texts[0]) and _NUMERAL.search(texts[1])
    text = " ".join(texts[: 1 + bool(apart)])
    numbered = _NUMBERED.fullmatch(text) if len(text) < _LONGEST_GENRE else None
    return {"genre": numbered[1], "number": numbered[2]} if numbered else {"genre": text}


def _standard_number(text: str) -> Item:
    digits = len(re.findall(r"[\dX]", text))
    return {"ISSN": text} if digits == 8 else {"ISBN": text} if digits in (10, 13) else {}
