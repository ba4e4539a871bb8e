"""Rebuild the bundled entity model from open labelled data and model-labelled open text.

python training/label_open_text.py CORPORA labelled.jsonl
python training/entities.py CORPORA labelled.jsonl
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import farfield as ff
from farfield.features.tokenisers import words
from farfield.models.chain import Options
from farfield.tasks import entities
from farfield.training.pipeline import train_tagger
from farfield.training.recipe import TrainingJob

OUTPUT = Path(__file__).parents[1] / "src/farfield/bundled/entities.ff"
# uner-pud is the test, so it is not here.
LABELLED = (
    "wikigold/all.conll",
    "uner-ewt/dev.conll",
    "uner-ewt/test.conll",
    "gum-derived/train.conll",
    "gum-derived/dev.conll",
    "gum-derived/test.conll",
)
LABELS = ("PER", "ORG", "LOC")


def on_tokens(document: ff.Document) -> ff.Document:
    """The teacher cuts words its own way, so each of our tokens takes its first letter's label."""
    tokens = document.tokens or words(document.text)
    spans = []
    for span in document.spans:
        first, end = np.searchsorted(tokens.starts, (span.start, span.end))
        if span.label in LABELS and first < end:
            spans.append(ff.Span(int(tokens.starts[first]), int(tokens.ends[end - 1]), span.label))
    return replace(document, spans=tuple(spans), tokens=tokens)


def with_capital_headline(document: ff.Document) -> ff.Document:
    """Some writers set the first line in capitals, and hardly any of these sources do."""
    end = int(document.tokens.ends[document.tokens.offsets[1] - 1])
    text = document.text[:end].upper() + document.text[end:]
    if end > 120 or len(text) != len(document.text):
        return document
    return replace(document, text=text, spans=tuple(replace(s, text="") for s in document.spans))


def main(corpora: Path, model_labelled: Path) -> None:
    sources = [corpora / "data/entities/open" / name for name in LABELLED]
    documents = [on_tokens(document) for document in ff.read([*sources, model_labelled])]
    documents[::3] = map(with_capital_headline, documents[::3])
    # Weights for seen pairs only keep the file small.
    recipe = replace(entities.recipe("crf"), options=Options(c2=0.3, max_iterations=100))
    tagger = train_tagger(recipe, documents, TrainingJob())
    replace(tagger, model=tagger.model.pruned(0.03)).save(OUTPUT)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
