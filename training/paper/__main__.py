"""Rebuild the bundled model `paper`: render and label its papers, then train each stage.

python -m training.paper CORPORA WORK [--stages NAME...] [--without PUBLISHER...] [--output FILE]

WORK keeps the papers and the trained stages, so a run goes on where the last one stopped. It needs
ReportLab, pdfTeX with the publishers' classes, LibreOffice, and under --fonts the Liberation,
DejaVu, Droid and Computer Modern Unicode fonts.
"""

import argparse
import logging
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from farfield import Classifying, Document, Recipe, Span, Tagger, Tagging
from farfield.models.chain import Options
from farfield.pipeline.analysis import Analysis, Known
from farfield.pipeline.stage import Stage, StagesOf
from farfield.tagger import model_file
from farfield.tasks.paper import lines
from farfield.tasks.paper.columns import columns_of, described
from farfield.tasks.paper.recipe import assembled, own_stages
from farfield.training.fitting import train_tagger
from farfield.training.recipe import TrainingJob

from . import corpus, strings
from .printing import register_fonts
from .stock import Stock

Papers = Callable[[str], corpus.Labelled | None]
OUTPUT = Path(__file__).parents[2] / "src/farfield/bundled/paper.ff"
LEAST_WEIGHT = 0.01  # smaller ones are left out of the file
MOST_OF_A_PUBLISHER = 12  # for the zones, since its papers all look alike
DROPOUT, NEVER_HIDDEN = (
    0.15,
    (
        "zone",
        "look",
        "medium",
        "kind",
        "as-authors",
        "abstracts",
        "top",
        "gap",
        "cover",
        "cut-abstract",
    ),
)
# What each stage learns inside.
NEEDS = {"zones": (), "owner": ("zones", "header"), "marker": ("zones", "outline", "break")}
CONFUSED = [
    lines.LINES.prefix + x for x in (lines.AUTHORS, lines.AFFILIATION, lines.FRONT, lines.FRONT)
]
# Near the top, a line of these is at times taken for the authors.
NO_NAMES = [lines.LINES.prefix + x for x in (lines.TITLE, lines.FRONT, lines.HEADING)]


class Trainer:
    def tagger(self, start: Recipe, documents: Sequence[Document]) -> Tagger:
        tagger = train_tagger(start, documents, TrainingJob(progress=report))
        return replace(tagger, model=tagger.model.pruned(LEAST_WEIGHT))

    def options(self, default: Options) -> Options:
        return default


def report(stage: str, iteration: int, most: int, loss: float) -> None:
    if iteration % 25 == 0:
        logging.info(f"{stage}: iteration {iteration} of {most}, loss {loss:.0f}")


def confused(gold: Known, words: Known, text: str, rng: random.Random) -> Known:
    """A few zones of the header are wrong, so that its words' tagger learns to overrule them.

    One may have another's label, lose its last lines to another, or take in the next.
    """
    spans, merging = list[Span](), rng.choice((0, 0, 0, 0.7))
    for at, span in enumerate(gold.spans):
        start, end, label = span.start, span.end, span.label
        last, cut = spans[-1] if spans else span, text.rfind("\n", start, end)
        follows = last.label in CONFUSED[:2] and 0 < start - last.end < 5 and end - start < 200
        if label in CONFUSED and follows and rng.random() < merging:
            start, label = spans.pop().start, last.label
        elif (
            label == CONFUSED[0] and cut > 0 and rng.random() < 0.08 and not _in_a_name(words, cut)
        ):
            spans.append(Span(start, len(text[:cut].rstrip()), label))
            start, label = end - len(text[cut:end].lstrip()), rng.choice(CONFUSED[1:])
        elif label in CONFUSED and rng.random() < (0.15 if label == CONFUSED[0] else 0.05):
            label = rng.choice(CONFUSED)
        elif at < 8 and label in NO_NAMES and rng.random() < 0.05:
            label = CONFUSED[0]
        spans.append(Span(start, end, label))
    return Known(tuple(spans))


def _in_a_name(words: Known, offset: int) -> bool:
    parts = [x for x in words.spans if x.label.endswith(("given", "family")) and x.start < offset]
    return len(parts) % 2 == 1 or any(offset < x.end for x in parts)


def with_dropout(excerpt: Document, rng: random.Random) -> Document:
    """Hide some kinds of feature throughout a paper, so that the model leans on none alone."""
    columns = dict(columns_of(excerpt))
    for name, values in columns.items():
        if name not in NEVER_HIDDEN and rng.random() < DROPOUT:
            is_array = isinstance(values, np.ndarray)
            columns[name] = np.full(len(values), 255) if is_array else [None] * len(values)
    return described(excerpt, excerpt.tokens, columns)


def of_few_designs(names: list[str]) -> Iterator[str]:
    counts = Counter[str]()
    for name in names:
        counts[publisher := name.rpartition("-")[0]] += 1
        if not publisher or counts[publisher] <= MOST_OF_A_PUBLISHER:
            yield name


def examples(stage: Stage, papers: Papers, names: list[str]) -> Iterator[tuple[Analysis, Known]]:
    """Yield each paper with the right spans of the earlier stages, and those of this one."""
    stages, rng = {each.name: each for each in own_stages()}, random.Random(0)
    wanted = names if stage.name == "marker" else of_few_designs(names)
    if stage.name == "header":  # which is slow to train, and gains little from more of these
        wanted = (
            x for x in wanted if not re.fullmatch(r"(?:header|thesis|journal)\.\d*[13579]", x)
        )
    for analysis, gold in filter(None, map(papers, wanted)):
        for name in NEEDS.get(stage.name, ("zones",)):
            own = gold[name]
            own = (
                confused(own, gold["header"], analysis.source.text, rng)
                if stage.name == "header"
                else own
            )
            analysis = stages[name].given(analysis, own)
        if gold[stage.name].spans:
            if isinstance(stage, Tagging | Classifying):
                hidden = [with_dropout(x, rng) for x in analysis.of(stage.part)]
                analysis = analysis.with_part(stage.part, hidden)
            yield analysis, gold[stage.name]


def trained(stage: Stage, stock: Stock, papers: Papers, names: list[str]) -> Stage:
    if not isinstance(stage, Tagging):
        analyses, golds = zip(*examples(stage, papers, names), strict=True)
        return stage.trained(analyses, golds, Trainer())
    if stage.name == "addresses":
        documents = [parts for _, parts in strings.affiliations(stock.corpora)]
        documents += list(strings.institutions_alone(documents))
    else:
        # Without their papers, the excerpts fit in memory.
        documents = [
            described(replace(x, origin=None, meta={}), x.tokens, columns_of(x))
            for analysis, gold in examples(stage, papers, names)
            for example in stage.examples([analysis], [gold])
            for x in stage.labelled(example)
        ]
    if stage.name == "header":
        documents += [*strings.names(stock.corpora), *strings.author_lists(stock)]
        documents += [whole for whole, _ in strings.affiliations(stock.corpora)]
    logging.info(f"{stage.name}: {len(documents):,} examples")
    return replace(stage, tagger=Trainer().tagger(stage.tagger, documents))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--stages", nargs="+", default=(), help="train these again")
    parser.add_argument(
        "--without", nargs="+", default=(), help="publishers whose PDFs to hold out"
    )
    parser.add_argument("--fonts", type=Path, default="/usr/share/fonts")
    parser.add_argument("--output", type=Path, default=OUTPUT)
    arguments = parser.parse_args()
    logging.basicConfig(level="INFO", format="%(asctime)s %(message)s")
    logging.getLogger("farfield").setLevel("ERROR")
    register_fonts(arguments.fonts)
    stock, work, without = (
        Stock(arguments.corpora / "data"),
        arguments.work,
        tuple(arguments.without),
    )
    work.mkdir(parents=True, exist_ok=True)
    names = [name for name in corpus.names(stock) if not name.partition(".")[2].startswith(without)]
    papers, stages = partial(corpus.labelled, stock, work), []
    for stage in own_stages():
        kept = work / f"{'-'.join([stage.name, *without])}.stage"
        if stage.name in arguments.stages or not kept.exists():
            kept.write_bytes(model_file.dumps(trained(stage, stock, papers, names)))
        stages.append(model_file.loads(kept.read_bytes(), kept.name))
    arguments.output.write_bytes(model_file.dumps(assembled([StagesOf("references")], stages)))


if __name__ == "__main__":
    main()
