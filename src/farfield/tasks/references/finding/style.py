"""The finder's second stage: a CRF over the first one's scores and the document's own style.

The first stage's marginals say roughly which lines are references or notes, and which of them are
first lines. From those lines the document's habits are counted: how often a line with this indent,
this gap above it or this opening is a first line *here*. The line itself is left out of each count.

The shared style stage cuts a list into entries as well as this one does. It cannot judge which of
several lists is the document's own, or whether a run of lines is a list or notes, so this one
stays.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints, Longs
from farfield.constraints.base import Violation
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, marginals_of, tags_of
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.features.bags import Bags
from farfield.features.views import rolled
from farfield.models.crf import Crf
from farfield.tasks.references.finding import labels
from farfield.tasks.references.finding.features import (
    Columns,
    Described,
    descriptions,
    register_views,
    with_descriptions,
)
from farfield.tasks.references.finding.features.binning import bins, changes, quantile_of
from farfield.training.held_out import HeldOut

CLUES = ("left", "indent", "gap", "form", "open2", "opening", "ending", "room", "lead", "early")
_LIKELY = 0.4  # a line that is so likely to be in a list or a note counts towards its style
_LONGEST_ENTRY = 8  # lines
_SCALE = 5.0  # brings the first stage's scores near the size of the other features
_WORD = re.compile(r"[^\W\d_]+")


@component("finder-style@1")
@dataclass(frozen=True, eq=False)
class DocumentStyle:
    model: Crf

    @property
    def name(self) -> str:
        return "style"

    def refine(self, batch: Batch, lattice: Lattice) -> Lattice:
        return self.model.lattice(_with_style(batch, lattice)) if len(batch) else lattice

    def for_tags(self, tags: TagSet) -> "DocumentStyle":
        if new := set(tags.labels) - set(self.model.tags.labels):
            raise FarfieldError(
                f"the finder has no label {min(new)!r}, and cannot learn one by adapting. "
                f"Its labels are {', '.join(self.model.tags.labels)}."
            )
        return self

    def rules(self, batch: Batch, tags: TagSet, path: Ints) -> list[str]:
        return []

    def explain(
        self, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
    ) -> list[Violation]:
        return [Violation("this is how the document sets its other lines")] * len(firsts)


@dataclass(frozen=True)
class FitStyle:
    """Trains the second stage on held-out scores."""

    templates: tuple[str, ...]

    def __call__(self, held_out: HeldOut) -> DocumentStyle:
        from farfield.models.crf_training import train_crf

        data = replace(
            held_out.data,
            batch=_with_style(held_out.batch, held_out.lattice),
            templates=self.templates,
            dev=None,
            checkpoint=None,
            progress=held_out.report("style"),
        )
        return DocumentStyle(train_crf(data))


def _with_style(batch: Batch, lattice: Lattice) -> Batch:
    """The batch, with the features of style added to each document's own."""
    marginals, tags = marginals_of(lattice), tags_of(lattice)
    names = [[*tags.labels, ""][at] for at in tags.label_ids]
    scores = lattice.scores - lattice.scores.max(axis=1, keepdims=True)
    scores = np.maximum(scores, -4 * _SCALE)
    scores = ((scores - scores.mean(axis=1, keepdims=True)) / _SCALE).astype(np.float32)
    bounds = [(first, end) for first, end in pairwise(batch.bounds) if first < end]
    found = []
    for own, (first, end) in zip(batch.memo(descriptions), bounds, strict=True):
        style = _style(own, names, marginals[first:end])
        style["scores"] = Bags.of_vectors(scores[first:end])
        found.append(replace(own, columns=own.columns | style))
    return with_descriptions(batch, found)


def _style(own: Described, names: list[str], marginals: Floats) -> Columns:
    def chance(*wanted: str) -> Floats:
        found: Floats = marginals[:, [name in wanted for name in names]].sum(axis=1)
        return found

    listed, noted = chance(*labels.IN_LIST), chance(*labels.IN_NOTES)
    is_note = noted > np.maximum(listed, 0.01)
    fixed = _fixed_clues(own)
    columns: Columns = dict(_habits(own, fixed, listed, chance(labels.REFERENCE)))
    sizes = {"list-size": columns["like-size"], "note-size": _like_size(own, noted)}
    for name, values in _habits(own, fixed, noted, chance(labels.NOTE)) if is_note.any() else ():
        columns[name] = np.where(is_note, values, columns[name])
    columns |= sizes
    columns |= {"is-note": is_note, "listed": bins(listed, 0.02, 0.2, 0.5, 0.8, 0.98)}
    columns["guess"] = list(map(names.__getitem__, marginals.argmax(axis=1).tolist()))
    columns["series-noted"] = _series_noted(own, listed, noted)
    headings = chance(labels.LIST_HEADING), chance(labels.HEADING)
    return columns | dict(_extent(listed, noted, chance(labels.REFERENCE), *headings))


def _series_noted(own: Described, listed: Floats, noted: Floats) -> Longs:
    """Whether the other entries in a run of numbers that count up are notes or references."""
    numbers = np.array([marker.number or 0 for marker in own.markers]) * (listed + noted > _LIKELY)
    places = np.flatnonzero(numbers)
    steps = np.diff(numbers[places], prepend=-9)
    series = np.cumsum((steps < 1) | (steps > 2))
    notes, both = (
        np.bincount(series, x[places])[series] - x[places] for x in (noted, listed + noted)
    )
    codes = bins(np.where(both > 1.5, notes / np.maximum(both, 1), np.nan), 0.1, 0.3, 0.5, 0.7, 0.9)
    # The lines of an entry take after its first.
    latest = places.searchsorted(np.arange(len(numbers)), "right")
    near = np.arange(len(numbers)) - np.append(0, places)[latest] < _LONGEST_ENTRY
    return np.where(near, np.append(0, codes)[latest], 0)


def _like_size(own: Described, inside: Floats) -> Longs:
    size, members = own.geometry.size[own.rows], (inside > _LIKELY) & changes(own.rows)
    usual = median(size[members].tolist() or [np.nan])
    return bins(size / usual, 0.85, 0.96, 1.04, 1.15)


def _fixed_clues(own: Described) -> dict[str, Longs]:
    """The clues that do not depend on which segments are in the list."""
    columns = own.columns
    return {
        "left": _numbered(np.rint(own.geometry.left[own.rows] / 3).tolist()),
        "form": 2 * _numbered(columns["form"]) + (columns["series"] > 2),
        "open2": _numbered(columns["open2"]),
        "opening": _numbered(columns["open5"]),
        "ending": _numbered(columns["end2"]),
        "lead": _numbered([lead.strip("ibs") for lead in columns["lead"]]),
        "early": columns["date-early"].astype(np.int64),
    }


def _habits(
    own: Described, fixed: dict[str, Longs], inside: Floats, opening: Floats
) -> Iterator[tuple[str, Longs]]:
    """`inside` is each segment's chance of being in the list, and `opening` of opening an entry."""
    lines, rows, columns = own.geometry, own.rows, own.columns
    whole = changes(rows)
    members = (inside > _LIKELY) & whole
    opens = opening / np.maximum(inside, 1e-9)
    left, size, flow, drop = lines.left[rows], lines.size[rows], lines.flow[rows], lines.drop[rows]
    yield "like-size", _like_size(own, inside)

    edges, reach = np.full(flow[-1] + 1, np.inf), np.full(flow[-1] + 1, -np.inf)
    np.minimum.at(edges, flow[members], left[members])
    np.maximum.at(reach, flow[members], left[members])
    indents = np.where((reach - edges)[flow] > 0.6 * size, (left - edges[flow]) / size, np.nan)
    drops = drop[members & (drop > 0)]
    leading = quantile_of(drops, 0.12) if len(drops) else np.nan
    before = _latest(inside > _LIKELY)
    follows = before == np.arange(len(rows)) - 1
    gaps = bins(np.where(follows, drop / leading, np.nan), 1.07, 1.25, 2.2, 3.2)
    clues = fixed | {
        "indent": bins(indents, -0.6, 0.6, 6),
        "gap": gaps,
        "ending": fixed["ending"][before],
        "room": np.where(follows, columns["room"] // 2 + 1, 0),
    }
    # All clues are counted at once, each in a range of numbers of its own.
    values = np.array([clues[name] for name in CLUES])
    values += (values.max() + 1) * np.arange(len(CLUES))[:, None]
    counted, room = values[:, members].ravel(), int(values.max()) + 1
    others = np.bincount(counted, minlength=room)[values] - members
    starts = np.bincount(counted, np.tile(opens[members], len(CLUES)), room)[values]
    shares = (starts - members * opens) / np.maximum(others, 1)
    rate = bins(shares, 0.03, 0.12, 0.35, 0.65, 0.88, 0.97)
    known = np.where(others > 0, 4 * rate + bins(others, 3, 10), members.sum() > 8)
    yield from zip((f"by-{name}" for name in CLUES), np.where(whole, known, 2), strict=True)
    yield "list-gap", gaps
    # Where the list breaks off, its last line shows whether the entry is to be continued.
    full = rolled(columns["room"], -1)[before] < 3
    yield "resumes", np.where(follows | (before < 0), 0, 1 + 2 * columns["closed"][before] + full)
    yield from _entries(own, inside > _LIKELY, members & (opens > 0.5))


def _entries(own: Described, inside: Bools, starts: Bools) -> Iterator[tuple[str, Longs]]:
    """What would become of the entries around a segment, were it to open one."""
    count, firsts = len(starts), np.flatnonzero(starts)
    at, before = np.arange(count), _latest(starts)
    after = count - 1 - _latest(starts[::-1])[::-1]
    years = np.append(0, np.cumsum(own.columns["dated"] & inside))
    dated = np.diff(years[np.append(firsts, count)]) > 0
    usual = len(firsts) > 2 and dated.mean() > 0.8
    above, below = years[at] > years[np.maximum(before, 0)], years[after] > years[at]
    yield "dates", 4 * usual + 2 * above + below
    yield "depth", bins(np.where(before < 0, np.nan, at - before), 2, 3, 5, 8, 14)

    ordered = np.zeros(count, np.int64)
    keys = {first: _sorting_key(own, first) for first in firsts.tolist()}
    pairs = list(pairwise(key for key in keys.values() if key))
    if len(pairs) > 3 and sum(a <= b for a, b in pairs) > 0.8 * len(pairs):
        for each in np.flatnonzero(inside).tolist():
            low, high = keys.get(before.item(each), ""), keys.get(after.item(each))
            key = keys.get(each) or _sorting_key(own, each)
            ordered[each] = 1 if not key else 2 if low <= key <= (high or key) else 3
    yield "ordered", ordered


def _extent(
    listed: Floats, noted: Floats, opening: Floats, announces: Floats, heading: Floats
) -> Iterator[tuple[str, Longs]]:
    """How the stretch of list that a segment is in, or follows, compares with the document's."""
    inside, at = listed > _LIKELY, np.arange(len(listed))
    # Notes and a few stray lines do not end a stretch.
    others = np.cumsum(~inside & (noted < _LIKELY))
    before = _latest(inside)
    apart = np.where(before < 0, np.inf, others - others[before])
    begins = inside & (apart > 4)
    stretch = np.cumsum(begins)
    sizes = np.bincount(stretch, opening * inside)
    announced = _latest(announces > _LIKELY)
    titled = np.append(False, ((announced >= 0) & (at - announced < 5))[begins])
    size = np.where(inside | (apart <= 4), sizes[stretch], np.nan)
    yield "stretch", 2 * bins(size, 1.5, 3.5, 8) + titled[stretch]
    yield "rival", bins(sizes.max() / (size + 1), 1.01, 4) + 4 * titled.any()
    yield "share", np.full(len(at), bisect_right((0.01, 0.1, 0.4, 0.7, 0.9), listed.mean()))
    yield "noted", np.full(len(at), bisect_right((3, 15), noted.sum()))
    begun = np.append(0, at[begins])[stretch]
    yield "begun", bins(begun / len(at), 0.001, 0.15, 0.6) + 5 * (len(at) > 60)
    other = _latest(heading > _LIKELY)
    yield "section", np.where(announced > other, 2, other >= 0)


def _latest(chosen: Bools) -> Longs:
    """The last chosen index before each, or -1."""
    found = np.arange(-1, len(chosen) - 1)
    found[1:][~chosen[:-1]] = -1
    return np.maximum.accumulate(found)


def _numbered(values: Sequence[Hashable]) -> Longs:
    numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
    return np.fromiter(map(numbers.__getitem__, values), np.int64, len(values))


def _sorting_key(own: Described, at: int) -> str:
    word = _WORD.match(own.texts[at][len(own.markers[at].text) :][:20].lstrip())
    return unicodedata.normalize("NFKD", word[0].casefold())[:2] if word else ""


_NAMES = (
    "scores guess listed is-note like-size list-size note-size list-gap resumes dates depth "
    "ordered stretch rival share section noted begun series-noted"
)
register_views([*_NAMES.split(), *(f"by-{clue}" for clue in CLUES)])
