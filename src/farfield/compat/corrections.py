"""From the corrections file of version 0.2, which had no format version, to format 1.

A record held the text as its model read it, with a `kind` and that kind's `context`. Now it holds
a document for the whole pipeline, and all that was said about it as anchors.
"""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from farfield.compat.resume import document_of_review
from farfield.core.layout import Layout
from farfield.pipeline.analysis import WHOLE_DOCUMENT
from farfield.tasks.references.lists import KNOWN_ENTRIES, LIST


def migrated(record: Mapping[str, Any]) -> dict[str, Any]:
    new, own = dict(record), dict(record["review"])
    kind, context, text = own.pop("kind"), own.pop("context"), record["text"]
    layout = None
    if kind == "references":
        lines, types = text.split("\n"), new.pop("types")
        ends = list(accumulate(len(line) + 1 for line in lines))
        rows = [(end - 1 - len(line), end - 1) for line, end in zip(lines, ends, strict=True)]
        own["corrections"] = [
            *([start, end, "reference"] for start, end in rows),
            *([start, end, LIST.prefix + label] for start, end, label in own["corrections"]),
            *([*row, f"{LIST.prefix}type>{x}"] for row, x in zip(rows, types, strict=True) if x),
        ]
        own["labels"] = [LIST.prefix + label for label in own["labels"]]
        new[KNOWN_ENTRIES] = dict(zip(lines, context["lines"], strict=True))
        layout = Layout.of_italics(text, new.pop("italics"))
    elif kind == "resume":
        new |= document_of_review(text, context).to_dict()
    if kind != "text":
        new[WHOLE_DOCUMENT] = kind
    if layout:
        new["layout"] = layout.to_dict()
    return new | {"review": own | {"format": 1}}
