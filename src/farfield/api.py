"""The public calls that train: from a user's arguments to a recipe and a job."""

import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from farfield.constraints.base import Constraint, as_constraints
from farfield.constraints.rules_file import Rules, parse_rules
from farfield.core.document import Document
from farfield.decoding.plan import Decoder
from farfield.errors import FarfieldError, check_count, check_number, warn_unused
from farfield.features.lexicons import Entries, lexicon
from farfield.formats.files import read_text
from farfield.formats.value_sheets import typed_values
from farfield.models.chain import Pool
from farfield.models.chain.checkpoint import OtherTrainingError
from farfield.pipeline import teaching
from farfield.pipeline.evaluating import AllStages, are_whole, where_known
from farfield.pipeline.pipeline import Model, as_pipeline
from farfield.pipeline.teaching import Taught
from farfield.pipeline.trainer import Training, before_training
from farfield.pipeline.training import check_takes_values, is_correction, is_excerpt, prepared
from farfield.tagger.evaluating import Evaluation, as_tagged, labelled
from farfield.tagger.tagger import Tagger
from farfield.tasks.built_in import import_tasks
from farfield.tasks.loading import (
    PIPELINES,
    Named,
    as_model,
    bundled,
    bundled_name,
    completed,
    import_released_names,
    released_recipes,
)
from farfield.training import recipe as recipes
from farfield.training.cross_validation import cross_validated, inferred_recipe, trained_on_fold
from farfield.training.fitting import WEIGHT
from farfield.training.gold import report_unlabelled
from farfield.training.recipe import Progress, Recipe, Task, TrainingJob, task_plan
from farfield.training.settings import Settings, settings_of
from farfield.training.stacking import Stacking
from farfield.training.unused import unused_arguments

log = logging.getLogger("farfield")


def train(
    documents: Iterable[Document],
    task: str | None = None,
    *,
    kind: str = "crf",
    weights: Iterable[float] | None = None,
    dev: Iterable[Document] = (),
    unlabelled: Iterable[Document] = (),
    start: Named | None = None,
    stage: str | None = None,
    encoder: str | os.PathLike[str] | None = None,
    epochs: int | None = None,
    device: str | None = None,
    tokeniser: str | None = None,
    templates: Sequence[str] | None = None,
    extra_templates: Sequence[str] = (),
    lexicons: Mapping[str, Entries] | None = None,
    constraints: Iterable[Constraint] = (),
    fit: Iterable[Constraint] = (),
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
) -> Model:
    """Train a tagger on labelled documents, by a task's recipe.

    Args:
        documents: Documents with their right spans or typed values. For a file, pass `read(path)`.
        task: "generic", "entities", "lists", "records", "references", "resume", "seminars" or a
            registered name. By default that of `start`, else "records" for a sheet, else "generic".
        kind: The local model: "crf", "hmm" or "memm".
        weights: A weight for each document in the CRF's loss.
        dev: Labelled documents to stop early on.
        unlabelled: Documents for an HMM's Baum-Welch.
        start: A model, or anything that `load` takes, to adapt. It is tested on held-out
            documents, and if adapting makes it worse, it is returned as it is, with a warning.
        stage: The only stage of a pipeline to adapt. By default, each that the documents label.
        encoder: The name on the Hugging Face Hub, or the folder, of an encoder such as
            "sentence-transformers/all-MiniLM-L6-v2". It is fine-tuned, and its scores are summed
            with the local model's. It needs the extra `transformers`.
        epochs: How often the encoder reads the documents. By default, by how many there are.
        device: The torch device that the encoder is trained on, by default a GPU if there is one.
        tokeniser: The name of a tokeniser. By default, the one that best fits the data.
        templates: Feature templates to use in place of the task's.
        extra_templates: Feature templates to add.
        lexicons: By name, a list of phrases or a dict from words to classes, each a new feature.
        constraints: Constraints to add as they are.
        fit: Constraints to add, with strengths fitted on held-out predictions.
        task_constraints: Whether to have the task's own constraints.
        stacking: The second stage, in place of the task's.
        group_by: The `meta` key by which neighbouring documents share a style.
        c1: The L1 penalty, by default the task's.
        c2: The L2 penalty, by default the task's.
        iterations: The most iterations for each model, by default the task's.
        seed: The seed of the held-out folds.
        threads: By default FARFIELD_THREADS, or one a core. Only an encoder depends on it.
        progress: Called with a stage's name, its iteration, its most iterations and the loss.
        checkpoint: A file to keep progress in, and to resume from.

    >>> ff.train([ff.Document("Ship it to Hull", [ff.Span(11, 15, "town")])])
    <Tagger for generic: town>
    """
    check_count("seed", seed, 0)
    import_tasks()
    base = None if start is None else as_model(start)
    if base and device and as_pipeline(base).tagger.model.pretrained:
        base = base.on(device)
    examples = _documents(documents, "documents")
    with_spans = [document for document in examples if not typed_values(document)]
    suited = "generic" if len(with_spans) == len(examples) else "records"
    settings = Settings(
        task=task or (base.task if base else suited),
        kind=kind,
        start=_origin(base),
        templates=templates if templates is None or isinstance(templates, str) else [*templates],
        extra_templates=extra_templates if isinstance(extra_templates, str) else [*extra_templates],
        lexicons={name: lexicon(name, entries) for name, entries in (lexicons or {}).items()},
        constraints=as_constraints(constraints),
        fit=as_constraints(fit, to_fit=True),
        task_constraints=task_constraints,
        stacking=stacking,
        group_by=group_by,
        c1=c1,
        c2=c2,
        iterations=iterations,
        tokeniser=tokeniser,
        encoder=None if encoder is None else os.fspath(encoder),
        epochs=epochs,
    )
    job = TrainingJob(
        dev=_documents(dev, "dev"),
        unlabelled=_documents(unlabelled, "unlabelled"),
        seed=seed,
        progress=progress,
        checkpoint=None if checkpoint is None else Path(checkpoint),
        pool=_pool,
        device=device,
    )
    if job.checkpoint and job.checkpoint.exists():
        import_released_names()
    if job.unlabelled and kind != "hmm":
        raise FarfieldError("only an HMM learns from unlabelled text. Pass kind='hmm'.")
    training = Training(settings, job, threads, stage)
    report_unlabelled(with_spans)
    main = as_pipeline(base).tagger if base else None
    for unused in unused_arguments(settings, job, main, examples):
        warn_unused(*unused)
    if weights is not None:
        examples = _weighted(examples, list(weights))
    if base is not None and as_pipeline(base).tagger.model.pretrained:
        return training.trained(base, examples)
    if base is None:
        return _resumed(training, partial(_first_model, documents=examples))
    taught = _taught(training, base, examples)
    log.log(logging.WARNING if taught.kept else logging.INFO, "%s", taught)
    assert taught.model is not None
    return base.with_constraints(settings.constraints) if taught.kept else taught.model


def teach(
    model: Named | None,
    documents: Iterable[Document],
    *,
    progress: Progress | None = None,
) -> Taught:
    """Adapt a model to corrected documents, as `train(start=model)` does, and report on the test.

    The result has the `model` to use, the number of corrections that were `held_out`, and how many
    of them were `wrong_before` and `wrong_after`. If the new model did worse, `kept` is true and
    `model` is the old one. Printed, the result says all that.

    Args:
        model: A model, or anything that `load` takes. With None, a first model is trained.
        documents: Corrected documents, such as those of a corrections file.
        progress: As for `train`.

    >>> orders = list(ff.read("examples/orders.jsonl"))
    >>> print(ff.teach(ff.train(orders[:4]), orders[4:]))
    Of ... held-out corrections, ... were wrong before teaching and ... after.
    """
    import_tasks()
    base = None if model is None else as_model(model)
    settings = Settings(base.task if base else "generic", start=_origin(base))
    training = Training(settings, TrainingJob(progress=progress))
    return _taught(training, base, _documents(documents, "documents"))


def _origin(start: Model | None) -> Tagger | str | None:
    """How an adapted model remembers what it was adapted from, for `cross_validate`."""
    if start is None:
        return None
    return bundled_name(start) or replace(as_pipeline(start).tagger, training=None)


def _resumed(training: Training, train: Callable[[Training], Model]) -> Model:
    """A checkpoint that holds no recipe, and does not fit today's, may fit an earlier version's."""
    settings = training.settings
    try:
        return train(training)
    except OtherTrainingError as error:
        today = task_plan(settings.task, settings.kind, "generic")
        for recipe in released_recipes(today) if isinstance(today, Recipe) else ():
            with suppress(OtherTrainingError):
                return train(replace(training, earlier_recipe=recipe))
        if isinstance(settings.start, str):
            raise FarfieldError(
                f"{error} If version 0.1 or 0.2 wrote it, start from that version's file "
                f"bundled/{settings.start}.ff instead, and it will resume."
            ) from error
        raise


def _first_model(training: Training, documents: list[Document]) -> Model:
    """A recipe for the main stage of a bundled pipeline gets the other stages as they are."""
    plan = training.earlier_recipe or task_plan(training.settings.task, training.settings.kind)
    if not isinstance(plan, Recipe) or plan.task not in PIPELINES:
        return training.trained(plan, documents)
    whole = as_pipeline(bundled(plan.task))
    found = [prepared(whole, document) for document in documents]
    if all(map(is_excerpt, found)):
        return completed(training.trained(plan, documents))
    return training.trained(whole.with_stage(replace(whole.main_stage, tagger=plan)), found)


def _taught(training: Training, start: Model | None, documents: list[Document]) -> Taught:
    if start is not None:
        whole = completed(start)
        found = [prepared(whole, document, training.stage) for document in documents]
        # A lone tagger stays one, unless the documents teach the other stages of its task too.
        if start is whole or training.stage or any(is_correction(whole, d) for d in found):
            start, documents = whole, found
    job = replace(training.job, checkpoint=None, level="test/")

    def train(some: Sequence[Document], as_test: bool) -> Model:
        own = replace(training, job=job) if as_test else training
        return _resumed(own, lambda each: each.trained(start or task_plan("generic", "crf"), some))

    return teaching.teach(start, documents, train)


def cross_validate(
    tagger: Model,
    documents: Iterable[Document],
    *,
    folds: int = 5,
    decoder: Decoder = "auto",
    seed: int = 0,
    progress: Progress | None = None,
) -> Evaluation:
    """Score each fold with a tagger that is trained as this one was, but on the other folds.

    Args:
        tagger: Says how to train. Whatever was fitted for it is fitted anew in each fold.
        documents: Labelled documents. A `fold` in the meta of each is kept, if there are `folds`.
        folds: How many folds.
        decoder: As for `Tagger.tag`.
        seed: The seed that deals the documents into folds.
        progress: As for `train`.

    >>> orders = list(ff.read("examples/orders.jsonl"))
    >>> ff.cross_validate(ff.train(orders), orders, folds=2)
    <Evaluation: F1 ... local, ... whole-document>
    """
    import_tasks()
    pipeline, job = as_pipeline(tagger), TrainingJob(seed=seed, progress=progress)
    gold, tagger = labelled(documents), pipeline.tagger
    check_takes_values(pipeline, gold)
    settings, notes = settings_of(tagger), list[str]()
    if not pipeline.main or (pipeline.task in PIPELINES and are_whole(pipeline, gold)):
        if pipeline.main:
            begun, own = bundled(pipeline.task), Settings(pipeline.task)
            notes = [f"Each fold's model is the bundled {pipeline.task}, adapted."]
        else:
            begun, own = before_training(pipeline)
            gold = [as_tagged(document, None) for document in gold]

        def train(rest: Sequence[Document], job: TrainingJob) -> AllStages:
            return AllStages(as_pipeline(Training(own, job).trained(begun, rest)))

        evaluation = cross_validated(train, gold, folds, own.group_by, decoder, job)
        return where_known(replace(evaluation, notes=(*evaluation.notes, *notes)), pipeline)
    if settings is None:
        start, recipe = tagger if tagger.model.pretrained else None, inferred_recipe(tagger)
        notes = ["This model does not store how it was trained, so its task's recipe was followed."]
    else:
        base = None if settings.start is None else as_model(settings.start)
        start = as_pipeline(base).tagger.on(tagger.model.device) if base else None
        recipe = settings.recipe(start)
    gold = [as_tagged(document, tagger.finish) for document in gold]
    on_fold = partial(trained_on_fold, recipe, tagger.added)
    evaluation = cross_validated(
        on_fold, gold, folds, recipe.group_by, decoder, replace(job, start=start)
    )
    return where_known(replace(evaluation, notes=(*evaluation.notes, *notes)), pipeline)


def register_task(name: str) -> Callable[[Task], Task]:
    """Return a decorator that names a task, for `train(task=name)`.

    It decorates a function from the kind of model, such as "crf", to a `Recipe` or a `Pipeline`.
    A model of that task loads and tags without it.

    Args:
        name: What `train` calls the task. It must not be that of another.

    >>> @ff.register_task("prices")
    ... def prices(kind):
    ...     return ff.Recipe("prices", "pieces@2", ("shape@1", "lower@1[-1]"))
    >>> price = ff.Document("costs 12", [ff.Span(6, 8, "price")])
    >>> ff.train([price], "prices")
    <Tagger for prices: price>
    """

    import_tasks()
    return recipes.register_task(name)


def read_rules(path: str | os.PathLike[str]) -> Rules:
    """Read a TOML file of constraints: `.constraints` to use as they are, and `.fit` to fit.

    Args:
        path: A file with a table for each constraint, whose keys are its arguments in Python.

    >>> ff.read_rules("examples/talks.toml").constraints[0].name
    'SameValue(stime)'
    """
    return parse_rules(read_text(path), os.fspath(path))


def _weighted(documents: list[Document], weights: list[float]) -> list[Document]:
    if len(weights) != len(documents):
        raise FarfieldError(f"there are {len(documents)} documents but {len(weights)} weights.")
    for weight in weights:
        check_number("a weight", weight)
    pairs = zip(documents, weights, strict=True)
    return [replace(d, meta={**d.meta, WEIGHT: float(weight)}) for d, weight in pairs]


def _documents(documents: Iterable[Document], name: str) -> list[Document]:
    found = list(documents) if isinstance(documents, Iterable) else [documents]
    if not all(isinstance(document, Document) for document in found):
        raise FarfieldError(f"{name} must be Documents. For a file, pass farfield.read(path).")
    return [document.with_unknown() for document in found]
