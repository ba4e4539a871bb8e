"""Finding the values of a CSL item in the text that it was printed as.

This turns a corrected item, or a record rendered through any style, into labelled spans. Values
are compared by their letters and digits, so case, accents, spaces and punctuation may differ.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from farfield.core.document import Span
from farfield.tasks.references.cues import NAMES
from farfield.tasks.references.items.dates import month_of
from farfield.tasks.references.items.identifiers import identifiers
from farfield.tasks.references.patterns import DITTO, OTHERS

_SERIALS = ("article", "legal_case", "legislation")  # the types that begin with one of these
_ISSUED_BY_INSTITUTIONS = ("report", "thesis", "standard")
_MINOR_TEXTS = {
    "collection-title": "series",
    "genre": "tech",
    "publisher-place": "location",
    "event-place": "location",
    "note": "note",
    "status": "note",
}
_MINOR_NUMBERS = {
    "number-of-pages": "pages",
    "edition": "edition",
    "number": "tech",
    "collection-number": "series",
    "number-of-volumes": "note",
}
_DITTO, _OTHERS = re.compile(rf"\s*{DITTO}"), re.compile(rf"[\s,;、，]*({OTHERS})")
_SUFFIX = re.compile(r",? (Jr|Sr|II|III|IV|2nd|3rd|Filho|Neto|Júnior)\b\.?")
_YEAR_LETTER = re.compile(r"[a-z]\b(?!\.\w)|")
_DATE_PART = re.compile(r"[^\W\d_]+|\d+")
# The letters of "and", "with" and the like that may stand between two names.
_CONJUNCTION = 5

Stretch = tuple[int, int]


def letters(text: str) -> str:
    """The letters and digits of a text, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def aligned(
    item: Mapping[str, Any], text: str, also: Sequence[tuple[str, str]] = ()
) -> tuple[list[Span], list[str]]:
    """The spans of an item's values in its text, and the CSL variables that are not in it.

    The parts of names are nested spans, such as `author/family`. `also` has further
    (label, value) pairs to look for.
    """
    page, kind = _Text(text), str(item.get("type"))
    for start, end in identifiers(text)[1]:
        piece = text[start:end]
        label = "url" if re.search("//|www", piece) else "doi" if "10." in piece[:9] else "note"
        if page.is_free(start, end):
            page.claim(start, end, label)
    container = "journal" if kind.startswith(_SERIALS) else "booktitle"
    publisher = "institution" if kind in _ISSUED_BY_INSTITUTIONS else "publisher"
    missing = []

    def seek(labels: Mapping[str, str], *, last: bool = False) -> None:
        values = {name: str(item[name]) for name in labels if item.get(name)}
        for name in sorted(values, key=lambda name: -len(values[name])):
            if not page.label(values[name], labels[name], last=last):
                missing.append(name)

    # A short container may also be the author, who comes first.
    long = len(str(item.get("container-title", ""))) > 50
    seek({"title": "title"} | ({"container-title": container} if long else {}))
    missing += [role for role in NAMES if item.get(role) and not _names(page, role, item[role])]
    if not long:
        seek({"container-title": container}, last=True)
    for label, value in also:
        page.label(value, label)
    seek({"publisher": publisher, **_MINOR_TEXTS}, last=True)
    if item.get("author"):
        # GOST repeats the authors after the title, and some styles open with a short citation.
        _names(page, "author", item["author"], again=True)
    if item.get("page") and not _pages(page, str(item["page"])):
        missing.append("page")
    dated = _year(page, item.get("issued"))
    seek({"volume": "volume"})
    seek({"issue": "issue"})
    seek({k: v for k, v in _MINOR_NUMBERS.items() if k != "number" or "archive" not in item})
    if item.get("issued") and not dated:
        missing.append("issued")
    while dated and _year(page, item["issued"]):
        pass
    return _joined(_with_months(page, item.get("issued")), text), missing


class _Text:
    """A reference's text, with its letters and the spans found so far."""

    def __init__(self, text: str) -> None:
        self.text = text
        pieces = list(map(letters, text))
        self.letters = "".join(pieces)
        self.places = [at for at, piece in enumerate(pieces) for _ in piece]
        self.spans: list[Span] = []
        self._taken = bytearray(len(text))

    def is_free(self, start: int, end: int) -> bool:
        return self._taken.find(1, start, end) < 0

    def claim(self, start: int, end: int, label: str) -> None:
        self._taken[start:end] = b"\1" * (end - start)
        self.spans.append(Span(start, end, label))

    def is_edge(self, at: int) -> bool:
        """Whether a word may begin or end here."""
        a, b = self.text[at - 1 : at], self.text[at : at + 1]
        if not (a.isalnum() and b.isalnum()) or max(a, b) >= "\u3040":
            return True
        return a.isdigit() != b.isdigit() or (a.islower() and b.isupper())

    def stretch(self, first: int, end: int) -> Stretch | None:
        """Where these of its letters stand, if they are whole words that no span has."""
        start, stop = self.places[first], self.places[end - 1] + 1
        whole = self.is_edge(start) and self.is_edge(stop)
        return (start, stop) if whole and self.is_free(start, stop) else None

    def occurrences(self, value: str, after: int = 0) -> Iterator[Stretch]:
        wanted, at = letters(value), self.count(after)
        while wanted and (at := self.letters.find(wanted, at) + 1):
            found = self.stretch(at - 1, at - 1 + len(wanted))
            # "4(2)" does not hold the number 42.
            if found and (not value.isdigit() or found[1] - found[0] == len(wanted)):
                yield found

    def count(self, end: int) -> int:
        """How many letters come before this place."""
        return bisect_left(self.places, end)

    def label(self, value: str, label: str, *, last: bool = False) -> bool:
        found = list(self.occurrences(value))
        if found:
            self.claim(*found[-1 if last else 0], label)
        return bool(found)


def _pages(page: _Text, value: str) -> bool:
    """A range may be printed whole, without the digits that its ends share, or as its start."""
    first, _, last = re.sub("[-‐‑–—]+", "-", value).partition("-")
    forms = [f"{first}-{last[n:]}" for n in range(len(last))] + [f"{first}-{first[:-1]}{last}"]
    return any(page.label(form, "pages", last=True) for form in (*forms, first))


def _parts(date: Any) -> list[int]:
    parts = date.get("date-parts") if isinstance(date, dict) else None
    return [int(part) for part in parts[0] if str(part).isdigit()] if parts else []


def _year(page: _Text, date: Any) -> bool:
    found = next(page.occurrences("".join(map(str, _parts(date)[:1]))), None)
    if found:
        letter = _YEAR_LETTER.match(page.text, found[1])
        page.claim(found[0], letter.end() if letter else found[1], "date")
    return bool(found)


def _with_months(page: _Text, date: Any) -> list[Span]:
    """The spans, and as dates the months and days that no other field has."""
    numbers = _parts(date)[1:]
    for word in _DATE_PART.finditer(page.text):
        number = int(word[0]) if word[0].isdecimal() and len(word[0]) < 3 else month_of(word[0])
        beside = page.text[max(word.start() - 7, 0) : word.end() + 7]
        dated = word[0].isalpha() and bool(re.search(r"\d{4}", beside)) and not numbers
        if number and (number in numbers or dated) and page.is_free(*word.span()):
            page.claim(*word.span(), "date")
    return page.spans


def _joined(spans: list[Span], text: str) -> list[Span]:
    """In order, with neighbours such as a month and its year, or a genre and its number, as one."""
    joined: list[Span] = []
    for span in sorted((s for s in spans if "/" not in s.label), key=lambda span: span.start):
        last = joined[-1] if joined else None
        if last and last.label == span.label in ("date", "tech", "series"):
            between = text[last.end : span.start]
            if len(letters(between)) < 4 and not re.search("[()]", between):
                span = Span(joined.pop().start, span.end, span.label)
        joined.append(span)
    return joined + [span for span in spans if "/" in span.label]


def _names(page: _Text, role: str, names: Sequence[Mapping[str, str]], again: bool = False) -> bool:
    """Label the first run of these names. It may lack some, or open with a dash for them."""
    inner: list[Span] = []
    opens = not again and (role == "author" or not any(s.label == "author" for s in page.spans))
    ditto = _DITTO.match(page.text) if opens and role != "translator" else None
    end = ditto.end() if ditto else 0
    for name in names:
        parts = _name(page, name, end)
        near = parts and page.count(parts[0].start) - page.count(end) <= _CONJUNCTION
        if near or (parts and not inner and not ditto):
            inner += parts
            end = parts[-1].end
        elif not inner and not ditto:
            return False
    if (others := _OTHERS.match(page.text, end)) and page.is_free(*others.span()):
        inner.append(Span(*others.span(1), "others"))
        end = others.end()
    start = 0 if ditto else inner[0].start
    if end > start:
        page.claim(start, end, role)
        page.spans += [Span(span.start, span.end, f"{role}/{span.label}") for span in inner]
    return True


def _name(page: _Text, name: Mapping[str, str], after: int) -> list[Span]:
    """The parts of one name, in the order in which they are printed."""
    if name.get("literal"):
        return [Span(*at, "literal") for at in page.occurrences(name["literal"], after)][:1]
    keys = ("dropping-particle", "non-dropping-particle", "family")
    words = " ".join(name.get(key, "") for key in keys).split()
    # A style may print the particles after the given names.
    for skipped in range(len(words)):
        for start, end in page.occurrences(" ".join(words[skipped:]), after):
            parts = [Span(start, end, "family")]
            if suffix := _SUFFIX.match(page.text, end):
                parts.append(Span(*suffix.span(1), "suffix"))
            given = [*re.findall(r"\w+", name.get("given", "")), *words[:skipped]]
            if found := _given(page, given, (start, parts[-1].end), after):
                parts.append(Span(*found, "given"))
                if not suffix and (suffix := _SUFFIX.match(page.text, max(found[1], end))):
                    parts.append(Span(*suffix.span(1), "suffix"))
            return sorted(parts, key=lambda span: span.start)
        if not words[skipped].islower():
            break
    return []


def _given(page: _Text, words: list[str], family: Stretch, after: int) -> Stretch | None:
    """Given names next to the family name, each in full, as its initial, or left out."""
    forms = [f"(?:{word}|{word[0]})?" for word in filter(None, map(letters, words[:6]))]
    whole = re.compile("".join(forms)).fullmatch
    first, end, most = page.count(family[0]), page.count(family[1]), len("".join(words))
    before = [(at, first) for at in range(max(first - most, page.count(after)), first)]
    behind = [(end, at) for at in range(min(end + most, len(page.letters)), end, -1)]
    for low, high in before + behind:
        found = whole(page.letters, low, high) and page.stretch(low, high)
        if found and (low == end or "," not in page.text[found[1] : family[0]]):
            return found
    return None
