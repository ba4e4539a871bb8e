from farfield.formats.layout import Line
from farfield.tasks.resume.page import page_of
from farfield.tasks.resume.sources import read_lines


def printed(*rows):
    """Lines of one page from (text, left, right), one under the other."""
    return [
        Line(text, page=1, left=left, right=right, baseline=100 + 12 * number, size=10)
        for number, (text, left, right) in enumerate(rows)
    ]


def test_wrapped_lines_are_joined_and_indented_ones_are_items():
    lines = printed(
        ("Deckhand", 50, 100),
        ("Mended the nets and scrubbed the deck of the biggest trawler in", 70, 500),
        ("Grimsby", 70, 110),
        ("Cooked", 70, 105),
    )
    assert page_of(lines).text.splitlines()[1:] == [
        "• Mended the nets and scrubbed the deck of the biggest trawler in Grimsby",
        "• Cooked",
    ]


def test_a_range_that_wraps_in_a_column_of_dates_is_put_together():
    lines = printed(("2016-03 -\tDeckhand", 50, 200), ("2019-05\tNorth Sea Fish", 50, 220))
    assert page_of(lines).text == "2016-03 - 2019-05\tDeckhand\nNorth Sea Fish\n"


def test_a_first_header_is_text_and_other_margins_are_kept_aside():
    margins = [Line(text, margin=True) for text in ("Page 1 of 2", "Ann Lee", "Confidential")]
    page = page_of([Line("Ann Lee", margin=True), Line("Deckhand"), *margins])
    assert (page.text, page.margins) == ("Ann Lee\nDeckhand\n", ("Confidential",))


def test_markdown_loses_its_markup_and_keeps_its_links():
    source = b"<p>Ann &amp; Co</p>\n\n**Cook**, [Inn](https://inn.example)<br>_2020_\n\n* a\n  b\n"
    page = page_of(read_lines(source, "cv.md"))
    assert page.text == "Ann & Co\n\nCook, Inn\n2020\n• a b\n"
    assert page.links == ((10, "https://inn.example"),)


def test_a_tag_that_is_never_closed_is_text():
    source = b"- Wrote <b>many</b> List<String> parsers for <canvas>"
    assert (
        page_of(read_lines(source, "cv.md")).text
        == "• Wrote many List<String> parsers for <canvas>\n"
    )


def test_the_headline_follows_the_name_though_a_sidebar_begins_between_them():
    lines = [
        Line("Ann Lee", 1, 0, left=210, right=350, baseline=52, size=22),
        Line("Skills", 1, 1, left=30, right=80, baseline=72, size=12),
        Line("Knots", 1, 1, left=30, right=60, baseline=86, size=10),
        Line("Deckhand", 1, 2, left=210, right=280, baseline=74, size=10),
    ]
    assert page_of(lines).text.replace("##", "").split()[2:] == ["Deckhand", "Skills", "Knots"]
