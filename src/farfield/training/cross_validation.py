"""K-fold cross-validation of the way in which a tagger was trained."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from farfield.constraints.base import Constraint
from farfield.core.document import Document
from farfield.core.registry import COMPONENTS
from farfield.decoding.plan import Decoder
from farfield.errors import FarfieldError, check_count
from farfield.models.kinds import TRAINERS
from farfield.tagger.evaluating import Evaluation
from farfield.tagger.tagger import Tagger
from farfield.training.fitting import train_tagger
from farfield.training.recipe import Recipe, TrainingJob, applies, task_recipe
from farfield.training.stacking import Stacking


def cross_validated(
    train: Callable[[Sequence[Document], TrainingJob], Any],
    gold: Sequence[Document],
    folds: int,
    group_by: str | None,
    decoder: Decoder,
    job: TrainingJob,
) -> Evaluation:
    """Tag each fold with the tagger, or the pipeline, that `train` makes of the others."""
    fold_of, origin = _folds(gold, folds, group_by, job.seed)
    whole, local = list(gold), list(gold)
    for fold in range(folds):
        rest = [document for document, own in zip(gold, fold_of, strict=True) if own != fold]
        trained = train(rest, replace(job, level=f"fold {fold + 1} of {folds}/"))
        numbers = [number for number, own in enumerate(fold_of) if own == fold]
        held = [gold[number] for number in numbers]
        both = trained.tag_many(held, decoder=decoder), trained.tag_many(held, local=True)
        for number, in_full, locally in zip(numbers, *both, strict=True):
            whole[number], local[number] = in_full, locally
    note = f"Each document was tagged by a model trained on the other folds, of {folds} {origin}."
    return Evaluation(gold, whole, local, (note,))


def trained_on_fold(
    recipe: Recipe, added: Sequence[Constraint], documents: Sequence[Document], job: TrainingJob
) -> Tagger:
    """A rare label may be missing from a fold. The constraints that name it are then left out."""
    prepared = map(recipe.prepare, documents) if recipe.prepare else documents
    labels = {span.label for document in prepared for span in document.spans}
    labels.update(job.start.labels if job.start else ())
    fixed = tuple(c for c in recipe.constraints if applies(c, labels))
    fitted = tuple(c for c in recipe.fitted if applies(c, labels))
    tagger = train_tagger(replace(recipe, constraints=fixed, fitted=fitted), documents, job)
    return tagger.with_constraints(c for c in added if applies(c, labels))


def _folds(
    documents: Sequence[Document], folds: int, group_by: str | None, seed: int
) -> tuple[list[int], str]:
    """Each document's fold. Copies of a text, and the documents of one context, stay together."""
    check_count("folds", folds, 2)
    check_count("seed", seed, 0)
    given = [repr(document.meta["fold"]) for document in documents if "fold" in document.meta]
    if len(given) == len(documents) and len(names := sorted(set(given))) == folds:
        return [names.index(name) for name in given], "given by the records"
    keys = [
        repr(d.meta[group_by]) if group_by and group_by in d.meta else d.text for d in documents
    ]
    units = list(dict.fromkeys(keys))
    if len(units) < folds:
        raise FarfieldError(
            f"{folds} folds need {folds} different documents, but the data has {len(units)}. "
            "Use fewer folds, or split the data into more documents."
        )
    dealt = np.random.default_rng(seed).permutation(len(units)) % folds
    fold_of = dict(zip(units, dealt.tolist(), strict=True))
    return [fold_of[key] for key in keys], f"drawn with seed {seed}"


def inferred_recipe(tagger: Tagger) -> Recipe:
    """The nearest recipe for a tagger that does not store how it was trained.

    A constraint of a type that the task fits is fitted again. Any other is used as it is.
    """
    kinds = (kind for kind in TRAINERS if COMPONENTS.entries.get(f"{kind}@1") is type(tagger.model))
    recipe = replace(task_recipe(tagger.task, next(kinds, "crf")), group_by=tagger.group_by)
    recipe = replace(recipe, tokeniser=tagger.tokeniser, tokenisers=())
    if encoder := tagger.model.features():
        recipe = replace(recipe, templates=encoder.templates, lexicons=encoder.lexicons)
    own = [c for c in tagger.constraints if c not in tagger.added]
    fitted = tuple(c for c in recipe.fitted if _type(c) in map(_type, own))
    fixed = tuple(c for c in own if _type(c) not in map(_type, fitted))
    stage = (recipe.stacking or Stacking()) if tagger.second_stage else None
    return replace(recipe, stacking=stage, constraints=fixed, fitted=fitted)


def _type(constraint: Constraint) -> str:
    return constraint.name.partition("(")[0]
