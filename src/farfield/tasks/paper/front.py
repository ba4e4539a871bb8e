"""The header's spans and links as plain values."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from farfield.core.document import Document, Span
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.parts import LAYER, lowered
from farfield.tasks.paper import header as fields
from farfield.tasks.paper.cues import plain
from farfield.tasks.paper.header import AFFILIATIONS, HEADER
from farfield.tasks.paper.people import OWNER, Person, labels_of, people_in
from farfield.tasks.references import variables
from farfield.tasks.references.items.dates import parse_date
from farfield.tasks.references.items.identifiers import identifiers

Values = dict[str, Any]
# The flag that asks for the sentences of each text, and for the boxes of all that has a place.
PLACES = "places"
ORGANISATIONS = ("department", "laboratory", "institution")

_ORCID = re.compile(r"(\d{4})\D?(\d{4})\D?(\d{4})\D?(\d{3}[\dX])")
_SEVERAL = re.compile(r"[{\[](.*)[}\]] ?(@.*)")
# A running head or "submitted to" may name a publisher where others name a journal.
_PUBLISHER = re.compile(
    r"(?i)institut(?!ions)|universi|ниверситет|учреждение|stiftung|foundation\b|verlag|publish"
    r"|\b(?:press|ltd|inc|gmbh|elsevier|springer|wiley|sage|mdpi|de gruyter|taylor & francis)$"
    r"|^(?:the )?(?:\w+ )?(?:society|association|academy|gesellschaft) (?:for|of|für) "
)
_PERIODICAL = re.compile(
    r"(?i)\bJ\b|journal|\b(?:proc|trans|ann|bull|rev|comm|mem|act|rep)|zeitschrift|letters"
    r"|magazine|quarterly|papers|monographs|gazette|mitteilungen|anales|cahiers|вестник|журнал"
)


def boxes_of(document: Document, start: int, end: int) -> list[list[float]]:
    """Return page, left, top, right and bottom for each printed line."""
    return list(map(list, document.layout.boxes(start, end))) if document.layout else []


def front_matter(analysis: Analysis) -> Values:
    header = next(iter(analysis.of(HEADER)), Document(""))
    placed = PLACES in analysis.how.flags
    by_label = defaultdict[str, list[Span]](list)
    for span in sorted(header.spans, key=lambda span: span.start):
        by_label[span.label].append(span)
    people = people_in(header)
    authors = [author_of(header, person, placed) for person in people]
    affiliations = affiliations_of(header, analysis.of(AFFILIATIONS), placed)
    # An affiliation that is printed under each of its authors is one.
    texts = list(dict.fromkeys(each["text"] for each in affiliations))
    numbers = {span.start: texts.index(_plain(span)) for span in by_label[fields.AFFILIATION]}
    mains = _main_mentions(header, people)
    owners = {x.head.start: authors[main] for x, main in zip(people, mains, strict=True)}
    distinct = {at: people[at] for at in sorted({*mains})}
    for span in by_label[fields.EMAIL]:
        for at, address in _shared_addresses(span.text, distinct).items():
            authors[at]["email"] = authors[at]["email"] or address
    for link in analysis.source.links if people else ():
        ends = lowered(header, [link.source, link.target]) if link.label == OWNER else []
        if len(ends) == 2 and (author := owners.get(ends[1].start)):
            _give(author, ends[0], numbers)
    affiliations = [next(x for x in affiliations if x["text"] == text) for text in texts]
    dates = filter(None, map(parse_date, _likeliest(by_label[fields.DATE])))
    date = max(dates, key=lambda each: len(each["date-parts"][0]), default=None)
    dois = (
        identifiers(text.replace(" ", ""))[0].get("DOI")
        for text in _likeliest(by_label[fields.DOI])
    )
    return {
        **_claimed([authors[at] for at in distinct], affiliations),
        "keywords": list(dict.fromkeys(map(_plain, by_label[fields.KEYWORD]))),
        "doi": next(filter(None, dois), None),
        "date": date and variables.iso_date({"issued": date}, "issued"),
        "journal": next(filter(_is_journal, _likeliest(by_label[fields.JOURNAL], 0.4)), None),
    }


def _is_journal(name: str) -> bool:
    return not _PUBLISHER.search(name) or bool(_PERIODICAL.search(name))


def _main_mentions(header: Document, people: list[Person]) -> list[int]:
    """Who each person is. A cover sheet or a list of addresses repeats names, perhaps shortened.

    The mention that counts is in the block with the most names, which has them in their order.
    """
    blocks = [header.text.count("\n", 0, person.start) for person in people]
    found, sizes, known = [*range(len(people))], Counter(blocks), defaultdict[str, list[int]](list)
    for at in sorted(found, key=lambda at: -sizes[blocks[at]]):
        person = people[at]
        same = (
            n
            for n in known[person.family]
            if blocks[n] != blocks[at] and all(map(_agree, people[n].given, person.given))
        )
        found[at] = next(same, at)
        if found[at] == at:
            known[person.family].append(at)
    return found


def _agree(one: str, other: str) -> bool:
    return one in (other, other[0]) or other == one[0]


def _claimed(authors: list[Values], affiliations: list[Values]) -> Values:
    """An address without a label that is nobody's is left out."""
    claimed = {number for author in authors for number in author["affiliations"]}
    kept = [n for n, x in enumerate(affiliations) if n in claimed or x["label"] or not claimed]
    for author in authors:
        author["affiliations"] = list(map(kept.index, author["affiliations"]))
    return {"authors": authors, "affiliations": [affiliations[number] for number in kept]}


def author_of(header: Document, person: Person, placed: bool = False) -> Values:
    """Return a CSL name, with what the hyperlinks on it say."""
    names = {key: _plain(span) for key, span in person.parts.items()}
    if fields.GROUP in names:
        names = {"literal": names[fields.GROUP]}
    elif fields.FAMILY not in names:
        names = {fields.FAMILY: _plain(person.head)}
    author: Values = {**names, "email": None, "orcid": None, "affiliations": []}
    for link in header.layout.links_in(person.start, person.end + 1) if header.layout else ():
        if "orcid.org" in link and (orcid := _ORCID.search(link)):
            author["orcid"] = author["orcid"] or "-".join(orcid.groups())
        elif link.startswith("mailto:"):
            author["email"] = author["email"] or link[7:].partition("?")[0].strip() or None
    last = max(span.end for span in person.parts.values())
    return author | {"boxes": boxes_of(header, person.start, last)} if placed else author


def affiliations_of(
    header: Document, excerpts: Iterable[Document], placed: bool = False
) -> list[Values]:
    """Return each affiliation as printed, with its label and its parts."""
    found: list[Values] = []
    for span, marks in labels_of(header).items():
        found.append({"text": _plain(span), "label": ",".join(marks) or None})
        found[-1] |= {"boxes": boxes_of(header, span.start, span.end)} if placed else {}
    for each in excerpts:
        for part in sorted(each.spans, key=lambda span: span.start):
            own: Values = found[each.text.count("\n", 0, part.start)]
            if part.label in ORGANISATIONS:
                own.setdefault(part.label, []).append(_plain(part))
            else:
                own[part.label] = ", ".join(filter(None, [own.get(part.label), _plain(part)]))
    return found


def _give(author: Values, source: Span, numbers: dict[int, int]) -> None:
    kind = source.label.removeprefix(OWNER + LAYER)
    if kind == fields.AFFILIATION:
        if source.start in numbers and numbers[source.start] not in author["affiliations"]:
            author["affiliations"].append(numbers[source.start])
    elif kind == fields.ORCID and (orcid := _ORCID.search(source.text)):
        author["orcid"] = author["orcid"] or "-".join(orcid.groups())
    elif kind == fields.EMAIL and not _SEVERAL.match(source.text):
        author["email"] = author["email"] or "".join(source.text.split())


def _shared_addresses(text: str, people: dict[int, Person]) -> dict[int, str]:
    """Return whose each address of `{tam, nokoro}@example.org` is.

    An address goes to the person of whose name it holds the most. If there are as many addresses
    as people, and no name says otherwise, they go in order.
    """
    if not (several := _SEVERAL.match(text)):
        return {}
    users, found = re.findall(r"[\w.-]+", several[1]), {}
    for user in users:
        held = {at: _letters_held(person, plain(user)) for at, person in people.items()}
        most = max(held.values(), default=0)
        owners = [at for at in people if held[at] == most]
        if most and len(owners) == 1:
            found[owners[0]] = user
    if len(users) == len(people) > 1:
        in_order = dict(zip(people, users, strict=True))
        found = in_order if found.items() <= in_order.items() else found
    return {at: user + several[2] for at, user in found.items()}


def _letters_held(person: Person, user: str) -> int:
    names = person.family, *person.given[:1]
    return sum(len(name) for name in names if len(name) > 2 and name in user)


def _plain(span: Span) -> str:
    return " ".join(span.text.split()).strip(" ,;")


def _likeliest(spans: Iterable[Span], least: float = 0) -> list[str]:
    """The distinct texts, by their summed confidence."""
    sums = Counter[str]()
    for span in spans:
        sums[_plain(span)] += span.confidence or 1  # type: ignore[assignment]
    return [text for text, total in sums.most_common() if total >= least]
