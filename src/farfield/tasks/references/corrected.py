"""Corrected CSL-JSON items as labelled data. Each carries its printed text in `custom.source`."""

import json
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from farfield.core.document import Document, Span
from farfield.core.labels import UNKNOWN
from farfield.errors import FarfieldError
from farfield.formats.files import Input
from farfield.formats.registry import Documents
from farfield.pipeline.tagging import UNMARKED
from farfield.tasks.references.alignment import aligned
from farfield.tasks.references.cues import CUES, NAMES
from farfield.tasks.references.items.types import TYPES
from farfield.tasks.references.lists import LIST

log = logging.getLogger("farfield")

# A document that was read from items holds them in its meta under this key.
ITEMS = "items"
# A corrected item that is longer than this is no reference, and aligning it would take long.
_LONGEST_SOURCE = 10_000
_SIGNS = re.compile(r"[^\w\s]{0,3}")
# An item need not hold these, so text that none of its values accounts for may be any of them.
_UNJUDGED = (
    *("location", "series", "tech", "note", "edition", "translator", "number", "isbn", "date"),
)


def read_csl(file: Input, labels: bool) -> Documents:
    """A file is one list, and so one document. It holds an array, or an item on each line."""
    text, decoder, at = file.text(), json.JSONDecoder(), 0
    values: list[Any] = []
    while found := re.compile(r"\S").search(text, at):
        try:
            value, at = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            raise FarfieldError(
                f"{file.name}, line {error.lineno}: {error.msg}. Mend the JSON there."
            ) from error
        except RecursionError as error:
            raise FarfieldError(f"{file.name} is nested too deeply to be CSL-JSON.") from error
        values += value if isinstance(value, list) else [value]
    items = []
    for number, value in enumerate(values, 1):
        if fault := _fault(value):
            yield FarfieldError(f"{file.name}, item {number}: {fault}")
        else:
            items.append(value)
    document = replace(
        LIST.of_rows(sources_of(items)), id=file.id(), meta={ITEMS: items}, origin=None
    )
    if labels:
        spans = labelled(document, warn=True).spans
        bare = tuple(span for span in spans if "/" not in span.label and span.label != UNKNOWN)
        document = replace(document, spans=bare)
    yield document


def checked(items: Iterable[Any]) -> list[Mapping[str, Any]]:
    found = list(items)
    for number, item in enumerate(found, 1):
        if fault := _fault(item):
            raise FarfieldError(f"item {number}: {fault}")
    return found


def _fault(item: Any) -> str | None:
    """What keeps a value from being a corrected item, with the way out."""
    if not isinstance(item, Mapping) or not isinstance(item.get("type"), str) or not item["type"]:
        return 'expected a CSL item with a "type", such as "article-journal".'
    source = item["custom"].get("source") if isinstance(item.get("custom"), Mapping) else None
    if not isinstance(source, str):
        return (
            "it has no custom.source, the reference as printed. Correct the items that "
            "`farfield references` writes, and keep that field."
        )
    if len(source) > _LONGEST_SOURCE:
        return f"its source has over {_LONGEST_SOURCE:,} characters. Leave the item out."
    for role in NAMES:
        names = item.get(role) or []
        if not isinstance(names, list) or not all(map(_is_name, names)):
            return f'"{role}" must be a list such as [{{"family": "Vesk", "given": "O."}}].'
    parts = item["issued"].get("date-parts") if isinstance(item.get("issued"), Mapping) else None
    if item.get("issued") and not (isinstance(parts, list) and all(map(_is_date, parts))):
        return '"issued" must be a date such as {"date-parts": [[2004, 5]]}.'
    return None


def _is_name(name: Any) -> bool:
    if not isinstance(name, Mapping) or not (name.get("family") or name.get("literal")):
        return False
    parts = ("family", "given", "literal", "dropping-particle", "non-dropping-particle")
    return all(isinstance(name.get(part, ""), str) for part in parts)


def _is_date(parts: Any) -> bool:
    return isinstance(parts, list) and all(isinstance(part, int | str) for part in parts)


def sources_of(items: Sequence[Mapping[str, Any]]) -> list[str]:
    return [item["custom"]["source"] for item in items]


def labelled(document: Document, *, warn: bool = False) -> Document:
    """A document of items, with the spans of their values and names, and their types in `meta`.

    Where a value is not in its source, whatever else is unlabelled there is marked as unknown.
    """
    items, spans, at, faults = document.meta[ITEMS], [], 0, []
    for number, (item, line) in enumerate(zip(items, document.text.split("\n"), strict=False), 1):
        found, missing = aligned(item, line)
        if missing:
            faults.append(f"item {number} ({', '.join(missing)})")
            outer = sorted((s.start, s.end) for s in found if "/" not in s.label)
            edges = [0, *(edge for stretch in outer for edge in stretch), len(line)]
            gaps = zip(edges[::2], edges[1::2], strict=True)
            found += [Span(a, b, UNKNOWN) for a, b in gaps if sum(map(str.isalnum, line[a:b])) > 1]
        spans += [Span(at + span.start, at + _end(span, line), span.label) for span in found]
        at += len(line) + 1
    if faults and warn:
        log.warning(
            f"{document.name}: {len(faults)} of {len(items)} items have values that their source "
            f"does not print, and those are not learnt: {', '.join(faults[:5])}."
            " Give values as printed."
        )
    meta = {**document.meta, TYPES: [item["type"] for item in items], UNMARKED: _UNJUDGED}
    return replace(document, spans=tuple(spans), meta=meta)


def _end(span: Span, line: str) -> int:
    """Where the model would end this field: after an initial's stop, or a title's question mark."""
    if "/" in span.label or span.label == UNKNOWN or not (signs := _SIGNS.match(line, span.end)):
        return span.end
    return max(span.end, span.start + CUES.core(span.label, line[span.start : signs.end()])[1])
