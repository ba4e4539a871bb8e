"""Measurements of a document's segments, as arrays, before any is made a feature."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from farfield._kernels.arrays import Bools, Floats, Longs
from farfield.layout.measures import CHARACTER, SIZE, Lines, Stretches

_NEAR = 7  # lines on either side that show a line's margins and leading
_UNWRAPPED = 170  # no page has room for so many characters in a line


@dataclass(frozen=True, eq=False)
class Geometry:
    """Arrays (L,) for the lines that are not blank. Lengths are in points, and NaN if unknown.

    A flow is a run of lines down one column of one page.
    """

    medium: str  # pdf, docx, or plain text: wrapped or unwrapped
    page: Longs
    flow: Longs
    left: Floats
    right: Floats
    baseline: Floats
    size: Floats
    drop: Floats  # from the baseline before, in the same flow
    length: Longs  # in characters
    bold: Floats  # the share of its characters that are
    italic: Floats
    heading: Bools
    body_size: float

    def near(self, values: Floats, reach: int = _NEAR) -> Floats:
        """(L, 2 reach + 1): the values around each line, sorted, with NaN for other flows last."""
        around = sliding_window_view(np.pad(values, reach, constant_values=np.nan), 2 * reach + 1)
        flows = sliding_window_view(np.pad(self.flow, reach, constant_values=-1), 2 * reach + 1)
        return np.sort(np.where(flows == self.flow[:, None], around, np.nan), axis=1)

    def before(self, values: Floats) -> Floats:
        """The value of the line before, in the same flow."""
        return np.where(np.isnan(self.drop), np.nan, np.roll(values, 1))


def quantile(rows: Floats, share: float) -> Floats:
    """Of each sorted row's known values."""
    known = np.maximum((~np.isnan(rows)).sum(axis=1) - 1, 0)
    found: Floats = rows[np.arange(len(rows)), np.round(share * known).astype(int)]
    return found


def geometry_of(medium: str, lines: Lines, bold: Stretches, italic: Stretches) -> Geometry:
    table, length = lines.table, lines.ends - lines.starts
    page, size = table["page"].astype(np.int64), np.where(table["size"] > 0, table["size"], SIZE)
    left, right, baseline = table["left"], table["right"], table["baseline"]
    if medium == "flowed":
        left = table["indent"]
        right = left + CHARACTER * length
        baseline = np.cumsum(np.where(table["continues"], SIZE, 2 * SIZE))
    elif medium == "text":
        medium = "unwrapped" if (length > _UNWRAPPED).mean() > 0.02 else "wrapped"
    drop = np.diff(baseline, prepend=np.nan)
    drop[(drop <= 0) | (np.diff(page, prepend=-1) != 0)] = np.nan
    sizes, which = np.unique(np.round(2 * size) / 2, return_inverse=True)
    return Geometry(
        medium={"printed": "pdf", "flowed": "docx"}.get(medium, medium),
        page=page,
        flow=np.cumsum(np.isnan(drop)) - 1,
        left=left,
        right=right,
        baseline=baseline,
        size=size,
        drop=drop,
        length=length,
        bold=bold.covered(len(length)) / length,
        italic=italic.covered(len(length)) / length,
        heading=table["heading"] > 0,
        body_size=_body_size(np.maximum(sizes, 0.5), np.bincount(which, length)),
    )


def _body_size(sizes: Floats, characters: Any) -> float:
    """The largest size that is common. A law review has more text in its notes than above them."""
    return float(sizes[characters >= 0.4 * characters.max()].max())
