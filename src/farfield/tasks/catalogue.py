"""The tasks by name. Importing this registers every built-in name that a model file may hold."""

from collections.abc import Callable

import farfield.tagger.stacking
import farfield.tagger.training
import farfield.tasks.references.corpora  # noqa: F401
from farfield.tagger.recipe import Recipe
from farfield.tasks import (
    entities,
    generic,
    pretrained,  # noqa: F401
)
from farfield.tasks.references import recipe as references
from farfield.tasks.resume import recipe as resume
from farfield.tasks.seminars import recipe as seminars

# Each takes the kind of model: crf, hmm or memm.
TASKS: dict[str, Callable[[str], Recipe]] = {
    "entities": entities.recipe,
    "generic": generic.recipe,
    "references": references.recipe,
    "resume": resume.recipe,
    "seminars": seminars.recipe,
}
