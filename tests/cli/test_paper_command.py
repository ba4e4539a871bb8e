import gzip
import json
import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/paper.pdf"


@pytest.fixture
def papers(farfield):
    Path("papers").mkdir()
    shutil.copy(EXAMPLE, "papers/a.pdf")
    Path("papers/b.txt").write_text("Locks and weirs\n\nLee Tam\n\nIntroduction\n\nThey leak.\n")


def test_a_folder_gets_a_file_for_each_paper(farfield, papers):
    Path("papers/c.pdf").write_bytes(b"%PDF-1.4 cut short")
    farfield("paper", "papers", "-o", "out", "--skip-bad", "--threads", "1")
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.tei.xml", "b.tei.xml"]
    assert 'target="#b4">Tam, 2004a<' in Path("out/a.tei.xml").read_text("utf-8")


def test_a_suffix_counts_before_gz_and_an_unknown_one_gets_a_warning(farfield, papers):
    farfield("paper", "papers/b.txt", "-o", "b.md.gz")
    assert gzip.decompress(Path("b.md.gz").read_bytes()).startswith(b"# Locks and weirs\n")
    farfield("paper", "papers/b.txt", "-o", "b.jsonl.gz")
    assert gzip.decompress(Path("b.jsonl.gz").read_bytes()).count(b"\n") == 1
    assert "b.out is written as tei" in farfield("paper", "papers/b.txt", "-o", "b.out").err


@pytest.mark.parametrize(
    ("command", "name"),
    [("paper", "b.docx"), ("resume", "b.csv.gz"), ("check", "b.PDF"), ("tag entities", "b.xlsx")],
)
def test_a_name_that_promises_another_format_is_refused(farfield, papers, command, name):
    assert "End the name in" in farfield(*command.split(), "papers/b.txt", "-o", name, status=1).err
    assert not Path(name).exists()


def test_the_suffix_chooses_the_format_and_several_papers_give_json_lines(farfield, papers):
    farfield("paper", "papers/b.txt", "-o", "b.md")
    assert Path("b.md").read_text().startswith("# Locks and weirs\n")
    farfield("paper", "papers", "-o", "all.jsonl", "--threads", "1")
    found = map(json.loads, Path("all.jsonl").read_text("utf-8").splitlines())
    assert [(x["file"], x["title"][:5]) for x in found] == [
        ("papers/a.pdf", "Tolls"),
        ("papers/b.txt", "Locks"),
    ]


def test_a_latex_project_is_one_paper(farfield):
    Path("draft").mkdir()
    Path("draft/macros.tex").write_text(r"\newcommand\river{Aire}")
    Path("draft/body.tex").write_text(r"\section{Introduction} The locks of the \river{} leak.")
    Path("draft/main.tex").write_text(
        r"\documentclass{article}\input{macros}\title{Locks and weirs}\author{Lee Tam}"
        r"\begin{document}\maketitle\input{body}\end{document}"
    )
    assert "body.tex, macros.tex" in farfield("paper", "draft", "-o", "out").err
    assert [path.name for path in Path("out").iterdir()] == ["main.tei.xml"]
    assert "the Aire leak" in farfield("paper", "draft").out
    Path("draft/notes.txt").write_text("To do.")
    assert "Name one" in farfield("check", "draft", status=2).err
