"""What users call, measured in turns with another copy of farfield, on one thread.

python benchmarks/against_release.py CORPORA OTHER [PART...]

OTHER is the src/ folder of another checkout, such as one of the latest release. Each turn is a new
process, so its input is met for the first time. Kernels are loaded before the clock starts, but in
the parts that start a command. The first run ever is measured once, since it takes long.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from common import table
from scale import measure

import farfield as ff

TURNS = int(os.environ.get("TURNS", 5))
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


def tokenised(data, local=False):
    documents = list(ff.read(data / "entities/conll2003/eng.testb"))
    tagger = entities()
    return lambda: list(tagger.tag_many(documents, local=local))


def lists(data):
    ff.parse_references(EXAMPLES / "references.txt")
    given = texts(data / "references/jats/jats.jsonl", 15)
    return lambda: [ff.parse_references(text) for text in given]


def one_citation(data):
    ff.parse_references(EXAMPLES / "references.txt")
    given = "\n".join(texts(data / "references/jats/jats.jsonl", 15)).split("\n")[::8]
    return lambda: [ff.parse_references([line]) for line in given]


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


def processor_time(prepare, data):
    call = prepare(data)
    before = time.process_time()
    call()
    return time.process_time() - before


def start(arguments, data):
    return min(measure(arguments)[1] for _ in range(2))


def first_run(arguments, data):
    with tempfile.TemporaryDirectory() as empty:
        os.environ["FARFIELD_CACHE"] = empty
        return measure(arguments)[1]


def megabytes(data):
    """The peak memory for a list of 5,000 references."""
    lines = "\n".join(texts(data / "references/excite-de/excite-de.jsonl", None)).split("\n")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "list.txt")).write_text("\n".join(lines[:5000]), encoding="utf-8")
        return measure(["references", path])[2]


CALLS = raw_text, short_calls, tokenised, lists, one_citation, pdfs, reentry, n_best, training
COMMANDS = {
    "tag": ["tag", "entities", EXAMPLES / "news.txt"],
    "references": ["references", EXAMPLES / "references.txt"],
    "resume": ["resume", EXAMPLES / "resume.md"],
}
PARTS = {
    **{call.__name__: partial(processor_time, call) for call in CALLS},
    "tokenised_local": partial(processor_time, partial(tokenised, local=True)),
    **{f"start_{name}": partial(start, command) for name, command in COMMANDS.items()},
    **{f"first_{name}": partial(first_run, command) for name, command in COMMANDS.items()},
    "megabytes": megabytes,
}


def turn(corpora, source, name):
    environment = os.environ | {"PYTHONPATH": str(source), "FARFIELD_THREADS": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An install has its byte code.
    command = [sys.executable, __file__, corpora, "--turn", name]
    return float(subprocess.run(command, env=environment, check=True, capture_output=True).stdout)


def rows(corpora, other, names):
    sources, medians = (other, Path(ff.__file__).parents[1]), {}
    for name in names:
        count = 1 if name.startswith(("first", "megabytes")) else TURNS
        turns = [[turn(corpora, source, name) for source in sources] for _ in range(count)]
        theirs, ours = medians[name] = np.median(turns, axis=0)
        yield name, f"{theirs:.3f}", f"{ours:.3f}", theirs / ours
    if {"tokenised", "tokenised_local"} <= {*medians}:
        yield "tokenised, over local", *(medians["tokenised"] / medians["tokenised_local"]), ""


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    corpora, other, *names = sys.argv[1:]
    if other == "--turn":
        print(PARTS[names[0]](Path(corpora, "data")))
    else:
        header = ["Part", "The other's CPU seconds, or MB", "This copy's", "Ratio"]
        table(header, rows(corpora, other, names or PARTS))
