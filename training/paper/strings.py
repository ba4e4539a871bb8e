"""Labelled names and affiliations, as examples for the header and for addresses."""

import calendar
import itertools
import random
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from farfield.core.document import Document, Span
from farfield.core.layout import Layout
from farfield.pipeline.parts import lowered
from farfield.tasks.paper import header, lines

from .articles import Person
from .bodies import HAN_LANGUAGES, one_of
from .fronts import DEGREES, OWN_SCRIPT, initials_of, name_form
from .stock import Stock, trees

_NAMES = {
    "forename": header.GIVEN,
    "middlename": header.GIVEN,
    "surname": header.FAMILY,
    "suffix": header.SUFFIX,
}
_PARTS = {
    "addrLine": "street",
    "postBox": "post-box",
    "postCode": "post-code",
    "settlement": "city",
}
_PARTS |= {"region": "region", "country": "country"}
_ORGANISATIONS = {"dep": "department", "lab": "laboratory", "ins": "institution"}


def _flattened(root, glued: bool) -> tuple[str, list[tuple[int, int, object]]]:
    """A record's text, and the place of each of its elements. `glued` marks touch their words."""
    text, places = "", []

    def add(raw: str | None) -> None:
        nonlocal text
        for piece in re.findall(r"\s+|\S+", raw or ""):
            if not piece.isspace():
                text = text.rstrip(" ") + piece if piece[0] in ",;." else text + piece
            elif text and ("\n" in piece or not text[-1].isspace()):
                text = text.rstrip() + (" " if "\n" not in piece else "\n")

    def visit(element) -> None:
        nonlocal text
        if (
            element.tag == "marker"
            and glued
            and places
            and places[-1][2].tag in ("surname", "roleName")
        ):
            text = text.rstrip(" ")
        start = len(text)
        add(element.text)
        for child in element:
            visit(child)
            add(child.tail)
        own = text[start:]
        if own.strip():
            places.append(
                (start + len(own) - len(own.lstrip()), start + len(own.rstrip()), element)
            )

    visit(root)
    return text.rstrip(), places


def _example(text: str, spans: list[Span], zone: str, raised: bool, more: str = "") -> Document:
    """`more` is the rest of the paper."""
    end, text = len(text), text + more
    is_up = np.zeros(len(text), bool)
    for span in spans if raised else ():
        is_up[span.start : span.end] |= span.label in (header.MARK, header.LABEL)
    # The comma between two raised marks is raised too.
    is_up[1:-1] |= is_up[:-2] & is_up[2:]
    layout = Layout.of_styles("flowed", text, raised=is_up) if raised else None
    found = header.header_of_text(Document(text, layout=layout), zone, end)
    return replace(found, spans=tuple(lowered(found, spans)))


def _marks(text: str, start: int, end: int, label: str) -> Iterator[Span]:
    marks = re.compile(r"\d+[-–]\d+|\d+|\*+|[^\s,;().]").finditer(text, start, end)
    return (Span(*mark.span(), label) for mark in marks)


def names(corpora: Path) -> Iterator[Document]:
    for name, root in trees(corpora, "name-header"):
        raised = random.Random(name).random() < 0.6
        text, places = _flattened(root, raised)
        spans: list[Span] = []
        for start, end, element in sorted(places, key=lambda place: place[0]):
            label = _NAMES.get(element.tag)
            if element.tag == "marker":
                spans += _marks(text, start, end, header.MARK)
            elif label:
                goes_on = (
                    spans
                    and spans[-1].label == label == header.GIVEN
                    and not text[spans[-1].end : start].strip(" .-\n")
                )
                end += label == header.GIVEN and text[end : end + 1] == "."
                spans.append(Span(spans.pop().start if goes_on else start, end, label))
        if (
            spans
            and len(text) < 1500
            and all(a.end <= b.start for a, b in itertools.pairwise(spans))
        ):
            yield _example(text, spans, lines.AUTHORS, raised)


def author_lists(stock: Stock) -> Iterator[Document]:
    """Real names, a few at a time. Half of the lists are cited somewhere, as by "Cite this"."""
    rng = random.Random(0)
    long = [x for x in stock.people if re.search(r" \w\w", f"{x.given}|{x.family}")]
    names = [*long, *rng.sample(stock.people, 2 * len(long))]
    rng.shuffle(names)
    while names:
        language, count = rng.choices(("en", *OWN_SCRIPT), (80, 4, 12, 4))[0], rng.randint(1, 5)
        people = [names.pop() for _ in names[:count]] if language == "en" else []
        people = people or [stock.person(rng, language) for _ in range(count)]
        yield _author_list(rng, people, language)


def _author_list(rng: random.Random, people: list[Person], language: str) -> Document:
    # The table of words was counted on these names, and knows fewer of those that it will meet.
    own = [(_misspelt(rng, x.given), _misspelt(rng, x.family)) for x in people]
    text, spans, marks = "", [], rng.choice(("", "123", "123", "abc"))
    (form, dot), capitals = name_form(rng, language), rng.choices((0, 1, 2), (84, 8, 8))[0]
    signs = (
        "，|，|、|, |\t"
        if language in HAN_LANGUAGES
        else "; "
        if "," in form
        else ", |, |, |; | · "
    )
    partings = [one_of(rng, signs)] * (len(own) - 1)
    if partings and language == "en":
        partings[-1] = rng.choice((partings[0], " and "))
    if (language, form, dot) == ("en", "{1} {0}", None):
        capitals = 2  # or nothing would show the order
    has_degrees = language == "en" and rng.random() < 0.12
    for (given, family), parting in zip(own, [*partings, ""], strict=True):
        given = initials_of(given, dot) if dot is not None else given
        parts = {
            "{0}": (given.upper() if capitals == 1 else given, header.GIVEN),
            "{1}": (family.upper() if capitals else family, header.FAMILY),
        }
        pieces = [parts.get(piece, (piece, "")) for piece in re.split(r"(\{\d\})", form)]
        if language == "en" and rng.random() < 0.03:
            pieces += [(" ", ""), (one_of(rng, "Jr|III|II|Sr"), header.SUFFIX)]
        pieces += [(f", {one_of(rng, DEGREES)}" * has_degrees, "")]
        for piece, label in (*pieces, (marks and rng.choice(marks), header.MARK), (parting, "")):
            spans += [Span(len(text), len(text + piece), label)] * bool(label and piece)
            text += piece
    if language == "en" and rng.random() < 0.04:  # Markdown runs two lines together.
        text += rng.choice((" ", ", "))
        month, day = rng.choice(calendar.month_name[1:]), rng.randint(1, 28)
        date = one_of(rng, f"{day} {month}|{month} {day},|{month}") + f" {rng.randint(1990, 2026)}"
        spans.append(Span(len(text), len(text + date), header.DATE))
        text += date
    form = rng.choice(("{f} {i}", "{f} {i}", "{f}, {i}.", "{i}. {f}"))
    cited = ", ".join(form.format(f=family, i=given[0]) for given, family in own)
    is_cited = language not in HAN_LANGUAGES and rng.random() < 0.5
    raised = marks == "abc" or rng.random() < 0.7
    return _example(text, spans, lines.AUTHORS, raised, f"\n{cited}" * is_cited)


def _misspelt(rng: random.Random, name: str) -> str:
    return re.sub(
        r"(?<=[A-Z]\w\w)(?=\w\w\w)", lambda _: rng.choice("aeilnr") * (rng.random() < 0.2), name
    )


def affiliations(corpora: Path) -> Iterator[tuple[Document, Document]]:
    """Yield each record as a header, and with an affiliation on each line and its parts."""
    for name, root in trees(corpora, "affiliation-address"):
        text, places = _flattened(root, False)
        parts, spans = [], []
        for start, end, element in places:
            kind = (
                _ORGANISATIONS.get(element.get("type", "ins").lower()[:3])
                if element.tag == "orgName"
                else None
            )
            if label := kind or _PARTS.get(element.tag):
                parts.append(Span(start, end, label))
            elif element.tag == "marker":
                spans += _marks(text, start, end, header.LABEL)
            elif element.tag == "affiliation" and (own := [x for x in parts if x.start >= start]):
                spans.append(Span(own[0].start, own[-1].end, header.AFFILIATION))
        spans.sort(key=lambda span: span.start)
        is_sound = all(
            a.end <= b.start for each in (spans, parts) for a, b in itertools.pairwise(each)
        )
        if parts and is_sound and len(text) < 2500:
            example = _example(text, spans, lines.AFFILIATION, random.Random(name).random() < 0.6)
            for listed in header.affiliations_in(example):
                yield example, replace(listed, spans=tuple(lowered(listed, parts)))


def institutions_alone(documents: list[Document]) -> Iterator[Document]:
    """Some affiliations from their institution on, which is often given by its capitals."""
    rng = random.Random(0)
    for each in documents:
        own = next((x for x in each.spans if x.label == "institution"), None)
        if own and "\n" not in each.text and rng.random() < 0.5:
            name = each.text[own.start : own.end]
            capitals = "".join(filter(str.isupper, name))
            name = capitals if 2 < len(capitals) < 6 and rng.random() < 0.7 else name
            end, shift = rng.choice((own.end, len(each.text), len(each.text))), len(name) - own.end
            rest = (x for x in each.spans if own.end <= x.start < end)
            spans = [Span(x.start + shift, x.end + shift, x.label) for x in rest]
            yield Document(name + each.text[own.end : end], (Span(0, len(name), own.label), *spans))
