"""What is drawn on a page. Lengths are in points, from the top left as the text is read."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from farfield.core.layout import Table

# How far letters reach above and below their baseline, in ems.
ASCENT, DESCENT = 0.75, 0.2
# A stretch of a run with one style and no space. Its weight counts its base characters.
PIECE = np.dtype(
    [(name, "f8") for name in ("left", "right", "baseline", "size")]
    + [("weight", "i8"), ("font", "u2"), ("bold", "?"), ("italic", "?"), ("sideways", "?")]
)


# Nothing changes a run, but a frozen one would take five times as long to make.
@dataclass(slots=True, eq=False)
class Run:
    """Characters drawn one after another on a baseline, with no wide gap between them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    order: int  # its place in the order of drawing
    pieces: tuple[tuple[int, int], ...]  # `text` again, as ranges of its page's pieces
    faint: bool = False

    @property
    def top(self) -> float:
        return self.baseline - ASCENT * self.size

    @property
    def bottom(self) -> float:
        return self.baseline + DESCENT * self.size

    def level_with(self, other: "Run") -> bool:
        drop = 2 * abs(self.baseline - other.baseline)
        return drop < self.size or drop < other.size


@dataclass(frozen=True, slots=True)
class Hyperlink:
    target: str
    left: float
    right: float
    top: float
    bottom: float


@dataclass(frozen=True, slots=True, eq=False)
class Page:
    number: int
    width: float
    height: float
    pieces: Table
    runs: tuple[Run, ...]
    sideways: tuple[Run, ...] = ()  # at an angle to most of the text: stamps, watermarks
    links: tuple[Hyperlink, ...] = ()
    turn: float = 0
    recognised: bool = False


def rows(runs: Iterable[Run]) -> list[list[Run]]:
    """The runs that share a baseline: rows from the top, each from the left."""
    found: list[list[Run]] = []
    main = None
    for run in sorted(runs, key=attrgetter("baseline")):
        # Most runs are a whole line below the last, which the first test shows.
        if main is not None and run.baseline - main.baseline < main.size and _same_row(main, run):
            found[-1].append(run)
            main = run if len(run.text) > len(main.text) else main
        else:
            found.append([run])
            main = run
    left = attrgetter("left")
    return [sorted(row, key=left) if len(row) > 1 else row for row in found]


def _same_row(main: Run, run: Run) -> bool:
    # A superscript belongs to its line, but a huge name must not swallow two small lines.
    small, large = (main.size, run.size) if main.size < run.size else (run.size, main.size)
    return (drop := run.baseline - main.baseline) < 0.5 * large and drop < 0.8 * small
