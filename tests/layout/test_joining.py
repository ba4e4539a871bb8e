"""What the rest of a document says about a line's end."""

import pytest

import farfield as ff
from farfield.layout.body import body_of
from farfield.layout.joining import Joiner


def joined(rows, elsewhere="", **options):
    return Joiner([*rows.split("|"), elsewhere], **options).join(rows.split("|"))


@pytest.mark.parametrize(
    ("rows", "link", "whole"),
    [
        (
            "(http://a.org/dir/|Word) is",
            "https://www.a.org/dir/Word/",
            "(http://a.org/dir/Word) is",
        ),
        (
            "doi:10.5555/natur|e217. In",
            "https://doi.org/10.5555/NATURE217",
            "doi:10.5555/nature217. In",
        ),
        (
            "www.a.org/x/|Über|sicht now",
            "http://a.org/x/%C3%9Cbersicht",
            "www.a.org/x/Übersicht now",
        ),
        (
            "http://a.org/b/|08 / c / 1 - Rules .|pdf, seen - twice",
            "http://a.org/b/08/c/1-Rules.pdf",
            "http://a.org/b/08/c/1-Rules.pdf, seen - twice",
        ),
        ("http://a.org/b / c - Maps", "http://a.org/b/c", "http://a.org/b/c - Maps"),
        ("http://a.org/b - Maps", "http://a.org/b", "http://a.org/b - Maps"),
        ("http://a.org/|An essay", "http://a.org/Annual", "http://a.org/ An essay"),
        ("http://a.org/|Maps of it", "http://a.org/maps/1", "http://a.org/ Maps of it"),
        ("http://a.org/|Word is", "http://b.org/Word", "http://a.org/ Word is"),
    ],
)
def test_a_link_says_where_an_address_goes_on(rows, link, whole):
    assert joined(rows, links=[link]) == whole


@pytest.mark.parametrize(
    ("rows", "elsewhere", "whole"),
    [
        ("www.ferry-|men.org now", "At http://ferrymen.org/tolls.", "www.ferrymen.org"),
        ("http://a.org/sta-|tistik/x", "Die Statistik", "http://a.org/statistik/x"),
        ("http://a.org/sta-|tistik/x", "Nothing tells", "http://a.org/sta-tistik/x"),
        ("http://a.org/work-|place", "The workplace", "http://a.org/work-place"),
        ("http://a.org/e-|mail", "An email", "http://a.org/e-mail"),
        ("http://a.org/x-|y1 now", "http://a.org/xy1 http://a.org/x-y1", "http://a.org/x-y1"),
    ],
)
def test_the_document_says_whether_an_address_has_its_hyphen(rows, elsewhere, whole):
    assert joined(rows, elsewhere).split()[0] == whole
    assert "-" in joined(rows, elsewhere, typed=True)


def test_four_figures_that_are_no_year_go_on_with_an_address():
    assert joined("doi:10.5555/wh.2016.|0008. In") == "doi:10.5555/wh.2016.0008. In"
    assert joined("http://a.org/x.|2016. In") == "http://a.org/x. 2016. In"


@pytest.mark.parametrize(
    ("ends", "kept"),
    [
        (["131", "2016", "512 527"], ["131", "2016", "512", "527"]),
        (["7", "8", "2016"], ["2016"]),
        (["p.4", "p.19", "p.2"], ["p.4", "p.19", "p.2"]),
        (["Page 1 of 3", "Page 2 of 3", "Page 3 of 3"], []),
    ],
)
def test_a_typed_pages_last_figures_are_dropped_only_if_they_count_the_pages(ends, kept):
    pages = [f"{word}\n{end}\n" for word, end in zip(("One", "Two", "Six"), ends, strict=True)]
    words = body_of(ff.Document("\f".join(pages))).text.split()
    assert [word for word in words if word not in ("One", "Two", "Six")] == kept
