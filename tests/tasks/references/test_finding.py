import io
import textwrap
from pathlib import Path

import docx
import pytest
from support.finding import find
from support.papers import PROSE, REFERENCES, drawn, paper

import farfield as ff
from farfield import FarfieldError
from farfield.layout.joining import Joiner


def found(source):
    return [entry.text for entry in find(source).entries]


def fill(text, first="", rest=""):
    return textwrap.fill(text, 60, initial_indent=first, subsequent_indent=rest)


LAYOUTS = {
    "one a line": lambda text: text,
    "blank lines": lambda text: fill(text) + "\n",
    "hanging": lambda text: fill(text, rest="    "),
    "first line indented": lambda text: fill(text, first="\t"),
    "no cue": fill,
    "no cue, double spaced": lambda text: fill(text).replace("\n", "\n\n") + "\n",
    "bullets": lambda text: fill(text, first="- "),
}


@pytest.mark.parametrize("count", [1, 2, 36])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_pasted_list_is_cut_into_its_references(layout, count):
    assert found("\n".join(map(LAYOUTS[layout], REFERENCES[:count]))) == REFERENCES[:count]


@pytest.mark.parametrize("form", ["[{}] ", "{}. ", "{}.\t", "{}) ", "({}) ", "{} ", "{}", "[{}]\n"])
@pytest.mark.parametrize("first", [1, 98])
def test_numbers_are_taken_off_and_kept(form, first):
    text = "\n".join(form.format(n) + fill(each) for n, each in enumerate(REFERENCES, first))
    assert [(entry.label, entry.text) for entry in find(text).entries] == [
        (str(number), each) for number, each in enumerate(REFERENCES, first)
    ]


def test_numbers_may_skip_restart_or_run_on_in_one_paragraph():
    some = REFERENCES[:6]
    for numbers, between in [((4, 17, 9, 30, 2, 55), "\n"), ((1, 2, 3, 4, 1, 2), "\n")]:
        assert found(between.join(map("[{}] {}".format, numbers, some))) == some
    assert found(" ".join(map("[{}] {}".format, range(1, 7), some))) == some


def test_a_page_number_at_the_start_of_a_line_is_not_the_next_reference():
    text = "1. Vesk O. Tolls. J Transp Mem. 2004;3:1–\n2.\n2. Okoro N. Salt. Leeds: Gate; 2001."
    assert found(text) == [
        "Vesk O. Tolls. J Transp Mem. 2004;3:1–2.",
        "Okoro N. Salt. Leeds: Gate; 2001.",
    ]


def test_a_lists_own_title_is_no_reference():
    assert found("\n\n".join(["My reading for March", *REFERENCES[:3]])) == REFERENCES[:3]


def test_keys_are_labels():
    entries = find(f"[AB90] {fill(REFERENCES[0])}\n[ADQ+91] {fill(REFERENCES[1])}").entries
    assert [(e.label, e.text) for e in entries] == [
        ("AB90", REFERENCES[0]),
        ("ADQ+91", REFERENCES[1]),
    ]


def test_a_manuscripts_line_numbers_are_dropped():
    lines = "\n".join(map(fill, REFERENCES)).split("\n")
    assert found("\n".join(f"{n} {line}" for n, line in enumerate(lines, 412))) == REFERENCES


def test_heads_and_feet_around_form_feeds_are_dropped():
    lines = "\n".join(fill(text, rest="  ") for text in REFERENCES).split("\n")
    pages = ["\n".join(lines[at : at + 25]) for at in range(0, len(lines), 25)]
    text = "\f".join(f"Marsh et al.\n\n{page}\n\n{n}\n" for n, page in enumerate(pages, 7))
    assert found(text) == REFERENCES


@pytest.mark.parametrize(
    "heading", ["References", "## 7. Works Cited", "LITERATURVERZEICHNIS", "Références", "参考文献"]
)
def test_the_list_is_found_in_a_papers_text(heading):
    parts = ["Contents", "References ..... 9", PROSE, heading, *REFERENCES, "Appendix A", PROSE]
    assert found("\n\n".join(parts)) == REFERENCES


def test_a_title_that_wraps_before_the_word_literature_is_no_heading():
    wrapped = [
        "Vesk, O. (2004). “A Review of the\n  Literature.”\n  Salt Review, 3, 7–9.",
        "Vesk, O. (2005). Another Review of the\n  Literature. Salt Review, 4(2), 17–19.",
    ]
    text = "\n".join([PROSE, "", "References: " + REFERENCES[0], *wrapped])
    assert found(text) == [REFERENCES[0], *(" ".join(each.split()) for each in wrapped)]


def test_a_first_list_without_a_heading_is_found_from_the_numbers_of_the_second():
    listed = [f"{number}. {text}" for number, text in enumerate(REFERENCES, 1)]
    parts = [PROSE, *listed[:20], "Methods", PROSE, PROSE, "References", *listed[20:]]
    assert found("\n\n".join(parts)) == REFERENCES


@pytest.mark.parametrize(
    "after",
    [
        "Dana A. Marsh received the B.S. degree from Northmere University in 1995.",
        "D. A. Marsh, Northmere University, York, 1995–2004.",
    ],
)
def test_what_follows_the_last_reference_is_not_part_of_it(after):
    listed = [f"[{n}] Vesk, O. Tolls. Salt Review 3, {n}–19 (200{n})." for n in range(1, 7)]
    page = [(50, 100 + 12 * at, text) for at, text in enumerate(["References", *listed, "", after])]
    assert [entry.source for entry in find(drawn(page)).entries] == listed


def test_every_chapters_list_is_read():
    parts = [
        PROSE,
        "References",
        *REFERENCES[:9],
        "Chapter 2",
        PROSE,
        "References",
        *REFERENCES[9:],
    ]
    assert found("\n\n".join(parts)) == REFERENCES


@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"columns": 2, "table_at": 11},
        {"columns": 3, "after": ["Acknowledgements", PROSE]},
        {"columns": 2, "heading": None, "after": ["Proofs", PROSE]},
        {"columns": 2, "hanging": 0, "between": 4},
        {"columns": 2, "hanging": 0},
        {"columns": 3, "number": "{}. ", "heading": None, "table_at": 20},
        {"number": "{} ", "line_numbers": True},
        {"hanging": -12, "line_numbers": True},
    ],
    ids="-".join,
)
def test_the_list_is_found_in_a_pdf(layout):
    layout = dict(layout)
    number = layout.pop("number", "")
    listed = [number.format(n) + text for n, text in enumerate(REFERENCES, 1)]
    assert found(paper(listed, **layout)) == REFERENCES


@pytest.mark.parametrize("style", [None, "List Number", "table"])
def test_the_list_is_found_in_a_docx(style):
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph(PROSE)
    document.add_heading("Bibliography")
    table = document.add_table(0, 2)
    for number, text in enumerate(REFERENCES[:8], 1):
        if style == "table":
            label, reference = table.add_row().cells
            label.text, reference.text = f"[{number}]", text
        else:
            document.add_paragraph(text, style)
    document.add_heading("Interview guide")
    document.add_paragraph(PROSE)
    document.save(file)
    assert found(file.getvalue()) == REFERENCES[:8]


@pytest.mark.parametrize(
    ("rows", "joined"),
    [
        ("On trans-|port", "On transport"),
        ("On trans\u00ad|port", "On transport"),
        ("Duarte-|Quell", "Duarte-Quell"),
        ("Salt-|laden air and salt-laden soil", "Salt-laden air and salt-laden soil"),
        ("self-|esteem", "self-esteem"),
        ("high-|lights and short-|comings", "highlights and shortcomings"),
        ("hands-|on and service-|minded", "hands-on and service-minded"),
        ("ann@|example.org, example.com/in/ann-|lee", "ann@example.org, example.com/in/ann-lee"),
        ("Berufs-|und Arbeitswelt", "Berufs- und Arbeitswelt"),
        ("pp. 12–|19.", "pp. 12–19."),
        ("https://example.org/a-|b/c", "https://example.org/a-b/c"),
        ("https://|example.|org/x", "https://example.org/x"),
        ("doi:10.|5555/jtm.|2016.04", "doi:10.5555/jtm.2016.04"),
        ("https://example.org/a.|Accessed 2020.", "https://example.org/a. Accessed 2020."),
        ("https://example.org/|(accessed 2020)", "https://example.org/ (accessed 2020)"),
        ("url: http : / / example . org / a (seen)", "url: http://example.org/a (seen)"),
        ("http://example.org/la- revanche. html In", "http://example.org/la-revanche.html In"),
        ("https:// doi. org/ 10. 5555/ s1- 2. In", "https://doi.org/10.5555/s1-2. In"),
    ],
)
def test_broken_words_and_addresses_are_mended(rows, joined):
    assert Joiner(rows.split("|")).join(rows.split("|")) == joined


def test_link_buttons_are_kept_from_the_tagger_but_stay_in_the_source():
    (entry,) = find(f"{REFERENCES[0]} [CrossRef] [PubMed]").entries
    assert (entry.text, entry.source) == (REFERENCES[0], f"{REFERENCES[0]} [CrossRef] [PubMed]")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (" \n", "is empty"),
        (PROSE, "no reference section"),
        (paper([], heading=None), "no reference section"),
        (paper([], after=["Appendix", PROSE]), "no reference section"),
        (drawn([]), "no text"),
        ("%0 Book\n%T Salt", "is an export from EndNote"),
        ("paper.pdf", "pass Path"),
        ("library.bib", "pass Path"),
        (Path("missing.pdf"), "cannot read missing.pdf"),
        (7, "not int"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_source_without_references_says_so(source, cause):
    with pytest.raises(FarfieldError, match=cause):
        ff.parse_references(source)


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "odd",
    [
        "Beowulf.",
        "Hale, J. (1999). What we did when the river rose. This is a report that was written for "
        "the council, and it was never published, but it is said that it can be read there.",
    ],
)
def test_one_odd_reference_among_whole_lines_stays_by_itself(odd, between):
    lines = ["Falk, R. (2008). River lives. Quill.", odd, "Eze, N. (2011). Boats. Leeds: Quill."]
    lines.append("Roe, J. (2012). Mud. Upland Review, 3(1), 1–9.")
    assert found(between.join(lines)) == lines
