"""The references task: a document is one list, and a line is one reference."""

import farfield.tasks.references.corpora  # noqa: F401
from farfield.constraints.reentry import FittedReentry
from farfield.models.chain import Options
from farfield.tasks.references.conventions import widened
from farfield.tasks.references.features import TEMPLATES
from farfield.training.recipe import Recipe, register_task
from farfield.training.stacking import Stacking


@register_task("references")
def recipe(kind: str) -> Recipe:
    return Recipe(
        "references",
        "line-pieces@1",
        TEMPLATES,
        min_count=2,
        kind=kind,
        options=Options(c2=0.6, max_iterations=80, tolerance=1e-3, all_pairs=True),
        second_stage=Stacking(views=("reference-form@1", "reference-kind@1")),
        fitted=(FittedReentry(within="sequence"),),
        folds=3,
        prepare=widened,
        finish="reference-cores@1",
    )
