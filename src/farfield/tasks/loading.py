"""Opening a model by its file, by its bundled name or by its name on the Hugging Face Hub."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from farfield.core.registry import UnregisteredError
from farfield.errors import FarfieldError, warn_unused
from farfield.pipeline.pipeline import Model, Pipeline, as_pipeline
from farfield.pipeline.stage import StagesOf
from farfield.pipeline.tagging import Tagging
from farfield.tagger import model_file
from farfield.tagger.tagger import Tagger
from farfield.tasks import reading  # noqa: F401
from farfield.tasks.built_in import import_components, import_task, import_tasks
from farfield.training.recipe import Recipe

BUNDLED = (
    "entities",
    "entities-large",
    "finder",
    "lists",
    "notes",
    "paper",
    "references",
    "resume",
)
# The bundled models that have several stages.
PIPELINES = ("references", "resume")
# A model, or anything that `load` takes.
Named = Model | str | os.PathLike[str]
_OPENED: dict[str, Model] = {}


def load(model: str | os.PathLike[str], *, device: str | None = None) -> Model:
    """Open a model.

    Args:
        model: A model file; a bundled model's name, such as "entities", "references" or "resume";
            or "hf:NAME" for a token classifier on the Hugging Face Hub or in a folder.
        device: The torch device for a transformer, by default an accelerator if there is one.

    >>> ff.load("entities").labels
    ('LOC', 'ORG', 'PER')
    """
    if isinstance(model, str) and model.startswith("hf:"):
        from farfield.tasks.pretrained import pretrained_tagger

        return pretrained_tagger(model.removeprefix("hf:"), device)
    if isinstance(model, str) and model in BUNDLED:
        return _on(bundled(model), device)
    try:
        data = Path(model).read_bytes()
    except OSError as error:
        raise FarfieldError(
            f"cannot open the model {model}: {error.strerror}. "
            f"Give a model file, hf:NAME, or one of {', '.join(BUNDLED)}."
        ) from error
    return _on(_model_in(data, str(model)), device)


def as_model(model: Named) -> Model:
    return model if isinstance(model, Tagger | Pipeline) else load(model)


def pipeline_for(task: str, model: Named) -> Pipeline:
    """Return a model with all the stages of a task, and refuse one that is for another."""
    if (found := as_model(model)).task != task:
        raise FarfieldError(
            f"this model was trained for the {found.task} task. Use one trained for {task}."
        )
    return completed(found)


def _on(model: Model, device: str | None) -> Model:
    if device is None:
        return model
    stages = as_pipeline(model).stages
    if any(isinstance(stage, Tagging) and stage.model.model.pretrained for stage in stages):
        return model.on(device)
    warn_unused("device", "only a model around an hf: transformer runs on one")
    return model


def bundled(name: str) -> Model:
    """The tagger in farfield/bundled/NAME.ff, which is read only once."""
    if name not in _OPENED:
        data = (files("farfield") / "bundled" / f"{name}.ff").read_bytes()
        _OPENED.setdefault(name, _model_in(data, name))
    return _OPENED[name]


def completed(model: Model) -> Pipeline:
    """Return a model as a pipeline. A lone tagger is given the other stages of its task, if any."""
    if isinstance(model, Pipeline) or model.task not in PIPELINES:
        return as_pipeline(model)
    whole = as_pipeline(bundled(model.task))
    if model.task == "resume" and model.tokeniser != whole.tagger.tokeniser:
        import_released_names()
        whole = replace(whole, reader="resume-as-typed@1")
    return whole.with_tagger(whole.main_stage.name, model)


def bundled_name(tagger: Model) -> str | None:
    return next((name for name in BUNDLED if _OPENED.get(name) is tagger), None)


def opened(data: bytes, origin: str, code: Sequence[Any] = ()) -> Any:
    """What a model file of any release holds. `origin` and `code` are as for `model_file.loads`."""
    try:
        return model_file.loads(data, origin, code, import_task, import_components)
    except UnregisteredError:
        import_released_names()
        return model_file.loads(data, origin, code)


def migrated_review(record: Mapping[str, Any]) -> dict[str, Any]:
    """Return a line of a corrections file that has no format version, in format 1."""
    from farfield.compat.corrections import migrated

    return migrated(record)


def import_released_names() -> None:
    """Register all that a model of any release can name."""
    import_tasks()
    import_components()
    import farfield.compat.names  # noqa: F401


def released_recipes(today: Recipe) -> Iterator[Recipe]:
    """A task's recipes in the releases whose checkpoints do not hold them."""
    from farfield.compat import recipes

    return recipes.released_recipes(today)


def _model_in(data: bytes, origin: str) -> Model:
    if not isinstance(model := opened(data, origin), Tagger | Pipeline):
        raise FarfieldError(f"{origin} holds no tagger.")
    return _with_named_taggers(model) if isinstance(model, Pipeline) else model


def _with_named_taggers(pipeline: Pipeline) -> Pipeline:
    """A bundled pipeline only names the taggers and pipelines that are bundled themselves too."""
    if isinstance(first := pipeline.stages[0], StagesOf) and first.name in PIPELINES:
        named = as_pipeline(bundled(first.name))
        pipeline = replace(pipeline, stages=[*named.stages, *pipeline.stages[1:]])
    for stage in pipeline.stages:
        if isinstance(stage, Tagging) and isinstance(name := stage.tagger, str) and name in BUNDLED:
            pipeline = pipeline.with_tagger(stage.name, as_pipeline(bundled(name)).tagger)
    return pipeline
