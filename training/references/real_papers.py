"""Real lists, labelled by finding in a paper's PDF the records of its JATS or its BibTeX file."""

import gzip
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lxml import etree
from pieces import Reference, document_of
from shelves import Record
from typeset import labelled

import farfield as ff
from farfield.pipeline.sources import Source
from farfield.tasks.references.alignment import letters
from farfield.tasks.references.library.readers import read_library
from farfield.tasks.references.lists import LIST
from farfield.tasks.references.parser import finder_of
from farfield.tasks.references.vocabulary import kind

_TYPES = {
    **dict.fromkeys(("journal", "article-journal"), "article-journal"),
    **dict.fromkeys(("confproc", "paper-conference"), "paper-conference"),
    **dict.fromkeys(("web", "webpage"), "webpage"),
    **{name: name for name in ("book", "chapter", "report", "software", "thesis")},
}
_VARIABLES = {
    "title": "article-title|chapter-title",
    "container-title": "source|conf-name",
    "publisher": "publisher-name",
    "publisher-place": "publisher-loc|conf-loc",
    "collection-title": "series",
    **{name: name for name in ("volume", "issue", "edition")},
}
# A list's articles are much alike, so that more of them would teach nothing.
_MOST_ARTICLES = 14
_SHORTEST_TITLE, _MOST_CUES = 12, 16  # letters


def paper_lists(corpora: Path) -> Iterator[ff.Document]:
    folder, finder = corpora / "data/papers", finder_of("references")
    for path in sorted([*folder.glob("train/*.pdf"), *folder.glob("latex/*/paper.pdf")]):
        for listed in finder.run(finder.read(Source.of(path)))[0].of(LIST):
            if document := aligned_list(listed, path):
                yield document


def aligned_list(listed: ff.Document, path: Path) -> ff.Document | None:
    """The references in which every word is accounted for by one of the paper's records."""
    records = {letters(record.get("title", "")): record for record in _records(path)}
    kept: list[Reference] = []
    for start, end in LIST.rows(listed):
        text = listed.text[start:end]
        spelt = letters(text)
        title = max((title for title in records if title in spelt), key=len, default="")
        if len(title) >= _SHORTEST_TITLE and _is_sound(records[title]):
            italics = list(listed.layout.ranges("italic", start, end))
            found = labelled(records[title], text, italics)
            articles = sum(each.type == "article-journal" for each in kept)
            rest = "".join(piece.text for piece in found.pieces if not piece.label) if found else ""
            if (
                found
                and len(letters(rest)) < _MOST_CUES
                and (found.type != "article-journal" or articles < _MOST_ARTICLES)
            ):
                kept.append(found)
    return document_of(kept, f"papers/{path.parent.name}/{path.stem}") if kept else None


def _is_sound(record: Record) -> bool:
    """Meetings, preprints and reports are filed under any type, and would teach the wrong one."""
    kinds = set(map(kind, re.findall(r"\w+", record.get("container-title", ""))))
    match record["type"]:
        case "article-journal":
            return "volume" in record and (
                "journal" in kinds or not kinds & {"meeting", "identifier"}
            )
        case "book":
            return "publisher" in record and all("family" in x for x in record.get("author", ()))
        case "chapter":
            return "editor" in record and "meeting" not in kinds and "id" not in record
    return record["type"] in _TYPES


def _records(path: Path) -> Iterator[Record]:
    if path.parent.name != "train":
        for file in path.parent.glob("*.bib.gz"):
            with suppress(ff.FarfieldError):  # BibTeX forgives faults that the reader refuses
                yield from read_library(gzip.decompress(file.read_bytes()), file.stem, None) or ()
        return
    jats = gzip.decompress(path.with_suffix(".xml.gz").read_bytes())
    root = etree.fromstring(jats, etree.XMLParser(recover=True, resolve_entities=False))
    for citation in root.xpath("//ref/*[@publication-type or @citation-type]"):
        if own := _TYPES.get(citation.get("publication-type") or citation.get("citation-type")):
            yield _record(citation, own)


def _record(citation: etree._Element, own_type: str) -> Record:
    def text(node: etree._Element, path: str) -> str:
        return str(node.xpath(f"normalize-space({path})"))

    record: Record = {variable: text(citation, path) for variable, path in _VARIABLES.items()}
    record["page"] = f"{text(citation, 'fpage|elocation-id')}-{text(citation, 'lpage')}".strip("-")
    if year := re.search(r"\d{4}", text(citation, "year")):
        record["issued"] = {"date-parts": [[int(year[0])]]}
    for name in citation.xpath(".//name|.//string-name|.//collab"):
        role = name.getparent().get("person-group-type", "author")
        parts = {"family": text(name, "surname"), "given": text(name, "given-names")}
        record.setdefault(role, []).append(
            parts if parts["family"] else {"literal": text(name, ".")}
        )
    if not record["title"] and own_type != "article-journal":
        record["title"], record["container-title"] = record["container-title"], ""
    record["type"] = "chapter" if own_type == "book" and record["container-title"] else own_type
    return {variable: value for variable, value in record.items() if value}
