"""What holds of entries and their fields, whatever the taggers make of their words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import log

import numpy as np

from farfield._kernels.arrays import Floats
from farfield.constraints.base import Constraint, Form, HeldOutScores
from farfield.constraints.reentry import Reentry
from farfield.core.batch import Batch
from farfield.core.lattice import Lattice, tags_of
from farfield.core.registry import component
from farfield.tasks.resume.cell_views import is_dated
from farfield.tasks.resume.cells import Cell
from farfield.tasks.resume.layout import cell_numbers
from farfield.tasks.resume.registries import VIEWS
from farfield.tasks.resume.words import kind_of, lists_of

_SINGLE_FIELDS = ("title", "employer", "dates", "location", "degree", "area", "school", "name")
# With larger rewards, an entry that lacks a field gets one out of its other fields' words.
_REWARDS = {"title": 3, "employer": 12, "dates": 20, "location": 2, "school": 20, "area": 15}
# How many times its reward is taken from a field that follows one of these words in prose.
_LEADING_WORDS = {"at": 0, "joined": 0, "for": 1, "with": 1, "by": 1, "to": 1}
_BETWEEN_FIELDS = (",", "-", "–", "—", "|", "@", "at")
_KINDS_IN_TITLES = ("role", "rank", "small-role", "field", "terms", "month", "link", "small")
_COST_OF_JOINING = 8.0
_FEWEST_COLUMNS, _GAIN_OF_ROW = 3, 10.0


@dataclass(frozen=True)
class OnceEach(Constraint):
    """Stands for a ban on a second span of each single field that the training data has.

    The first span of an `expected` field is rewarded, or a title would swallow an odd employer.
    """

    needs_fitting = True

    expected: tuple[str, ...] = ()

    def fit(self, held_out: HeldOutScores) -> tuple[Constraint, ...]:
        fields = [field for field in _SINGLE_FIELDS if field in tags_of(held_out.lattice).labels]
        rewards = {field: _REWARDS[field] for field in fields if field in self.expected}
        bans = tuple(Reentry(field, 0, first=rewards.get(field, 1)) for field in fields)
        found: list[Constraint] = [NoRewardInProse(rewards)] if rewards else []
        if "employer" in rewards:
            found.append(TitleWithoutName())
        return *bans, *found


@component("resume-no-reward-in-prose@1")
@dataclass(frozen=True)
class NoRewardInProse(Constraint):
    """Takes its reward back from a field that begins in an entry's description.

    A head seldom has words that are in no field, but a description mostly has nothing else. So
    there the reward would make an employer of any word, in a job that names none. It stays only
    for a name after "at" or "joined", and is taken twice where no word leads up to a name.
    """

    form = Form.UNARY

    rewards: Mapping[str, float]

    def potentials(self, lattice: Lattice, batch: Batch | None) -> Floats:
        tags, logs = tags_of(lattice), np.zeros(lattice.scores.shape)
        if batch is None:
            return logs
        words = [batch.vocabulary[k] for k in batch.types.tolist()]
        costs = [
            -log(self.rewards.get(name[2:], 1)) if name.startswith(("B-", "S-")) else 0
            for name in tags.names
        ]
        for cell in _in_prose(batch, words):
            for t in cell:
                times = 1 if t == cell[0] else _LEADING_WORDS.get(words[t - 1].lower(), 2)
                logs[t] = np.multiply(costs, max(times, words[t].islower()))
        return logs


def _in_prose(batch: Batch, words: list[str]) -> Iterator[list[int]]:
    """The tokens of each cell that is a sentence, but for the first cell of an entry."""
    places, cues = _view("cell", batch), _view("cues", batch)
    for place, group in groupby(range(len(words)), places.__getitem__):
        cell = list(group)
        # A sentence that is full of names has too many capitals for the cues.
        has_stop = words[cell[-1]] == "." and sum(words[t].islower() for t in cell) > 3
        if place != "0 0" and (cues[cell[0]] in ("p", "bp") or has_stop):
            yield cell


@component("resume-title-without-name@1")
@dataclass(frozen=True)
class TitleWithoutName(Constraint):
    """Keeps a title from joining the only two phrases of a head, if one of them is a name.

    "Director, Marketing" is a title, and "Intern, Leeds Print Workshop" is not. Where the other
    jobs name no employer, all that the tagger knows of the résumé speaks for joining them.
    """

    form = Form.UNARY

    def potentials(self, lattice: Lattice, batch: Batch | None) -> Floats:
        names, logs = tags_of(lattice).names, np.zeros(lattice.scores.shape)
        if batch is None or "I-title" not in names:
            return logs
        words, orders = [batch.vocabulary[k] for k in batch.types.tolist()], _view("order", batch)
        runs = [(key, [*run]) for key, run in groupby(range(len(words)), orders.__getitem__)]
        for at in range(len(runs) - 2):
            (order, first), (_, sign), (after, second) = runs[at : at + 3]
            if (order, after, len(sign)) != ("0/2", "1/2", 1):
                continue
            has_name = any(_is_name([words[t] for t in phrase]) for phrase in (first, second))
            if has_name and words[sign[0]] in _BETWEEN_FIELDS:
                logs[sign[0], names.index("I-title")] = -_COST_OF_JOINING
        return logs


def _is_name(words: Sequence[str]) -> bool:
    """Whether a phrase names no role, and has a word that is foreign to job titles."""
    kinds = list(map(kind_of, words))
    pairs = zip(words, kinds, strict=True)
    return not {"role", "rank"} & {*kinds} and any(
        word.istitle() and kind not in _KINDS_IN_TITLES and "t" not in lists_of(word)
        for word, kind in pairs
    )


@component("resume-rows-are-entries@1")
@dataclass(frozen=True)
class RowsAreEntries(Constraint):
    """Each dated row under a table's column names is an entry, and those names are none."""

    form = Form.UNARY

    def potentials(self, lattice: Lattice, batch: Batch | None) -> Floats:
        names, logs = tags_of(lattice).names, np.zeros(lattice.scores.shape)
        if batch is None or not {"B-entry", "O"} <= {*names}:
            return logs
        for (layout, numbers), at in zip(batch.memo(cell_numbers), batch.bounds, strict=False):
            cells = [layout.cells[number] for number in numbers]
            for first, end, is_entry in _table_rows(cells):
                tag = names.index("B-entry" if is_entry else "O")
                logs[at + first : at + (first + 1 if is_entry else end), tag] = _GAIN_OF_ROW
        return logs


def _table_rows(cells: Sequence[Cell]) -> Iterator[tuple[int, int, bool]]:
    """The first and end cell of each row of a table, and whether it is below the column names."""
    starts = [at for at, cell in enumerate(cells) if not cell.beside]
    for width, run in groupby(pairwise([*starts, len(cells)]), lambda row: row[1] - row[0]):
        rows = list(run)
        names, *others = ([cell.text for cell in cells[first:end]] for first, end in rows)
        is_dated_below = len(others) > 1 and all(any(map(is_dated, row)) for row in others)
        if width >= _FEWEST_COLUMNS and is_dated_below and not re.search(r"\d", "".join(names)):
            yield from ((*row, row != rows[0]) for row in rows)


def _view(name: str, batch: Batch) -> list[str]:
    column = VIEWS[f"entry-{name}@1"](batch)
    return [str(column.values[code]) for code in column.codes.tolist()]
