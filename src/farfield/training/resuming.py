"""A checkpoint holds the recipe that it was begun with, so that a later version can resume it."""

import logging
from dataclasses import replace
from functools import cache
from typing import Any

from farfield.models.chain import Options
from farfield.models.chain.checkpoint import recipe_for
from farfield.tagger import model_file
from farfield.training.recipe import Recipe, TrainingJob
from farfield.training.stacking import Stacking

log = logging.getLogger("farfield")

# With the options, the margin and the second stage, these decide what is optimised. Constraints
# have no optimiser's state, so they are always today's.
_FIELDS = (
    "tokeniser",
    "templates",
    "lexicons",
    "min_count",
    "scheme",
    "folds",
    "group_by",
    "finish",
)
_FREE_OPTIONS = ("max_iterations", "threads")


def recipe_to_resume(
    recipe: Recipe, costs: tuple[float, float], job: TrainingJob
) -> tuple[Recipe, tuple[float, float], TrainingJob]:
    """Return the recipe of one level, its margin and its job, as they were for the checkpoint.

    If the user now asks for something else, they stay as they are, and the trainer will refuse
    the checkpoint unless it still fits.
    """
    if job.checkpoint is None or recipe.kind == "hmm" or (job.start and job.start.model.pretrained):
        return recipe, costs, job
    today = cache(lambda: _saved(recipe, costs, job))
    if (data := recipe_for(job.checkpoint, today)) is None or data == today():
        return recipe, costs, job
    saved: dict[str, Any] = model_file.loads(data, str(job.checkpoint))
    if saved["asked"] != job.asked:
        return recipe, costs, job
    log.warning(
        "%s goes on with the recipe that it was begun with, which has changed since. "
        "To train by the new one, delete it and the files beside it.",
        job.checkpoint,
    )
    options = Options(**saved["options"], **{k: vars(recipe.options)[k] for k in _FREE_OPTIONS})
    begun = replace(recipe, options=options, **saved["recipe"])
    return begun, saved["costs"], replace(job, start=saved.get("start", job.start))


def _saved(recipe: Recipe, costs: tuple[float, float], job: TrainingJob) -> bytes:
    fields = {name: vars(recipe)[name] for name in _FIELDS}
    if isinstance(recipe.stacking, Stacking | None):
        fields["stacking"] = recipe.stacking
    options = {k: v for k, v in vars(recipe.options).items() if k not in _FREE_OPTIONS}
    saved: dict[str, Any] = {"recipe": fields, "options": options, "costs": costs}
    saved["asked"] = job.asked
    if job.start and job.start_is_bundled:
        # The next version may bundle another.
        saved["start"] = replace(job.start, inner={})
    return model_file.dumps(saved)
