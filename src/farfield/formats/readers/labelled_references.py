"""AnyStyle's XML and GROBID's TEI as training data."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from farfield.formats.files import Input
from farfield.formats.markup import Marker, elements
from farfield.formats.registry import Documents, Evidence, reader

_ANYSTYLE = {
    "citation-number": "number",
    "collection-title": "series",
    "container-title": "booktitle",
    "director": "author",
    "genre": "tech",
    "medium": "note",
    "producer": "author",
    "source": "note",
}
# By an element's name and its level, unit or type; else by its name alone.
_TEI = {
    "author": "author",
    "biblScope chapter": "note",
    "biblScope issue": "issue",
    "biblScope page": "pages",
    "biblScope pages": "pages",
    "biblScope pp": "pages",
    "biblScope vol": "volume",
    "biblScope volume": "volume",
    "biblScope": "note",
    "date": "date",
    "editor": "editor",
    "idno doi": "doi",
    "idno isbn": "isbn",
    "idno issn": "isbn",
    "idno report": "tech",
    "idno": "note",
    "label": "number",
    "note report": "tech",
    "note": "note",
    "orgName collaboration": "author",
    "orgName": "institution",
    "ptr": "url",
    "pubPlace": "location",
    "publisher": "publisher",
    "title j": "journal",
    "title m": "booktitle",
    "title s": "series",
    "title": "title",
}


def _is_anystyle(file: Input) -> bool:
    return bool(re.search(r"<dataset\b[^<>]*>\s*(<!--[^<>]*-->\s*)*<sequence\b", file.opening))


def _is_tei(file: Input) -> bool:
    return file.opening.lstrip().startswith("<") and bool(re.search(r"<bibl[\s>]", file.opening))


@reader("anystyle", _is_anystyle, Evidence.VOCABULARY)
def read_anystyle(file: Input, labels: bool) -> Documents:
    """Its references are unrelated, so each is a document."""
    for number, (_, sequence) in enumerate(elements(file, lambda name, _: name == "sequence"), 1):
        marker = Marker()
        for label, text in _segments(sequence):
            if text := " ".join(text.split()):
                marker.add(" " if marker.length else "")
                _add(marker, text, label and _ANYSTYLE.get(label, label))
        yield marker.document(file.id(number), labels)


@reader("tei", _is_tei, Evidence.VOCABULARY)
def read_tei(file: Input, labels: bool) -> Documents:
    """A <listBibl> is a paper's list, and so a document. A <bibl> outside one is its own."""
    records = elements(file, lambda name, _: name in ("listBibl", "bibl"))
    for number, (_, record) in enumerate(records, 1):
        marker = Marker()
        for reference in record.iter("bibl"):
            if any(text.strip() for text in reference.itertext()):
                marker.add("\n" if marker.length else "")
                _mark_reference(reference, marker)
        yield marker.document(file.id(number), labels)


def _segments(sequence: Element) -> Iterator[tuple[str | None, str]]:
    yield None, sequence.text or ""
    for child in sequence:
        yield child.tag, _words(child)
        yield None, child.tail or ""


def _words(element: Element) -> str:
    inside = (
        (" " if child.tag == "lb" else "") + _words(child) + (child.tail or "") for child in element
    )
    return (element.text or "") + "".join(inside)


def _add(marker: Marker, text: str, label: str | None) -> None:
    if label:
        marker.open(label)
    marker.add(text)
    if label:
        marker.close()


def _mark_reference(reference: Element, marker: Marker) -> None:
    labels = list(map(_tei_label, reference))
    pieces: list[tuple[str | None, str]] = [(None, reference.text or "")]
    for child, label in zip(reference, labels, strict=True):
        text = " " if child.tag == "lb" else _words(child)
        if label == "booktitle" and "title" not in labels and _is_whole_book(pieces[-1][1], text):
            label = "title"
        pieces += [(label, text), (None, child.tail or "")]
    while not pieces[-1][1].strip():
        pieces.pop()
    pieces[-1] = pieces[-1][0], pieces[-1][1].rstrip()
    after_blank = True
    for label, text in pieces:
        text = re.sub(r"\s+", " ", text).removeprefix(" " if after_blank else "")
        _add(marker, text, label)
        after_blank = text.endswith(" ") if text else after_blank


def _tei_label(element: Element) -> str | None:
    kind = element.get("level") or element.get("unit") or element.get("type") or ""
    return _TEI.get(f"{element.tag} {kind.lower()}") or _TEI.get(element.tag)


def _is_whole_book(before: str, title: str) -> bool:
    cited_in = re.search(r"(?i)\bin\W*$", before[-20:])
    return not cited_in and not re.match(r"(?i)\s*proc(\b|eedings)", title)
