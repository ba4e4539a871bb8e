"""What re-entry rules gain, and what they cost.

python benchmarks/reentry.py CORPORA [accuracy] [speed]
"""

import resource
import sys
import time
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from common import score, seconds, table

import farfield as ff
from farfield.core.batch import batch_of
from farfield.core.lattice import best_path
from farfield.decoding.exact.search import search_many
from farfield.features.tokenisers import TOKENISERS

CORPORA = Path(sys.argv[1])
TRAIN, TEST = "resumes/train-no-headings", "resumes/test-no-headings"


def read(name):
    return list(ff.read(CORPORA / "data/sections" / f"{name}.jsonl"))


@cache
def trained(name, kind):
    return ff.train(read(name), task="resume", kind=kind).tagger


def row(title, tagger, name):
    gold = read(name)
    local, whole = (
        score("sections", gold, tagger.tag_many(gold, local=local))["accuracy"]
        for local in (True, False)
    )
    return title, name, local, whole, f"{100 * (whole - local) / (100 - local):.1f}%"


def softened(tagger, scale):
    """The HMM with less trust in its emissions, under the same rules."""
    hmm = tagger.model
    weights = replace(hmm.weights, states=hmm.weights.states * scale)
    return replace(tagger, model=replace(hmm, weights=weights, unknown=hmm.unknown * scale))


def accuracy_rows():
    yield row("HMM", trained(TRAIN, "hmm"), TEST)
    yield row("HMM, emissions halved", softened(trained(TRAIN, "hmm"), 0.5), TEST)
    yield row("CRF", trained(TRAIN, "crf"), TEST)
    for kind, part in product(("hmm", "crf"), ("dev", "test")):
        yield row(kind.upper(), trained("csabstruct/train", kind), f"csabstruct/{part}")


def accuracy():
    table(["Model", "Test file", "--local", "Fitted rules", "Fewer errors"], accuracy_rows())
    for kind in ("hmm", "crf"):
        print(f"\n{kind}:", *(rule.name for rule in trained(TRAIN, kind).constraints), sep="\n  ")


def ratios(title, tagger, documents):
    rules = tagger.constraints
    lattices = [tagger.lattice(document) for document in documents]
    batch = batch_of(documents, TOKENISERS[tagger.tokeniser])
    whole = tagger.model.lattice(batch)
    times = seconds(
        lambda: list(tagger.tag_many(documents, local=True)),
        lambda: list(tagger.tag_many(documents)),
        rounds=2,
    ) + seconds(
        lambda: [ff.decode(lattice) for lattice in lattices],
        lambda: [ff.decode(lattice, rules) for lattice in lattices],
        lambda: best_path(whole),
        lambda: search_many(whole, rules, batch.bounds, best_path(whole)),
        rounds=20,
    )
    found = [(ff.decode(lattice, rules), ff.decode(lattice)) for lattice in lattices]
    return (
        title,
        sum(ruled.labels != plain.labels for ruled, plain in found),
        f"{sum(ruled.exact for ruled, _ in found)} of {len(found)}",
        *(f"{times[n + 1] / times[n]:.2f}×" for n in (0, 2, 4)),
    )


def once_only(count=30, length=2000, budget=None):
    rng = np.random.default_rng(0)
    labels = [f"label{k}" for k in range(count)]
    lattice = ff.Lattice(rng.normal(size=(length, count)), rng.normal(size=(count, count)), labels)
    for least in (0, 1):
        rules = [ff.Reentry(label, 0, min_entries=least) for label in labels]
        start = time.process_time()
        best = ff.decode(lattice, rules, budget=budget)
        elapsed = time.process_time() - start
        entered = [tag for t, tag in enumerate(best.labels) if t == 0 or best.labels[t - 1] != tag]
        legal = len(entered) == len(set(entered)) >= least * count
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        yield ("at most once", "exactly once")[least], legal, best.exact, elapsed, megabytes


def speed():
    list(once_only(length=100, budget=10_000))  # loads the kernels
    table(["30 labels, each", "Legal", "Exact", "CPU seconds", "Peak MB"], once_only())
    rows = [
        ratios("HMM, no headings", trained(TRAIN, "hmm"), read(TEST)),
        ratios("Bundled CRF", ff.load("resume").tagger, read("resumes/test")),
    ]
    table(["Model", "Changed", "Exact", "tag_many", "decode", "Kernels alone"], rows)


if __name__ == "__main__":
    for part in (speed, accuracy):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part()
