"""The work of the routes for whole papers and their headers. It runs in a worker."""

import sys
from dataclasses import dataclass

from farfield import format_references
from farfield.formats.opening import read_document
from farfield.pipeline.analysis import How
from farfield.pipeline.pipeline import Pipeline
from farfield.pipeline.sources import Source
from farfield.server.grobid.references import in_a_row
from farfield.server.models import LOADED
from farfield.tasks.paper import parsing
from farfield.tasks.paper.citable import as_item
from farfield.tasks.paper.front import PLACES, Values
from farfield.tasks.paper.writers import tei
from farfield.tasks.references.writers.tei import pers_name

# Of a scan, the header is looked for on this many pages, since each takes seconds to read.
_SCANNED_FOR_A_HEADER = 2


@dataclass(frozen=True)
class Wanted:
    """The model to use, the form of the TEI, and the first and the last page to read."""

    model: str
    options: tei.Options
    first: int
    last: int


def full_text(wanted: Wanted, file: Source) -> str:
    return tei.write(_parsed(LOADED[wanted.model], wanted, file, wanted.last), wanted.options)


def header(wanted: Wanted, file: Source, bibtex: bool) -> str:
    pipeline = parsing.header_alone(LOADED[wanted.model])
    last = wanted.first + _SCANNED_FOR_A_HEADER - 1 if wanted.last == sys.maxsize else wanted.last
    paper = _parsed(pipeline, wanted, file, last)
    if not any(paper[key] for key in ("title", "authors", "abstract", "doi")):
        return ""
    if not bibtex:
        body: Values = {x: [] for x in ("sections", "floats", "footnotes", "references", "other")}
        return tei.write(paper | body, wanted.options)
    item = as_item(paper)
    abstract = " ".join(text["text"] for text in paper["abstract"])
    item |= {"abstract": abstract, "keyword": ", ".join(paper["keywords"])}
    # BibTeX has these two only from an entry of a library, which is what has a key.
    return format_references([item | {"custom": {"key": item["id"]}}], "bibtex")


def names(model: str, string: str) -> str:
    return in_a_row(map(pers_name, parsing.parse_names(LOADED[model], string)))


def affiliations(model: str, raw: bool, string: str) -> str:
    found = parsing.parse_affiliations(LOADED[model], string)
    return in_a_row(tei.affiliation(each, raw=raw) for each in found)


def _parsed(pipeline: Pipeline, wanted: Wanted, file: Source, last_scanned: int) -> Values:
    assert isinstance(file.content, bytes)
    document = read_document(
        file.content,
        file.name,
        file.encoding,
        lambda _, unread: [page for page in unread if wanted.first <= page <= last_scanned],
    )
    if (wanted.first, wanted.last) != (1, sys.maxsize):
        document = parsing.of_pages(document, wanted.first, wanted.last)
        pipeline = parsing.from_page(pipeline, document, wanted.first)
    how = How(flags=frozenset([PLACES] if wanted.options.coordinates else []))
    paper: Values = pipeline.exporter.result(pipeline.run([document], how)[0])
    return paper
