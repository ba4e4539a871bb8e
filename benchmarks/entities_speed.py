"""Speed and memory of entity tagging, beside python-crfsuite, and how long a start takes."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pycrfsuite
from common import seconds, table
from conll import Corpus
from dict_features import features, prepare, read_sentences

import farfield as ff

COMMAND = Path(sys.executable).with_name("farfield")
EXAMPLE = Path(__file__).parents[1] / "examples/news.txt"


def peer(corpus: Corpus, folder: Path) -> pycrfsuite.Tagger:
    path = (corpus.models or folder) / "peer.crfsuite"
    if not path.exists():
        trainer = pycrfsuite.Trainer(verbose=False, params={"c2": 0.1, "max_iterations": 100})
        for pair in zip(*prepare(read_sentences(corpus.corpora, "eng.train")), strict=True):
            trainer.append(*pair)
        trainer.train(str(path))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return tagger


def tagging(corpus: Corpus) -> None:
    tagger, documents = corpus.tagger("default"), corpus.test
    sentences = [line.split() for document in documents for line in document.text.split("\n")]
    with tempfile.TemporaryDirectory() as folder:
        crfsuite = peer(corpus, Path(folder))
    # Warm up on other text, so that the first pass meets as many new words as real use does.
    list(tagger.tag_many(ff.read(corpus.folder / "eng.train")))
    rivals = {
        "farfield, whole document": lambda: list(tagger.tag_many(documents)),
        "farfield, --local": lambda: list(tagger.tag_many(documents, local=True)),
        "farfield, whole document, one call each": lambda: list(map(tagger.tag, documents)),
        "dict features and python-crfsuite": lambda: [crfsuite.tag(features(s)) for s in sentences],
    }
    first = seconds(rivals["farfield, whole document"], rounds=1)
    times = [*first, *seconds(*rivals.values(), rounds=9)]
    names, tokens = ["farfield, whole document, unseen text", *rivals], sum(map(len, sentences))
    rows = [
        [name, f"{tokens / taken:,.0f}", times[-1] / taken, taken / times[2]]
        for name, taken in zip(names, times, strict=True)
    ]
    table(["", "Tokens a second", "Times as fast as CRFsuite", "Time over --local"], rows)


def run(*arguments: object, **environment: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of one command."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [COMMAND, *map(str, arguments)], env=os.environ | environment, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"farfield {arguments[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def training(corpus: Corpus) -> None:
    with tempfile.TemporaryDirectory() as folder:
        model = (corpus.models or Path(folder)) / "default.ff"
        figures = run("train", corpus.folder / "eng.train", "--task", "entities", "-o", model)
    table(["Training on CoNLL, seconds", "Peak MB"], [figures])


def start_up(corpus: Corpus) -> None:
    rows = [["--help", "", min(run("--help")[0] for _ in range(5))]]
    for arguments in (
        ("tag", "entities", EXAMPLE),
        ("references", EXAMPLE.with_name("references.txt")),
        ("resume", EXAMPLE.with_name("resume.md")),
    ):
        with tempfile.TemporaryDirectory() as empty:
            first, *later = (run(*arguments, FARFIELD_CACHE=empty)[0] for _ in range(4))
        rows.append([arguments[0], first, min(later)])
    table(["Command", "First run ever, seconds", "Later runs"], rows)


PARTS = {"training": training, "tagging": tagging, "start-up": start_up}

if __name__ == "__main__":
    conll = Corpus(__doc__, PARTS)
    for part in conll.parts:
        PARTS[part](conll)
