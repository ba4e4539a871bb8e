"""The registered names that only models of earlier releases use."""

import json
from functools import cache, partial
from importlib.resources import files

from farfield.core.document import Tokens
from farfield.features.tokenisers import TOKENISERS
from farfield.tagger import model_file
from farfield.tagger.tagger import FINISHERS
from farfield.tasks.references.context import read, register_view, register_views
from farfield.tasks.references.cues import Cues
from farfield.tasks.references.features import clause_word, reading_of
from farfield.tasks.references.finding.segments import cuts, segments_of
from farfield.tasks.references.registries import FUNCTIONS, VIEWS
from farfield.tasks.references.tokens import cut_at_scripts
from farfield.tasks.references.vocabulary import form, kinds_from, western_form
from farfield.tasks.references.word_table import WordTable

# For each version: the words of each kind, and the cues.
_SAVED = json.loads((files("farfield.compat") / "references.json").read_text("utf-8"))

TOKENISERS.add("reference-pieces@1", cut_at_scripts)
FUNCTIONS.add("reference-form@1", western_form)
for _version, _form, _read in (1, western_form, read), (2, form, reading_of):
    _saved = _SAVED[str(_version)]
    _kind = kinds_from(_saved["words"], _saved["capitals"], _form)
    FUNCTIONS.add(f"reference-kind@{_version}", _kind)
    FINISHERS.add(f"reference-cores@{_version}", Cues(**_saved["cues"]).trimmed)
    register_views(_version, _reader := partial(_read, kind=_kind))
register_view("clause-first@1", partial(clause_word, last=False, kind=_kind), _reader)
register_view("clause-last@1", partial(clause_word, last=True, kind=_kind), _reader)


@TOKENISERS("line-segments@1")
def _without_groups(text: str) -> Tokens:
    return segments_of(text, [at for at, why in cuts(text).items() if why != "group"])


@cache
def released_words() -> WordTable:
    """The table that models of version 0.2 read, but do not hold. It never changes."""
    data = (files("farfield.compat") / "reference-words.ff").read_bytes()
    table: WordTable = model_file.loads(data, "the word table of version 0.2")
    return table


for _name, _view in released_words().views.items():
    VIEWS.add(_name, _view)
