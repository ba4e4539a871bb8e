"""One reference's fields as CSL variables, and its type. Every value is a piece of its text."""

import re
from typing import Any

from farfield.tasks.references.items.dates import parse_date
from farfield.tasks.references.items.fields import MEETING, Fields
from farfield.tasks.references.patterns import UNDATED, YEAR

Item = dict[str, Any]

_STATUS = re.compile(UNDATED)
_CUE_WORDS = re.compile(
    r"\b(?:retrieved|available|online|from|at|url|doi|internet|in|accessed|arxiv|e-prints?)\b", re.I
)
_NO_DATE = re.compile(r"\w\. ?\w\.?|no date", re.I)
_REPRINT = re.compile(
    rf"\[({YEAR})\]\W{{0,3}}({YEAR})|({YEAR})\W{{0,3}}\[({YEAR})\]|({YEAR})/({YEAR})"
)
_EXTENT = re.compile(r"\.? ?(?:pp?|pages|S|Seiten)\b\.?(?! ?\d)")
_NUMBERED = re.compile(r"(.*?)[\s,:]*(?:\b(?:No|Nr|Number)\b[.:]*|#)?\s*(\S*\d\S*)", re.I)
_SERIAL_PROCEEDINGS = re.compile(r"acad|\bsoc|\bnatl?\b|\broy|of the IEEE$|^Proc\W+IEEE$", re.I)
_GENRES = {
    "thesis": r"thes[ie]s|dissert|\bdiss\b|ph\.? ?d|thèse|tesis?\b|\btese\b|mémoire|habilitation"
    r"|(?:diplom|master|magister|bachelor|doktor)-?arbeit",
    "patent": r"\bpatent|brevet",
    "speech": r"presented|presentation|poster|vortrag|lecture\b",
    "dataset": r"data ?set|data file",
    "software": r"software|computer program|\bpackage\b",
    "motion_picture": r"motion picture|\bfilm\b|\bdvd\b",
    "manuscript": r"manus[ck]ript|unpublished",
    "personal_communication": r"(?:personal|private) comm",
    "article": r"preprint|e-print",
    "report": r"report|\brep\b|\bpapers?\b|bericht|papier|rapport|informe|\bmemo|document de",
}
_PREPRINT_SERVER = re.compile(r"\w*[rχ][xχ]iv\b|CoRR$|SSRN|preprint", re.I)


def csl_fields(fields: Fields) -> Item:
    """All variables but the names."""
    titles = fields.all("title")
    item = {
        "title": next(iter(titles), ""),
        "container-title": fields.first("journal", "booktitle"),
        "collection-title": fields.first("series"),
        "original-date": parse_date(fields.first("original")),
        **_dates(fields),
        "number-of-volumes": fields.first("volumes"),
        "volume": _range(fields.first("volume")),
        "issue": _range(fields.first("issue")),
        **_pages(fields),
        "edition": fields.first("edition"),
        "publisher": fields.first("publisher", "institution"),
        "publisher-place": fields.first("location"),
        **_genre(fields.first("tech")),
        **_standard_number(fields.first("isbn")),
        "note": "; ".join(filter(_says_something, [*titles[1:], *fields.all("note")])),
        **fields.shaped,
    }
    if "URL" not in item and re.fullmatch(r"[\w.-]+\.[a-z]{2,}(?:/\S*)?", fields.first("url")):
        item["URL"] = fields.first("url")
    return {variable: value for variable, value in item.items() if value}


def _says_something(note: str) -> bool:
    return sum(map(str.isalnum, _CUE_WORDS.sub("", note))) > 1


def _dates(fields: Fields) -> Item:
    texts = fields.all("date")
    dated = [text for text in texts if re.search(YEAR, text)]
    if not dated:
        status = _STATUS.search(" ".join([*texts, *fields.all("note")]))
        if status:
            return {} if _NO_DATE.fullmatch(status[0]) else {"status": status[0]}
        return {"issued": parse_date(_unlabelled_year(fields))}
    around = fields.free[max(0, fields.free.find(dated[0]) - 8) :][: len(dated[0]) + 16]
    if reprint := _REPRINT.search(around):
        first, later = sorted(filter(None, reprint.groups()))
        if int(later) - int(first) > 1:
            return {"issued": parse_date(later), "original-date": parse_date(first)}
    # Some styles put the year after the authors, and the day and month after the journal.
    year = re.findall(YEAR, dated[0])[0]
    more = [text for text in texts if text is not dated[0] and (year in text or text not in dated)]
    return {"issued": parse_date(" ".join([dated[0], *more]))}


def _unlabelled_year(fields: Fields) -> str:
    """A year that the model missed: one in brackets, or else one that is no other field's."""
    if bracketed := re.search(rf"\(({YEAR})[a-z]?\)", fields.free):
        return bracketed[1]
    numeric = ("title", "pages", "volume", "issue", "tech", "isbn", "url", "doi")
    for year in re.finditer(YEAR, fields.free):
        if not any(s.start <= year.start() < s.end and s.label in numeric for s in fields.spans):
            return year[0]
    return ""


def _range(text: str) -> str:
    return re.sub(r"\s*[-‐‑‒–—−]+\s*", "-", text)


def _pages(fields: Fields) -> Item:
    span = next((span for span in fields.spans if span.label == "pages"), None)
    if span is None:
        return {}
    whole = not fields.first("journal", "booktitle") and span.text.isdigit()
    if whole and _EXTENT.match(fields.text, span.end):
        return {"number-of-pages": span.text}
    return {"page": _range(span.text)}


def _genre(text: str) -> Item:
    numbered = _NUMBERED.fullmatch(text) if len(text) < 200 else None
    return {"genre": numbered[1], "number": numbered[2]} if numbered else {"genre": text}


def _standard_number(text: str) -> Item:
    digits = len(re.findall(r"[\dX]", text))
    return {"ISSN": text} if digits == 8 else {"ISBN": text} if digits in (10, 13) else {}


def item_type(fields: Fields, item: Item) -> str:
    container = item.get("container-title", "")
    described = " ".join([*fields.all("tech"), *fields.all("note")])
    genre = next((kind for kind, cue in _GENRES.items() if re.search(cue, described, re.I)), None)
    if genre in ("thesis", "patent") or (genre and not container and fields.first("tech")):
        return genre
    if _PREPRINT_SERVER.match(container):
        return "article"
    if fields.first("journal"):
        meeting = MEETING.search(container) and not _SERIAL_PROCEEDINGS.search(container)
        return "paper-conference" if meeting and "volume" not in item else "article-journal"
    if container:
        return "paper-conference" if MEETING.search(container) else "chapter"
    if "archive" in item:
        return "article"
    if genre and "publisher-place" not in item:
        return genre
    if fields.first("tech") or (fields.first("institution") and not fields.first("publisher")):
        return "report"
    if {"publisher-place", "ISBN", "edition", "collection-title"} & item.keys():
        return "book"
    if "URL" in item:
        return "webpage"
    return "book" if "publisher" in item else "document"
