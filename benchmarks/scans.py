"""References from scans, which needs the extra ocr.

python benchmarks/scans.py CORPORA [PAPER...]

Each paper of data/pdfs is drawn in grey at 200 dpi, and saved as a PDF of JPEG pictures.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

import pypdfium2
from common import run_scorer, table

import farfield as ff

DPI = 200


def scan(paper: Path, folder: Path) -> tuple[Path, int]:
    first, *rest = (x.render(DPI / 72).to_pil().convert("L") for x in pypdfium2.PdfDocument(paper))
    first.save(folder / paper.name, resolution=DPI, save_all=True, append_images=rest)
    return folder / paper.name, 1 + len(rest)


def score(source: Path, truth: Path, folder: Path) -> float:
    try:
        items = ff.parse_references(source)
    except ff.FarfieldError as error:
        print(error, file=sys.stderr)
        items = []
    (folder / "items.json").write_text(json.dumps(items), encoding="utf-8")
    return run_scorer("paper", truth, folder / "items.json")["f1"]


def main(corpora: Path, names: list[str]) -> None:
    rows = []
    for paper in sorted((corpora / "data/pdfs").glob("*.pdf")):
        if names and paper.stem not in names:
            continue
        with tempfile.TemporaryDirectory() as name:
            folder, truth = Path(name), paper.with_suffix(".json")
            original, (scanned, pages) = score(paper, truth, folder), scan(paper, folder)
            start = time.process_time()
            f1 = score(scanned, truth, folder)
            rows.append([paper.stem, pages, time.process_time() - start, original, f1])
    _, pages, *figures = zip(*rows, strict=True)
    rows.append(["mean", mean(pages), *map(mean, figures)])
    table(["Paper", "Pages", "CPU seconds", "F1 of the original", "F1 of the scan"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
