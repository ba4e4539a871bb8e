"""The chance that a whole item is right, and which of its variables are in doubt."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from farfield._kernels.arrays import Floats
from farfield.tasks.references.items.fields import Fields
from farfield.tasks.references.items.item import Item

_VARIABLES = {
    **{label: label for label in ("author", "editor", "title", "volume", "issue", "publisher")},
    **dict.fromkeys(("journal", "booktitle"), "container-title"),
    "institution": "publisher",
    "date": "issued",
    "pages": "page",
}
_USUAL_TYPES = ("article-journal", "paper-conference", "book", "chapter", "thesis", "article")
_CONTAINED = ("article-journal", "paper-conference", "chapter")
EVIDENCE = (
    *("bias", "fields", "weakest field", "minor fields", "names", "type", "rare type"),
    *("no title", "no names", "no date", "no container", "repeated fields", "unread letters"),
    *("minor letters", "length", "the list's fields"),
)
# A variable is named as doubtful when it is less likely than this to be right.
DOUBT = 0.9


@lru_cache(256)
def _variable(label: str) -> str | None:
    return _VARIABLES.get(label.partition("/")[0])


def variable_chances(fields: Fields, type_chance: float) -> dict[str, float]:
    """How sure the models are of each judged variable, each taken by itself."""
    chances = {"type": type_chance}
    for span in chain(*fields.spans.values(), fields.parts):
        if variable := _variable(span.label):
            least, sure = chances.get(variable, 1.0), span.confidence
            chances[variable] = least if sure is None or sure > least else sure
    return chances


def evidence(fields: Sequence[Fields], items: Sequence[Item], types: Sequence[float]) -> Floats:
    """For each item of a list, the values of EVIDENCE."""
    table = np.array(list(map(_evidence, fields, items, types))).reshape(-1, len(EVIDENCE) - 1)
    table[:, 1:6] = _log_odds(table[:, 1:6])
    usual = np.full((len(table), 1), table[:, 1].mean() if len(table) else 0.0)
    return np.hstack([table, usual])


def _log_odds(chances: Floats) -> Floats:
    return np.asarray(np.log((chances + 0.01) / (1.003 - chances)))


def _evidence(fields: Fields, item: Item, type_chance: float) -> list[float]:
    judged, minor, minor_letters, repeated = [1.0], 1.0, 0, 0
    for label, spans in fields.spans.items():
        if label in _VARIABLES:
            for span in spans:
                judged.append(span.confidence or 0.0)
            repeated += label != "date" and len(spans) > 1
        else:
            for span in spans:
                minor = min(minor, span.confidence or 0.0)
                if label != "location":
                    minor_letters += len(span.text)
    return [
        1.0,
        math.prod(judged),
        min(judged),
        minor,
        min([part.confidence or 0.0 for part in fields.parts], default=1.0),
        type_chance,
        item["type"] not in _USUAL_TYPES,
        "title" not in item and "page" not in item,
        "author" not in item and "editor" not in item,
        "issued" not in item,
        item["type"] in _CONTAINED and "container-title" not in item,
        repeated,
        math.log1p(fields.unread / 10),
        math.log1p(minor_letters / 10),
        math.log1p(len(fields.text) / 100),
    ]


def doubtful(chances: dict[str, float], whole: float) -> list[str]:
    """The variables to check, least sure first. A doubtful item names at least one."""
    ranked = sorted(chances, key=chances.__getitem__)
    return [name for name in ranked if chances[name] < DOUBT] or ranked[: whole < DOUBT]
