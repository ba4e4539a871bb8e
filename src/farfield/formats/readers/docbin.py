"""spaCy's DocBin (.spacy), read by spaCy itself."""

import zlib
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from farfield.core import limits
from farfield.core.document import Document, Span
from farfield.errors import FarfieldError, require
from farfield.formats.files import Input
from farfield.formats.registry import Documents, Evidence, reader

# Where spaCy's span categoriser keeps its spans.
_SPAN_GROUP = "sc"


def _recognises(file: Input) -> bool:
    try:
        return file.suffix == ".spacy" or b"\xa7version" in _unpacked(file.head, 16)
    except zlib.error:
        return False


def _unpacked(data: bytes, most: int) -> bytes:
    return zlib.decompressobj().decompress(data, most)


@reader("docbin", _recognises, Evidence.SIGNATURE)
def read_docbin(file: Input, labels: bool) -> Documents:
    for number, doc in enumerate(_docs(file), 1):
        limits.check_size(len(doc.text), f"{file.name}, document {number}")
        yield Document(doc.text, _spans(doc) if labels else (), file.id(number))


def _docs(file: Input) -> Iterator[Any]:
    spacy, data = require("spacy", "spacy"), file.data()
    most = max(limits.UNPACKED_BYTES, min(limits.UNPACKED_RATIO * len(data), 2**31))
    try:
        if len(_unpacked(data, most + 1)) > most:
            raise FarfieldError(f"{file.name}: this unpacks to over {most:,} bytes. Split it.")
        yield from spacy.tokens.DocBin().from_bytes(data).get_docs(spacy.vocab.Vocab())
    except (zlib.error, ValueError, LookupError, TypeError, AssertionError) as error:
        raise FarfieldError(
            f"{file.name}: this is not a DocBin of spaCy's, or it is damaged ({error!s:.100})."
        ) from error


def _spans(doc: Any) -> tuple[Span, ...]:
    found = doc.ents or doc.spans.get(_SPAN_GROUP, ())
    spans = [Span(each.start_char, each.end_char, each.label_) for each in found if len(each)]
    if doc.ents:
        for missing, group in groupby(doc, key=lambda token: not token.ent_iob_):
            if missing:
                run = list(group)
                spans.append(Span(run[0].idx, run[-1].idx + len(run[-1]), "?"))
    return tuple(sorted(spans, key=lambda span: (span.start, -span.end)))
