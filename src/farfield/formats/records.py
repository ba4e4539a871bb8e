"""A JSON record as a document: farfield's own, doccano's, Label Studio's and Prodigy's."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from farfield.core import limits
from farfield.core.document import Document, Span
from farfield.errors import FarfieldError
from farfield.formats.files import log

_SPAN_KEYS = ("spans", "entities", "label", "labels")
_TAG_KEYS = ("tags", "ner_tags", "labels")
_SHAPE = 'A record looks like {"text": "...", "spans": [{"start": 0, "end": 4, "label": "PER"}]}.'


@dataclass(frozen=True)
class Record:
    """The keys that a record had, in their order."""

    keys: tuple[str, ...]


def document_of(record: Any, place: str, labels: bool) -> Document | None:
    """None for a record that its annotator rejected. `place` is for messages."""
    if not isinstance(record, dict):
        raise FarfieldError(f"{place}: expected a JSON object, found {record!r:.60}. {_SHAPE}")
    id = record.get("id") if type(record.get("id")) in (str, int) else None
    if id is not None:
        place += f" (id {id!s:.80})"
    if labels and _rejected(record):
        log.warning("%s was rejected, skipped or never annotated, so it is left out.", place)
        return None
    try:
        document = _content(record, place, labels)
    except FarfieldError as error:
        raise FarfieldError(f"{place}: {error}") from error
    limits.check_size(len(document.text), place)
    own = {"text", "spans", *["id"] * (id is not None), *["changes"] * _has_changes(record)}
    meta = {key: value for key, value in record.items() if key not in own}
    return replace(document, id=id, meta=meta, source=Record(tuple(record)))


def _rejected(record: dict[str, Any]) -> bool:
    if "_input_hash" in record or "spans" in record:
        return record.get("answer") in ("reject", "ignore")
    return "data" in record and "annotations" in record and not _annotations(record)


def _has_changes(record: dict[str, Any]) -> bool:
    """Whether an earlier run of farfield left its explanations, which would now be stale."""
    return any({"before", "after", "rule"} <= set(each) for each in _objects(record.get("changes")))


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _annotations(record: dict[str, Any]) -> list[dict[str, Any]]:
    return [each for each in _objects(record.get("annotations")) if not each.get("was_cancelled")]


def _content(record: dict[str, Any], place: str, labels: bool) -> Document:
    if "text" not in record and isinstance(record.get("tokens"), list):
        tags = next((record[key] for key in _TAG_KEYS if key in record), None) if labels else None
        if tags is not None and not isinstance(tags, list):
            raise FarfieldError(f"the tags must be a list of strings, found {tags!r:.60}.")
        return Document.from_tokens(record["tokens"], tags)
    text = _text(record)
    return Document(text, _spans(text, _marks(record, place)) if labels else ())


def _text(record: dict[str, Any]) -> str:
    text = record.get("text", record.get("data"))
    if "text" not in record and isinstance(text, dict):
        # Label Studio keeps the text under whichever name the project gave it.
        strings = [value for value in text.values() if isinstance(value, str)]
        if "text" not in text and len(strings) > 1:
            raise FarfieldError(f'"data" has {list(text)!r:.200}. Rename the one to label "text".')
        text = text.get("text", next(iter(strings), None))
    if isinstance(text, str):
        return text
    if "text" in record:
        raise FarfieldError(f'"text" must be a string, found {text!r:.60}.')
    raise FarfieldError(f'found no "text" among the keys {list(record)!r:.200}. {_SHAPE}')


def _marks(record: dict[str, Any], place: str) -> list[Any]:
    if "spans" not in record and (annotations := _annotations(record)):
        if "result" not in annotations[0]:
            return annotations
        if len(annotations) > 1:
            log.warning("%s has %d annotations; the last is used.", place, len(annotations))
        values = _objects([each.get("value") for each in _objects(annotations[-1].get("result"))])
        return [value for value in values if "labels" in value or "start" in value]
    if (own := record.get("spans")) is not None and not isinstance(own, list):
        raise FarfieldError(f'"spans" must be a list, found {own!r:.60}. {_SHAPE}')
    if own is not None:
        return own
    # A "label" that holds plain strings classifies the whole text.
    for key in _SPAN_KEYS:
        if isinstance(found := record.get(key), list) and any(
            isinstance(each, list | dict) for each in found
        ):
            return found
    # Label Studio's short export uses the name of the project's control.
    named = (value for value in record.values() if any("labels" in v for v in _objects(value)))
    return next(named, [])


def _spans(text: str, marks: Iterable[Any]) -> tuple[Span, ...]:
    spans = [span for mark in marks for span in _parsed(mark)]
    if not all(_quotes(text, span) for span in spans):
        recounted = from_utf16(text, spans)
        if all(_quotes(text, span) for span in recounted):
            spans = recounted
    for span in spans:
        if not 0 <= span.start < span.end <= len(text):
            raise FarfieldError(
                f"the span {span.label} at {span.start}-{span.end} is empty or outside the text, "
                f"which has {len(text)} characters. Offsets count code points; end is exclusive."
            )
        if not _quotes(text, span):
            raise FarfieldError(
                f"the span {span.label} at {span.start}-{span.end} says {span.text!r:.60}, but the "
                f"text there is {text[span.start : span.end]!r:.60}. Correct the offsets."
            )
    return tuple(replace(span, text="") if span.text else span for span in spans)


def _parsed(mark: Any) -> Iterator[Span]:
    given = mark
    if isinstance(mark, list) and len(mark) == 3:
        mark = dict(zip(("start", "end", "label"), mark, strict=True))
    if not isinstance(mark, dict):
        mark = {}
    start, end = (mark.get(key, mark.get(f"{key}_offset")) for key in ("start", "end"))
    names = mark["labels"] if isinstance(mark.get("labels"), list) else [mark.get("label")]
    quoted, confidence = mark.get("text"), mark.get("confidence")
    for name in names or [None]:
        if not (_is_whole(start) and _is_whole(end) and isinstance(name, str) and name.strip()):
            raise FarfieldError(
                f"a span needs whole numbers start and end, and a label; found {given!r:.100}."
            )
        yield Span(
            int(start),
            int(end),
            name.strip(),
            quoted if isinstance(quoted, str) else "",
            confidence if isinstance(confidence, float) else None,
        )


def _is_whole(value: Any) -> bool:
    if isinstance(value, str):
        return value.isdecimal() and len(value) < 10
    return type(value) is int or (type(value) is float and value.is_integer())


def _quotes(text: str, span: Span) -> bool:
    """Whether the words that a span quotes, if any, are those at its offsets."""
    found = text[span.start : span.end]
    # Label Studio writes a line break inside a quotation as a backslash and an n.
    return not span.text or found == span.text or _bare(found) == _bare(span.text)


def _bare(text: str) -> str:
    return "".join(text.replace("\\n", "").split())


def from_utf16(text: str, spans: list[Span]) -> list[Span]:
    """Tools that run in a browser may count an emoji as two."""
    wide = re.finditer("[\U00010000-\U0010ffff]", text)
    return without([found.start() + count for count, found in enumerate(wide)], spans)


def without(positions: list[int], spans: list[Span]) -> list[Span]:
    """The spans after these positions, which are in order, are taken out of their text."""
    return [
        replace(
            span,
            start=span.start - bisect_left(positions, span.start),
            end=span.end - bisect_left(positions, span.end),
        )
        for span in spans
    ]
