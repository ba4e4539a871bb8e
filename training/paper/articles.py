"""What a paper says, whatever it looks like: its facts, and its text in blocks. Read from JATS."""

import gzip
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.entities import html5
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from farfield.tasks.paper import blocks, cues, lines

# A block's text may have these marks in pairs. A citation opens with its entries' numbers and "|".
RAISED, LOWERED, ITALIC, BOLD, CITING = "\x01\x02", "\x03\x04", "\x05\x06", "\x0e\x0f", "\x10\x11"
CITATION = re.compile("\x10([\\d ]*)\\|([^\x11]*)\x11")
UNKNOWN = "?"

_MARKS = {"sup": RAISED, "sub": LOWERED, "italic": ITALIC, "bold": BOLD}
_UNPRINTED = {"tex-math", "annotation", "object-id", "institution-id", "alt-text", "long-desc"}
_APART = {"fig", "table-wrap", "list", "disp-formula", "disp-quote", "boxed-text", "def-list", "p"}
_APART |= {"supplementary-material", "preformat", "code", "fn", "statement"}
_INITIALS = re.compile(r";? ?\((?:[A-ZÀ-Ž][a-z]?\.-?|[a-z]\.)+\)")  # that follow an e-mail address
_ENDS = {
    cues.CUES.index(name): name
    for name in (blocks.ACKNOWLEDGEMENT, blocks.FUNDING, blocks.AVAILABILITY, blocks.STATEMENT)
}


def marked(text: str, marks: str) -> str:
    return marks[0] + text + marks[1] if text else ""


def cited(text: str, entries: list[int]) -> str:
    return marked(f"{' '.join(map(str, entries))}|{text}", CITING)


def bare(text: str) -> str:
    return re.sub("[\x01-\x06\x0e\x0f]", "", CITATION.sub(r"\2", text))


@dataclass
class Block:
    """`role` is a heading's class. A table's text has a row on each line and tabs between cells."""

    zone: str
    text: str
    role: str = ""
    style: Any = None
    area: str = "flow"


@dataclass
class Person:
    given: str
    family: str
    affiliations: list[int] = field(default_factory=list)
    email: str = ""
    orcid: str = ""


@dataclass
class Article:
    """`linked` says whether the people's affiliations are known."""

    name: str
    title: str = ""
    people: list[Person] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    affiliations: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    doi: str = ""
    date: tuple[int, ...] = ()
    journals: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    linked: bool = True

    def without_header(self) -> "Article":
        zones = [block.zone in (lines.HEADING, lines.PARAGRAPH) for block in self.blocks]
        return Article("", blocks=self.blocks[zones.index(True) :], references=self.references)


def parsed(xml: bytes) -> ElementTree.Element:
    """Return the root without namespaces. No DTD is read, so named characters are resolved here."""

    def numeric(name: re.Match[bytes]) -> bytes:
        return "".join(f"&#{ord(c)};" for c in html5.get(name[1].decode(), "")).encode() or name[0]

    root = ElementTree.fromstring(re.sub(rb"&(\w+;)", numeric, xml).lstrip())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def words_of(element: Any, skip: tuple[str, ...] = ()) -> str:
    if element is None:
        return ""
    parts = [element.text or ""]
    for child in element:
        gap = "" if child.tag in (*_MARKS, "sc") else " "
        inner = "" if child.tag in skip or child.tag in _UNPRINTED else words_of(child, skip)
        parts += [gap, inner, gap, child.tail or ""]
    return re.sub(r" ([,.;])", r"\1", " ".join("".join(parts).split()))


def from_jats(path: Path) -> Article:
    root = next(parsed(gzip.decompress(path.read_bytes())).iter("article"))
    meta, refs = (
        root.find("front/article-meta"),
        root.findall("back//ref") or root.findall("body//ref"),
    )
    reader = _Reader({each.get("id"): n for n, ref in enumerate(refs) for each in ref.iter()})
    names = (*root.iterfind("front//journal-title"), *root.iterfind("front//abbrev-journal-title"))
    dates = [x for x in meta.findall("pub-date") if x.find("day") is not None][:1]
    article = Article(
        path.name.partition(".")[0],
        title=": ".join(
            filter(
                None,
                (
                    words_of(meta.find(f"title-group/{x}"), ("xref",))
                    for x in ("article-title", "subtitle")
                ),
            )
        ),
        keywords=[words_of(keyword) for keyword in meta.iter("kwd")],
        doi=words_of(meta.find("article-id[@pub-id-type='doi']")),
        date=tuple(int(x.findtext(part)) for x in dates for part in ("year", "month", "day")),
        journals=[
            *map(words_of, names),
            *map(words_of, root.iterfind("front//journal-id[@journal-id-type='iso-abbrev']")),
        ],
        references=[words_of(ref, ("label",)) for ref in refs],
    )
    _add_people(article, meta)
    found = [Block(lines.TITLE, article.title)]
    found += [Block(lines.AFFILIATION, text) for text in article.affiliations]
    abstracts = sorted(meta.findall("abstract"), key=lambda each: "abstract-type" in each.attrib)
    for number, abstract in enumerate(abstracts):
        found += reader.abstract(abstract, lines.BOX if number else lines.ABSTRACT, article)
    found.append(Block(lines.KEYWORDS, "; ".join(article.keywords)))
    for part in "body", "back", "floats-group":
        for element in root.iterfind(part):
            found += reader.blocks(element, 0, part == "back")
    for name in "author-notes/*", "permissions/*":
        found += [Block(lines.FRONT, words_of(each)) for each in meta.iterfind(name)]
    article.blocks = [block for block in found if bare(block.text).strip()]
    return article


def _add_people(article: Article, meta: Any) -> None:
    groups = [x for x in meta.findall("contrib-group") if "editor" not in x.get("content-type", "")]
    contributors = [
        x
        for g in groups
        for x in g.findall("contrib")
        if x.get("contrib-type", "author") == "author"
    ]
    by_id, numbers = {each.get("id"): each for each in meta.iter("aff")}, {}
    for each in contributors:
        if each.find("collab") is not None:
            article.groups.append(words_of(each.find("collab"), ("contrib-group",)))
            continue
        ids = " ".join(x.get("rid", "") for x in (each, *each.iter("xref"))).split()
        own = [by_id[x] for x in dict.fromkeys(ids) if x in by_id] + each.findall("aff")
        names = (words_of(each.find(f".//{tag}")) for tag in ("given-names", "surname"))
        person = Person(*names, [numbers.setdefault(x, len(numbers)) for x in own])
        person.email = words_of(each.find(".//email"))
        article.people.append(person)
    if not numbers:
        common = [x for parent in (meta, *groups[:1]) for x in parent.findall("aff")]
        numbers = {each: number for number, each in enumerate(common)}
        for person in article.people:
            person.affiliations = list(numbers.values())
    article.affiliations = [
        _INITIALS.sub("", words_of(x, ("label", "sup", "email"))).strip(" ,.;") for x in numbers
    ]


class _Reader:
    def __init__(self, places: dict[str, int]) -> None:
        self.places = places

    def inline(self, element: Any, apart: list[Any] | None = None) -> str:
        """The text, with "\\0" for each child that is a block. Those go in `apart`."""
        parts = [element.text or ""]
        for child in element:
            if child.tag in _APART and apart is not None:
                apart.append(child)
                inner = "\0"
            else:
                inner = "" if child.tag in _UNPRINTED else self.inline(child, apart)
                entries = [self.places[x] for x in child.get("rid", "").split() if x in self.places]
                if entries:
                    inner = cited(inner, entries)
                elif child.tag in _MARKS:
                    inner = marked(inner, _MARKS[child.tag])
                elif child.tag in (*_APART, "break", "title", "label"):
                    inner = f" {inner} "
            parts += [inner, child.tail or ""]
        return re.sub(r"[ \n\t\r\xa0]+", " ", "".join(parts))

    def abstract(self, element: Any, zone: str, article: Article) -> Iterator[Block]:
        title = words_of(element.find("title"))
        cue = cues.CUES[cues.opening_of(title).cue]
        zone = lines.BOX if cue in ("box", "statement") else zone
        lead = (
            ""
            if cue in ("abstract", "box") or not title
            else marked(title.rstrip(":") + ":", BOLD) + " "
        )
        for child in element:
            if child.get("sec-type") == "kwd-group":
                article.keywords += re.split("[,;] ", words_of(child).partition(": ")[2])
            elif child.tag == "sec":
                yield from self.abstract(child, zone, article)
            elif child.tag != "title":
                yield Block(zone, lead + self.inline(child).strip())
                lead = ""

    def blocks(self, parent: Any, level: int, in_back: bool) -> Iterator[Block]:
        for element in parent:
            yield from self.block(element, level, in_back)

    def block(self, element: Any, level: int, in_back: bool) -> Iterator[Block]:
        tag, label = element.tag, words_of(element.find("label"))
        if tag in ("sec", "ack", "notes", "app", "glossary"):
            title = words_of(element.find("title"))
            cue = cues.opening_of(title).cue
            role = str(min(level + 1, 4))
            if cue in _ENDS and (in_back or not level):
                role = _ENDS[cue]
            elif in_back and not level:
                role = {"ack": blocks.ACKNOWLEDGEMENT, "app": blocks.APPENDIX}.get(
                    tag, blocks.STATEMENT
                )
            if cues.CUES[cue] != "references":
                yield Block(lines.HEADING, f"{label} {title}".strip(), role)
            yield from self.blocks(element, level + bool(title), in_back or not role.isdecimal())
        elif tag in ("fig", "table-wrap"):
            caption = element.find("caption")
            text = f"{label} {'' if caption is None else self.inline(caption)}"
            yield Block(
                lines.CAPTION, " ".join(text.split()), "figure" if tag == "fig" else "table"
            )
            rows = (
                "\t".join(self.inline(cell).strip() for cell in row) for row in element.iter("tr")
            )
            yield Block(lines.TABLE, "\n".join(rows))
            for foot in element.iter("table-wrap-foot"):
                yield Block(lines.TABLE, self.inline(foot).strip(), "foot")
        elif tag in ("p", "preformat", "code", "def-item"):
            apart: list[Any] = []
            texts, floats = (
                self.inline(element, None if tag == "def-item" else apart).split("\0"),
                [],
            )
            text = texts[0]
            for child, following in zip(apart, texts[1:], strict=True):
                if child.tag in ("fig", "table-wrap", "fn", "boxed-text"):
                    floats.append(child)
                else:
                    yield Block(lines.PARAGRAPH, text.strip())
                    yield from self.block(child, level, in_back)
                    text = ""
                text += following
            yield Block(lines.PARAGRAPH, text.strip())
            yield from self.blocks(floats, level, in_back)
        elif tag in ("disp-formula", "boxed-text", "fn"):
            zone = {"disp-formula": lines.FORMULA, "boxed-text": lines.BOX}.get(tag, UNKNOWN)
            yield Block(zone, self.inline(element).strip() or "x")
        elif tag not in ("ref-list", "title", "label", *_UNPRINTED):
            yield from self.blocks(element, level, in_back)
