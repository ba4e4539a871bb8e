"""CoNLL-2003 as users of CRFsuite prepare it: a dict of about 25 features for each token."""

import re
from pathlib import Path

Sentence = list[list[str]]


def read_sentences(corpora: Path, name: str) -> list[Sentence]:
    """Each token's columns: word, part of speech, chunk tag, entity tag."""
    blocks = (corpora / "data/entities/conll2003" / name).read_text("utf-8").split("\n\n")
    sentences = [[line.split() for line in block.strip().splitlines()] for block in blocks]
    return [rows for rows in sentences if rows and rows[0][0] != "-DOCSTART-"]


def shape(word: str) -> str:
    classes = re.sub(r"\d", "d", re.sub("[a-z]", "x", re.sub("[A-Z]", "X", word)))
    return re.sub(r"(.)\1+", r"\1", classes)


def features(words: list[str]) -> list[dict[str, str | bool | float]]:
    lower = ["<s>", "<s>", *(word.lower() for word in words), "</s>", "</s>"]
    shapes = ["<s>", "<s>", *map(shape, words), "</s>", "</s>"]
    return [
        {
            "bias": 1.0,
            "word": word,
            "lower": lower[t],
            "prefix2": word[:2],
            "prefix3": word[:3],
            "prefix4": word[:4],
            "suffix1": word[-1:],
            "suffix2": word[-2:],
            "suffix3": word[-3:],
            "suffix4": word[-4:],
            "title": word.istitle(),
            "upper": word.isupper(),
            "digit": word.isdigit(),
            "shape": shapes[t],
            "-2:lower": lower[t - 2],
            "-1:lower": lower[t - 1],
            "+1:lower": lower[t + 1],
            "+2:lower": lower[t + 2],
            "-2:shape": shapes[t - 2],
            "-1:shape": shapes[t - 1],
            "+1:shape": shapes[t + 1],
            "+2:shape": shapes[t + 2],
            "shapes": f"{shapes[t - 1]} {shapes[t]} {shapes[t + 1]}",
            "-1:pair": f"{lower[t - 1]} {lower[t]}",
            "+1:pair": f"{lower[t]} {lower[t + 1]}",
        }
        for t, word in enumerate(words, 2)
    ]


def prepare(sentences: list[Sentence]) -> tuple[list[list[dict]], list[list[str]]]:
    X = [features([row[0] for row in rows]) for rows in sentences]
    return X, [[row[-1] for row in rows] for rows in sentences]
