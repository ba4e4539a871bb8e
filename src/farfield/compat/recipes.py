"""The recipes of versions 0.1 and 0.2, whose checkpoints do not hold the recipe themselves.

recipes.json has, for each version and task, the fields that a checkpoint depends on. The word
tables that it names must stay as they are, or be copied here.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from typing import Any

from farfield.compat.references import released_words
from farfield.models.chain import Options
from farfield.tasks.entities import bundled_lexicons
from farfield.tasks.references.word_table import NAME
from farfield.training.recipe import Recipe
from farfield.training.stacking import Stacking

# Version 0.2 trained an entity CRF with this margin or with none, by how English its words were.
_MARGIN = 2.0, 4.0


def released_recipes(today: Recipe) -> Iterator[Recipe]:
    """Yield a task's recipe as each version had it, the latest first."""
    versions = json.loads((files("farfield.compat") / "recipes.json").read_text("utf-8"))
    for name, saved in versions.items():
        if name.split()[1] == today.task:
            lexicons = bundled_lexicons(saved["words"]) if saved["words"] else {}
            if name == "0.2 references":
                lexicons = {NAME: released_words()}
            recipe = _with(today, saved | saved.get(today.kind, {}))
            recipe = replace(recipe, lexicons=lexicons, costs=None)
            yield _cascade(recipe, saved) if "entries" in saved else recipe
            if name == "0.2 entities":
                yield replace(recipe, costs=lambda documents: _MARGIN)


def _with(recipe: Recipe, saved: dict[str, Any]) -> Recipe:
    own: dict[str, Any] = {name: saved[name] for name in saved.keys() & vars(recipe).keys()}
    own |= {name: tuple(value) for name, value in own.items() if isinstance(value, list)}
    if own.get("stacking"):
        own["stacking"] = Stacking(**own["stacking"])
    own["options"] = Options(**saved["options"])
    return replace(recipe, adapting_templates=(), **own)


def _cascade(sections: Recipe, saved: dict[str, Any]) -> Recipe:
    def entries(section: str) -> Recipe:
        assert sections.inner is not None
        today = sections.inner(section)
        assert today.inner is not None
        own = saved["fields"] | (saved["contact"] if section == "contact" else {})
        fields = _with(today.inner("entry"), own)
        return replace(_with(today, saved["entries"]), inner=lambda entry: fields)

    return replace(sections, inner=entries)
