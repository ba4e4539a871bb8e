"""Awkward references, shaped like the public bug reports of other parsers.

python benchmarks/reference_cases.py

The inputs are invented, and their answers model-labelled. `expected` is what each item must hold:
null means absent, and a list has exactly that length. The errors on them have not been read:
keep it so. Cases of the same kinds, whose errors were, are in tests/tasks/references/awkward.jsonl.
"""

import json
from pathlib import Path

import farfield as ff


def holds(found: object, expected: object) -> bool:
    if isinstance(expected, dict) and isinstance(found, dict):
        return all(holds(found.get(key), value) for key, value in expected.items())
    if isinstance(expected, list) and isinstance(found, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


def items_of(text: str) -> list[dict]:
    try:
        items = ff.parse_references(text)
    except ff.FarfieldError:
        return []
    return [x | {"year": x["issued"]["date-parts"][0][0]} if "issued" in x else x for x in items]


if __name__ == "__main__":
    lines = Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
    right = [holds(items_of(case["input"]), case["expected"]) for case in map(json.loads, lines)]
    print(f"{sum(right)} of {len(right)} right")
