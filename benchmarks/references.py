"""The second stages, and the bundled reference model.

    python benchmarks/references.py CORPORA [gains] [variants] [bundled] [adaptation] [timing]

With no part named, all are run.
"""

import logging
import os
import random
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import score as scorer
from common import score, seconds, table
from scipy.stats import ttest_rel

import farfield as ff
from farfield.tasks.references.recipe import recipe
from farfield.training.fitting import train_tagger
from farfield.training.held_out import HeldOut
from farfield.training.recipe import TrainingJob

CORPORA = Path(sys.argv[1] if len(sys.argv) > 1 else sys.exit(__doc__))
RECIPE = recipe("crf")
FOUR = ("author", "title", "date", "pages")
VARIANTS = {
    "STACKED CRF": ff.Stacking("stacked-crf"),
    "DESCRIPTIVE": ff.Stacking("descriptive", labels=FOUR),
    "RIPPER": ff.Stacking("ripper", labels=FOUR),
    "MORE": ff.Stacking("more", labels=(*FOUR, "booktitle", "journal", "volume")),
    "MAX": ff.Stacking("max"),
    "DESCRIPTIVE, cross-fold": ff.Stacking("descriptive", labels=FOUR, errors="cross-fold"),
}
Documents = Sequence[ff.Document]


@cache
def read(name: str) -> list[ff.Document]:
    return list(ff.read(CORPORA / f"data/references/{name}/{name}.jsonl"))


def lines(documents: Documents) -> list[ff.Document]:
    """Each reference as a list of its own."""
    found = []
    for document in documents:
        for line in re.finditer(".+", document.text):
            first, end = line.span()
            spans = [s for s in document.spans if first <= s.start and s.end <= end]
            found.append(ff.Document(line[0], _moved(spans, -first)))
    return found


def joined(references: Documents) -> ff.Document:
    text, spans = "", ()
    for reference in references:
        spans += _moved(reference.spans, len(text))
        text += reference.text + "\n"
    return ff.Document(text, spans)


def mixed(documents: Documents) -> list[ff.Document]:
    """The same references, dealt at random into lists of 20."""
    references = lines(documents)
    random.Random(0).shuffle(references)
    return [joined(references[n : n + 20]) for n in range(0, len(references), 20)]


def _moved(spans: Iterable[ff.Span], shift: int) -> tuple[ff.Span, ...]:
    return tuple(ff.Span(span.start + shift, span.end + shift, span.label) for span in spans)


@dataclass(frozen=True)
class Trained:
    """The recipe's tagger, and what its second stage was fitted on, which the variants share."""

    tagger: ff.Tagger
    held_out: HeldOut

    def variant(self, stacking: ff.Stacking) -> ff.Tagger:
        stage = stacking.over(RECIPE.stacking)(self.held_out)
        return replace(self.tagger, second_stage=stage, constraints=())


def trained(documents: Documents) -> Trained:
    kept = []

    def second_stage(held_out: HeldOut) -> object:
        first = held_out.lattice
        kept.append(replace(held_out, rescoring=[], _lattices=[first]))
        return RECIPE.stacking(held_out)

    return Trained(
        train_tagger(replace(RECIPE, stacking=second_stage), documents, TrainingJob()), *kept
    )


@cache
def transfer() -> Trained:
    return trained(read("grobid") + read("anystyle") + read("ruta"))


@cache
def splits(name: str) -> list[tuple[Trained, Documents]]:
    """What is trained for a corpus, each with the lists that it is tested on."""
    if name != "ruta":
        return [(transfer(), read(name))]
    return [
        (
            trained([d for d in read(name) if d.meta["fold"] != fold]),
            [d for d in read(name) if d.meta["fold"] == fold],
        )
        for fold in range(5)
    ]


def figures(runs: Sequence[tuple[ff.Tagger, Documents]], local: bool = False) -> dict[str, float]:
    gold = [document for _, documents in runs for document in documents]
    found = [d for tagger, documents in runs for d in tagger.tag_many(documents, local=local)]
    return score("references", gold, found)


def fewer_errors(before: float, after: float) -> str:
    return f"{100 * (after - before) / max(100 - before, 1e-9):.1f}%"


def gains() -> None:
    def rows() -> Iterable[list[object]]:
        for name in ("ruta", "jats", "excite-de"):
            runs = [(each.tagger, test) for each, test in splits(name)]
            local, full = figures(runs, local=True)["f1"], figures(runs)["f1"]
            others = (
                [(replace(tagger, constraints=()), test) for tagger, test in runs],
                [(tagger, lines(test)) for tagger, test in runs],
                [(tagger, mixed(test)) for tagger, test in runs],
            )
            yield [
                name,
                local,
                full,
                fewer_errors(local, full),
                *(figures(r)["f1"] for r in others),
            ]

    header = ["Corpus", "`--local`", "Default", "Fewer errors", "Style alone"]
    table([*header, "Lists of one", "Mixed lists"], rows())


def counts(gold: Documents, found: Documents, only: str | None = None) -> np.ndarray:
    """For each reference: twice its right tokens, and its gold and predicted ones, as scored."""
    rows = []

    def fields(document: ff.Document) -> list[str | None]:
        spans = [{"start": s.start, "end": s.end, "label": s.label} for s in document.spans]
        return scorer.painted({"text": document.text, "spans": spans})

    def field(label: str | None) -> str | None:
        counted = label not in scorer.MINOR_FIELDS and only in (None, label)
        return scorer.SAME_FIELD.get(label, label) if counted else None

    for reference, tagged in zip(lines(gold), lines(found), strict=True):
        truth, guess = fields(reference), fields(tagged)
        pairs = [
            (field(truth[at]), field(guess[at]))
            for token in re.finditer(r"[^\W\d_]+|\d+", reference.text)
            if truth[at := token.start()]
            and (token[0].lower() not in scorer.CUE_WORDS or truth[at] in ("author", "title"))
        ]
        right = sum(a is not None and a == b for a, b in pairs)
        rows.append((2 * right, sum(bool(a) + bool(b) for a, b in pairs)))
    return np.array(rows)


def variants(names: Sequence[str] = ("ruta", "excite-de")) -> None:
    for name in names:
        tests = [test for _, test in splits(name)]
        found = {"CRF": [list(e.tagger.tag_many(test, local=True)) for e, test in splits(name)]}
        for title, stacking in VARIANTS.items():
            found[title] = [list(e.variant(stacking).tag_many(test)) for e, test in splits(name)]
        found["default"] = [list(each.tagger.tag_many(test)) for each, test in splits(name)]
        _all_fields(name, [d for test in tests for d in test], found)
        if len(tests) == 1:
            tests = [tests[0][n::5] for n in range(5)]
            found = {title: [runs[0][n::5] for n in range(5)] for title, runs in found.items()}
        _authors_by_fold(name, tests, found)


def _all_fields(name: str, gold: Documents, found: dict[str, list[Documents]]) -> None:
    """As table 2 of Kluegl et al."""
    rows, plain = [], None
    for title, runs in found.items():
        tagged = [document for run in runs for document in run]
        right, total = counts(gold, tagged).T
        f1, each = score("references", gold, tagged)["f1"], right / np.maximum(total, 1)
        if plain is None:
            plain = f1, each
            rows.append([title, f1, "", ""])
        else:
            chance = ttest_rel(each, plain[1], alternative="greater").pvalue
            rows.append(
                [title, f1, fewer_errors(plain[0], f1), f"{np.nan_to_num(chance, nan=1):.2g}"]
            )
    table([name, "F1", "Fewer errors", "p"], rows)


def _authors_by_fold(name: str, tests: list[Documents], found: dict[str, list[Documents]]) -> None:
    """As their table 3."""
    titles = ("CRF", "DESCRIPTIVE", "default")
    f1 = [
        [100 * np.divide(*counts(test, found[title][n], "author").sum(axis=0)) for title in titles]
        for n, test in enumerate(tests)
    ]
    names = [*(f"fold {n + 1}" for n in range(len(tests))), "mean"]
    table(
        [f"{name}, author F1", "CRF", "DESCRIPTIVE", "Fewer errors", "Default", "Fewer errors"],
        (
            [fold, plain, mined, fewer_errors(plain, mined), style, fewer_errors(plain, style)]
            for fold, (plain, mined, style) in zip(names, [*f1, np.mean(f1, axis=0)], strict=True)
        ),
    )


def bundled() -> None:
    tagger, test = ff.load("references"), read("excite-de")
    runs = {
        "`--local`": figures([(tagger, test)], local=True),
        "default": figures([(tagger, test)]),
        "lists of one": figures([(tagger, lines(test))]),
        "mixed lists": figures([(tagger, mixed(test))]),
    }
    table(
        ["Bundled model on excite-de", "Token F1", "Field F1", "Flawless"],
        ([name, f["f1"], f["field_f1"], f["flawless"]] for name, f in runs.items()),
    )


def adaptation() -> None:
    """The hardest lists of excite-de: learn from 30 references of each, and test on the rest."""
    tagger = ff.load("references")
    lists = [d for d in read("excite-de") if d.text.count("\n") >= 50]
    errors = [1 - np.divide(*counts([d], [tagger.tag(d)]).sum(axis=0)) for d in lists]
    rows: dict[str, list[list[float]]] = {}
    for document in (lists[n] for n in np.argsort(errors)[::-1][:5]):
        references = lines([document])
        random.Random(0).shuffle(references)
        corrected, tests = [joined(references[:30])], ([joined(references[30:])], read("ruta"))
        for name, each in {
            "bundled": tagger,
            "adapted": ff.train(corrected, start="references"),
            "adapted with `c2=5`": ff.train(corrected, start="references", c2=5),
        }.items():
            rows.setdefault(name, []).append([figures([(each, test)])["f1"] for test in tests])
    table(
        ["Token F1", "The rest of the list", "ruta"],
        ([name, *np.mean(found, axis=0).tolist()] for name, found in rows.items()),
    )


def timing() -> None:
    os.environ["FARFIELD_THREADS"] = "1"
    tagger = ff.load("references")
    texts = [document.text for name in ("excite-de", "jats", "grobid") for document in read(name)]
    count = sum(text.count("\n") + 1 for text in texts)

    def run(local: bool) -> None:
        for _ in tagger.tag_many(texts, local=local):
            pass

    local, full = seconds(lambda: run(True), lambda: run(False), rounds=4)
    table(
        ["References a second", "`--local`", "Default"],
        [["one thread", int(count / local), int(count / full)]],
    )


if __name__ == "__main__":
    logging.getLogger("farfield").setLevel("ERROR")
    parts = {part.__name__: part for part in (gains, variants, bundled, adaptation, timing)}
    for part in sys.argv[2:] or parts:
        parts[part]()
