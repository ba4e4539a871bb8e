import json
from pathlib import Path


def people(*names):
    Path("cvs").mkdir()
    for name in names:
        Path("cvs", f"{name}.txt").write_text(f"{name.title()} Quill\n{name}@example.org\n")


def test_a_folder_gives_a_line_for_each_file_with_its_name_and_confidence(farfield):
    people("ann", "zoe")
    lines = list(map(json.loads, farfield("resume", "cvs").out.splitlines()))
    assert [(Path(x["meta"]["file"]).name, x["basics"]["email"]) for x in lines] == [
        ("ann.txt", "ann@example.org"),
        ("zoe.txt", "zoe@example.org"),
    ]
    assert all(0 < x["meta"]["confidence"] <= 1 for x in lines)


def test_a_bad_file_stops_the_run_unless_it_is_to_be_skipped(farfield):
    people("ann", "zoe")
    Path("cvs/books.bib").write_text("@book{lee, title = {Nightingale, 1820–1910}}", "utf-8")
    assert "--skip-bad" in farfield("resume", "cvs", "-o", "all.jsonl", status=1).err
    assert not Path("all.jsonl").exists()
    printed = farfield("resume", "cvs", "--skip-bad")
    assert len(printed.out.splitlines()) == 2
    assert "books.bib" in printed.err
