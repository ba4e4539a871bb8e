"""Pictures of text that are pasted into a DOCX, an ODT or an RTF file, whose text would be lost."""

import io
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.files import Needed
from farfield.formats.ocr import models
from farfield.layout.lines import Line, laid_out

_WIDTH = 900  # pixels, as scans.py expects of a page
_NEAR = 5  # paragraphs on either side of a picture touch it


@dataclass(frozen=True, slots=True)
class Picture(Line):
    """A line without text, which holds a picture's place."""

    data: bytes = b""


def without_scans(lines: Sequence[Line], name: str, needed: Needed | None) -> Document:
    """Return the document of these lines, unless the job needs a picture that is a page of text."""
    document = laid_out(lines)
    if not any(isinstance(line, Picture) for line in lines):
        return document
    from farfield.formats.pdf import scans

    texts: list[str] = []
    places: dict[bytes, int] = {}
    for line in lines:
        if isinstance(line, Picture):
            places.setdefault(line.data, len(texts))
        elif text := line.text:
            texts.append(text)
    # A picture with a caption is a figure, whatever it shows.
    bare = {
        data: at
        for data, at in places.items()
        if not any(map(scans.CAPTION.match, texts[max(at - 1, 0) : at + 1]))
    }
    found = sorted({at for data, at in bare.items() if _is_scan(data, bool(texts))})
    if found and texts and needed and document.layout:
        # The job is asked about pages. Those of text get even numbers, and the pictures odd ones.
        cuts = np.unique(np.add.outer(found, [-_NEAR, 0, _NEAR]))
        table, odd = document.layout.lines.copy(), (2 * cuts.searchsorted(found) + 3).tolist()
        table["page"] = 2 * cuts.searchsorted(np.arange(len(table)), "right") + 2
        wanted = needed(replace(document, layout=replace(document.layout, lines=table)), odd)
        found = [at for at, page in zip(found, odd, strict=True) if page in wanted]
    if found:
        place = f"after {texts[found[0] - 1][-40:]!r}" if found[0] else "at its start"
        extra = "" if models.is_installed() else f" if the extra ocr is installed: {models.INSTALL}"
        raise FarfieldError(
            f"{name}: the picture {place} is a scan of text. Save the document as a PDF, with the "
            f"picture on a page of its own. That is read by OCR{extra or '.'}"
        )
    return document


def _is_scan(data: bytes, beside_text: bool) -> bool:
    from PIL import Image

    from farfield.formats.images import MAX_PIXELS, grey
    from farfield.formats.pdf import scans

    # Pillow has many errors for a picture that is damaged, or of another format.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        file = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "TIFF", "GIF", "BMP"))
        if max(file.size) < _WIDTH / 2 or file.width * file.height > MAX_PIXELS:
            return False
        image = grey(file)[0]
        image.thumbnail((_WIDTH, 2 * _WIDTH))
        pixels = np.asarray(image)
        return scans.is_text(pixels) if beside_text else scans.shows_text(pixels, 0)
    return False
