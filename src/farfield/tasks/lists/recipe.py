"""The lists task."""

from dataclasses import replace

from farfield.constraints.reentry import FittedReentry
from farfield.models.chain import Options
from farfield.pipeline.pipeline import Pipeline, as_pipeline
from farfield.tasks.lists import rows, stage  # noqa: F401
from farfield.training.recipe import Recipe, register_task
from farfield.training.stacking import Stacking

_SHAPES = (
    "bias@1",
    "folded@1",
    "brief@1",
    "value-kind@1",
    "value-kind@1[-1] & in-cell@1",
    "value-kind@1 & value-kind@1[1]",
    *(f"cell-{view}@1 & in-cell@1" for view in ("form", "sort", "shape")),
    "cell-text@1",
    "cell-sort-before@1 & cell-sort@1",
    "cell-sort@1 & cell-sort-after@1",
    "cell-form-before@1",
    "cell-form-after@1",
)
_SEPARATORS = (
    "sign@1[-1] & gap@1 & sign@1",
    "sign@1 & gap@1[1] & sign@1[1]",
    "gap@1 & in-cell@1",
    "bracketed@1",
    "separators-before@1",
    "nth-cell@1",
    "cells-left@1",
)
# What the other lines have in the same place. It shows where the columns end and free text begins.
_COLUMNS = (
    *(f"{view}@1 & cell-sort@1" for view in ("usual-text", "usual-sort", "column-variety")),
    "usual-start@1",
    "usual-start@1[-1] & usual-start@1 & in-cell@1",
    "usual-sort@1[-1] & usual-sort@1 & usual-sort@1[1]",
    "landmarks-left@1",
    "past-landmarks@1 & in-cell@1",
    "past-landmarks@1 & cell-sort@1",
)
_CLUES = (
    "nth-cell@1 & in-cell@1",
    "nth-cell@1 & cell-sort@1 & in-cell@1",
    "separators-before@1 & in-cell@1",
    "past-landmarks@1 & landmarks-left@1 & in-cell@1",
    "cell-text@1 & in-cell@1",
    "label[-1] & sign@1[-1] & gap@1",
)
RECIPE = Recipe(
    "lists",
    "line-pieces@1",
    (*_SHAPES, *_SEPARATORS, *_COLUMNS),
    options=Options(c2=1.0, max_iterations=60, tolerance=1e-3, all_pairs=True),
    stacking=Stacking(clues=_CLUES),
    fitted=(FittedReentry(within="sequence"),),
    folds=3,
)


@register_task("lists")
def lists(kind: str) -> Pipeline:
    """The bundled pipeline, which can only follow marked lines, with a tagger to train."""
    from farfield.tasks.loading import bundled

    untrained = as_pipeline(bundled("lists"))
    return untrained.with_stage(replace(untrained.main_stage, tagger=RECIPE))
