"""From the entries of a list to CSL-JSON items."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from farfield.core.document import Document, Span
from farfield.core.labels import OUTSIDE
from farfield.pipeline.rows import OVERRULED
from farfield.tagger.correcting.spans import touching
from farfield.tasks.references.finding.entries import Entry
from farfield.tasks.references.items.confidence import doubtful, variable_chances
from farfield.tasks.references.items.fields import Fields, read_fields
from farfield.tasks.references.items.identifiers import Stretch
from farfield.tasks.references.items.item import Item, csl_fields
from farfield.tasks.references.items.people import people_of
from farfield.tasks.references.patterns import YEAR

# What a line's type is labelled with, before its name.
TYPE = "type>"
UNTYPED = "document"
_NAMES_AND_YEAR = re.compile(rf"([^\W\d]++)\D*\s({YEAR})[a-z]?")
_NUMBER = re.compile(r"\W?(\d{1,4})\W?")
_IDENTIFIERS = ("doi", "url", "isbn")
_ARTICLES = "the", "a", "an"
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})


class Read(NamedTuple):
    """For each line of a list: its fields, its CSL variables, and the chance of its type."""

    fields: list[Fields]
    bodies: list[Item]
    type_chances: list[float]


def items_of(entries: Sequence[Entry], read: Read, chances: Sequence[float]) -> list[Item]:
    """Return each entry's item, given the chance that all its variables are right."""
    keys: Counter[str] = Counter()
    items = []
    for entry, each, body, typed, chance in zip(entries, *read, chances, strict=False):
        # A bullet or a mark may have hidden the number from the finder.
        printed = not entry.label and _NUMBER.fullmatch(each.first("number"))
        label = entry.label or (printed[1] if printed else "")
        if label and not _repeats(label, entry.text):
            body["citation-number" if label.isdigit() else "citation-label"] = label
        whole = chance * entry.confidence if each.spans or each.shaped else 0.0
        variables = variable_chances(each, typed) | {"source": entry.confidence}
        custom = {"source": entry.source, "confidence": round(whole, 3)}
        custom |= body.pop("custom", {})
        if names := doubtful(variables, whole):
            custom["doubtful"] = names
        if entry.page:
            custom["page"] = entry.page
        if entry.notes:
            custom["notes"] = list(entry.notes)
        items.append({"id": unique_key(body, keys), **body, "custom": custom})
    return items


def read_items(annotated: Document) -> Read:
    """Read each line of a list that has the spans of its fields, its names and its types."""
    lines = annotated.text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    spans: list[list[Span]] = [[] for _ in lines]
    types, chances = [UNTYPED] * len(lines), [0.0] * len(lines)
    line, first, end = 0, 0, len(lines[0])
    for span in sorted(annotated.spans, key=attrgetter("start")):
        while span.start > end:
            line, first, end = line + 1, end + 1, end + 1 + len(lines[line + 1])
        if span.label.startswith(TYPE):
            types[line], chances[line] = span.label.removeprefix(TYPE), span.confidence or 0.0
        elif (start := span.start - first) < (stop := min(span.end, end) - first):
            text = lines[line][start:stop]
            spans[line].append(Span(start, stop, span.label, text, span.confidence))
    disowned: list[list[Stretch]] = [[] for _ in lines]
    for start, end in _disowned(annotated):
        line = bisect_right(starts, start) - 1
        disowned[line].append((start - starts[line], end - starts[line]))
    fields = list(map(read_fields, lines, spans, disowned))
    each = zip(fields, types, people_of(fields), strict=True)
    bodies = [{"type": kind, **names, **csl_fields(own, kind)} for own, kind, names in each]
    return Read(fields, bodies, chances)


def _disowned(annotated: Document) -> Iterator[Stretch]:
    """What a person deleted, and what is no longer marked as an identifier since a correction."""
    for old, anchor in annotated.meta.get(OVERRULED, ()):
        if old.label in _IDENTIFIERS:
            now = [s for s in touching(annotated.spans, [old]) if s.label in _IDENTIFIERS]
            edges = [old.start, *(edge for s in now for edge in (s.start, s.end)), old.end]
            yield from ((a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b)
        elif anchor.label == OUTSIDE:
            yield max(old.start, anchor.start), min(old.end, anchor.end)


def unique_key(body: Item, used: Counter[str]) -> str:
    """marsh2004, then marsh2004-2."""
    name = (body.get("author") or body.get("editor") or [{}])[0]
    words = name.get("family", "").replace(" ", "") or name.get("literal") or body.get("title", "")
    stem = words.casefold()
    if not (stem.isascii() and stem.isalpha()) or stem in _ARTICLES:
        plain = unicodedata.normalize("NFKD", stem.translate(_PLAIN_LETTERS))
        stem = next((x for x in re.sub(r"[^a-z ]", "", plain).split() if x not in _ARTICLES), "ref")
    key = stem + str(body["issued"]["date-parts"][0][0] if "issued" in body else "")
    used[key] += 1
    return key if used[key] == 1 else f"{key}-{used[key]}"


def _repeats(label: str, text: str) -> bool:
    """Whether a label only repeats its entry's names and year, as apalike's "Tam et al., 2004".

    Whether that is printed depends on the paper's packages, so it is no part of the list.
    """
    found = _NAMES_AND_YEAR.fullmatch(label)
    return bool(found and label not in text and found[1] in text and found[2] in text)
