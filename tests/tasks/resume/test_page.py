from support.layouts import printed_pages, rows

import farfield as ff
from farfield.formats.markdown import read_markdown
from farfield.layout.lines import Line, Piece, laid_out
from farfield.tasks.resume.layout import cell_tokens, cells_in
from farfield.tasks.resume.page import cells_of, margins_of, page_of
from farfield.tasks.resume.stages import Paragraphs


def joined(document):
    return ff.load("resume").run([document])[0].of(Paragraphs())[0].text


def texts(document):
    return [cell.text for cell in cells_in(cells_of(document)).cells]


def test_wrapped_lines_are_joined_and_indented_ones_are_items():
    lines = rows(
        ("Deckhand", 50, 100),
        ("Mended the nets and scrubbed the deck of the biggest trawler in", 70, 500),
        ("Grimsby", 70, 110),
        ("Cooked for a crew of nine", 70, 205),
    )
    assert joined(printed_pages(lines)).splitlines()[1:] == [
        "• Mended the nets and scrubbed the deck of the biggest trawler in Grimsby",
        "• Cooked for a crew of nine",
    ]


def test_a_range_that_wraps_in_a_column_of_dates_is_put_together():
    dates = rows(("March 2016 –", 50, 110), ("May 2019", 50, 95))
    job = rows(("Deckhand", 150, 200), ("North Sea Fish", 150, 220), ("• Cooked", 150, 500))
    assert (
        joined(printed_pages(dates + job))
        == "March 2016 – May 2019\tDeckhand\nNorth Sea Fish\n• Cooked\n"
    )


def test_a_narrow_gap_parts_cells_where_other_lines_begin():
    head = rows(("2016 – 2019", 80, 140), top=88) + rows(("Deckhand", 150, 200), top=88)
    assert texts(printed_pages(head)) == ["2016 – 2019 Deckhand"]
    assert texts(printed_pages(head + rows(("Nets", 150, 180), ("Decks", 150, 185))))[:2] == [
        "2016 – 2019",
        "Deckhand",
    ]


def test_a_sidebar_is_read_through_all_its_pages_after_the_rest():
    lines = printed_pages(
        rows(("Skills", 30, 80), ("Knots", 30, 60), ("Maps", 30, 60))
        + rows(("Experience", 220, 300), ("Deckhand", 220, 280), ("Oak Ltd", 220, 260)),
        rows(("Radio", 30, 60)) + rows(("2016 – 2019", 220, 280)),
    )
    main, sidebar = (
        ["Experience", "Deckhand", "Oak Ltd", "2016 – 2019"],
        ["Skills", "Knots", "Maps", "Radio"],
    )
    assert texts(lines) == main + sidebar


def across(*columns):
    """Words in the order of a program that draws each row straight across the page."""
    words = [word for column in columns for word in column]
    return printed_pages(sorted(words, key=lambda word: (word.baseline, word.left)))


JOBS = ["Deckhand", "Oakwood", "Nets", "Porter", "Elmhurst", "Bags"]


def test_a_sidebar_may_have_larger_headings_than_the_rest():
    side = ["Knots", "Maps", "Radio", "Soups"]
    page = across(
        rows(("Skills", 30, 90), top=80, size=11) + rows(*((x, 30, 70) for x in side)),
        rows(("Experience", 220, 340), top=80, size=18) + rows(*((x, 220, 400) for x in JOBS)),
    )
    assert texts(page) == ["Experience", *JOBS, "Skills", *side]


def test_contact_details_are_a_sidebar_without_a_heading():
    side = ["Leeds", "ann@example.org", "0113-496-0000"]
    page = across(
        rows(*((x, 50, 300) for x in ["Experience", *JOBS])), rows(*((x, 420, 520) for x in side))
    )
    assert texts(page) == ["Experience", *JOBS, *side]


def test_headings_in_the_margin_are_no_sidebar_though_contact_details_stand_above_them():
    top = ["Ann", "Leeds", "ann@example.org", "0113-496-0000", "ann.example.org"]
    margin = rows(*((x, 30, 120) for x in top), top=40) + rows(("Experience", 30, 90))
    margin += rows(("Education", 30, 90), top=136)
    page = printed_pages(margin + rows(*((x, 160, 500) for x in JOBS)))
    assert texts(page) == [*top, "Experience", *JOBS[:3], "Education", *JOBS[3:]]


def test_two_columns_are_read_in_turn_though_their_dates_stand_level():
    jobs = ["Expériences", "Matelot", "Pêche du Nord", "2016 – 2019", "Mousse", "2015"]
    studies = ["Formation", "CAP Matelot", "Lycée maritime", "2012 – 2014", "Brevet", "2011"]
    page = printed_pages(
        rows(*((x, 50, 150) for x in jobs)) + rows(*((x, 320, 420) for x in studies))
    )
    assert texts(page) == jobs + studies


def test_the_day_of_a_german_date_is_no_number_of_an_item():
    text = "Berufserfahrung\n1. Okt. 2013 – 31. März 2019\tKoch\n1. Suppen gekocht\n"
    assert joined(cells_of(ff.Document(text))) == text.replace("1. Suppen", "• Suppen")


def test_a_word_sidebar_moves_only_to_let_the_name_come_first():
    def row(number, side, main, size=10):
        lines = [Line([Piece(side, 10)], table=1, row=number, cell=1)] * 6
        return lines + [Line([Piece(main, size)], table=1, row=number, cell=2)] * 7

    def order(lines):
        return list(dict.fromkeys(texts(laid_out(lines))))

    assert order(row(1, "Knots", "Ann Lee", 24)) == ["Ann Lee", "Knots"]
    jobs = [Line([Piece("Ann Lee", 24)]), *row(1, "Oak Inn", "Cook"), *row(2, "Elm Inn", "Porter")]
    assert order(jobs) == ["Ann Lee", "Oak Inn", "Cook", "Elm Inn", "Porter"]


def test_a_first_header_is_text_and_other_margins_are_kept_aside():
    head, *feet = (
        Line([Piece(text)], role="margin")
        for text in ("Ann Lee", "Seite 1 von 2", "Ann Lee", "Confidential")
    )
    page = page_of(laid_out([head, Line([Piece("Deckhand")]), *feet]))
    assert (joined(page), margins_of(page)) == ("Ann Lee\nDeckhand\n", ["Confidential"])


def test_markdown_loses_its_markup_and_keeps_its_type_and_links():
    source = "<p>Ann &amp; Co</p>\n\n### Jobs\n"
    source += "**Cook**, [Inn](https://inn.example)<br>_2020_\n\n* a\n  b\n  * c"
    lines = read_markdown(source)
    assert [
        (x.text, x.bolds, x.italics, x.level, x.depth) for x in cells_in(cells_of(lines)).cells
    ] == [
        ("Ann & Co", (), (), 0, 0),
        ("Jobs", (), (), 3, 0),
        ("Cook, Inn", ((0, 4),), (), 0, 0),
        ("2020", (), ((0, 4),), 0, 0),
        ("• a b", (), (), 0, 1),
        ("• c", (), (), 0, 2),
    ]
    assert page_of(lines).layout.links_in(20, 23) == ["https://inn.example"]


def test_a_tag_that_is_never_closed_is_text():
    source = "- Wrote <b>many</b> List<String> parsers for <canvas>"
    assert texts(read_markdown(source)) == ["• Wrote many List<String> parsers for <canvas>"]


def test_a_cell_ends_at_a_tab_or_a_run_of_spaces_but_not_after_a_sentence():
    text = "  Cook\t2020   Hull\n\nSoups.  Stews.\n"
    tokens = cell_tokens(text)
    cells = [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    assert cells == ["Cook", "2020", "Hull", "Soups.  Stews."]


def test_a_place_beside_the_address_in_a_footer_is_the_location():
    page = """<html><main><h1>Ann Lee</h1><h2>Skills</h2><p>Knots</main>
        <footer><p>Quay Press, York<p>Ann Lee, PhD | ann@example.org | Leeds, UK</footer>"""
    assert ff.parse_resume(page.encode())["basics"]["location"] == {"city": "Leeds", "region": "UK"}
