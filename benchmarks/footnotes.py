"""From papers that cite in their notes to CSL-JSON.

python benchmarks/footnotes.py CORPORA
"""

import json
import sys
from collections import Counter
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import score
from common import table

import farfield as ff

# Set aside before any error was read.
HELD_OUT = ("le-foucaldien", "recht-und-zugang", "30957", "35056", "41733", "4379", "4782")


def scored(paper: Path, scorer) -> tuple[list[dict], dict]:
    try:
        items = ff.parse_references(paper)
    except ff.FarfieldError:
        items = []
    with TemporaryDirectory() as folder:
        predicted = Path(folder, "predicted.json")
        predicted.write_text(json.dumps(items), encoding="utf-8")
        return items, scorer(paper.with_suffix(".json"), predicted)


def citing_notes(truths: list[dict], items: list[dict]) -> Counter[str]:
    """Of the wholly right items: the notes that cite them, those given, and those in both."""
    counts: Counter[str] = Counter()
    for truth in truths:
        if item := next((item for item in items if not score.wrong_fields(truth, item)), None):
            true, given = set(truth["notes"]), set(item["custom"].get("notes", ()))
            counts.update(true=len(true), given=len(given), both=len(true & given))
            counts["sure and right"] += item["custom"]["confidence"] >= 0.9
    counts["sure"] = sum(item["custom"]["confidence"] >= 0.9 for item in items)
    return counts


def whole_items(corpora: Path) -> None:
    counts = {}
    for paper in sorted((corpora / "data/footnotes").glob("*.pdf")):
        items, scores = scored(paper, score.items)
        truths = json.loads(paper.with_suffix(".json").read_text(encoding="utf-8"))["items"]
        counts[paper.stem] = Counter(scores) + citing_notes(truths, items)
    held_out = [each for name, each in counts.items() if name in HELD_OUT]
    counts |= {"all": sum(counts.values(), Counter()), "held out": sum(held_out, Counter())}
    rows = [
        [
            *(name, each["items"], each["found"], each["right"]),
            200 * each["right"] / (each["items"] + each["found"]),
            *(100 * each["both"] / max(each[whole], 1) for whole in ("true", "given")),
            f"{each['sure and right']} of {each['sure']}",
        ]
        for name, each in counts.items()
    ]
    notes = ["Citing notes, recall", "Citing notes, precision"]
    table(["Paper", "Works", "Found", "Right", "F1", *notes, "Right at confidence ≥ 0.9"], rows)


def titles_years_and_names(corpora: Path) -> None:
    papers = sorted((corpora / "data/ssoar/notes").glob("*.pdf"))
    f1 = {paper.stem: scored(paper, score.paper)[1]["f1"] for paper in papers}
    held_out = [each for name, each in f1.items() if name in HELD_OUT]
    means = [["mean", mean(f1.values())], ["mean, held out", mean(held_out)]]
    table(["SSOAR paper", "F1"], [*map(list, f1.items()), *means])


if __name__ == "__main__":
    whole_items(Path(sys.argv[1]))
    titles_years_and_names(Path(sys.argv[1]))
