"""Text that a PDF editor has painted over."""

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from support.papers import PROSE, drawn, picture

from farfield.formats.opening import read_document

PLACE = 116, 496, 60, 14  # of the amount


def box(canvas, grey=1, alpha=1, stroke=0, fill=1):
    canvas.setFillGray(grey, alpha)
    canvas.rect(*PLACE, stroke=stroke, fill=fill)


def marker(canvas):
    canvas.setBlendMode("Multiply")
    box(canvas, 0.8)


def scan(canvas):
    image = picture(drawn([(118, 300, "1,480.00", "Helvetica", 12)]), dpi=144)
    canvas.drawImage(ImageReader(image.crop((232, 580, 352, 608))), *PLACE)


def last_line(patch, typed="", in_form=False):
    def page(canvas):
        canvas.beginForm("typed")
        canvas.drawString(118, 500, typed)
        canvas.endForm()
        canvas.drawString(60, 600, PROSE[:60])
        canvas.drawString(60, 500, "Total due:  1,480.00")
        canvas.saveState()
        patch(canvas)
        canvas.restoreState()
        canvas.doForm("typed") if in_form else canvas.drawString(118, 500, typed)

    return read_document(drawn(page)).text.splitlines()[-1]


@pytest.mark.parametrize("in_form", [False, True])
@pytest.mark.parametrize(
    "patch",
    [
        box,
        lambda canvas: box(canvas, stroke=1),
        lambda canvas: canvas.drawImage(ImageReader(Image.new("L", (9, 9), 250)), *PLACE),
    ],
    ids=["box", "outlined box", "picture"],
)
def test_only_the_corrected_amount_is_read(patch, in_form):
    assert last_line(patch, "1,390.50", in_form) == "Total due: 1,390.50"


@pytest.mark.parametrize("in_form", [False, True])
@pytest.mark.parametrize("label", ["", "Total due: "])
@pytest.mark.parametrize("typed", ["390.00", "485.00", "480.00", "480 net"])
def test_a_digit_that_is_typed_over_the_same_digit_is_read(typed, label, in_form):
    def page(canvas):
        canvas.beginForm("typed")
        canvas.drawString(118, 500, typed)
        canvas.endForm()
        canvas.drawString(60, 600, PROSE[:60])
        canvas.drawString(118 - canvas.stringWidth(label), 500, label + "480.00")
        box(canvas)
        canvas.setFillGray(0)
        canvas.doForm("typed") if in_form else canvas.drawString(118, 500, typed)

    assert read_document(drawn(page)).text.splitlines()[-1] == label + typed


def test_what_is_blacked_out_is_not_read():
    assert last_line(lambda canvas: box(canvas, 0)) == "Total due:"


@pytest.mark.parametrize(
    "patch",
    [marker, scan, lambda x: box(x, 0.8, alpha=0.5), lambda x: box(x, stroke=1, fill=0)],
    ids=["marker", "scan", "translucent", "frame"],
)
def test_text_that_still_shows_is_read(patch):
    assert last_line(patch) == "Total due: 1,480.00"
