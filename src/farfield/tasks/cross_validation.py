"""K-fold cross-validation of the recipe that a tagger was trained by."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from farfield.constraints.base import Constraint
from farfield.core.document import Document
from farfield.core.registry import COMPONENTS
from farfield.decoding.decode import Decoder
from farfield.errors import FarfieldError, check_count, unknown
from farfield.tagger.evaluating import Evaluation, labelled
from farfield.tagger.fitting.templates import applies
from farfield.tagger.tagger import Tagger
from farfield.tagger.training import KINDS, Progress, Run, follow
from farfield.tasks.catalogue import TASKS


def cross_validate(
    tagger: Tagger,
    documents: Iterable[Document],
    *,
    folds: int = 5,
    decoder: Decoder = "auto",
    seed: int = 0,
    progress: Progress | None = None,
) -> Evaluation:
    """Score each fold with a tagger that is like this one, but trained on the other folds."""
    gold = labelled(documents, tagger)
    fold_of, origin = _folds(gold, folds, tagger.group_by, seed)
    whole, local = list(gold), list(gold)
    for fold in range(folds):
        rest = [document for document, own in zip(gold, fold_of, strict=True) if own != fold]
        run = Run(seed=seed, progress=progress, level=f"fold {fold + 1} of {folds}/")
        trained = _retrained(tagger, rest, run)
        numbers = [number for number, own in enumerate(fold_of) if own == fold]
        held = [gold[number] for number in numbers]
        both = trained.tag_many(held, decoder=decoder), trained.tag_many(held, local=True)
        for number, in_full, locally in zip(numbers, *both, strict=True):
            whole[number], local[number] = in_full, locally
    note = f"Each document was tagged by a model trained on the other folds, of {folds} {origin}."
    return Evaluation(gold, whole, local, (note,))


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


def _retrained(tagger: Tagger, documents: Sequence[Document], run: Run) -> Tagger:
    if tagger.task not in TASKS:
        raise unknown("task", tagger.task, TASKS)
    names = {cls: name.split("@")[0] for name, cls in COMPONENTS.entries.items()}
    kind = names.get(type(tagger.model), "crf")
    recipe = replace(TASKS[tagger.task](kind if kind in KINDS else "crf"), group_by=tagger.group_by)
    if (encoder := getattr(tagger.model, "encoder", None)) is not None:
        recipe = replace(recipe, templates=encoder.templates, lexicons=encoder.lexicons)
    if getattr(tagger.model, "pretrained", False):
        run = replace(run, start=tagger)
    return _with_rules_of(tagger, follow(recipe, documents, run))


def _with_rules_of(old: Tagger, new: Tagger) -> Tagger:
    """Carry over the constraints that were added to the recipe's."""
    made = set(map(_subject, new.constraints))
    added = [c for c in old.constraints if _subject(c) not in made and applies(c, new.model.tags)]
    inner = {
        label: _with_rules_of(old.inner[label], tagger) if label in old.inner else tagger
        for label, tagger in new.inner.items()
    }
    return replace(new, inner=inner).with_constraints(added)


def _subject(constraint: Constraint) -> Hashable:
    fields = ("label", "labels", "within")
    return type(constraint), *(repr(getattr(constraint, name, None)) for name in fields)
