"""The rates of the calls that users make, on input met for the first time.

python benchmarks/user_paths.py CORPORA

Each figure is the median of five new processes, with the kernels loaded before the clock starts.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import pypdfium2
from against_release import TURNS, entities, texts
from common import table

import farfield as ff


def raw_text(data):
    tagger, news = entities(), texts(data / "entities/open-text/congress-press.jsonl", 1500)
    return lambda: list(tagger.tag_many(news)), sum(len(text.split()) for text in news)


def lists(data):
    first, *given = texts(data / "references/jats/jats.jsonl", 41)
    ff.parse_references(first)
    count = sum(len(text.splitlines()) for text in given)
    return lambda: [ff.parse_references(text) for text in given], count


def pdfs(data, read=ff.parse_references):
    first, *papers = sorted(data.glob("pdfs/*.pdf"))
    read(first)
    return lambda: [read(paper) for paper in papers], len(papers)


def bare_text(data):
    def read(path):
        return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]

    return pdfs(data, read)


CALLS = {
    "Raw text to spans: words": (raw_text, 1),
    "The same on two threads": (raw_text, 2),
    "A list's text to CSL-JSON: references": (lists, 1),
    "A PDF to CSL-JSON: papers": (pdfs, 1),
    "PDFium's bare text: papers": (bare_text, 1),
}


def rate(corpora, name):
    environment = os.environ | {"FARFIELD_THREADS": str(CALLS[name][1])}
    command = [sys.executable, __file__, corpora, name]
    return float(subprocess.run(command, env=environment, check=True, capture_output=True).stdout)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    corpora, *name = sys.argv[1:]
    if name:
        call, count = CALLS[name[0]][0](Path(corpora, "data"))
        start = time.perf_counter()
        call()
        print(count / (time.perf_counter() - start))
    else:
        turns = [[rate(corpora, each) for each in CALLS] for _ in range(TURNS)]
        medians = map(statistics.median, zip(*turns, strict=True))
        table(["Call", "A second"], zip(CALLS, medians, strict=True))
