"""The arguments of `train` that say how to train. A tagger stores them, to be trained again."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from farfield.constraints.base import Constraint
from farfield.errors import FarfieldError, check_count
from farfield.features.lexicons import Lexicon
from farfield.features.tokenisers.choosing import full_name
from farfield.models.chain import Options
from farfield.tagger.tagger import Tagger
from farfield.training.recipe import Recipe, task_recipe
from farfield.training.stacking import Stacking

_ASKED = ("task", "kind", "templates", "extra_templates", "group_by", "c1", "c2", "tokeniser")


@dataclass(frozen=True)
class Settings:
    """The fields are those of `train`. `start` is a bundled model's name, or the model itself.

    `plan` is the task's recipe as data, since only one program knows a task of the user's own.
    """

    task: str
    kind: str = "crf"
    start: Tagger | str | None = None
    templates: Sequence[str] | None = None
    extra_templates: Sequence[str] = ()
    lexicons: Mapping[str, Lexicon] = field(default_factory=dict)
    constraints: Sequence[Constraint] = ()
    fit: Sequence[Constraint] = ()
    task_constraints: bool = True
    stacking: Stacking | None = None
    group_by: str | None = None
    c1: float | None = None
    c2: float | None = None
    iterations: int | None = None
    tokeniser: str | None = None
    encoder: str | None = None
    epochs: int | None = None
    plan: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        if self.stacking is not None and not isinstance(self.stacking, Stacking):
            raise FarfieldError(f"stacking must be a farfield.Stacking, not {self.stacking!r:.60}.")
        if isinstance(self.templates, str) or isinstance(self.extra_templates, str):
            raise FarfieldError("templates are given as a list of strings, not as one string.")
        if self.epochs is not None:
            check_count("epochs", self.epochs)

    def recipe(self, start: Tagger | None) -> Recipe:
        """The task's recipe with these changes. `start` is `self.start`, loaded."""
        if self.plan:
            return self.applied(Recipe(**self.plan), start, None)
        default = "generic" if start else None
        return self.applied(task_recipe(self.task, self.kind, default), start, None)

    def applied(self, recipe: Recipe, start: Tagger | None, threads: int | None) -> Recipe:
        if start and not start.model.pretrained:
            if self.templates is not None or self.extra_templates or self.lexicons:
                raise FarfieldError(
                    "an adapted model keeps its templates. Train a new one instead."
                )
            if self.stacking is not None:
                raise FarfieldError(
                    "an adapted model keeps its second stage. Train a new one instead."
                )
            recipe = recipe.for_adapting()
        if self.tokeniser is not None:
            name = full_name(self.tokeniser)
            if start and start.tokeniser != name:
                raise FarfieldError(f"an adapted model keeps its tokeniser, {start.tokeniser}.")
            recipe = replace(recipe, tokeniser=name, tokenisers=(name,))
        if not self.task_constraints:
            recipe = replace(recipe, constraints=(), fitted=())
        if self.stacking:
            recipe = replace(recipe, stacking=self.stacking.over(recipe.stacking))
        if self.templates is not None:
            # A margin that suits the task's own features may not suit others.
            recipe = replace(recipe, templates=tuple(self.templates), costs=None)
        added = [each for name, found in self.lexicons.items() for each in found.templates(name)]
        return replace(
            recipe,
            templates=(*recipe.templates, *self.extra_templates, *added),
            lexicons={**recipe.lexicons, **self.lexicons},
            options=self.options(recipe.options, threads),
            constraints=(*recipe.constraints, *self.constraints),
            fitted=(*recipe.fitted, *self.fit),
            group_by=self.group_by,
            encoder=self.encoder,
            epochs=self.epochs,
        )

    def options(self, default: Options, threads: int | None) -> Options:
        given: dict[str, Any] = {"c1": self.c1, "c2": self.c2, "max_iterations": self.iterations}
        given["threads"] = threads
        return replace(default, **{key: x for key, x in given.items() if x is not None})

    def digest(self) -> str:
        """Equal for calls that ask for the same training, whatever the version."""
        asked = {name: value for name in _ASKED if (value := vars(self)[name]) or value == 0}
        if isinstance(self.start, str):
            asked["start"] = self.start
        if self.stacking:
            asked["stacking"] = self.stacking.given()
        asked["lexicons"] = {name: _content(each) for name, each in self.lexicons.items()}
        return hashlib.sha256(json.dumps(asked, sort_keys=True, default=str).encode()).hexdigest()

    def stored(self) -> dict[str, Any]:
        """What `Tagger.training` holds. The lexicons are in the model, so it only names them."""
        stored = {**vars(self), "lexicons": tuple(self.lexicons)}
        if self.encoder and (folder := Path(self.encoder).expanduser()).is_dir():
            # A model file may be shared, so it does not say where the folder was.
            stored["encoder"] = f"./{folder.resolve().name}"
        return stored


def _content(lexicon: Any) -> str:
    def plain(value: Any) -> Any:
        return value.tolist() if isinstance(value, np.ndarray) else dict(value)

    return json.dumps([vars(lexicon)[each.name] for each in fields(lexicon)], default=plain)


def settings_of(tagger: Tagger) -> Settings | None:
    """How a tagger was trained, if it says."""
    if tagger.training is None:
        return None
    encoder = tagger.model.features()
    used = encoder.lexicons if encoder else {}
    lexicons = {name: used[name] for name in tagger.training["lexicons"] if name in used}
    return Settings(**{**tagger.training, "lexicons": lexicons})
