"""The seminars task."""

from farfield.constraints.agreement import CapitalAgreement
from farfield.constraints.base import Constraint
from farfield.constraints.fields import DistinctValues, LastWord, Order, SameValue
from farfield.features.templates import window
from farfield.models.chain import Options
from farfield.tasks import generic
from farfield.tasks.entities import bundled_lexicons
from farfield.tasks.seminars import layout  # noqa: F401
from farfield.training.recipe import IfLabelled, Recipe, register_task

LAYOUT_TEMPLATES = (
    "indent@1 & brief@1",
    "line-key@1",
    "line-key@1 & line-part@1",
    "line-key@1 & line-part@1 & brief@1",
    "line-key@1 & clock@1",
    "line-form@1",
    "line-setting@1 & indent@1 & brief@1",
    "above-first@1",
    "above-last@1",
    "below-first@1",
    "below-last@1",
    "clock@1",
    "clock@1[-1] & clock@1 & clock@1[1]",
    "in-document@1 & brief@1",
)
PHRASE_TEMPLATES = (
    "before-phrase@1",
    "before-phrase2@1 & before-phrase@1",
    "after-phrase@1",
    "after-phrase2@1",
    "after-phrase3@1",
    "after-phrase@1 & after-phrase2@1",
    "phrase-head@1",
    "phrase-size@1 & line-setting@1",
)
CLASS_TEMPLATES = (
    *window("coarse-class", range(-2, 3)),
    *window("class", range(-1, 2)),
    "fine-class",
    "coarse-class[-1] & coarse-class",
    "coarse-class & coarse-class[1]",
    "coarse-class & line-setting@1",
)

# As Finkel, Grenager and Manning (2005) have them, at their theta.
PAPER_CONSTRAINTS: tuple[Constraint, ...] = (
    SameValue("stime", "time@1"),
    SameValue("etime", "time@1"),
    LastWord("speaker", "surname@1"),
)
_MORE_CONSTRAINTS: tuple[Constraint, ...] = (
    Order("stime", "etime", "time@1"),
    DistinctValues("speaker", "surname@1", at_most=1),
    SameValue("location"),
)


@register_task("seminars")
def recipe(kind: str) -> Recipe:
    return Recipe(
        "seminars",
        "pieces@1",
        (*generic.TEMPLATES, *LAYOUT_TEMPLATES, *PHRASE_TEMPLATES, *CLASS_TEMPLATES),
        bundled_lexicons("word-classes"),
        kind=kind,
        options=Options(c2=0.1, tolerance=1e-3),
        fitted=(CapitalAgreement(), *map(IfLabelled, (*PAPER_CONSTRAINTS, *_MORE_CONSTRAINTS))),
    )
