"""Formats that would be turned into nonsense if they were read as another, each with a way out."""

import csv
import re
from enum import Flag, auto
from itertools import islice
from typing import NamedTuple

from farfield.errors import FarfieldError
from farfield.formats.files import Input
from farfield.formats.registry import Evidence, Format, format_of
from farfield.formats.tables import DELIMITERS

_AS_XML = (
    'Convert it to JSON Lines with "text" and "spans". '
    "--format xml takes the names of its elements as labels."
)
_AS_CONLL = "Export it as CoNLL 2002 instead."
_AS_PUBTATOR = "Use the corpus in PubTator's format instead."
_CONVERT = "Save it as plain text, DOCX or PDF; pandoc converts most formats."
_PARSED = "Its references are already in fields, which a reference manager or pandoc can convert."
_TABLE = (
    "For references, name their column with --column NAME, or use --each-line if every line is one."
)
_OPENING = 50_000
_FIRST_PAGE = 2_000  # a paper may quote a file of another format further down


class _Use(Flag):
    """What a file is read for."""

    TEXTS = auto()  # a corpus, whose labels do not matter
    LABELS = auto()  # a corpus to learn from
    DOCUMENT = auto()  # one paper, list or résumé


class _Foreign(NamedTuple):
    """A format, the uses that refuse it, a pattern found early in its files, and their suffixes."""

    name: str
    uses: _Use
    sign: str
    advice: str
    suffixes: tuple[str, ...] = ()


_CORPUS, _LABELS, _DOCUMENT = _Use.TEXTS | _Use.LABELS, _Use.LABELS, _Use.DOCUMENT
_XML = r"\A(?=<)(?s:.*?)"
_BINARY = {
    "a Parquet or Arrow file": (
        rb"PAR1\x15|ARROW1\0|\xff{4}",
        "Save it as JSON Lines, as a Hugging Face dataset's to_json does.",
    ),
    "a photo or picture in HEIC, AVIF, WebP, GIF or BMP": (
        rb"(?s)....ftyp(?:hei[cx]|mif1|avif)|RIFF....WEBP|GIF8[79]a|BM....\0{4}",
        "Save or export it as JPEG, PNG or PDF.",
    ),
    "a spreadsheet": (
        rb"(?s)PK\x03\x04(?!.*word/).*(?:xl/work|opendocument\.spreadsheet)",
        "Save it as CSV.",
    ),
}
_FOREIGN = (
    _Foreign("WebAnno TSV", _CORPUS, r"\A#FORMAT=WebAnno", _AS_CONLL),
    _Foreign(
        "CoNLL-2012 (OntoNotes)",
        _CORPUS,
        r"\A#begin document|\A\S++ ++\d++ ++0 ++\S++ ++\S++ ++\(TOP",
        "Keep a column of words and one of tags such as B-PER.",
    ),
    _Foreign("BioC", _CORPUS, rf"{_XML}<collection>\s*+<source", _AS_PUBTATOR),
    _Foreign("BioC", _CORPUS, r'\A\{(?=(?s:.*)"documents":)(?=(?s:.*)"infons":)', _AS_PUBTATOR),
    _Foreign("UIMA's XMI", _CORPUS, rf"{_XML}<xmi:XMI\b", _AS_CONLL),
    # The text of these can be tagged, but their elements are not labels to learn from.
    _Foreign(
        "TEI with references in fields, such as GROBID's output",
        _LABELS,
        rf"{_XML}<biblStruct\b",
        "Its references are not marked in their printed text, as in GROBID's training files.",
    ),
    _Foreign("a TEI document", _LABELS, rf"{_XML}<teiHeader\b", _AS_XML),
    _Foreign("JATS", _LABELS, rf"{_XML}<(?:article-meta|ref-list)\b", _AS_XML),
    _Foreign("GATE's XML", _LABELS, rf"{_XML}<GateDocumentFeatures\b", _AS_XML),
    _Foreign(
        "XML with its spans given by offsets",
        _LABELS,
        rf"{_XML}\s(?:charOffset|spans|offset|start|begin)=.\d[^<>]{{0,300}}/>",
        _AS_XML,
    ),
    _Foreign("BibTeX", _DOCUMENT, r"(?m)^[ \t]*@[A-Za-z]+\s*\{[^\s,]*,", _PARSED, (".bib",)),
    _Foreign("RIS", _DOCUMENT, r"(?m)^TY  - ", _PARSED, (".ris",)),
    _Foreign(
        "an export from EndNote, PubMed or Web of Science",
        _DOCUMENT,
        r"(?m)^(?:%0 .*\r?\n%[A-Z] |PMID- \d|FN .*\r?\nVR \d)",
        _PARSED,
    ),
    _Foreign(
        "XML",
        _DOCUMENT,
        r"(?i)\A<(?:!doctype|\?xml|TEI\b|ref-list|citation_list|listBibl)",
        _CONVERT,
        (".xml",),
    ),
    _Foreign("JSON", _DOCUMENT, r'\A\[?\s*\{\s*"', _CONVERT, (".json", ".jsonl")),
    _Foreign("a table (CSV)", _DOCUMENT, "(?!)", _TABLE, (".csv", ".tsv")),
)


def recognised(file: Input, labels: bool) -> Format:
    """Return the format of a corpus's file, or raise FarfieldError, naming one that is not read."""
    refuse_binary(file)
    found = format_of(file)
    if found.evidence > Evidence.VOCABULARY:
        _refuse(file.opening.lstrip()[:_OPENING], file.name, "", _LABELS if labels else _Use.TEXTS)
    return found


def refuse_binary(file: Input) -> None:
    for name, (signature, advice) in _BINARY.items():
        if re.match(signature, file.head):
            raise FarfieldError(f"{file.name} is {name}, which is not read. {advice}")


def refuse_as_document(text: str, name: str, suffix: str) -> None:
    """Raise FarfieldError, naming the format, if this text is no plain list, paper or résumé."""
    opening = text[:_OPENING].lstrip()
    _refuse(opening[:_FIRST_PAGE], name, suffix, _DOCUMENT)
    if any(_is_table(opening, delimiter) for delimiter in DELIMITERS):
        _refuse("", name, ".csv", _DOCUMENT)


def _refuse(opening: str, name: str, suffix: str, use: _Use) -> None:
    for each in _FOREIGN:
        if use in each.uses and (suffix in each.suffixes or re.search(each.sign, opening)):
            how = " as a document" if use is _DOCUMENT else ""
            raise FarfieldError(f"{name} is {each.name}, which is not read{how}. {each.advice}")


def _is_table(opening: str, delimiter: str) -> bool:
    """Whether the first rows are equally wide, and have either a header or quoted cells."""
    lines = [line for line in opening.splitlines() if line.strip()]
    try:
        first, *rest = islice(csv.reader(lines, delimiter=delimiter, strict=True), 10)
    except (csv.Error, ValueError):
        return False
    if len(first) < 2 or not rest or any(len(row) != len(first) for row in rest):
        return False
    named = all(re.fullmatch(r"(?:[^\W\d][\w -]{0,30})?", cell) for cell in first)
    # A typed résumé may begin with lines such as "Name<tab>Ann Lee".
    named &= not (delimiter == "\t" and len(first) == 2 and " " in "".join(first))
    return named or (delimiter != "\t" and all(f'{delimiter}"' in line for line in lines[1:3]))
