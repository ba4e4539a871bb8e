"""Which citations are of one work: blocking, the pairwise model and the clustering, in turn."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from farfield.runtime.executor import Cores
from farfield.tasks.references.library.blocking import Indices, candidates
from farfield.tasks.references.library.clustering import clusters
from farfield.tasks.references.library.features import FEATURES, cites_in_passing, features
from farfield.tasks.references.library.look_alikes import only_look_alike
from farfield.tasks.references.library.model import bundled_trees
from farfield.tasks.references.library.profiles import Profile, profile_of
from farfield.tasks.references.variables import Item

# Two works that stay apart are marked if a pair between them has this chance.
POSSIBLE = 0.2
# A list seldom has one work twice: this much is taken from the log odds of two of its entries.
_IN_ONE_LIST = 3.0
# The log odds of a pair that only looks alike: too low to join, and high enough to mark.
_IN_DOUBT = -1.0
# The least log odds of a citation without subtitle and imprint, in which the trees find too little
# to be sure of. It has nothing of its own that a join would lose.
_IN_PASSING = 1.5
_PAIRS_AT_ONCE = 10_000
# Fewer pairs are scored before other processes could have started and helped.
_WORTH_PROCESSES = 100_000
_FEWEST_WORDS = 3

Pair = tuple[Profile, Profile]


@dataclass(frozen=True)
class Grouping:
    works: Indices  # of each citation, numbered in the order in which they first come
    doubts: Indices  # rows of two works that may be one


def grouped(items: Iterable[Item], lists: Sequence[int] | None = None) -> Grouping:
    """Group the items, which are read once. `lists` may say which list each of them is from."""
    profiles, nodes = distinct_profiles(items)
    first, second = candidates(profiles)
    scores, namesakes = _scores(profiles, first, second)
    if lists is not None and len(first):
        scores -= _IN_ONE_LIST * _in_one_list(nodes, lists, first, second)
    chances, copies = expit(scores), np.bincount(nodes).tolist()
    labels = clusters(first, second, chances, [profile.marks for profile in profiles], copies)
    heads, firsts = np.unique(labels[nodes], return_index=True)
    numbers = np.zeros(len(profiles), np.int64)
    numbers[heads] = firsts.argsort().argsort()
    work_of = numbers[labels]
    doubtful = ((chances >= POSSIBLE) | namesakes) & (work_of[first] != work_of[second])
    doubts = np.sort(np.column_stack([work_of[first[doubtful]], work_of[second[doubtful]]]))
    return Grouping(work_of[nodes], np.unique(doubts, axis=0))


def distinct_profiles(items: Iterable[Item]) -> tuple[list[Profile], Indices]:
    """Return the distinct profiles, in an order that the items' order does not change, and the
    place among them of each item's."""
    known: dict[Profile, int] = {}
    found: list[Profile] = []
    places = array("q")
    for item in items:
        profile = profile_of(item)
        place = known.setdefault(profile, len(found)) if _says_enough(profile) else len(found)
        if place == len(found):
            found.append(profile if profile in known else profile_of({"type": ""}))
        places.append(place)
    del known
    # Under one title they are as if shuffled, so that neighbours are a fair sample of a work.
    order = sorted(range(len(found)), key=found.__getitem__)
    order.sort(key=lambda place: crc32(found[place].text.encode()))
    order.sort(key=lambda place: found[place].title)
    return [found[place] for place in order], np.argsort(order)[np.array(places, np.int64)]


def _says_enough(profile: Profile) -> bool:
    """Whether it names a work at all, as an empty row or "Ibid., 12" does not."""
    return (
        bool(profile.marks) or len(profile.text.split()) >= _FEWEST_WORDS or len(profile.title) > 9
    )


def pair_table(profiles: Sequence[Profile], first: Indices, second: Indices) -> NDArray[np.float32]:
    return _table(_pairs(profiles, first, second))


def _pairs(profiles: Sequence[Profile], first: Indices, second: Indices) -> list[Pair]:
    places = zip(first.tolist(), second.tolist(), strict=True)
    return [(profiles[one], profiles[other]) for one, other in places]


def _table(pairs: list[Pair]) -> NDArray[np.float32]:
    return np.array([features(*pair) for pair in pairs], np.float32).reshape(-1, len(FEATURES))


def _scores(
    profiles: Sequence[Profile], first: Indices, second: Indices
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Return each pair's log odds, and whether it has one title by the same people.

    The second is what a preprint shares with its article, and a book with its reprint.
    """
    starts = range(0, len(first), _PAIRS_AT_ONCE)
    pieces = [slice(start, start + _PAIRS_AT_ONCE) for start in starts]
    tasks = (_pairs(profiles, first[some], second[some]) for some in pieces)
    results = (Cores().map if len(first) > _WORTH_PROCESSES else map)(_scored, tasks)
    scores, namesakes = np.zeros(len(first), np.float32), np.zeros(len(first), bool)
    for some, result in zip(pieces, results, strict=True):
        scores[some], namesakes[some] = result
    return scores, namesakes


def _scored(pairs: list[Pair]) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    table = _table(pairs)
    column = dict(zip(FEATURES, table.T, strict=True))
    same = (column["one title by the same people"] == 1) & (column["edits between titles"] == 0)
    scores = bundled_trees()(table)
    for number in np.flatnonzero(column["one title begins the other"] == 1).tolist():
        one, other = pairs[number]
        if cites_in_passing(one, other) or cites_in_passing(other, one):
            scores[number] = max(scores[number], _IN_PASSING)
    likely = np.flatnonzero(scores > _IN_DOUBT).tolist()
    scores[[number for number in likely if only_look_alike(*pairs[number])]] = _IN_DOUBT
    return scores, same


def _in_one_list(
    nodes: Indices, lists: Sequence[int], first: Indices, second: Indices
) -> NDArray[np.bool_]:
    where = csr_array((np.ones(len(nodes), bool), (nodes, np.array(lists))))
    shared = np.zeros(len(first), bool)
    for start in range(0, len(first), _PAIRS_AT_ONCE):
        some = slice(start, start + _PAIRS_AT_ONCE)
        shared[some] = (where[first[some]] * where[second[some]]).sum(axis=1) > 0
    return shared
