"""What users call, measured in turns with another copy of farfield, and beside python-crfsuite.

python benchmarks/against_release.py CORPORA OTHER [PART...]

OTHER is the src/ folder of another checkout, such as one of the latest release. Each turn is a new
process on one thread, so its input is met for the first time. Times are processor time. Kernels are
loaded before the clock starts, but in the parts that start a command.

TURNS in the environment sets the number of turns, of which each figure is the median. MODELS may
name a folder that keeps the two models which the part crfsuite trains.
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
from common import seconds, table
from scale import measure

import farfield as ff

TURNS = int(os.environ.get("TURNS", 5))
EXAMPLES = Path(__file__).parents[1] / "examples"
NEWS = "entities/open-text/wikinews.jsonl"
LISTS = "references/jats/jats.jsonl"


def texts(path, count):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines][:count]


def entities():
    tagger = ff.load("entities")
    # Reading the changes loads the kernels that explain them.
    assert tagger.tag((EXAMPLES / "news.txt").read_text("utf-8")).changes
    return tagger


def lists(data):
    """A list's text to CSL-JSON: references a second"""
    first, *given = texts(data / LISTS, 41)
    ff.parse_references(first)
    count = sum(len(text.splitlines()) for text in given)
    return lambda: [ff.parse_references(text) for text in given], count


def one_citation(data):
    """One reference a call: calls a second"""
    first, *given = texts(data / LISTS, 16)
    ff.parse_references(first)
    lines = "\n".join(given).split("\n")[::8]
    return lambda: [ff.parse_references([line]) for line in lines], len(lines)


def raw_text(data):
    """Raw text to spans: words a second"""
    tagger, news = entities(), texts(data / "entities/open-text/congress-press.jsonl", 1500)
    return lambda: list(tagger.tag_many(news)), sum(len(text.split()) for text in news)


def short_calls(data):
    """One `tag` call on 100 characters: calls a second"""
    tagger, news = entities(), texts(data / NEWS, 300)
    pieces = [text[at : at + 100] for at in range(0, 500, 100) for text in news]
    return lambda: [tagger.tag(piece) for piece in pieces], len(pieces)


def reentry(data):
    """`decode` on 80 positions under three re-entry rules: calls a second"""
    random, rules = np.random.default_rng(0), [ff.Reentry(label, 0.1) for label in "abc"]
    lattices = [ff.Lattice(random.normal(size=(80, 8)), np.eye(8), "abcdefgh") for _ in range(3000)]
    ff.decode(lattices[0], rules)
    return lambda: [ff.decode(lattice, rules) for lattice in lattices], len(lattices)


def rate(prepare, data):
    call, count = prepare(data)
    before = time.process_time()
    call()
    return count / (time.process_time() - before)


def start(arguments, data):
    return 1000 * min(measure(arguments)[1] for _ in range(2))


def first_run(arguments, data):
    with tempfile.TemporaryDirectory() as empty:
        os.environ["FARFIELD_CACHE"] = empty
        return 1000 * measure(arguments)[1]


def megabytes(data):
    lines = "\n".join(texts(data / "references/excite-de/excite-de.jsonl", None)).split("\n")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "list.txt")).write_text("\n".join(lines[:5000]), encoding="utf-8")
        return min(measure(["references", path])[2] for _ in range(2))  # The first may compile.


RATES = {call.__name__: call for call in (lists, one_citation, raw_text, short_calls, reentry)}
COMMANDS = {
    "tag": ["tag", "entities", EXAMPLES / "news.txt"],
    "references": ["references", EXAMPLES / "references.txt"],
    "resume": ["resume", EXAMPLES / "resume.md"],
}
# Each part's title and its measure.
PARTS = {name: (call.__doc__, partial(rate, call)) for name, call in RATES.items()}
for name, command in COMMANDS.items():
    PARTS[f"start_{name}"] = f"`farfield {name}`, a later run: ms", partial(start, command)
    PARTS[f"first_{name}"] = f"`farfield {name}`, the first ever: ms", partial(first_run, command)
PARTS["megabytes"] = "A list of 5,000 references: peak MB", megabytes
# The same with the kernels that Numba compiles, as on any machine but Linux on x86-64.
for name in ("start_references", "first_references", "megabytes"):
    title, way = PARTS[name]
    PARTS[f"{name}_numba"] = f"With Numba's kernels: {title[0].lower()}{title[1:]}", way


def turn(corpora, source, name):
    environment = os.environ | {"PYTHONPATH": str(source), "FARFIELD_THREADS": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An install has its byte code.
    environment["FARFIELD_COMPILE"] = "1" * name.endswith("_numba")
    command = [sys.executable, __file__, corpora, "--turn", name]
    return float(subprocess.run(command, env=environment, check=True, capture_output=True).stdout)


def rows(corpora, other, names):
    sources = other, Path(ff.__file__).parents[1]
    for name in names:
        count = 1 if name.startswith(("first", "megabytes")) else TURNS
        turns = np.array(
            [[turn(corpora, source, name) for source in sources] for _ in range(count)]
        )
        (theirs, ours), ratio = np.median(turns, axis=0), np.median(turns[:, 1] / turns[:, 0])
        yield PARTS[name][0], f"{theirs:,.0f}", f"{ours:,.0f}", float(ratio)


def beside_crfsuite(corpora, models):
    """Tag CoNLL's testb with the default recipe, and with dict features and python-crfsuite."""
    import pycrfsuite
    from dict_features import features, prepare, read_sentences

    folder, crfsuite = corpora / "data/entities/conll2003", pycrfsuite.Tagger()
    if not (ours := models / "default.ff").exists():
        taken, _, peak = measure(["train", folder / "eng.train", "--task", "entities", "-o", ours])
        table(["Training on CoNLL, seconds", "Peak MB"], [[round(taken), round(peak)]])
    if not (theirs := models / "peer.crfsuite").exists():
        trainer = pycrfsuite.Trainer(verbose=False, params={"c2": 0.1, "max_iterations": 100})
        for pair in zip(*prepare(read_sentences(corpora, "eng.train")), strict=True):
            trainer.append(*pair)
        trainer.train(str(theirs))
    crfsuite.open(str(theirs))
    tagger, documents = ff.load(ours), list(ff.read(folder / "eng.testb"))
    sentences = [line.split() for document in documents for line in document.text.split("\n")]
    # Warm up on other text, so that the first pass meets as many new words as real use does.
    list(tagger.tag_many(ff.read(folder / "eng.train")))
    rivals = {
        "Whole document": lambda: list(tagger.tag_many(documents)),
        "`--local`": lambda: list(tagger.tag_many(documents, local=True)),
        "Whole document, one `tag` call a document": lambda: list(map(tagger.tag, documents)),
        "Dict features and python-crfsuite": lambda: [crfsuite.tag(features(s)) for s in sentences],
    }
    first, tokens = seconds(rivals["Whole document"], rounds=1), sum(map(len, sentences))
    for threads in ("", "1"):
        os.environ["FARFIELD_THREADS"] = threads
        times = dict(zip(rivals, seconds(*rivals.values(), rounds=9), strict=True))
        local, peer = times["`--local`"], times["Dict features and python-crfsuite"]
        named = times if threads else {"Whole document, on first meeting it": first[0], **times}
        title = "On one thread" if threads else "On all cores"
        table(
            [title, "Tokens a second", "Times as fast as CRFsuite", "Time over `--local`"],
            ([name, f"{tokens / t:,.0f}", peer / t, t / local] for name, t in named.items()),
        )


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    corpora, other, *names = sys.argv[1:]
    if other == "--turn":
        print(PARTS[names[0]][1](Path(corpora, "data")))
        sys.exit()
    if own := [name for name in names or PARTS if name != "crfsuite"]:
        table(["", "The other", "This copy", "Ratio"], rows(corpora, other, own))
    if "crfsuite" in names or not names:
        with tempfile.TemporaryDirectory() as scratch:
            beside_crfsuite(Path(corpora), Path(os.environ.get("MODELS", scratch)))
