import json
from pathlib import Path

import pytest
from support.files import marked, orders

import farfield as ff
from farfield.formats.writers.text import coloured

NOTE = "Send 3 crates to Dana Marsh in Zeldam today."
COLUMNS = "-DOCSTART- -X- O\n\nit N {0}\nit V O\n\nit V O\nit N {0}\n"


def test_train_then_tag_then_evaluate(farfield):
    trained = farfield(
        "train", "orders.jsonl", "-o", "new.ff", "--dev", "orders.jsonl", "--c2", 0.1
    )
    assert trained.out == "" and "spans read: 24, documents: 12" in trained.err
    farfield("tag", "new.ff", "orders.jsonl", "-o", "tagged.jsonl")
    assert list(ff.read("tagged.jsonl")) == list(orders(12, seed=1))
    assert "100.00" in farfield("evaluate", "new.ff", "orders.jsonl", "--html", "scores.html").out
    assert "Zeldam" in Path("scores.html").read_text()


def test_a_record_has_every_label_of_the_model(farfield, model):
    Path("note.txt").write_text("today.")
    record = json.loads(farfield("tag", model, "note.txt", "--to", "record").out)
    assert record == {"id": "note.txt", "LOC": None, "PER": None}


def test_a_rules_file_can_ask_for_every_labels_factors(farfield):
    Path("rules.toml").write_text("[[reentry]]\nfit = true\n")
    ff.write(orders(30, seed=2), "more.jsonl")
    farfield("train", "more.jsonl", "--rules", "rules.toml", "-o", "new.ff")
    fitted = {rule.labels: rule.factors[0] for rule in ff.load("new.ff").constraints}
    assert set(fitted) == {("LOC",), ("PER",)} and max(fitted.values()) < 1
    with pytest.raises(ff.FarfieldError, match="Give it to train as fit="):
        ff.load("new.ff").with_constraints([ff.FittedReentry()])


def test_each_kind_of_output(farfield, model):
    Path("note.txt").write_text(NOTE)

    def tagged(*options):
        return farfield("tag", model, "note.txt", *options).out

    spans = json.loads(tagged())["spans"]
    assert [span["text"] for span in spans] == ["Dana Marsh", "Zeldam"]
    assert 0.5 < spans[0]["confidence"] <= 1
    assert "Dana\tB-PER\nMarsh\tI-PER\nin\tO\n" in tagged("--to", "conll")
    assert "[Dana Marsh PER] in [Zeldam LOC]" in tagged("--to", "text", "--local")
    record = json.loads(tagged("--to", "record"))
    assert record == {"id": "note.txt", "LOC": "Zeldam", "PER": "Dana Marsh"}
    assert tagged("-o", "page.html") == "" and "<html" in Path("page.html").read_text()
    sampled = tagged(
        "--to", "text", "--decoder", "gibbs", "--sweeps", 20, "--schedule", "geometric"
    )
    assert sampled == tagged("--to", "text")


def test_columns_are_features_on_request_and_input_tags_never(farfield):
    Path("train.conll").write_text(COLUMNS.format("B-X"))
    Path("templates.txt").write_text("# only these\nbias@1\n")
    farfield(
        "train", "train.conll", "-o", "m", "--templates", "templates.txt", "--template", "column2"
    )
    Path("wrong.conll").write_text(COLUMNS.format("I-WRONG"))
    assert farfield("tag", "m", "wrong.conll", "--to", "conll").out == (
        "-DOCSTART- -X- O O\n\nit N I-WRONG B-X\nit V O O\n\nit V O O\nit N I-WRONG B-X\n"
    )
    leak = farfield("train", "train.conll", "-o", "m", "--template", "column3", status=1)
    assert "column 3" in leak.err


def test_inspect_shows_what_was_learnt(farfield):
    Path("towns.txt").write_text("Zeldam\nVelmora\nBrinmouth\n")
    Path("few.txt").write_text("bias@1\n")
    farfield("train", "orders.jsonl", "-o", "m", "--lexicon", "towns.txt", "--templates", "few.txt")
    shown = farfield("inspect", "m", "--top", 1).out
    assert "labels: LOC, PER" in shown
    assert "towns" in shown.split("strongest features for LOC:\n")[1].splitlines()[0]


def test_a_document_that_breaks_a_hard_rule_stops_the_run_or_is_skipped(farfield, model):
    Path("rules.toml").write_text('[[reentry]]\nlabels = "PER"\nfactors = 1\nmin_entries = 2\n')
    records = [{"id": "a", "text": NOTE}, {"id": "short", "text": "Hi"}, {"id": "b", "text": NOTE}]
    Path("in.jsonl").write_text("\n".join([*map(json.dumps, records), "{broken"]))
    command = "tag", model, "in.jsonl", "--rules", "rules.toml", "-o", "out.jsonl"
    farfield(*command, status=1)
    assert not list(Path().glob("*out.jsonl*"))
    messages = farfield(*command, "--skip-bad").err
    assert "short" in messages and "line 4" in messages
    assert [document.id for document in ff.read("out.jsonl")] == ["a", "b"]
    assert all([x for _, x in marked(d)].count("PER") == 2 for d in ff.read("out.jsonl"))


def test_cross_validation(farfield, model):
    assert "other folds, of 2" in farfield("evaluate", model, "orders.jsonl", "--folds", 2).out


@pytest.mark.parametrize(
    "arguments",
    [
        "references main.tex -o refs.bib",
        "paper main.tex --to markdown -o part.tex",
        "check main.tex -o part.tex",
        "tag entities notes.ann --to text -o notes.txt",
    ],
)
def test_a_file_that_an_input_brings_with_it_is_not_overwritten(farfield, arguments):
    files = {
        "main.tex": r"\documentclass{article}\begin{document}\input{part}\end{document}",
        "part.tex": r"See \cite{a}. \bibliography{refs}",
        "refs.bib": "@book{a, title={Locks}, year=2004} @book{uncited, title={Weirs}}",
        "notes.txt": "Dana left.",
        "notes.ann": "T1\tPER 0 4\tDana",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    assert "is also an input" in farfield(*arguments.split(), status=1).err
    assert {name: Path(name).read_text() for name in files} == files


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("tag MODEL missing.txt", 1, "cannot read missing.txt"),
        ("tag ./entities orders.jsonl", 1, "cannot open the model ./entities"),
        ("tag orders.jsonl orders.jsonl", 1, "not a farfield model"),
        ("tag MODEL orders.jsonl -o orders.jsonl", 1, "is also an input"),
        ("tag MODEL . -o orders.jsonl", 1, "is also an input"),
        ("tag MODEL orders.jsonl -o /dev/full", 1, "No space left"),
        ("tag MODEL orders.jsonl --sweeps 3", 2, "needs --decoder gibbs"),
        ("train orders.jsonl -o nowhere/m", 1, "nowhere does not exist"),
        ("train orders.jsonl -o m --task entity", 1, "Did you mean 'entities'"),
        ("train orders.jsonl -o m --kind svm", 1, "svm"),
        ("train orders.jsonl -o m --format text", 1, "no labelled spans"),
        ("train orders.jsonl -o m --unlabelled orders.jsonl", 2, "needs --kind hmm"),
        ("train orders.jsonl", 2, "Missing option"),
    ],
)
def test_bad_input_gets_one_message(farfield, model, arguments, status, message):
    if "/dev/full" in arguments and not Path("/dev/full").exists():
        pytest.skip("this system has no device that is always full")
    printed = farfield(*(model if a == "MODEL" else a for a in arguments.split()), status=status)
    assert printed.out == "" and message in printed.err.splitlines()[-1]
    assert status == 2 or len(printed.err.splitlines()) == 1


def test_colours_nest_and_a_text_cannot_command_the_terminal(monkeypatch):
    document = ff.Document("a b\x1b[2J", [ff.Span(0, 3, "x"), ff.Span(2, 3, "x/y")])
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[0m" in coloured(document) and "\x1b[2J" not in coloured(document)
    monkeypatch.setenv("NO_COLOR", "1")
    assert coloured(document) == "[a [b x/y] x]\ufffd[2J\n\n"


def test_a_resume(farfield):
    Path("cv.txt").write_text("Zoë Quill\nzoe@example.org\n\nSkills\nRigging, knots\n", "utf-16")
    assert json.loads(farfield("resume", "cv.txt").out)["basics"]["email"] == "zoe@example.org"


@pytest.mark.parametrize("options", ["--kind hmm --unlabelled orders.jsonl", "--kind memm"])
def test_other_kinds_of_model(farfield, options):
    farfield("train", "orders.jsonl", "-o", "m", *options.split())
    assert f"model: {options.split()[1]} " in farfield("inspect", "m").out.lower()


def test_training_resumes_from_its_checkpoint(farfield):
    command = "train", "orders.jsonl", "--iterations"
    farfield(*command, 4, "--checkpoint", "kept", "-o", "resumed.ff")
    assert Path("kept").exists()
    farfield(*command, 8, "--checkpoint", "kept", "-o", "resumed.ff")
    farfield(*command, 8, "-o", "straight.ff")
    assert Path("resumed.ff").read_bytes() == Path("straight.ff").read_bytes()


def test_numbered_tags_in_another_encoding_and_column(farfield):
    Path("names.txt").write_text("O\nB-LOC\n")
    Path("ru.conll").write_text("-DOCSTART-\n\nв 0 x\nМоскве 1 x\n" * 3, "cp1251")
    options = "--encoding", "cp1251", "--tag-column", 2, "--tag-names", "names.txt"
    farfield("train", "ru.conll", "-o", "m", "--c1", 0, *options)
    assert "100.00" in farfield("evaluate", "m", "ru.conll", *options).out
    assert "[Москве LOC]" in farfield("tag", "m", "ru.conll", "--to", "text", *options[:2]).out


def test_each_line_takes_records_as_records(farfield, model):
    by_line = farfield("tag", model, "orders.jsonl", "--each-line").out
    assert by_line == farfield("tag", model, "orders.jsonl").out
