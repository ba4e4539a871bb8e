"""The references task: a document is one list, and a line is one reference."""

from farfield.constraints.reentry import FittedReentry
from farfield.models.chain import Options
from farfield.tasks.references import phrases, pipeline, tokens, wording  # noqa: F401
from farfield.tasks.references.features import FORM, KIND, TEMPLATES
from farfield.tasks.references.word_table import bundled_words
from farfield.training.recipe import Recipe, register_task


@register_task("references")
def recipe(kind: str) -> Recipe:
    # These take a while to import, and only training needs them.
    from farfield.tasks.references.conventions import widened
    from farfield.training.stacking import Stacking

    return Recipe(
        "references",
        tokens.PIECES,
        TEMPLATES,
        bundled_words(),
        min_count=2,
        kind=kind,
        options=Options(c2=0.6, max_iterations=80, tolerance=1e-3, all_pairs=True),
        stacking=Stacking(views=(FORM, KIND)),
        fitted=(FittedReentry(within="sequence"),),
        folds=3,
        prepare=widened,
        finish="reference-cores@3",
    )
