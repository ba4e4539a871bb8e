"""The registered names that only models of earlier releases use."""

from functools import cache, partial
from importlib.resources import files

from farfield.tagger import model_file
from farfield.tagger.tagger import FINISHERS
from farfield.tasks.references.context import read, register_views
from farfield.tasks.references.cues import RELEASED_CUES, RELEASED_SIGNS, Cues
from farfield.tasks.references.registries import FUNCTIONS, VIEWS
from farfield.tasks.references.vocabulary import released_form, released_kind
from farfield.tasks.references.word_table import WordTable

FUNCTIONS.add("reference-form@1", released_form)
FUNCTIONS.add("reference-kind@1", released_kind)
register_views(1, partial(read, kind=released_kind))
FINISHERS.add("reference-cores@1", Cues(RELEASED_CUES, RELEASED_SIGNS).trimmed)


@cache
def released_words() -> WordTable:
    """The table that models of version 0.2 read, but do not hold. It never changes."""
    data = (files("farfield.compat") / "reference-words.ff").read_bytes()
    table: WordTable = model_file.loads(data, "the word table of version 0.2")
    return table


for _name, _view in released_words().views.items():
    VIEWS.add(_name, _view)
