"""An option that cannot act says so, and one that can says nothing."""

from pathlib import Path

import pytest

import farfield as ff

EXAMPLES = Path(__file__).parents[2] / "examples"
TRAIN = "train orders.jsonl -o new.ff --iterations 3"
MARKED = f"train {EXAMPLES / 'nursery-marked.txt'} --task lists -o new.ff"
LIST = f"references {EXAMPLES / 'references.txt'}"


@pytest.mark.parametrize(
    ("command", "unused"),
    [
        (f"{TRAIN} --c1 0 --checkpoint state", []),
        (f"{TRAIN} --device cpu --group-by shop", ["device", "group_by", "group_by"]),
        (f"{TRAIN} --kind hmm --c2 0 --checkpoint state", ["c2", "iterations", "checkpoint"]),
        (f"{TRAIN} --from MODEL --group-by shop", ["group_by"]),
        (f"train {EXAMPLES / 'talks.jsonl'} -o new.ff --iterations 3 --stacking style", []),
        (f"train {EXAMPLES / 'orders.conll'} -o new.ff --iterations 3 --text-key a", ["text_key"]),
        ("tag MODEL orders.jsonl --seed 3 --device cpu", ["--seed", "device"]),
        ("tag MODEL orders.jsonl --seed 3 --decoder gibbs --sweeps 1 --text-key text", []),
        ("evaluate MODEL orders.jsonl --seed 3", ["--seed"]),
        ("evaluate MODEL orders.jsonl --tag-column 2", ["tag_column"]),
        (f"evaluate MODEL {EXAMPLES / 'orders.conll'} --tag-column 2", []),
        (MARKED, []),
        (f"{MARKED} --kind memm --encoder none --c2 3", ["kind", "encoder", "c2"]),
        (f"tag lists {EXAMPLES / 'nursery.txt'} --decoder gibbs", ["--decoder"]),
        (f"{LIST} --lines --notes --finder finder", ["--notes"]),
        (f"{LIST} --each-line --finder finder", ["--finder"]),
    ],
)
def test_the_command(farfield, model, command, unused):
    said = farfield(*(model if word == "MODEL" else word for word in command.split())).err
    warnings = [line for line in said.splitlines() if "has no effect" in line]
    assert [line.split()[2] for line in warnings] == unused


def test_stacking_says_what_it_does_not_read_and_when_nothing_can_vote(caplog):
    lone = [ff.Document(f"to {town}", [ff.Span(3, 7, "town")]) for town in ("Hull", "York")]
    ff.train(lone, stacking=ff.Stacking("style", window=2, errors="cross-fold"), iterations=3)
    assert [r.message.split()[0] for r in caplog.records] == ["window", "stacking"]


def test_names_for_tags_that_are_no_numbers(caplog):
    list(ff.read(EXAMPLES / "orders.conll", tag_names=["O", "B-ITEM"]))
    assert "tag_names has no effect" in caplog.text


def test_a_model_of_records_has_no_decoder_and_stays_a_crf(farfield):
    sheet = EXAMPLES / "invoices/checked.csv"
    farfield("train", sheet, "-o", "old.ff", "--iterations", 3)
    assert "--decoder has no" in farfield("evaluate", "old.ff", sheet, "--decoder", "gibbs").err
    said = farfield("train", sheet, "--from", "old.ff", "-o", "new.ff", "--kind", "hmm", status=1)
    assert "only a CRF can be adapted" in said.err


def test_a_decoder_in_python_for_a_model_that_uses_none(caplog):
    ff.load("lists").tag("Oak 4.50\nAsh 3.20\n", decoder=ff.Gibbs(sweeps=1))
    assert [r.message.split(":")[0] for r in caplog.records] == ["decoder has no effect"]


def test_a_model_of_fields_cannot_change_the_lines_of_the_finder(farfield):
    ff.load("references").tagger.save("fields.ff")
    said = farfield("references", EXAMPLES / "references.txt", "--lines", "--model", "fields.ff")
    assert "--model has no effect" in said.err
