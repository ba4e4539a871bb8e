import json
import pickle
import random
from dataclasses import replace

import numpy as np
import pytest

import farfield as ff
from farfield.core.excerpts import excerpt, matched, outermost
from farfield.core.layout import PAGE, Box
from farfield.pipeline.parts import lifted, lowered

TEXT = "Marsh12 wrote of tide-\nlines in Nature\nlast year"


def printed():
    """Each character is 5 points wide, each line 12 high, and the third line is on page 2."""
    columns = np.array([at - TEXT.rfind("\n", 0, at) - 1 for at in range(len(TEXT))])
    rows = np.array([TEXT.count("\n", 0, at) for at in range(len(TEXT))])
    at = np.arange(len(TEXT))
    layout = ff.Layout.of_styles(
        "printed",
        TEXT,
        left=5.0 * columns,
        right=5.0 * columns + 5,
        top=12.0 * rows,
        bottom=12.0 * rows + 10,
        raised=(at >= 5) & (at < 7),
        italic=(at >= 17) & (at < 28),
        link=1 * (at >= 32) * (at < 38),
    )
    layout.lines["page"] = 1, 1, 2
    pages = np.array([(600, 800, 0, False), (600, 800, 0, True)], PAGE)
    layout = replace(layout, pages=pages, addresses=("", "https://example.org"))
    link = ff.Link(ff.Span(5, 7, "citation"), ff.Span(32, 38, "work"), "cites", 0.5)
    return ff.Document(TEXT, [link.source, link.target], layout=layout, links=[link])


def test_a_span_has_pages_boxes_and_links():
    layout = printed().layout
    assert layout.boxes(17, 28) == [Box(1, 85, 0, 110, 10), Box(1, 0, 12, 25, 22)]
    assert layout.boxes(1, 3) == [Box(1, 5, 0, 15, 10)]
    assert layout.boxes(7, 8) == []
    assert layout.pages_of(32, len(TEXT)) == [1, 2]
    assert layout.links_in(0, len(TEXT)) == ["https://example.org"]
    assert layout.ranges("raised") == ((5, 7),)
    assert layout.ranges("italic", 20, 25) == ((0, 5),)


@pytest.mark.parametrize("meta", [{}, {"layout": "two columns", "links": ["https://example.com"]}])
def test_layout_and_links_are_kept_in_files_and_pickles(tmp_path, meta):
    document = replace(printed(), meta=meta)
    ff.write([document], tmp_path / "saved.jsonl")
    for back in next(ff.read(tmp_path / "saved.jsonl")), pickle.loads(pickle.dumps(document)):
        assert back == document
        assert (back.links[0].target.text, back.links[0].confidence) == ("Nature", 0.5)
        for table in ("words", "lines", "pages"):
            assert getattr(back.layout, table).tolist() == getattr(document.layout, table).tolist()
        assert back.layout.addresses == document.layout.addresses


def test_a_saved_layout_is_refused_once_its_text_is_edited(tmp_path):
    record = printed().to_dict()
    record["text"] = "So " + record["text"]
    (tmp_path / "edited.jsonl").write_text(json.dumps(record))
    with pytest.raises(ff.FarfieldError, match="Change only the labels"):
        list(ff.read(tmp_path / "edited.jsonl", labels=False))


def test_italics_and_the_layout_by_lines_are_read(tmp_path):
    lines = [{"page": 3, "size": 9.5, "italics": [[2, 4]]}, {"page": 3, "bolds": [[0, 2]]}]
    records = [
        {"text": "a bc\nde", "layout": {"medium": "pdf", "lines": lines}},
        {"text": "a bc\nde", "italics": [[2, 4]]},
    ]
    (tmp_path / "old.jsonl").write_text("\n".join(map(json.dumps, records)))
    by_line, typed = ff.read(tmp_path / "old.jsonl")
    assert by_line.layout.ranges("italic") == typed.layout.ranges("italic") == ((2, 4),)
    assert by_line.layout.ranges("bold") == ((5, 7),)
    assert by_line.layout.pages_of(0, 7) == [3]
    assert typed.to_dict() == {**records[1], "spans": []}
    shorter = replace(typed, text="bc", meta={"italics": [(0, 1)]})
    assert shorter.layout.ranges("italic") == ((0, 1),)


@pytest.mark.parametrize("seed", range(30))
def test_each_character_of_an_excerpt_keeps_its_place_and_style(seed):
    whole, chance = printed(), random.Random(seed)
    cuts = sorted(chance.sample(range(len(TEXT) + 1), 8))
    pieces = [*zip(cuts[::2], cuts[1::2], strict=True), " ", "+"]
    chance.shuffle(pieces)
    sources = [at for p in pieces for at in ([None] if isinstance(p, str) else range(*p))]
    part = excerpt(whole, pieces)
    for at, source in enumerate(sources):
        own = ff.Span(at, at + 1, "x")
        if source is None:
            assert lifted(part, [own]) == []
            continue
        assert part.text[at] == TEXT[source]
        assert lifted(part, [own]) == [ff.Span(source, source + 1, "x")]
        assert lowered(part, [ff.Span(source, source + 1, "x")]) == [own]
        assert outermost(excerpt(part, [(at, at + 1)]), 0) == (whole, source)
        assert part.layout.boxes(at, at + 1) == whole.layout.boxes(source, source + 1)
        if not TEXT[source].isspace():
            assert part.layout.words_at(at)["italic"] == (17 <= source < 28)


def test_joined_lines_are_matched_with_their_source():
    pieces = matched(TEXT, [(8, 22), (23, 38), (39, 43)], "wrote of tidelines in Nature last")
    part = excerpt(printed(), pieces)
    assert part.text == "wrote of tidelines in Nature last"
    assert part.origin.stretches(9, 18) == [(17, 21), (23, 28)]
    assert part.layout.ranges("italic") == ((9, 18),)


def test_layouts_with_the_same_content_are_equal():
    one, same, other = (ff.Layout.of_italics("See Nature.", [(at, 10)]) for at in (4, 4, 0))
    assert one == same and len({one, same, other}) == 2
