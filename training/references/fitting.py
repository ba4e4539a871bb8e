"""Fitting each model of the bundle.

The local models learn from the seen lists. All that depends on how they err on a stranger's list
is fitted on the unseen ones: the style stages, the re-entry factors and the confidence.
"""

import logging
import random
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np
from averaging import averaged
from stochastic import train_stochastic

import farfield as ff
from farfield.core.batch import Batch, batch_of
from farfield.features.lexicons import Lexicon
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
from farfield.tasks.references.wording import DoubleFamilyNames, NameCues
from farfield.training.calibration import fit_sharpness
from farfield.training.fitting import train_tagger
from farfield.training.gold import gold_spans
from farfield.training.held_out import HeldOut
from farfield.training.recipe import Recipe, TrainingJob
from farfield.training.settings import Settings

Lexicons = Mapping[str, Lexicon]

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
    kind="stochastic",
    min_count=3,
    options=Options(c2=0.5, max_iterations=6, all_pairs=True),
)
TYPE_OPTIONS = Options(c2=3.0, max_iterations=80, all_pairs=True, ends=False, threads=1)
SMALLEST_WEIGHT = 0.02
# The share of lists whose names are turned round, as French and Hungarian ones often are.
_FAMILY_FIRST = 0.1
_DITTOS = 0.1
_RUN_TOGETHER = 0.015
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


def _local_tagger(
    plan: Recipe, documents: list[ff.Document], words: Lexicons, start: ff.Tagger | None = None
) -> ff.Tagger:
    plan = replace(plan, lexicons=words, stacking=None, fitted=())
    tagger = train_tagger(plan, documents, TrainingJob(start=start))
    return replace(tagger, model=tagger.model.pruned(SMALLEST_WEIGHT))


def field_tagger(seen: list[ff.Document], words: Lexicons) -> ff.Tagger:
    """Real references count twice: they are few, and irregular as no rendering is."""
    real = [document for document in seen if TYPES not in document.meta]
    return _local_tagger(FIELDS, list(map(_outer, seen + real)), words)


def run_together(document: ff.Document) -> ff.Document:
    """Where a cut was missed, the second reference is a note, and lends the first no field."""
    text, spans, rng = document.text, list(document.spans), random.Random(document.text)
    for line in re.finditer(r"(?<=\n).+", text):
        start, end = line.span()
        if rng.random() < _RUN_TOGETHER:
            text = f"{text[: start - 1]} {text[start:]}"
            spans = [span for span in spans if not start <= span.start < end]
            spans.append(ff.Span(start, end, "note"))
    return replace(document, text=text, spans=tuple(sorted(spans, key=lambda span: span.start)))


def continued(tagger: ff.Tagger, fresh: list[ff.Document], seen: list[ff.Document]) -> ff.Tagger:
    """A further round, on more rendered lists than memory could hold beside those of the first.

    The real references and a third of the other sources come again, so that they are not forgotten.
    """
    real = [document for document in seen if TYPES not in document.meta]
    others = [x for x in seen if TYPES in x.meta and not str(x.id).startswith("house/")]
    plan = replace(FIELDS, options=replace(FIELDS.options, max_iterations=3))
    documents = [*map(run_together, fresh), *real, *others[::3]]
    return _local_tagger(plan, list(map(_outer, documents)), {}, tagger)


def mean_of(taggers: list[ff.Tagger]) -> ff.Tagger:
    model = averaged([tagger.model for tagger in taggers])
    return replace(taggers[0], model=model.pruned(SMALLEST_WEIGHT))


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


def with_wording(pipeline: ff.Pipeline) -> ff.Pipeline:
    """The pipeline with the constraints that need no fitting."""
    for stage, constraint in ("fields", NameCues()), ("names", DoubleFamilyNames()):
        tagger = pipeline[stage].model
        constraints = (*tagger.constraints, constraint)
        pipeline = pipeline.with_tagger(stage, replace(tagger, constraints=constraints))
    return pipeline


def with_style(tagger: ff.Tagger, unseen: list[ff.Document]) -> ff.Tagger:
    within, first, last = clues_from(FORM, KIND)
    clues = (*within, ITALIC), (*first, f"{ITALIC}[-1] & {ITALIC}"), last
    return _staged(tagger, [widened(_outer(each)) for each in unseen], clues, FIELDS.fitted)


def _family_first(names: ff.Document) -> ff.Document:
    """The names as "Marsh Dana", with no comma, if they all were as "Dana Marsh"."""
    if any(span.label == "given-after" for span in names.spans):
        return names
    text, spans = names.text, list(names.spans)
    for at, (given, family) in enumerate(pairwise(names.spans)):
        gap = names.text[given.end : family.start]
        if (given.label, gap, family.label) == ("given", " ", "family-after"):
            text = f"{text[: given.start]}{family.text} {given.text}{text[family.end :]}"
            end = given.start + len(family.text)
            spans[at] = ff.Span(given.start, end, "family")
            spans[at + 1] = ff.Span(end + 1, family.end, "given-after")
    return ff.Document(text, tuple(spans), names.id)


def _with_dittos(names: ff.Document, rng: random.Random) -> ff.Document:
    """Some first names of several as a dash, as in "———, and Omar Vesk"."""
    text, spans, dash = names.text, list(names.spans), rng.choice("—_-")
    for family, given, other in zip(names.spans, names.spans[1:], names.spans[2:], strict=False):
        opens = text[family.start - 1 : family.start] in ("", "\n") and given.label == "given-after"
        if opens and "\n" not in text[family.start : other.start] and rng.random() < 0.5:
            # The spaces keep the other names in their places.
            end = given.end + (text[given.end] == ".")
            ditto = (dash * 3).rjust(end - family.start)[: end - family.start]
            text = text[: family.start] + ditto + text[end:]
            spans = [span for span in spans if span not in (family, given)]
    return ff.Document(text, tuple(spans), names.id)


def name_tagger(seen: list[ff.Document], unseen: list[ff.Document], words: Lexicons) -> ff.Tagger:
    rng = random.Random(0)

    def examples(documents: list[ff.Document]) -> list[ff.Document]:
        typed = (reconciled(each) for each in documents if TYPES in each.meta)
        found = (example for each in typed for example in name_examples(each))
        found = (_family_first(x) if rng.random() < _FAMILY_FIRST else x for x in found)
        return [_with_dittos(x, rng) if rng.random() < _DITTOS else x for x in found]

    return _staged(
        _local_tagger(NAMES, examples(seen), words), examples(unseen), clues_from(FORM, KIND), ()
    )


def _typed(documents: list[ff.Document]) -> tuple[Batch, list[str]]:
    rng = random.Random(0)

    def confused(span: ff.Span) -> ff.Span:
        other, chance = _CONFUSIONS.get(span.label, ("", 0))
        return replace(span, label=other) if rng.random() < chance else span

    typed = [reconciled(_outer(each)) for each in documents if TYPES in each.meta]
    noisy = [replace(each, spans=tuple(map(confused, each.spans))) for each in typed]
    return batch_of(noisy, reference_pieces), [kind for each in typed for kind in each.meta[TYPES]]


def type_model(seen: list[ff.Document], unseen: list[ff.Document], words: Lexicons) -> Classifying:
    untrained = replace(type_stage(), lexicons=words)
    model = untrained.fit(*_typed(seen), TYPE_OPTIONS, min_count=3).pruned(SMALLEST_WEIGHT)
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
    return with_wording(pipeline)
