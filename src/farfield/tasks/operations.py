"""Training and loading by the names of tasks and models."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from farfield.constraints.base import Constraint
from farfield.constraints.reentry import FittedReentry
from farfield.core.document import Document
from farfield.decoding.decode import as_constraints
from farfield.errors import FarfieldError, check_count, check_number, unknown
from farfield.features.lexicons import lexicon
from farfield.models.chain import Pool
from farfield.models.transformer import Transformer
from farfield.tagger import model_file
from farfield.tagger.gold import report_unlabelled
from farfield.tagger.recipe import Recipe
from farfield.tagger.stacking import Stacking
from farfield.tagger.tagger import Tagger
from farfield.tagger.training import WEIGHT, Progress, Run, follow
from farfield.tasks.catalogue import TASKS
from farfield.tasks.pretrained import pretrained_tagger

BUNDLED = ("entities", "references", "resume")


def load(model: str | os.PathLike[str], *, device: str | None = None) -> Tagger:
    """A model file, a bundled model's name, or `hf:NAME`, for which `device` can be chosen."""
    if isinstance(model, str) and model.startswith("hf:"):
        return pretrained_tagger(model.removeprefix("hf:"), device)
    if isinstance(model, str) and model in BUNDLED:
        return _bundled(model)
    try:
        data = Path(model).read_bytes()
    except OSError as error:
        raise FarfieldError(
            f"cannot open the model {model}: {error.strerror}. "
            f"Give a model file, hf:NAME, or one of {', '.join(BUNDLED)}."
        ) from error
    tagger = _tagger_in(data, str(model))
    if isinstance(tagger.model, Transformer):
        return replace(tagger, model=tagger.model.on(device))
    return tagger


@cache
def _bundled(name: str) -> Tagger:
    return _tagger_in((files("farfield") / "bundled" / f"{name}.ff").read_bytes(), name)


def _tagger_in(data: bytes, origin: str) -> Tagger:
    if not isinstance(tagger := model_file.loads(data, origin), Tagger):
        raise FarfieldError(f"{origin} holds no tagger.")
    return tagger


def train(
    documents: Iterable[Document],
    task: str | None = None,
    *,
    kind: str = "crf",
    weights: Iterable[float] | None = None,
    dev: Iterable[Document] = (),
    unlabelled: Iterable[Document] = (),
    start: Tagger | str | os.PathLike[str] | None = None,
    templates: Sequence[str] | None = None,
    extra_templates: Sequence[str] = (),
    lexicons: Mapping[str, Mapping[str, str] | Iterable[str]] | None = None,
    constraints: Iterable[Constraint] = (),
    fit: Iterable[Constraint | FittedReentry] = (),
    task_constraints: bool = True,
    stacking: Stacking | None = None,
    group_by: str | None = None,
    c1: float | None = None,
    c2: float | None = None,
    iterations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    _pool: Pool | None = None,
) -> Tagger:
    """Train a tagger by a task's recipe. docs/api.md describes each argument."""
    check_count("seed", seed, 0)
    base = start if start is None or isinstance(start, Tagger) else load(start)
    recipe = _recipe(task or (base.task if base else "generic"), kind)
    if base and not isinstance(base.model, Transformer):
        if templates is not None or extra_templates or lexicons:
            raise FarfieldError("an adapted model keeps its templates. Train a new one instead.")
        if stacking is not None:
            raise FarfieldError("an adapted model keeps its second stage. Train a new one instead.")
        recipe = replace(recipe, constraints=(), fitted=(), second_stage=None)
    if not task_constraints:
        recipe = replace(recipe, constraints=(), fitted=())
    if stacking is not None and not isinstance(stacking, Stacking):
        raise FarfieldError(f"stacking must be a farfield.Stacking, not {stacking!r:.60}.")
    if isinstance(templates, str) or isinstance(extra_templates, str):
        raise FarfieldError("templates are given as a list of strings, not as one string.")
    given = {name: lexicon(name, entries) for name, entries in (lexicons or {}).items()}
    chosen = recipe.templates if templates is None else templates
    settings: dict[str, Any] = {
        "c1": c1,
        "c2": c2,
        "max_iterations": iterations,
        "threads": threads,
    }
    recipe = replace(
        recipe,
        templates=(*chosen, *extra_templates, *given),
        lexicons={**recipe.lexicons, **given},
        options=replace(recipe.options, **{k: v for k, v in settings.items() if v is not None}),
        constraints=(*recipe.constraints, *as_constraints(constraints)),
        fitted=(*recipe.fitted, *as_constraints(fit, to_fit=True)),
        second_stage=stacking.over(recipe.second_stage) if stacking else recipe.second_stage,
        group_by=group_by,
    )
    run = Run(
        dev=_documents(dev, "dev"),
        unlabelled=_documents(unlabelled, "unlabelled"),
        start=base,
        seed=seed,
        progress=progress,
        checkpoint=None if checkpoint is None else Path(checkpoint),
        pool=_pool,
    )
    if run.unlabelled and kind != "hmm":
        raise FarfieldError("only an HMM learns from unlabelled text. Pass kind='hmm'.")
    lessons = _documents(documents, "documents")
    report_unlabelled(lessons)
    return follow(recipe, lessons if weights is None else _weighted(lessons, list(weights)), run)


def _weighted(documents: list[Document], weights: list[float]) -> list[Document]:
    if len(weights) != len(documents):
        raise FarfieldError(f"there are {len(documents)} documents but {len(weights)} weights.")
    for weight in weights:
        check_number("a weight", weight)
    pairs = zip(documents, weights, strict=True)
    return [replace(d, meta={**d.meta, WEIGHT: float(weight)}) for d, weight in pairs]


def _recipe(task: str, kind: str) -> Recipe:
    if task not in TASKS:
        raise unknown("task", task, TASKS)
    return TASKS[task](kind)


def _documents(documents: Iterable[Document], name: str) -> list[Document]:
    found = list(documents) if isinstance(documents, Iterable) else [documents]
    if not all(isinstance(document, Document) for document in found):
        raise FarfieldError(f"{name} must be Documents. For a file, pass farfield.read(path).")
    return found
