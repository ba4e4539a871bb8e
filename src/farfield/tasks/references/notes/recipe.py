"""The notes task: a document is one footnote or endnote, and its spans are parts of citations."""

from farfield.models.chain import Options
from farfield.tasks.references.notes.features import TEMPLATES
from farfield.training.recipe import Recipe, register_task


@register_task("notes")
def recipe(kind: str) -> Recipe:
    return Recipe(
        "notes",
        "note-pieces@1",
        TEMPLATES,
        min_count=3,
        kind=kind,
        options=Options(c2=2.0, max_iterations=70, tolerance=1e-3, all_pairs=True),
    )
