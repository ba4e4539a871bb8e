"""The CoNLL-2003 corpus, its scorer, and the models that the entity benchmarks share."""

import argparse
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from common import run_scorer

import farfield as ff
from farfield.tasks.entities import WORD_TEMPLATES

RECIPES: dict[str, dict[str, Any]] = {
    "default": {},
    "words": {"templates": WORD_TEMPLATES},
    "paper": {"templates": WORD_TEMPLATES, "fit": [ff.Consistency(1)], "task_constraints": False},
    "hmm": {"kind": "hmm"},
    "memm": {"kind": "memm"},
}


class Corpus:
    """Reads the command line: CORPORA [PART...] [--split testa] [--models FOLDER]."""

    def __init__(self, description: str | None, parts: Iterable[str]) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("corpora", type=Path)
        parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(parts)}")
        parser.add_argument("--split", default="testb", choices=("testa", "testb"))
        parser.add_argument("--models", type=Path, help="keep trained models here between runs")
        arguments = parser.parse_args()
        self.corpora, self.models = arguments.corpora, arguments.models
        self.parts = arguments.parts or list(parts)
        self.folder = self.corpora / "data/entities/conll2003"
        self.test_path = self.folder / f"eng.{arguments.split}"
        self.test = list(ff.read(self.test_path))
        self.tagger = cache(self._tagger)

    def _tagger(self, recipe: str) -> ff.Tagger:
        kept = self.models and self.models / f"{recipe}.ff"
        if kept and kept.exists():
            return ff.load(kept)
        tagger = ff.train(ff.read(self.folder / "eng.train"), "entities", **RECIPES[recipe])
        if kept:
            tagger.save(kept)
        return tagger

    def score(self, tagged: Iterable[ff.Document], gold: Path | None = None) -> dict[str, float]:
        with tempfile.TemporaryDirectory() as folder:
            ff.write(tagged, predicted := Path(folder, "predicted"), format="conll")
            return run_scorer("conll", gold or self.test_path, predicted)
