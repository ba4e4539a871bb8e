"""A document under review, and its line in the corrections file."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from farfield.core.document import Document, Span
from farfield.errors import FarfieldError
from farfield.formats.saved import saved_fields
from farfield.formats.writers.jsonl import json_line
from farfield.pipeline.analysis import WHOLE_DOCUMENT, Known
from farfield.pipeline.anchors import as_anchors, as_labelled, not_overruled, says_nothing
from farfield.pipeline.cells import CORRECTED
from farfield.tasks.loading import migrated_review

KEY = "review"
FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Review:
    """A document and what a person has said about it, in the whole document's offsets and labels.

    model: the name of a model given at start, or of a set of labels that has none.
    taught: the file of the model that stands in for it. Only version 0.2 saved that here.
    labels: the model's, and any that the person has added.
    """

    id: str = ""
    name: str
    document: Document
    model: str = ""
    taught: str | None = None
    labels: tuple[str, ...] = ()
    anchors: Known = field(default_factory=Known)

    @property
    def for_pipeline(self) -> bool:
        """Whether it was read for several stages or an export, and not for one tagger or none."""
        return WHOLE_DOCUMENT in self.document.meta

    @property
    def typed(self) -> dict[str, str]:
        """The values that were typed for the cells of a record, by their labels."""
        return dict(self.document.meta.get(CORRECTED, {}))

    def with_typed(self, typed: Mapping[str, str]) -> "Review":
        meta = {key: value for key, value in self.document.meta.items() if key != CORRECTED}
        document = replace(self.document, meta=meta | {CORRECTED: dict(typed)} if typed else meta)
        return self if typed == self.typed else replace(self, document=document)

    def labelled(self) -> Document:
        """Return the document as training reads it: what nobody has reviewed is unknown."""
        spans = as_labelled(self.document.text, self.anchors.spans, self.labels)
        return replace(self.document, id=self.id, spans=spans, links=self.anchors.links)


def line_of(review: Review, layout: str) -> str:
    """A record that `read` takes as training data, with the page's own part under KEY.

    `layout` is the document's, as JSON. No edit changes it, so it is not made anew for each.
    """
    document, anchors = review.document, review.anchors
    record = replace(document, id=review.id, layout=None, links=anchors.links).to_dict()
    labelled = as_labelled(document.text, anchors.spans, review.labels)
    record["spans"] = [{"start": s.start, "end": s.end, "label": s.label} for s in labelled]
    own = {"format": FORMAT, "name": review.name, "model": review.model, "labels": review.labels}
    own["corrections"] = [(span.start, span.end, span.label) for span in anchors.spans]
    own["checksum"] = _checksum(labelled)
    if anchors.kept:
        own["kept"] = [(s.start, s.end, s.label, s.confidence) for s in anchors.kept]
    line = json_line(record | {KEY: own})
    key = "farfield_layout" if "layout" in record else "layout"
    return f'{line[:-2]}, "{key}": {layout}}}\n' if layout else line


def review_of(record: Mapping[str, Any]) -> Review:
    if record[KEY].get("format", FORMAT) != FORMAT:
        raise FarfieldError(
            f"it has the format {record[KEY]['format']!r:.20}, and this farfield reads up to "
            f"{FORMAT}. Install a newer farfield."
        )
    record = {**record, KEY: {**record[KEY], "corrections": _corrections(record)}}
    if "format" not in record[KEY]:
        record = migrated_review(record)
    own, text = record[KEY], record["text"]
    saved = saved_fields(dict(record), text)
    meta = {
        k: value for k, value in record.items() if k not in ("id", "text", "spans", KEY, *saved)
    }
    fields = {key.removeprefix("farfield_"): value for key, value in saved.items()}
    said = Document(text, _spans(text, own["corrections"]), own["name"], meta=meta, **fields)
    used = (span.label for span in said.spans if not says_nothing(span))
    return Review(
        id=str(record["id"]),
        name=str(own["name"]),
        document=replace(said, spans=(), links=()),
        model=str(own["model"]),
        taught=own.get("taught"),
        labels=tuple(dict.fromkeys((*map(str, own["labels"]), *used))),
        anchors=Known(said.spans, said.links, _spans(text, own.get("kept", ()))),
    )


def _checksum(spans: Sequence[Span]) -> int:
    return zlib.crc32(json.dumps([(span.start, span.end, span.label) for span in spans]).encode())


def _spans(text: str, saved: Sequence[Sequence[Any]]) -> tuple[Span, ...]:
    return tuple(Span(a, b, label, text[a:b], *rest) for a, b, label, *rest in saved)


def _corrections(record: Mapping[str, Any]) -> list[tuple[int, int, str]]:
    """A record's corrections, with whatever has been changed by hand in its `spans`.

    The two say the same as the page writes them, and the checksum shows which was changed.
    """
    text, own = record["text"], record[KEY]
    anchors = _spans(text, own["corrections"])
    spans = _spans(text, [(s["start"], s["end"], s["label"]) for s in record["spans"]])
    if own.get("checksum") != _checksum(spans) and (
        set(spans) != set(as_labelled(text, anchors, own["labels"]))
    ):
        meant = as_anchors(text, spans, own["labels"])
        right = {span for span in meant if not says_nothing(span)}
        anchors = not_overruled([*meant, *(span for span in anchors if span in right)])
    return [(span.start, span.end, span.label) for span in anchors]
