"""A PDF as a document. pdfium.py finds its glyphs, and `farfield.layout` puts them in order."""

from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.layout.body import body_lines
from farfield.layout.printed import printed


def is_pdf(data: bytes) -> bool:
    """Readers accept the signature anywhere in the first kilobyte, but a text may only name it."""
    return data.startswith(b"%PDF-") or (b"%PDF-" in data[:1024] and b"endobj" in data)


def read_pdf(data: bytes, name: str) -> Document:
    """Return every line of a PDF, those in the margins marked as such. `name` is for messages."""
    from farfield.formats.pdf.pdfium import read_pages

    document = printed(read_pages(data, name))
    body = "".join(document.text[a:b] for a, b in body_lines(document))
    if not body:
        raise FarfieldError(
            f"{name}: the PDF has no text; it is probably a scan. "
            "Run it through OCR first, for example with ocrmypdf."
        )
    if sum(map(str.isalnum, body)) < 0.3 * len(body.replace(".", "").replace(" ", "")):
        raise FarfieldError(
            f"{name}: the PDF's fonts do not say which letters they draw, so its text is "
            "unreadable. Run it through OCR first, for example with ocrmypdf --force-ocr."
        )
    return document
