"""Libraries as input. pybtex and rispy, which the product does not use, read what it writes."""

import io
import json
from pathlib import Path

import pytest
import rispy
from pybtex.database import parse_string

import farfield as ff
from farfield.tasks.references.library.merging import merged
from farfield.tasks.references.library.readers import read_library

CASES = Path(__file__).with_name("cases")
BIB, RIS = ((CASES / name).read_text("utf-8") for name in ("own.bib", "own.ris"))


def cleaned(text, to):
    return ff.format_references(merged([("own", ff.parse_references(text))], within=True), to)


def entries(text):
    found = parse_string(text, "bibtex").entries
    return {key: (x.type, dict(x.fields), dict(x.persons)) for key, x in found.items()}


def test_bibtex_is_read_as_it_prints():
    tam, quill, again, _ = ff.parse_references(CASES / "own.bib")
    del tam["custom"]
    assert tam == {
        "id": "O'Tam:2004-1",
        "type": "article-journal",
        "author": [
            {"family": "Tám", "given": "R."},
            {
                "family": "Berg",
                "given": "Hans",
                "non-dropping-particle": "van der",
                "suffix": "Jr.",
            },
            {"literal": "others"},
        ],
        "title": "Silt in the Orvan locks: α-waves & 50% of tolls",
        "container-title": "Journal of Harbours",
        "issued": {"date-parts": [[2004, 4]]},
        "volume": "9",
        "page": "20-31",
    }
    assert quill["author"][1] == {"literal": "Harbour Board and Sons"}
    assert (quill["container-title"][:9], quill["issued"]) == (
        "Symposium",
        {"date-parts": [[2010]]},
    )
    assert (again["DOI"], again["issue"]) == ("10.5555/jh_9", "2")


def test_ris_is_read_with_other_programs_tags_and_without_its_last_line():
    tam, _, book = ff.parse_references(CASES / "own.ris")
    assert (tam["id"], tam["container-title"], tam["page"]) == ("tam 2004", "J. Harb.", "20-31")
    assert tam["abstract"] == "Locks silt up. Tolls pay for dredging."
    assert (tam["issued"], book["ISBN"]) == ({"date-parts": [[2004, 4]]}, "978-0-00-000000-2")


def test_a_suffix_comes_back_from_ris():
    author = [{"family": "Vesk", "given": "O.", "suffix": "Jr."}]
    text = ff.format_references([{"id": "a", "type": "book", "author": author}], "ris")
    assert ff.parse_references(text)[0]["author"] == author


@pytest.mark.parametrize("text", [BIB, RIS], ids=["bibtex", "ris"])
def test_a_file_is_read_however_it_was_saved(text):
    expected = ff.parse_references(text)
    for data in text.replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16"):
        assert ff.parse_references(data) == expected


def test_bibtex_comes_back_as_it_was_even_by_way_of_csl():
    by_csl = ff.parse_references(ff.format_references(ff.parse_references(BIB)))
    written = ff.format_references(by_csl, "bibtex")
    assert entries(written) == entries(BIB)
    for part in "= jh,", r"\noop", "% Encoding", "%@book{dropped", "jabref-meta":
        assert part in written


def test_comments_inside_an_entry_are_kept_beside_it():
    text = "@book{a,\n % unread\n title = {50% off},\n % year = 1999,\n year = 2004 % or = 2005\n}"
    [item] = ff.parse_references(text)
    assert (item["title"], item["issued"]) == ("50% off", {"date-parts": [[2004]]})
    before, _, entry = ff.format_references([item], "bibtex").partition("@")
    assert before.split("\n\n") == ["% unread", "% year = 1999", "% or = 2005", ""]
    assert entries("@" + entry)["a"][1] == {"title": "50% off", "year": "2004"}


def test_tex_that_pylatexenc_would_drop_is_text():
    [item] = ff.parse_references(r"@misc{a, title={\LaTeX{} \mbox{in} \href{http://a.b}{locks}}}")
    assert item["title"] == "LaTeX in locks"


@pytest.mark.parametrize(
    "tex", [r"\url{http://a.edu/~tam/x--y}", "http://a.edu/~tam/x--y", r"http://a.edu/\~{}tam/x--y"]
)
def test_an_address_in_a_note_keeps_its_tilde_and_its_hyphens(tex):
    [item] = ff.parse_references(f"@misc{{a, title={{Locks}}, note={{At~{tex}, 3--4}}}}")
    assert item["note"] == "At http://a.edu/~tam/x--y, 3–4"


@pytest.mark.parametrize("to", ["csl", "bibtex", "ris", "csv", "jats", "tei", "zotero"])
@pytest.mark.parametrize(
    "text", ["@book{a, title={Locks}, year={in press}}", "TY  - BOOK\nTI  - Locks\nPY  - in press"]
)
def test_a_date_in_words_reaches_every_format_once(text, to):
    written = ff.format_references(ff.parse_references(text), to)
    if to in ("csl", "zotero"):
        assert json.loads(written)[0]["issued"] == {"literal": "in press"}
    else:
        assert written.count("in press") == 1


def test_another_programs_custom_values_are_kept():
    item = {"id": "a", "type": "book", "title": "Locks", "custom": {"key": "X9", "files": 2}}
    [written] = json.loads(cleaned(json.dumps([item]), "csl"))
    assert (written["custom"]["own-key"], written["custom"]["own-files"]) == ("X9", 2)


def test_a_list_is_not_taken_for_a_library():
    assert read_library("@harbour (2020). Tolls are up [Tweet].", "list.txt") is None
    assert len(ff.parse_references(["@book{a, title={Salt}}", "Tam L. Locks. 2004."])) == 2


def test_a_change_to_an_item_is_written():
    items = ff.parse_references(BIB)
    items[0]["volume"] = "10"
    del items[0]["page"]
    _, fields, _ = entries(ff.format_references(items, "bibtex"))["O'Tam:2004-1"]
    assert (fields["volume"], fields["readstatus"], "pages" in fields) == ("10", "skimmed", False)


def test_joined_bibtex_entries_lose_nothing():
    written = cleaned(BIB, "bibtex")
    library = entries(written)
    assert [key for key in library if key != "dropped"] == ["O'Tam:2004-1", "quill10", "osdi10"]
    _, fields, people = library["O'Tam:2004-1"]
    assert [name.first_names for name in people["author"]] == [["Rui"], ["Hans"], ["Ngozi"]]
    assert (fields["ids"], fields["doi"], fields["number"]) == ("tam04", r"10.5555/jh\_9", "2")
    assert fields["Title"].startswith("Silt in the {Orvan} locks: $\\alpha$")
    assert (fields["file"], fields["file-2"]) == (
        ":papers/tam_2004.pdf:PDF",
        ":inbox/scan 7.pdf:PDF",
    )
    assert (fields["readstatus"], fields["keywords"]) == ("skimmed", "silt, locks")
    assert "citedin" not in fields and written.rstrip().endswith("databaseType:bibtex;}")
    assert cleaned(written, "bibtex") == written


def test_joined_ris_records_lose_nothing():
    tam, book = rispy.load(io.StringIO(cleaned(RIS, "ris")))
    assert (tam["id"], tam["authors"]) == ("tam 2004", ["Tám, Rui", "Okoro, Ngozi"])
    assert (tam["secondary_title"], tam["doi"]) == ("Journal of Harbours", "10.5555/jh9")
    assert sorted(tam["keywords"]) == ["silt", "tolls"]
    assert "shelf 4" in str(tam) and "shelf 12" in str(tam) and "Tolls pay" in tam["abstract"]
    assert book["title"] == "Salt roads of the interior"


@pytest.mark.parametrize("to", ["csl", "bibtex", "ris", "zotero"])
def test_unknown_fields_reach_every_format_of_a_library(to):
    item = {
        "id": 7,
        "type": "book",
        "title": "Locks",
        "call-number": "QH 41",
        "abstract": "On weirs",
    }
    for text, parts in [
        (BIB, ["skimmed", "scan 7.pdf", "tam04"]),
        (RIS, ["shelf 4", "shelf 12", "Tolls pay"]),
        (json.dumps([item]), ["QH 41", "On weirs"]),
    ]:
        written = cleaned(text, to)
        assert [part for part in parts if part not in written] == []


def test_two_works_with_one_key_are_both_kept(caplog):
    twice = "@book{a, title={Locks and weirs}, year=2004}\n@book{a, title={Salt roads}, title={x}}"
    assert [item["id"] for item in json.loads(cleaned(twice, "csl"))] == ["a", "a-2"]
    assert "two works have the key a" in caplog.text


def test_an_entry_that_others_refer_to_is_not_joined():
    copy = BIB.replace("@proceedings{osdi10", "@proceedings{copy").split("\n\n")[-2]
    library = {item["id"]: item for item in json.loads(cleaned(copy + "\n" + BIB, "csl"))}
    assert library["osdi10"]["custom"]["possible-repeats"] == ["copy"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "a.bib",
            "@book{a, title={Salt}}\n@book{b, title={Locks, year=2004}\n",
            "line 2: .*closed",
        ),
        ("a.bib", "@book{a, title={Salt}\n year={2004}}", "line 1, title: a comma is missing"),
        ("a.bib", "% nothing", "no BibTeX entries"),
        ("a.bib", "@string{a = {0123456789}}\n" + "@string{a = a # a}\n" * 30, "macros stand for"),
        ("a.ris", "TY  - BOOK\nER  - \nTI  - Salt", "line 3: found TI"),
        ("a.json", '[{"type": "book"', "not valid JSON"),
        ("a.json", '[{"text": "Salt"}]', "not CSL-JSON"),
        ("a.json", "[]", "no items"),
    ],
    ids=range(8),
)
def test_a_damaged_library_is_refused_with_the_place(name, text, message):
    with pytest.raises(ff.FarfieldError, match=f"{name}.*{message}"):
        ff.parse_references(text.encode(), name=name)


def twice(one, other):
    same = "author = {Tam, Rui}, title = {Silt in the locks of the north}, year = 2004"
    return f"@book{{one, {same}, {one}}}\n@book{{other, {same}, {other}}}"


def test_the_keys_that_a_join_takes_away_are_named(caplog):
    cleaned(twice("", ""), "bibtex")
    assert "change what cites them: other is one." in caplog.text


def test_joined_entries_have_all_their_keywords_and_every_path_and_note():
    one = "keywords = {silt, locks}, file = {annex.pdf}, note = {not read}"
    text = twice(one, "keywords = {Locks, tolls}, file = {a.pdf}, note = {read}")
    [(_, fields, _)] = entries(cleaned(text, "bibtex")).values()
    assert fields["keywords"].lower() == "locks, tolls, silt"
    assert {"annex.pdf", "a.pdf", "not read", "read"} <= {*fields.values()}


def test_a_bibtex_key_outranks_a_records_number_and_full_names_a_databases():
    ris = (
        "TY  - BOOK\nID  - 7\nAU  - TAM R\nTI  - Silt in the locks of the north\nPY  - 2004\nER  -"
    )
    bib = twice("", "").split("\n")[0]
    [item] = merged([("a.ris", ff.parse_references(ris)), ("b.bib", ff.parse_references(bib))])
    assert (item["id"], item["custom"]["keys"]) == ("one", ["7"])
    assert item["author"] == [{"family": "Tam", "given": "Rui"}]


def test_csl_keeps_its_citation_keys_its_bare_doi_and_its_italics():
    work = {"type": "book", "title": "<i>Salmo</i> and CO<sub>2</sub> in the locks"}
    one = {"id": "a", "citation-key": "tam", "DOI": "10.5555/a"}
    other = {"id": "b", "citation-key": "tamSalmo", "DOI": "https://doi.org/10.5555/A"}
    text = json.dumps([work | one, work | other])
    [item] = json.loads(cleaned(text, "csl"))
    assert one.items() <= item.items() and item["custom"]["keys"] == ["b", "tamSalmo"]
    assert r"\textit{Salmo} and CO\textsubscript{2} in" in cleaned(text, "bibtex")


@pytest.mark.parametrize(
    ("to", "expected"),
    [
        *((to, "Salmo trutta and CO2 if a<i") for to in ("ris", "csv")),
        *((to, "Salmo trutta and CO2 if a&lt;i") for to in ("crossref", "graphml", "html")),
        ("jats", "><italic>Salmo <bold>trutta</bold></italic> and CO<sub>2</sub> if a&lt;i&gt;<"),
        ("tei", '><hi rend="italic">Salmo <hi rend="bold">trutta</hi></hi> and CO<hi rend="sub'),
        ("bibtex", r"\textit{Salmo \textbf{trutta}} and {CO}\textsubscript{2} if a<i>"),
    ],
)
def test_the_tags_of_a_title_become_those_of_each_format(to, expected):
    title = '<i>Salmo <b>trutta</b></i> and <span class="nocase">CO</span><sub>2</sub> if a<i>'
    assert expected in cleaned(json.dumps([{"id": "a", "type": "book", "title": title}]), to)


def test_a_bare_identifier_takes_nothing_from_the_citation_that_it_joins():
    bare = {"id": "a", "type": "webpage", "DOI": "10.5555/a"}
    full = bare | {"type": "article", "title": "Silt", "issued": {"date-parts": [[2004]]}}
    [item] = merged([("a", [bare]), ("b", [full])])
    assert full.items() <= item.items()
