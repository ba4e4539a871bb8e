"""Training a tagger by a recipe: the model, then the second stage, then the constraints."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from farfield._kernels.arrays import Floats
from farfield.constraints.base import Constraint
from farfield.core.batch import Batch, batch_of
from farfield.core.document import Document
from farfield.core.labels import UNKNOWN, TagSet, spell, tag_set
from farfield.core.lattice import Lattice, best_path
from farfield.core.limits import check_labels
from farfield.decoding.plan import Plan
from farfield.errors import FarfieldError, unknown
from farfield.features.tokenisers import TOKENISERS
from farfield.features.tokenisers.choosing import choose_tokeniser, spacing_is_lost
from farfield.models.base import TrainingData
from farfield.models.kinds import TRAINERS
from farfield.tagger import nesting
from farfield.tagger.tagger import Tagger
from farfield.training.bare_marks import with_blanks
from farfield.training.calibration import fit_sharpness
from farfield.training.encoder import chain_of, encoder_to_train, with_encoder
from farfield.training.gold import (
    GoldSpans,
    completed,
    gold_spans,
    inner_examples,
    report_foreign,
    span_f1,
)
from farfield.training.held_out import HeldOut
from farfield.training.recipe import Recipe, TrainingJob
from farfield.training.resuming import recipe_to_resume

# A training document carries its weight in its meta, where its parts in a cascade inherit it.
WEIGHT = "farfield weight"


def train_tagger(recipe: Recipe, documents: Sequence[Document], job: TrainingJob) -> Tagger:
    """Train a tagger, and one more for each label that has labels inside it."""
    if recipe.prepare:
        documents = [recipe.prepare(document) for document in documents]
        job = replace(job, dev=[recipe.prepare(document) for document in job.dev])
    check_labels(labels := {span.label for document in documents for span in document.spans})
    if UNKNOWN in labels and not job.start:
        documents = with_blanks(documents)
    examples, dev = inner_examples(documents), inner_examples(job.dev)
    inner = dict(job.start.inner) if job.start else {}
    fixed = nesting.route(recipe.constraints, {**inner, **examples})
    fitted = nesting.route(recipe.fitted, examples)
    outer = replace(recipe, constraints=tuple(fixed[None]), fitted=tuple(fitted[None]))
    tagger = _train_one_level(outer, documents, job)
    for number, (label, found) in enumerate(examples.items()):
        within = recipe.inner(label) if recipe.inner else _plain(recipe)
        within = within.for_adapting() if label in inner else within
        inner_job = replace(
            job,
            dev=dev.get(label, ()),
            unlabelled=(),
            start=inner.get(label),
            checkpoint=job.checkpoint
            and job.checkpoint.with_stem(f"{job.checkpoint.stem}-{number}"),
            level=f"{job.level}{label}/",
        )
        options = replace(within.options, threads=recipe.options.threads)
        within = replace(within, fitted=(*within.fitted, *fitted[label]), options=options)
        # One encoder is as much as a model file should hold, and the outer labels have it.
        within = replace(within, encoder=None, epochs=None)
        inner[label] = train_tagger(within, found, inner_job)
    inner = {label: each.with_constraints(fixed[label]) for label, each in inner.items()}
    return replace(tagger, inner=inner, training=None, added=())


def _plain(recipe: Recipe) -> Recipe:
    return replace(recipe, stacking=None, constraints=(), fitted=(), prepare=None, finish=None)


def _train_one_level(recipe: Recipe, documents: Sequence[Document], job: TrainingJob) -> Tagger:
    if recipe.kind not in TRAINERS:
        raise unknown("kind of model", recipe.kind, TRAINERS)
    if recipe.tokenisers and not job.start:
        recipe = _for_tokens_of(documents, recipe)
    costs = recipe.costs(documents) if recipe.costs and not job.start else (0, 0)
    recipe, costs, job = recipe_to_resume(recipe, costs, job)
    start = job.start
    tokeniser = start.tokeniser if start else recipe.tokeniser
    join = partial(batch_of, tokeniser=TOKENISERS[tokeniser], group_by=recipe.group_by)
    batch = join(documents)
    spans = gold_spans(batch)
    # A model that farfield cannot train, such as a transformer, only has its constraints fitted.
    fixed = start.model if start and start.model.pretrained else None
    tags = fixed.tags if fixed else _tags(recipe.scheme, spans, len(batch), start)
    report_foreign(spans, tags)
    nesting.check_labels([*recipe.constraints, *recipe.fitted], tags)
    encoder = encoder_to_train(recipe, job, batch, tags)

    def report(stage: str) -> Callable[[int, float], None] | None:
        if (show := job.progress) is None:
            return None
        name = f"{job.level.rstrip('/')}: {stage}" if job.level else stage
        return lambda iteration, loss: show(name, iteration, recipe.options.max_iterations, loss)

    data = TrainingData(
        batch=batch,
        gold=spans.path(tags, len(batch)),
        tags=tags,
        templates=recipe.adapting_templates if start else recipe.templates,
        lexicons=recipe.lexicons,
        min_count=recipe.min_count,
        options=recipe.options,
        costs=(0, 0) if UNKNOWN in spans.labels else costs,
        dev=_dev(join(job.dev), tags) if job.dev else None,
        unlabelled=join(job.unlabelled) if job.unlabelled else None,
        start=chain_of(start.model) if start else None,
        unknown=spans.unknown(len(batch)),
        weights=_weights(batch),
        progress=report("model"),
        checkpoint=job.checkpoint,
        pool=job.pool,
    )
    model = fixed or TRAINERS[recipe.kind](data)
    if data.unknown is not None:
        data = replace(data, gold=completed(model.lattice(batch), data.gold, data.unknown))
    train = None if fixed else TRAINERS[recipe.kind]
    held_out = HeldOut(data, model, train, recipe.folds, job.seed, report)
    if start and not fixed:
        # A few corrected documents can move the weights, but are too few to refit the rest on.
        stage = start.second_stage and start.second_stage.for_tags(tags)
        kept = tuple(constraint.for_tags(tags) for constraint in start.constraints)
        tagger = replace(start, model=model, second_stage=stage, constraints=kept)
    else:
        stage = recipe.stacking(held_out) if recipe.stacking else None
        tagger = Tagger(
            recipe.task, tokeniser, model, stage, group_by=recipe.group_by, finish=recipe.finish
        )
    tagger = _fit_constraints(tagger, recipe, held_out)
    return with_encoder(tagger, encoder, recipe, held_out, job) if encoder else tagger


def _for_tokens_of(documents: Sequence[Document], recipe: Recipe) -> Recipe:
    """The recipe with the tokeniser that fits the data, and only templates that the data shows."""
    tokeniser = choose_tokeniser(documents, recipe.tokeniser, recipe.tokenisers)
    templates = recipe.templates
    if all(map(spacing_is_lost, documents)):
        # Every gap would be a space in training, and the model would be lost where there is none.
        templates = tuple(each for each in templates if "gap@1" not in each) or templates
    return replace(recipe, tokeniser=tokeniser, templates=templates)


def _weights(batch: Batch) -> Floats | None:
    weights = [document.meta.get(WEIGHT, 1.0) for document in batch.documents]
    return None if set(weights) <= {1.0} else np.repeat(weights, np.diff(batch.bounds))


def _fit_constraints(tagger: Tagger, recipe: Recipe, held_out: HeldOut) -> Tagger:
    constraints = [*tagger.constraints, *recipe.constraints]
    if tagger.second_stage:
        held_out.rescoring.append(tagger.second_stage.refine)
    labelled = held_out.data.tags.label_ids[held_out.gold] >= 0
    wanted = [each for each in recipe.fitted if each.worth_fitting(held_out.batch, labelled)]
    for unfitted in wanted:
        fitted = unfitted.fit(held_out.scores())
        held_out.rescoring.append(partial(_with_potentials, fitted))
        constraints += fitted
    sharpness = tagger.sharpness
    if wanted or recipe.stacking:
        sharpness = fit_sharpness(held_out.lattice, held_out.gold)
    return replace(tagger, constraints=tuple(constraints), sharpness=sharpness)


def _with_potentials(constraints: Sequence[Constraint], batch: Batch, lattice: Lattice) -> Lattice:
    return Plan(constraints).with_potentials(lattice, batch)[0]


def _tags(scheme: str, spans: GoldSpans, length: int, start: Tagger | None) -> TagSet:
    outside = UNKNOWN in spans.labels or bool((spans.ends - spans.firsts).sum() < length)
    tags = spell(set(spans.labels) - {UNKNOWN}, scheme, outside=outside)
    if start is None:
        return tags
    return tag_set(tuple(dict.fromkeys((*start.model.tags.names, *tags.names))))


def _dev(batch: Batch, tags: TagSet) -> tuple[Batch, Callable[[Lattice], float]]:
    spans = gold_spans(batch)
    if not spans.labels:
        raise FarfieldError("the development data has no labelled spans to stop early on.")
    gold = spans.path(tags, len(batch))
    return batch, lambda lattice: span_f1(tags, batch.offsets, gold, best_path(lattice))
