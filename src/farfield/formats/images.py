"""PNG, JPEG and TIFF files: each picture is a scanned page."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from farfield.core import limits
from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.ocr import models
from farfield.layout.page import Page
from farfield.layout.printed import printed

MAX_PIXELS = 80_000_000  # of one page: A3 at 600 dpi has 70 million
# The recogniser gains nothing from more than A4 at 300 dpi.
_ENOUGH_PIXELS = 9_000_000
_USUAL_WIDTH = 600.0  # points
_FORMATS = ("PNG", "JPEG", "TIFF")
_SIGNATURE = re.compile(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|II[*+]\0|MM\0[*+]")


def read_images(data: bytes, name: str) -> Document:
    if not models.is_installed():
        raise FarfieldError(
            f"{name} is a picture. To read the words in pictures, farfield needs its extra for "
            f"text recognition (OCR): {models.INSTALL}"
        )
    from farfield.formats.ocr.pages import recognised_page, report_progress

    pages: list[Page] = []
    for number, (image, scale, total) in enumerate(_pictures(data, name), 1):
        report_progress(name, number, len(pages), total)
        pages.append(recognised_page(image, number, scale, name))
    if not (document := printed(pages)).text:
        raise FarfieldError(
            f"{name}: the picture has no text that can be read. If it shows a page, take it again "
            "from straight above, sharp and in good light."
        )
    return document


def is_image(data: bytes) -> bool:
    return bool(_SIGNATURE.match(data))


def picture_in(data: bytes, number: int) -> Any:
    """Return a page of a file that has been read, in the shape in which OCR was given it."""
    from PIL import Image

    with warnings.catch_warnings(action="ignore"):
        file = Image.open(io.BytesIO(data), formats=_FORMATS)
    file.seek(number - 1)
    return grey(file)[0]


def turned_slightly(image: Any, degrees: float, paper: int | str) -> Any:
    """Return a picture turned clockwise. It grows only if it would lose much of its corners."""
    from PIL import Image

    grows = abs(degrees) > 2
    return image.rotate(-degrees, Image.Resampling.BICUBIC, expand=grows, fillcolor=paper)


def _pictures(data: bytes, name: str) -> Iterator[tuple[Any, float, int]]:
    """Each picture in grey, with the points in a pixel and the number of pictures."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            file = Image.open(io.BytesIO(data), formats=_FORMATS)
            # The later frames of a JPEG or a PNG are previews or an animation.
            total = file.n_frames if file.format == "TIFF" else 1  # type: ignore[attr-defined]
        limits.check_pages(total, name)
        for frame in range(total):
            file.seek(frame)
            if file.width * file.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            yield *grey(file), total
    except Image.DecompressionBombError as error:
        raise FarfieldError(
            f"{name}: the picture is over the limit of {MAX_PIXELS:,} pixels. Scale it down."
        ) from error
    except (OSError, SyntaxError, EOFError, TypeError, KeyError, ValueError) as error:
        raise FarfieldError(
            f"{name}: the picture is damaged or cut short, or is no PNG, JPEG or TIFF."
        ) from error


def grey(file: Any) -> tuple[Any, float]:
    """Return an open picture upright and in grey, and the points in one of its pixels."""
    from PIL import Image, ImageOps

    across, down = (float(dots) or 1 for dots in file.info.get("dpi", (1, 1)))
    image = ImageOps.exif_transpose(file)
    if image.mode.startswith(("I", "F")):
        brightest = float(np.asarray(image).max()) or 1
        image = image.convert("F").point(lambda value: value * (255 / brightest))
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("L")
    # A fax has pixels that are twice as tall as they are wide.
    height = image.height * (across / down if 1.1 < across / down < 3 else 1)
    shrink = min((_ENOUGH_PIXELS / (image.width * height)) ** 0.5, 1)
    size = max(round(image.width * shrink), 1), max(round(height * shrink), 1)
    # Cameras and screens say 72 or 96, whatever the size of the page.
    scale = 72 / across / shrink if across > 100 else _USUAL_WIDTH / min(size)
    return image.resize(size, Image.Resampling.LANCZOS), scale
