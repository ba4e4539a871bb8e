"""Following a recipe, from labelled documents to a tagger."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

import farfield.tagger.fitting  # noqa: F401
from farfield._kernels.arrays import Bools, Floats, Ints
from farfield.constraints.base import Constraint
from farfield.core.batch import Batch, batch_of
from farfield.core.document import Document
from farfield.core.labels import TagSet, spell, tag_set
from farfield.core.lattice import Lattice, best_path, rescored
from farfield.core.limits import check_labels
from farfield.decoding.decode import take_in
from farfield.errors import FarfieldError, unknown
from farfield.features.tokenisers import TOKENISERS
from farfield.models.base import Course, Model
from farfield.models.chain import Pool
from farfield.models.crf import train_crf
from farfield.models.hmm import train_hmm
from farfield.models.memm import train_memm
from farfield.models.transformer import Transformer
from farfield.tagger import nesting
from farfield.tagger.calibration import fit_sharpness
from farfield.tagger.gold import UNKNOWN, Runs, gold_runs, report_foreign, span_f1
from farfield.tagger.held_out import HeldOut, fit_constraint
from farfield.tagger.recipe import Recipe
from farfield.tagger.tagger import Tagger

KINDS: dict[str, Callable[[Course], Model]] = {
    "crf": train_crf,
    "hmm": train_hmm,
    "memm": train_memm,
}

# A training document carries its weight in its meta, where its parts in a cascade inherit it.
WEIGHT = "farfield weight"

# What is being trained, the iteration, the most iterations that there will be, and the loss.
Progress = Callable[[str, int, int, float], None]


@dataclass(frozen=True)
class Run:
    """What belongs to one run of training, and not to the task."""

    dev: Sequence[Document] = ()
    unlabelled: Sequence[Document] = ()
    start: Tagger | None = None
    seed: int = 0
    progress: Progress | None = None
    checkpoint: Path | None = None
    pool: Pool | None = None
    level: str = ""


def follow(recipe: Recipe, documents: Sequence[Document], run: Run) -> Tagger:
    """Train a tagger, and one more for each label that has labels inside it."""
    if recipe.prepare:
        documents = [recipe.prepare(document) for document in documents]
        run = replace(run, dev=[recipe.prepare(document) for document in run.dev])
    check_labels({span.label for document in documents for span in document.spans})
    examples, dev = nesting.inner_examples(documents), nesting.inner_examples(run.dev)
    inner = dict(run.start.inner) if run.start else {}
    fixed = nesting.route(recipe.constraints, {**inner, **examples})
    fitted = nesting.route(recipe.fitted, examples)
    outer = replace(recipe, constraints=tuple(fixed[None]), fitted=tuple(fitted[None]))
    tagger = _follow_flat(outer, documents, run)
    for number, (label, found) in enumerate(examples.items()):
        within = recipe.inner(label) if recipe.inner else _plain(recipe)
        inner_run = replace(
            run,
            dev=dev.get(label, ()),
            unlabelled=(),
            start=inner.get(label),
            checkpoint=run.checkpoint
            and run.checkpoint.with_stem(f"{run.checkpoint.stem}-{number}"),
            level=f"{run.level}{label}/",
        )
        options = replace(within.options, threads=recipe.options.threads)
        within = replace(within, fitted=(*within.fitted, *fitted[label]), options=options)
        inner[label] = follow(within, found, inner_run)
    inner = {label: each.with_constraints(fixed[label]) for label, each in inner.items()}
    return replace(tagger, inner=inner)


def _plain(recipe: Recipe) -> Recipe:
    return replace(recipe, second_stage=None, constraints=(), fitted=(), prepare=None, finish=None)


def _follow_flat(recipe: Recipe, documents: Sequence[Document], run: Run) -> Tagger:
    if recipe.kind not in KINDS:
        raise unknown("kind of model", recipe.kind, KINDS)
    start = run.start
    tokeniser = start.tokeniser if start else recipe.tokeniser
    join = partial(batch_of, tokeniser=TOKENISERS[tokeniser], group_by=recipe.group_by)
    batch = join(documents)
    runs = gold_runs(batch)
    # A model that farfield cannot train, such as a transformer, only has its constraints fitted.
    fixed = start.model if start and isinstance(start.model, Transformer) else None
    tags = fixed.tags if fixed else _tags(recipe.scheme, runs, len(batch), start)
    report_foreign(runs, tags)
    nesting.check_labels([*recipe.constraints, *recipe.fitted], tags)

    def report(stage: str) -> Callable[[int, float], None] | None:
        if (show := run.progress) is None:
            return None
        name = f"{run.level.rstrip('/')}: {stage}" if run.level else stage
        return lambda iteration, loss: show(name, iteration, recipe.options.max_iterations, loss)

    course = Course(
        batch=batch,
        gold=runs.path(tags, len(batch)),
        tags=tags,
        templates=recipe.templates,
        lexicons=recipe.lexicons,
        min_count=recipe.min_count,
        options=recipe.options,
        dev=_dev(join(run.dev), tags) if run.dev else None,
        unlabelled=join(run.unlabelled) if run.unlabelled else None,
        start=start.model if start else None,
        unknown=runs.unknown(len(batch)),
        weights=_weights(batch),
        progress=report("model"),
        checkpoint=run.checkpoint,
        pool=run.pool,
    )
    if recipe.kind != "crf" and (course.unknown is not None or course.weights is not None):
        raise FarfieldError("only a CRF learns from weights, or from spans labelled '?'.")
    model = fixed or KINDS[recipe.kind](course)
    if course.unknown is not None:
        course = replace(course, gold=_completed(model.lattice(batch), course.gold, course.unknown))
    train = None if fixed else KINDS[recipe.kind]
    held_out = HeldOut(course, model, train, recipe.folds, run.seed, report)
    if start and not fixed:
        # A few corrected documents can move the weights, but are too few to refit the rest on.
        tagger = replace(start, model=model)
    else:
        stage = recipe.second_stage(held_out) if recipe.second_stage else None
        tagger = Tagger(
            recipe.task, tokeniser, model, stage, group_by=recipe.group_by, finish=recipe.finish
        )
    return _fit_constraints(tagger, recipe, held_out)


def _weights(batch: Batch) -> Floats | None:
    weights = [document.meta.get(WEIGHT, 1.0) for document in batch.documents]
    return None if set(weights) <= {1.0} else np.repeat(weights, np.diff(batch.bounds))


def _completed(lattice: Lattice, gold: Ints, unknown: Bools) -> Ints:
    """The gold tags, with the model's best guesses where there are none."""
    allowed = (gold[:, None] == np.arange(len(lattice.labels))) | unknown[:, None]
    return best_path(rescored(lattice, np.where(allowed, lattice.scores, -np.inf)))


def _fit_constraints(tagger: Tagger, recipe: Recipe, held_out: HeldOut) -> Tagger:
    constraints = [*tagger.constraints, *recipe.constraints]
    if tagger.second_stage:
        held_out.rescoring.append(tagger.second_stage.refine)
    for unfitted in recipe.fitted:
        fitted = fit_constraint(unfitted, held_out)
        held_out.rescoring.append(partial(_biased, fitted))
        constraints += fitted
    sharpness = tagger.sharpness
    if recipe.fitted or recipe.second_stage:
        sharpness = fit_sharpness(held_out.lattice, held_out.gold)
    return replace(tagger, constraints=tuple(constraints), sharpness=sharpness)


def _biased(constraints: Sequence[Constraint], batch: Batch, lattice: Lattice) -> Lattice:
    return take_in(lattice, constraints, batch)[0]


def _tags(scheme: str, runs: Runs, length: int, start: Tagger | None) -> TagSet:
    outside = UNKNOWN in runs.labels or bool((runs.ends - runs.firsts).sum() < length)
    tags = spell(set(runs.labels) - {UNKNOWN}, scheme, outside=outside)
    if start is None:
        return tags
    return tag_set(tuple(dict.fromkeys((*start.model.tags.names, *tags.names))))


def _dev(batch: Batch, tags: TagSet) -> tuple[Batch, Callable[[Lattice], float]]:
    runs = gold_runs(batch)
    if not runs.labels:
        raise FarfieldError("the development data has no labelled spans to stop early on.")
    gold = runs.path(tags, len(batch))
    return batch, lambda lattice: span_f1(tags, batch.offsets, gold, best_path(lattice))
