"""Invented sequences of feature dicts, and python-crfsuite as the oracle for them."""

from functools import cache
from random import Random

import pycrfsuite

from farfield.crfsuite import CRF

WORDS = {
    "O": ["the", "met", "in", "of", "saw", "May", "été"],
    "PER": ["Ada", "Lin", "May", "Åse", "Paris"],
    "LOC": ["Paris", "Oslo", "東京", "Lin"],
}


def sentences(count, seed=0):
    """X and y, with every form of feature that both libraries take."""
    rng, X, y = Random(seed), [], []
    for _ in range(count):
        words, tags = [], []
        for kind in rng.choices(list(WORDS), [3, 1, 1], k=rng.randint(1, 6)):
            for prefix in "BI"[: rng.randint(1, 2)]:
                words.append(rng.choice(WORDS[kind]))
                tags.append("O" if kind == "O" else f"{prefix}-{kind}")
        X.append([features(words, t) for t in range(len(words))])
        y.append(tags)
    return X, y


def features(words, t):
    return {
        "bias": 1,
        "word": words[t],
        "title": words[t].istitle(),
        "length": len(words[t]) / 4,
        "letters": list(words[t][:2]),
        "before": {"word": words[t - 1], "long": {"is": len(words[t - 1]) > 3}} if t else {},
    }


@cache
def fitted():
    return CRF(c2=0.1).fit(*sentences(60))


def crfsuite_train(path, X, y, algorithm="lbfgs", **parameters):
    """Returns a tagger and the last iteration's log."""
    trainer = pycrfsuite.Trainer(algorithm, parameters, verbose=False)
    for sequence, labels in zip(X, y, strict=True):
        trainer.append(sequence, labels)
    trainer.train(str(path))
    return crfsuite_open(path), trainer.logparser


def crfsuite_open(path):
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return tagger
