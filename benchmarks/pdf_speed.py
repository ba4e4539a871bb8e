"""The time that PDFs take, each figure as a ratio within this run.

python benchmarks/pdf_speed.py CORPORA OTHER [PART...]

OTHER is the src/ folder of another checkout, such as one of the latest release. The parts are
references, paper and folder. Each turn is a new process, so its input is met
for the first time. The first two are processor time on one thread, with the kernels loaded before
the clock starts. The last is the wall time of the whole command, and needs two idle cores.
TURNS in the environment sets the number of turns, of which each figure is the median.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import farfield as ff

TURNS = int(os.environ.get("TURNS", 5))
OURS = Path(ff.__file__).parents[1]
FOLDER = 200


def bare_text(path):
    import pypdfium2

    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


def whole_paper(path):
    from farfield.tasks.paper.writers import tei

    return tei.write(ff.parse_paper(path))


CALLS = {"bare": bare_text, "references": ff.parse_references, "paper": whole_paper}


def timed(calls, files):
    """Return each call's seconds for all files but the first. The calls take turns on each."""
    seconds = dict.fromkeys(calls, 0.0)
    for number, file in enumerate(files):
        for name in calls:
            before = time.process_time()
            CALLS[name](file)
            seconds[name] += (time.process_time() - before) * bool(number)
    return [each / (len(files) - 1) for each in seconds.values()]


def turn(source, calls, files):
    environment = os.environ | {"PYTHONPATH": str(source), "FARFIELD_THREADS": "1"}
    command = [sys.executable, __file__, "--turn", calls, *files]
    done = subprocess.run(command, env=environment, check=True, capture_output=True)
    return list(map(float, done.stdout.split()))


def references(data, other):
    """A PDF to CSL-JSON: the other's time over this copy's"""
    files = sorted(data.glob("pdfs/*.pdf"))
    return [turn(source, "references", files)[0] for source in (other, OURS)]


def paper(data, other):
    """A PDF to the whole paper as TEI: its time over that of PDFium's bare text"""
    return turn(OURS, "paper,bare", sorted(data.glob("pdfs/*.pdf")))


def folder(data, other):
    """A folder of 200 PDFs to a library: the time on one core over that on two"""
    with tempfile.TemporaryDirectory() as name:
        (papers := Path(name, "papers")).mkdir()
        files = sorted([*data.glob("papers/*/*.pdf"), *data.glob("pdfs/*.pdf")])
        for number, file in enumerate(islice(cycle(files), FOLDER)):
            shutil.copy(file, papers / f"{number}.pdf")
        seconds = []
        for threads in "12":
            command = [sys.executable, "-m", "farfield", "references", papers, "--skip-bad"]
            command += ["--threads", threads, "-o", Path(name, f"{threads}.json")]
            before = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            seconds.append(time.perf_counter() - before)
    return seconds


PARTS = {part.__name__: part for part in (references, paper, folder)}


def rows(data, other, names):
    for part in map(PARTS.__getitem__, names):
        turns = [part(data, other) for _ in range(min(TURNS, 3) if part is folder else TURNS)]
        seconds = (f"{statistics.median(each):.3f}" for each in zip(*turns, strict=True))
        yield part.__doc__, *seconds, statistics.median(over / under for over, under in turns)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An install has its byte code.
    first, second, *rest = sys.argv[1:]
    if first == "--turn":
        print(*timed(second.split(","), list(map(Path, rest))))
    else:
        from common import table  # which the other copy may not be able to import

        header = ["Call", "Seconds", "Over these seconds", "Ratio"]
        table(header, rows(Path(first, "data"), second, rest or PARTS))
