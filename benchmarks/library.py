"""Many PDFs to one library, on one core and on two, and a long CSV row by row. For Linux.

python benchmarks/library.py CORPORA [--files 300] [--rows 10000] [--rounds 1]
"""

import argparse
import csv
import gzip
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import psutil
from common import table


@dataclass
class Run:
    wall: float
    cpu: float
    busiest: float  # the CPU seconds of the process that took the most
    peak_mb: float  # of the largest process
    others: float  # cores that other programs kept busy meanwhile


def references(*arguments: object) -> Run:
    command = [sys.executable, "-m", "farfield", "references", *map(str, arguments)]
    before, began = psutil.cpu_times(), time.perf_counter()
    parent = psutil.Popen(command, stderr=subprocess.DEVNULL)
    seconds, peak = {}, 0
    while parent.poll() is None:
        with suppress(psutil.Error):
            for process in parent, *parent.children(recursive=True):
                seconds[process.pid] = sum(process.cpu_times()[:2])
                peak = max(peak, process.memory_info().rss)
        time.sleep(0.1)
    if parent.returncode:
        sys.exit(f"failed: {' '.join(command)}")
    wall, after, cpu = time.perf_counter() - began, psutil.cpu_times(), sum(seconds.values())
    busy = sum(after[:3]) - sum(before[:3])
    return Run(wall, cpu, max(seconds.values()), peak / 1e6, max(busy - cpu, 0) / wall)


def papers(corpora: Path, folder: Path, count: int, rounds: int) -> None:
    originals = sorted((corpora / "data/pdfs").glob("*.pdf"))
    sizes = count // 5, count
    for size in sizes:
        (folder / str(size)).mkdir()
        for number, paper in enumerate(islice(cycle(originals), size)):
            shutil.copy(paper, folder / str(size) / f"{number:04}.pdf")
    references(originals[0], "-o", os.devnull)  # compiles the kernels
    settings = [(sizes[0], 1), (count, 1), (count, 2)]
    runs: dict[tuple[int, int], list[Run]] = {setting: [] for setting in settings}
    for size, cores in settings * rounds:
        output = folder / f"{size}-{cores}.json"
        runs[size, cores].append(references(folder / str(size), "--threads", cores, "-o", output))
    best = {setting: min(each, key=lambda run: run.wall) for setting, each in runs.items()}
    table(
        ["PDFs", "Cores", "Wall s", "CPU s", "Busiest process, CPU s", "Peak MB", "Other load"],
        [[*key, r.wall, r.cpu, r.busiest, round(r.peak_mb), r.others] for key, r in best.items()],
    )
    one, two = ((folder / f"{count}-{cores}.json").read_text("utf-8") for cores in (1, 2))
    items = json.loads(two)
    print(f"\nTwo cores are {best[count, 1].wall / best[count, 2].wall:.2f} times as fast.")
    print(f"The same library: {one == two}. Items: {len(items)}.", end=" ")
    print(f"Keys: {len({item['id'] for item in items})}.", end=" ")
    print(f"Citations: {sum(len(item['custom']['files']) for item in items)}.")


def rows(corpora: Path, folder: Path, count: int) -> None:
    """Real references in a random order, a twentieth of them blanked, and some broken in two."""
    draw, strings = random.Random(0), []
    for name in "grobid", "jats", "excite-de", "anystyle":
        with (corpora / f"data/references/{name}/{name}.jsonl").open(encoding="utf-8") as file:
            strings += [line for record in file for line in json.loads(record)["text"].split("\n")]
    cells = [
        draw.choices([text, "", text.replace(". ", ".\n", 1)], [18, 1, 1])[0]
        for text in draw.choices(strings, k=count)
    ]
    with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("row", "reference"), *enumerate(cells)])
    run = references(folder / "rows.csv", "--column", "reference", "-o", folder / "back.csv.gz")
    with gzip.open(folder / "back.csv.gz", "rt", encoding="utf-8", newline="") as file:
        back = list(csv.DictReader(file))

    def in_place(number: int, row: dict[str, str]) -> bool:
        """The row has its own cells, and its item was made from its own reference."""
        given, parsed = (" ".join(x.lstrip("'").split()) for x in (cells[number], row["source"]))
        return row["row"] == str(number) and given == parsed and bool(given or not row["title"])

    right = sum(in_place(number, row) for number, row in enumerate(back))
    keys = len({row["id"] for row in back})
    table(
        ["Rows", "Empty", "Rows back", "In their place", "Keys", "CPU s", "Peak MB"],
        [[count, cells.count(""), len(back), right, keys, run.cpu, round(run.peak_mb)]],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--files", type=int, default=300)
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=1)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if given.files:
            papers(given.corpora, Path(folder), given.files, given.rounds)
        if given.rows:
            rows(given.corpora, Path(folder), given.rows)


if __name__ == "__main__":
    main()
