import csv
import io
import pickle
import re
from itertools import product
from pathlib import Path
from random import Random

import pytest

import farfield as ff
from farfield.pipeline.sources import Source
from farfield.tasks.lists import marks

NAMES = (
    "Dana Marsh",
    "Jo de Wit",
    "Ade Okoro",
    "Mei-Ling Tan",
    "Ola Berg",
    "Sean O'Neill",
    "Li Na",
)
GOODS = ("Tea towel", "Enamel mug", "Oak tray", "Lamp", "Wool rug 2x3", "Set of 6 forks", "Jam pan")


def written(form, lines=12, seed=0):
    """A list whose right spans are known from the way that it is written."""
    dice, text, spans = Random(seed), "", []
    values = {
        "name": lambda: dice.choice(NAMES),
        "goods": lambda: dice.choice(GOODS),
        "price": lambda: f"{dice.uniform(1, 300):.2f}",
        "code": lambda: f"{dice.choice('ABK')}-{dice.randint(1, 4000)}",
        "day": lambda: f"2024-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}",
        "_": lambda: str(dice.randint(1, 900)),
    }
    for line in range(lines):
        own = form if isinstance(form, str) else form[line % len(form)]
        for number, piece in enumerate(re.split("[{}]", own + "\n")):
            value = values[piece]() if number % 2 else piece
            if number % 2 and piece != "_":
                spans.append(ff.Span(len(text), len(text) + len(value), piece))
            text += value
    return ff.Document(text, spans)


def in_line(document, number):
    return [s for s in document.spans if document.text.count("\n", 0, s.start) == number]


def head(document):
    return ff.Document(document.text.split("\n")[0], in_line(document, 0))


@pytest.fixture(scope="module")
def lists():
    return ff.load("lists")


@pytest.fixture(scope="module")
def trained():
    forms = (
        "{code} {goods} {price}",
        "{day}: {goods}, {price}",
        "{code} | {day} | {goods} | {price}",
    )
    documents = [written(form, seed=n) for n, form in enumerate(forms)]
    return ff.train(documents, "lists", iterations=15, stacking=ff.Stacking("none"))


@pytest.mark.parametrize(
    "form",
    [
        "{code}\t{goods}\t{_}\t{price}",
        "{name} ({day}) bought {goods} for ${price}.",
        '"{name}";"{goods}";{_};{_};{price}',
        "{goods} ........ {price}\r",
        "  {_}. {code} {goods} {price}",
        "{name}、{goods}（{price}）",
    ],
)
def test_one_marked_line_labels_the_list_with_any_labels(lists, form):
    gold = written(form)
    assert ff.correct(lists, gold.text, in_line(gold, 3)).spans == gold.spans


def test_a_field_does_not_end_inside_brackets(lists):
    phones = "01144960281; jo@example.org", "(0131) 4960175", "(020) 74960401"
    text = "".join(f"{name}; Tel. {phone}\n" for name, phone in zip(NAMES, phones, strict=False))
    given = [ff.Span(0, 10, "name"), ff.Span(17, 28, "phone"), ff.Span(30, 44, "email")]
    found = [s.text for s in ff.correct(lists, text, given).spans if s.label == "phone"]
    assert found == ["01144960281", *phones[1:]]


def test_a_second_line_adds_a_field_or_another_order(lists):
    gold = written(
        ("{code}: {goods}, {price}", "{code}: {goods} [{day}], {price}", "{price} for {name}")
    )
    given = [span for line in range(3) for span in in_line(gold, line)]
    assert ff.correct(lists, gold.text, given).spans == gold.spans


def test_columns_may_be_marked_in_different_lines(lists):
    gold = written("{name}, {goods}, {price}")
    given = [in_line(gold, line)[line] for line in range(3)]
    assert ff.correct(lists, gold.text, given).spans == gold.spans


def test_a_long_list_is_the_same_in_blocks(lists, monkeypatch):
    monkeypatch.setattr(marks, "_BLOCK", 300)
    gold = written("{code} - {goods} - {price}", 60)
    assert ff.correct(lists, gold.text, in_line(gold, 31)).spans == gold.spans


@pytest.mark.parametrize("text", ["ab", "ab\n\n \n", "ab\ncd\x0cef\u2028g\n\ufeff", "a b\n" * 3])
def test_marks_hold_even_inside_a_word_or_across_lines(lists, text):
    for end in range(1, len(text) + 1):
        assert ff.Span(0, end, "x") in ff.correct(lists, text, [ff.Span(0, end, "x")]).spans


def test_a_trained_model_labels_a_new_style(trained):
    gold = written("[{day}] {code}; {goods}; {price}", seed=9)
    assert trained.tag(gold.text).spans == gold.spans


def test_a_correction_follows_and_the_rest_of_its_line_stays(trained):
    gold = written("{code} | {goods} | {price}", seed=9)
    fixed = ff.correct(trained, gold.text, [ff.Span(0, gold.spans[0].end, "shelf")])
    renamed = [(s.start, s.end, s.label.replace("code", "shelf")) for s in gold.spans]
    assert [(s.start, s.end, s.label) for s in fixed.spans] == renamed
    assert len(fixed.changes) == 11
    fixed = ff.correct(trained, gold.text, [ff.Span(0, gold.spans[0].end, "O")])
    assert list(fixed.spans) == [span for span in gold.spans if span.label != "code"]


def test_a_line_that_is_marked_afresh_has_nothing_in_its_gaps(trained):
    full = written("{code} | {day} | {goods} | {price}", seed=9)
    gold = ff.Document(full.text, [span for span in full.spans if span.label != "day"])
    assert ff.correct(trained, gold.text, in_line(gold, 0)).spans == gold.spans


def test_a_taught_line_acts_on_its_own_style_only(trained):
    form, other = "{name} <{code}> owes {price}", written("{code} {goods} {price}", seed=5)
    taught = pickle.loads(pickle.dumps(ff.train([head(written(form))], start=trained)))
    gold = written(form, seed=4)
    assert taught.tag(gold.text).spans == gold.spans != trained.tag(gold.text).spans
    assert taught.tag(other.text).spans == other.spans


def test_the_first_of_many_styles_is_kept():
    form, signs = "{name} <{code}> owes {price}", product(";:|/#=", repeat=2)
    others = [head(written(f"{{price}}{a} {{goods}}{b} {{day}}")) for a, b in signs]
    model = ff.train([head(written(form))], "lists")
    for some in others[:18], others[18:]:
        model = ff.train(some, start=model)
    gold = written(form, seed=3)
    assert model.tag(gold.text).spans == gold.spans


def test_without_a_tagger_each_list_follows_the_nearest_style():
    forms = "{name} <{code}> owes {price}", "{price}; {goods}; {day}"
    first, second = map(written, forms)
    model = ff.train([head(first), ff.Document(second.text, in_line(second, 0))], "lists")
    for gold in (written(form, seed=3) for form in forms):
        assert model.tag(gold.text).spans == gold.spans


def test_teaching_takes_a_partly_reviewed_list(lists):
    gold = written("{name}: {goods}")
    unknown = ff.Span(gold.spans[1].end + 1, len(gold.text), "?")
    model = ff.teach(lists, [ff.Document(gold.text, [*in_line(gold, 0), unknown])]).model
    other = written("{name}: {goods}", seed=2)
    assert model.tag(other.text).spans == other.spans


def test_the_table_has_a_row_for_each_line_and_keeps_text_as_text():
    model = ff.train(
        [ff.Document("a.txt\t=1+2", [ff.Span(0, 5, "file"), ff.Span(6, 10, "sum")])], "lists"
    )
    [document] = model.read(Source(b"b.txt\t=3+4\n\nc.txt\t=5+6\n", "sums.tsv"))
    data = model.export.file([("sums.tsv", model.extract(document))], "csv", True)
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig")))) == [
        ["file", "line", "file (field)", "sum"],
        ["sums.tsv", "1", "b.txt", "'=3+4"],
        ["sums.tsv", "3", "c.txt", "'=5+6"],
    ]


def test_the_example_in_the_manual():
    examples = Path(__file__).parents[2] / "examples"
    model = ff.train(ff.read(examples / "nursery-marked.txt"), "lists")
    rows = [list(row.values()) for row in model.extract(examples / "nursery.txt")]
    assert rows[0] == [1, "", "", "", "", ""]
    assert rows[4] == [5, "B-2031", "Allium 'Purple Sensation'", "", "10 bulbs", "£5.95"]
    assert rows[7] == [8, "T-19", "Malus 'Evereste'", "crab apple", "15 l pot", "£1,050.00"]


@pytest.mark.parametrize("sign", ["\t", ";"])
def test_a_field_keeps_its_column_beside_empty_cells(lists, sign):
    rows = ("{name} {goods} {day} {price}", "{name}  {day} {price}", "{name} {goods}  {price}")
    gold = written([row.replace(" ", sign) for row in (*rows, "{name}   {price}")])
    assert set(ff.correct(lists, gold.text, in_line(gold, 0)).spans) == set(gold.spans)


def test_a_field_between_spaces_is_not_cut_at_a_hyphen(lists):
    lines = ["DD ROWE AND SONS -6.52", "BGC BRAY-CHAPMAN 1,617.27", "DD TAM -8.10", "DD LI-NA 7.00"]
    marks = [ff.Span(0, 2, "type"), ff.Span(3, 16, "payee"), ff.Span(17, 22, "sum")]
    rows = lists.extract(ff.correct(lists, "\n".join(lines * 3), marks))
    assert [row["sum"] for row in rows] == [line.split()[-1] for line in lines * 3]


def test_a_tagger_of_another_sort_of_list_adds_nothing_to_new_labels(trained):
    gold = written("{name} {code} {day} 12.50")
    own = {"name": "who", "code": "desk", "day": "since"}
    spans = [ff.Span(span.start, span.end, own[span.label]) for span in gold.spans]
    assert set(ff.correct(trained, gold.text, spans[:3]).spans) == set(spans)


def test_a_log_in_json_lines_is_a_list(tmp_path):
    (tmp_path / "app.jsonl").write_text('{"level":"INFO","n":1}\n{"level":"WARN","n":22}\n')
    (tmp_path / "one.txt").write_text('{"level":"<level>DEBUG</level>","n":3}\n')
    model = ff.train(ff.read(tmp_path / "one.txt", format="inline"), "lists")
    assert [row["level"] for row in model.extract(tmp_path / "app.jsonl")] == ["INFO", "WARN"]
