"""Fitting each model of the bundle.

The local models learn from the seen lists. All that depends on how they err on a stranger's list
is fitted on the unseen ones: the style stages, the re-entry factors and the confidence.
"""

import logging
import random
from dataclasses import replace

import numpy as np
from stochastic import train_stochastic

import farfield as ff
from farfield.core.batch import Batch, batch_of
from farfield.models.base import TrainingData
from farfield.models.chain import Options
from farfield.models.kinds import TRAINERS
from farfield.models.stacked.style import clues_from, fit_style
from farfield.models.stacked.votes import tokens_of
from farfield.pipeline.classifying import Classifying
from farfield.pipeline.trainer import Training
from farfield.pipeline.training import prepared
from farfield.tasks.references.conventions import reconciled, widened
from farfield.tasks.references.features import FORM, ITALIC, KIND, NAME_TEMPLATES
from farfield.tasks.references.items.names import name_examples, name_parts
from farfield.tasks.references.items.types import TYPES
from farfield.tasks.references.pipeline import assembled, type_stage
from farfield.tasks.references.recipe import recipe
from farfield.tasks.references.tokens import reference_pieces
from farfield.training.calibration import fit_sharpness
from farfield.training.gold import gold_spans
from farfield.training.held_out import HeldOut
from farfield.training.pipeline import train_tagger
from farfield.training.recipe import Recipe, TrainingJob
from farfield.training.settings import Settings

TRAINERS["stochastic"] = train_stochastic
FIELDS = replace(
    recipe("crf"),
    kind="stochastic",
    min_count=5,
    options=Options(c2=1.0, max_iterations=6, all_pairs=True),
)
NAMES = Recipe(
    "reference names",
    FIELDS.tokeniser,
    NAME_TEMPLATES,
    FIELDS.lexicons,
    kind="stochastic",
    min_count=3,
    options=Options(c2=0.5, max_iterations=6, all_pairs=True),
)
TYPE_OPTIONS = Options(c2=3.0, max_iterations=80, all_pairs=True, ends=False, threads=1)
SMALLEST_WEIGHT = 0.02
# How often a field's label is swapped for the one it is mistaken for, so that the type of a work
# rests on its words as well.
_CONFUSIONS = {
    "journal": ("booktitle", 0.05),
    "booktitle": ("journal", 0.1),
    "publisher": ("institution", 0.1),
    "institution": ("publisher", 0.3),
    "tech": ("note", 0.15),
    "series": ("booktitle", 0.03),
}


def _outer(document: ff.Document) -> ff.Document:
    return replace(document, spans=tuple(s for s in document.spans if "/" not in s.label))


def _local_tagger(plan: Recipe, documents: list[ff.Document]) -> ff.Tagger:
    tagger = train_tagger(replace(plan, stacking=None, fitted=()), documents, TrainingJob())
    return replace(tagger, model=tagger.model.pruned(SMALLEST_WEIGHT))


def field_tagger(seen: list[ff.Document]) -> ff.Tagger:
    """Real references count twice: they are few, and irregular as no rendering is."""
    real = [document for document in seen if TYPES not in document.meta]
    return _local_tagger(FIELDS, list(map(_outer, seen + real)))


def _staged(tagger: ff.Tagger, unseen: list[ff.Document], clues: tuple, fitted: tuple) -> ff.Tagger:
    model = tagger.model
    batch = batch_of(sorted(unseen, key=lambda document: "\n" in document.text), reference_pieces)
    gold = gold_spans(batch).path(model.tags, len(batch))
    held_out = HeldOut(TrainingData(batch, gold, model.tags, ()), model, None)
    stage = fit_style(tokens_of(batch, False, {}), held_out.lattice, gold, clues)
    held_out.rescoring.append(stage.refine)
    rules = tuple(rule for each in fitted for rule in each.fit(held_out.scores()))
    sharpness = fit_sharpness(held_out.lattice, gold)
    return replace(tagger, second_stage=stage, constraints=rules, sharpness=sharpness)


def with_style(tagger: ff.Tagger, unseen: list[ff.Document]) -> ff.Tagger:
    within, first, last = clues_from(FORM, KIND)
    clues = (*within, ITALIC), (*first, f"{ITALIC}[-1] & {ITALIC}"), last
    return _staged(tagger, [widened(_outer(each)) for each in unseen], clues, FIELDS.fitted)


def name_tagger(seen: list[ff.Document], unseen: list[ff.Document]) -> ff.Tagger:
    def examples(documents: list[ff.Document]) -> list[ff.Document]:
        typed = (reconciled(each) for each in documents if TYPES in each.meta)
        return [example for each in typed for example in name_examples(each)]

    return _staged(
        _local_tagger(NAMES, examples(seen)), examples(unseen), clues_from(FORM, KIND), ()
    )


def _typed(documents: list[ff.Document]) -> tuple[Batch, list[str]]:
    rng = random.Random(0)

    def confused(span: ff.Span) -> ff.Span:
        other, chance = _CONFUSIONS.get(span.label, ("", 0))
        return replace(span, label=other) if rng.random() < chance else span

    typed = [reconciled(_outer(each)) for each in documents if TYPES in each.meta]
    noisy = [replace(each, spans=tuple(map(confused, each.spans))) for each in typed]
    return batch_of(noisy, reference_pieces), [kind for each in typed for kind in each.meta[TYPES]]


def type_model(seen: list[ff.Document], unseen: list[ff.Document]) -> Classifying:
    model = type_stage().fit(*_typed(seen), TYPE_OPTIONS, min_count=3).pruned(SMALLEST_WEIGHT)
    batch, types = _typed(unseen)
    gold = np.arange(len(types)), list(map(model.names.index, types))
    stages = [type_stage((model,), weight / 10) for weight in range(11)]
    return max(stages, key=lambda stage: np.log(stage.probabilities(batch)[gold]).sum())


def calibrated(
    fields: ff.Tagger, names: ff.Tagger, types: Classifying, unseen: list[ff.Document]
) -> ff.Pipeline:
    """The whole pipeline, with the confidence that fits the items of the unseen lists.

    People have not labelled the parts of names or the types, so in their lists an item is right
    if its fields are. The ranker of citations is the bundled one, which training/notes rebuilds.
    """
    pipeline = assembled(fields, names, types, ff.load("references")["citation"].weights)
    documents = []
    for document in map(reconciled, unseen):
        parts = [] if TYPES in document.meta else name_parts(document, names)
        documents.append(prepared(pipeline, replace(document, spans=(*document.spans, *parts))))
    training = Training(Settings("references"), TrainingJob(), stage="confidence")
    pipeline = training.trained(pipeline, documents)
    logging.info("\n".join(pipeline["confidence"].described(0)))
    return pipeline
