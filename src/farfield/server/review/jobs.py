"""What a worker does for the page."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.runtime.logs import logged
from farfield.server import models
from farfield.server.errors import Refusal
from farfield.server.review.edits import edited
from farfield.server.review.kinds import KINDS, tagged_by
from farfield.server.review.record import Review
from farfield.server.review.view import view_of
from farfield.server.uploads import Upload
from farfield.tagger.tagger import Tagger
from farfield.tasks.references.items.types import TYPES

# Past these, a correction would no longer show at once.
MOST_CHARACTERS = 300_000
MOST_DOCUMENTS = 200


@dataclass(frozen=True)
class Shown:
    """A review, its view in JSON, and as much of its tagging as the next edit needs."""

    review: Review
    view: str
    tagged: Document


def tagger_for(review: Review, folder: Path) -> Tagger | None:
    if review.taught and (file := folder / Path(review.taught).name).is_file():
        return models.taught(str(file))
    return models.LOADED.get(review.model)


def read(upload: Upload, offer: models.Offer) -> tuple[list[Review], list[str]]:
    """The documents in an upload, and the warnings that reading gave."""
    tagger = models.LOADED.get(offer.name)
    found, warnings = logged(lambda given: KINDS[offer.kind].read(given, tagger), upload)
    if not any(review.text.strip() for review in found):
        raise FarfieldError(f"{upload.name}: found no text. Paste some, or choose another file.")
    if len(found) > MOST_DOCUMENTS or any(len(each.text) > MOST_CHARACTERS for each in found):
        raise Refusal(
            413,
            f"{upload.name}: the page takes {MOST_DOCUMENTS} documents at a time, of "
            f"{MOST_CHARACTERS:,} characters each. Split the file, or use the farfield command.",
        )
    labels = tuple(dict.fromkeys((*offer.labels, *KINDS[offer.kind].more_labels)))
    return [replace(review, model=offer.name, labels=labels) for review in found], warnings


def show(review: Review, folder: Path, before: Document | None = None) -> Shown:
    tagged = tagged_by(tagger_for(review, folder), review)
    view = json.dumps(view_of(review, tagged, before), ensure_ascii=False)
    meta = {TYPES: tagged.meta[TYPES]} if review.kind == "references" else {}
    return Shown(review, view, Document(tagged.text, tagged.spans, meta=meta))


def edit(review: Review, folder: Path, before: Document | None, asked: dict[str, Any]) -> Shown:
    before = before or tagged_by(tagger_for(review, folder), review)
    changed = replace(edited(review, before, asked), version=review.version + 1)
    if len(changed.text) > MOST_CHARACTERS:
        raise Refusal(413, f"a document on the page has {MOST_CHARACTERS:,} characters at most.")
    return show(changed, folder, before)


def write(review: Review, folder: Path, to: str) -> str:
    tagger = tagger_for(review, folder)
    return KINDS[review.kind].write(review, tagged_by(tagger, review), tagger, to)


def warm_up(offer: models.Offer) -> None:
    """Read, tag, correct and write a sample, which loads every kernel that a request needs."""
    kind, here = KINDS[offer.kind], Path()
    [review], _ = read(Upload(kind.sample), offer)
    for label in offer.labels[0], offer.labels[-1].partition("/")[0]:
        review = edit(review, here, None, {"do": "mark", "spans": [[0, 3, label]]}).review
    write(review, here, next(iter(kind.formats())))
