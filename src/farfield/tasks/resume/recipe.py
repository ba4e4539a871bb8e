"""The cascade: sections over cells, entries over their cells, fields over an entry's words."""

from dataclasses import dataclass

from farfield.constraints.base import Constraint, HeldOutScores
from farfield.constraints.reentry import FittedReentry, Reentry
from farfield.core.batch import SAME_WHOLE
from farfield.core.lattice import tags_of
from farfield.features.templates import window
from farfield.models.chain import Options
from farfield.tasks.resume import layout_views, stages  # noqa: F401
from farfield.tasks.resume.entries import with_entries
from farfield.tasks.resume.field_views import HEAD_PIECES
from farfield.tasks.resume.layout import CELLS
from farfield.training.recipe import Recipe, register_task
from farfield.training.stacking import Stacking

_CELL = (
    "bias@1",
    *window("resume-form@2", range(-1, 2)),
    *window("resume-cues@2", range(-2, 3)),
    *window("resume-dated@2", range(-1, 3)),
    *window("cell-space@1", range(2)),
    *window("cell-style@1", range(-1, 2)),
    *window("cell-resized@1", range(2)),
    "cell-size@1",
    "cell-shift@1",
    "cell-indent@1",
    "cell-row@1",
    "cell-number@1",
    "resume-classes@2",
    "resume-opening@2",
    "resume-commas@1",
    "first-word@1",
    "last-word@1",
    "length@1",
    "resume-form@2 & resume-cues@2",
    "resume-form@2[-1] & resume-form@2",
    "resume-form@2 & resume-form@2[1]",
)
SECTION_TEMPLATES = (
    *_CELL,
    "bag@1",
    "in-document@1",
    "resume-first-lists@1 & cell-number@1",
    "resume-cues@2[-1] & cell-number@1",
    *window("cell-opens@1", range(-1, 2)),
    *window("resume-classes@2", (-1, 1)),
    "cell-may-open@1",
    "cell-likeness@1 & resume-heading@2",
    "cell-sidebar@1[-1] & cell-sidebar@1",
    "cell-size@1[-1]",
    "cell-under@1",
    "cell-maybe-under@1",
    "cell-under@1 & cell-number@1",
    "cell-under@1 & resume-form@2",
    "cell-under@1 & cell-may-open@1",
    "cell-under@1[-1] & cell-under@1",
    "cell-number@1 & resume-cues@2 & resume-form@2",
    "cell-under@1 & cell-heads-past@1 & cell-heads-ahead@1",
    "cell-heads-past@1 & resume-form@2",
    "cell-heads-ahead@1 & resume-commas@1",
    "cell-head-past@1",
    "cell-under@1 & cell-head-past@1",
    "cell-under@1 & resume-cues@2",
    "cell-head-ahead@1",
    "cell-short@1 & length@1",
)
# An HMM's state emits the words of a line, and a few facts about its form.
HMM_TEMPLATES = (
    "bag@1",
    "first-word@1",
    "length@1",
    "cell-opens@1",
    "resume-form@2",
    "resume-dated@2",
)
ENTRY_TEMPLATES = (
    *_CELL,
    "resume-cues@2[3]",
    "cell-may-open@1 & cell-number@1",
    "cell-may-open@1[-1]",
    "resume-heading@2 & resume-form@2",
    "cell-in-step@1",
    "cell-since@1",
    "cell-since@1 & cell-in-step@1",
    "cell-like-first@1",
    "cell-like-first@1[-1]",
    "cell-in-step@1 & cell-like-first@1",
    "cell-in-step@1 & resume-form@2",
    "cell-in-step@1 & resume-cues@2",
    "cell-in-step@1 & resume-dated@2",
    "cell-like-first@1 & resume-cues@2",
    "cell-like-first@1 & cell-space@1",
    "cell-space@1 & resume-form@2",
    "cell-space@1 & resume-dated@2[1]",
    "cell-resized@1 & cell-resized@1[1]",
    "cell-resized@1 & resume-dated@2[1]",
    "cell-style@1[-1] & cell-style@1",
    "resume-cues@2[-1] & resume-cues@2",
    "resume-cues@2 & resume-cues@2[1]",
    "resume-dated@2[-2] & resume-dated@2[-1] & resume-dated@2[1] & resume-dated@2[2]",
)
FIELD_TEMPLATES = (
    "bias@1",
    *window("folded@1", range(-1, 2)),
    *window("resume-word@2", range(-2, 3)),
    *window("entry-date@1", range(-1, 2)),
    "brief@1",
    "resume-lists@1",
    "entry-phrase@1",
    "entry-lists@1",
    "entry-first@1",
    "entry-last@1",
    "entry-caption@1",
    "entry-date@1 & brief@1[-1] & entry-joint@1[1]",
    "entry-around@1",
    "entry-others@1",
    "entry-joint@1",
    "entry-type@1 & entry-cell@1",
    "entry-slot@1 & entry-cell@1",
    "entry-slot@1 & entry-phrase@1",
    "entry-joint@1 & entry-slot@1",
    "resume-word@2[-1] & entry-joint@1 & resume-word@2",
    "resume-word@2 & entry-joint@1[1] & resume-word@2[1]",
    "entry-joint@1 & entry-joint@1[1]",
    "entry-joint@1 & entry-date@1[-1] & entry-date@1",
    "entry-cell@1 & entry-form@1",
    "entry-cell@1 & entry-cues@1",
    "entry-cell@1 & entry-date@1",
    "entry-form@1 & entry-date@1",
    "entry-cell@1 & entry-above@1 & entry-below@1",
    "entry-above@1 & entry-cues@1",
    "entry-cues@1 & entry-below@1",
    "entry-type@1 & entry-below@1",
    "entry-so-far@1 & entry-to-come@1",
    "entry-so-far@1 & resume-word@2 & entry-to-come@1",
)
# A name stands at the top of the résumé, and a place seldom does.
_CONTACT_TEMPLATES = ("entry-top@1", "entry-top@1 & entry-slot@1", "entry-top@1 & entry-cell@1")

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
            "entry-type@1 & entry-cell@1",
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
_INNER_OPTIONS = Options(c2=1.0, max_iterations=60, tolerance=1e-3, all_pairs=True)
_SINGLE_FIELDS = ("title", "employer", "dates", "location", "degree", "area", "school", "name")
_EXPECTED = {"experience": ("title", "employer", "dates"), "education": ("school", "dates")}
_EXPECTED_FACTOR = 8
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
        return tuple(
            Reentry(f, 0, first=_EXPECTED_FACTOR if f in self.expected else 1) for f in fields
        )


@register_task("resume")
def recipe(kind: str) -> Recipe:
    """`kind` chooses the model of the sections. Entries and fields are always CRFs."""
    is_crf = kind == "crf"
    return Recipe(
        "resume",
        CELLS,
        HMM_TEMPLATES if kind == "hmm" else SECTION_TEMPLATES,
        min_count=1 if kind == "hmm" else 2,
        scheme="bio" if is_crf else "io",
        kind=kind,
        options=Options(c2=3.0, max_iterations=100, tolerance=1e-4, all_pairs=True),
        stacking=_CELL_STYLE if is_crf else None,
        fitted=(FittedReentry(),),
        folds=2 if is_crf else 4,
        inner=_entries,
        prepare=with_entries,
        finish="resume-without-entries@1",
    )


def _entries(section: str) -> Recipe:
    return Recipe(
        "resume",
        CELLS,
        ENTRY_TEMPLATES,
        min_count=2,
        options=_INNER_OPTIONS,
        stacking=_CELL_STYLE if section in _STYLED else None,
        folds=2,
        inner=lambda entry: _fields(section),
    )


def _fields(section: str) -> Recipe:
    return Recipe(
        "resume",
        HEAD_PIECES,
        (*FIELD_TEMPLATES, *(_CONTACT_TEMPLATES if section == "contact" else ())),
        min_count=3,
        options=_INNER_OPTIONS,
        stacking=_WORD_STYLE if section in _STYLED else None,
        fitted=(OnceEach(_EXPECTED.get(section, ())),),
        folds=2,
        group_by=SAME_WHOLE,
    )
