"""References that people have labelled."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path

import farfield as ff

# Most of jats is in two house styles, which need no more examples than this.
_JATS_LINES = 20
_LINKED_BOOKS = {
    "author": "author", "title": "title", "year": "date", "publicationplace": "location",
    "publisher": "publisher", "pagination": "pages", "volume": "volume", "tomo": "volume",
}  # fmt: skip
_NOT_ONE_BOOK = re.compile(r"(?i)\b(?:in|cura|[eé]ds?|hrsg|cit|trans\w*|trad\w*|dir)\b|[«»]")
_MOST_LINKED_BOOKS = 2000


def labelled_lists(corpora: Path) -> list[ff.Document]:
    def read(name: str) -> list[ff.Document]:
        (path,) = (corpora / "data/references" / name).glob("*.jsonl*")
        return list(ff.read(path))

    names = ("anystyle", "anystyle-extra", "grobid", "grobid-single", "scielo")
    heads = [_head(document, _JATS_LINES) for document in read("jats")]
    books = list(_linked_books(corpora))[:_MOST_LINKED_BOOKS]
    return [*(document for name in names for document in read(name)), *heads, *books]


def _head(document: ff.Document, lines: int) -> ff.Document:
    text = "\n".join(document.text.split("\n")[:lines])
    spans = tuple(span for span in document.spans if span.end <= len(text))
    return ff.Document(text, spans, document.id)


def _linked_books(corpora: Path) -> Iterator[ff.Document]:
    """Its plain books. Elsewhere it has one label for authors and editors, and one for titles."""
    path = corpora / "data/references/linked-books/train.jsonl.gz"
    for record in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
        for reference in record["references"]:
            start, end = reference["start"], reference["end"]
            spans = [s for s in record["spans"] if start <= s["start"] and s["end"] <= end]
            labels = [span["label"] for span in spans]
            text = record["text"][start:end].replace("\n", " ")
            plain = labels[:2] == ["author", "title"] and len(set(labels)) == len(labels)
            whole = {"year", "publicationplace"} <= set(labels) <= _LINKED_BOOKS.keys()
            if plain and whole and spans[0]["start"] == start and not _NOT_ONE_BOOK.search(text):
                found = (
                    ff.Span(s["start"] - start, s["end"] - start, _LINKED_BOOKS[s["label"]])
                    for s in spans
                )
                yield ff.Document(text, tuple(found), f"linked-books/{record['id']}")
