"""Tags, the labels they spell, and which may follow which."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints, ints
from farfield._kernels.runs import find_runs
from farfield.errors import FarfieldError, unknown

OUTSIDE = "O"
# The label of a stretch that nobody has labelled: its tokens may have any tags.
UNKNOWN = "?"
SCHEMES = {"io": "I", "bio": "BI", "bioes": "BIES"}
_PREFIXES = {"B-": "B", "I-": "I", "M-": "I", "E-": "E", "L-": "E", "S-": "S", "U-": "S"}


def split_tags(tags: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Each distinct tag as (one of O, B, I, E, S; label). A tag without a prefix is an I."""
    names = set(tags) - {OUTSIDE}
    marked = {name for name in names if name[:2] in _PREFIXES and name[2:]}
    # Among bare labels, "E-mail" is one more.
    if marked != names - {UNKNOWN} and not any(name[0] in "BI" for name in marked):
        marked = set()
    parts = {n: (_PREFIXES[n[:2]], n[2:]) if n in marked else ("I", n) for n in names}
    return {**parts, OUTSIDE: ("O", "")}


def _continues(before: tuple[str, str], after: tuple[str, str]) -> bool:
    return before[0] in "BI" and after[0] in "IE" and before[1] == after[1]


def read_tags(sentences: Sequence[Sequence[str]]) -> Iterator[tuple[int, int, str]]:
    """(first token, end token, label) of each span, in IO, IOB1, IOB2, BILOU or IOBES.

    As in conlleval, a tag that cannot continue a span begins one.
    """
    parts = split_tags(tag for tags in sentences for tag in tags)
    position = 0
    for tags in sentences:
        first, before = position, parts[OUTSIDE]
        for t, tag in enumerate([*tags, OUTSIDE], position):
            after = parts[tag]
            if not _continues(before, after):
                if before[0] != "O":
                    yield first, t, before[1]
                first = t
            before = after
        position += len(tags)


def covers(parent: str, label: str) -> bool:
    """Whether `label` is `parent` or lies inside it, as `a/b` does in `a`."""
    return label == parent or label.startswith(parent + "/")


@dataclass(frozen=True, eq=False)
class TagSet:
    """The K tags of a lattice, as tables.

    label_ids (K,): each tag's index in `labels`, or -1 for O. prefix: one of O, B, I, E, S a tag.
    continues (K, K): whether tag j after tag i goes on with the same span.
    may_follow (K, K), may_start (K,), may_end (K,): what a well-formed sequence may hold.
    spelling (labels + 1, 4): the tag for a span's first, inner, last and only token, or -1
    if there is none. The last row is O.
    """

    names: tuple[str, ...]
    labels: tuple[str, ...]
    label_ids: Ints
    prefix: str
    continues: Bools
    may_follow: Bools
    may_start: Bools
    may_end: Bools
    spelling: Ints

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def bans(self) -> tuple[Floats, ...]:
        """`may_follow`, `may_start` and `may_end` as scores to add: 0, or -inf."""
        return tuple(
            np.where(x, 0, -np.inf) for x in (self.may_follow, self.may_start, self.may_end)
        )

    @cached_property
    def _both_in_span(self) -> Bools:
        return np.diag(self.label_ids >= 0)

    def mask(self, label: str) -> Bools:
        """The tags (K,) that a name covers: itself if it is a tag, else those of its label."""
        inside = np.array([*(covers(label, other) for other in self.labels), False])
        found: Bools = inside[self.label_ids] | np.array([name == label for name in self.names])
        if not found.any():
            raise unknown("label", label, self.labels)
        return found

    def spans(self, path: Ints, offsets: Ints) -> tuple[Ints, Ints, Ints]:
        """The first token, the end token and the kind of each span of a path."""
        return self._runs(path, path, offsets, self._both_in_span)

    def differences(self, path: Ints, other: Ints, offsets: Ints) -> tuple[Ints, Ints]:
        """The runs where two paths differ, each widened until it cuts no span of either."""
        return self._runs(path, other, offsets, ~np.eye(len(self), dtype=np.bool_))[:2]

    def _runs(
        self, path: Ints, other: Ints, offsets: Ints, wanted: Bools
    ) -> tuple[Ints, Ints, Ints]:
        path, other, offsets = ints(path), ints(other), ints(offsets)
        runs = np.empty((3, len(path)), np.int32)
        count = find_runs(path, other, offsets, self.continues, wanted, self.label_ids, runs)
        return runs[0, :count], runs[1, :count], runs[2, :count]

    def path(self, firsts: Ints, ends: Ints, label_ids: Ints, length: int) -> Ints:
        """The tags (length,) that spell these spans, which must not overlap."""
        label_id = np.zeros(length + 1, np.int32)
        label_id[firsts] += label_ids + 1
        label_id[ends] -= label_ids + 1
        path: Ints = self.spelling[np.cumsum(label_id[:-1]) - 1, 1]
        path[ends - 1] = self.spelling[label_ids, 2]
        path[firsts] = self.spelling[label_ids, np.where(ends - firsts == 1, 3, 0)]
        return path


@lru_cache(maxsize=256)
def tag_set(names: tuple[str, ...]) -> TagSet:
    """The tables for these tag names."""
    split = split_tags(names)
    parts = [split[name] for name in names]
    labels = tuple(dict.fromkeys(label for prefix, label in parts if prefix != "O"))
    index = {part: k for k, part in enumerate(parts)}
    continues = np.array([[_continues(a, b) for b in parts] for a in parts])
    may_start = np.array([p not in "IE" or ("B", label) not in index for p, label in parts])
    may_end = np.array(
        [
            p not in "BI" or ("E", label) not in index or (p == "B" and ("S", label) not in index)
            for p, label in parts
        ]
    )
    spelling = [
        [
            next((index[p, label] for p in choices if (p, label) in index), -1)
            for choices in ("BI", "I", "EI", "SBEI")
        ]
        for label in labels
    ]
    return TagSet(
        names=names,
        labels=labels,
        label_ids=np.array(
            [-1 if p == "O" else labels.index(label) for p, label in parts], np.int32
        ),
        prefix="".join(prefix for prefix, _ in parts),
        continues=continues,
        may_follow=continues | np.outer(may_end, may_start),
        may_start=may_start,
        may_end=may_end,
        spelling=np.array([*spelling, [index.get(("O", ""), -1)] * 4], np.int32),
    )


def spell(labels: Iterable[str], scheme: str, *, outside: bool = True) -> TagSet:
    """The tags that a scheme (io, bio or bioes) needs for these labels."""
    if scheme not in SCHEMES:
        raise unknown("tag scheme", scheme, SCHEMES)
    names = [f"{prefix}-{label}" for label in sorted(set(labels)) for prefix in SCHEMES[scheme]]
    if not names:
        raise FarfieldError("the training data has no labelled spans.")
    return tag_set((OUTSIDE, *names) if outside else tuple(names))
