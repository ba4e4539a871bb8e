"""Time and peak memory of the commands on some input, and on ten times as much.

python benchmarks/scale.py CORPORA [train] [tag] [references]
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from common import table

import farfield as ff

# A child's peak memory starts at its parent's, so each command is started by a fresh, small one.
LAUNCHER = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(status != 0)
"""
Commands = Iterator[tuple[str, list[object]]]


def measure(arguments: list[object]) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak megabytes."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "farfield", *arguments]
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True)
    busy, peak = map(float, done.stdout.split())
    return time.perf_counter() - start, busy, peak / 1e6


def training(corpora: Path, folder: Path) -> Commands:
    data = corpora / "data/entities/conll2003/eng.train"
    # A cap that both runs reach, since more data also changes how soon training converges.
    options = ["--task", "entities", "--iterations", 30, "-o", folder / "model.ff"]
    yield "", ["train", data.with_name("eng.testb"), *options, "--iterations", 2]
    yield "train, CoNLL-2003", ["train", data, *options]
    yield "train, CoNLL-2003 ten times over", ["train", *[data] * 10, *options]


def tagging(corpora: Path, folder: Path) -> Commands:
    documents = list(ff.read(corpora / "data/entities/conll2003/eng.train", labels=False))
    for name, wanted in ("", 10**4), ("tag, 1M tokens", 10**6), ("tag, 10M tokens", 10**7):
        count = round(len(documents) * wanted / sum(len(each.tokens) for each in documents))
        ff.write(islice(cycle(documents), count), folder / "in.jsonl")
        yield name, ["tag", "entities", folder / "in.jsonl", "-o", folder / "out.jsonl"]


def references(corpora: Path, folder: Path) -> Commands:
    lists = ff.read(corpora / "data/references/excite-de/excite-de.jsonl")
    lines = [line for each in lists for line in each.text.split("\n")]
    for count in (50, 500, 5000):
        chosen = lines[:5000][:: 5000 // count]
        (folder / "list.txt").write_text("\n".join(chosen), encoding="utf-8")
        name = f"references, a list of {count:,}" if count > 50 else ""
        yield name, ["references", folder / "list.txt"]


def rows(commands: Commands) -> Iterator[list[object]]:
    """The first command only fills the cache of compiled kernels."""
    _, small, large = [(name, *measure(arguments)) for name, arguments in commands]
    for name, seconds, busy, peak in (small, large):
        yield [name, seconds, busy, busy / small[2], round(peak), peak / small[3]]


def main() -> None:
    parts = {"train": training, "tag": tagging, "references": references}
    corpora, chosen = Path(sys.argv[1]), sys.argv[2:] or parts
    with tempfile.TemporaryDirectory() as folder:
        table(
            ["Command", "Seconds", "CPU seconds", "Ratio", "Peak MB", "Ratio"],
            (row for name in chosen for row in rows(parts[name](corpora, Path(folder)))),
        )


if __name__ == "__main__":
    main()
