"""The cascade: sections over cells, entries over their cells, fields over an entry's words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from math import log

import numpy as np

from farfield._kernels.arrays import Floats
from farfield.constraints.base import Constraint, Form, HeldOutScores
from farfield.constraints.reentry import FittedReentry, Reentry
from farfield.core.batch import SAME_WHOLE, Batch
from farfield.core.lattice import Lattice, tags_of
from farfield.core.registry import component
from farfield.models.chain import Options
from farfield.tasks.resume import stages, templates  # noqa: F401
from farfield.tasks.resume.entries import with_entries
from farfield.tasks.resume.field_views import HEAD_PIECES
from farfield.tasks.resume.layout import CELLS
from farfield.tasks.resume.registries import VIEWS
from farfield.training.recipe import Recipe, register_task
from farfield.training.stacking import Stacking

# What makes two cells of a résumé, or two words of its entries, alike for the style stages.
_CELL_CLUES = (
    "cell-look@1",
    "cell-look@1 & cell-space@1 & cell-indent@1",
    "cell-look@1 & resume-form@2 & cell-look@1[1] & resume-dated@2[1]",
    "cell-look@1 & cell-row@1 & resume-dated@2 & resume-dated@2[1] & resume-dated@2[2]",
)
_CELL_STYLE = Stacking(clues={"first": _CELL_CLUES, "boundary": _CELL_CLUES})
# The entries of one résumé vote on each other's fields, as the references of a list do.
_WORD_STYLE = Stacking(
    clues={
        "within": (
            "entry-type@1 & entry-cell@1 & entry-slot@1",
            "entry-cell@1 & entry-slot@1",
            "entry-type@1 & entry-slot@1",
        ),
        "first": (
            "entry-joint@1 & entry-cell@1 & entry-slot@1",
            "entry-joint@1 & brief@1[-1] & entry-type@1",
        ),
        "last": (
            "entry-joint@1[1] & entry-cell@1 & entry-slot@1",
            "entry-joint@1[1] & entry-type@1",
        ),
    },
    voters="sequences",
)
_INNER_OPTIONS = Options(c2=2.0, max_iterations=60, tolerance=1e-3, all_pairs=True)
_SINGLE_FIELDS = ("title", "employer", "dates", "location", "degree", "area", "school", "name")
_EXPECTED = {
    "experience": ("title", "employer", "dates", "location"),
    "education": ("school", "dates", "area"),
}
# With larger rewards, an entry that lacks a field gets one out of its other fields' words.
_REWARDS = {"title": 3, "employer": 12, "dates": 20, "location": 2, "school": 20, "area": 15}
# How many times its reward is taken from a field that follows one of these words in prose.
_LEADING_WORDS = {"at": 0, "joined": 0, "for": 1, "with": 1, "by": 1, "to": 1}
# The sections that usually have several entries.
_STYLED = ("experience", "education", "projects", "publications", "activities")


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
        return (*bans, NoRewardInProse(rewards)) if rewards else bans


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
    places, cues = (
        [column.values[code] for code in column.codes.tolist()]
        for column in (VIEWS[f"entry-{name}@1"](batch) for name in ("cell", "cues"))
    )
    for place, group in groupby(range(len(words)), places.__getitem__):
        cell = list(group)
        # A sentence that is full of names has too many capitals for the cues.
        has_stop = words[cell[-1]] == "." and sum(words[t].islower() for t in cell) > 3
        if place != "0 0" and (cues[cell[0]] in ("p", "bp") or has_stop):
            yield cell


@register_task("resume")
def recipe(kind: str) -> Recipe:
    """`kind` chooses the model of the sections. Entries and fields are always CRFs."""
    is_crf = kind == "crf"
    return Recipe(
        "resume",
        CELLS,
        templates.HMM_TEMPLATES if kind == "hmm" else templates.SECTION_TEMPLATES,
        min_count=1 if kind == "hmm" else 2,
        scheme="bio" if is_crf else "io",
        kind=kind,
        options=Options(c2=3.0, max_iterations=100, tolerance=1e-4, all_pairs=True),
        stacking=_CELL_STYLE if is_crf else None,
        fitted=(FittedReentry(),),
        folds=2 if is_crf else 4,
        adapting_templates=templates.TAUGHT_CELL_TEMPLATES,
        inner=_entries,
        prepare=with_entries,
        finish="resume-without-entries@1",
    )


def _entries(section: str) -> Recipe:
    return Recipe(
        "resume",
        CELLS,
        templates.ENTRY_TEMPLATES,
        min_count=2,
        options=_INNER_OPTIONS,
        stacking=_CELL_STYLE if section in _STYLED else None,
        folds=2,
        adapting_templates=templates.TAUGHT_CELL_TEMPLATES,
        inner=lambda entry: _fields(section),
    )


def _fields(section: str) -> Recipe:
    return Recipe(
        "resume",
        HEAD_PIECES,
        (
            *templates.FIELD_TEMPLATES,
            *(templates.CONTACT_TEMPLATES if section == "contact" else ()),
        ),
        min_count=3,
        options=_INNER_OPTIONS,
        stacking=_WORD_STYLE if section in _STYLED else None,
        fitted=(OnceEach(_EXPECTED.get(section, ())),),
        folds=2,
        adapting_templates=templates.TAUGHT_WORD_TEMPLATES,
        group_by=SAME_WHOLE,
    )
