"""The corpora of mentions other than CoNLL-2003, as documents."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import farfield as ff


def ncbi(corpora: Path, split: str) -> list[ff.Document]:
    """Raw abstracts with their disease mentions, the four types merged."""
    text = (corpora / f"data/entities/ncbi-disease/{split}.txt").read_text("utf-8")
    documents = []
    for block in text.strip().split("\n\n"):
        title, abstract, *mentions = block.strip("\n").split("\n")
        rows = (mention.split("\t") for mention in mentions)
        spans = [ff.Span(int(row[1]), int(row[2]), "Disease") for row in rows]
        whole = " ".join(line.split("|", 2)[2] for line in (title, abstract))
        documents.append(ff.Document(whole, spans, title.split("|")[0]))
    return documents


def in_rows(document: ff.Document, token: str) -> ff.Document:
    """The document as a CoNLL file would hold it, with these tokens and no spacing."""
    sentences, tags = [], []
    for sentence in re.finditer(r"\S.*?(?:\.(?= [A-Z])|$)", document.text):
        found = list(re.compile(token).finditer(document.text, *sentence.span()))
        sentences.append([each[0] for each in found])
        tags.append([_tag(document, each.start()) for each in found])
    return ff.Document.from_tokens(sentences, tags, document.id)


def _tag(document: ff.Document, offset: int) -> str:
    held = [span for span in document.spans if span.start <= offset < span.end]
    return f"{'B' if held[0].start == offset else 'I'}-{held[0].label}" if held else "O"


def uner_zh(corpora: Path, split: str) -> list[ff.Document]:
    """Each sentence as people write it, without spaces, with offsets into that."""
    documents = []
    text = (corpora / f"data/entities/uner-zh/{split}.iob2").read_text("utf-8")
    for block in text.strip().split("\n\n"):
        written, spans, end = re.search("# text = (.*)", block)[1], [], 0
        for _, word, tag, *_ in (row.split("\t") for row in block.split("\n") if row[0] != "#"):
            start = written.index(word, end)
            end = start + len(word)
            if tag != "O":
                spans.append(ff.Span(spans.pop().start if tag[0] == "I" else start, end, tag[2:]))
        documents.append(ff.Document(written, spans))
    return documents


def wnut(corpora: Path, split: str) -> list[ff.Document]:
    """Each post as a document, with its given tokens."""
    text = (corpora / f"data/entities/wnut17/{split}.conll").read_text("utf-8")
    posts = (block.strip("\n").split("\n") for block in re.split(r"\n\s*\n", text.strip()))
    columns = (zip(*(row.split("\t") for row in post), strict=True) for post in posts)
    return [ff.Document.from_tokens(words, tags) for words, tags in columns]


def recased(document: ff.Document, spell: Callable[[str], str]) -> ff.Document:
    spans = [replace(span, text="") for span in document.spans]
    return replace(document, text=spell(document.text), spans=spans, source=None)
