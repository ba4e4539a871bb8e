"""Rebuild the bundled reference model.

    python training/references.py CORPORA [--styles FOLDER] [--lists FILE]

It needs pandoc and the CSL styles (Debian: citation-style-language-styles). `--lists` keeps the
rendered lists, and reads them if the file exists.
"""

import argparse
import logging
import zlib
from dataclasses import replace
from pathlib import Path

from reference_lists import rendered_lists
from reference_records import pools_of

import farfield as ff
from farfield.core.batch import batch_of
from farfield.features.tokenisers import TOKENISERS
from farfield.models.base import TrainingData
from farfield.tasks.references.recipe import recipe
from farfield.training.calibration import fit_sharpness
from farfield.training.gold import gold_spans
from farfield.training.held_out import HeldOut
from farfield.training.pipeline import train_tagger
from farfield.training.recipe import TrainingJob

RECIPE = recipe("crf")
LISTS = 850
OUTPUT = Path(__file__).parents[1] / "src/farfield/bundled/references.ff"


def is_development(document: ff.Document) -> bool:
    """The quarter of anystyle-extra that the model never sees."""
    return zlib.crc32(document.text.encode()) % 4 == 0


def training_data(corpora: Path, styles: Path, kept: Path | None) -> list[ff.Document]:
    def read(name: str) -> list[ff.Document]:
        return list(ff.read(corpora / f"data/references/{name}/{name}.jsonl"))

    humanities = read("anystyle") + [d for d in read("anystyle-extra") if not is_development(d)]
    science, jats = read("grobid") + read("grobid-single"), read("jats")
    if kept and kept.exists():
        rendered = list(ff.read(kept))
    else:
        rendered = list(rendered_lists(styles, pools_of(humanities, science + jats), LISTS))
        if kept:
            ff.write(rendered, kept)
    # Most of jats is in two house styles, which need no more examples than this.
    return humanities + science + [_head(document, 20) for document in jats] + rendered


def _head(document: ff.Document, lines: int) -> ff.Document:
    text = "\n".join(document.text.split("\n")[:lines])
    return ff.Document(text, tuple(span for span in document.spans if span.end <= len(text)))


def local_tagger(documents: list[ff.Document], iterations: int) -> ff.Tagger:
    options = replace(RECIPE.options, max_iterations=iterations)
    plain = replace(RECIPE, second_stage=None, fitted=(), min_count=3, options=options)
    return train_tagger(plain, documents, TrainingJob(progress=_report))


def _report(stage: str, iteration: int, most: int, loss: float) -> None:
    if iteration % 10 == 0:
        logging.info(f"{stage}: iteration {iteration} of {most}, loss {loss:.0f}")


def with_second_stage(tagger: ff.Tagger, documents: list[ff.Document]) -> ff.Tagger:
    """Fit the rest on the errors of a model that saw a fifth of the data.

    Cross-fold models would have seen every style and most words, and so make far fewer errors
    than the model will on a stranger's list.
    """
    probe = local_tagger(documents[::5], 40).model
    unseen = [d for n, d in enumerate(documents) if n % 5 in (1, 2)]
    unseen.sort(key=lambda document: "\n" in document.text)
    batch = batch_of(list(map(RECIPE.prepare, unseen)), TOKENISERS[RECIPE.tokeniser])
    gold = gold_spans(batch).path(probe.tags, len(batch))
    held_out = HeldOut(TrainingData(batch, gold, probe.tags, RECIPE.templates), probe, None)
    stage = RECIPE.second_stage(held_out)
    held_out.rescoring.append(stage.refine)
    rules = tuple(rule for each in RECIPE.fitted for rule in each.fit(held_out.scores()))
    sharpness = fit_sharpness(held_out.lattice, gold)
    return replace(tagger, second_stage=stage, constraints=rules, sharpness=sharpness)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--styles", type=Path, default="/usr/share/citation-style-language/styles")
    parser.add_argument("--lists", type=Path)
    arguments = parser.parse_args()
    logging.basicConfig(level="INFO", format="%(message)s")
    documents = training_data(arguments.corpora, arguments.styles, arguments.lists)
    tagger = with_second_stage(local_tagger(documents, 80), documents)
    replace(tagger, model=tagger.model.pruned(0.01)).save(OUTPUT)


if __name__ == "__main__":
    main()
