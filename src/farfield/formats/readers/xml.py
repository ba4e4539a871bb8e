"""Inline XML, such as usaddress's: each child of the root is a document, and its tags are spans."""

import re
from xml.etree.ElementTree import Element

from farfield.errors import FarfieldError
from farfield.formats.files import Input
from farfield.formats.markup import Marker, elements, label_of
from farfield.formats.registry import Documents, Evidence, reader

_PROLOGUE = re.compile(r"\s*<(\?xml|!DOCTYPE (?!html))")
_RECORDS = re.compile(r"\s*<\w[^<>@]*>[ \t\r]*\n\s*<(?!sentence|paragraph)\w[^<>@]*>")
_ASIDE = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<[?!][^<>]*>", re.DOTALL)
_TAG = re.compile(r"<(/?)[^<>]*?(/?)>([^<]*)")


def _recognises(file: Input) -> bool:
    if file.suffix == ".xml" or _PROLOGUE.match(file.opening):
        return True
    return not file.suffix and bool(_RECORDS.match(file.opening))


@reader("xml", _recognises, Evidence.SYNTAX)
def read_xml(file: Input, labels: bool) -> Documents:
    level = 0 if _root_has_text(file.opening) else 1
    for number, (line, element) in enumerate(elements(file, lambda _, depth: depth == level), 1):
        marker = Marker()
        try:
            _mark(element, marker)
        except FarfieldError as error:
            yield FarfieldError(f"{file.name}, line {line}: {error}")
        else:
            yield marker.document(element.get("id") or file.id(number if level else None), labels)


def _root_has_text(opening: str) -> bool:
    """If so, the root is itself the one document."""
    depth = 0
    for closing, empty, text in _TAG.findall(_ASIDE.sub("", opening)):
        depth += -1 if closing else not empty
        if depth == 1 and text.strip():
            return True
    return False


def _mark(element: Element, marker: Marker) -> None:
    gaps = [element.text or "", *(child.tail or "" for child in element)]
    if len(element) and not "".join(gaps).strip():
        # Between nothing but elements, a line break and its indentation are a printer's.
        gaps = ["", *(" " if "\n" in gap else gap for gap in gaps[1:-1]), ""]
    marker.add(gaps[0])
    for child, gap in zip(element, gaps[1:], strict=True):
        if label := label_of(child.tag, child.attrib):
            marker.open(label)
        _mark(child, marker)
        if label:
            marker.close()
        marker.add(gap)
