"""From a published paper to CSL-JSON, and from a hard-wrapped list to its references.

python benchmarks/papers.py CORPORA [papers|wrapped]
"""

import json
import sys
import tempfile
import textwrap
from pathlib import Path
from statistics import mean

from common import run_scorer, table

from farfield import format_references, parse_references
from farfield.tasks.references.finding import find_references


def papers(corpora: Path) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        predicted = Path(folder, "predicted.json")
        for paper in sorted((corpora / "data/pdfs").glob("*.pdf")):
            truth = paper.with_suffix(".json")
            listed = len(json.loads(truth.read_text(encoding="utf-8"))["references"])
            scores = []
            for local in (True, False):
                items = parse_references(paper, local=local)
                predicted.write_text(format_references(items), encoding="utf-8")
                scores.append(run_scorer(corpora, "paper", truth, predicted)["f1"])
            rows.append([paper.stem, listed, len(items), *scores])
    _, listed, found, local, whole = zip(*rows, strict=True)
    rows.append(["all; F1 is the mean", sum(listed), sum(found), mean(local), mean(whole)])
    table(["Paper", "References", "Found", "F1, --local", "F1"], rows)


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
        right = 0
        for references in lists:
            entries = find_references("References\n" + lay_out(references))
            found = {_letters(text) for entry in entries for text in (entry.source, entry.text)}
            right += sum(_letters(text) in found for text in references)
        rows.append([layout, 100 * right / sum(map(len, lists))])
    table([f"Layout of {corpus}", "References cut exactly, %"], rows)


def _fill(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 72, subsequent_indent=indent)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


if __name__ == "__main__":
    parts = {"papers": papers, "wrapped": wrapped}
    for part in sys.argv[2:] or parts:
        parts[part](Path(sys.argv[1]))
