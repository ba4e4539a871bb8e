import pytest
from support.finding import find
from support.papers import PROSE, REFERENCES

import farfield as ff
from farfield.tasks.references.finding.constraints import required_labels
from farfield.tasks.references.finding.features import described, description

LABELS = {"r": "reference", "c": "reference-continued", "o": "other-work", "b": "body"}
LABELS |= {"h": "heading", "l": "list-heading", "n": "note", "m": "note-continued"}
LETTERS = {label: letter for letter, label in LABELS.items()}


def entry(number):
    return [f"{number}. Vesk O, Okoro N. Tolls and tides on the rivers", "of the north, 2004"]


def constrained(lines, letters):
    body = described(ff.Document("\n".join(lines)))
    found = [LABELS[letter] for letter in letters]
    assert len(body.tokens) == len(found)
    required = required_labels(description(body, body.tokens), found)
    return "".join(LETTERS[required.get(at, label)] for at, label in enumerate(found))


@pytest.mark.parametrize("found", ["rcrcrcoooooo", "rcrcbbbbrcrc", "bbbbrcrcrcrc", "rcrcccrcrcrc"])
def test_a_list_counts_up_without_a_gap(found):
    assert constrained([line for n in range(1, 7) for line in entry(n)], found) == "rc" * 6


def test_a_section_with_the_next_number_is_no_entry():
    lines = [*entry(1), *entry(2), *entry(3), "4. Appendix", "It was written in 2004"]
    assert constrained(lines, "rcrcrchb") == "rcrcrchb"
    assert constrained(lines, "rcrcrcbb") == "rcrcrcbb"


@pytest.mark.parametrize(
    ("citation", "last"), [("[4]", "r"), ("[2–5]", "r"), ("[1, 3]", "b"), ("(4)", "b")]
)
def test_an_undated_line_is_an_entry_if_the_text_cites_its_number(citation, last):
    prose = f"The ferries were slower than the roads {citation} in winter"
    lines = [prose, *entry(1), *entry(2), *entry(3), "4. Orvan Harbour Trust, tide tables online"]
    assert constrained(lines, "brcrcrcb") == f"brcrcrc{last}"


@pytest.mark.parametrize(("first", "label"), [(PROSE, "b"), (REFERENCES[0], "r")], ids="br")
def test_prose_above_the_heading_is_no_entry(first, label):
    assert constrained([first, "References", *entry(1)], "rlrc") == f"{label}lrc"


@pytest.mark.parametrize(("heading", "first"), [("In this series:", "oo"), ("Chapter one", "rc")])
def test_a_series_before_the_references_is_no_list(heading, first):
    lines = [heading, *entry(1), "References", *entry(1), *entry(2)]
    assert constrained(lines, "brclrcrc") == f"b{first}lrcrc"


@pytest.mark.parametrize(("heading", "last"), [("Studies", "hoo"), ("References", "lrc")])
def test_a_part_of_a_catalogue_is_no_list(heading, last):
    lines = ["Publications of the institute", *entry(7), *entry(4), heading, *entry(9)]
    assert constrained(lines, "hoooolrc") == f"hoooo{last}"


def test_publications_that_count_down_stay_where_there_are_no_notes():
    assert constrained(["Publications", *entry(3), *entry(2), *entry(1)], "lrcrcrc") == "lrcrcrc"


def test_a_wordy_entry_under_a_heading_of_its_own_stays():
    lines = ["Primary sources", PROSE, "Secondary sources", *entry(1)]
    assert constrained(lines, "lrlrc") == "lrlrc"


NAMED = "Vesk O. Tolls and tides. Salt Review, 2004"


@pytest.mark.parametrize(
    ("before", "found", "expected"),
    [
        (["A reference implementation of", NAMED, "Methods", PROSE], "lrhb", "lohb"),
        ([PROSE, "Comment on", NAMED, "Methods"], "bhrh", "bhoh"),
        ([PROSE, "Data sources", NAMED, "Funding"], "blrh", "blrh"),
        (["Chapter one", NAMED, NAMED, "Chapter two", PROSE], "hrrhb", "hrrhb"),
        (["Methods", PROSE, NAMED], "hbr", "hbr"),
    ],
)
def test_a_work_named_alone_before_the_list_is_no_entry(before, found, expected):
    assert constrained([*before, "References", *entry(1)], f"{found}lrc") == f"{expected}lrc"


@pytest.mark.parametrize(
    ("calls", "between", "expected"),
    [
        ("silt up.[1] Weirs[2] do not", [], "nmn"),
        ("silt up [1]. Weirs [2] do not", [], "rcr"),
        ("silt up.[1] Weirs do not", [], "rcr"),
        ("silt up.[1] Weirs[2] do not", ["Supplementary references"], "lrcr"),
    ],
)
def test_typed_notes_after_the_list_are_no_entries(calls, between, expected):
    notes = ["[1] Keepers told us so in 2004", "and in the spring", "[2] See Vesk, Tolls"]
    lines = [f"Locks {calls}", "References", *entry(1), *between, *notes]
    assert constrained(lines, f"blrc{'l' * len(between)}rcr") == f"blrc{expected}"


def test_a_second_list_that_counts_from_one_again_is_no_notes():
    entries = [f"[{n}] {NAMED}" for n in (1, 2, 3)]
    lines = ["Locks[1] and weirs[2] silt up.[3]", "References", *entries, *entries]
    assert constrained(lines, "blrrrrrr") == "blrrrrrr"


@pytest.mark.parametrize("number", ["", "{}. ", "[{}] "])
def test_pandocs_footnote_changes_no_item(number):
    entries = [number.format(n) + text for n, text in enumerate(REFERENCES[:5], 1)]
    text = "\n\n".join([f"{PROSE.strip()}[1]", "References", *entries])
    items = ff.parse_references(f"{text}\n\n[1] Keepers told us so in the spring.\n")
    assert [item["custom"]["source"] for item in items] == entries


@pytest.mark.parametrize(
    ("label", "kept"),
    [
        ("Vesk and Tam, 2004", False),
        ("Vesk et al., 2004a", False),
        ("Vesk 2004", False),
        ("VT04", True),
        ("RFC 2119", True),
        ("ISO-690", True),
    ],
)
def test_a_label_is_the_same_in_latex_as_in_print(label, kept):
    text = "Vesk, O. and Tam, L. (2004). Tolls and tides. RFC 2119, Aire Press."
    source = rf"\begin{{thebibliography}}{{}}\bibitem[{label}]{{a}} {text}\end{{thebibliography}}"
    [printed] = ff.parse_references(f"References\n\n[{label}] {text}\n")
    [typed] = ff.parse_references(source, format="latex")
    assert printed.get("citation-label") == typed.get("citation-label") == (label if kept else None)


def listed(numbers):
    entries = (f"{n}. {REFERENCES[n % len(REFERENCES)]}" for n in numbers)
    return "\n".join([PROSE, "", "References", *entries])


def test_numbers_that_count_up_into_the_years_are_numbers():
    for numbers in range(1495, 1506), range(1960, 2010), range(1501, 1509):
        assert [each.label for each in find(listed(numbers)).entries] == list(map(str, numbers))


def test_years_that_open_the_entries_are_no_numbers():
    dated = [f"{year}. Tolls and tides. Salt Review 12: 512-527." for year in range(2001, 2009)]
    entries = find("\n".join([PROSE, "", "References", *dated])).entries
    assert [(each.label, each.text) for each in entries] == [("", text) for text in dated]


@pytest.mark.parametrize("form", ["{}.", "{}", "({})"])
def test_such_numbers_are_told_by_the_years_on_later_lines(form):
    numbers = range(1990, 1998)
    lines = [f"{form.format(n)} Vesk O. Tolls and tides.\nSalt Rev. 2004;12:5-7." for n in numbers]
    items = ff.parse_references("\n".join(["References", *lines]))
    assert [item["citation-number"] for item in items] == list(map(str, numbers))
    assert {item["issued"]["date-parts"][0][0] for item in items} == {2004}


def test_years_with_two_works_each_are_no_numbers():
    dated = [
        f"{year}{letter}. Tolls and tides. Salt Review 12: 512-527."
        for year in range(2001, 2009)
        for letter in ("", "b")
    ]
    assert not any(each.label for each in find("\n".join(["References", *dated])).entries)


def test_a_gap_that_remains_is_reported(caplog):
    ff.parse_references(listed([1, 2, 3, 4]))
    assert not caplog.text
    assert len(ff.parse_references(listed([1, 2, 3, 5, 6, 7, 11, 12]))) == 8
    assert "no references numbered 4, 8-10" in caplog.text
    ff.parse_references(listed([3, 4, 5, 6]))
    assert "no references numbered 1-2." in caplog.text
