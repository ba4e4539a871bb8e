import random

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth
from support.layouts import lines_in
from support.papers import PROSE, REFERENCES, drawn, paper, picture, remapped, showing

import farfield as ff
from farfield.formats.pdf import read_pdf
from farfield.layout.joining import Joiner


def body(data):
    return [line.text for line in lines_in(read_pdf(data, "x.pdf")) if not line.role]


def column(x, name, count=8, top=100, size=10):
    text = "{} line {} of some running text in a column"
    return [(x, top + 12 * n, text.format(name, n), "Helvetica", size) for n in range(count)]


def texts(*parts):
    return [item[2] for part in parts for item in part]


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_flowing_text_comes_back_word_for_word(columns):
    expected = f"{PROSE * 7} References {' '.join(REFERENCES)}"
    assert " ".join(body(paper(REFERENCES, columns=columns))).split() == expected.split()


def test_columns_are_found_even_if_drawn_row_by_row_or_at_random():
    left, right = column(50, "Left"), column(320, "Right")
    by_row = [item for pair in zip(left, right, strict=True) for item in pair]
    assert body(drawn(by_row)) == texts(left, right)
    assert body(drawn(random.Random(0).sample(by_row, 16))) == texts(left, right)


def test_two_pairs_of_columns_are_read_one_after_the_other():
    upper = column(50, "A"), column(320, "B")
    lower = column(50, "C", top=250, size=8), column(320, "D", top=250, size=8)
    for order in ([*upper, *lower], [*lower, *upper], [upper[0], lower[0], upper[1], lower[1]]):
        assert body(drawn([item for part in order for item in part])) == texts(*upper, *lower)


def test_a_sidebar_is_read_on_its_own_but_dates_stay_on_their_rows():
    sidebar = [(40, 103 + 14 * n, word) for n, word in enumerate(["Skills", "Rowing", "Salt"])]
    main, dates = column(200, "Main"), [(520, 100, "2019"), (520, 148, "2021")]
    expected = texts(sidebar, main)
    expected[3] += "\t2019"
    expected[7] += "\t2021"
    assert body(drawn(sidebar + main + dates)) == expected


def test_hanging_numbers_are_not_a_column():
    items = column(90, "Item")
    numbers = [(50, y, f"[{n}]") for n, (_, y, *_) in enumerate(items)]
    assert [line.split()[:2] for line in body(drawn(numbers + items))] == [
        [f"[{n}]", "Item"] for n in range(8)
    ]


def test_heads_feet_and_line_numbers_are_kept_but_marked():
    lines = lines_in(read_pdf(paper(REFERENCES, line_numbers=True), "x.pdf"))
    margin = " ".join(line.text for line in lines if line.role).split()
    assert {"Memory", "512", "513", "1", "80"} <= set(margin)
    assert [line.text for line in lines if not line.role] == body(paper(REFERENCES))


@pytest.mark.parametrize(("x", "step"), [(20, 1), (20, 5), (560, 1)])
def test_a_lists_numbers_are_not_dropped_with_the_line_numbers(x, step):
    pages, expected = [], []
    for page in range(4):
        lines, firsts = column(80, "a", 24, top=200), range(0, 24, 3) if page > 1 else ()
        for n in firsts:
            lines[n] = (80, lines[n][1], f"Vesk O and others wrote on tolls, part {page}")
        labels = {n: str(8 * (page - 2) + n // 3 + 1) for n in firsts}
        counted = [(x, 200 + 12 * n, str(101 + 24 * page + n)) for n in range(0, 24, step)]
        pages.append([*counted, *((55, 200 + 12 * n, own) for n, own in labels.items()), *lines])
        expected += [f"{labels.get(n, '')} {line[2]}".split() for n, line in enumerate(lines)]
    assert [line.split() for line in body(drawn(*pages))] == expected


@pytest.mark.parametrize("second", [1, 21], ids=["begun again", "counted on"])
def test_the_line_numbers_of_both_columns_are_dropped(second):
    lines = column(50, "a", 20, top=200) + column(340, "B", 20, top=200)
    numbers = [(30, 200 + 12 * n, str(1 + n)) for n in range(20)]
    numbers += [(320, 200 + 12 * n, str(second + n)) for n in range(20)]
    assert body(drawn(numbers + lines)) == texts(lines)


def test_a_page_number_beside_the_text_is_margin():
    pages = [[*column(50, name), (560, 112, str(n))] for n, name in enumerate("ABC", 7)]
    assert body(drawn(*pages)) == texts(*(page[:-1] for page in pages))


def writing(canvas, y, text, colour="black", mode=0, alpha=1):
    canvas.saveState()
    canvas.setFillColor(colour, alpha)
    words = canvas.beginText(50, y)
    words.setTextRenderMode(mode)
    words.textOut(text)
    canvas.drawText(words)
    canvas.restoreState()


@pytest.mark.parametrize("turn", [0, 90])
def test_text_that_nobody_sees_is_left_out(turn):
    def page(canvas):
        canvas.setPageRotation(turn)
        writing(canvas, 500, "A title that everybody can read, on paper")
        writing(canvas, 502, "white over it", "white")
        writing(canvas, 450, "invisible", mode=3)
        writing(canvas, 400, "clear", alpha=0)
        writing(canvas, 350, "white under a rule", "white")
        canvas.line(0, 354, 600, 354)
        canvas.rect(40, 290, 200, 30, fill=1)
        writing(canvas, 300, "White on black", "white")

    assert body(drawn(page)) == ["A title that everybody can read, on paper", "White on black"]


@pytest.mark.parametrize(("colour", "mode"), [("black", 3), ("white", 0)])
@pytest.mark.parametrize("stamp", ["Copy", "Downloaded from a library on the third of May"])
def test_hidden_text_on_a_scan_is_its_ocr_layer(colour, mode, stamp):
    scan = showing(picture(drawn([(50, 300, "Tolls and tides", "Helvetica", 12)])))

    def page(canvas):
        writing(canvas, 500, "Tolls and tides", colour, mode)
        scan(canvas)
        writing(canvas, 400, stamp)

    assert body(drawn(page)) == ["Tolls and tides", stamp]


@pytest.mark.parametrize("by_page", [False, True])
def test_what_is_cropped_off_a_figure_is_left_out(by_page):
    def page(canvas):
        canvas.beginForm("figure", *((0, 0, 600, 800) if by_page else (0, 380, 600, 420)))
        writing(canvas, 500, "The draft's running head")
        writing(canvas, 400, "A label")
        canvas.endForm()
        writing(canvas, 600, "The text")
        canvas.translate(25, 100)
        canvas.scale(0.5, 0.5)
        crop = canvas.beginPath()
        crop.rect(0, 380, 600, 40 if by_page else 400)
        canvas.clipPath(crop, stroke=0)
        canvas.doForm("figure")

    assert body(drawn(page)) == ["The text", "A label"]


def test_the_euro_of_tex_is_no_letter():
    data = drawn([(50, 100, "fee"), (70, 100, "e", "Courier-BoldOblique", 10), (76, 100, "5")])
    assert body(data.replace(b"Courier-BoldOblique", b"ABCDEFG+TeX-feymr10")) == ["fee €5"]


def test_layout_and_links_are_reported():
    def page(canvas):
        canvas.setFont("Helvetica-Bold", 14)
        canvas.drawString(50, 500, "Heading")
        canvas.setFont("Helvetica", 9)
        canvas.drawString(70, 480, "my page")
        canvas.linkURL("https://example.org/me", (70, 478, 105, 489))

    document = read_pdf(drawn(page), "x.pdf")
    heading, link = lines_in(document)
    assert (heading.page, heading.left, heading.baseline) == (1, 50, 300)
    assert (heading.size, heading.bold, heading.links) == (14, ["Heading"], [])
    assert (link.size, link.bold, link.indent) == (9, [], 20)
    assert link.links == ["https://example.org/me"]
    left, width = 70 + stringWidth("my ", "Helvetica", 9), stringWidth("page", "Helvetica", 9)
    [box] = document.layout.boxes(len("Heading my "), len(document.text))
    assert box == pytest.approx((1, left, 320 - 6.75, left + width, 320 + 1.8), abs=0.1)


def test_an_accent_drawn_on_its_own_joins_its_letter():
    x = 50 + stringWidth("M", "Helvetica", 10)
    first = [(50, 100, "M"), (x + 1, 100, "¨"), (x, 100, "uller")]
    last = [(50, 120, "Muller"), (x + 1, 120, "¨")]
    assert body(drawn(first + last)) == ["Müller", "Müller"]


def test_spaced_capitals_and_turned_pages_are_read_and_stamps_are_not():
    def page(canvas):
        canvas.drawString(200, 20, "Stamp")
        canvas.rotate(90)
        canvas.drawString(100, -200, "WORKS CITED", charSpace=3)
        canvas.drawString(100, -220, "second line")

    assert body(drawn(page)) == ["WORKS CITED", "second line"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (drawn(lambda canvas: canvas.rect(9, 9, 99, 99, fill=1)), "no text"),
        (drawn(column(50, "Secret"), encrypt="word"), "encrypted"),
        (drawn(column(50, "Cut"))[:300], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(ff.FarfieldError, match=f"x.pdf: .*{cause}"):
        read_pdf(data, "x.pdf")


def test_damage_anywhere_gives_lines_or_a_message():
    data, chance, outcomes = drawn(column(50, "A"), pageCompression=0), random.Random(0), set()
    for _ in range(150):
        damaged = bytearray(data)
        for at in chance.sample(range(len(data)), 12):
            damaged[at] = chance.choice(b"0919-. /(")
        try:
            outcomes.add(type(read_pdf(bytes(damaged), "x.pdf")))
        except ff.FarfieldError as error:
            outcomes.add(type(error))
    assert outcomes == {ff.Document, ff.FarfieldError}


def test_read_gives_one_document(tmp_path):
    (tmp_path / "a.pdf").write_bytes(drawn(column(50, "A", 2)))
    assert [d.text for d in ff.read(tmp_path / "a.pdf")] == ["\n".join(texts(column(50, "A", 2)))]


def test_italics_bold_and_superscripts_are_ranges_of_the_tidied_text():
    def page(canvas):
        text = canvas.beginText(50, 700)
        for words, font, size, rise in [
            ("12", "Times-Roman", 7, 4),
            ("  Okoro,   R. ", "Times-Roman", 10, 0),
            ("Salt fields ", "Times-Italic", 10, 0),
            ("of old ", "Helvetica-BoldOblique", 10, 0),
            ("31", "Times-Bold", 10, 0),
            (", H", "Times-Roman", 10, 0),
            ("2", "Times-Roman", 7, -2),
            ("O", "Times-Roman", 10, 0),
        ]:
            text.setFont(font, size)
            text.setRise(rise)
            text.textOut(words)
        canvas.drawText(text)

    (line,) = lines_in(read_pdf(drawn(page), "x.pdf"))
    assert line.text == "12 Okoro, R. Salt fields of old 31, H2O"
    assert line.italic == ["Salt fields of old"]
    assert line.bold == ["of old 31"]
    assert line.raised == ["12"]


def test_a_font_that_is_read_as_mac_roman_is_mended_and_its_neighbours_are_not():
    meant = ["Máster en análisis y visualización", "Bibliografía, págs. 12–19"]
    misread = [text.encode("cp1252").decode("mac_roman") for text in meant]
    sound = ["Dosis de 3 mg·kg y 4 mg·kg, según él", "García – señal"]
    page = [(50, 100 + 14 * at, text, "Times-Roman", 10) for at, text in enumerate(misread)]
    page += [(50, 128 + 14 * at, text, "Helvetica", 10) for at, text in enumerate(sound)]
    assert body(drawn(page)) == meant + sound
    assert body(drawn([(50, 100, "3 mg·kg or 4 mg·kg")])) == ["3 mg·kg or 4 mg·kg"]


def literally(content):
    """A page of these operators, with Helvetica as /F1."""

    def page(canvas):
        canvas.setFont("Helvetica", 10)
        canvas.addLiteral(content)

    return drawn(page)


def test_a_replacement_text_keeps_its_spaces():
    marked = "/Span<</ActualText(Smith and Jones)>>BDC (Smith and Jones)Tj EMC"
    assert body(literally(f"BT/F1 10 Tf 72 700 Td(See )Tj {marked} ( of old)Tj ET")) == [
        "See Smith and Jones of old"
    ]


def test_a_negative_size_turns_text_round():
    content = "BT/F1 -10 Tf -1 0 0 -1 72 700 Tm(first line)Tj 0 14 Td(second line)Tj ET"
    assert body(literally(content)) == ["first line", "second line"]


def test_a_font_has_one_number_on_all_pages_and_parts_no_word():
    def page(*fonts):
        def draw(canvas):
            text = canvas.beginText(50, 700)
            for font, words in zip(fonts, ("Tolls", " and ti", "des"), strict=True):
                text.setFont(font, 10)
                text.textOut(words)
            canvas.drawText(text)

        return draw

    pages = page("Courier", "Times-Roman", "Courier"), page("Times-Roman", "Courier", "Helvetica")
    fonts = read_pdf(drawn(*pages), "x.pdf").layout.words["font"].tolist()
    courier, times = fonts[:2]
    assert courier != times
    assert fonts == [courier, times, times, times, courier, courier]


def test_stroked_type_is_bold():
    content = "BT/F1 10 Tf 72 700 Td 2 Tr(Work)Tj 0 Tr( done)Tj ET"
    assert lines_in(read_pdf(literally(content), "x.pdf"))[0].bold == ["Work"]


def test_hebrew_keeps_its_spaces():
    data = remapped(drawn([(72, 100, "DBCE DCBA")]), dict(zip("ABCDE", "שלוםע", strict=True)))
    assert body(data) == ["שלום עולם"]


def test_an_italic_f_does_not_swallow_the_space_after_it():
    # The words are placed one by one and tightly, as TeX does it.
    words = [(72, 100, "of", "Times-Italic", 10), (81.2, 100, "the offer", "Times-Italic", 10)]
    assert body(drawn(words)) == ["of the offer"]


def test_a_forms_values_follow_their_labels():
    def page(canvas):
        for row, (label, value) in enumerate(pairs):
            canvas.drawString(72, 700 - 30 * row, label)
            flags = "password" * (label == "Code:")
            place = {"x": 150, "y": 695 - 30 * row, "height": 16}
            canvas.acroForm.textfield(name=label, value=value, fieldFlags=flags, **place)

    pairs = [("Name:", "Jane Doe"), ("Town:", "Old Zeldam"), ("Code:", "secret")]
    assert body(drawn(page)) == ["Name:\tJane Doe", "Town:\tOld Zeldam", "Code:"]


@pytest.mark.parametrize(("size", "pages"), [(40, 1), (11, 3)])
def test_a_level_watermark_is_set_aside(size, pages):
    sides = [(column(50, f"L{n}", 12, 300), column(320, f"R{n}", 12, 300)) for n in range(pages)]
    mark = (220, 366, "Uncorrected proof, not for citing", "Helvetica", size)
    assert body(drawn(*([mark, *left, *right] for left, right in sides))) == texts(*sum(sides, ()))


@pytest.mark.parametrize(
    ("colour", "size", "places"),
    [
        ((0.8, 0.8, 0.8, 1), 40, [(300, 300)]),
        ((1, 0, 0, 0.3), 22, [(90, 497)]),
        ((0.85, 0.85, 0.85, 1), 14, [(x, y) for x in (90, 400) for y in (200, 502, 700)]),
    ],
    ids=["in white space", "translucent", "tiled"],
)
def test_a_faint_watermark_is_set_aside_on_a_single_page(colour, size, places):
    skills = [f"Knot {letter}" for letter in "ABCDEFGHIJ"]

    def page(canvas):
        canvas.setFont("Helvetica", 30)
        canvas.setFillGray(0.75)
        canvas.drawCentredString(300, 750, "Dana Marsh")
        canvas.setFont("Helvetica", 10)
        for y, grey, text in (500, 0, "Harbour pilot"), (488, 0.7, "Since May"), (476, 0, "Leeds"):
            canvas.setFillGray(grey)
            canvas.drawString(50, y, text)
        for row, skill in enumerate(skills):
            canvas.drawString(50, 464 - 12 * row, skill)
        canvas.setFont("Helvetica", size)
        canvas.setFillColorRGB(*colour)
        for place in places:
            canvas.drawCentredString(*place, "For Review")

    assert body(drawn(page)) == ["Dana Marsh", "Harbour pilot", "Since May", "Leeds", *skills]


def test_a_covers_pale_title_is_no_watermark():
    def page(canvas):
        canvas.drawString(250, 300, "A report by Dana Marsh")
        canvas.setFont("Helvetica", 30)
        canvas.setFillGray(0.8)
        canvas.drawCentredString(300, 450, "Tolls and tides")

    assert body(drawn(page)) == ["Tolls and tides", "A report by Dana Marsh"]


@pytest.mark.parametrize("meant", ["globalvoices", "glob-alvoices"])
def test_a_link_says_whether_an_address_has_the_hyphen_that_breaks_it(meant):
    def page(canvas):
        canvas.drawString(72, 700, "Vesk, O. (2014). Locks. http://glob-")
        canvas.drawString(82, 686, "alvoices.org/locks")
        canvas.linkURL(f"http://{meant}.org/locks", (180, 697, 300, 710))

    first, second = read_pdf(drawn(page), "x.pdf").text.split("\n")
    assert Joiner([]).join([first, second]).endswith(f" http://{meant}.org/locks")


def test_a_link_on_an_icon_goes_to_the_text_beside_it():
    def page(canvas):
        canvas.linkURL("https://a.example", (58, 698, 68, 708))
        canvas.drawString(72, 700, "Code")

    assert lines_in(read_pdf(drawn(page), "x.pdf"))[0].links == ["https://a.example"]


@pytest.mark.parametrize(("gap", "expected"), [(1.5, "About the"), (5, "A bout the")])
def test_a_dropped_capital_joins_its_word_unless_a_space_parts_them(gap, expected):
    left = 50 + stringWidth("A", "Helvetica", 30) + gap
    rest = [
        (left, 100, "bout the ferry", "Helvetica", 10),
        (left, 112, "and more", "Helvetica", 10),
    ]
    assert body(drawn([(50, 112, "A", "Helvetica", 30), *rest]))[0].startswith(expected)
