import csv
import json
from pathlib import Path

import pytest

import farfield as ff
from farfield.pipeline import files

MARSH = "Marsh, D. (1999). Tides of the inner sea. Journal of Harbours, 4(2), 3-19."
VELD = "Veld, J. (2004). Silt and salt. Journal of Harbours, 9(1), 20-31."
VELD_AGAIN = "Veld, J. (2004). Locks in winter. Canal Review, 2(1), 1-9."


def write(name, *lines, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join(lines) + "\n", encoding)


@pytest.fixture
def papers(farfield):
    write("papers/a.txt", MARSH, VELD)
    write("papers/b.txt", VELD_AGAIN, MARSH + " https://doi.org/10.5555/tides")


def test_the_format_follows_the_option_or_the_suffix(farfield):
    write("list.txt", MARSH, VELD)
    items = json.loads(farfield("references", "list.txt").out)
    assert [item["author"][0]["family"] for item in items] == ["Marsh", "Veld"]
    assert farfield("references", "list.txt", "--to", "ris", "--local").out.count("ER  -") == 2
    for name, sign in {"a.bib": "@article{", "a.tei.xml": "<biblStruct", "a.nxml": "<ref "}.items():
        farfield("references", "list.txt", "-o", name)
        assert Path(name).read_text().count(sign) == 2
    refusal = farfield("references", "list.txt", "-o", "refs.xml", status=1).err
    assert "crossref, jats or tei" in refusal and not Path("refs.xml").exists()
    assert "written as csl" in farfield("references", "list.txt", "-o", "refs.out").err
    refusal = farfield("references", "list.txt", "-o", "refs.xlsx", status=1).err
    assert "no .xlsx format" in refusal and ".csv" in refusal and not Path("refs.xlsx").exists()


def test_a_read_only_file_is_not_replaced(farfield):
    write("list.txt", MARSH)
    Path("refs.bib").write_text("mine")
    Path("refs.bib").chmod(0o444)
    assert "read-only" in farfield("references", "list.txt", "-o", "refs.bib", status=1).err
    with pytest.raises(ff.FarfieldError, match="read-only"):
        ff.write([], "refs.bib", format="jsonl")
    assert Path("refs.bib").read_text() == "mine"


def test_a_folder_becomes_one_library(farfield, papers):
    items = json.loads(farfield("references", "papers").out)
    assert {item["id"]: [Path(f).name for f in item["custom"]["files"]] for item in items} == {
        "marsh1999": ["a.txt", "b.txt"],
        "veld2004": ["a.txt"],
        "veld2004-2": ["b.txt"],
    }
    assert items[0]["DOI"] == "10.5555/tides"


def test_the_lists_can_be_kept_apart(farfield, papers):
    items = json.loads(farfield("references", "papers", "--per-file").out)
    assert [item["id"] for item in items] == ["marsh1999", "veld2004", "veld2004-2", "marsh1999-2"]
    Path("out").mkdir()
    farfield("references", "papers", "--per-file", "-o", "out", "--to", "bibtex")
    assert {p.name: p.read_text().count("@article") for p in Path("out").iterdir()} == {
        "a.bib": 2,
        "b.bib": 2,
    }


def test_a_bad_file_stops_the_run_or_is_skipped(farfield, papers, monkeypatch):
    Path("papers/broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    stopped = farfield("references", "papers", status=1)
    assert stopped.out == "" and "broken.pdf" in stopped.err and "--skip-bad" in stopped.err
    # Even with one thread no file is read in the command's own process, which it could crash.
    monkeypatch.delattr(files.Extraction, "results")
    skipped = farfield("references", "papers", "--skip-bad")
    assert "broken.pdf" in skipped.err and len(json.loads(skipped.out)) == 3


@pytest.mark.extras
@pytest.mark.parametrize("options", ["--threads 2", "--cluster local"])
def test_other_processes_give_the_same_library_and_the_same_warnings(farfield, papers, options):
    write("papers/c.pdf", "%PDF-1.4 cut short")
    alone, spread = (
        farfield("references", "papers", "--skip-bad", "--threads", 1),
        farfield("references", "papers", "--skip-bad", *options.split()),
    )
    assert spread.out == alone.out
    assert spread.err.count("warning: skipped papers/c.pdf") == 1


def test_each_line_gives_one_item(farfield, monkeypatch):
    monkeypatch.setattr(files, "ROWS_A_TASK", 2)
    lines = [MARSH, "", VELD, "  ", MARSH]
    write("lines.txt", *lines)
    items = json.loads(farfield("references", "lines.txt", "--each-line").out)
    assert [item["custom"]["source"] for item in items] == lines
    assert len({item["id"] for item in items}) == len(lines)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_comes_back_with_new_columns(farfield, monkeypatch, delimiter):
    monkeypatch.setattr(files, "ROWS_A_TASK", 3)
    rows = [["1", MARSH], ["=2", ""], [], ["4", VELD.replace(" Journal", "\nJournal")]]
    with Path("in.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(
            [["Export"], ["id", "Reference"], *rows, []]
        )
    farfield("references", "in.csv", "--column", "reference", "-o", "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert next(csv.reader(file, delimiter=delimiter)) == ["Export"]
        back = list(csv.DictReader(file, delimiter=delimiter))
    assert [(row["id"], row["year"]) for row in back] == [
        ("1", "1999"),
        ("'=2", ""),
        ("", ""),
        ("4", "2004"),
    ]
    assert (back[3]["Reference"], back[3]["parsed-id"]) == (rows[3][1], "veld2004")


def test_a_table_of_one_column_need_not_quote_its_commas(farfield):
    write("in.csv", "reference", MARSH, f'"{VELD}"')
    items = json.loads(farfield("references", "in.csv", "--column", "reference").out)
    assert [item["custom"]["source"] for item in items] == [MARSH, VELD]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["id,text", "1,a"], "no column named 'ref': its first row has id, text"),
        (["id,ref", "1,a", f"2,{MARSH}"], "line 3: found 5 cells"),
        (["id,ref", '1,"never closed', "2,b"], "line 2: this row is not valid CSV"),
    ],
)
def test_a_table_whose_rows_are_in_doubt_is_refused(farfield, lines, message):
    write("in.csv", *lines)
    printed = farfield("references", "in.csv", "--column", "ref", status=1)
    assert message in printed.err and printed.out == ""


@pytest.mark.parametrize(
    ("name", "lines", "message"),
    [
        ("a.bbl", [r"\entry{a}{book}{}", r"\field{title}{Locks}"], "biblatex"),
        ("a.csv", [MARSH, VELD], "--column"),
        ("a.txt", ["id;reference", f"1;{MARSH}", f"2;{VELD}"], "--column"),
        ("a.txt", [f'{n},"{line}"' for n, line in enumerate([MARSH, VELD])], "--column"),
        ("a.enw", ["%0 Journal Article", "%A Marsh, D."], "EndNote"),
    ],
)
def test_what_is_not_a_list_is_refused_by_name(farfield, name, lines, message):
    write(name, *lines)
    assert message in farfield("references", name, status=1).err


def test_a_list_in_another_encoding(farfield):
    line = "Иванов И. И. Приливы и отливы. М.: Наука, 1999. 200 с."
    write("list.txt", line, encoding="cp1251")
    for options in [], ["--each-line"]:
        [item] = json.loads(
            farfield("references", "list.txt", "--encoding", "cp1251", *options).out
        )
        assert item["custom"]["source"] == line


def test_the_finders_labels_can_be_written_out_and_its_model_replaced(farfield, papers, model):
    farfield("references", "papers", "--lines", "-o", "lines.jsonl")
    assert [span.text for span in next(ff.read("lines.jsonl")).spans] == [MARSH, VELD]
    assert "model" in farfield("references", "papers/a.txt", "--finder", model, status=1).err


def test_merge_joins_the_repeats_of_rows_and_of_one_library(farfield):
    write("rows.txt", MARSH, "", VELD, MARSH.upper())
    items = json.loads(farfield("references", "rows.txt", "--each-line", "--merge").out)
    assert [[x["row"] for x in item["custom"]["citations"]] for item in items] == [[1, 4], [3]]
    assert items[0]["title"] == "Tides of the inner sea"
    entry = "@book{%s, author={Veld, J.}, title={Silt and salt}, year=2004, publisher={Aire}}"
    write("own.bib", entry % "one", entry % "other")
    assert farfield("references", "own.bib", "--to", "bibtex").out.count("@book") == 2
    assert "ids = {other}" in farfield("references", "own.bib", "--merge", "--to", "bibtex").out
    assert "--per-file" in farfield("references", "own.bib", "--merge", "--per-file", status=2).err


def test_the_graph_of_a_folder(farfield, papers):
    farfield("references", "papers", "-o", "graph.graphml")
    assert Path("graph.graphml").read_text("utf-8").count("<edge ") == 4
    assert "b.txt" in farfield("references", "papers", "--to", "html").out
