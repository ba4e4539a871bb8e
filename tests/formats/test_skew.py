"""hOCR and ALTO of a page that was scanned askew."""

import math
import random

import pytest
from support.papers import PROSE

from farfield.formats.opening import read_document

CAPTIONS = ["Oak plank", "Tarred rope", "Brass rings", "Lamp oil", "Delivery", "Subtotal", "Tax"]
ROWS = [[f"{x} {n}", f"{7 * n + 103}.50"] for n, x in enumerate(CAPTIONS * 2)]
INVOICE = [
    (x, 400 + 26 * row, text)
    for row, (caption, amount) in enumerate(ROWS)
    for x, text in ((100, caption), (1000, amount))
]


def boxes(left, baseline, text, degrees, own_ink, noise):
    """Each word with its box in 20-pixel type, on a page that is turned clockwise."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

    def box(start, end, above, below):
        corners = [
            (left + 10 * x - 600, baseline + y - 800) for x in (start, end) for y in (-above, below)
        ]
        xs = [600 + x * cos - y * sin + noise.gauss(0, 0.7) for x, y in corners]
        ys = [800 + x * sin + y * cos + noise.gauss(0, 0.7) for x, y in corners]
        return [round(each) for each in (min(xs), min(ys), max(xs), max(ys))]

    whole, at = box(0, len(text), 14, 4), 0
    for word in text.split():
        above = 9 if set(word) <= set("acegmnopqrsuvwxyz.,") else 14
        own = box(at, at + len(word), above, 4 if set(word) & set("gjpqy()") else 0)
        yield word, own if own_ink else [own[0], whole[1], own[2], whole[3]]
        at += len(word) + 1


def scanned(phrases, degrees, kind):
    noise = random.Random(0)
    lines = [[*boxes(*each, degrees, kind != "boxes of lines", noise)] for each in phrases]
    if kind == "alto":
        word = '<String CONTENT="{}" HPOS="{}" VPOS="{}" WIDTH="{}" HEIGHT="{}"/>'
        rows = ("".join(word.format(x, a, b, c - a, d - b) for x, (a, b, c, d) in y) for y in lines)
        body = "".join(f"<TextLine>{row}</TextLine>" for row in rows)
        page = f'<alto><Layout><Page WIDTH="1200" HEIGHT="1600">{body}</Page></Layout></alto>'
        return read_document(page.encode(), "a.xml")
    word = "<span class='ocrx_word' title='bbox {} {} {} {}'>{}</span>"
    rows = (" ".join(word.format(*box, x) for x, box in line) for line in lines)
    body = "".join(f"<span class='ocr_line'>{row}</span>" for row in rows)
    page = f"<html><body><div class='ocr_page' title='bbox 0 0 1200 1600'>{body}</div></html>"
    return read_document(page.encode(), "a.hocr")


KINDS = ["hocr", "boxes of lines", "alto"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("degrees", [0, 0.8, -1.2, 1.7, -1.7, 3.3])  # 1.7 is just one row
def test_an_amount_stays_in_the_row_of_its_caption(kind, degrees):
    document = scanned(INVOICE, degrees, kind)
    assert [line.split("\t") for line in document.text.splitlines()] == ROWS
    assert (document.layout.pages["turn"][0] + degrees + 180) % 360 == pytest.approx(180, abs=0.25)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("lower", [5, 9, 13])
def test_level_columns_whose_lines_do_not_meet_are_not_turned(kind, lower):
    lines = [PROSE[17 * row :][:46].strip() for row in range(25)]
    left = [(100, 200 + 26 * row, line) for row, line in enumerate(lines)]
    right = [(640, 200 + lower + 26 * row, line) for row, line in enumerate(reversed(lines))]
    assert scanned(left + right, 0, kind).layout.pages["turn"][0] == 0
