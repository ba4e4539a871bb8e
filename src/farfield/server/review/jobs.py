"""What a worker does for the page, with a document that has been read."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from farfield import record
from farfield.core.document import Document, Span
from farfield.formats.atomic import encoded
from farfield.formats.writers import WRITERS
from farfield.formats.writers.jsonl import json_line
from farfield.pipeline.analysis import Analysis, How
from farfield.pipeline.anchors import layer_of
from farfield.pipeline.cells import CORRECTED
from farfield.pipeline.parts import WHOLE
from farfield.pipeline.pipeline import Pipeline
from farfield.report import page
from farfield.server import models
from farfield.server.errors import Refusal
from farfield.server.review.edits import edited, quoted
from farfield.server.review.folder import stamp_of
from farfield.server.review.record import Review
from farfield.server.review.sheet import Sheet
from farfield.server.review.tabs import tabs_of
from farfield.server.review.view import MOST_CHARACTERS, shown_tabs, view_of
from farfield.tagger.correcting.spans import imposed, touching

# The latest sheet of so many documents is kept, so that an edit runs only what it affects.
_REMEMBERED = 8
_LATEST: dict[tuple[str, Pipeline], Sheet] = {}


class Answer(NamedTuple):
    """A review after an edit, what the edit did, and the view in JSON."""

    review: Review
    did: str
    view: str


def pipeline_for(review: Review) -> Pipeline | None:
    if review.taught:
        return models.taught(review.taught, stamp_of(Path(review.taught)))
    return models.LOADED.get(review.model)


def sheet_of(review: Review, tab_name: str = "") -> Sheet:
    """A tab of the document under its anchors. Without a model, it has only those."""
    document, anchors, pipeline = review.document, review.anchors, pipeline_for(review)
    tab = min(tabs_of(pipeline), key=lambda tab: tab.name != tab_name)
    if pipeline is None:
        return Sheet(None, Analysis({WHOLE: [imposed(document, anchors.spans)]}), anchors, tab)
    sheet = _LATEST.pop(key := (review.id, pipeline), None)
    if sheet is None:
        sheet = Sheet(pipeline, pipeline.run([document], How(), [anchors])[0], anchors, tab)
    elif (is_new := _input(sheet.analysis.source) != _input(document)) or sheet.anchors != anchors:
        analysis = pipeline.runner.run_again(sheet.analysis, anchors, document if is_new else None)
        sheet = Sheet(pipeline, analysis, anchors, tab)
    sheet = _LATEST[key] = sheet.on(tab)
    if len(_LATEST) > _REMEMBERED:
        del _LATEST[next(iter(_LATEST))]
    return sheet


def _input(document: Document) -> tuple[str, object]:
    return document.text, document.meta.get(CORRECTED)


def show(review: Review, tab: str = "", wanted: Span | None = None) -> str:
    """Return a view in JSON. With a span of the whole document, that of a tab which shows it."""
    sheet, place = sheet_of(review, tab), None
    if wanted:
        owner = sheet.pipeline and sheet.pipeline.owner(wanted.label)
        # A row is best seen with its fields, and any other span where it can be corrected.
        tabs = shown_tabs(sheet)
        tabs.sort(
            key=lambda tab: (
                not any(p.row_labels and p.row_labels.opens == wanted.label for p in tab.parts),
                owner not in tab.steps,
            )
        )
        places = ((other, other.place_of(wanted)) for other in map(sheet.on, tabs))
        sheet, place = next((pair for pair in places if pair[1]), (sheet, None))
    found = place and (place.start, place.end, place.label)
    return _json(view_of(review, sheet, None) | {"wanted": found})


def edit(review: Review, tab: str, asked: dict[str, Any]) -> Answer:
    before = sheet_of(review, tab)
    changed, did, marks = edited(review, before, asked)
    sheet = sheet_of(changed, tab)
    if len(sheet.text) > max(MOST_CHARACTERS, len(before.text)):
        raise Refusal(413, f"a document on the page has {MOST_CHARACTERS:,} characters at most.")
    for mark in marks if sheet.text == before.text else ():
        there = touching(sheet.spans(layer_of(mark.label)), [mark])
        if all(span.label != mark.label for span in there):
            raise Refusal(400, f"{quoted(mark.text)} cannot have the label {mark.label} there.")
    return Answer(changed, did, _json(view_of(changed, sheet, before)))


def undo(earlier: Review, tab: str, did: str) -> Answer:
    view = view_of(earlier, sheet_of(earlier, tab), None)
    return Answer(earlier, f"Undone: {did[:1].lower()}{did[1:]}", _json(view))


def describe(what: Callable[[Sheet], Any], review: Review, tab: str) -> str:
    return _json(what(sheet_of(review, tab)))


def result(review: Review) -> Any:
    sheet = sheet_of(review)
    assert sheet.pipeline
    return sheet.pipeline.exporter.result(sheet.analysis)


def write_all(review: Review, results: Sequence[tuple[str, Any]], to: str) -> bytes:
    """One file with the results of several documents, of which `review` is one."""
    pipeline = pipeline_for(review)
    assert pipeline
    return pipeline.exporter.file(results, to, False)


def write(review: Review, to: str) -> bytes:
    """The export's file or, for a model that has none, the spans in a format of documents."""
    sheet = sheet_of(review)
    if sheet.pipeline and (export := sheet.pipeline.export):
        return export.file([(review.name, export.result(sheet.analysis))], to, True)
    tagged = replace(sheet.analysis.document, id=review.name)
    if to == "html":
        return encoded("".join(page([tagged], tagger=sheet.pipeline)))
    if to == "record":
        return encoded(json_line(record(tagged, review.labels)))
    return encoded(WRITERS[to].render(tagged))


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), check_circular=False)
