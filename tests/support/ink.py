"""Whether a page's picture and its layout agree."""

from io import BytesIO

import numpy as np
from PIL import Image

from farfield.formats.pictures import page_picture


def share_in_boxes(data, layout, number=1):
    """The share of a page's dark pixels that lie in the boxes of its words."""
    ink = np.asarray(Image.open(BytesIO(page_picture(data, layout, number))).convert("L")) < 110
    scale, inside = ink.shape[1] / layout.pages["width"][number - 1], np.zeros_like(ink)
    words = layout.words[layout.lines["page"][layout.words["line"]] == number]
    for box in words[["left", "top", "right", "bottom"]].tolist():
        left, top, right, bottom = (round(side * scale) for side in box)
        inside[top - 2 : bottom + 2, left - 2 : right + 2] = True
    return (ink & inside).sum() / ink.sum()
