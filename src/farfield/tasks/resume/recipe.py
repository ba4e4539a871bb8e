"""The cascade: sections over lines, entries over their lines, fields over an entry's words."""

from dataclasses import dataclass

from farfield.constraints.base import Constraint, HeldOutScores
from farfield.constraints.reentry import Reentry
from farfield.core.lattice import tags_of
from farfield.features.templates import window
from farfield.models.chain import Options
from farfield.tasks.resume import line_views, sections, word_views  # noqa: F401
from farfield.tasks.resume.entries import with_entries
from farfield.training.recipe import Recipe, register_task

_LINE = (
    "bias@1",
    *window("resume-form@1", range(-1, 2)),
    *window("resume-cues@1", range(-2, 3)),
    *window("resume-dated@1", range(-1, 3)),
    *window("gap@1", range(2)),
    "resume-classes@1",
    "resume-opening@1",
    "first-word@1",
    "last-word@1",
    "length@1",
    "resume-line@1",
    "resume-form@1 & resume-cues@1",
    "resume-form@1[-1] & resume-form@1",
    "resume-form@1 & resume-form@1[1]",
)
SECTION_TEMPLATES = (
    *_LINE,
    "bag@1",
    "in-document@1",
    *window("resume-opens@1", range(-1, 2)),
    *window("resume-classes@1", (-1, 1)),
    "resume-under@1",
    "resume-maybe-under@1",
    "resume-under@1 & resume-line@1",
    "resume-under@1 & resume-form@1",
    "resume-under@1 & resume-may-open@1",
    "resume-under@1[-1] & resume-under@1",
    "resume-line@1 & resume-cues@1 & resume-form@1",
)
ENTRY_TEMPLATES = (
    *_LINE,
    "indent@1",
    "resume-heading@1 & resume-line@1",
    "resume-heading@1 & resume-form@1",
    "resume-heading@1[-1]",
    "resume-in-step@1",
    "resume-like-first@1",
    "resume-in-step@1 & resume-like-first@1",
    "resume-in-step@1 & resume-form@1",
    "resume-in-step@1 & resume-cues@1",
    "resume-in-step@1 & resume-dated@1",
    "gap@1 & resume-form@1",
    "resume-cues@1[-1] & resume-cues@1",
    "resume-cues@1 & resume-cues@1[1]",
)
FIELD_TEMPLATES = (
    "bias@1",
    *window("folded@1", range(-1, 2)),
    *window("resume-word@1", range(-2, 3)),
    *window("resume-date@1", range(-1, 2)),
    "brief@1",
    "resume-phrase@1",
    "resume-around@1",
    "resume-others@1",
    "resume-joint@1",
    "resume-word@1[-1] & resume-joint@1 & resume-word@1",
    "resume-word@1 & resume-joint@1[1] & resume-word@1[1]",
    "resume-joint@1 & resume-joint@1[1]",
    "resume-joint@1 & resume-date@1[-1] & resume-date@1",
    "resume-row@1 & resume-row-form@1",
    "resume-row@1 & resume-row-cues@1",
    "resume-row@1 & resume-date@1",
    "resume-row@1 & resume-phrase@1",
    "resume-row-form@1 & resume-date@1",
    "resume-row@1 & resume-row-cues@1 & resume-below@1",
    "resume-above@1 & resume-row-cues@1",
    "resume-around@1 & resume-below@1",
    "resume-so-far@1 & resume-to-come@1",
    "resume-so-far@1 & resume-word@1 & resume-to-come@1",
)
_INNER_OPTIONS = Options(c2=1.0, max_iterations=60, tolerance=1e-3, all_pairs=True)
_SINGLE_FIELDS = ("title", "employer", "dates", "location", "degree", "area", "school", "name")
_EXPECTED_FACTOR = 20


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
    return Recipe(
        "resume",
        "lines@1",
        sections.HMM_TEMPLATES if kind == "hmm" else SECTION_TEMPLATES,
        min_count=1 if kind == "hmm" else 2,
        scheme="io",
        kind=kind,
        options=Options(c2=3.0, max_iterations=100, tolerance=1e-4, all_pairs=True),
        fitted=sections.FITTED,
        inner=_entries,
        prepare=with_entries,
        finish="resume-without-entries@1",
    )


def _entries(section: str) -> Recipe:
    return Recipe(
        "resume",
        "lines@1",
        ENTRY_TEMPLATES,
        min_count=2,
        options=_INNER_OPTIONS,
        inner=lambda entry: _fields(section),
    )


def _fields(section: str) -> Recipe:
    return Recipe(
        "resume",
        "pieces@1",
        FIELD_TEMPLATES,
        min_count=3,
        options=_INNER_OPTIONS,
        fitted=(OnceEach(("title", "employer") if section == "experience" else ()),),
        folds=2,
    )
