"""From the entries of a list to CSL-JSON items."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from farfield._kernels.arrays import Floats
from farfield.core.document import Document, Span
from farfield.tagger.tagger import Tagger
from farfield.tasks.references.features import ITALICS
from farfield.tasks.references.items.confidence import doubtful, evidence, variable_chances
from farfield.tasks.references.items.fields import Fields, read_fields
from farfield.tasks.references.items.item import Item, csl_fields
from farfield.tasks.references.items.model import TYPE_CHANCES, ReferenceTagger, with_item_models
from farfield.tasks.references.items.people import people_of
from farfield.tasks.references.items.types import TYPES

if TYPE_CHECKING:
    from farfield.tasks.references.finding import Entry

_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
# Full-width letters and digits, which Chinese and Japanese typesetting has, read as plain ones.
_NARROW = {code + 0xFEE0: chr(code) for code in range(48, 123) if chr(code).isalnum()} | {10: " "}
# Databases and reference managers export a reference with these marks in it.
_MARK = re.compile(r"<(/?)(i|em|b|strong|su[bp]|sc|scp|u|italic|bold)>", re.I)


def parse_entries(entries: Sequence["Entry"], tagger: Tagger, *, local: bool = False) -> list[Item]:
    """One item for each entry, in order. The entries are read as one list, with one style."""
    if not entries:
        return []
    model = with_item_models(tagger)
    return items_of(entries, model.annotate(list_of(entries), local=local), model)


def items_of(entries: Sequence["Entry"], annotated: Document, model: ReferenceTagger) -> list[Item]:
    """The items of entries whose list has its spans and its types."""
    fields, bodies = read_items(annotated)
    chances = model.calibration(evidence_of(annotated, fields, bodies)).tolist()
    types = annotated.meta[TYPE_CHANCES]
    keys: Counter[str] = Counter()
    items = []
    for entry, each, body, chance, typed in zip(
        entries, fields, bodies, chances, types, strict=True
    ):
        if entry.label:
            body["citation-number" if entry.label.isdigit() else "citation-label"] = entry.label
        whole = chance * entry.confidence if each.spans or each.shaped else 0.0
        variables = variable_chances(each, typed) | {"source": entry.confidence}
        custom = {"source": entry.source, "confidence": round(whole, 3)}
        custom |= body.pop("custom", {})
        if names := doubtful(variables, whole):
            custom["doubtful"] = names
        if entry.page:
            custom["page"] = entry.page
        items.append({"id": _unique_key(body, keys), **body, "custom": custom})
    return items


def list_of(entries: Sequence["Entry"]) -> Document:
    """The entries as the models see them: one a line, with their italics in `meta`."""
    lines, italics, at = [], [], 0
    for entry in entries:
        text, own = _unmarked(entry.text) if "<" in entry.text else (entry.text, [])
        stretches = entry.italics if len(text) == len(entry.text) else own
        italics += [(at + start, at + end) for start, end in stretches]
        lines.append(text.translate(_NARROW))
        at += len(text) + 1
    return Document("\n".join(lines), meta={ITALICS: italics})


def _unmarked(marked: str) -> tuple[str, list[tuple[int, int]]]:
    """The text without marks such as <i>, and the stretches that they set in italics."""
    italics, removed, opened = [], 0, 0
    for mark in _MARK.finditer(marked):
        at, removed = mark.start() - removed, removed + len(mark[0])
        if mark[2].lower() in ("i", "em", "italic"):
            italics += [(opened, at)] * bool(mark[1])
            opened = at
    return _MARK.sub("", marked), italics


def read_items(annotated: Document) -> tuple[list[Fields], list[Item]]:
    """The fields and the CSL variables of each line of a list with nested spans and types."""
    lines = annotated.text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    spans: list[list[Span]] = [[] for _ in lines]
    for span in sorted(annotated.spans, key=lambda span: span.start):
        line = bisect_right(starts, span.start) - 1
        start, end = span.start - starts[line], min(span.end - starts[line], len(lines[line]))
        if start < end:
            text = lines[line][start:end]
            spans[line].append(Span(start, end, span.label, text, span.confidence))
    fields = list(map(read_fields, lines, spans))
    each = zip(fields, annotated.meta[TYPES], people_of(fields), strict=True)
    return fields, [{"type": kind, **names, **csl_fields(own, kind)} for own, kind, names in each]


def evidence_of(annotated: Document, fields: Sequence[Fields], items: Sequence[Item]) -> Floats:
    return evidence(fields, items, annotated.meta[TYPE_CHANCES])


def _unique_key(body: Item, used: Counter[str]) -> str:
    """marsh2004, then marsh2004-2."""
    name = (body.get("author") or body.get("editor") or [{}])[0]
    words = name.get("family", "").replace(" ", "") or name.get("literal") or body.get("title", "")
    plain = unicodedata.normalize("NFKD", words.casefold().translate(_PLAIN_LETTERS))
    stems = re.sub(r"[^a-z ]", "", plain).split()
    stem = next((word for word in stems if word not in ("the", "a", "an")), "ref")
    key = stem + str(body["issued"]["date-parts"][0][0] if "issued" in body else "")
    used[key] += 1
    return key if used[key] == 1 else f"{key}-{used[key]}"
