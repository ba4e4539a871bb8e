"""CoNLL: a word on each line, followed by its IOB2 tag."""

import re
from itertools import pairwise

from farfield.core.document import Document, Span, Tokens, iob2_tags, tokens_at
from farfield.formats.columns import DOCUMENT_MARK
from farfield.formats.readers.conll import Lines

SUFFIXES = (".conll",)

_WORD = re.compile(r"\w+|\S")
_BLANK = re.compile(r"[^\S\xa0]")


def render(document: Document) -> str:
    """The lines that were read, or else the words, each followed by its tag."""
    document = document.with_unknown()
    source, tokens = document.source, document.tokens
    if isinstance(source, Lines) and tokens is not None and len(tokens) == len(source.words):
        gap = source.separator
        lines = [line + gap + "O" if DOCUMENT_MARK.match(line) else line for line in source.lines]
        for place, tag in zip(source.words, _tags(tokens, document.spans), strict=True):
            lines[place] += gap + tag
        return "\n".join(lines) + "\n"
    if tokens is None or any(map(_BLANK.search, tokens.words(document.text))):
        tokens = _cut(document)
    pairs = zip(tokens.words(document.text), _tags(tokens, document.spans), strict=True)
    rows = tokens.in_sentences([f"{word}\t{tag}\n" for word, tag in pairs])
    return "-DOCSTART-\tO\n\n" + "".join("".join(sentence) + "\n" for sentence in rows)


def _cut(document: Document) -> Tokens:
    """Words for a document that has none, cut at every span's edge."""
    text = document.text
    edges = sorted({0, len(text), *(at for s in document.spans for at in (s.start, s.end))})
    return tokens_at(
        text, [w.span() for a, b in pairwise(edges) for w in _WORD.finditer(text, a, b)]
    )


def _tags(tokens: Tokens, spans: tuple[Span, ...]) -> list[str]:
    return ["_".join(tag.split()) for tag in iob2_tags(tokens, spans)]
