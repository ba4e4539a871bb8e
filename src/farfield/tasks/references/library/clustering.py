"""From scored pairs to works: average-link clustering with cannot-link rules.

The two clusters whose compared pairs have the highest mean chance are joined, until no mean is
above SURE. A cluster has the marks of all its members, so no third citation can join two whose
marks conflict. The mean is the root mean square: among many citations of one work some are garbled,
and their low chances say less than the high ones of the others.
"""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from itertools import pairwise
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from farfield.tasks.references.library.blocking import Indices
from farfield.tasks.references.library.marks import Mark, Marks, conflict

# A wrong join loses a work, and a missed one only repeats it.
SURE = 0.6
# A citation that fits two conflicting works about as well joins one only if it is far more cited.
_AS_WELL, _FAR_MORE = 0.1, 3

Edge = tuple[int, int, float]


def clusters(
    first: Indices,
    second: Indices,
    chances: NDArray[np.float32],
    marks: Sequence[Marks],
    copies: Sequence[int],
) -> Indices:
    """Return, for each node, one node of its cluster. A node is `copies` equal citations."""
    likely, count = chances > SURE, len(marks)
    graph = coo_array(
        (np.ones(likely.sum(), bool), (first[likely], second[likely])), (count, count)
    )
    component = connected_components(graph, directed=False)[1]
    inside = np.flatnonzero(component[first] == component[second])
    inside = inside[np.argsort(component[first[inside]], kind="stable")]
    starts = [*np.flatnonzero(np.diff(component[first[inside]], prepend=-1)).tolist(), len(inside)]
    labels = np.arange(count)
    for start, end in pairwise(starts):
        some = inside[start:end]
        pairs = zip(
            first[some].tolist(), second[some].tolist(), chances[some].tolist(), strict=True
        )
        for head, members in _Clustering(list(pairs), marks, copies).members.items():
            labels[members] = head
    return labels


class _Clustering:
    """The clusters of one connected component."""

    def __init__(self, edges: list[Edge], marks: Sequence[Marks], copies: Sequence[int]) -> None:
        self.members = {node: [node] for edge in edges for node in edge[:2]}
        self._marks: dict[int, set[Mark]] = {node: {*marks[node]} for node in self.members}
        self._sizes = {node: copies[node] for node in self.members}
        # For each two clusters, the mean squared chance of their pairs, and those pairs' weight.
        self._links: dict[int, dict[int, tuple[float, float]]] = {node: {} for node in self.members}
        for one, other, chance in edges:
            weight = sqrt(copies[one] * copies[other])
            self._links[one][other] = self._links[other][one] = chance**2, weight
        # Citations with equal marks go first, so that rival works have their sizes before any
        # citation has to choose between them. One that could not choose may be able to in the end.
        for equals_only in (True, False, False):
            self._join(equals_only)

    def _join(self, equals_only: bool) -> None:
        heap = [
            (-mean, one, other)
            for one, links in self._links.items()
            for other, (mean, _) in links.items()
            if mean > SURE**2 and one < other
        ]
        heapify(heap)
        while heap:
            negated, one, other = heappop(heap)
            if other not in self._links.get(one, ()) or self._links[one][other][0] != -negated:
                continue  # one of the two has been joined to another since
            if self._marks[one] != self._marks[other] and (
                equals_only
                or conflict(self._marks[one], self._marks[other])
                or self._has_rival(one, other)
                or self._has_rival(other, one)
            ):
                continue
            if len(self._links[one]) < len(self._links[other]):
                one, other = other, one
            for changed in self._absorb(one, other):
                if (mean := self._links[one][changed][0]) > SURE**2:
                    heappush(heap, (-mean, min(one, changed), max(one, changed)))

    def _has_rival(self, chooser: int, chosen: int) -> bool:
        """Whether the chooser could as well belong to a work that the chosen one cannot be."""
        links, marks = self._links[chooser], self._marks
        return not marks[chosen] <= marks[chooser] and any(
            sqrt(mean) > max(sqrt(links[chosen][0]) - _AS_WELL, SURE)
            and self._sizes[rival] * _FAR_MORE > self._sizes[chosen]
            and conflict(marks[rival], marks[chosen])
            and not conflict(marks[rival], marks[chooser])
            for rival, (mean, _) in links.items()
        )

    def _absorb(self, kept: int, gone: int) -> list[int]:
        """Join two clusters, and return those whose links with them have changed."""
        self.members[kept] += self.members.pop(gone)
        self._marks[kept] |= self._marks.pop(gone)
        self._sizes[kept] += self._sizes.pop(gone)
        moved = self._links.pop(gone)
        del moved[kept], self._links[kept][gone]
        for neighbour, (mean, weight) in moved.items():
            del self._links[neighbour][gone]
            own_mean, own_weight = self._links[kept].get(neighbour, (0.0, 0.0))
            both = weight + own_weight
            link = (mean * weight + own_mean * own_weight) / both, both
            self._links[kept][neighbour] = self._links[neighbour][kept] = link
        return list(moved)
