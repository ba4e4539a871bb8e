"""usaddress's model under a ban on repeated labels, and under fitted penalties.

python benchmarks/addresses.py CORPORA
"""

import json
import sys
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

import usaddress
from common import table

import farfield as ff
from farfield.crfsuite import CRF, load

FOLDS = 5


def repeats(labels: list[str]) -> bool:
    runs = [label for label, _ in groupby(labels)]
    return len(runs) > len(set(runs))


def rows(y: list[list[str]], predictions: dict[str, list[list[str]]]) -> list[list[object]]:
    found = []
    for name, predicted in predictions.items():
        right = [repeats(true) for true, tags in zip(y, predicted, strict=True) if true == tags]
        found.append([name, sum(map(repeats, predicted)), right.count(False), right.count(True)])
    return found


def header(title: str, y: list[list[str]]) -> list[str]:
    true = sum(map(repeats, y))
    return [title, "Repeat a label", f"Right, of {len(y) - true}", f"Right, of {true} true repeats"]


def held_out_penalties(X: list, y: list) -> list:
    """Fitted on every third address, as scored by a model that learned from the others."""
    rest = [n for n in range(len(X)) if n % 3]
    crf = CRF(c1=0.1, c2=0.01).fit([X[n] for n in rest], [y[n] for n in rest])
    held = [n for n in range(0, len(X), 3) if set(y[n]) <= set(crf.classes_)]
    return crf.fit_reentry([X[n] for n in held], [y[n] for n in held])


def decoded(crf: CRF, X: list, fitted: list) -> dict[str, list[list[str]]]:
    ban = [ff.Reentry(label, 0) for label in crf.classes_]
    fitted = [rule for rule in fitted if set(rule.labels) <= set(crf.classes_)]
    choices = {"No constraint": [], "Ban": ban, "Fitted penalties": fitted}
    return {name: crf.predict(X, constraints=rules) for name, rules in choices.items()}


def main(corpora: Path) -> None:
    addresses = ElementTree.parse(corpora / "data/addresses/labeled.xml").getroot()
    X = [usaddress.tokens2features([token.text for token in address]) for address in addresses]
    y = [[token.tag for token in address] for address in addresses]

    cases = list(map(json.loads, (corpora / "cases/addresses.jsonl").read_text().splitlines()))
    features = [usaddress.tokens2features(case["tokens"]) for case in cases]
    truth = [case["labels"] for case in cases]
    predictions = decoded(load(usaddress.MODEL_PATH), features, held_out_penalties(X, y))
    table(header("usaddress's model on the cases", truth), rows(truth, predictions))

    truth, predictions = [], {}
    for fold in range(FOLDS):
        seen = [[item for n, item in enumerate(part) if n % FOLDS != fold] for part in (X, y)]
        crf = CRF(c1=0.1, c2=0.01).fit(*seen)
        truth += y[fold::FOLDS]
        for name, labels in decoded(crf, X[fold::FOLDS], held_out_penalties(*seen)).items():
            predictions.setdefault(name, []).extend(labels)
    table(header(f"Retrained, {FOLDS} folds", truth), rows(truth, predictions))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
