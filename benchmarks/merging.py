"""The time and the memory of merging very many parsed citations, and writing them. For Linux.

python benchmarks/merging.py CORPORA [--citations 100000 1000000]

The works are made of halves of real titles, real names and real venues. One first author in twenty
is called Wang, and one title in a hundred is "Editorial". A few works are cited very often. The CPU
time includes the processes that compare and vote, and the memory is the main process's.
"""

import argparse
import gzip
import json
import os
import pickle
import random
import resource
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from common import table
from repeats import pairwise

from farfield.runtime.collector import collect_seldom
from farfield.tasks.references.library import grouping
from farfield.tasks.references.library.blocking import candidates
from farfield.tasks.references.library.merging import merged
from farfield.tasks.references.writers import WRITERS

A_PAPER = 40


class Literature:
    def __init__(self, corpora: Path) -> None:
        paths = sorted((corpora / "data/references/records").glob("*.jsonl.gz"))
        records = [
            json.loads(x) for path in paths for x in gzip.decompress(path.read_bytes()).splitlines()
        ]
        self.titles = [words for r in records if len(words := r.get("title", "").split()) > 5]
        self.venues = sorted({r["container-title"][:90] for r in records if "container-title" in r})
        people = [name for record in records for name in record.get("author", ())]
        self.names = [
            (x["family"], x["given"]) for x in people if x.get("family") and x.get("given")
        ]

    def citation(self, work: int, writer: random.Random) -> dict:
        """The work's fields follow from its number. Omissions and slips are the writer's."""
        rng = random.Random(work)
        head, tail = rng.choice(self.titles), rng.choice(self.titles)
        title = " ".join(head[: len(head) // 2] + tail[len(tail) // 2 :])
        title = "Editorial" if rng.random() < 0.01 else title
        names = rng.choices(self.names, k=rng.randint(1, 5))
        names[0] = ("Wang", names[0][1]) if rng.random() < 0.05 else names[0]
        year, venue = 2025 - int(rng.expovariate(1 / 12)), rng.choice(self.venues)
        volume, first = rng.randint(1, 120), int(10 ** rng.uniform(0, 3.5))
        page, doi = f"{first}-{first + rng.randint(1, 25)}", f"10.{1000 + work % 97}/{work}"

        if writer.random() < 0.15:
            at = writer.randrange(len(title))
            title = title[:at] + title[at + 1 :]
        if writer.random() < 0.4:
            venue = " ".join(word[:4] + "." for word in venue.split() if word[3:]) or venue
        if writer.random() < 0.6:
            names = [(family, given[0] + ".") for family, given in names]
        optional = {"volume": (str(volume), 0.9), "page": (page, 0.85), "DOI": (doi, 0.3)}
        given = {
            name: value for name, (value, share) in optional.items() if writer.random() < share
        }
        people = writer.choice((", ", "; ")).join(" ".join(name) for name in names)
        parts = [people, title, venue, *given.values()]
        parts.insert(writer.choice((1, 3, len(parts))), str(year))
        return {
            "id": f"{names[0][0].lower()}{year}",
            "type": "article-journal",
            "author": [{"family": family, "given": given} for family, given in names],
            "title": title,
            "container-title": venue,
            "issued": {"date-parts": [[year]]},
            **given,
            # The matcher does not read the page, so it can carry the right answer.
            "custom": {"source": ". ".join(parts), "confidence": 0.9, "page": work},
        }


def write_papers(literature: Literature, count: int, path: Path) -> None:
    rng, cited = random.Random(0), []
    with path.open("wb") as file:
        for paper in range(count // A_PAPER):
            # Half of the citations repeat an earlier one's work, so the much cited gain the most.
            works = {
                rng.choice(cited) if cited and rng.random() < 0.5 else len(cited) + n
                for n in range(A_PAPER)
            }
            while len(works) < A_PAPER:
                works.add(rng.randrange(count, 10 * count))
            cited += works
            pickle.dump((f"{paper}.pdf", [literature.citation(work, rng) for work in works]), file)


def merge(path: Path, count: int) -> list[object]:
    truth, found, pairs = [], [], []

    def papers() -> Iterator[tuple[str, list[dict]]]:
        with path.open("rb") as file:
            yield from (pickle.load(file) for _ in range(count // A_PAPER))

    def noted(items: Iterator[dict]) -> Iterator[dict]:
        for number, item in enumerate(items):
            truth.extend(citation["page"] for citation in item["custom"]["citations"])
            found.extend([number] * len(item["custom"]["citations"]))
            yield item

    def counted(profiles: list) -> tuple:
        pairs.append(len((both := candidates(profiles))[0]))
        return both

    grouping.candidates = counted
    collect_seldom()  # as the command does
    cpu, wall = sum(os.times()[:4]), time.perf_counter()
    for _ in WRITERS["csl"].write(noted(merged(papers()))):
        pass
    cpu, wall = sum(os.times()[:4]) - cpu, time.perf_counter() - wall
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 // 10**6
    scores = pairwise(truth, found)[:2]
    return [count, len({*truth}), found[-1] + 1, *scores, pairs[0] / count, cpu, wall, peak]


def _written(corpora: Path, count: int, path: Path) -> None:
    write_papers(Literature(corpora), count, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--citations", type=int, nargs="+", default=[100_000, 1_000_000])
    given = parser.parse_args()
    # Each step has a new process, so that the peak of memory is that step's own.
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with pool, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "papers.pickle")
        pool.submit(_written, given.corpora, max(given.citations), path).result()
        rows = (pool.submit(merge, path, count).result() for count in given.citations)
        work = "Pairs a citation", "CPU s", "Wall s", "Peak MB"
        table(["Citations", "Works", "Found", "F1", "Precision", *work], rows)


if __name__ == "__main__":
    main()
