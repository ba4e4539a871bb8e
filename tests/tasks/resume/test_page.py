from farfield.formats.layout import Line
from farfield.tasks.resume.layout import cell_tokens
from farfield.tasks.resume.page import cells_of, page_of
from farfield.tasks.resume.sources import read_lines


def printed(*rows, page=1, column=0, top=100):
    """Lines one under the other, from (text, left, right)."""
    return [
        Line(text, page, column, left=left, right=right, baseline=top + 12 * number, size=10)
        for number, (text, left, right) in enumerate(rows)
    ]


def texts(lines):
    return [cell.text for cell in cells_of(lines)]


def test_wrapped_lines_are_joined_and_indented_ones_are_items():
    lines = printed(
        ("Deckhand", 50, 100),
        ("Mended the nets and scrubbed the deck of the biggest trawler in", 70, 500),
        ("Grimsby", 70, 110),
        ("Cooked for a crew of nine", 70, 205),
    )
    assert page_of(lines).text.splitlines()[1:] == [
        "• Mended the nets and scrubbed the deck of the biggest trawler in Grimsby",
        "• Cooked for a crew of nine",
    ]


def test_a_range_that_wraps_in_a_column_of_dates_is_put_together():
    dates = printed(("March 2016 –", 50, 110), ("May 2019", 50, 95))
    job = printed(
        ("Deckhand", 150, 200), ("North Sea Fish", 150, 220), ("• Cooked", 150, 500), column=1
    )
    assert (
        page_of(dates + job).text == "March 2016 – May 2019\tDeckhand\nNorth Sea Fish\n• Cooked\n"
    )


def test_a_narrow_gap_parts_cells_where_other_lines_begin():
    runs = ("2016 – 2019", 80, 140, 10), ("Deckhand", 150, 200, 10)
    head = Line("2016 – 2019 Deckhand", 1, left=80, right=200, baseline=88, size=10, runs=runs)
    assert texts([head]) == ["2016 – 2019 Deckhand"]
    assert texts([head, *printed(("Nets", 150, 180), ("Decks", 150, 185))])[:2] == [
        "2016 – 2019",
        "Deckhand",
    ]


def test_a_sidebar_is_read_through_all_its_pages_after_the_rest():
    lines = [
        *printed(("Skills", 30, 80), ("Knots", 30, 60), ("Maps", 30, 60)),
        *printed(("Experience", 220, 300), ("Deckhand", 220, 280), ("Oak Ltd", 220, 500), column=1),
        *printed(("Radio", 30, 60), page=2, column=2),
        *printed(("2016 – 2019", 220, 280), page=2, column=3),
    ]
    main, sidebar = (
        ["Experience", "Deckhand", "Oak Ltd", "2016 – 2019"],
        ["Skills", "Knots", "Maps", "Radio"],
    )
    assert texts(lines) == main + sidebar


def test_a_first_header_is_text_and_other_margins_are_kept_aside():
    margins = [Line(text, margin=True) for text in ("Seite 1 von 2", "Ann Lee", "Confidential")]
    page = page_of([Line("Ann Lee", margin=True), Line("Deckhand"), *margins])
    assert (page.text, page.margins) == ("Ann Lee\nDeckhand\n", ("Confidential",))


def test_markdown_loses_its_markup_and_keeps_its_type_and_links():
    source = b"<p>Ann &amp; Co</p>\n\n### Jobs\n"
    source += b"**Cook**, [Inn](https://inn.example)<br>_2020_\n\n* a\n  b\n  * c"
    lines = read_lines(source, "cv.md")
    assert [(x.text, x.bolds, x.italics, x.level, x.depth) for x in cells_of(lines)] == [
        ("Ann & Co", (), (), 0, 0),
        ("Jobs", (), (), 3, 0),
        ("Cook, Inn", ((0, 4),), (), 0, 0),
        ("2020", (), ((0, 4),), 0, 0),
        ("• a b", (), (), 0, 1),
        ("• c", (), (), 0, 2),
    ]
    assert page_of(lines).links == ((14, "https://inn.example"),)


def test_a_tag_that_is_never_closed_is_text():
    source = b"- Wrote <b>many</b> List<String> parsers for <canvas>"
    assert texts(read_lines(source, "cv.md")) == ["• Wrote many List<String> parsers for <canvas>"]


def test_a_cell_ends_at_a_tab_or_a_run_of_spaces_but_not_after_a_sentence():
    text = "  Cook\t2020   Hull\n\nSoups.  Stews.\n"
    tokens = cell_tokens(text)
    cells = [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    assert cells == ["Cook", "2020", "Hull", "Soups.  Stews."]
