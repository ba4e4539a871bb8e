"""Accuracy of the entity models. They read the words only, never the POS column."""

import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import table
from conll import Corpus

import farfield as ff
from farfield.evaluation import paired_bootstrap, score
from farfield.tagger.tagger import Tagger

COLUMNS = ("LOC", "ORG", "MISC", "PER", "f1")
SEEDS = 10


def p_value(corpus: Corpus, before: list[ff.Document], after: list[ff.Document]) -> str:
    return f"{paired_bootstrap(score(corpus.test, before), score(corpus.test, after)).p:.4f}"


def timed(corpus: Corpus, tagger: Tagger, **options) -> tuple[list[ff.Document], float]:
    """The result, and its least processor time. A sampler is slow enough to need one run only."""
    list(tagger.tag_many(corpus.test[:5], **options))
    least = float("inf")
    for _ in range(1 if "decoder" in options else 9):
        start = time.process_time()
        tagged = list(tagger.tag_many(corpus.test, **options))
        least = min(least, time.process_time() - start)
    return tagged, least


def paper(corpus: Corpus) -> None:
    """The paper's penalties and sampler, and the sampler alone against Viterbi."""
    tagger = corpus.tagger("paper")
    viterbi, base = timed(corpus, tagger, local=True)
    figures = corpus.score(viterbi)
    rows = [["Local, Viterbi", *(figures[c] for c in COLUMNS), "", "", "1"]]
    for name, local in ("Local, Gibbs", True), ("Penalties, Gibbs", False):
        runs = [timed(corpus, tagger, local=local, decoder=ff.Gibbs(seed=s)) for s in range(SEEDS)]
        scores = [corpus.score(tagged) for tagged, _ in runs]
        means = [statistics.mean(each[c] for each in scores) for c in COLUMNS]
        spread = statistics.stdev(each["f1"] for each in scores)
        worst = max(p_value(corpus, viterbi, tagged) for tagged, _ in runs)
        rows.append([name, *means, f"{spread:.3f}", worst, f"{min(s for _, s in runs) / base:.0f}"])
    tagged, seconds = timed(corpus, tagger)
    figures, p = corpus.score(tagged), p_value(corpus, viterbi, tagged)
    rows.append(["Penalties, auto", *(figures[c] for c in COLUMNS), "", p, f"{seconds / base:.1f}"])
    table(["", *COLUMNS, "SD over seeds", "largest p", "time"], rows)


def calibration_error(gold: list[ff.Document], tagged: list[ff.Document]) -> float:
    """The gap between confidence and precision in ten equal bins, weighted by their spans."""
    pairs = [
        (span.confidence, span in truth)
        for truth, document in zip((set(d.spans) for d in gold), tagged, strict=True)
        for span in document.spans
    ]
    confidence, right = np.array(pairs).T
    gaps = np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - right)
    return float(np.abs(gaps).sum() / len(pairs))


def gains(corpus: Corpus, recipes: tuple[str, ...]) -> None:
    rows = []
    for recipe in recipes:
        tagger = corpus.tagger(recipe)
        local, whole = (list(tagger.tag_many(corpus.test, local=flag)) for flag in (True, False))
        before, after = corpus.score(local)["f1"], corpus.score(whole)
        error = f"{calibration_error(corpus.test, whole):.3f}"
        gain, p = after["f1"] - before, p_value(corpus, local, whole)
        rows.append([recipe, *(after[c] for c in COLUMNS), before, gain, p, error])
    table(["Recipe", *COLUMNS, "--local", "gain", "p", "calibration error"], rows)


def bundled(corpus: Corpus) -> None:
    tagger, rows = ff.load("entities"), []
    with tempfile.TemporaryDirectory() as folder:
        kept = [replace(d, spans=[s for s in d.spans if s.label != "MISC"]) for d in corpus.test]
        ff.write(kept, without_misc := Path(folder, "without-misc"), format="conll")
        for path in corpus.corpora / "data/entities/open/uner-pud/test.conll", without_misc:
            local, whole = (
                corpus.score(tagger.tag_many(ff.read(path), local=flag), path)
                for flag in (True, False)
            )
            figures = (whole[column] for column in ("PER", "ORG", "LOC", "f1"))
            rows.append([path.name, *figures, local["f1"]])
    table(["Bundled model on", "PER", "ORG", "LOC", "f1", "--local"], rows)


def transformer(corpus: Corpus) -> None:
    """The network runs once, and its lattices are then decoded with and without the penalties."""
    tagger = ff.load("hf:dslim/bert-base-NER")
    model = _Remembering(tagger.model)
    tagger = replace(tagger, model=model)
    start = time.process_time()
    local = list(tagger.tag_many(corpus.test, local=True))
    network = time.process_time() - start
    list(tagger.tag_many(corpus.test))
    (_, plain), (whole, penalised) = (timed(corpus, tagger, local=flag) for flag in (True, False))
    before, after = corpus.score(local)["f1"], corpus.score(whole)["f1"]
    extra = f"{100 * (penalised - plain) / network:.2f}%"
    row = [before, after, after - before, p_value(corpus, local, whole), extra]
    table(["--local", "whole document", "gain", "p", "more time"], [row])


class _Remembering:
    def __init__(self, model) -> None:
        self.model, self.tags, self.known = model, model.tags, {}

    def lattice(self, batch) -> ff.Lattice:
        if batch.text not in self.known:
            self.known[batch.text] = self.model.lattice(batch)
        return self.known[batch.text]


PARTS = {
    "paper": paper,
    "default": lambda corpus: gains(corpus, ("words", "default")),
    "kinds": lambda corpus: gains(corpus, ("hmm", "memm")),
    "bundled": bundled,
    "transformer": transformer,
}

if __name__ == "__main__":
    conll = Corpus(__doc__, PARTS)
    for part in conll.parts:
        PARTS[part](conll)
