"""Models that were trained with version 0.1 keep their views, and the text that they read."""

from support.resumes import SAMPLES

import farfield as ff
from farfield.compat.resume.line_views import judge_headings
from farfield.compat.resume.lines import Line
from farfield.compat.resume.rewriting import rewritten
from farfield.tasks.resume.page import body_end, margins_of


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
    assert rewritten(lines).text.splitlines()[1:] == [
        "• Mended the nets and scrubbed the deck of the biggest trawler in Grimsby",
        "• Cooked",
    ]


def test_a_range_that_wraps_in_a_column_of_dates_is_put_together():
    lines = printed(("2016-03 -\tDeckhand", 50, 200), ("2019-05\tNorth Sea Fish", 50, 220))
    assert rewritten(lines).text == "2016-03 - 2019-05\tDeckhand\nNorth Sea Fish\n"


def test_a_first_header_is_text_and_other_margins_are_kept_aside():
    margins = [Line(text, margin=True) for text in ("Page 1 of 2", "Ann Lee", "Confidential")]
    page = rewritten([Line("Ann Lee", margin=True), Line("Deckhand"), *margins])
    assert (page.text[: body_end(page)], margins_of(page)) == (
        "Ann Lee\nDeckhand\n",
        ["Confidential"],
    )


def test_the_headline_follows_the_name_though_a_sidebar_begins_between_them():
    lines = [
        Line("Ann Lee", 1, 0, left=210, right=350, baseline=52, size=22),
        Line("Skills", 1, 1, left=30, right=80, baseline=72, size=12),
        Line("Knots", 1, 1, left=30, right=60, baseline=86, size=10),
        Line("Deckhand", 1, 2, left=210, right=280, baseline=74, size=10),
    ]
    assert rewritten(lines).text.replace("##", "").split()[2:] == ["Deckhand", "Skills", "Knots"]


def test_the_sure_headings_show_what_the_others_look_like():
    lines = ["## Education", "Training", "## Training", "## Boats I Have Sunk", "SKILLS"]
    assert judge_headings(lines, [False] * 5) == [
        "education sure",
        None,
        "education marked",
        "unknown marked",
        "skills unlike",
    ]


def test_a_model_of_the_release_parses_a_resume():
    text = "Experience\n2001 to 2003\nHead Cook, Oak Inn\nKept the place running well.\n"
    resume = ff.parse_resume(
        text=text + "Skills\nknots, maps", model=SAMPLES / "trained-with-0.1.ff"
    )
    [job] = resume["work"]
    assert (job["position"], job["name"], job["endDate"]) == ("Head Cook", "Oak Inn", "2003")
    assert resume["skills"] == [{"name": "knots"}, {"name": "maps"}]
