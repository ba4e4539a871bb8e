"""Documents to JSON Lines and CoNLL."""

import json
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from farfield.core.document import Change, Document, Span, Tokens
from farfield.errors import FarfieldError, unknown
from farfield.formats.atomic import save
from farfield.formats.columns import DOCUMENT_MARK
from farfield.formats.files import PathLike, suffix_of
from farfield.formats.readers.conll import Lines
from farfield.formats.records import Record

# JSON allows these inside a string, but many readers of lines would break at them.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")
_WORD = re.compile(r"\w+|\S")
_BLANK = re.compile(r"[^\S\xa0]")


def write(
    documents: Document | Iterable[Document], path: PathLike, *, format: str | None = None
) -> None:
    """Write "jsonl" or "conll", by default as the name says. The file appears only when whole."""
    format = format or ("conll" if suffix_of(path) == ".conll" else "jsonl")
    if format not in WRITERS:
        raise unknown("output format", format, WRITERS)
    save(map(WRITERS[format], [documents] if isinstance(documents, Document) else documents), path)


def json_line(value: Any) -> str:
    line = json.dumps(value, ensure_ascii=False)
    if not line.isascii():
        line = _LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
    return line + "\n"


def to_jsonl(document: Document) -> str:
    """One line: the record that was read, if any, with this document's spans."""
    record: dict[str, Any] = {} if document.id is None else {"id": document.id}
    record |= {"text": document.text, **document.meta}
    record |= {"text": document.text, "spans": list(map(_span, document.spans))}
    if document.changes:
        key = "farfield_changes" if "changes" in document.meta else "changes"
        record[key] = list(map(_change, document.changes))
    if isinstance(document.source, Record):
        record = {key: None for key in document.source.keys if key in record} | record
    try:
        return json_line(record)
    except (TypeError, ValueError) as error:
        raise FarfieldError(f"{document.name}: its meta is not JSON: {error}.") from error


def _span(span: Span) -> dict[str, Any]:
    found = {"start": int(span.start), "end": int(span.end), "label": span.label, "text": span.text}
    if span.confidence is not None:
        found["confidence"] = round(float(span.confidence), 4)
    return found


def _change(change: Change) -> dict[str, Any]:
    return {
        "before": list(map(_span, change.before)),
        "after": list(map(_span, change.after)),
        "rule": change.rule,
        "reason": change.reason,
        "evidence": list(map(_span, change.evidence)),
    }


def to_conll(document: Document) -> str:
    """The lines that were read, or else the words, each followed by its IOB2 tag."""
    source, tokens = document.source, document.tokens
    if isinstance(source, Lines) and tokens is not None and len(tokens) == len(source.words):
        gap = source.separator
        lines = [line + gap + "O" if DOCUMENT_MARK.match(line) else line for line in source.lines]
        for place, tag in zip(source.words, _tags(tokens, document.spans), strict=True):
            lines[place] += gap + tag
        return "\n".join(lines) + "\n"
    if tokens is None or any(map(_BLANK.search, _words(document.text, tokens))):
        tokens = _cut(document)
    words = _words(document.text, tokens)
    rows = [
        f"{word}\t{tag}\n" for word, tag in zip(words, _tags(tokens, document.spans), strict=True)
    ]
    sentences = ("".join(rows[a:b]) + "\n" for a, b in pairwise(tokens.offsets.tolist()))
    return "-DOCSTART-\tO\n\n" + "".join(sentences)


def _words(text: str, tokens: Tokens) -> list[str]:
    return [text[a:b] for a, b in zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)]


def _cut(document: Document) -> Tokens:
    """Words for a document that has none, cut at every span's edge; a line is a sentence."""
    text = document.text
    edges = sorted({0, len(text), *(at for s in document.spans for at in (s.start, s.end))})
    places = [word.span() for a, b in pairwise(edges) for word in _WORD.finditer(text, a, b)]
    breaks = [t for t, (a, b) in enumerate(pairwise(places), 1) if "\n" in text[a[1] : b[0]]]
    starts, ends = np.array(places, np.int32).reshape(-1, 2).T
    return Tokens(starts, ends, np.array(sorted({0, *breaks, len(places)}), np.int32))


def _tags(tokens: Tokens, spans: Iterable[Span]) -> list[str]:
    """Where spans nest, a token gets the innermost, whose label names the outer ones too."""
    ordered = sorted(spans, key=lambda span: (span.start - span.end, span.label.count("/")))
    firsts = tokens.ends.searchsorted([span.start for span in ordered], "right").tolist()
    ends = tokens.starts.searchsorted([span.end for span in ordered]).tolist()
    owners = np.full(len(tokens), -1)
    for number, (first, end) in enumerate(zip(firsts, ends, strict=True)):
        owners[first:end] = number
    begins = np.diff(owners, prepend=-1) != 0
    begins[tokens.offsets[:-1]] = True
    names = ["_".join(span.label.split()) for span in ordered]
    return [
        "O" if owner < 0 else ("B-" if begun else "I-") + names[owner]
        for owner, begun in zip(owners.tolist(), begins.tolist(), strict=True)
    ]


WRITERS = {"jsonl": to_jsonl, "conll": to_conll}
