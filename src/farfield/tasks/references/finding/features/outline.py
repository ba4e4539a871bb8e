"""Features of the headings above a segment."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from farfield._kernels.arrays import Bools, Longs
from farfield.features.views import rolled
from farfield.tasks.references.finding.features.binning import bins, quantile_of
from farfield.tasks.references.finding.features.geometry import Geometry


def outline(kinds: list[str], lines: Geometry, rows: Longs) -> Iterator[tuple[str, Any]]:
    """The last heading above each segment, how far back it is, and whether a list is to come."""
    prominent: Bools = (lines.length < 90) & (
        lines.heading
        | (lines.size > 1.09 * lines.body_size)
        | (lines.bold > 0.8 + quantile_of(lines.bold, 0.5))
    )
    ranks = np.where(prominent, lines.size, 0.0)[rows].tolist()
    apart = (lines.drop > 1.3 * lines.leading)[rows].tolist()
    under, distances = [], []
    kind, rank, since, state = "", 0.0, 0, ""
    for at, (own, size) in enumerate(zip(kinds, ranks, strict=True)):
        under.append(kind + state)
        distances.append(at - since)
        if not (own or size):
            continue
        minor = size < 0.95 * rank
        in_list = kind == "list" and state != " closed"
        # A telling word counts only in a line that is set as a heading, and not under a list's own.
        telling = own in ("list-word", "series") and (size or apart[at])
        if own in ("list", "notes", "index", "after") or (telling and not (in_list and minor)):
            if size or own == "after" or not (in_list and minor):
                kind, rank, since, state = own, size, at, "" if size else " plain"
        elif size and state != " closed":
            kind = kind if minor or kind in ("list", "notes") else ""
            state = " divided" if minor else " closed"
    yield "under", under
    yield "distance", bins(np.array(distances, float), 1, 2, 4, 15, 60, 250)
    lists = [at for at, own in enumerate(kinds) if own == "list"]
    places = np.arange(len(kinds))
    yield "lists", 2 * (places > min(lists, default=len(kinds))) + (places < max(lists, default=0))
    yield "prominent", prominent[rows]
    # A caption or a colophon goes on until the next gap or change of size.
    goes_on = (lines.drop < 1.25 * rolled(lines.drop, -1)) | (lines.drop < 1.3 * lines.size)
    goes_on &= np.abs(lines.size - rolled(lines.size, 1)) < 0.3
    opened, kind, since = [], "", 0
    for at, (own, joined) in enumerate(zip(kinds, goes_on[rows].tolist(), strict=True)):
        if own in ("colophon", "caption", "source"):
            kind, since = own, at
        elif not joined or at - since > 5:
            kind = ""
        opened.append(kind)
    yield "opened", opened
