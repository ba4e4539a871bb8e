"""Rebuild the bundled finder: render its documents, then train on them.

python -m training.finder CORPORA [--fonts FOLDER] [--documents N] [--output FILE]

It needs Faker, ReportLab, and the Liberation fonts somewhere under FOLDER.
"""

import argparse
import logging
from dataclasses import replace
from pathlib import Path

import farfield as ff

from .corpora import Corpora
from .documents import documents
from .printing import register_fonts
from .real import papers

OUTPUT = Path(__file__).parents[2] / "src/farfield/bundled/finder.ff"
DOCUMENTS = 6500
LEAST_WEIGHT = 0.02  # smaller ones are left out of the file


def report(stage: str, iteration: int, most: int, loss: float) -> None:
    if iteration % 25 == 0:
        logging.info(f"{stage}: iteration {iteration} of {most}, loss {loss:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--fonts", type=Path, default="/usr/share/fonts")
    parser.add_argument("--documents", type=int, default=DOCUMENTS)
    parser.add_argument("--output", type=Path, default=OUTPUT)
    arguments = parser.parse_args()
    logging.basicConfig(level="INFO", format="%(message)s")
    register_fonts(arguments.fonts)
    data = [*documents(Corpora(arguments.corpora), arguments.documents), *papers(arguments.corpora)]
    logging.info(f"{len(data):,} documents, {sum(len(each.spans) for each in data):,} lines")
    tagger = ff.train(data, "finder", threads=1, progress=report)
    replace(tagger, model=tagger.model.pruned(LEAST_WEIGHT)).save(arguments.output)


if __name__ == "__main__":
    main()
