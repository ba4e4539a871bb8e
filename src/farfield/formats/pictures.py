"""A page of a PDF or a scan as a picture, turned so that its layout's boxes lie on its words."""

import io

from farfield.core.layout import Layout
from farfield.formats import images, pdf

# Enough to read small print at twice the width of a window's half.
_PIXELS = 2_500_000
_LONGEST_SIDE = 6000


def has_pictures(data: bytes) -> bool:
    return pdf.is_pdf(data) or images.is_image(data)


def page_picture(data: bytes, layout: Layout, number: int) -> bytes:
    """Return a page, counted from 1, as a JPEG. `layout` is what reading the file gave."""
    from PIL import Image

    from farfield.formats.pdf.pdfium import in_colour

    page = layout.pages[["width", "height", "turn", "recognised"]][number - 1]
    width, height, turn, recognised = page.tolist()
    if images.is_image(data):
        image = images.picture_in(data, number)
    else:
        # OCR is given the page as it is shown. Glyphs have their places on the page as stored.
        image = in_colour(data, number, _PIXELS, as_stored=not recognised)
    quarters = 90 * round(turn / 90)
    image, skew = image.rotate(-quarters, expand=True), turn - quarters
    if skew:
        image = images.turned_slightly(image, skew, "white")
    width, height = (width, height) if width and height else image.size
    scale = min((_PIXELS / (width * height)) ** 0.5, _LONGEST_SIDE / max(width, height))
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    if abs(size[0] - image.width) + abs(size[1] - image.height) > 4:
        image = image.resize(size, Image.Resampling.BICUBIC)
    image.save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue()
