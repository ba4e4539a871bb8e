"""Records from a sheet of values: python benchmarks/records.py CORPORA [PART...]

accuracy  train on train.csv, and score test.csv, with the whole document and with --local
few       the same after 10, 25 and 50 documents, each a draw from train.csv
parts     what each sort of knowledge adds, within train.csv
encoder   what --encoder adds after 25 documents, or 10 long ones, within train.csv

A folder of your own with train.csv and test.csv is measured with --sheets FOLDER.
"""

import argparse
import csv
import logging
import random
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

from common import table
from score_records import letters, records

import farfield as ff
from farfield.tasks.records.features import Page
from farfield.tasks.records.styles import Styles
from farfield.tasks.records.values.amounts import Amount
from farfield.tasks.records.values.dates import Date

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def scored(model, documents, local=False):
    return figures(list(model.tag_many(documents, local=local)))


def figures(tagged):
    """The scorer's figures, from the two sheets."""
    truth = [{k: " | ".join(v) for k, v in d.meta["typed_values"].items()} for d in tagged]
    found = [{k: cell["value"] for k, cell in d.meta["record"].items()} for d in tagged]
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in ("truth", truth), ("found", found):
            with Path(folder, name).open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, ["file", *rows[0]])
                writer.writeheader()
                writer.writerows({"file": number, **row} for number, row in enumerate(rows))
        return records(Path(folder, "truth"), Path(folder, "found"))


def drawn(documents, count, seed):
    return random.Random(seed).sample(documents, min(count, len(documents)))


def split(train, count):
    """Some of the training documents, and 100 others at most to score."""
    mixed = drawn(train, len(train), 0)
    held = min(len(mixed) // 3, 100)
    return mixed[held:][:count], mixed[:held]


def accuracy(train, test):
    began = time.process_time()
    model = ff.train(train, "records")
    print(f"\nTrained on {len(train)} in {time.process_time() - began:.0f} processor seconds.")
    tagged = list(model.tag_many(test))
    both = {"local": scored(model, test, local=True), "whole document": figures(tagged)}
    rows = [[name, *x["fields"].values(), x["whole"], x["f1"]] for name, x in both.items()]
    table(["", *both["local"]["fields"], "wholly right", "F1"], rows)
    cells = [
        (
            cell["doubtful"],
            _letters(cell["value"].split(" | ")) == _letters(d.meta["typed_values"][k]),
        )
        for d in tagged
        for k, cell in d.meta["record"].items()
    ]
    for doubtful, name in (False, "unmarked"), (True, "doubtful"):
        own = [right for marked, right in cells if marked == doubtful]
        print(f"{len(own)} {name} cells, of which {sum(own)} are right.", flush=True)


def _letters(values):
    return {letters(value) for value in values} - {""}


def few(train, test):
    models = ((count, ff.train(drawn(train, count, 0), "records")) for count in (10, 25, 50))
    table(["documents", "F1"], [[count, scored(model, test)["f1"]] for count, model in models])


def parts(train, _):
    some, held = split(train, 50)
    without = {
        "nothing": nullcontext(),
        "a value's other places": patch.object(Page, "repeats", lambda *_: []),
        "its rank and sums": patch.object(Amount, "relations", lambda *_: {}),
        "documents in its style": patch.object(Styles, "hints", lambda *_, **__: {}),
        "the other fields": patch("farfield.tasks.records.training.counted", lambda *_: []),
    }
    rows = []
    for name, change in without.items():
        dates = patch.object(Date, "relations", lambda *_: {}) if "rank" in name else nullcontext()
        with change, dates:
            model = ff.train(some, "records")
            rows.append([name, scored(model, held)["f1"]])
        if name == "nothing":
            rows.append(["all but the tagger (--local)", scored(model, held, local=True)["f1"]])
    table(["without", "F1"], rows)


def encoder(train, _):
    are_long = sum(len(document.text) for document in train) > 5000 * len(train)
    some, held = split(train, 10 if are_long else 25)
    held, rows = held[:20] if are_long else held, []
    for name, start in ("CRF", None), ("--encoder", ENCODER):
        began = time.process_time()
        model = ff.train(some, "records", encoder=start)
        seconds = round(time.process_time() - began)
        rows.append([name, *(scored(model, held, x)["f1"] for x in (True, False)), seconds])
    table(["", "local", "whole document", "training, processor seconds"], rows)


def main():
    known = {part.__name__: part for part in (accuracy, few, parts, encoder)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", default=["accuracy", "few", "parts"])
    parser.add_argument("--sheets", type=Path, nargs="+")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    corpora = [arguments.corpora / "data/records" / name for name in ("receipts", "contracts")]
    for folder in arguments.sheets or corpora:
        print(f"\n## {folder.name}")
        train, test = (list(ff.read(folder / f"{name}.csv")) for name in ("train", "test"))
        for part in arguments.parts:
            known[part](train, test)


if __name__ == "__main__":
    main()
