"""PDF and DOCX: a file is one document, the lines of its body in reading order."""

from collections.abc import Iterable

from farfield.core import limits
from farfield.core.document import Document
from farfield.formats import docx, pdf
from farfield.formats.files import Input
from farfield.formats.layout import Line
from farfield.formats.registry import Documents, Evidence, reader


@reader("pdf", lambda file: file.head.startswith(b"%PDF-"), Evidence.SIGNATURE)
def read_pdf(file: Input, labels: bool) -> Documents:
    yield _document(pdf.read_pdf(file.data(), file.name), "\n", file)


def _is_word(file: Input) -> bool:
    return docx.is_docx(file.head) and (file.suffix in (".doc", ".docx") or b"word/" in file.head)


@reader("docx", _is_word, Evidence.SIGNATURE)
def read_docx(file: Input, labels: bool) -> Documents:
    yield _document(docx.read_docx(file.data(), file.name), "\n\n", file)


def _document(lines: Iterable[Line], between: str, file: Input) -> Document:
    text = between.join(line.text for line in lines if not line.margin)
    limits.check_size(len(text), file.name)
    return Document(text, id=file.id())
