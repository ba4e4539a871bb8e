"""Pages whose text is not what they show: refused by number, or with the extra, read by OCR."""

import io
import re
import string
import zlib

import docx
import numpy as np
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics, ttfonts
from support import containers, word
from support.ink import share_in_boxes
from support.layouts import lines_in
from support.papers import PROSE, REFERENCES, drawn, picture, remapped, showing

import farfield as ff
from farfield.formats.ocr import models
from farfield.formats.ocr.order import in_drawing_order
from farfield.formats.opening import read_document
from farfield.formats.pdf import damage
from farfield.layout.glyphs import BoxedWord
from farfield.tasks.references.finding.pages import needed_pages

SHORT = [entry for entry in REFERENCES if "Dividend" in entry]


def page_of(lines, size=9):
    return [(40, 200 + 16 * row, line, "Times-Roman", size) for row, line in enumerate(lines)]


TEXT, LIST = page_of([PROSE[:100]] * 12), page_of(["References", *SHORT[:4]])
SCAN = showing(picture(drawn(page_of(SHORT[4:6]))))


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setattr(models, "is_installed", lambda: False)


def shifted(steps):
    letters = string.ascii_letters
    return remapped(drawn(TEXT), {letter: chr(ord(letter) + steps) for letter in letters})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (drawn(TEXT, SCAN, SCAN, TEXT, SCAN), "pages 2-3, 5: it is a scan"),
        (drawn(showing(picture(drawn(TEXT)), "Downloaded from a library on 3 May")), "page 1: it"),
        *((shifted(steps), "page 1: a font names other") for steps in (3, -29, 0xF000)),
        (remapped(drawn(TEXT), {"w": "'", "h": "("}), "page 1: a font names other"),
    ],
    ids=["scans", "stamped", "shifted", "glyph numbers", "private", "some letters"],
)
def test_without_the_extra_the_pages_and_the_extra_are_named(without_ocr, data, message):
    with pytest.raises(ff.FarfieldError, match=rf"a\.pdf, {message}.*\[ocr\]"):
        read_document(data, "a.pdf")


def test_a_formulas_number_stays_in_its_column_of_a_scan():
    def line(text, left, right, row):
        return [BoxedWord(text, left, 12 * row - 8, right, 12 * row + 2, 12 * row, 10)]

    left = [line(PROSE[:40], 50, 290, row) for row in range(1, 6)] + [line("(1)", 278, 290, 6)]
    right = [line(PROSE[40:80], 300, 540, row) for row in range(1, 7)]
    assert in_drawing_order(left + right) == left + right


def test_a_scanned_form_has_only_short_lines_and_is_a_scan(without_ocr):
    cells = ["Invoice date", "16 Dec 2024", "Amount due", "1,673.77", "Unit price", "Subtotal"] * 3
    form = [(60 + 170 * (n % 3), 90 + 30 * (n // 3), cell) for n, cell in enumerate(cells)]
    with pytest.raises(ff.FarfieldError, match="page 2: it is a scan"):
        read_document(drawn(TEXT, showing(picture(drawn(form)))))


def test_a_blank_page_or_a_figure_is_no_scan(without_ocr):
    noise = np.random.default_rng(0).integers(0, 255, (40, 30), np.uint8)
    photograph = Image.fromarray(noise).resize((600, 800), Image.Resampling.BICUBIC)

    def chart(canvas):
        for bar in range(12):
            canvas.rect(80, 100 + 40 * bar, 30 * bar + 40, 8, fill=1)
            canvas.drawString(30, 100 + 40 * bar, f"Site {bar}")

    pictures = photograph, Image.new("L", (60, 80), 240), picture(drawn(chart))
    assert len(read_document(drawn(TEXT, [], *map(showing, pictures))).layout.pages) == 5


def test_a_list_needs_only_the_pages_that_touch_it(without_ocr):
    far, near = drawn(SCAN, TEXT, LIST, TEXT, SCAN), drawn(SCAN, TEXT, LIST, [], SCAN)
    assert SHORT[3] in read_document(far, needed=needed_pages).text
    with pytest.raises(ff.FarfieldError, match="page 5: it is a scan"):
        read_document(near, needed=needed_pages)
    with pytest.raises(ff.FarfieldError, match="pages 1, 3: it is a scan"):
        read_document(drawn(SCAN, TEXT, SCAN), needed=needed_pages)


def with_second_stream(change):
    """Three pages, the second of which has its packed content changed at the same length."""
    data = drawn(TEXT, LIST, TEXT, pageCompression=0)
    old = list(re.finditer(rb"(?s)/Length \d+\s*>>\s*stream\r?\n(.*?)endstream", data))[1]
    packed = change(zlib.compress(old[1]))
    new = b"/Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(packed), packed)
    return data[: old.start()] + new.ljust(len(old[0])) + data[old.end() :]


@pytest.mark.parametrize(
    "change",
    [
        lambda x: x[:150] + bytes(20) + x[170:],
        lambda x: x[:-60],
        lambda x: x[:-1] + bytes([x[-1] ^ 128]),
    ],
    ids=["zeros", "cut short", "checksum"],
)
def test_damaged_content_is_refused_by_page(change):
    with pytest.raises(ff.FarfieldError, match="page 2: the content is damaged"):
        read_document(with_second_stream(change), "a.pdf")


@pytest.mark.parametrize(
    "part", [rb"/Length1 \d+\s*>>\s*stream.{300}", rb"(?=\d+ 0 obj\s*<<\s*/Ascent)"]
)
def test_a_damaged_font_is_refused_by_the_pages_that_have_it(part):
    pdfmetrics.registerFont(ttfonts.TTFont("Vera", "Vera.ttf"))
    data = drawn([(40, 200, PROSE[:80], "Vera", 9)])
    unpacked = drawn([(40, 200, PROSE[:80], "Vera", 9)], pageCompression=0)
    assert read_document(data).text == read_document(unpacked).text == PROSE[:80].strip()
    at = re.search(part, data, re.S).end()
    with pytest.raises(ff.FarfieldError, match="page 1: the content is damaged"):
        read_document(data[:at] + bytes(100) + data[at + 100 :])


def test_bookmarks_in_utf_16_are_not_taken_for_noise():
    bookmark = b"9 0 obj<</Title(%s)>>endobj" % PROSE[:80].encode("utf-16")
    assert not damage.has_bad_stream(bookmark)
    assert damage.has_bad_stream(bookmark + bytes(60))


def test_a_missing_checksum_is_no_damage():
    assert SHORT[3] in read_document(with_second_stream(lambda packed: packed[:-4])).text


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def test_a_picture_needs_the_extra(without_ocr):
    with pytest.raises(ff.FarfieldError, match=r"a\.png is a picture.*\[ocr\]"):
        read_document(saved(Image.new("L", (9, 9)), "PNG"), "a.png")


def pasted(suffix, before, image, after=()):
    """A word processor's file: paragraphs, a picture, and more paragraphs."""
    data = saved(image, "PNG")
    if suffix == ".docx":
        document = docx.Document()
        for each in [*before, None, *after]:
            document.add_paragraph(each) if each else document.add_picture(io.BytesIO(data))
        return word.saved(document)
    if suffix == ".rtf":
        parts = [*before, r"{\*\shppict{\pict\pngblip " + data.hex("\n", 64) + "}}", *after]
        return (r"{\rtf1 " + r"\par ".join(parts) + "}").encode("cp1252")
    frame = '<draw:frame><draw:image href="Pictures/1.png"/></draw:frame>'
    body = "".join(f"<text:p>{x}</text:p>" for x in [*before, frame, *after])
    content = containers.flat_odt(body.replace("&", "&amp;"))
    return containers.zipped({"content.xml": content, "Pictures/1.png": data})


@pytest.mark.parametrize("suffix", [".docx", ".odt", ".rtf"])
def test_a_pasted_scan_is_refused_if_the_job_needs_it(suffix):
    page, listed, name = picture(drawn(TEXT), dpi=110), ["References", *SHORT[:4]], f"a{suffix}"
    with pytest.raises(ff.FarfieldError, match=r"picture after '.*123\.' is a scan.*as a PDF"):
        read_document(pasted(suffix, listed, page), name, needed=needed_pages)
    with pytest.raises(ff.FarfieldError, match="picture at its start is a scan"):
        read_document(pasted(suffix, [], page.crop((0, 0, 900, 500))), name)
    for rows in (6, 12):
        strip = picture(drawn(TEXT[:rows]), dpi=150).crop((60, 380, 1000, 410 + 34 * rows))
        with pytest.raises(ff.FarfieldError, match="is a scan"):
            read_document(pasted(suffix, listed, strip), name)
    assert read_document(pasted(suffix, listed, strip, ["Figure 2. A toll book"]), name).text
    far = pasted(suffix, ["Declaration"], page, [PROSE] * 8 + listed)
    assert SHORT[3] in read_document(far, name, needed=needed_pages).text
    assert read_document(pasted(suffix, listed, Image.new("L", (600, 800), 90)), name).text


def families(document):
    return [line.text.partition(",")[0] for line in lines_in(document) if "(" in line.text]


@pytest.mark.extras
def test_only_the_pages_that_touch_the_list_are_recognised():
    document = read_document(drawn(SCAN, TEXT, LIST, SCAN), needed=needed_pages)
    assert document.layout.pages["recognised"].tolist() == [False, False, False, True]
    assert families(document)[-2:] == ["Kessandru", "Müller"]
    at = document.text.rindex("Kessandru")
    [box] = document.layout.boxes(at, at + len("Kessandru"))
    assert box == pytest.approx((4, 40, 193, 77, 202), abs=2.5)


@pytest.mark.extras
def test_results_say_which_pages_were_recognised():
    items = ff.parse_references(drawn(TEXT, LIST, SCAN))
    assert [item["custom"].get("recognised") for item in items] == [None] * 4 + [True] * 2
    assert ff.parse_resume(drawn(TEXT, SCAN))["meta"]["recognised"] == [2]


@pytest.mark.extras
def test_an_entry_that_is_pasted_as_a_picture_takes_its_place_in_the_list():
    entries = picture(drawn(page_of(SHORT[2:4])), dpi=216).crop((105, 564, 1560, 666))

    def page(canvas):
        canvas.drawImage(ImageReader(entries), 35, 530, 485, 34)
        canvas.setFont("Times-Roman", 9)
        for row, line in {0: "References", 1: SHORT[0], 2: SHORT[1], 5: SHORT[4]}.items():
            canvas.drawString(40, 600 - 16 * row, line)

    authors = [item["author"][0]["family"] for item in ff.parse_references(drawn(page))]
    assert authors == [entry.partition(",")[0] for entry in SHORT[:5]]


@pytest.mark.extras
def test_a_font_with_a_wrong_map_is_read_from_the_picture():
    data = remapped(drawn(LIST), {x: chr(ord(x) + 3) for x in string.ascii_letters})
    assert families(read_document(data)) == ["Amrani", "Brandlhuber", "Duarte-Quell", "Finch"]


@pytest.mark.extras
@pytest.mark.parametrize(("kind", "angle"), [("PNG", 90), ("JPEG", 183), ("TIFF", 0)])
def test_a_picture_is_read_whichever_way_it_lies(kind, angle):
    image = picture(drawn(page_of(SHORT[:2])), dpi=200)
    image = image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    more = {"save_all": True, "append_images": [image]} if kind == "TIFF" else {}
    document = read_document(data := saved(image, kind, **more))
    assert share_in_boxes(data, document.layout, len(document.layout.pages)) > 0.9
    assert families(document) == ["Amrani", "Brandlhuber"] * (2 if more else 1)


@pytest.mark.extras
def test_a_picture_that_is_cut_short_says_so():
    with pytest.raises(ff.FarfieldError, match="damaged or cut short"):
        read_document(saved(picture(drawn(TEXT)), "PNG")[:-500], "a.png")


@pytest.mark.extras
def test_numbers_that_stand_apart_stay_with_their_entries():
    numbers = [(18, 200 + 16 * row, f"{row + 2}.", "Times-Roman", 9) for row in range(4)]
    document = read_document(saved(picture(drawn(numbers + page_of(SHORT[:4])), dpi=200), "PNG"))
    assert families(document) == ["2. Amrani", "3. Brandlhuber", "4. Duarte-Quell", "5. Finch"]


@pytest.mark.extras
def test_a_script_that_the_recogniser_passes_over_is_refused(monkeypatch):
    def only_signs(line):
        frames, chances = characters(line)
        return ["" if each.isalpha() else each for each in frames], chances

    characters = models.characters
    monkeypatch.setattr(models, "characters", only_signs)
    with pytest.raises(ff.FarfieldError, match="page 1: OCR cannot read"):
        read_document(saved(picture(drawn(page_of(SHORT[:4]))), "PNG"), "a.png")
    garbled = remapped(drawn(LIST), {x: chr(ord(x) + 3) for x in string.ascii_letters})
    with pytest.raises(ff.FarfieldError, match=r"page 1: OCR cannot read.*a font names other"):
        read_document(garbled)


@pytest.mark.extras
@pytest.mark.parametrize("kept", [str.isdigit, str.isspace], ids=["digits", "nothing"])
def test_one_line_of_another_script_among_many_is_refused(monkeypatch, kept):
    def passing_over(line):
        frames, chances = characters(line)
        foreign = "Vesk" in "".join(dict.fromkeys(frames))
        return [x if kept(x) or not foreign else "" for x in frames], chances

    characters = models.characters
    monkeypatch.setattr(models, "characters", passing_over)
    with pytest.raises(ff.FarfieldError, match="page 1: OCR cannot read line 3"):
        read_document(saved(picture(drawn(page_of([*SHORT[:2], SHORT[-1], SHORT[3]]))), "PNG"))


@pytest.mark.extras
def test_a_smudged_word_is_named(caplog):
    image = picture(drawn(page_of(SHORT[:3])), dpi=200)
    assert read_document(saved(image, "PNG")).text and not caplog.text
    box = (110, 580, 240, 608)
    image.paste(image.crop(box).transpose(Image.Transpose.FLIP_TOP_BOTTOM), box)
    read_document(saved(image, "PNG"), "a.png")
    assert "a.png, page 1: OCR is unsure of" in caplog.text


def test_headings_of_one_size_are_all_bold_if_most_are():
    from farfield.formats.ocr.pages import _with_even_headings

    looks = [(15, True), (15.4, True), (15.2, False), (10, True), *[(10, False)] * 5]
    words = [BoxedWord("a", 0, 0, 9, 9, 9, *look) for look in looks]
    assert [word.bold for word in _with_even_headings(words)] == [True] * 4 + [False] * 5
