"""The extractor of docs/guides/extending.md: from Python, the command, a folder and the page."""

import contextlib
import csv
import io
import json
import re
from pathlib import Path

import pytest
from support.deliveries import delivery
from support.serving import Server

import farfield as ff
from farfield.cli import run

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/guides/extending.md"
CODE = re.search(r"(?s)```python\n(.*?)```", PAGE.read_text("utf-8"))[1]
UNSEEN = range(30, 34)


def rows_of(seed):
    spans = delivery(seed)[1].spans
    values = (
        [s.text for s in spans if s.label == f"item/{x}"] for x in ("name", "quantity", "price")
    )
    number = next(span.text for span in spans if span.label == "head/number")
    return [[number, *row] for row in zip(*values, strict=True)]


def in_csv(text):
    return [row[1:] for row in csv.reader(io.StringIO(text))][1:]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extractor")
    (folder / "examples").symlink_to(ROOT / "examples")
    with contextlib.chdir(folder):
        exec(CODE, {"__name__": "deliveries"})
    (folder / "inbox").mkdir()
    for seed in UNSEEN:
        (folder / "inbox" / f"{seed}.pdf").write_bytes(delivery(seed)[0])
    return folder


def test_it_is_short_and_has_its_style_stage_its_rule_and_each_values_box(folder):
    assert len(CODE.splitlines()) < 60 and "farfield." not in CODE
    model = ff.load(folder / "deliveries.ff")
    assert model["lines"].tagger.second_stage and model["fields"].tagger.constraints
    tagged = model.tag(next(ff.read(folder / "inbox/30.pdf")))
    price = next(span for span in tagged.spans if span.label == "item/price")
    [box] = tagged.layout.boxes(price.start, price.end)
    assert box.page == 1 and price.text == rows_of(30)[0][3]


def test_the_command_writes_a_folders_rows(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert run(["tag", "deliveries.ff", "inbox", "-o", "rows.csv", "--threads", "1"]) == 0
    assert in_csv(Path("rows.csv").read_text("utf-8")) == [r for n in UNSEEN for r in rows_of(n)]
    assert run(["tag", "deliveries.ff", "inbox", "--to", "bibtex"]) == 2


def test_json_is_the_tables_format_but_stays_the_spans_of_references(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert run(["tag", "deliveries.ff", "inbox/30.pdf", "-o", "out.json", "--threads", "1"]) == 0
    assert [[*row.values()][1:] for row in json.loads(Path("out.json").read_bytes())] == rows_of(30)
    assert run(["tag", "references", "examples/references.txt", "-o", "out.json"]) == 0
    assert json.loads(Path("out.json").read_bytes())["spans"]


@pytest.mark.extras
def test_the_server_and_the_page_know_nothing_of_its_task(folder):
    file = {"file": ("30.pdf", delivery(30)[0])}
    with Server(folder, "deliveries.ff", "--workers", 1) as server:
        assert in_csv(server.post("/v1/deliveries", files=file).text) == rows_of(30)
        [id] = server.post("/review/documents?model=deliveries", files=file).json()["ids"]
        one = f"/review/documents/{id}"
        view = (shown := server.get(one).json())["view"]
        start, end, *_ = next(span for span in view["spans"] if span[2] == "item/name")
        accept = {"do": "accept", "start": 0, "end": len(view["text"])}
        version = server.post(one, json={"version": shown["version"], **accept}).json()["version"]
        first_word = [start, view["text"].index(" ", start), "item/name"]
        rest = [first_word[1] + 1, end, "item/O"]
        server.post(one, json={"version": version, "do": "mark", "spans": [first_word, rest]})
        [row, *_] = json.loads(server.get(f"{one}/download?to=json").text)
        assert row["Goods"] == rows_of(30)[0][1].split()[0]
    [corrected] = ff.read(server.corrections)
    assert corrected.layout.medium == "printed"
    assert (
        run(
            [
                "train",
                str(server.corrections),
                "--from",
                str(folder / "deliveries.ff"),
                "-o",
                str(folder / "taught.ff"),
            ]
        )
        == 0
    )
