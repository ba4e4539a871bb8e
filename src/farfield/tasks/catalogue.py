"""The tasks by name. Importing this registers every built-in name that a model file may hold."""

from collections.abc import Callable

import farfield.tagger.training  # noqa: F401
from farfield.tagger.recipe import Recipe
from farfield.tasks import entities, generic
from farfield.tasks.references import recipe as references
from farfield.tasks.resume import recipe as resume

# Each takes the kind of model: crf, hmm or memm.
TASKS: dict[str, Callable[[str], Recipe]] = {
    "entities": entities.recipe,
    "generic": generic.recipe,
    "references": references.recipe,
    "resume": resume.recipe,
}
