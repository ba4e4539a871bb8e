"""brat's standoff format: a text in NAME.txt, and its spans in NAME.ann."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from farfield.core.document import Document, Span
from farfield.errors import FarfieldError
from farfield.formats.files import Input, log, read_text
from farfield.formats.offsets import from_utf16, without
from farfield.formats.registry import Documents, Evidence, reader

_SPAN = re.compile(r"T\S*\s+(\S+)\s+(\d{1,10} +\d{1,10}(?:;\d{1,10} +\d{1,10})*)(?:\s(.*))?")
# Relations, events, attributes, normalisations and notes.
_NOT_A_SPAN = re.compile(r"[REAMN#*]\S*\s")


class _Mark(NamedTuple):
    line: int
    parts: list[Span]
    quoted: str


def _recognises(file: Input) -> bool:
    if file.path is None or file.path.suffix not in (".txt", ".ann"):
        return False
    return file.path.with_suffix(".ann").is_file()


@reader("brat", _recognises, Evidence.SIGNATURE)
def read_brat(file: Input, labels: bool) -> Documents:
    if file.path is None:
        raise FarfieldError("brat data is a pair of files, so it cannot come on standard input.")
    source, standoff = (
        Input(file.path.with_suffix(".txt"), alone=file.alone, encoding=file.encoding),
        file.path.with_suffix(".ann"),
    )
    raw = source.text(keep_breaks=True)
    text = re.sub("\r\n?", "\n", raw)
    marks = list(_marks(standoff, file.encoding)) if labels else []
    # Offsets may count a BOM and carriage returns or not, whichever the text has today. The
    # quotations tell which way they were counted.
    readings = [
        _placed(marks, counted, text, wide)
        for wide in (False, True)
        for counted in dict.fromkeys((raw, text, text.replace("\n", "\r\n"), "\ufeff" + raw))
    ]
    best = max(readings, key=len)
    if len(best) < len(marks):
        wrong = marks[len(best)]
        start, end = wrong.parts[0].start, wrong.parts[-1].end
        raise FarfieldError(
            f"{standoff}, line {wrong.line}: the span says {wrong.quoted!r:.60}, but {source.name} "
            f"has {raw[start:end]!r:.60} at {start}-{end}. Was the text changed after labelling?"
        )
    if broken := [mark.line for mark, parts in zip(marks, best, strict=True) if len(parts) > 1]:
        log.warning(
            "%s, line %d: each part of a discontinuous span is read as a span (%d in this file).",
            standoff,
            broken[0],
            len(broken),
        )
    spans = sorted((span for parts in best for span in parts), key=lambda s: (s.start, -s.end))
    yield Document(text, tuple(spans), source.id())


def _marks(path: Path, encoding: str | None) -> Iterator[_Mark]:
    for number, line in enumerate(map(str.strip, read_text(path, encoding).split("\n")), 1):
        if found := _SPAN.fullmatch(line):
            places = (map(int, part.split()) for part in found[2].split(";"))
            yield _Mark(number, [Span(a, b, found[1]) for a, b in places], found[3] or "")
        elif line and not _NOT_A_SPAN.match(line):
            raise FarfieldError(
                f"{path}, line {number}: expected an id, a label, two offsets and the words, as in "
                f"'T1<tab>PER 0 4<tab>Dana', but found {line!r:.60}."
            )


def _placed(marks: list[_Mark], counted: str, text: str, wide: bool) -> list[list[Span]]:
    """The marks as spans of `text`, if their offsets index `counted`, up to the first misfit."""
    extra = [found.start() for found in re.finditer("\r(?=\n)|^\ufeff", counted)]
    parts = [part for mark in marks for part in mark.parts]
    moved = iter(without(extra, from_utf16(counted, parts) if wide else parts))
    placed = []
    for mark in marks:
        spans = [next(moved) for _ in mark.parts]
        words = "".join(text[span.start : span.end] for span in spans)
        if not all(span.start < span.end <= len(text) for span in spans) or (
            mark.quoted and _letters(words) != _letters(mark.quoted)
        ):
            break
        joined = spans[:1]
        for span in spans[1:]:
            # brat cuts a span in two at each line break.
            if text[joined[-1].end : span.start].isspace():
                joined[-1] = Span(joined[-1].start, span.end, span.label)
            else:
                joined.append(span)
        placed.append(joined)
    return placed


def _letters(text: str) -> str:
    return "".join(text.split())
