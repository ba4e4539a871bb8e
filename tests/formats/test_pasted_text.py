"""Pictures of text on a page that has text of its own."""

import pytest
from PIL import ImageOps
from reportlab.lib.utils import ImageReader
from support.papers import PROSE, REFERENCES, drawn, picture, showing

import farfield as ff
from farfield.formats.ocr import models
from farfield.formats.opening import read_document


@pytest.fixture(autouse=True)
def without_ocr(monkeypatch):
    monkeypatch.setattr(models, "is_installed", lambda: False)


def shot(page, width, height):
    """A screenshot of a page's top left, of this size in points."""
    return picture(drawn(page), dpi=144).crop((0, 0, 2 * width, 2 * height))


def lines(texts, top=12):
    return [(4, top + 13 * row, text, "Times-Roman", 10) for row, text in enumerate(texts)]


def table(canvas):
    canvas.grid([2, 200, 270, 340, 410], [798 - 18 * row for row in range(6)])
    for row in range(5):
        for x, cell in zip(
            (6, 204, 274, 344), ("Oak plank, planed", "12", "118.50", "1,422.00"), strict=True
        ):
            canvas.drawString(x, 785 - 18 * row, cell)


def chart(canvas):
    canvas.lines([(70, 620, 400, 620), (70, 620, 70, 790), (70, 630, 400, 770)])
    for row in range(6):
        canvas.drawString(30, 630 + 30 * row, f"{1000 * row}.00")
        canvas.drawString(80 + 55 * row, 606, f"May {2010 + row}")


ENTRY = shot(lines([REFERENCES[0][:95], REFERENCES[0][95:]]), 420, 32)
ENTRIES = shot(lines([entry[:95] for entry in REFERENCES[:12]]), 420, 164)
SIDEBAR = shot(lines(["ada@example.org", "Harbour pilot", "Tide tables and charts"] * 6), 150, 250)
LOGO = shot(
    [(4, 30, "Ferrymen", "Times-Bold", 30), (4, 46, "Tolls and crossings since 1902")], 170, 52
)


def with_picture(image, *more, left=40, rows=10, strips=1):
    """Prose that ends at a height of 236, a picture from 250 on, and more text."""

    def page(canvas):
        width, height = image.width / 2, image.height // strips
        for at in range(strips):
            strip = ImageReader(image.crop((0, at * height, image.width, (at + 1) * height)))
            canvas.drawImage(strip, left, 550 - (at + 1) * height / 2, width, height / 2)
        canvas.setFont("Helvetica", 10)
        for x, y, text in [*((40, 236 - 14 * row, PROSE[:90]) for row in range(rows)), *more]:
            canvas.drawString(x, 800 - y, text)

    return drawn(page)


BELOW = [(40, 300 + 14 * row, PROSE[:90]) for row in range(30)]
BESIDE = [(40, 250 + 14 * row, PROSE[:60]) for row in range(35)]
WITH_TEXT = {
    "entries": with_picture(ENTRIES),
    "one entry between others": with_picture(ENTRY, *BELOW),
    "in strips": with_picture(ENTRIES, strips=16),
    "a sidebar": with_picture(SIDEBAR, *BESIDE, left=420),
    "a dark sidebar": with_picture(ImageOps.invert(SIDEBAR), *BESIDE, left=420),
    "an invoice's table": with_picture(shot(table, 414, 96), rows=2),
    "another thing's caption": with_picture(ENTRY, *BELOW, (40, 740, "Table 2. Tolls")),
    **{
        text: with_picture(ENTRIES, (40, 430, text))
        for text in ("Graphic designer", "PO Box 12", "Graduated 2014")
    },
}
WITHOUT = {
    "a caption": with_picture(ENTRIES, (40, 430, "Figure 2. The toll book")),
    "a caption above": with_picture(ENTRIES, (40, 150, "TABLE IV"), rows=6),
    "a caption on a page of figures": with_picture(ENTRIES, (40, 430, "Fig. 2. Tolls"), rows=1),
    "a caption in Polish": with_picture(ENTRIES, (40, 430, "Rysunek 2. Myto")),
    "a caption in Hungarian": with_picture(ENTRIES, (40, 430, "2. ábra. A vámkönyv")),
    "a logo": with_picture(LOGO),
    "a chart": with_picture(shot(chart, 414, 200)),
    "a background": with_picture(ENTRIES, *BESIDE),
}


@pytest.mark.parametrize("name", WITH_TEXT)
def test_a_picture_of_text_is_refused(name):
    with pytest.raises(ff.FarfieldError, match="page 1: it has a picture of text"):
        read_document(WITH_TEXT[name])


@pytest.mark.parametrize("name", WITHOUT)
def test_another_picture_is_passed_over(name):
    assert PROSE[:60] in read_document(WITHOUT[name]).text


@pytest.mark.parametrize(
    "data",
    [
        drawn(showing(picture(drawn(lines([PROSE[:95]] * 20))), "Figure 2")),
        with_picture(ENTRIES, (40, 430, "Exhibit 2"), rows=0),
    ],
    ids=["a whole page", "an exhibit"],
)
def test_a_scan_with_a_stamp_is_no_figure(data):
    with pytest.raises(ff.FarfieldError, match="page 1: it is a scan"):
        read_document(data)


def test_a_list_of_one_page_needs_the_entries_that_are_pasted_into_it():
    entries = [(40, 40 + 14 * row, x) for row, x in enumerate(["References", *REFERENCES[1:30:3]])]
    with pytest.raises(ff.FarfieldError, match="page 1: it has a picture of text"):
        ff.parse_references(with_picture(ENTRY, *entries, rows=0))
