"""PDF, DOCX and Markdown: a file is one document, with its layout."""

from farfield.core.document import Document
from farfield.formats import docx, pdf
from farfield.formats.files import Input
from farfield.formats.registry import Evidence, container

_WORD = (".docx", ".docm", ".dotx", ".dotm")


@container("pdf", lambda file: file.suffix == ".pdf" or pdf.is_pdf(file.head), Evidence.SIGNATURE)
def read_pdf(file: Input) -> Document:
    return pdf.read_pdf(file.data(), file.name, file.needed)


def _is_word(file: Input) -> bool:
    # A file without a name has only its first bytes to show what it is.
    named = file.suffix in (".doc", "") and docx.is_docx(file.head)
    return named or file.suffix in _WORD or (docx.is_docx(file.head) and b"word/" in file.head)


@container("docx", _is_word, Evidence.SIGNATURE)
def read_docx(file: Input) -> Document:
    return docx.read_docx(file.data(), file.name, file.needed)


@container("markdown", lambda file: file.suffix in (".md", ".markdown"), Evidence.SIGNATURE)
def read_markdown(file: Input) -> Document:
    from farfield.formats import markdown

    return markdown.read_markdown(file.text())
