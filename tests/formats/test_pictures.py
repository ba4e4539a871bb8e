"""Pages as pictures, and layouts as the corrections file keeps them."""

import json
from io import BytesIO

import pytest
from pypdf import PdfWriter
from pypdf.generic import RectangleObject
from reportlab.pdfgen.canvas import Canvas
from support.ink import share_in_boxes
from support.papers import REFERENCES, paper

import farfield as ff
from farfield.formats.opening import read_document
from farfield.formats.saved import packed, saved_fields


@pytest.mark.parametrize(("shown", "drawn"), [(0, 0), (90, 90), (90, 0), (0, 270), (180, 90)])
def test_boxes_lie_on_the_words_however_a_pdf_is_turned_and_cropped(shown, drawn):
    canvas = Canvas(file := BytesIO(), (500, 700))
    canvas.translate(250, 300)
    canvas.rotate(drawn)
    canvas.drawString(-90, 40, "Tolls and tides on the lower Orvan")
    canvas.save()
    writer = PdfWriter(file)
    writer.pages[0].rotate(shown).cropbox = RectangleObject((30, 50, 480, 600))
    writer.write(file := BytesIO())
    assert share_in_boxes(file.getvalue(), read_document(file.getvalue()).layout) > 0.97


def test_a_photo_in_another_format_is_called_a_photo():
    with pytest.raises(ff.FarfieldError, match=r"a\.heic is a photo.*JPEG"):
        read_document(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(range(256)), "a.heic")


def test_a_packed_layout_is_the_same_and_a_damaged_one_is_refused():
    document = read_document(paper(REFERENCES[:6]))
    saved = json.loads(json.dumps(packed(document.layout)))
    found = saved_fields({"layout": saved}, document.text)["layout"]
    assert found.to_dict() == document.layout.to_dict()
    assert 3 * len(str(saved["words"])) < len(str(found.to_dict()["words"]))
    saved["words"]["packed"] = saved["words"]["packed"][:-40]
    with pytest.raises(ff.FarfieldError, match="does not describe"):
        saved_fields({"layout": saved}, document.text)
