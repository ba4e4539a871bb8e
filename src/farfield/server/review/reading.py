"""From an upload to documents for the page. This runs in a worker."""

import secrets
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from farfield.core.document import Document
from farfield.errors import FarfieldError, NothingFoundError
from farfield.pipeline.analysis import WHOLE_DOCUMENT
from farfield.pipeline.exports import Export
from farfield.pipeline.pipeline import Pipeline
from farfield.pipeline.sources import Source, documents_in
from farfield.runtime.logs import logged
from farfield.server import models
from farfield.server.errors import Refusal
from farfield.server.review import jobs
from farfield.server.review.record import Review
from farfield.server.review.view import MOST_CHARACTERS
from farfield.tasks.served import SERVED

MOST_DOCUMENTS = 200
# Other models are tried on no more text than this, to see whether one of them was meant.
_MOST_TO_TRY = 20_000


class Reading(NamedTuple):
    """The documents in an upload, the warnings that reading gave, and a model that suits better."""

    reviews: list[Review]
    warnings: list[str]
    suits: str | None = None


def read(source: Source, offer: models.Offer, taught: str | None, hint: bool = False) -> Reading:
    blank = Review(name="", document=Document(""), model=offer.name, taught=taught)
    pipeline = jobs.pipeline_for(blank)
    documents, warnings = logged(pipeline.read if pipeline else documents_in, source)
    if not (documents := [each for each in documents if each.text.strip()]):
        raise FarfieldError(f"{source.name}: found no text. Paste some, or choose another file.")
    if len(documents) > MOST_DOCUMENTS:
        raise _too_large(source)
    suits = _better_model(documents[0].text, offer) if hint else None
    reviews = []
    for number, found in enumerate(documents, 1):
        name = f"{source.name}, {number}" if len(documents) > 1 else source.name
        document = _to_review(found, name, pipeline if offer.is_pipeline else None)
        review = replace(
            blank, id=secrets.token_hex(6), name=name, document=document, labels=offer.marks
        )
        text = found.text
        if pipeline and pipeline.main and pipeline.export:
            sheet = jobs.sheet_of(review)
            try:
                if not (text := sheet.text):
                    pipeline.export.result(sheet.analysis)  # It says what is missing.
            except NothingFoundError as error:
                raise Refusal(422, str(error), {"suits": suits}) from error
        if len(text) > MOST_CHARACTERS:
            raise _too_large(source)
        if isinstance(source.content, str):
            review = replace(review, name=" ".join(text[:200].split())[:40])
        reviews.append(review)
    return Reading(reviews, warnings, suits)


def _to_review(found: Document, name: str, pipeline: Pipeline | None) -> Document:
    if pipeline is None:
        return Document(found.text, id=name, layout=found.layout)
    found = pipeline.main_stage.part.to_review(found, lambda one: pipeline.run([one])[0])
    meta = {**found.meta, WHOLE_DOCUMENT: pipeline.task}
    return Document(found.text, id=name, meta=meta, layout=found.layout)


def _better_model(text: str, chosen: models.Offer) -> str | None:
    """Another model whose result shows that the text is of its kind, if the chosen one's is not."""
    names = sorted(models.LOADED, key=lambda name: name != chosen.name)
    own = set(models.LOADED[chosen.name].stage_names if chosen.name in models.LOADED else ())
    for name in names if len(text) <= _MOST_TO_TRY else ():
        pipeline = models.LOADED[name]
        if own > set(pipeline.stage_names):
            continue  # The chosen model does all that this one does.
        served = SERVED.get(pipeline.task)
        with suppress(FarfieldError):
            if served and served.suits and served.suits(logged(pipeline.extract, text)[0], text):
                return None if pipeline.task == chosen.kind else name
    return None


def _too_large(source: Source) -> Refusal:
    return Refusal(
        413,
        f"{source.name}: the page takes {MOST_DOCUMENTS} documents at a time, of "
        f"{MOST_CHARACTERS:,} characters each. Split the file, or use the farfield command.",
    )


def warm_up(offer: models.Offer) -> None:
    """Read, tag, correct and write a sample, which loads every kernel that a request needs."""
    export = models.LOADED[offer.name].export or Export()
    [review] = read(Source(export.sample), offer, None).reviews
    labels = [label for label in jobs.sheet_of(review).tab.labels if "/" not in label] or ["any"]
    for label in labels[0], labels[-1]:
        with suppress(Refusal):
            review = jobs.edit(review, "", {"do": "mark", "spans": [[0, 3, label]]}).review
    with suppress(NothingFoundError):
        jobs.write(review, next(iter(offer.formats)))
