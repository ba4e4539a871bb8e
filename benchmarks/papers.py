"""From a document to its references.

python benchmarks/papers.py CORPORA [papers|ssoar|cutting|wrapped]

papers and ssoar score the whole way to CSL-JSON. cutting and wrapped score the finder alone.
"""

import json
import sys
import tempfile
import textwrap
import unicodedata
from dataclasses import replace
from pathlib import Path
from statistics import mean

from common import list_in, run_scorer, table

import farfield as ff
from farfield.tasks.references.finding.entries import Entry

# The third of documents/ whose errors were never read.
HELD_OUT = {
    *("acm-expository-writing", "chinese-sorting", "iclr-forgetting", "maths-model-structures"),
    *("portuguese-schooling", "russian-graph-queries", "word-nitrogen"),
}
STAGES = ("Local", "With style", "With style and re-entry")


def scored(paper: Path, local: bool = False) -> tuple[int, int, float]:
    """How many references it has, how many items are found, and their F1."""
    truth = paper.with_suffix(".json")
    try:
        items = ff.parse_references(paper, local=local)
    except ff.FarfieldError:
        items = []
    with tempfile.TemporaryDirectory() as folder:
        predicted = Path(folder, "predicted.json")
        predicted.write_text(json.dumps(items), encoding="utf-8")
        f1 = run_scorer("paper", truth, predicted)["f1"]
    return len(json.loads(truth.read_text(encoding="utf-8"))["references"]), len(items), f1


def papers(corpora: Path) -> None:
    rows = []
    for paper in sorted((corpora / "data/pdfs").glob("*.pdf")):
        listed, found, f1 = scored(paper)
        rows.append([paper.stem, listed, found, scored(paper, local=True)[2], f1])
    _, listed, found, local, whole = zip(*rows, strict=True)
    rows.append(["all; F1 is the mean", sum(listed), sum(found), mean(local), mean(whole)])
    table(["Paper", "References", "Found", "F1, --local", "F1"], rows)


def ssoar(corpora: Path) -> None:
    paths = sorted((corpora / "data/ssoar/lists").glob("*.pdf"))
    listed, found, f1 = zip(*(scored(paper) for paper in paths), strict=True)
    row = ["with a list", len(paths), sum(listed), sum(found), mean(f1)]
    table(["SSOAR", "Papers", "References", "Found", "Mean F1"], [row])


def _by_stage(source: str | Path) -> list[list[Entry]]:
    finder = ff.load("finder")
    styled = replace(finder, constraints=())
    finders = replace(styled, second_stage=None), styled, finder
    return [list_in(source, each).meta["entries"] for each in finders]


def cutting(corpora: Path) -> None:
    """An entry is right if it and the next begin where references do, and it holds no other."""
    counts: dict[str, list[list[int]]] = {"developed on": [], "held out": []}
    for truth in sorted((corpora / "data/documents").glob("*.json")):
        items = json.loads(truth.read_text(encoding="utf-8"))["items"]
        path = next(path for path in truth.parent.glob(f"{truth.stem}.*") if path != truth)
        openings, row = [_letters(item["source"])[:40] for item in items], [len(items)]
        for entries in _by_stage(path):
            row += [len(entries), _well_cut(entries, openings)]
        counts["held out" if truth.stem in HELD_OUT else "developed on"].append(row)
    counts["all"] = [*counts["developed on"], *counts["held out"]]
    rows = []
    for part, own in counts.items():
        listed, *sums = map(sum, zip(*own, strict=True))
        f1 = [200 * sums[at + 1] / (listed + sums[at]) for at in range(0, len(sums), 2)]
        worst = min(200 * row[-1] / (row[0] + row[-2]) for row in own)
        rows.append([part, len(own), listed, *f1, worst])
    table(["Documents", "Number", "References", *STAGES, "Worst document"], rows)


def _well_cut(entries: list[Entry], openings: list[str]) -> int:
    unmatched, begins = list(openings), []
    for text in (_letters(entry.source) for entry in entries):
        # The truth may leave out a number or a key.
        own = next((opening for opening in unmatched if 0 <= text.find(opening) < 12), None)
        begins.append(own is not None)
        if own is not None:
            unmatched.remove(own)
    swallowing = [any(rest in _letters(entry.source) for rest in unmatched) for entry in entries]
    return sum(
        own and after and not swallows
        for own, after, swallows in zip(begins, [*begins[1:], True], swallowing, strict=False)
    )


def wrapped(corpora: Path, corpus: str = "excite-de") -> None:
    """The share of references that come back whole after their list is laid out as text."""
    path = corpora / f"data/references/{corpus}/{corpus}.jsonl"
    with path.open(encoding="utf-8") as records:
        lists = [json.loads(record)["text"].split("\n") for record in records]
    layouts = {
        "one a line": lambda references: "\n".join(references),
        "wrapped, numbered": lambda references: "\n".join(
            _fill(f"{number}. {text}") for number, text in enumerate(references, 1)
        ),
        "wrapped, blank lines between": lambda references: "\n\n".join(map(_fill, references)),
        "wrapped, hanging indents": lambda references: "\n".join(
            _fill(text, "    ") for text in references
        ),
        "wrapped, no cue": lambda references: "\n".join(map(_fill, references)),
    }
    rows = []
    for layout, lay_out in layouts.items():
        right = [0] * len(STAGES)
        for references in lists:
            for stage, entries in enumerate(_by_stage("References\n" + lay_out(references))):
                found = {_letters(text) for entry in entries for text in (entry.source, entry.text)}
                right[stage] += sum(_letters(text) in found for text in references)
        rows.append([layout, *(100 * count / sum(map(len, lists)) for count in right)])
    table([f"Layout of {corpus}", *STAGES], rows)


def _fill(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 72, subsequent_indent=indent)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.lower())))


if __name__ == "__main__":
    parts = {"papers": papers, "ssoar": ssoar, "cutting": cutting, "wrapped": wrapped}
    for part in sys.argv[2:] or parts:
        parts[part](Path(sys.argv[1]))
