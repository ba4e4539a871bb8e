"""Rebuild the bundled models of notes: the tagger, and the ranker that resolves back references.

    python -m training.notes CORPORA [--handbook FOLDER]

It takes prose in other languages than English from Debian's package debian-handbook.
"""

import argparse
import logging
import random
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import farfield as ff
from farfield.models.ranker import fit_ranker
from farfield.tagger import model_file
from farfield.tasks.loading import opened

from .papers import papers
from .ranking import choices
from .real import linked_books, listed_references
from .stock import Stock

BUNDLED = Path(__file__).parents[2] / "src/farfield/bundled"
# Many short papers show the tagger more house styles; the ranker needs long ones.
TAGGED_PAPERS, TAGGED_NOTES = 2000, 8
RANKED_PAPERS, RANKED_NOTES = 450, 50
REAL_NOTES = 3500
WEAK_SHARE = 40
RANKER_C2 = 0.3


def train_tagger(notes: list[ff.Document], stock: Stock) -> ff.Tagger:
    lexicons = {name: sorted(set(stock.pools["en", name])) for name in ("given", "city")}
    templates = [
        f"{name}[{at}] & note-form@1[{at}] & note-form@1[{at + 1}]"
        for name in lexicons
        for at in (-1, 0, 1)
    ]
    return ff.train(notes, "notes", lexicons=lexicons, extra_templates=templates, threads=1)


def train_ranker(tagger: ff.Tagger, notes: list[ff.Document], stock: Stock, real: list) -> dict:
    unseen = islice(papers(stock, real, 1, RANKED_NOTES), RANKED_PAPERS)
    # The tagger errs less on invented notes than on real ones, so a weaker one tags a third.
    taggers = cycle([tagger, tagger, train_tagger(notes[::WEAK_SHARE], stock)])
    examples = (choice for pair in zip(unseen, taggers, strict=False) for choice in choices(*pair))
    return fit_ranker(examples, RANKER_C2, {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--handbook", type=Path, default="/usr/share/doc/debian-handbook/html")
    arguments = parser.parse_args()
    corpora = arguments.corpora
    logging.basicConfig(level="INFO", format="%(asctime)s %(message)s")
    stock, references = Stock(corpora), listed_references(corpora)
    stock.add_handbook(arguments.handbook)
    notes = random.Random(0).sample(list(linked_books(corpora)), REAL_NOTES)
    for paper in islice(papers(stock, references, 0, TAGGED_NOTES), TAGGED_PAPERS):
        notes += paper.notes
    logging.info(f"training the tagger on {len(notes)} notes")
    tagger = train_tagger(notes, stock)
    tagger = replace(tagger, model=tagger.model.pruned(0.02))
    tagger.save(BUNDLED / "notes.ff")
    logging.info("training the ranker")
    weights = train_ranker(tagger, notes, stock, references)
    pipeline = opened((file := BUNDLED / "references.ff").read_bytes(), file.name)
    ranker = replace(pipeline["citation"], weights=weights)
    file.write_bytes(model_file.dumps(pipeline.with_stage(ranker)))


if __name__ == "__main__":
    main()
