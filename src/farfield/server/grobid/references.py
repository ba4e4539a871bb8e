"""The work of the routes for references. It runs in a worker."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element

from farfield import format_references, parse_references
from farfield.core.document import Span
from farfield.errors import NothingFoundError
from farfield.formats.xml_writing import serialised
from farfield.pipeline.analysis import Known
from farfield.pipeline.sources import Source
from farfield.server.models import LOADED
from farfield.tasks.references import variables
from farfield.tasks.references.items.dates import parse_date
from farfield.tasks.references.writers import tei


@dataclass(frozen=True)
class Wanted:
    """The model to use, and the form of the answer."""

    model: str
    bibtex: bool
    raw: bool

    def written(self, items: list[dict[str, Any]]) -> str:
        if self.bibtex:
            return format_references(items, "bibtex")
        return "".join(tei.write(items, raw=self.raw))


def citation(wanted: Wanted, string: str) -> str:
    items = parse_references([string], model=LOADED[wanted.model])
    if wanted.bibtex:
        return wanted.written(items)
    return serialised(tei.bibl_struct(items[0], raw=wanted.raw))


def citations(wanted: Wanted, strings: list[str]) -> str:
    return wanted.written(parse_references(strings, model=LOADED[wanted.model]))


def references(wanted: Wanted, file: Source) -> str:
    try:
        model, encoding = LOADED[wanted.model], file.encoding
        items = parse_references(file.content, model=model, name=file.name, encoding=encoding)
        return wanted.written(items)
    except NothingFoundError:
        return ""


def names(model: str, string: str) -> str:
    """The string is read as a reference that is known to be all authors."""
    pipeline = LOADED[model]
    part = pipeline.main_stage.part
    if not (row := part.of_rows([string])).text:
        return ""
    authors = Known((Span(0, len(row.text), f"{part.prefix}author"),))
    [analysis] = pipeline.run([row], anchors=[authors], excerpts=True)
    people = pipeline.exporter.result(analysis)[0].get("author", ())
    return in_a_row(map(tei.pers_name, people))


def in_a_row(elements: Iterable[Element]) -> str:
    """Return elements without a root, as GROBID gives names and affiliations."""
    found = list(elements)
    for element in found:
        element.set("xmlns", tei.NAMESPACE)
    return "".join(map(serialised, found))


def date(string: str) -> str:
    when = variables.iso_date({"issued": parse_date(string)}, "issued")
    return when and serialised(Element("date", when=when))
