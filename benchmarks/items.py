"""Wholly right items from documents of many fields and languages, and teaching from corrections.

    python benchmarks/items.py CORPORA [documents] [teaching] [--model MODEL]

With no part named, both are run.
"""

import argparse
import json
import logging
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from common import list_in, table
from papers import HELD_OUT
from score import letters, wrong_fields

import farfield as ff
from farfield.tasks.references.parser import pipeline_of

CORRECTED, WORST, SURE = 10, 5, 0.9

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpora", type=Path)
parser.add_argument("parts", nargs="*")
parser.add_argument("--model", default="references")
ARGUMENTS = parser.parse_args()


Item = dict[str, Any]
FOLDER = ARGUMENTS.corpora / "data/documents"
PATHS = {path.stem: path for path in sorted([*FOLDER.glob("*.pdf"), *FOLDER.glob("*.docx")])}
MODEL = ff.load(ARGUMENTS.model)


@cache
def truths(name: str) -> list[Item]:
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))["items"]


@cache
def parsed(name: str, local: bool = False) -> list[Item]:
    return ff.parse_references(PATHS[name], model=MODEL, local=local)


def rights(name: str, items: list[Item]) -> list[bool]:
    """Whether each item is wholly right. As in the scorer, a truth matches one item at most."""
    right = [False] * len(items)
    for truth in truths(name):
        matches = (n for n, item in enumerate(items) if not (right[n] or wrong_fields(truth, item)))
        if (match := next(matches, None)) is not None:
            right[match] = True
    return right


def f1(names: list[str], local: bool = False) -> float:
    right = sum(sum(rights(name, parsed(name, local))) for name in names)
    return 200 * right / sum(len(truths(name)) + len(parsed(name, local)) for name in names)


def documents() -> None:
    groups = {f"{name} (held out)" if name in HELD_OUT else name: [name] for name in PATHS}
    groups |= {"the held-out third": sorted(HELD_OUT), "all": list(PATHS)}
    rows = []
    for title, names in groups.items():
        items = [item for name in names for item in parsed(name)]
        right = [each for name in names for each in rights(name, parsed(name))]
        sure = [r for r, i in zip(right, items, strict=True) if i["custom"]["confidence"] >= SURE]
        counts = sum(map(len, map(truths, names))), len(items)
        rows.append([title, *counts, f1(names, True), f1(names), f"{sum(sure)} of {len(sure)}"])
    table(["Document", "Items", "Found", "F1, --local", "F1", f"Right at ≥ {SURE}"], rows)
    rows = []
    for low, high in ((0, 0.5), (0.5, 0.75), (0.75, SURE), (SURE, 1.01)):
        pairs = zip((item["custom"]["confidence"] for item in items), right, strict=True)
        chances, outcomes = zip(*(pair for pair in pairs if low <= pair[0] < high), strict=True)
        means = (100 * sum(values) / len(values) for values in (chances, outcomes))
        rows.append([f"from {low}", len(chances), *means])
    table(["Confidence", "Items", "Mean confidence, %", "Right, %"], rows)


def corrected(name: str, item: Item) -> Item | None:
    """The item as a user would leave it: with the truth's values and its own source."""
    source = letters(item["custom"]["source"])
    found = [truth for truth in truths(name) if letters(truth["source"])[4:] in source]
    truth = min(found, key=lambda truth: len(wrong_fields(truth, item)), default=None)
    if truth is None:
        return None
    mended = {field: truth.get(field) for field in wrong_fields(truth, item)}
    return {key: value for key, value in (item | mended).items() if value}


def taught(items: list[Item]) -> ff.Tagger:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "items.json")
        path.write_text(json.dumps(items), encoding="utf-8")
        return ff.train(ff.read(path), start=MODEL, threads=1)


def parse_entries(listed: ff.Document, model: ff.Tagger) -> list[Item]:
    pipeline = pipeline_of(model)
    return pipeline.export.result(pipeline.run([listed], excerpts=True)[0])


def teaching() -> None:
    entries = {name: list_in(path) for name, path in PATHS.items()}
    before = {name: parse_entries(own, MODEL) for name, own in entries.items()}
    worst = sorted(PATHS, key=lambda name: f1([name]))[:WORST]
    for choice in ("the first", "evenly spread", "the least confident"):
        rows = []
        for name in worst:
            items = before[name]
            order = [n for n, item in enumerate(items) if corrected(name, item)]
            if choice == "the least confident":
                order.sort(key=lambda n: items[n]["custom"]["confidence"])
            elif choice == "evenly spread":
                order = list(
                    dict.fromkeys(order[n * len(order) // CORRECTED] for n in range(CORRECTED))
                )
            chosen = order[:CORRECTED]
            model = taught([corrected(name, items[n]) for n in sorted(chosen)])
            after = {other: parse_entries(own, model) for other, own in entries.items()}
            rest = [n for n in range(len(items)) if n not in chosen]
            outcomes = [rights(name, found[name]) for found in (before, after)]
            errors = [sum(not right[n] for n in rest) for right in outcomes]
            others = [
                pair for o in PATHS if o != name for pair in zip(before[o], after[o], strict=True)
            ]
            changed = sum(a | {"custom": 0} != b | {"custom": 0} for a, b in others)
            learnt = sum(outcomes[1][n] for n in chosen)
            rows.append([name, learnt, len(rest), *errors, changed, len(others)])
        rows.append(["all", *map(sum, list(zip(*rows, strict=True))[1:])])
        header = ["Right after teaching", "The rest", "Its errors before", "After"]
        table([f"Corrected: {choice} {CORRECTED}", *header, "Others changed", "Of"], rows)


if __name__ == "__main__":
    logging.getLogger("farfield").setLevel("ERROR")
    parts = {"documents": documents, "teaching": teaching}
    for part in ARGUMENTS.parts or parts:
        parts[part]()
