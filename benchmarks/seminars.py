"""CMU Seminar Announcements on the given five folds.

python benchmarks/seminars.py CORPORA [accuracy] [sampler] [timing] [features] [--models FOLDER]
"""

import argparse
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from common import score, seconds, table

import farfield as ff
from farfield import evaluation
from farfield.evaluation.significance import f1_of, resampled_gain
from farfield.tasks import generic
from farfield.tasks.seminars import recipe
from farfield.training.fitting import train_tagger
from farfield.training.recipe import TrainingJob

FIELDS = ("stime", "etime", "speaker", "location")
PAPER = {
    "local, Viterbi": (96.67, 97.36, 83.39, 89.98, 91.85),
    "three constraints, Gibbs": (97.11, 97.89, 84.16, 90.00, 92.29),
}

Documents = Sequence[ff.Document]


class Folds:
    def __init__(self, corpora: Path, models: Path | None) -> None:
        self._models = models
        documents = ff.read(corpora / "data/seminars/seminars.jsonl")
        self.gold = sorted(documents, key=lambda document: document.meta["fold"])
        self.tagger = cache(self._tagger)

    def fold(self, *numbers: int) -> list[ff.Document]:
        return [document for document in self.gold if document.meta["fold"] in numbers]

    def others(self, fold: int) -> list[ff.Document]:
        return self.fold(*set(range(5)) - {fold})

    def _tagger(self, fold: int) -> ff.Tagger:
        path = self._models and self._models / f"fold{fold}.ff"
        if path and path.exists():
            return ff.load(path)
        tagger = ff.train(self.others(fold), "seminars")
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            tagger.save(path)
        return tagger

    def tag(self, change: Callable[[ff.Tagger], ff.Tagger] = lambda t: t, **how) -> Documents:
        return [d for k in range(5) for d in change(self.tagger(k)).tag_many(self.fold(k), **how)]

    def figures(self, predicted: Documents, gold: Documents | None = None) -> list[float]:
        found = score("seminars", gold or self.gold, predicted)
        return [found[name] for name in (*FIELDS, "f1")]

    def gain(self, before: Documents, after: Documents) -> str:
        """A paired bootstrap of the mean of the four fields' token F1."""

        def counts(gold: ff.Document, guess: ff.Document) -> list[int]:
            tokens = evaluation.score([gold], [guess]).tokens
            found = [tokens.get(field, evaluation.Counts(0, 0, 0)) for field in FIELDS]
            return [n for c in found for n in (c.right, c.predicted, c.gold)]

        old, new = (np.array(list(map(counts, self.gold, side))) for side in (before, after))
        return str(resampled_gain(old, new, lambda c: f1_of(c.reshape(-1, 4, 3)).mean(axis=1), 0))


def accuracy(folds: Folds) -> None:
    local, whole = folds.tag(local=True), folds.tag()
    runs = {
        "whole document (default)": whole,
        "Agreement alone": folds.tag(lambda t: replace(t, constraints=t.constraints[:1])),
        "the fitted templates alone": folds.tag(
            lambda t: replace(t, constraints=t.constraints[1:])
        ),
    }
    first = folds.fold(0)
    rows = [
        ["local, Viterbi", *folds.figures(local), ""],
        *([name, *folds.figures(run), folds.gain(local, run)] for name, run in runs.items()),
        ["fold 0 alone, local", *folds.figures(local[: len(first)], first), ""],
        ["fold 0 alone, whole document", *folds.figures(whole[: len(first)], first), ""],
    ]
    table(["", *FIELDS, "mean", "gain over local"], rows)


def sampler(folds: Folds) -> None:
    taggers = [
        ff.train(
            folds.others(k),
            "seminars",
            task_constraints=False,
            constraints=recipe.PAPER_CONSTRAINTS,
        )
        for k in range(5)
    ]

    def tag(**how) -> Documents:
        return [d for k in range(5) for d in taggers[k].tag_many(folds.fold(k), **how)]

    local = tag(local=True)
    taggers[0].tag(folds.gold[0], decoder=ff.Gibbs(2))  # so that no row pays for loading kernels
    rows = [[f"paper: {name}", *figures, "", ""] for name, figures in PAPER.items()]
    for name, how in {
        "local, Viterbi": {"local": True},
        "local, Gibbs": {"local": True, "decoder": "gibbs"},
        "three constraints, Gibbs": {"decoder": "gibbs"},
        "three constraints, default search": {},
    }.items():
        start = time.process_time()
        predicted = tag(**how)
        spent = time.process_time() - start
        rows.append([name, *folds.figures(predicted), folds.gain(local, predicted), spent])
    table(["", *FIELDS, "mean", "gain over local", "CPU seconds"], rows)


def timing(folds: Folds) -> None:
    local, whole = seconds(lambda: folds.tag(local=True), folds.tag, rounds=15)
    table(
        ["local, ms", "whole document, ms", "ratio"], [[1000 * local, 1000 * whole, whole / local]]
    )


def features(folds: Folds) -> None:
    """How the templates were chosen: four-fold cross-validation that leaves fold 0 out."""
    inner, templates, rows = {1, 2, 3, 4}, (), []
    for name, more in {
        "generic": generic.TEMPLATES,
        "+ layout": recipe.LAYOUT_TEMPLATES,
        "+ capitalised phrases": recipe.PHRASE_TEMPLATES,
        "+ word classes": recipe.CLASS_TEMPLATES,
    }.items():
        templates += more
        plain = replace(recipe.recipe("crf"), templates=templates, fitted=())
        taggers = {
            k: train_tagger(plain, folds.fold(*inner - {k}), TrainingJob()) for k in sorted(inner)
        }
        predicted = [d for k, tagger in taggers.items() for d in tagger.tag_many(folds.fold(k))]
        rows.append([name, *folds.figures(predicted, folds.fold(*inner))])
    table(["local model", *FIELDS, "mean"], rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, sampler, timing, features)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--models", type=Path, help="keep the folds' models here, and reuse them")
    arguments = parser.parse_args()
    # Every fold would report the same three spans that end inside a word.
    logging.getLogger("farfield").setLevel(logging.ERROR)
    given = Folds(arguments.corpora, arguments.models)
    for name in arguments.parts or parts:
        parts[name](given)
