"""The authors that the header's spans spell, and whose each affiliation, address and ORCID is."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from farfield.core.document import Document, Span
from farfield.core.spans import Link
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.linking import LINKERS, Choose, Features
from farfield.pipeline.parts import LAYER, WHOLE, lifted
from farfield.tasks.paper import header as fields
from farfield.tasks.paper.columns import values_at
from farfield.tasks.paper.cues import plain
from farfield.tasks.paper.header import HEADER

# The linker's name, and its sources. A link leads from one of these to an author's family name.
OWNER, KINDS = "owner", (fields.AFFILIATION, fields.EMAIL, fields.ORCID)

_OTHER_PART = {fields.GIVEN: fields.FAMILY, fields.FAMILY: fields.GIVEN}
_WITHIN_A_NAME = re.compile(r"[\s.,]*|.{0,20}\)\s*")
_MARKS = re.compile(r"(\d+) ?[-–−] ?(\d+)|\d+|\*+|[^\s,;().]")
_WORD = re.compile(r"[^\W\d_]+")
_INITIALS = re.compile(r"\b(?:[A-Z]\.? ?-?){1,3}[A-Z]\b")
_BRACKETED = re.compile(r"[\s,.]*\(([^()]*)\)")
# With more pairs than this, only those are weighed that a mark or their places bring together.
_MOST_PAIRS = 600


@dataclass
class Person:
    """A name's spans by their labels, and its marks. A group is a name of one part."""

    parts: dict[str, Span]
    marks: list[str] = field(default_factory=list)
    end: int = 0

    @property
    def head(self) -> Span:
        return self.parts.get(fields.FAMILY) or next(iter(self.parts.values()))

    @property
    def start(self) -> int:
        return min(span.start for span in self.parts.values())

    @cached_property
    def family(self) -> str:
        return str((_WORD.findall(plain(self.head.text)) or ["?"])[-1])

    @cached_property
    def given(self) -> list[str]:
        return (
            _WORD.findall(plain(self.parts[fields.GIVEN].text))
            if len(self.parts) > 1 and fields.GIVEN in self.parts
            else []
        )

    @cached_property
    def initials(self) -> str:
        return "".join(word[0] for word in self.given) + self.family[0]


def marks_in(text: str) -> Iterator[str]:
    for mark in _MARKS.finditer(text.translate(_LOWERED)):
        is_range = mark[1] and 0 < int(mark[2][:3]) - int(mark[1][:3]) < 30
        yield from (
            map(str, range(int(mark[1][:3]), int(mark[2][:3]) + 1)) if is_range else [mark[0]]
        )


_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵃᵇᶜᵈᵉᶠᵍʰ∗⁎", "0123456789-abcdefgh**")


def people_in(header: Document) -> list[Person]:
    """Return the authors in order. Marks follow their names, unless the list begins with one."""
    found: list[Person] = []
    ahead: list[str] = []
    spans = sorted(header.spans, key=lambda span: span.start)
    named = [span for span in spans if span.label in (*_OTHER_PART, fields.MARK)]
    marks_lead = bool(named) and named[0].label == fields.MARK != named[-1].label
    for span in spans:
        last = found[-1] if found else None
        if span.label == fields.MARK:
            (ahead if marks_lead else last.marks if last else []).extend(marks_in(span.text))
        elif span.label == fields.SUFFIX and last:
            last.parts[span.label] = span
        elif span.label in (*_OTHER_PART, fields.GROUP):
            completes = last and [*last.parts] == [_OTHER_PART.get(span.label)]
            if last and completes and _WITHIN_A_NAME.fullmatch(header.text, last.end, span.start):
                last.parts[span.label] = span
            else:
                found.append(Person({span.label: span}, ahead))
                ahead = []
        else:
            continue
        if found and not (marks_lead and span.label == fields.MARK):
            found[-1].end = span.end
    return found


def labels_of(header: Document) -> dict[Span, list[str]]:
    """Return the marks that stand before each affiliation."""
    found: dict[Span, list[str]] = {}
    marks: list[str] = []
    for span in sorted(header.spans, key=lambda span: span.start):
        if span.label == fields.AFFILIATION:
            found[span] = marks
        marks = [*marks, *marks_in(span.text)] if span.label == fields.LABEL else []
    return found


@LINKERS("paper-owners@1")
def linked(analysis: Analysis, choose: Choose) -> Analysis:
    """An affiliation is offered to each author by itself, and an address to all at once."""
    spans, links = [], list[Link]()
    for header in analysis.of(HEADER):
        people = people_in(header)
        targets = lifted(header, [person.head for person in people], HEADER.prefix)
        offers = [*_Affiliated(header, people).offers(), *_addressed(header, people)]
        sources = lifted(header, [span for span, _ in offers], OWNER + LAYER)
        for source, (_, choices) in zip(sources, offers, strict=True):
            spans.append(source)
            for options in choices:
                own = (targets[at] for at in options)
                links += filter(None, [choose(source, or_none(own, options.values()))])
    return with_links(analysis, spans, links)


def or_none(targets: Iterable[Span], features: Iterable[list[str]]) -> Features:
    """Return some options, and that of no link, which has no features."""
    return dict[Span | None, list[str]]([(None, []), *zip(targets, features, strict=True)])


def with_links(analysis: Analysis, spans: Sequence[Span], links: Sequence[Link]) -> Analysis:
    whole = analysis.source
    found = replace(whole, spans=(*whole.spans, *spans), links=(*whole.links, *links))
    return analysis.with_part(WHOLE, [found])


_Offer = tuple[Span, list[dict[int, list[str]]]]


class _Affiliated:
    """A *group* is a run of names with the run of affiliations after it."""

    def __init__(self, header: Document, people: list[Person]) -> None:
        self.header, self.people, self.labels = header, people, labels_of(header)
        self.all_labels = {mark for marks in self.labels.values() for mark in marks}
        starts = [span.start for span in self.labels]
        # A group is known by the number of its first affiliation.
        self.group_of = [bisect_right(starts, person.start) for person in people]
        self.groups = sorted(set(self.group_of))
        self.named = list(self._named())

    def _named(self) -> Iterator[set[int]]:
        """Those whose names or initials stand before each affiliation, or after it in brackets."""
        text, start = self.header.text, 0
        for span, group in zip(self.labels, range(len(self.labels)), strict=True):
            if group in self.groups:
                own = zip(self.people, self.group_of, strict=True)
                start = max(person.end for person, its in own if its == group)
            bracket = _BRACKETED.match(text, span.end)
            lead = text[max(start, span.start - 250) : span.start].split("\n")
            yield _mentioned(self.people, bracket[1] if bracket else "") or _mentioned(
                self.people, lead[-1] if len(lead[-1]) > 3 else " ".join(lead[-2:]), initials=False
            )
            start = bracket.end() if bracket else span.end

    def offers(self) -> Iterator[_Offer]:
        few = len(self.people) * len(self.labels) <= _MOST_PAIRS
        marked = [not self.all_labels.isdisjoint(person.marks) for person in self.people]
        ever_named, last_named = set[int]().union(*self.named), set[int]()
        zones = values_at(self.header, "zone", [span.start for span in self.labels])
        count, groups = min(len(self.labels), 3), min(len(self.groups), 2)
        for number, (span, labels) in enumerate(self.labels.items()):
            rank = bisect_right(self.groups, number)
            group = self.groups[rank - 1] if rank else -1
            run = [*self.groups, len(self.labels)][rank] - group
            members = [at for at, its in enumerate(self.group_of) if its == group]
            named = self.named[number]
            last_named = named or last_named
            claimed = any(not set(labels).isdisjoint(person.marks) for person in self.people)
            choices = []
            for at, person in enumerate(self.people):
                matches, is_member = not set(labels).isdisjoint(person.marks), at in members
                if not (few or matches or at in named or (is_member and not labels)):
                    continue
                if marked[at] and not labels and len(self.all_labels) > 1:
                    continue  # an address for letters, or a funder
                mark = f"{matches:d}{bool(labels):d}{marked[at]:d}{claimed:d}"
                name = f"{at in named:d}{bool(named):d}{at in last_named:d}{at in ever_named:d}"
                in_turn = is_member and run == len(members) and members[number - group] == at
                place = f"{is_member:d}{groups}{min(run, 2)}{min(len(members), 2)}"
                own = [
                    *("affiliation", f"mark {mark}", f"mark {mark} of {count}", f"name {name}"),
                    f"mark {mark} group {is_member:d}{groups} names {bool(ever_named):d}",
                    f"mark {mark} numbered {str(number + 1) in person.marks:d}",
                    f"mark {mark} any {any(marked):d} first {number == max(group, 0):d}",
                ]
                own.append(f"zone {zones[number]} {matches:d}{bool(labels):d}")
                if not (labels and any(marked)):
                    own += [f"place {place}", f"turn {in_turn:d} {place}", f"alone {name}"]
                    own.append(f"under {self._is_under(span, person)} {is_member:d}{groups}")
                choices.append({at: own})
            yield span, choices

    def _is_under(self, span: Span, person: Person) -> int:
        """0 if it is not known. In a grid of authors, each has a column."""
        if (layout := self.header.layout) is None or layout.medium != "printed":
            return 0
        name, own = layout.boxes(person.start, person.end), layout.boxes(span.start, span.end)
        if not name or not own or name[0].page != own[0].page:
            return 0
        return 1 + (name[0].left < own[0].right and own[0].left < name[0].right)


def _mentioned(people: Sequence[Person], text: str, initials: bool = True) -> set[int]:
    words = _WORD.findall(plain(text))
    short = {"".join(_WORD.findall(x.lower())) for x in _INITIALS.findall(text) if initials}
    short |= {x[0] + x[-1] for x in short}
    found = set()
    for at, person in enumerate(people):
        if person.family in words:
            # Of two with one family name, the initial before it tells.
            places = (n for n, word in enumerate(words) if word == person.family)
            near = {word[0] for n in places for word in words[max(n - 3, 0) : n + 2]}
            twins = sum(other.family == person.family for other in people) > 1
            found |= {at} if not twins or person.initials[0] in near else set()
        elif person.initials[0] + person.initials[-1] in short:
            found.add(at)
    return found


def _addressed(header: Document, people: list[Person]) -> Iterator[_Offer]:
    starts, text = [person.start for person in people], header.text
    for kind in fields.EMAIL, fields.ORCID:
        spans = [span for span in header.spans if span.label == kind]
        for number, span in enumerate(spans):
            local = "".join(_WORD.findall(plain(span.text.partition("@")[0])))
            lead = text[max(span.start - 120, spans[number - 1].end if number else 0) : span.start]
            bracket = _BRACKETED.match(text, span.end)
            after, before = (
                _mentioned(people, bracket[1] if bracket else ""),
                _mentioned(people, lead),
            )
            signs = set(marks_in(lead.rpartition("\n")[2][:3] + " " + lead[-3:]))
            latest = bisect_right(starts, span.start) - 1
            options = {}
            for at, person in enumerate(people):
                first = person.given[0] if person.given else ""
                starred = any(not mark.isalnum() for mark in person.marks)
                facts = {
                    "any": True,
                    "family": person.family in local and len(person.family) > 2,
                    "family begun": person.family[:4] in local,
                    "given": len(first) > 2 and first in local,
                    "initials": local.startswith(person.initials),
                    "initial": bool(first) and local[:1] == first[0],
                    f"before {min(len(before), 2)} {bool(after):d}": at in before,
                    "after": at in after,
                    "signed": not signs.isdisjoint(person.marks),
                    f"starred {min(len(spans), 2)}": starred,
                    "in turn": len(spans) == len(people) and at == number,
                    f"latest {at == len(people) - 1:d}{span.start - person.end < 12:d}": at
                    == latest,
                    "alone": len(people) == 1,
                }
                options[at] = [f"{kind} {name}" for name, holds in facts.items() if holds]
            yield span, [options]
