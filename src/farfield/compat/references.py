"""The registered names that only models of earlier releases use."""

from functools import partial

from farfield.tagger.tagger import FINISHERS
from farfield.tasks.references.context import read, register_views
from farfield.tasks.references.cues import RELEASED_CUES, RELEASED_SIGNS, Cues
from farfield.tasks.references.registries import FUNCTIONS
from farfield.tasks.references.vocabulary import released_form, released_kind

FUNCTIONS.add("reference-form@1", released_form)
FUNCTIONS.add("reference-kind@1", released_kind)
register_views(1, partial(read, kind=released_kind))
FINISHERS.add("reference-cores@1", Cues(RELEASED_CUES, RELEASED_SIGNS).trimmed)
