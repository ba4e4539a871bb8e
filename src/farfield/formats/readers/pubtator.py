"""PubTator: a line for the title, one for the abstract, and then one for each mention."""

import re
from collections.abc import Iterator

from farfield.core import limits
from farfield.core.document import Document, Span
from farfield.errors import FarfieldError
from farfield.formats.files import Input
from farfield.formats.registry import Documents, Evidence, reader

_PASSAGE = re.compile(r"([^\s|]+)\|([ta])\|(.*)")
_MENTION = re.compile(r"[^\t]+\t(\d{1,9})\t(\d{1,9})\t([^\t]*)\t([^\t]+)(?:\t.*)?")
_RELATION = re.compile(r"[^\t]+\t[^\W\d][^\t]*\t.*")


def _recognises(file: Input) -> bool:
    return bool(re.match(r"\s*[^\s|]+\|t\|", file.opening))


@reader("pubtator", _recognises, Evidence.VOCABULARY)
def read_pubtator(file: Input, labels: bool) -> Documents:
    for lines in _articles(file):
        try:
            yield _document(lines, labels, file.name)
        except FarfieldError as error:
            yield error


def _articles(file: Input) -> Iterator[list[tuple[int, str]]]:
    lines: list[tuple[int, str]] = []
    size = 0
    for number, line in enumerate(file.lines(), 1):
        if lines and (passage := _PASSAGE.match(line)) and passage[2] == "t":
            yield lines
            lines, size = [], 0
        if line.strip():
            lines.append((number, line))
            size += len(line)
            limits.check_size(size, f"{file.name}, line {number}")
    if lines:
        yield lines


def _document(lines: list[tuple[int, str]], labels: bool, name: str) -> Document:
    passages = [found for _, line in lines if (found := _PASSAGE.fullmatch(line))]
    text = " ".join(found[3] for found in passages)
    spans = set()
    for number, line in lines:
        if passages and (not labels or _PASSAGE.fullmatch(line) or _RELATION.fullmatch(line)):
            continue
        if not passages or not (mention := _MENTION.fullmatch(line)):
            raise FarfieldError(
                f"{name}, line {number}: expected ID|t|title, ID|a|abstract, or an id, two "
                f"offsets, the words and a label between tabs, but found {line!r:.60}."
            )
        start, end = int(mention[1]), int(mention[2])
        # Some corpora quote a mention without its punctuation.
        there, quoted = (re.sub(r"\W", "", words) for words in (text[start:end], mention[3]))
        if not start < end <= len(text) or there != quoted:
            raise FarfieldError(
                f"{name}, line {number}: the mention says {mention[3]!r:.60}, but the text has "
                f"{text[start:end]!r:.60} at {start}-{end}. Correct the offsets."
            )
        spans.add(Span(start, end, mention[4].strip()))
    ordered = sorted(spans, key=lambda span: (span.start, -span.end, span.label))
    return Document(text, tuple(ordered), passages[0][1])
