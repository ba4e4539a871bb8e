"""What one correction does to the other references of its list.

python benchmarks/harm.py CORPORA [documents] [development]

Each wrong variable of each item is corrected by itself, from the model's first result. Then the
other items that have become wholly right are counted, and those that no longer are. The rule by
which rows follow was chosen on `development`: labelled lists that the model never learnt from.
"""

import argparse
import logging
from pathlib import Path

from common import table
from reviewer import Labelled, Paper, papers_in
from score import wrong_fields

import farfield as ff
from farfield.tasks.references.conventions import reconciled

MODEL = ff.load("references")


def effects(paper: Paper) -> list[int]:
    """The corrections, the items that they mend and break, and those that a wrong one breaks."""

    def right(tagged: ff.Document) -> set[int]:
        items = paper.items(tagged)
        return {n for n, (truth, *_) in paper.lines.items() if not wrong_fields(truth, items[n])}

    def followed(line: int, spans: list[ff.Span], types: dict[int, str]) -> tuple[int, int]:
        tagged, (start, end) = paper.decoded(spans, types), paper.rows[line]
        if all(start <= s.start <= end for s in {*tagged.spans} ^ {*paper.start.spans}):
            return 0, 0
        after = right(tagged)
        return len(after - before - {line}), len(before - after - {line})

    before, outcomes = right(paper.start), []
    for line, variable in paper.errors(paper.start):
        if variable == "type":
            outcomes.append(followed(line, [], {line: paper.lines[line][0]["type"]}))
        elif not set(spans := paper.corrections(paper.start, line, variable)) <= {
            *paper.start.spans
        }:
            outcomes.append(followed(line, spans, {}))
    authors = [s for s in paper.start.spans if s.label == "author" and s.start == 0]
    slip = [ff.Span(s.start, s.end, "editor") for s in authors]
    mended, broken = (sum(each[side] for each in outcomes) for side in (0, 1))
    return [len(outcomes), mended, broken, followed(0, slip, {})[1]]


def report(groups: dict[str, list[Paper]]) -> None:
    rows = {x: [*map(sum, zip(*map(effects, own), strict=True))] for x, own in groups.items()}
    rows["All"] = [*map(sum, zip(*rows.values(), strict=True))]
    header = ["Corrections", "Others mended", "Others broken", "Broken by a first author as editor"]
    table(["Lists", *header], ([name, *counts] for name, counts in rows.items()))


def documents(corpora: Path) -> None:
    report({paper.name: [paper] for paper in papers_in(MODEL, corpora / "data/documents")})


def development(corpora: Path) -> None:
    files = {x: corpora / f"data/references/{x}/{x}.jsonl" for x in ("excite-de", "ruta")}
    report({x: [Labelled(MODEL, reconciled(d)) for d in ff.read(y)] for x, y in files.items()})


if __name__ == "__main__":
    logging.getLogger("farfield").setLevel("ERROR")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", default=["documents", "development"])
    given = parser.parse_args()
    for part in given.parts:
        {"documents": documents, "development": development}[part](given.corpora)
