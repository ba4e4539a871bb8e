"""Measurements of a document's segments, as arrays, before any is made a feature."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Longs
from farfield.core.caching import cached
from farfield.features.views import rolled
from farfield.layout.measures import CHARACTER, SIZE, Lines, Stretches
from farfield.tasks.references.finding.features.binning import changes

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

    @cached
    def _near(self) -> Longs:
        """(L, 2 _NEAR + 1): the lines around each, and L in place of those in other flows."""
        around = np.arange(len(self.flow))[:, None] + np.arange(-_NEAR, _NEAR + 1)
        first, end = self.flow.searchsorted([self.flow, self.flow + 1])[:, :, None]
        return np.where((first <= around) & (around < end), around, len(self.flow))

    def near(self, values: Floats) -> "Near":
        found = np.concatenate([values, [np.nan]]).take(self._near)
        found.sort()
        return Near(found, (found == found).sum(axis=1))

    @cached
    def drops(self) -> "Near":
        return self.near(self.drop)

    @cached
    def leading(self) -> Floats:
        """The drop between lines of one paragraph, around each line."""
        return self.drops.quantile(0.2)


class Near(NamedTuple):
    """The values around each line in its flow, sorted with NaN last, and how many are known."""

    values: Floats
    counts: Longs

    def quantile(self, share: float) -> Floats:
        places = np.rint(share * np.maximum(self.counts - 1, 0)).astype(np.int64)
        return self.values[np.arange(len(places)), places]


def geometry_of(medium: str, lines: Lines, bold: Stretches, italic: Stretches) -> Geometry:
    table, length = lines.table, lines.ends - lines.starts
    page, size = table["page"].astype(np.int64), np.where(table["size"] > 0, table["size"], SIZE)
    left, right, baseline = (table[name].copy() for name in ("left", "right", "baseline"))
    if medium == "flowed":
        left = table["indent"]
        right = left + CHARACTER * length
        baseline = np.cumsum(np.where(table["continues"], SIZE, 2 * SIZE))
    elif medium == "text":
        medium = "unwrapped" if (length > _UNWRAPPED).mean() > 0.02 else "wrapped"
    drop = baseline - rolled(baseline, 1)
    drop[(drop <= 0) | changes(page)] = np.nan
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
