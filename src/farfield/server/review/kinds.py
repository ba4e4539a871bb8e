"""What differs between plain texts, reference lists and résumés under review."""

import json
from dataclasses import replace
from typing import Protocol

from farfield.core.document import Document
from farfield.formats import writers
from farfield.formats.saved import layout_of_cells, saved_fields
from farfield.formats.writers.jsonl import json_line
from farfield.pipeline.sources import Source
from farfield.report import page
from farfield.server.json_routes import documents_in
from farfield.server.review import lists
from farfield.server.review.record import Review
from farfield.server.uploads import Upload
from farfield.tagger.correcting import redecoded
from farfield.tagger.correcting.spans import imposed
from farfield.tagger.tagger import Tagger
from farfield.tasks.loading import completed
from farfield.tasks.references import writers as reference_writers
from farfield.tasks.references.correcting import NAME_PARTS, corrected_list
from farfield.tasks.references.items import items_of
from farfield.tasks.references.items.model import with_item_models
from farfield.tasks.references.items.types import TYPES
from farfield.tasks.resume.page import margins_of
from farfield.tasks.resume.stages import resume_of
from farfield.tasks.seminars.record import record


class Kind(Protocol):
    """`sample` is a text to warm a worker with. `more_labels` are offered beside the model's."""

    sample: str
    more_labels: tuple[str, ...] = ()

    def read(self, upload: Upload, tagger: Tagger | None) -> list[Review]: ...

    def document(self, review: Review) -> Document:
        """Return the text as its model reads it, without spans."""

    def tag(self, review: Review, tagger: Tagger) -> Document:
        """Return the document, decoded under its corrections."""

    def formats(self) -> dict[str, str]:
        """Return the suffix of each format that `write` takes."""

    def write(self, review: Review, tagged: Document, tagger: Tagger | None, to: str) -> str: ...


class Texts(Kind):
    sample = "Dana Marsh joined Norvik in Oslo. Marsh said that Norvik would grow."

    def read(self, upload: Upload, tagger: Tagger | None) -> list[Review]:
        found = [each for each in documents_in(upload) if each.text.strip()]
        return [
            Review(name=upload.name + f", {n}" * (len(found) > 1), kind="text", text=each.text)
            for n, each in enumerate(found, 1)
        ]

    def document(self, review: Review) -> Document:
        return Document(review.text, id=review.name)

    def tag(self, review: Review, tagger: Tagger) -> Document:
        return redecoded(tagger, self.document(review), review.corrections)

    def formats(self) -> dict[str, str]:
        known = writers.WRITERS
        own = {name: next(iter(known[name].SUFFIXES), ".txt") for name in known.names()}
        return own | {"html": ".html", "record": ".record.jsonl"}

    def write(self, review: Review, tagged: Document, tagger: Tagger | None, to: str) -> str:
        if to == "html":
            return "".join(page([tagged], tagger=tagger))
        if to == "record":
            return json_line(record(tagged, review.labels))
        return writers.WRITERS[to].render(tagged)


class References(Kind):
    sample = (
        "References\n[1] Okoro N, Tam L. Tolls and tides. J Transp Mem. 2016;31(2):512-27.\n"
        "[2] Tam L. Locks and weirs. Leeds: Aire Press; 2004.\n"
    )
    more_labels = NAME_PARTS

    def read(self, upload: Upload, tagger: Tagger | None) -> list[Review]:
        return [lists.read_list(upload, tagger)]

    def document(self, review: Review) -> Document:
        return Document(review.text, id=review.name, meta=review.meta)

    def tag(self, review: Review, tagger: Tagger) -> Document:
        types = {n: kind for n, kind in enumerate(review.meta[TYPES]) if kind}
        return corrected_list(tagger, self.document(review), review.corrections, types)

    def formats(self) -> dict[str, str]:
        known = reference_writers.WRITERS
        return {name: known[name].SUFFIXES[0] for name in known.names()}

    def write(self, review: Review, tagged: Document, tagger: Tagger | None, to: str) -> str:
        assert tagger is not None
        items = items_of(lists.entries_of(review), tagged, with_item_models(tagger))
        for item, line in zip(items, review.context[lists.LINES], strict=True):
            item["custom"] |= {"notes": line["notes"]} if "notes" in line else {}
        return reference_writers.format_references(items, to)


class Resumes(Kind):
    sample = "Ann Lee\nann@example.org\n\nExperience\nSurveyor, Deltaline Ltd, 2019 - 2021\n"

    def read(self, upload: Upload, tagger: Tagger | None) -> list[Review]:
        assert tagger is not None
        pipeline = completed(tagger)
        with upload.as_file() as path:
            [analysis] = pipeline.run(pipeline.read(Source.of_file(path, upload.encoding)))
        [found] = analysis.of(pipeline.main_stage.part)
        layout = found.layout and found.layout.to_dict()
        context = {"margins": margins_of(analysis.source), "layout": layout}
        return [Review(name=upload.name, kind="resume", text=found.text, context=context)]

    def document(self, review: Review) -> Document:
        if cells := review.context.get("cells"):
            return Document(review.text, layout=layout_of_cells(review.text, cells))
        return Document(review.text, **saved_fields(review.context, review.text))

    def tag(self, review: Review, tagger: Tagger) -> Document:
        # Without its finishing step, the tagger keeps the entries among the spans.
        cascade = replace(completed(tagger).tagger, finish=None)
        return redecoded(cascade, self.document(review), review.corrections)

    def formats(self) -> dict[str, str]:
        return {"JSON Resume": ".json"}

    def write(self, review: Review, tagged: Document, tagger: Tagger | None, to: str) -> str:
        resume = resume_of(tagged, review.context["margins"], [])
        return json.dumps(resume, indent=2, ensure_ascii=False) + "\n"


KINDS: dict[str, Kind] = {"text": Texts(), "references": References(), "resume": Resumes()}


def tagged_by(tagger: Tagger | None, review: Review) -> Document:
    """Without a model, a document has only its corrections."""
    kind = KINDS[review.kind]
    if tagger is None:
        return imposed(kind.document(review), review.corrections)
    return kind.tag(review, tagger)
