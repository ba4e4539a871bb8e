"""Level watermarks: words printed across a page's text. Turned ones are `Page.sideways`."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from statistics import median

from farfield.layout.page import Page, Run

_LARGE = 1.7  # times the usual size
_CAPITAL = 0.7  # ems
_COVER = 10  # a page with no more runs may be a dark cover with a pale title
_MOST_SUSPECTS = 30  # on a page


def find_watermarks(pages: Sequence[Page]) -> list[set[Run]]:
    """Return each page's runs that cross prose, in large type or in one place on most pages.

    What is a watermark on one page is one on the others, though it may cross nothing there.
    Faint runs need less evidence.
    """
    texts = Counter(chain.from_iterable({run.text for run in page.runs} for page in pages))
    repeated = {text for text, count in texts.items() if count > 1}
    spots = ({_spot(run) for run in page.runs if run.text in repeated} for page in pages)
    counts = Counter(chain.from_iterable(spots))
    most, marks = max(3, len(pages) / 2), set[tuple[str, int]]()
    for page in pages:
        marks.update(map(_spot, _faint(page)))
        large = _LARGE * median([run.size for run in page.runs] or [0])
        suspects = [
            run
            for run in page.runs
            if run.size > large or (run.text in repeated and counts[_spot(run)] >= most)
        ]
        for run in suspects[:_MOST_SUSPECTS]:
            if _spot(run) not in marks and sum(map(str.isalpha, run.text)) > 3:
                near = [x for x in page.runs if abs(x.baseline - run.baseline) < run.size]
                crossed = sum(_crosses(run, other) for other in near)
                if crossed >= (1 if counts[_spot(run)] > 1 else 2):
                    marks.add(_spot(run))
    return [{run for run in page.runs if _spot(run) in marks} if marks else set() for page in pages]


def _faint(page: Page) -> set[Run]:
    """Pale words that lie over dark ones or stand large in mid-page, wherever they are repeated.

    Paleness alone says little, since names, dates and the text of a dark sidebar may be pale.
    """
    faint = [run for run in page.runs if run.faint and sum(map(str.isalpha, run.text)) > 3]
    if not faint or not (dark := [run for run in page.runs if not run.faint]):
        return set()
    large = _LARGE * median(run.size for run in dark)

    def is_mark(run: Run) -> bool:
        # A heading is drawn amid the text, and a watermark before it or after it.
        apart = len(dark) > _COVER and not dark[0].order < run.order < dark[-1].order
        centred = abs(run.left + run.right - page.width) < 0.1 * page.width
        if apart and centred and run.size > large and 0.25 < run.baseline / page.height < 0.85:
            return True
        return any(_overlaps(run, other) for other in dark)

    texts = {run.text for run in faint[:_MOST_SUSPECTS] if is_mark(run)}
    return {run for run in faint if run.text in texts}


def _spot(run: Run) -> tuple[str, int]:
    return run.text, round(run.baseline)


def _crosses(mark: Run, run: Run) -> bool:
    return len(run.text) > 20 and _overlaps(mark, run)


def _overlaps(mark: Run, run: Run) -> bool:
    tops = (each.baseline - _CAPITAL * each.size for each in (mark, run))
    return (
        min(mark.baseline, run.baseline) - max(tops) > 0.1 * run.size
        and min(mark.right, run.right) - max(mark.left, run.left) > 2 * run.size
        and run.text != mark.text
    )
