"""Where a JSON record keeps its spans: farfield's own, doccano's, Label Studio's and Prodigy's."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from farfield.core.document import Span
from farfield.errors import FarfieldError
from farfield.formats import label_studio
from farfield.formats.label_studio import objects
from farfield.formats.offsets import from_graphemes, from_utf16, misfits

SHAPE = 'A record looks like {"text": "...", "spans": [{"start": 0, "end": 4, "label": "PER"}]}.'
_SPAN_KEYS = ("entities", "ents", "label", "labels")
_OFFSET_KEYS = {"start", "begin", "start_offset", "start_char", "offset", "offsets", "span"}
_LABEL_KEYS = {"label", "type", "entity", "entity_group", "entity_type", "category"}

Warn = Callable[[str], None]


def is_rejected(record: dict[str, Any]) -> bool:
    """Whether the tool marks the record as rejected, skipped or never annotated."""
    if record.get("answer") in ("reject", "ignore"):
        return "_input_hash" in record or "spans" in record
    return label_studio.is_unannotated(record)


def spans_in(record: dict[str, Any], text: str, warn: Warn) -> tuple[Span, ...] | None:
    """Return the record's spans, or None if it has no key for them."""
    own, exported = record.get("spans"), _exported_marks(record, warn)
    if own is not None and not isinstance(own, list):
        raise FarfieldError(f'"spans" must be a list, found {own!r:.60}. {SHAPE}')
    predicted = any("confidence" in each for each in objects(own))
    by_tool = not {"Comments", "annotation_id"}.isdisjoint(record)
    if exported is not None and (not own or predicted or (exported and by_tool)):
        if own:
            warn(
                '"spans" is what the annotation tool was given, so its own labels are read instead'
            )
        return _checked(text, _recounted(text, _parsed(exported), "Comments" in record, warn))
    if own is None:
        own = _other_marks(record)
    if own is None:
        return None
    kept = [x for x in own if not (isinstance(x, dict) and x.get("answer") in ("reject", "ignore"))]
    return _checked(text, _parsed(kept))


def refuse_unknown_spans(record: dict[str, Any]) -> None:
    for key, value in record.items():
        if key != "tokens" and any(
            _OFFSET_KEYS & set(x) and _LABEL_KEYS & set(x) for x in objects(value)
        ):
            raise FarfieldError(
                f"{key!r:.60} seems to hold spans, in a layout that is not read. {SHAPE}"
            )


def quotes_fit(record: dict[str, Any], text: str) -> bool:
    """Whether Label Studio's regions quote some words, and find them all in this text."""
    try:
        spans = _parsed(label_studio.regions(record, lambda message: None) or [])
        _checked(text, spans)
    except FarfieldError:
        return False
    return any(span.text for span in spans)


def _exported_marks(record: dict[str, Any], warn: Warn) -> list[Any] | None:
    """Return the spans that are laid out as only Label Studio or doccano writes them."""
    if (regions := label_studio.regions(record, warn)) is not None:
        return regions
    for key in ("entities", "label", "labels"):
        found = record.get(key)
        if not isinstance(found, list):
            continue
        triples = key != "entities" and any(isinstance(each, list) for each in found)
        if triples or any("start_offset" in each for each in objects(found)):
            return found
    emptied = [record[key] for key in ("entities", "label", "labels") if key in record] == [[]]
    return [] if emptied and "Comments" in record else None


def _other_marks(record: dict[str, Any]) -> list[Any] | None:
    # A "label" that holds plain strings classifies the whole text.
    for key in ("annotations", *_SPAN_KEYS):
        found = record.get(key)
        if isinstance(found, list) and any(isinstance(each, list | dict) for each in found):
            return found
    return None


def _recounted(text: str, spans: list[Span], in_browser: bool, warn: Warn) -> list[Span]:
    """Spans that quote no words are taken in the units that make them fit the words best."""
    if any(span.text for span in spans) or (text.isascii() and "\r\n" not in text):
        return spans
    readings = {"code points": spans, "UTF-16 units": from_utf16(text, spans)}
    if in_browser:
        readings = dict(reversed(readings.items()))
    readings["graphemes"] = from_graphemes(text, spans)
    units = min(readings, key=lambda each: misfits(text, readings[each]))
    if readings[units] != spans:
        warn(f"its offsets count {units}, and are converted. Check where its spans lie")
    return readings[units]


def _checked(text: str, spans: list[Span]) -> tuple[Span, ...]:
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


def _parsed(marks: list[Any]) -> list[Span]:
    return [span for mark in marks for span in _spans_of(mark)]


def _spans_of(mark: Any) -> Iterator[Span]:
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
