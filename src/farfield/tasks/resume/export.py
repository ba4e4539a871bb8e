"""A résumé's outline as JSON Resume. Text that fits no field goes to meta.unparsed."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from farfield.tasks.resume import contact, lists
from farfield.tasks.resume.cell_views import unbulleted
from farfield.tasks.resume.dates import is_range, meant_periods, read_period
from farfield.tasks.resume.headings import BULLET
from farfield.tasks.resume.lists import Record, trimmed
from farfield.tasks.resume.outline import Entry, Section

_ORDER = (
    "basics", "work", "volunteer", "education", "awards", "certificates", "publications", "skills",
    "languages", "interests", "projects", "meta",
)  # fmt: skip
_OF_THE_WRITER = ("headline", "summary", "skills", "languages", "interests")
_SCORE = re.compile(
    r"(?i)(?:(?:cumulative|overall) )?\bc?gpa\b(?: of)?[:\s-]*(\d[\d.]*\b(?: ?/ ?\d[\d.]*\b)?)"
    r"|(\d\.\d+(?: ?/ ?\d[\d.]*)?) c?gpa\b"
)
_COURSES = re.compile(r"(?i)(?:\w+ )?(?:coursework|courses|modules)\s*:\s*")


def json_resume(parts: Sequence[Section], text: str, margins: Sequence[str]) -> Record:
    parts = contact.with_stray_details(parts)
    own = [line for part in parts if part.section in _OF_THE_WRITER for line in part.lines]
    basics, rest = contact.basics([x for x in parts if x.section == "contact"], text, margins, own)
    found: dict[str, list[Any]] = defaultdict(list)
    left: list[tuple[str, str, Sequence[str]]] = [("contact", "", rest)]
    for part in parts:
        if part.section == "publications" and not part.entries:
            found["publications"] += lists.dated_items(part.lines, "name", "releaseDate")
        elif part.section in _MAKERS:
            key, make = _MAKERS[part.section]
            found[key] += map(make, part.entries)
            left.append((part.section, part.heading, part.lines))
        elif listed := _listed(part):
            found[listed[0]] += listed[1]
        elif part.section != "contact":
            left.append((part.section, part.heading, part.lines))
    labels = found.pop("headline", [])
    basics |= {"label": "".join(labels[:1]), "summary": "\n".join(found.pop("summary", []))}
    # The links that stand anywhere in the values so far, however deeply those are nested.
    written = {*contact.LINK.findall(repr((basics, found)))}
    written |= {link for part in parts if part.section == "contact" for link in part.links}
    links = {link: None for part in parts for link in part.links}
    left += [
        ("headline", "", labels[1:]),
        ("margins", "", margins),
        (
            "links",
            "",
            [link for link in links if link.rstrip("/") not in written and link not in written],
        ),
    ]
    unparsed = [
        {"section": section, "heading": heading, "text": "\n".join(lines)}
        for section, heading, lines in left
        if lines
    ]
    whole = {**found, "basics": basics, "meta": {"unparsed": unparsed}}
    return _pruned({key: whole.get(key) for key in _ORDER})


def _pruned(record: Record) -> Record:
    """Without empty values: the schema has no null."""

    def value_of(value: Any) -> Any:
        if isinstance(value, list):
            return list(filter(None, map(value_of, value)))
        return _pruned(value) if isinstance(value, dict) else value

    return {key: kept for key, value in record.items() if (kept := value_of(value))}


def _listed(part: Section) -> tuple[str, Iterable[Any]] | None:
    """The key that a section without entries goes under, and its items."""
    match part.section:
        case "headline" | "summary":
            return part.section, (" ".join(unbulleted(line).split()) for line in part.lines)
        case "skills" | "interests":
            return part.section, lists.grouped(part.lines)
        case "languages":
            return part.section, lists.languages(part.lines)
        case "certifications":
            return "certificates", lists.dated_items(part.lines, "name")
        case "accomplishments":
            return "awards", lists.dated_items(part.lines, "title")
        case "other" if "publication" in part.heading.lower():
            return "publications", lists.dated_items(part.lines, "name", "releaseDate")
    return None


def _dates(entry: Entry, lone: tuple[str, ...] = ("startDate", "endDate")) -> Record:
    """`lone` is where a single date goes. "dates" keeps the wording, which may say more."""
    text = entry.fields.get("dates", "")
    period = read_period(text)
    dates = {"startDate": period.start, "endDate": period.end}
    if period.start == period.end and not any(map(is_range, meant_periods(text))):
        dates = dict.fromkeys(lone, period.end)
    return {**dates, "dates": text}


def _description(entry: Entry, prose: str) -> Record:
    items = [unbulleted(line) for line in entry.lines if BULLET.match(line)]
    others = [line for line in entry.lines if not BULLET.match(line)]
    return {prose: "\n".join([*entry.notes, *others]), "highlights": items}


def _job(entry: Entry, employer: str = "name") -> Record:
    return {
        employer: entry.fields.get("employer"),
        "description": entry.fields.get("about"),
        "position": entry.fields.get("title"),
        "location": entry.fields.get("location"),
        **_dates(entry),
        **_description(entry, "summary"),
    }


def _study(entry: Entry) -> Record:
    score, courses, rest = None, [], []
    for line in map(unbulleted, (entry.fields.get("about", ""), *entry.notes, *entry.lines)):
        if not score and (found := _SCORE.search(line)):
            score, line = found[1] or found[2], trimmed(line.replace(found[0], ""))
        if listed := _COURSES.match(line):
            courses += lists.split_items(line[listed.end() :])
        elif any(map(str.isalnum, line)):
            rest.append(line)
    return {
        "institution": entry.fields.get("school"),
        "studyType": entry.fields.get("degree"),
        "area": entry.fields.get("area"),
        "location": entry.fields.get("location"),
        **_dates(entry, ("endDate",)),
        "score": score,
        "courses": courses,
        "summary": "\n".join(rest),
    }


def _project(entry: Entry) -> Record:
    links = filter(contact.LINK.fullmatch, (*entry.links, *entry.notes, *entry.lines))
    return {
        "name": entry.fields.get("name"),
        **_dates(entry),
        "url": next(map(contact.as_url, links), None),
        **_description(entry, "description"),
    }


def _publication(entry: Entry) -> Record:
    return {
        "name": entry.fields.get("name"),
        "releaseDate": read_period(entry.fields.get("dates", "")).end,
        "url": next(map(contact.as_url, filter(contact.LINK.fullmatch, entry.links)), None),
        "summary": "\n".join([*entry.notes, *map(unbulleted, entry.lines)]),
    }


_MAKERS: dict[str, tuple[str, Callable[[Entry], Record]]] = {
    "experience": ("work", _job),
    "activities": ("volunteer", lambda entry: _job(entry, "organization")),
    "education": ("education", _study),
    "projects": ("projects", _project),
    "publications": ("publications", _publication),
}
