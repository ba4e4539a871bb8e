"""Accuracy of the entity models. They read the words only, never the POS column."""

import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import product

import numpy as np
from common import score as score_spans
from common import table
from conll import Corpus
from entity_corpora import recased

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
    """Beside spaCy's small model, if it is installed. Both are given the corpora's own tokens."""
    kept = [replace(d, spans=[s for s in d.spans if s.label != "MISC"]) for d in corpus.test]
    tests = {
        "uner-pud": list(ff.read(corpus.corpora / "data/entities/open/uner-pud/test.conll")),
        "CoNLL without MISC": kept,
        "the same in lower case": [recased(document, str.lower) for document in kept],
        "the same in capitals": [recased(document, str.upper) for document in kept],
    }
    rivals = {}
    for name in "entities", "entities-large":
        tagger = ff.load(name)
        rivals[f"`{name}`"] = tagger.tag_many
        rivals[f"`{name} --local`"] = partial(tagger.tag_many, local=True)
    if find_spec("en_core_web_sm"):
        rivals["en_core_web_sm"] = _spacy_tagger()
    rows = []
    for (test, gold), (name, tag) in product(tests.items(), rivals.items()):
        if name != "en_core_web_sm" or test != "the same in capitals":
            figures = score_spans("spans", gold, tag(gold))
            rows.append([test, name, *(figures[c] for c in ("PER", "ORG", "LOC", "f1"))])
    table(["Test", "Tagger", "PER", "ORG", "LOC", "All"], rows)

    news = ff.read(corpus.corpora / "data/entities/open-text/wikinews.jsonl", labels=False)
    texts, rows = [ff.Document(document.text) for document in news][:100], []
    for name in "`entities`", "`entities-large`", "en_core_web_sm":
        if name in rivals:
            start = time.process_time()
            list(rivals[name](texts))
            spent = time.process_time() - start
            rows.append([name, f"{sum(len(d.text.split()) for d in texts) / spent:,.0f}"])
    table(["Raw text, met for the first time", "Words a CPU second"], rows)


def _spacy_tagger() -> Callable[[list[ff.Document]], Iterator[ff.Document]]:
    """Only its entity recogniser runs. Its labels and its leading "the" follow CoNLL's ways."""
    import spacy

    others = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
    nlp = spacy.load("en_core_web_sm", exclude=others)
    labels = {"PERSON": "PER", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC"}

    def prepared(document: ff.Document):
        if (tokens := document.tokens) is None:
            return document.text
        words = [document.text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)]
        heads = np.isin(np.arange(len(words)), tokens.offsets).tolist()
        return spacy.tokens.Doc(nlp.vocab, words, sent_starts=heads)

    def tag(documents: list[ff.Document]) -> Iterator[ff.Document]:
        for document, doc in zip(documents, nlp.pipe(map(prepared, documents)), strict=True):
            spans = []
            for entity in (each for each in doc.ents if each.label_ in labels):
                name = entity[1:] if entity[0].lower_ == "the" and entity[1:] else entity
                name = name[:-1] if name[-1].lower_ in ("'s", "’s") and name[:-1] else name
                spans.append(ff.Span(name.start_char, name.end_char, labels[entity.label_]))
            yield replace(document, spans=spans)

    return tag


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
    threaded = True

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
