"""Mentions other than English names in edited text: diseases, Chinese and social media.

python benchmarks/mentions.py CORPORA [diseases] [disease_rows] [chinese] [posts]
    [--task generic] [--split dev]
"""

import argparse
import logging
from pathlib import Path

from common import score, table
from entity_corpora import in_rows, ncbi, uner_zh, wnut

import farfield as ff

Documents = list[ff.Document]
Runs = tuple[Documents, dict[str, Documents]]  # what to train on, and the tests by their names


def diseases(corpora: Path, split: str) -> list[Runs]:
    return [(ncbi(corpora, "train"), {"NCBI, raw text": ncbi(corpora, split)})]


def disease_rows(corpora: Path, split: str) -> list[Runs]:
    """Tokens as in the corpus's usual CoNLL copy, which sets every sign apart."""
    train, test = ([in_rows(d, r"\w+|\S") for d in ncbi(corpora, s)] for s in ("train", split))
    raw = ncbi(corpora, split)
    return [(train, {"NCBI, rows": test, "NCBI, trained on rows and tested on raw text": raw})]


def chinese(corpora: Path, split: str) -> list[Runs]:
    train, test = uner_zh(corpora, "train"), uner_zh(corpora, split)
    train_rows, test_rows = ([in_rows(d, r"\S") for d in each] for each in (train, test))
    from_rows = {
        "uner-zh, a character a row": test_rows,
        "uner-zh, trained on rows and tested on raw text": test,
    }
    return [(train, {"uner-zh, raw text": test}), (train_rows, from_rows)]


def posts(corpora: Path, split: str) -> list[Runs]:
    return [(wnut(corpora, "train"), {"WNUT-17": wnut(corpora, split)})]


def rows(task: str, runs: list[Runs]):
    for train, tests in runs:
        tagger = ff.train(train, task)
        for name, test in tests.items():
            found = (tagger.tag_many(test, local=local) for local in (True, False))
            local, whole = (score("spans", test, each) for each in found)
            least = min(whole[label] - local[label] for label in tagger.labels)
            yield [name, f"`{task}`", f"`{tagger.tokeniser}`", local["f1"], whole["f1"], least]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (diseases, disease_rows, chinese, posts)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--task", default="entities")
    parser.add_argument("--split", default="test", choices=("dev", "test"))
    given = parser.parse_args()
    logging.getLogger("farfield").setLevel(logging.ERROR)
    runs = [run for name in given.parts or parts for run in parts[name](given.corpora, given.split)]
    header = ["Test", "Task", "Tokeniser", "`--local`", "Whole document", "Least gain of a label"]
    table(header, rows(given.task, runs))
