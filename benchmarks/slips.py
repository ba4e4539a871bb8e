"""Papers in which their publishers' JATS locates each citation and entry, and slips to plant there.

A paper is its PDF as farfield reads it, edited word by word with the layout kept; or a manuscript
that is typed from the JATS, edited, and saved as DOCX.
"""

import gzip
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

import docx
import score_paper as jats
from score_paper import letters

from farfield.core.document import Document
from farfield.core.excerpts import excerpt
from farfield.formats.opening import read_document

Place = tuple[int, int]
Edit = tuple[int, int, str]
# In a manuscript's text these open a heading, and enclose what is raised.
HEADING, UP, DOWN = "\1", "\2", "\3"
STRANGERS = (
    "Halloran",
    "Okafor",
    "Lindqvist",
    "Marchetti",
    "Nakagawa",
    "Petrakis",
    "Dubois",
    "Yeo",
)


class Work(NamedTuple):
    names: list[tuple[str, str]]
    year: str
    title: str
    journal: str
    volume: str
    pages: str
    printed: str
    times: int

    @property
    def surname(self) -> str:
        return self.names[0][0] if self.names else ""

    def typed(self, apa: bool) -> str:
        if not (self.names and self.year and self.title and self.journal):
            return self.printed
        title = self.title.rstrip(".") + "." * (self.title[-1] not in "?!")
        if apa:
            *others, last = (f"{a}, {' '.join(x + '.' for x in b)}" for a, b in self.names)
            who = ", ".join([*others, "& " * bool(others) + last])
            where = ", ".join(filter(None, [self.journal, self.volume, self.pages]))
            return f"{who} ({self.year}). {title} {where}."
        who = ", ".join(f"{a} {b}" for a, b in self.names)
        where = f";{self.volume}" * bool(self.volume) + f":{self.pages}" * bool(self.pages)
        return f"{who}. {title} {self.journal.rstrip('.')}. {self.year}{where}."


class Slip(NamedTuple):
    """`sign` is a number, or the words between its bars, by which its finding is known."""

    kind: str
    how: str
    work: int
    edits: list[Edit]
    sign: str

    def is_meant(self, finding: dict) -> bool:
        if self.sign.isdecimal():
            return bool(re.match(rf"Numbers? [\d, ]*\b{self.sign}\b", finding["message"]))
        said = letters(finding["text"] + " " + finding["message"])
        return all(letters(word) in said for word in self.sign.split("|"))


@dataclass
class Paper:
    text: str
    works: list[Work]
    is_numeric: bool
    markers: dict[int, list[Place]]  # by work: those that could be located, and are in no range
    entries: dict[int, Place]
    saved: Callable[[list[Edit]], Document]
    is_typed: bool = False


class Source:
    """A JATS file's works, and its text with each citation as \\0 works \\0 text \\0."""

    def __init__(self, pdf: Path) -> None:
        root = jats.parse(gzip.decompress(pdf.with_suffix(".xml.gz").read_bytes()))
        self.root = root = next(root.iter("article"))
        refs = root.findall("back//ref") or root.findall("body//ref")
        self._place = {e.get("id"): n for n, ref in enumerate(refs) for e in ref.iter()}
        for each in list(root.iter("ref-list")):
            each[:] = []
        parts = [
            x
            for path in ("front//abstract", "body", "back", "floats-group")
            for x in root.findall(path)
        ]
        counts = jats.true_citations(parts, refs, self._cited)
        self.works = [_work(ref, counts[at]) for at, ref in enumerate(refs)]
        printed = [_flat(x) for x in root.iter("xref") if self._cited(x)]
        self.is_numeric = 2 * sum(not re.search(r"\d{4}", x) for x in printed) > len(printed)

    def itself(self) -> Work:
        """The paper as others would cite it."""
        meta = self.root.find("front/article-meta")
        people = [x for x in meta.iter("contrib") if x.get("contrib-type", "author") == "author"]
        return _work(meta, 0)._replace(
            names=[name for person in people for name in _work(person, 0).names],
            journal=_flat(self.root.find(".//journal-title")),
        )

    def _cited(self, element) -> list[int]:
        return [self._place[i] for i in element.get("rid", "").split() if i in self._place]

    def marked(self, element, raised: bool = False) -> str:
        parts = [element.text or ""]
        for child in element:
            if child.tag in jats.NOT_PROSE | jats.UNPRINTED | {"fn"}:
                inner = " "
            else:
                inner = self.marked(child, raised or child.tag == "sup")
                inner = f"{UP}{inner}{DOWN}" if child.tag == "sup" and not raised else inner
                if own := child.tag == "xref" and self._cited(child):
                    inner = f"\0{' '.join(map(str, own))}\0{inner}\0"
            parts += inner, child.tail or ""
        return re.sub(r"\s+", " ", "".join(parts))

    def blocks(self) -> Iterator[str]:
        """The paragraphs and headings, and then each float's caption and cells."""
        parts = [
            x
            for path in ("front//abstract", "body", "back", "floats-group")
            for x in self.root.findall(path)
        ]
        floats = [
            x
            for part in parts
            for x in part.iter()
            if x.tag in jats.NOT_PROSE - {"title", "label"} | {"fn"}
        ]
        aside = {inner: None for each in floats for inner in each.iter()}
        nested = {
            inner for part in parts for p in part.iter("p") for inner in p.iter() if inner is not p
        }
        for element in (
            x for part in parts for x in part.iter() if x not in aside and x not in nested
        ):
            if element.tag in ("title", "p"):
                yield HEADING * (element.tag == "title") + self.marked(element).strip()
        for element in aside:
            if element.tag in ("p", "title", "td", "th") and "\0" in (text := self.marked(element)):
                yield f"Table or figure. {text.strip()}"


def _flat(element) -> str:
    return " ".join("".join(element.itertext()).split()) if element is not None else ""


def _work(ref, times: int) -> Work:
    group = ref.find(".//person-group")
    names = [
        (_flat(x.find("surname")), "".join(re.findall("[A-Z]", _flat(x.find("given-names")))))
        for x in (ref if group is None else group).iter()
        if x.find("surname") is not None
    ]
    year, title, journal, volume, first, last = (
        _flat(ref.find(f".//{tag}"))
        for tag in ("year", "article-title", "source", "volume", "fpage", "lpage")
    )
    printed = re.sub(r" ([.,;:])", r"\1", " ".join(jats.text(ref, {"label", "pub-id"}).split()))
    pages = "–".join(filter(None, [first, last]))
    return Work(names, year, title, journal, volume, pages, printed, times)


def _unmarked(marked: str) -> tuple[str, list[tuple[Place, list[int]]]]:
    text, found, pieces = "", [], marked.split("\0")
    for before, works, printed in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        text += before + printed
        found.append(((len(text) - len(printed), len(text)), list(map(int, works.split()))))
    return text + pieces[-1], found


def _narrowed(text: str, place: Place, work: Work, number: int, is_numeric: bool) -> Place | None:
    """A marker's number, if that is in no range; or from its first surname to its year."""
    start, end = place
    if is_numeric:
        found = re.compile(rf"(?<!\d){number}(?!\d)").search(text, start, end)
        dash = rf"[\s{UP}{DOWN}\[\]()]*[-‐‑‒–—−]"
        if not found or re.match(dash, text[found.end() :][:6]):
            return None
        return None if re.match(dash, text[: found.start()][:-7:-1]) else found.span()
    if not (work.surname and work.year):
        return None
    pattern = rf"{re.escape(work.surname)}[^\d;()]{{0,40}}\(?{re.escape(work.year)}(?![\da-z])"
    each = re.compile(pattern).finditer(text, max(start - 50, 0), end + 1)
    found = next((x for x in each if x.end() > start), None)
    is_shared = found and re.match(r"[,;] ?\d{4}", text[found.end() :][:6])
    return found.span() if found and not is_shared else None


def _applied(text: str, edits: list[Edit]) -> str:
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def manuscript(source: Source) -> Paper:
    title = _flat(source.root.find("front//article-title"))
    text, cited = _unmarked("\n".join([HEADING + title, *source.blocks(), f"{HEADING}References"]))
    markers, entries = {}, {}
    for place, own in cited:
        for at in own:
            if found := _narrowed(text, place, source.works[at], at + 1, source.is_numeric):
                markers.setdefault(at, []).append(found)
    for at, work in enumerate(source.works):
        entry = f"\n{at + 1}. {work.typed(False)}" if source.is_numeric else f"\n{work.typed(True)}"
        entries[at], text = (len(text), len(text) + len(entry)), text + entry

    def saved(edits: list[Edit]) -> Document:
        document, file = docx.Document(), BytesIO()
        for number, line in enumerate(filter(None, _applied(text, edits).split("\n"))):
            if line.startswith(HEADING):
                document.add_heading(re.sub(f"[{HEADING}{UP}{DOWN}]", "", line), min(number, 1))
                continue
            paragraph = document.add_paragraph()
            for at, run in enumerate(re.split(f"[{UP}{DOWN}]", line)):
                paragraph.add_run(run).font.superscript = at % 2 == 1 or None
        document.save(file)
        return read_document(file.getvalue(), "manuscript.docx")

    return Paper(text, source.works, source.is_numeric, markers, entries, saved, is_typed=True)


def printed(source: Source, document: Document) -> Paper:
    """A marker is known by the letters before it, and an entry by its title and first surname."""
    text = document.text
    spelt = {character: letters(character) for character in set(text)}
    places = [at for at, character in enumerate(text) for _ in spelt[character]]
    squeezed = "".join(map(spelt.__getitem__, text))
    markers, starts = {}, {}
    typed, cited = _unmarked("\n".join(source.blocks()))
    for (start, end), own in cited:
        lead, mark = letters(typed[max(start - 60, 0) : start])[-25:], letters(typed[start:end])
        if mark and squeezed.count(lead + mark) == 1:
            first = squeezed.index(lead + mark) + len(lead)
            place = places[first], places[first + len(mark) - 1] + 1
            for at in own:
                if found := _narrowed(text, place, source.works[at], at + 1, source.is_numeric):
                    markers.setdefault(at, []).append(found)
    for at, work in enumerate(source.works):
        title = letters(work.title or work.journal)[:40]
        if work.surname and len(title) > 15 and squeezed.count(title) == 1:
            end = places[squeezed.index(title)]
            label = rf"\W?{at + 1}\W*" if source.is_numeric else ""
            opening = rf"\n{label}(?:[A-Z]\W{{1,2}}){{0,3}}{re.escape(work.surname)}"
            for found in re.compile(opening, re.I).finditer(text, max(end - 400, 0), end):
                starts[at] = found.start()
    entries = {
        at: (starts[at], starts[at + 1])
        for at in starts
        if 0 < starts.get(at + 1, 0) - starts[at] < 700
        and len(document.layout.pages_of(starts[at], starts[at + 1] + 2)) == 1
    }

    def saved(edits: list[Edit]) -> Document:
        pieces, at = [], 0
        for start, end, new in sorted(edits):
            pieces += (at, start), (start, end, new)
            at = end
        found = excerpt(document, [*pieces, (at, len(text))])
        return Document(found.text, id=document.id, layout=found.layout)

    return Paper(text, source.works, source.is_numeric, markers, entries, saved)


def _without(text: str, start: int, end: int) -> Edit:
    """Take a marker out, with its brackets or with the comma that parts it from the next."""
    if "(" in text[start:end]:
        return start, end + text.startswith(")", end), "Others"
    before, after = text[max(start - 4, 0) : start], text[end : end + 4]
    opening, closing = re.search(rf"[(\[]{UP}?\Z", before), re.match(rf"{DOWN}?[)\]]", after)
    if opening and closing:
        return start - len(opening[0]), end + closing.end(), ""
    if comma := re.match(
        rf"(?:{DOWN}{UP})?[,;] ?(?=[{DOWN}{UP}\n]*[\dA-Z])", after + text[end + 4 : end + 8]
    ):
        return start, end + comma.end(), ""
    comma = re.search(r"(?<=\d)[,;] ?\Z", before)
    return start - (len(comma[0]) if comma else 0), end, ""


def _misspelt(name: str, random: Random) -> str:
    at = random.randrange(1, len(name) - 1)
    head, own, after, tail = name[:at], name[at], name[at + 1], name[at + 2 :]
    changes = after, own * 2 + after, after + own, random.choice("aeiou") + after
    return head + random.choice([x for x in changes if x != own + after]) + tail


def slips(paper: Paper, random: Random) -> Iterator[Slip]:
    """Yield every slip that a paper has a place for. Each makes one thing wrong."""
    text, works = paper.text, paper.works
    known = Counter((letters(work.surname), work.year[:4]) for work in works)
    for at, work in enumerate(works):
        own, sign = paper.markers.get(at, []), (work.title or work.journal)[:30]
        cited = str(at + 1) if paper.is_numeric else f"{work.surname}|{work.year[:4]}"
        if len(own) == work.times == 1 and sign:
            yield Slip("uncited", "its citation is cut", at, [_without(text, *own[0])], sign)
        if at in paper.entries and work.times and (paper.is_numeric or work.surname):
            yield Slip("unlisted", "its entry is cut", at, [(*paper.entries[at], "")], cited)
        if not own:
            continue
        start, end = random.choice(own)
        if paper.is_numeric:
            if work.times > 1:
                new = str(len(works) + random.randint(1, 9))
                edits = [(start, end, new)]
                yield Slip("unlisted", "a number is too high", at, edits, new)
            continue
        name, year = (start, start + len(work.surname)), end - len(work.year)
        if work.times > 1:
            new = random.choice(STRANGERS)
            yield Slip("unlisted", "another name", at, [(*name, new)], f"{new}|{work.year[:4]}")
        if work.year.isdecimal():
            new = str(int(work.year) + random.choice([-3, -2, -1, -1, 1, 1, 2, 3]))
            if not known[letters(work.surname), new]:
                edits = [(year, end, new)]
                yield Slip("mismatch", "another year", at, edits, f"{work.surname}|{new}")
        if len(work.surname) > 4 and work.surname.isalpha():
            new = _misspelt(work.surname, random)
            if letters(new) != letters(work.surname):
                yield Slip("mismatch", "a misspelt name", at, [(*name, new)], new)
    yield from _in_the_list(paper, random) if paper.is_typed else ()


def _in_the_list(paper: Paper, random: Random) -> Iterator[Slip]:
    text, works, apa = paper.text, paper.works, not paper.is_numeric
    for at, work in enumerate(works):
        if not (work.names and work.year and work.title and work.journal and work.volume):
            continue
        (start, end), sign = paper.entries[at], work.title[:30]
        label, added = ("\n", "\n") if apa else (f"\n{at + 1}. ", f"\n{len(works) + 1}. ")
        again = work._replace(names=work.names[:3], pages=work.pages.partition("–")[0]).typed(apa)
        place = end if apa else len(text)
        yield Slip("duplicate", "a shorter copy", at, [(place, place, added + again)], sign)
        yield Slip("style", "another style", at, [(start, end, label + work.typed(not apa))], sign)
        if (later := at + random.randint(2, 6)) < len(works) - 1:
            moved = paper.entries[later][1]
            if not apa or letters(works[at + 1].surname) > letters(work.surname):
                edits = [(start, end, ""), (moved, moved, text[start:end])]
                yield Slip("order", "an entry is moved", at, edits, sign)


def chosen(paper: Paper, kinds: tuple[str, ...], random: Random) -> list[Slip]:
    """Return one slip for each of these kinds, apart, and for at most one work in four."""
    offered, found = list(slips(paper, random)), []
    random.shuffle(offered)
    for kind in random.sample(kinds, len(kinds))[: max(len(paper.works) // 4, 1)]:
        ways = sorted({slip.how for slip in offered if slip.kind == kind})
        how = random.choice(ways) if ways else None
        for slip in offered:
            edits = sorted(edit for each in (*found, slip) for edit in each.edits)
            is_apart = all(a[1] + 10 < b[0] for a, b in pairwise(edits))
            is_new = all(slip.work != x.work and slip.sign != x.sign for x in found)
            if slip.how == how and is_apart and is_new:
                found.append(slip)
                break
    return found
