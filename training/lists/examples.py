"""The lists that the follower learns from, some with a model that has an opinion of them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from fitting import Example
from styles import DOMAINS, invented

import farfield as ff
from farfield.tasks.lists.recipe import RECIPE
from farfield.training.fitting import train_tagger
from farfield.training.recipe import TrainingJob

_REAL_SHARE = 0.08


def examples(corpora: Path, count: int) -> Iterator[Example]:
    dice = Random(0)
    files = (corpora / f"data/references/{name}/{name}.jsonl" for name in ("grobid", "jats"))
    real = [_head(each, 25) for file in files for each in ff.read(file)]
    real = [each for each in real if each.text.count("\n") > 5 and each.spans]
    # Models of one style, of a few and of many are right to different degrees.
    models = {
        domain: [_tagger([invented(domain, (n, k), 15) for k in range(n)]) for n in (1, 3, 8, 40)]
        for domain in DOMAINS
    }
    models["real"] = [_tagger(real[:3]), _tagger(real[3:40])]
    for number in range(count):
        domain = "real" if dice.random() < _REAL_SHARE else dice.choice(["log", *DOMAINS])
        tagger = dice.choice(models[domain]) if dice.random() < 0.5 else None
        if domain == "real":
            yield dice.choice(real[40:]), tagger
        elif tagger and dice.random() < 0.15:
            # More lines in a style that the model knows.
            yield invented(domain, (8, dice.randrange(8)), 40), models[domain][2]
        else:
            yield invented(domain, number, dice.choice((5, 12, 20, 20, 30, 60))), tagger


def _tagger(documents: list[ff.Document]) -> ff.Tagger:
    return train_tagger(replace(RECIPE, stacking=None, fitted=()), documents, TrainingJob())


def _head(document: ff.Document, lines: int) -> ff.Document:
    text = "\n".join(document.text.split("\n")[:lines])
    spans = [s for s in document.spans if s.end <= len(text) and not {"/", "\n"} & {*s.label}]
    return ff.Document(text, [span for span in spans if "\n" not in span.text])
