"""Findings as plain values with their places, and those as text or as a page."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape
from importlib.resources import files
from operator import attrgetter
from typing import Any, NamedTuple

from farfield.core.document import Span
from farfield.core.html import page_frame, printable
from farfield.errors import NothingFoundError
from farfield.formats.files import log
from farfield.formats.opening import File
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.exports import Export, Finding
from farfield.pipeline.parts import lowered
from farfield.tasks.loading import Named
from farfield.tasks.paper import lines, parsing
from farfield.tasks.paper.checking import findings_of
from farfield.tasks.paper.checking.manuscript import Manuscript
from farfield.tasks.paper.front import Values
from farfield.tasks.paper.prose import PASSAGES, Passage, sentences

_HEADINGS = {
    "unlisted": "Cited, but not in the list",
    "uncited": "Listed, but never cited",
    "mismatch": "Cited otherwise than it is listed",
    "duplicate": "Listed twice",
    "order": "Out of order",
    "style": "In another style than the rest of the list",
}
_AROUND = 200  # the most characters of a sentence that are quoted on each side of a citation
_START = attrgetter("start")


def check_citations(
    path: File | None = None,
    *,
    text: str | None = None,
    model: Named = "paper",
    encoding: str | None = None,
) -> list[dict[str, Any]]:
    """Return what is wrong with a manuscript's citations and its list of references.

    Each finding has its `kind`, the printed `text`, a `message`, its `place`, and the sentence
    that a citation stands in as `context`.

    Args:
        path: The file, such as a PDF or a DOCX: its path, its bytes, or an open file object.
        text: In place of `path`, the manuscript itself as plain text, Markdown, HTML or LaTeX.
        model: A model trained for the paper task, or its file.
        encoding: That of a text file, if it is not UTF-8 and has no BOM.

    Raises:
        FarfieldError: The file cannot be read, or has no list of references.

    >>> [(x["kind"], x["text"]) for x in ff.check_citations("examples/paper.pdf")]
    [('unlisted', 'Kessandru, 1999')]
    """
    return report_on(path, text=text, model=model, encoding=encoding).findings


class Report(NamedTuple):
    """`caveat` says why the citations were not checked, if they were not."""

    findings: list[Values]
    caveat: str = ""

    @property
    def total(self) -> str:
        count = len(self.findings)
        return {0: "No findings", 1: "1 finding"}.get(count, f"{count:,} findings")


def report_on(path: File | None, *, model: Named, **options: Any) -> Report:
    checking = replace(parsing.paper_model(model), export=Checked())
    report = Report(**parsing.parse_paper(path, model=checking, **options))
    if report.caveat:
        log.warning("%s", report.caveat)
    return report


class Checked(Export):
    """A report in place of the paper."""

    def result(self, analysis: Analysis) -> Values:
        paper = Manuscript(analysis)
        if not paper.entries:
            raise NothingFoundError(
                f"{paper.source.id or 'the text'}: found no list of references to check the "
                "citations against. If it is in another file, as with BibTeX, check the PDF or "
                "join the files first."
            )
        caveat = (
            f"Only the list itself was checked, since {len(paper.reached)} of its "
            f"{len(paper.entries)} entries were seen to be cited. The check knows citations by "
            "their numbers, by keys, or by authors and years."
        )
        findings = list(_described(paper, findings_of(paper)))
        return {"findings": findings, "caveat": "" if paper.is_read else caveat}


def _described(paper: Manuscript, findings: Iterable[Finding]) -> Iterator[Values]:
    """Yield each finding with its place, and with its entry or the sentence that it is in."""
    layout, text, passages = paper.source.layout, paper.prose.text, paper.prose.meta[PASSAGES]
    is_typed = layout is None or layout.medium == "text"
    breaks = [found.start() for found in re.finditer("\n", paper.source.text)]
    headings = [passage for passage in passages if passage.label == lines.HEADING]
    numbers = {entry.span: number for number, entry in enumerate(paper.entries, 1)}
    for finding in findings:
        span = finding.span
        assert span is not None
        place: Values = {
            "page": next(iter(layout.pages_of(span.start, span.end)), None) if layout else None,
            "line": bisect_left(breaks, span.start) + 1 if is_typed else None,
            "section": None,
            "entry": numbers.get(span),
            "start": span.start,
            "end": span.end,
        }
        found = {"kind": finding.kind, "text": "", "message": finding.message, "place": place}
        if place["entry"]:
            source = paper.entries[place["entry"] - 1].item["custom"]["source"]
            yield found | {"text": source, "context": None}
            continue
        [own] = lowered(paper.prose, [span])
        if above := bisect_right(headings, own.start, key=_START):
            heading = headings[above - 1]
            place["section"] = text[heading.start : heading.end].lstrip("# ")
        passage = passages[bisect_right(passages, own.start, key=_START) - 1]
        yield found | {"text": own.text, "context": _context(text, passage, own)}


def _context(text: str, passage: Passage, citation: Span) -> str:
    """The citation's sentence. Only the text near it is cut, since a passage may be very long."""
    first = max(passage.start, citation.start - 2 * _AROUND)
    near = text[first : min(passage.end, citation.end + 2 * _AROUND)]
    low, high = citation.start - first, citation.end - first
    start, end = next(x for x in sentences(near, [(low, high)]) if x[1] > low)
    return " ".join(near[max(start, low - _AROUND) : min(end, high + _AROUND)].split())


def _where(place: Values) -> str:
    parts = [f"{key} {place[key]}" for key in ("page", "line") if place[key]]
    parts += [f"under “{place['section']}”"] if place["section"] else []
    parts += [f"reference {place['entry']}"] if place["entry"] else []
    return ", ".join(parts) or "before the first heading"


def as_text(report: Report) -> Iterator[str]:
    for each in report.findings:
        yield f"{each['kind']}: {each['message']}\n"
        yield f"    {_where(each['place'])}: {each['context'] or each['text']}\n\n"
    yield f"{report.total}{' in the list itself' if report.caveat else ''}.\n"


def as_html(report: Report, name: str) -> str:
    """Return a page that needs no other file, and has no script."""
    style = (files("farfield.tasks.paper.checking") / "report.css").read_text("utf-8")
    sections = (
        f"<h2>{_HEADINGS[kind]} <small>{count}</small></h2>\n<ol>\n"
        + "".join(_item(each) for each in report.findings if each["kind"] == kind)
        + "</ol>\n"
        for kind, count in Counter(each["kind"] for each in report.findings).items()
    )
    opening, closing = page_frame(title := f"{report.total} in {name}", style)
    heading = f"<h1>{escape(title)}</h1><p>{report.caveat}</p>\n"
    return printable(opening + heading + "".join(sections) + closing)


def _item(finding: Values) -> str:
    quoted = escape(finding["text"])
    if context := finding["context"]:
        # A number may stand in the sentence more than once, and then none is marked.
        own = rf"(?<!\d){re.escape(' '.join(finding['text'].split()))}(?!\d)"
        parts = list(map(escape, re.split(own, context)))
        quoted = f"<mark>{quoted}</mark>".join(parts) if len(parts) == 2 else escape(context)
    return (
        f'<li><p>{escape(finding["message"])}</p><blockquote dir="auto">{quoted}</blockquote>'
        f"<small>{escape(_where(finding['place']))}</small></li>\n"
    )
