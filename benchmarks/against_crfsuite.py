"""farfield.crfsuite beside python-crfsuite, on CoNLL-2003.

python benchmarks/against_crfsuite.py CORPORA [parity] [fit] [memory] [predict] [labels] [threads]
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import pycrfsuite
from dict_features import prepare, read_sentences

# farfield is imported where it is used, so that CRFsuite's process is not charged for its memory.


class TimedTrainer(pycrfsuite.Trainer):
    """Notes when each iteration ends."""

    def message(self, message: str) -> None:
        if self.logparser.feed(message) == "iteration":
            self.times.append(time.perf_counter())


def crfsuite_fit(X: list, y: list, path: Path, **parameters: float) -> tuple[list, list]:
    """Each iteration's log, and the seconds that a fit which ended there would take."""
    began, trainer = time.perf_counter(), TimedTrainer(params=parameters)
    trainer.times = []
    for features, labels in zip(X, y, strict=True):
        trainer.append(features, labels)
    trainer.train(str(path))
    saving = time.perf_counter() - trainer.times[-1]
    return trainer.logparser.iterations, [ended - began + saving for ended in trainer.times]


def farfield_fit(X: list, y: list, **parameters: float) -> tuple:
    from farfield.crfsuite import CRF

    CRF(max_iterations=2).fit(X[:9], y[:9])
    began = time.perf_counter()
    crf = CRF(**parameters).fit(X, y)
    return crf, time.perf_counter() - began


def opened(path: Path) -> pycrfsuite.Tagger:
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return tagger


def agreement(crf: object, tagger: pycrfsuite.Tagger, X: list) -> tuple[str, str]:
    """The share of equal tags, and the largest difference between marginals."""
    same, gap = [], 0.0
    for features, tags, marginals in zip(X, crf.predict(X), crf.predict_marginals(X), strict=True):
        same += [ours == theirs for ours, theirs in zip(tags, tagger.tag(features), strict=True)]
        for t, row in enumerate(marginals):
            gap = max(gap, *(abs(p - tagger.marginal(label, t)) for label, p in row.items()))
    return f"{sum(same) / len(same):.3%}", f"{gap:.1e}"


def parity(corpora: Path, path: Path) -> list[list]:
    from farfield.crfsuite import load

    X, y = prepare(read_sentences(corpora, "eng.train")[:3000])
    test, _ = prepare(read_sentences(corpora, "eng.testb"))
    rows = [["Model", "Loss", "CRFsuite's", "Weights", "CRFsuite's", "Equal tags", "Marginals"]]
    for parameters in ({"c2": 1.0}, {"c1": 0.1, "c2": 0.1}):
        theirs = crfsuite_fit(X, y, path, **parameters)[0][-1]
        crf, _ = farfield_fit(X, y, **parameters)
        ours = crf.training_log_.last_iteration
        figures = [log[key] for key in ("loss", "active_features") for log in (ours, theirs)]
        rows.append([parameters, *figures, agreement(crf, opened(path), test)[0], ""])
    rows.append(["Imported", *[""] * 4, *agreement(load(path), opened(path), test)])
    crf.save(path)
    return [*rows, ["Exported", *[""] * 4, *agreement(crf, opened(path), test)]]


def fit(corpora: Path, path: Path) -> list[list]:
    X, y = prepare(read_sentences(corpora, "eng.train"))
    log, times = crfsuite_fit(X, y, path)
    losses = [each["loss"] for each in farfield_fit(X, y, delta=1e-6)[0].training_log_.iterations]
    enough = next(n for n, loss in enumerate(losses, 1) if loss <= log[-1]["loss"])
    rows = [
        [
            "fit",
            "Iterations",
            "Loss",
            "Seconds",
            "CRFsuite's: iterations",
            "Loss",
            "Seconds",
            "Ratio",
        ]
    ]
    for name, ours, theirs in (
        ("100 iterations", 100, 100),
        ("To its final loss", enough, len(log)),
    ):
        crf, spent = farfield_fit(X, y, max_iterations=ours, delta=0)
        last, taken = crf.training_log_.last_iteration, times[theirs - 1]
        rival = [theirs, log[theirs - 1]["loss"], taken]
        rows.append([name, last["num"], last["loss"], spent, *rival, taken / spent])
    return rows


def peak_megabytes(corpora: Path, path: Path, who: str) -> int:
    X, y = prepare(read_sentences(corpora, "eng.train"))
    if who == "farfield":
        farfield_fit(X, y, max_iterations=100)
    elif who == "CRFsuite":
        # Its optimiser's history is full by then.
        crfsuite_fit(X, y, path, max_iterations=10)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def memory(corpora: Path, path: Path) -> list[list]:
    names = ["The dicts alone", "farfield", "CRFsuite"]
    # A fork server's children begin small, whatever this process has held.
    with multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as pool:
        peaks = [pool.apply(peak_megabytes, (corpora, path, who)) for who in names]
    return [["Peak memory", *names], ["MB", *peaks]]


def predict(corpora: Path, path: Path) -> list[list]:
    from common import seconds

    crf, _ = farfield_fit(*prepare(read_sentences(corpora, "eng.train")), max_iterations=20)
    crf.save(path)
    tagger, (X, _) = opened(path), prepare(read_sentences(corpora, "eng.testb"))
    times = seconds(lambda: crf.predict(X), lambda: list(map(tagger.tag, X)), rounds=3)
    found = [("testb in a batch", len(X), times)]
    for length in (2, 5, 10):
        short = [features[:length] for features in X if len(features) >= length]
        rivals = (lambda f=f, s=short: list(map(f, s)) for f in (crf.predict_single, tagger.tag))
        found.append((f"{length} tokens a call", len(short), seconds(*rivals, rounds=3)))
    rows = [[name, 1e6 * a / count, 1e6 * b / count, b / a] for name, count, (a, b) in found]
    return [["predict", "µs a sequence", "CRFsuite's", "Ratio"], *rows]


def labelled(sentences: list, count: int) -> list[list[str]]:
    """Entity tags, parts of speech, or the commonest combinations of all three columns."""
    columns = {9: slice(3, 4), 45: slice(1, 2), 200: slice(1, 4)}[count]
    y = [[" ".join(row[columns]) for row in rows] for rows in sentences]
    if count == 9:
        # The corpus is in IOB1, which leaves out most B- tags.
        return [
            [
                f"B{tag[1:]}" if tag[2:] not in ("", before[2:]) else tag
                for before, tag in zip(["O", *tags], tags, strict=False)
            ]
            for tags in y
        ]
    common = dict(Counter(tag for tags in y for tag in tags).most_common(count - 1))
    return [[tag if tag in common else "other" for tag in tags] for tags in y]


def labels(corpora: Path, path: Path) -> list[list]:
    sentences = read_sentences(corpora, "eng.train")[::10]
    X, rows = prepare(sentences)[0], [["Labels", "Seconds", "CRFsuite's", "Ratio"]]
    for count in (9, 45, 200):
        y = labelled(sentences, count)
        crf, spent = farfield_fit(X, y, max_iterations=5)
        taken = crfsuite_fit(X, y, path, max_iterations=5)[1][-1]
        rows.append([len(crf.classes_), spent, taken, taken / spent])
    return rows


def threads(corpora: Path, path: Path) -> list[list]:
    sentences = read_sentences(corpora, "eng.train")
    X = prepare(sentences)[0]
    rows = [["Labels", "One thread, s", "Two, s", "Ratio", "The iterations alone"]]
    for count, rounds in ((9, 5), (45, 3), (200, 1)):
        y, times = labelled(sentences, count), {1: [], 2: []}
        for jobs in (1, 2) * rounds:
            crf, spent = farfield_fit(X, y, max_iterations=100, delta=0, n_jobs=jobs)
            times[jobs].append((spent, crf.training_log_.training_seconds))
        (one, alone), (two, shared) = min(times[1]), min(times[2])
        rows.append([count, one, two, one / two, alone / shared])
    return rows


def main(corpora: Path, names: list[str]) -> None:
    from common import table

    parts = {part.__name__: part for part in (memory, parity, fit, predict, labels, threads)}
    with tempfile.TemporaryDirectory() as folder:
        for name in names or parts:
            header, *rows = parts[name](corpora, Path(folder, "model.crfsuite"))
            table(header, rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
