"""What a worker does for the page."""

import json
import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any

from farfield import record
from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.writers import WRITERS
from farfield.formats.writers.jsonl import json_line
from farfield.pipeline.analysis import WHOLE_DOCUMENT, Analysis, How
from farfield.pipeline.exports import Export
from farfield.pipeline.parts import WHOLE
from farfield.pipeline.pipeline import Pipeline, documents_in
from farfield.pipeline.sources import Source
from farfield.report import page
from farfield.runtime.logs import logged
from farfield.server import models
from farfield.server.errors import Refusal
from farfield.server.review.edits import edited
from farfield.server.review.record import Review
from farfield.server.review.sheet import Sheet
from farfield.server.review.view import view_of
from farfield.tagger.correcting.spans import imposed

# Past these, a correction would no longer show at once.
MOST_CHARACTERS = 300_000
MOST_DOCUMENTS = 200
# The latest analysis of so many documents is kept, so that an edit runs only the stages it affects.
_REMEMBERED = 8
_LATEST: dict[tuple[str, str, Pipeline], Analysis] = {}


def pipeline_for(review: Review, folder: Path) -> Pipeline | None:
    if review.taught and (file := folder / Path(review.taught).name).is_file():
        return models.taught(str(file))
    return models.LOADED.get(review.model)


def sheet_of(review: Review, folder: Path) -> Sheet:
    """The document under its anchors. Without a model, it has only those."""
    document, anchors = review.document, review.anchors
    if (pipeline := pipeline_for(review, folder)) is None:
        return Sheet(None, Analysis({WHOLE: [imposed(document, anchors.spans)]}), anchors.spans)
    if before := _LATEST.pop(key := (review.id, document.text, pipeline), None):
        analysis = _LATEST[key] = pipeline.run_again(before, anchors)
    else:
        analysis = _LATEST[key] = pipeline.run([document], How(), [anchors])[0]
    if len(_LATEST) > _REMEMBERED:
        del _LATEST[next(iter(_LATEST))]
    return Sheet(pipeline, analysis, anchors.spans)


def read(source: Source, offer: models.Offer) -> tuple[list[Review], list[str]]:
    """The documents in an upload, and the warnings that reading gave."""
    pipeline = models.LOADED.get(offer.name)
    documents, warnings = logged(pipeline.read if pipeline else documents_in, source)
    if not (documents := [each for each in documents if each.text.strip()]):
        raise FarfieldError(f"{source.name}: found no text. Paste some, or choose another file.")
    too_large = Refusal(
        413,
        f"{source.name}: the page takes {MOST_DOCUMENTS} documents at a time, of "
        f"{MOST_CHARACTERS:,} characters each. Split the file, or use the farfield command.",
    )
    if len(documents) > MOST_DOCUMENTS:
        raise too_large
    if pipeline:
        part = pipeline.main_stage.part
        documents = [part.to_review(x, lambda one: pipeline.run([one])[0]) for x in documents]
    meta = (
        {WHOLE_DOCUMENT: pipeline.task}
        if pipeline and (len(pipeline.steps) > 1 or pipeline.export)
        else {}
    )
    reviews = []
    for number, found in enumerate(documents, 1):
        name = source.name + f", {number}" * (len(documents) > 1)
        document = Document(
            found.text, id=name, meta=meta and {**found.meta, **meta}, layout=found.layout
        )
        review = Review(
            id=secrets.token_hex(6),
            name=name,
            document=document,
            model=offer.name,
            labels=offer.marks,
        )
        text = found.text
        if pipeline and pipeline.main and pipeline.export:
            sheet = sheet_of(review, Path())
            if not (text := sheet.text):
                pipeline.export.result(sheet.analysis)  # It says what is missing.
        if len(text) > MOST_CHARACTERS:
            raise too_large
        if isinstance(source.content, str):
            review = replace(review, name=" ".join(text[:200].split())[:40])
        reviews.append(review)
    return reviews, warnings


def show(review: Review, folder: Path, before: Review | None = None) -> tuple[Review, str]:
    """A review and its view in JSON, with what changed since `before`."""
    earlier = sheet_of(before, folder) if before else None
    return _shown(review, sheet_of(review, folder), earlier)


def edit(review: Review, folder: Path, asked: dict[str, Any]) -> tuple[Review, str]:
    before = sheet_of(review, folder)
    changed = replace(edited(review, before, asked), version=review.version + 1)
    if len((sheet := sheet_of(changed, folder)).text) > max(MOST_CHARACTERS, len(before.text)):
        raise Refusal(413, f"a document on the page has {MOST_CHARACTERS:,} characters at most.")
    return _shown(changed, sheet, before)


def _shown(review: Review, sheet: Sheet, before: Sheet | None) -> tuple[Review, str]:
    return review, json.dumps(view_of(review, sheet, before), ensure_ascii=False)


def write(review: Review, folder: Path, to: str) -> str | bytes:
    """The export's file or, for a model that has none, the spans in a format of documents."""
    sheet = sheet_of(review, folder)
    if sheet.pipeline and (export := sheet.pipeline.export):
        return export.file([(review.name, export.result(sheet.analysis))], to, True)
    tagged = replace(sheet.analysis.document, id=review.name)
    if to == "html":
        return "".join(page([tagged], tagger=sheet.pipeline))
    if to == "record":
        return json_line(record(tagged, review.labels))
    return WRITERS[to].render(tagged)


def warm_up(offer: models.Offer) -> None:
    """Read, tag, correct and write a sample, which loads every kernel that a request needs."""
    here, export = Path(), models.LOADED[offer.name].export or Export()
    [review], _ = read(Source(export.sample), offer)
    for label in offer.labels[0], offer.labels[-1].partition("/")[0]:
        review, _ = edit(review, here, {"do": "mark", "spans": [[0, 3, label]]})
    write(review, here, next(iter(offer.formats)))
