"""What the finder tells beyond a list's strings, and the finder as a task that users train."""

import gc
import json
import textwrap
from dataclasses import replace

import pytest
from support.finding import find, labelled_lines
from support.papers import PROSE, REFERENCES, drawn, paper

import farfield as ff
from farfield.core.batch import Batch
from farfield.tasks.references.finding.entries import entry_of
from farfield.tasks.references.finding.segments import line_segments

BODY = textwrap.wrap(PROSE * 4, 95)


def typeset(*lines):
    """A page. A line is (x, y, size, pieces), and a piece in *stars* is italic, in ^ raised."""

    def page(canvas):
        for x, y, size, *pieces in lines:
            text = canvas.beginText(x, 800 - y)
            for piece in pieces:
                font = "Times-Italic" if piece[0] == "*" else "Times-Roman"
                text.setFont(font, 0.65 * size if piece[0] == "^" else size)
                text.setRise(0.35 * size if piece[0] == "^" else 0)
                text.textOut(piece.strip("*^"))
            canvas.drawText(text)

    return page


def prose(*marks, count=20):
    calls = {2 * at + 1: [f"^{mark}"] for at, mark in enumerate(marks)}
    return [(60, 100 + 13 * at, 11, BODY[at], *calls.get(at, [])) for at in range(count)]


def listed(references, top):
    rows = [row for text in references for row in enumerate(textwrap.wrap(text, 90))]
    return [(60 + 15 * bool(at), top + 12 * n, 10, row) for n, (at, row) in enumerate(rows)]


def footnoted():
    first = typeset(
        *prose(1, 2),
        (60, 700, 9, "^1", " See Nia Okoro, ", "*Salt Roads*", " (Leeds: Quill, 1998), p. 12."),
        (
            60,
            711,
            9,
            "^2",
            " Olaf Vesk, ‘Tolls and Tides’, ",
            "*Upland Review*",
            " 3 (2004), 1–9; ",
        ),
        (
            60,
            722,
            9,
            "compare Tia Amrani, who thinks that the ferries were never as slow as the trans-",
        ),
    )
    second = typeset(
        *prose(3, count=22),
        (60, 711, 9, "port of salt by road."),
        (60, 722, 9, "^3", " Ibid., p. 4."),
    )
    return find(drawn(first, second))


def test_footnotes_are_notes_and_no_list():
    found = footnoted()
    assert found.entries == []
    assert [(note.meta["number"], note.meta["page"]) for note in found.notes] == [
        ("1", 1),
        ("2", 1),
        ("3", 2),
    ]
    one, _, three = found.notes
    assert one.text == "See Nia Okoro, Salt Roads (Leeds: Quill, 1998), p. 12."
    assert [one.text[start:end] for start, end in one.layout.ranges("italic")] == ["Salt Roads"]
    assert three.text == "Ibid., p. 4."


def test_a_note_goes_on_at_the_foot_of_the_next_page():
    assert footnoted().notes[1].text.endswith("as slow as the transport of salt by road.")


def test_a_reference_goes_on_after_the_footnotes_that_interrupt_it():
    *before, last = listed(REFERENCES[:6], 400)
    note = (60, 722, 8, "^1", " This was also true of the northern roads, as we have shown.")
    first = typeset(*prose(1), (60, 375, 13, "References"), *before, note)
    found = find(drawn(first, typeset((last[0], 100, *last[2:]), *listed(REFERENCES[6:9], 112))))
    assert [entry.text for entry in found.entries] == REFERENCES[:9]
    assert [entry.page for entry in found.entries] == [1] * 6 + [2] * 3
    assert [note.meta["number"] for note in found.notes] == ["1"]
    assert all(0.9 < entry.confidence <= 1 for entry in found.entries[:5])


def test_a_bibliography_goes_on_under_topical_subheadings():
    topics = "Ferries and their owners", "The salt trade in the novel", "On rivers in general"
    lines = [(60, 100, 16, "Bibliography")]
    for n, topic in enumerate(topics):
        top = lines[-1][1] + 30
        lines += [(60, top, 13, topic), *listed(REFERENCES[3 * n : 3 * n + 3], top + 20)]
    found = find(drawn(typeset(*prose()), typeset(*lines)))
    assert [entry.text for entry in found.entries] == REFERENCES[:9]


def test_a_series_behind_the_title_page_is_no_list():
    series = [f"{n}. {text}" for n, text in enumerate(REFERENCES[20:26], 1)]
    front = typeset((60, 100, 11, "In this series:"), *listed(series, 124))
    body = typeset((60, 75, 16, "1 Introduction"), *prose())
    back = typeset((60, 100, 16, "References"), *listed(REFERENCES[:12], 130))
    assert [entry.text for entry in find(drawn(front, body, back)).entries] == REFERENCES[:12]


@pytest.mark.parametrize("numbered", [True, False])
@pytest.mark.parametrize("heading", ["Publikationen des Instituts", "Other titles in this series"])
def test_a_catalogue_at_the_back_hides_no_work_of_the_notes(heading, numbered):
    notes = [
        (60, 700, 9, "^1", " See Nia Okoro, ", "*Salt Roads*", " (Leeds: Quill, 1998), p. 12."),
        (60, 711, 9, "^2", " Olaf Vesk, ", "*Ice Ferries*", " (York: Aire, 2004), p. 9."),
    ]
    series = [f"{15 - n} " * numbered + text for n, text in enumerate(REFERENCES[20:26])]
    back = typeset((60, 60, 14, heading), (60, 90, 12, "Studies"), *listed(series, 110))
    items = ff.parse_references(drawn(typeset(*prose(1, 2), *notes), typeset(*prose()), back))
    titles = [item["title"] for item in items]
    assert (titles if numbered else titles[-2:]) == ["Salt Roads", "Ice Ferries"]


def test_how_to_cite_the_paper_itself_is_no_reference():
    lines = [PROSE, "References", *REFERENCES[:6], f"Cite this article as: {REFERENCES[9]}"]
    assert [entry.text for entry in find("\n\n".join(lines)).entries] == REFERENCES[:6]


def test_endnotes_are_notes():
    notes = [f"{n}. See {text}" for n, text in enumerate(REFERENCES[:4], 1)] + ["5. Ibid., 12."]
    found = find("\n\n".join([PROSE, PROSE, "Notes", *notes]))
    assert found.entries == []
    assert [f"{note.meta['number']}. {note.text}" for note in found.notes] == notes


def test_italics_follow_the_text_past_its_number_and_a_mended_hyphen():
    lines = [(60, 100, 12, "References")]
    for n in range(1, 5):
        opening = f"[{n}] Vesk, O. (200{n}). Tolls and tides on the lower Orvan and its ferries. "
        lines.append((60, 100 + 24 * n, 10, opening, "*Journal of Trans-*"))
        lines.append((75, 112 + 24 * n, 10, "*port Memory*", f", {n}, 1–9."))
    [listed] = find(drawn(typeset(*lines))).listed
    italics = [listed.text[start:end].rstrip(",") for start, end in listed.layout.ranges("italic")]
    assert italics == ["Journal of Transport Memory"] * 4


@pytest.mark.parametrize(
    ("text", "works"),
    [
        (
            "(4) For reviews, see: (a) Okoro, N.; Vesk, O. Org. Lett. 2012, 14, 7572. (b) Amrani,\n"
            "T.; Bell, A. J. Org. Chem. 2013, 78, 302.\n"
            "(5) Bell, A.; Roe, J. Org. Lett. 2015, 17, 12.",
            [
                ("4", "Okoro, N.; Vesk, O. Org. Lett. 2012, 14, 7572."),
                ("4", "Amrani, T.; Bell, A. J. Org. Chem. 2013, 78, 302."),
                ("5", "Bell, A.; Roe, J. Org. Lett. 2015, 17, 12."),
            ],
        ),
        (
            "[1] N. Okoro, Phys. Rev. B 59, 15990 (1999); "
            "O. Vesk and A. Bell, Surf. Sci. 3, 2 (1995).\n"
            "[2] T. Amrani, Phys. Rev. Lett. 81, 2819 (1998).",
            [
                ("1", "N. Okoro, Phys. Rev. B 59, 15990 (1999)"),
                ("1", "O. Vesk and A. Bell, Surf. Sci. 3, 2 (1995)."),
                ("2", "T. Amrani, Phys. Rev. Lett. 81, 2819 (1998)."),
            ],
        ),
    ],
    ids=["letters", "semicolons"],
)
def test_several_works_under_one_number_are_several_entries(text, works):
    assert [(entry.label, entry.text) for entry in find(text).entries] == works


def test_names_that_are_repeated_by_a_blank_get_a_dash():
    text = (
        "Bell, A. (2003). Tolls and housing. Leeds: Quill.\n"
        "      (2005). Ferry earnings and hours. York: Gate.\n"
        "Vesk, O. (2016). Ferry fees. Upland Review, 3(1), 1–9."
    )
    second = find(text).entries[1]
    assert second.source == "(2005). Ferry earnings and hours. York: Gate."
    assert second.text == f"——— {second.source}"


def test_an_index_is_no_list():
    names = [text.split(", &")[0] for text in REFERENCES]
    index = [f"{name}, {3 * at + 1}, {7 * at + 9}–{7 * at + 12}" for at, name in enumerate(names)]
    assert find(paper([], heading=None, after=["Index of names", *index])).entries == []
    found = find(paper(REFERENCES, after=["Index of names", *index]))
    assert [entry.text for entry in found.entries] == REFERENCES


@pytest.mark.parametrize(
    ("string", "label", "text"),
    [
        ("[12]  Vesk O. Tolls. [PubMed]", "12", "Vesk O. Tolls."),
        ("3M Company. Tapes. 2001.", "", "3M Company. Tapes. 2001."),
        ("1984. Orvan Press.", "", "1984. Orvan Press."),
        ("", "", ""),
    ],
)
def test_one_given_reference_loses_only_its_marker(string, label, text):
    entry = entry_of(string)
    assert (entry.source, entry.label, entry.text) == (string, label, text)


def test_segments_cover_every_visible_character_once():
    text = (
        "References: 1. Vesk, O. 2001. 2. Bell, A. (1999); B. Roe (a) One. (b) Two.\n\n  \f\n x\t"
    )
    tokens = line_segments(text)
    segments = [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    assert segments == [
        *("References:", "1. Vesk, O. 2001.", "2. Bell, A. (1999);"),
        *("B. Roe (a) One.", "(b) Two.", "x"),
    ]


def saved(document, folder):
    path = folder / "lines.jsonl"
    path.write_text(json.dumps(document.to_dict()) + "\n", encoding="utf-8")
    return list(ff.read(path))


def test_saved_lines_keep_their_layout(tmp_path):
    lines = labelled_lines(paper(REFERENCES[:9], hanging=0, between=4))
    (document,) = saved(lines, tmp_path)
    finder = ff.load("finder")
    assert finder.tag(document).spans == lines.spans
    bare = finder.lattice(replace(document, layout=None))
    assert (finder.lattice(document).scores != bare.scores).any()
    with pytest.raises(ff.FarfieldError, match="layout is not that of its text"):
        replace(document, spans=(), text=document.text[40:])


def test_a_corrected_document_teaches_the_finder(tmp_path):
    def report(own, cited):
        return "\n\n".join([PROSE, "References", *cited, "Further reading", *own])

    lines = labelled_lines(report(REFERENCES[:6], REFERENCES[6:12]))
    unwanted = lines.text.index("Further reading")
    spans = [span if span.start < unwanted else replace(span, label="body") for span in lines.spans]
    taught = ff.train(saved(replace(lines, spans=tuple(spans)), tmp_path), start="finder")
    another = report(REFERENCES[12:18], REFERENCES[18:24])
    assert len(find(another).entries) == 12
    assert [entry.text for entry in find(another, finder=taught).entries] == REFERENCES[18:24]


def test_a_finder_is_trained_from_nothing_and_saved(tmp_path):
    def text(first):
        listed = [
            textwrap.fill(each, 70, subsequent_indent="  ") for each in REFERENCES[first:][:4]
        ]
        return "\n".join([textwrap.fill(PROSE, 70), "", "References", *listed])

    documents = [labelled_lines(text(first)) for first in range(0, 32, 4)]
    ff.train(documents, "finder", threads=1).save(tmp_path / "own.ff")
    entries = find(text(32), finder=tmp_path / "own.ff").entries
    assert [entry.text for entry in entries] == REFERENCES[32:]


def test_a_model_of_another_task_is_refused():
    with pytest.raises(ff.FarfieldError, match="does not find references"):
        find(REFERENCES[0], finder="notes")


def test_a_pipeline_that_is_given_as_the_finder_lends_its_own():
    entries = find("\n".join(["References", *REFERENCES[:4]]), finder="references").entries
    assert [entry.text for entry in entries] == REFERENCES[:4]


def test_parsing_leaves_no_batch_for_the_cycle_collector():
    gc.collect()
    gc.disable()
    try:
        before = sum(type(each) is Batch for each in gc.get_objects())
        ff.parse_references("\n".join(REFERENCES[:5]))
        assert sum(type(each) is Batch for each in gc.get_objects()) == before
    finally:
        gc.enable()
