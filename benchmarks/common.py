"""What the benchmarks share: a way to call score.py, timing and tables."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import farfield as ff


def run_scorer(measure: str, gold: Path, predicted: Path) -> dict[str, float]:
    command = [sys.executable, Path(__file__).with_name("score.py"), measure, gold, predicted]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def score(
    measure: str, gold: Iterable[ff.Document], predicted: Iterable[ff.Document]
) -> dict[str, float]:
    """The scorer's figures for a measure that reads JSON Lines."""
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "gold.jsonl"), Path(folder, "predicted.jsonl")
        for path, documents in zip(paths, (gold, predicted), strict=True):
            path.write_text("".join(map(_record, documents)), encoding="utf-8")
        return run_scorer(measure, *paths)


def _record(document: ff.Document) -> str:
    spans = [{"start": s.start, "end": s.end, "label": s.label} for s in document.spans]
    return json.dumps({"text": document.text, "spans": spans}) + "\n"


def seconds(*rivals: Callable[[], object], rounds: int = 5) -> list[float]:
    """Each rival's best wall time. They take turns, so that a slow spell hits them all."""
    best = [float("inf")] * len(rivals)
    for _ in range(rounds):
        for number, rival in enumerate(rivals):
            start = time.perf_counter()
            rival()
            best[number] = min(best[number], time.perf_counter() - start)
    return best


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, with floats to two decimals."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)


def list_in(source: str | Path, finder: "ff.Tagger | str" = "finder") -> ff.Document:
    """A text's or a file's references, one a line, with their entries in `meta["entries"]`."""
    # against_release.py runs this module with earlier releases, which lack these.
    from farfield.pipeline.sources import Source
    from farfield.tasks.references.lists import LIST
    from farfield.tasks.references.parser import finder_of

    pipeline = finder_of("references", finder)
    [found] = pipeline.run(pipeline.read(Source.of(source)))
    return next(iter(found.of(LIST)), LIST.of_rows([]))
