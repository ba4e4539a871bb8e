"""Formats that have no reader, and that another format's reader would turn into nonsense."""

import re
from typing import NamedTuple

from farfield.errors import FarfieldError
from farfield.formats.files import Input
from farfield.formats.registry import Evidence, Format, format_of

_AS_XML = (
    'Convert it to JSON Lines with "text" and "spans". '
    "--format xml takes the names of its elements as labels."
)
_AS_CONLL = "Export it as CoNLL 2002 instead."
_AS_PUBTATOR = "Use the corpus in PubTator's format instead."
_OPENING = 50_000


class _Foreign(NamedTuple):
    """A format, the characters that its files begin with, and a pattern found early in them."""

    name: str
    first: str
    sign: str
    advice: str


_BINARY = {
    "a Parquet or Arrow file": (
        rb"PAR1\x15|ARROW1\0|\xff{4}",
        "Save it as JSON Lines, as a Hugging Face dataset's to_json does.",
    ),
    "a spreadsheet": (
        rb"(?s)PK\x03\x04(?!.*word/).*(?:xl/work|opendocument\.spreadsheet)",
        "Save it as CSV.",
    ),
}
_UNREADABLE = (
    _Foreign("WebAnno TSV", "#", r"\A#FORMAT=WebAnno", _AS_CONLL),
    _Foreign(
        "CoNLL-2012 (OntoNotes)",
        "",
        r"\A#begin document|\A\S++ ++\d++ ++0 ++\S++ ++\S++ ++\(TOP",
        "Keep a column of words and one of tags such as B-PER.",
    ),
    _Foreign("BioC", "<", r"<collection>\s*+<source", _AS_PUBTATOR),
    _Foreign("BioC", "{", r'\A(?=(?s:.*)"documents":)(?=(?s:.*)"infons":)', _AS_PUBTATOR),
    _Foreign("UIMA's XMI", "<", r"<xmi:XMI\b", _AS_CONLL),
)
# The text of these can be tagged, but their elements are not labels to learn from.
_UNLABELLED = (
    _Foreign(
        "TEI with references in fields, such as GROBID's output",
        "<",
        r"<biblStruct\b",
        "Its references are not marked in their printed text, as in GROBID's training files.",
    ),
    _Foreign("a TEI document", "<", r"<teiHeader\b", _AS_XML),
    _Foreign("JATS", "<", r"<(?:article-meta|ref-list)\b", _AS_XML),
    _Foreign("GATE's XML", "<", r"<GateDocumentFeatures\b", _AS_XML),
    _Foreign(
        "XML with its spans given by offsets",
        "<",
        r"\s(?:charOffset|spans|offset|start|begin)=.\d[^<>]{0,300}/>",
        _AS_XML,
    ),
)


def recognised(file: Input, labels: bool) -> Format:
    """Return the file's format, or raise FarfieldError, naming it, if it is one of these."""
    for name, (signature, advice) in _BINARY.items():
        if re.match(signature, file.head):
            raise FarfieldError(f"{file.name} is {name}, which is not read. {advice}")
    found = format_of(file)
    if found.evidence > Evidence.VOCABULARY:
        opening = file.opening.lstrip()[:_OPENING]
        for name, first, sign, advice in _UNREADABLE + _UNLABELLED * labels:
            if opening.startswith(first) and re.search(sign, opening):
                raise FarfieldError(f"{file.name} is {name}, which is not read. {advice}")
    return found
