"""A document under review, and its line in the corrections file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from farfield.core.document import Document, Span
from farfield.errors import FarfieldError
from farfield.formats.saved import saved_fields
from farfield.formats.writers.jsonl import json_line
from farfield.pipeline.analysis import WHOLE_DOCUMENT, Known
from farfield.pipeline.anchors import as_labelled, layer_of
from farfield.tasks.loading import migrated_review

KEY = "review"
FORMAT = 1
_SAVED = ("name", "model", "taught", "version")


@dataclass(frozen=True, kw_only=True)
class Review:
    """A document and what a person has said about it. `version` counts its edits.

    model: the name of a model given at start, or of a set of labels that has none.
    taught: the file, beside the corrections, of the model that now stands in for it.
    labels: those that the page offers. anchors: in the whole document's offsets and labels.
    """

    id: str = ""
    name: str
    document: Document
    model: str = ""
    taught: str | None = None
    labels: tuple[str, ...] = ()
    version: int = 0
    anchors: Known = field(default_factory=Known)

    @property
    def own_labels(self) -> bool:
        """Whether it is for a single tagger or for none, and so can do with any labels."""
        return WHOLE_DOCUMENT not in self.document.meta

    def labelled(self) -> Document:
        """Return the document as training reads it: what nobody has reviewed is unknown."""
        layers = {layer_of(span.label) for span in self.anchors.spans}
        labels = [layer + label for layer in layers for label in self.labels]
        spans = as_labelled(self.document.text, self.anchors.spans, labels)
        return replace(self.document, id=self.id, spans=spans, links=self.anchors.links)


def line_of(review: Review, layout: str) -> str:
    """A record that `read` takes as training data, with the page's own part under KEY.

    `layout` is the document's, as JSON. It is most of a PDF's record, and no edit changes it.
    """
    record = replace(review.labelled(), layout=None).to_dict()
    for span in record["spans"]:
        del span["text"]
    own = {"format": FORMAT, **{key: vars(review)[key] for key in _SAVED}, "labels": review.labels}
    own["corrections"] = [[span.start, span.end, span.label] for span in review.anchors.spans]
    line = json_line(record | {KEY: own})
    key = "farfield_layout" if "layout" in record else "layout"
    return f'{line[:-2]}, "{key}": {layout}}}\n' if layout else line


def review_of(record: Mapping[str, Any]) -> Review:
    if "format" not in record[KEY]:
        record = migrated_review(record)
    own, text = record[KEY], record["text"]
    if own["format"] != FORMAT:
        raise FarfieldError(
            f"it has the format {own['format']!r:.20}, and this farfield reads up to {FORMAT}. "
            "Install a newer farfield."
        )
    saved = saved_fields(dict(record), text)
    meta = {
        k: value for k, value in record.items() if k not in ("id", "text", "spans", KEY, *saved)
    }
    fields = {key.removeprefix("farfield_"): value for key, value in saved.items()}
    spans = [Span(*anchor) for anchor in own["corrections"]]
    said = Document(text, tuple(spans), own["name"], meta=meta, **fields)
    return Review(
        id=record["id"],
        document=replace(said, spans=(), links=()),
        anchors=Known(said.spans, said.links),
        labels=tuple(own["labels"]),
        **{key: own[key] for key in _SAVED},
    )
