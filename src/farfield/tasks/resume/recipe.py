"""The cascade: sections over cells, entries over their cells, fields over an entry's words."""

from farfield.constraints.reentry import FittedReentry
from farfield.core.batch import SAME_WHOLE
from farfield.models.chain import Options
from farfield.tasks.resume import stages, templates  # noqa: F401
from farfield.tasks.resume.constraints import OnceEach, RowsAreEntries
from farfield.tasks.resume.entries import with_entries
from farfield.tasks.resume.field_views import HEAD_PIECES
from farfield.tasks.resume.layout import CELLS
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
_EXPECTED = {
    "experience": ("title", "employer", "dates", "location"),
    "education": ("school", "dates", "area"),
}
# The sections that usually have several entries.
_STYLED = ("experience", "education", "projects", "publications", "activities")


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
        constraints=(RowsAreEntries(),) if section in _EXPECTED else (),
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
