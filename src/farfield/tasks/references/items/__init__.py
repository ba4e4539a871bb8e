"""From a tagged list to CSL-JSON items: what takes the whole list to decide."""

import math
import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from farfield.core.document import Document, Span
from farfield.tagger.tagger import Tagger
from farfield.tasks.references.finding import Entry
from farfield.tasks.references.items.fields import Fields, read_fields, with_title
from farfield.tasks.references.items.item import Item, csl_fields, item_type
from farfield.tasks.references.items.names import Name, Order, parse_names, usual_order
from farfield.tasks.references.items.phrases import plain

_ROLES = ("author", "editor", "translator")
# "In: ders. (Hrsg.)" says that the book's editor is the chapter's author.
_SAME = re.compile(r"(?:ders|dies|id|ead|idem|eadem)(?:\.|$|(?=[/;,]))[/;, ]*", re.I)
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})


def parse_entries(entries: Sequence[Entry], tagger: Tagger, *, local: bool = False) -> list[Item]:
    """One item for each entry, in order. The entries are read as one list, with one style."""
    text = "\n".join(plain(entry.text) for entry in entries)
    return csl_items(entries, tagger.tag(text, local=local))


def csl_items(entries: Sequence[Entry], tagged: Document) -> list[Item]:
    """One item for each entry. Line n of the tagged document is the text of entry n."""
    spans = _by_line(entries, tagged)
    fields = [read_fields(entry.text, own) for entry, own in zip(entries, spans, strict=True)]
    titled = sum(bool(each.first("title")) for each in fields) > 0.7 * len(fields)
    fields = [with_title(each, titled) for each in fields]
    order = usual_order(each.first("author") for each in fields)
    keys: Counter[str] = Counter()
    items = []
    for entry, own, each, names in zip(entries, spans, fields, _names(fields, order), strict=True):
        body = {**names, **csl_fields(each)}
        label = "citation-number" if entry.label.isdigit() else "citation-label"
        if entry.label:
            body[label] = entry.label
        sure = math.prod(1.0 if span.confidence is None else span.confidence for span in own)
        custom = {"source": entry.source, "confidence": round(sure if own else 0.0, 3)}
        key = _unique_key(body, keys)
        items.append({"id": key, "type": item_type(each, body), **body, "custom": custom})
    return items


def _by_line(entries: Sequence[Entry], tagged: Document) -> list[list[Span]]:
    starts = [0, *accumulate(len(entry.text) + 1 for entry in entries)]
    found: list[list[Span]] = [[] for _ in entries]
    for span in tagged.spans:
        line = bisect_right(starts, span.start) - 1
        start, end = span.start - starts[line], min(span.end, starts[line + 1] - 1) - starts[line]
        if start < end and "/" not in span.label:
            found[line].append(Span(start, end, span.label, confidence=span.confidence))
    return found


def _names(fields: Sequence[Fields], order: Order) -> Iterator[dict[str, list[Name]]]:
    """Each reference's people, with a dash read as those of the reference before."""
    previous: list[Name] = []
    repeated: list[Name] = []  # what the last dash stood for
    for each in fields:
        names = {
            role: [
                name
                for text in each.all(role)
                # Editors inside a reference are seldom inverted, whatever its authors are.
                for name in parse_names(text, order if role == each.opening_role else Order())
            ]
            for role in _ROLES
        }
        role = each.opening_role or "author"
        if each.dashes:
            if each.dashes > 1:
                repeated = previous[: each.dashes]
            elif not (names[role] and repeated):
                repeated = previous
            names[role] = [*map(dict, repeated), *names[role]]
        else:
            repeated = []
        if role == "author" and (same := _SAME.match(each.first("editor"))):
            others = parse_names(each.first("editor")[same.end() :], Order())
            names["editor"] = [*map(dict, names["author"]), *others]
        previous = names[role]
        yield {role: people for role, people in names.items() if people}


def _unique_key(body: dict[str, Any], used: Counter[str]) -> str:
    """marsh2004, then marsh2004-2."""
    name = (body.get("author") or body.get("editor") or [{}])[0]
    words = name.get("family", "").replace(" ", "") or name.get("literal") or body.get("title", "")
    plain = unicodedata.normalize("NFKD", words.casefold().translate(_PLAIN_LETTERS))
    stems = re.sub(r"[^a-z ]", "", plain).split()
    stem = next((word for word in stems if word not in ("the", "a", "an")), "ref")
    key = stem + str(body["issued"]["date-parts"][0][0] if "issued" in body else "")
    used[key] += 1
    return key if used[key] == 1 else f"{key}-{used[key]}"
