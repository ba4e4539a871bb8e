"""A tagged résumé as parts under headings, each with its entries and its other lines."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from operator import attrgetter

from farfield.core.document import Document, Span
from farfield.tasks.resume.cell_views import CAPTION, unbulleted
from farfield.tasks.resume.dates import DURATION, ORDINAL_DAY, read_period
from farfield.tasks.resume.entries import HEADING
from farfield.tasks.resume.headings import BULLET, HEADING_MARK, inline_section, section_named
from farfield.tasks.resume.lists import trimmed

_WITH_FIELDS = ("contact", "experience", "education", "activities", "projects", "publications")
_CUT = "\0"  # where a field was taken out of its line
_CONTACT_DETAIL = re.compile(r"\+?[\d ().-]{9,}|[\w.+-]+@[\w-]+\.[\w.-]+")
_ABBREVIATION = re.compile(r"\b[A-Z]\.[A-Z]$")
_SIGNATURE = re.compile(
    r"(?<=\n)(?:Fait à |En )?(?P<place>[^\d,\n]{2,30}), (?:(?:den|le|a|am) )?"
    r"(?P<day>\d[^\t\n]{3,22}\d{4})(?P<rest>(?:[\t\n]+[^\d\t\n]+){0,3})\s*\Z"
)
_LONGEST_SIGNATURE = 200
_CUE = re.compile(
    r"(?i)at|in|as|en|bei|chez|from|vo[nm]|d[eu]|graduated|expected|class of"
    r"|work(?:ed|ing) as(?: an?)?"
)


@dataclass(frozen=True)
class Entry:
    """`fields` are in the order of the text. `notes` is what else their lines hold."""

    fields: dict[str, str]
    notes: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Section:
    """`lines` are those outside the entries."""

    section: str
    heading: str
    entries: list[Entry]
    lines: list[str]
    links: list[str]


def outline(tagged: Document) -> Iterator[Section]:
    """`tagged` has its entries still among the spans."""

    def links_in(span: Span) -> list[str]:
        return tagged.layout.links_in(span.start, span.end) if tagged.layout else []

    tagged, signature = _without_signature(tagged)
    for heading, body in _under_headings(tagged):
        inner = _inside(tagged.spans, body) if body.label in _WITH_FIELDS else []
        if body.label in ("experience", "education"):
            inner = [span for span in inner if not _is_contact_detail(span)]
        held = [(span, fields) for span in inner if (fields := _inside(inner, span))]
        entries = [_entry(span, fields, links_in(span)) for span, fields in held]
        if body.label == "education":
            entries = list(_sharing(entries, "school", "degree"))
        elif body.label in ("experience", "activities"):
            entries = list(_sharing(entries, "employer", "title"))
        lines = _lines_without(body, (span for span, _ in held), "\n")
        yield Section(body.label, heading, entries, lines, links_in(body))
    if signature:
        yield Section("signature", "", [], signature.split("\n"), [])


def _without_signature(tagged: Document) -> tuple[Document, str]:
    """A day with the writer's town or name, at the very end, belongs to no section."""
    found = _SIGNATURE.search(tagged.text, max(len(tagged.text) - _LONGEST_SIGNATURE, 0))
    if not found:
        return tagged, ""
    at, day = found.start(), read_period(found["day"]).start or ""
    own = {s.label: s.text.casefold() for s in tagged.spans if s.end <= at}
    name, home = (own.get(f"contact/entry/{field}", "\0") for field in ("name", "location"))
    is_own = name in found["rest"].casefold() or found["place"].casefold() in home
    if len(day) < len("2024-03-12") or not is_own:
        return tagged, ""
    ends = ((s, min(s.end, at)) for s in tagged.spans if s.start < at)
    spans = tuple(replace(s, end=end, text=tagged.text[s.start : end]) for s, end in ends)
    return replace(tagged, spans=spans), found[0].strip()


def _is_contact_detail(span: Span) -> bool:
    """Whether a job's or a degree's field is a phone number or an e-mail address instead."""
    is_field = span.label.count("/") > 1 and not span.label.endswith("/dates")
    return is_field and bool(_CONTACT_DETAIL.fullmatch(span.text))


def _inside(spans: Sequence[Span], outer: Span) -> list[Span]:
    low, high = (bisect_left(spans, at, key=attrgetter("start")) for at in (outer.start, outer.end))
    return [span for span in spans[low:high] if span.label.startswith(f"{outer.label}/")]


def _under_headings(tagged: Document) -> Iterator[tuple[str, Span]]:
    """Each heading, and the stretch of its section up to the next."""
    text = tagged.text
    for section in (span for span in tagged.spans if "/" not in span.label):
        headings = [
            span
            for span in _inside(tagged.spans, section)
            if span.label == f"{section.label}/{HEADING}" and not inline_section(span.text)
        ]
        starts = [section.start, *(heading.end for heading in headings)]
        ends = [*(heading.start for heading in headings), section.end]
        names = ["", *(h.text.removeprefix(HEADING_MARK).rstrip(":") for h in headings)]
        for name, start, end in zip(names, starts, ends, strict=True):
            inline = None if name else inline_section(text[start:end].partition("\n")[0])
            if inline and inline[0].section == section.label:
                name, start = trimmed(text[start : start + inline[1]]), start + inline[1]
            if text[start:end].strip():
                yield name, Span(start, end, section.label, text[start:end])
            elif name and not ((named := section_named(name)) and named.sure):
                # With nothing under it, it is a heading only if its words alone make it one.
                yield "", Span(start, start, "other", name)


def _lines_without(outer: Span, spans: Iterable[Span], filler: str) -> list[str]:
    cuts = [0, *(at - outer.start for span in spans for at in (span.start, span.end)), None]
    text = filler.join(outer.text[a:b] for a, b in zip(cuts[::2], cuts[1::2], strict=True))
    lines = (line.strip().removeprefix(HEADING_MARK) for line in text.split("\n"))
    return [line for line in lines if _says_something(line) or _CUT in line]


def _says_something(text: str) -> bool:
    return any(map(str.isalnum, text))


def _entry(span: Span, found: Iterable[Span], links: list[str]) -> Entry:
    firsts: dict[str, Span] = {}
    for each in found:
        if _ABBREVIATION.search(each.text) and span.text.startswith(".", each.end - span.start):
            # The model may take the last stop of "S.L." for that of the line.
            each = replace(each, end=each.end + 1, text=f"{each.text}.")
        # Where no rule forbade a second span of a field, it stays text.
        firsts.setdefault(each.label.rpartition("/")[2], each)
    in_heads = (each for each in firsts.values() if not _is_in_sentence(each, span))
    lines = _lines_without(span, in_heads, _CUT)
    # What stands beside an item is no part of it, and a duration says no more than the dates.
    lines = [x for line in lines for x in (line.split("\t") if BULLET.match(line) else [line])]
    lines = [line for line in lines if not DURATION.fullmatch(line)]
    heads = (re.sub(rf"\(\s*{_CUT}\s*\)", _CUT, unbulleted(x)) for x in lines if _CUT in x)
    notes = (trimmed(piece) for head in heads for piece in head.split(_CUT))
    return Entry(
        {name: _value(each.text) for name, each in firsts.items()},
        [note for note in notes if _says_something(note) and not _is_caption(note)],
        [line for line in lines if _CUT not in line],
        links,
    )


def _is_in_sentence(part: Span, entry: Span) -> bool:
    """Whether it is an employer that a sentence of the description names, which stays whole."""
    above, _, before = entry.text[: part.start - entry.start].rpartition("\n")
    line = entry.text[len(above) + 1 :].partition("\n")[0]
    is_led_up_to = bool(above and re.search(r"\b(?:At|[a-z]+) $", before))
    return part.label.endswith("/employer") and is_led_up_to and line.endswith(".")


def _is_caption(note: str) -> bool:
    return bool(_CUE.fullmatch(note) or CAPTION.fullmatch(note) or DURATION.fullmatch(note))


def _value(text: str) -> str:
    text = text.removeprefix(HEADING_MARK)
    return trimmed(text if ORDINAL_DAY.match(text) else unbulleted(text)).replace(" ,", ",")


def _sharing(entries: Sequence[Entry], place: str, role: str) -> Iterator[Entry]:
    """Several roles at one place name it once, above the first.

    What else stands with the place, such as the whole stay's dates, is the first role's "about".
    """
    shared: dict[str, str] = {}
    about: dict[str, str] = {}
    for entry, following in zip(entries, [*entries[1:], Entry({})], strict=False):
        fields = entry.fields
        if place not in fields:
            yield replace(entry, fields=shared | about | fields) if role in fields else entry
            about = {}
            continue
        above = list(takewhile(lambda name: name != role, fields))
        shared = {name: fields[name] for name in (place, "location") if {place, name} <= {*above}}
        if role in fields or role not in following.fields or place in following.fields:
            yield entry
        else:
            rest = [text for name, text in fields.items() if name not in shared]
            about = {"about": "\n".join([*rest, *entry.notes, *map(unbulleted, entry.lines)])}
