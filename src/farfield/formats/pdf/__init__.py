"""A PDF as a document: every page is read, or the file is refused with the page and the cause.

pdfium.py finds its glyphs, and `farfield.layout` puts them in order. damage.py, garbled.py and
scans.py notice the pages whose text is not what they show, and OCR reads the last two kinds.
"""

from collections.abc import Sequence
from itertools import groupby

from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.files import Needed
from farfield.formats.ocr import models
from farfield.layout.page import Page
from farfield.layout.printed import printed


def is_pdf(data: bytes) -> bool:
    """Readers accept the signature anywhere in the first kilobyte, but a text may only name it."""
    return data.startswith(b"%PDF-") or (b"%PDF-" in data[:1024] and b"endobj" in data)


def read_pdf(data: bytes, name: str, needed: Needed | None = None) -> Document:
    """Return every line of a PDF, those in the margins marked as such. `name` is for messages."""
    from farfield.formats.pdf import damage, pdfium

    pages, unread, is_suspect = pdfium.read_pages(data, name)
    if (is_suspect or damage.has_bad_stream(data)) and (damaged := damage.damaged_pages(data)):
        raise FarfieldError(
            f"{name}, {_named(damaged)}: the content is damaged, so some text is missing. "
            "Download or export the file again."
        )
    document, done = printed(pages), 0
    while wanted := needed(document, sorted(unread)) if needed and unread else sorted(unread):
        if not models.is_installed():
            raise _without_ocr(name, {number: unread[number] for number in sorted(wanted)})
        # The job is asked less often as the document grows, which keeps the time linear.
        for number in wanted[: 1 + done // 4] if needed else wanted:
            most = done + len(unread)
            pages[number - 1] = _recognised(data, name, number, unread[number], done, most)
            del unread[number]
            done += 1
        document = printed(pages)
    if not document.text:
        raise FarfieldError(
            f"{name}: the PDF has no text, and no page that looks like a scan of one."
        )
    return document


def _recognised(data: bytes, name: str, number: int, cause: str, done: int, most: int) -> Page:
    from PIL import Image

    from farfield.formats.ocr.pages import recognised_page, report_progress
    from farfield.formats.pdf.pdfium import picture_of

    report_progress(name, number, done, most)
    pixels, points_per_pixel = picture_of(data, number)
    try:
        return recognised_page(Image.fromarray(pixels), number, points_per_pixel, name)
    except FarfieldError as error:
        raise FarfieldError(f"{error} The page needs OCR because {cause}.") from error


def _without_ocr(name: str, causes: dict[int, str]) -> FarfieldError:
    pages = {cause: [n for n in causes if causes[n] == cause] for cause in causes.values()}
    places = "; ".join(f"{_named(numbers)}: {cause}" for cause, numbers in pages.items())
    return FarfieldError(
        f"{name}, {places}. To read that by OCR, install the extra ocr: {models.INSTALL}"
    )


def _named(numbers: Sequence[int]) -> str:
    """Return "page 3", or "pages 3, 7-9"."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda x: x[1] - x[0]))
    ranges = (f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"page{'s' if len(numbers) > 1 else ''} {', '.join(ranges)}"
