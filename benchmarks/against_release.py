"""What users call, timed in turns with another copy of farfield, on one thread.

python benchmarks/against_release.py CORPORA OTHER [PART...]

OTHER is the src/ folder of another checkout, such as one of the latest release. Each turn is a new
process, so its input is met for the first time. Kernels are loaded before the clock starts.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from common import table

import farfield as ff

TURNS = 5
EXAMPLES = Path(__file__).parents[1] / "examples"


def texts(path, count):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines][:count]


def entities():
    tagger = ff.load("entities")
    # Reading the changes loads the kernels that explain them.
    assert tagger.tag((EXAMPLES / "news.txt").read_text("utf-8")).changes
    return tagger


def raw_text(data):
    tagger, news = entities(), texts(data / "entities/open-text/wikinews.jsonl", 300)
    return lambda: list(tagger.tag_many(news))


def short_calls(data):
    tagger, news = entities(), texts(data / "entities/open-text/wikinews.jsonl", 300)
    return lambda: [tagger.tag(text[:100]) for text in news]


def tokenised(data):
    documents = list(ff.read(data / "entities/conll2003/eng.testb"))
    tagger = entities()
    return lambda: list(tagger.tag_many(documents))


def lists(data):
    ff.parse_references(EXAMPLES / "references.txt")
    given = texts(data / "references/jats/jats.jsonl", 15)
    return lambda: [ff.parse_references(text) for text in given]


def pdfs(data):
    first, *papers = sorted(data.glob("pdfs/*.pdf"))[:6]
    ff.parse_references(first)
    return lambda: [ff.parse_references(paper) for paper in papers]


def reentry(data):
    random, rules = np.random.default_rng(0), [ff.Reentry(label, 0.1) for label in "abc"]
    lattices = [ff.Lattice(random.normal(size=(80, 8)), np.eye(8), "abcdefgh") for _ in range(3000)]
    ff.decode(lattices[0], rules)
    return lambda: [ff.decode(lattice, rules) for lattice in lattices]


def n_best(data):
    scores, rules = np.random.default_rng(0).normal(size=(1000, 5)), [ff.Reentry("a", 0)]
    ff.n_best(ff.Lattice(scores[:20], np.eye(5), "abcde"), rules)
    return lambda: ff.n_best(ff.Lattice(scores, np.eye(5), "abcde"), rules)


def training(data):
    documents = list(ff.read(data / "seminars/seminars.jsonl"))
    ff.train(documents[-8:], "seminars", iterations=2)
    return lambda: ff.train(documents[:60], "seminars")


def start(data):
    command = [sys.executable, "-m", "farfield", "tag", "entities", EXAMPLES / "news.txt"]
    subprocess.run(command, check=True, capture_output=True)
    return lambda: subprocess.run(command, check=True, capture_output=True)


PARTS = {
    part.__name__: part
    for part in (raw_text, short_calls, tokenised, lists, pdfs, reentry, n_best, training, start)
}


def processor_time():
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def turn(corpora, source, name):
    environment = os.environ | {"PYTHONPATH": str(source), "FARFIELD_THREADS": "1"}
    command = [sys.executable, __file__, corpora, "--turn", name]
    return float(subprocess.run(command, env=environment, check=True, capture_output=True).stdout)


def rows(corpora, other, names):
    sources = other, Path(ff.__file__).parents[1]
    for name in names:
        turns = [[turn(corpora, source, name) for source in sources] for _ in range(TURNS)]
        theirs, ours = map(statistics.median, zip(*turns, strict=True))
        yield name, f"{theirs:.3f}", f"{ours:.3f}", theirs / ours


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    corpora, other, *names = sys.argv[1:]
    if other == "--turn":
        call = PARTS[names[0]](Path(corpora, "data"))
        before = processor_time()
        call()
        print(processor_time() - before)
    else:
        header = ["Call", "The other's CPU seconds", "This copy's", "Times as fast"]
        table(header, rows(corpora, other, names or PARTS))
