"""Features of the numbers before segments: whether they count up, and are called for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from farfield._kernels.arrays import Floats
from farfield.tasks.references.finding.features.binning import bins, mean_near
from farfield.tasks.references.finding.numbering import Marker

_SAME_PAGE = 400  # segments within which a note's number is sought among the superscripts


def counting(
    markers: list[Marker], pages: list[int], superscripts: Mapping[int, list[str]]
) -> Iterator[tuple[str, Any]]:
    """How each marker stands in a series that counts up, and whether the text calls for it.

    `superscripts` are those inside each line, by the segment that opens it.
    """
    count = len(markers)
    numbered = [(at, _series(m.form), m.number) for at, m in enumerate(markers) if m.number]
    gaps, lengths = np.full((2, count), np.nan), np.zeros((2, count))
    for side, step in enumerate((1, -1)):
        seen: dict[tuple[str, int], int] = {}
        for at, form, number in numbered[::step]:
            other = seen.get((form, number - step), seen.get((form, number - 2 * step)))
            if other is not None and abs(at - other) < 300:
                gaps[side, at], lengths[side, at] = abs(at - other), lengths[side, other] + 1
            seen[form, number] = at
    series = lengths.sum(axis=0)
    between = [0] * count
    for at in np.flatnonzero(gaps[1] <= 40).tolist():
        gap = int(gaps.item(1, at))
        code = 1 + (series.item(at) > 2) + 2 * (gap <= 10)
        for inside in range(at + 1, at + gap):
            between[inside] = max(between[inside], code)
    yield "form", [marker.form for marker in markers]
    yield "counts", 4 * bins(gaps[0], 8, 20) + bins(gaps[1], 8, 20)
    yield "series", bins(series, 1, 2, 4, 10)
    yield "between", np.array(between)
    yield "first-number", np.array([marker.number == 1 for marker in markers])

    shown: dict[str, int] = {}
    calls = np.zeros(count, np.int64)
    for at, marker in enumerate(markers):
        if marker.text and shown and (where := shown.get(marker.label)) is not None:
            same_page = pages[where] == pages[at] and at - where < _SAME_PAGE
            calls[at] = 2 if same_page else 1
        for raised in superscripts.get(at, ()):
            shown[raised.strip("[]()")] = at
    yield "called", calls
    forms: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(count))
    for at, marker in enumerate(markers):
        if marker.form:
            forms[marker.form][at] = 1
    rivals, own = np.zeros(count), np.zeros(count)
    for present in forms.values():
        others = mean_near(present, 8) * min(17, count) - present
        rivals, own = np.maximum(rivals, others * (1 - present)), own + others * present
    yield "form-near", 5 * bins(own, 0.5, 1.5, 3.5) + bins(rivals, 0.5, 1.5, 3.5)


def _series(form: str) -> str:
    return "bare" if form in ("raised", "glued") else form
