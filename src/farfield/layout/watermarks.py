"""Level watermarks: words printed across a page's text. Turned ones are `Page.sideways`."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from farfield.layout.page import Page, Run

_LARGE = 1.7  # times the usual size
_CAPITAL = 0.7  # ems
_MOST_SUSPECTS = 30  # on a page


def find_watermarks(pages: Sequence[Page]) -> list[set[Run]]:
    """Return each page's runs that cross prose, in large type or in one place on most pages.

    What is a watermark on one page is one on the others, though it may cross nothing there.
    """
    counts = Counter(spot for page in pages for spot in set(map(_spot, page.runs)))
    most, marks = max(3, len(pages) / 2), set()
    for page in pages:
        large = _LARGE * median([run.size for run in page.runs] or [0])
        suspects = [run for run in page.runs if run.size > large or counts[_spot(run)] >= most]
        for run in suspects[:_MOST_SUSPECTS]:
            if _spot(run) not in marks and sum(map(str.isalpha, run.text)) > 3:
                near = [x for x in page.runs if abs(x.baseline - run.baseline) < run.size]
                crossed = sum(_crosses(run, other) for other in near)
                if crossed >= (1 if counts[_spot(run)] > 1 else 2):
                    marks.add(_spot(run))
    return [{run for run in page.runs if marks and _spot(run) in marks} for page in pages]


def _spot(run: Run) -> tuple[str, int]:
    return run.text, round(run.baseline)


def _crosses(mark: Run, run: Run) -> bool:
    tops = (each.baseline - _CAPITAL * each.size for each in (mark, run))
    return (
        min(mark.baseline, run.baseline) - max(tops) > 0.1 * run.size
        and min(mark.right, run.right) - max(mark.left, run.left) > 2 * run.size
        and len(run.text) > 20
        and run.text != mark.text
    )
