"""Adding a fine-tuned encoder to a tagger, and fitting the rest of the tagger to their sum.

The second stage and the constraints are first fitted on the chain model's cross-fold scores, which
cover all the data. The encoder is trained once, and gives held-out scores for a fifth of it. On
that fifth its share is fitted, the constraints are fitted further, and confidence is calibrated.
"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, assemble, marginals_of, rescored, tags_of
from farfield.decoding.plan import Plan
from farfield.errors import FarfieldError, require
from farfield.features.encoder import fit_encoder
from farfield.models.base import Model
from farfield.models.encoder.network import like_tags
from farfield.models.encoder.summed import Summed, summed
from farfield.tagger.tagger import Tagger
from farfield.training.calibration import fit_sharpness
from farfield.training.gold import completed
from farfield.training.held_out import HeldOut, some_sequences
from farfield.training.recipe import Recipe, TrainingJob
from farfield.training.validation import Validation

if TYPE_CHECKING:
    from farfield.models.encoder.classifier import Trainable

_FOLDS = 5
# The encoder's share if nothing is held out, and how many held-out spans weigh as much as that.
# It matters only with little data, which an encoder learns by heart and so becomes too sure.
_USUAL_SHARE, _SPANS_OF_PRIOR = 0.35, 100
# A token that nobody labelled teaches the model's own guess, faintly. Without that, an encoder that
# saw only the marked names would learn that every word is one.
_WEIGHT_OF_GUESSES = 0.2
# An encoder that is trained already moves more slowly, and so forgets less.
_ADAPTING_RATE = 0.3
_MOST_PHRASES = 0.2


def chain_of(model: Model) -> Model:
    """The model without its encoder."""
    return model.chain if isinstance(model, Summed) else model


def encoder_to_train(
    recipe: Recipe, job: TrainingJob, batch: Batch, tags: TagSet
) -> "Trainable | None":
    """The encoder that is asked for, or that of the model to adapt.

    Whatever would stop it from being trained or stored is found now, before any training.
    """
    start = job.start.model if job.start else None
    own = start.network if isinstance(start, Summed) else None
    if recipe.encoder is None and own is None:
        if recipe.epochs is not None:
            raise FarfieldError(
                "--epochs is for training an encoder. Add --encoder, or use --iterations for a CRF."
            )
        return None
    if recipe.encoder is not None and (own or (start and start.pretrained)):
        raise FarfieldError("this model has an encoder, and keeps it. Name no other.")
    phrases = np.array([" " in word.strip() for word in batch.vocabulary], np.bool_)
    if phrases[batch.types].mean() > _MOST_PHRASES:
        raise FarfieldError(
            "an encoder labels words, and this model labels whole lines. Train it without one."
        )
    for module in "torch", "transformers", "onnx", "onnxruntime":
        require(module, "transformers")
    from farfield.models.encoder.classifier import pretrained
    from farfield.models.encoder.exporting import exported, trainable_of
    from farfield.models.encoder.tuning import check_resumable
    from farfield.models.networks import usable_device

    usable_device(job.device)
    if own:
        trainable = trainable_of(own, tags.names)
    else:
        cues = fit_encoder(batch, recipe.encoder_cues, recipe.lexicons)
        trainable = pretrained(str(recipe.encoder), cues, tags.names)
        exported(trainable).logs(batch, np.arange(len(batch.offsets) - 1) == 0)
    if checkpoint := _checkpoint(job):
        check_resumable(checkpoint, trainable, batch, recipe.epochs, job.seed)
    return trainable


def _checkpoint(job: TrainingJob) -> Path | None:
    return job.checkpoint and job.checkpoint.with_suffix(".encoder")


def with_encoder(
    tagger: Tagger, trainable: "Trainable", recipe: Recipe, held_out: HeldOut, job: TrainingJob
) -> Tagger:
    """Return the tagger of a chain model with the encoder trained, and summed with it."""
    from farfield.models.encoder.exporting import exported
    from farfield.models.encoder.tuning import Tuning, fine_tune

    data, start = held_out.data, job.start.model if job.start else None
    weights = np.ones(len(data.batch)) if data.weights is None else data.weights
    if data.unknown is not None:
        weights = weights * np.where(data.unknown, _WEIGHT_OF_GUESSES, 1)
    held = replace(held_out, folds=_FOLDS).fold_of_sequence == 0
    tuning = Tuning(
        batch=data.batch,
        gold=data.gold,
        weights=weights,
        held=held & ~held.all(),
        epochs=recipe.epochs,
        seed=job.seed,
        threads=recipe.options.threads,
        device=job.device,
        checkpoint=_checkpoint(job),
    )
    if show := job.progress:
        stage = f"{job.level.rstrip('/')}: encoder" if job.level else "encoder"
        tuning = replace(tuning, progress=lambda *state: show(stage, *state))
    if isinstance(start, Summed):
        # As for the chain, a few corrected documents are too few to fit the rest on again.
        gold = _guessed_with(start, tagger.model, held_out)
        nothing = np.zeros_like(held)
        fine_tune(trainable, replace(tuning, gold=gold, held=nothing, rate=_ADAPTING_RATE))
        return replace(tagger, model=Summed(tagger.model, exported(trainable), start.share))
    logs = fine_tune(trainable, tuning)
    tagger = replace(tagger, model=Summed(tagger.model, exported(trainable), _USUAL_SHARE))
    if not tuning.held.any():
        return tagger
    return fitted_to_sum(tagger, *_held_part(held_out, tuning.held, logs))


def _guessed_with(start: Summed, chain: Model, held_out: HeldOut) -> Ints:
    """The gold tags, and where there are none those of the new chain and the old encoder."""
    data = held_out.data
    if data.unknown is None:
        return data.gold
    logs = start.network.logs(data.batch)[:, like_tags(start.tags.names, data.tags.names)]
    lattice = summed(chain.lattice(data.batch), logs, start.share)
    return completed(lattice, data.gold, data.unknown)


def _held_part(held_out: HeldOut, held: Bools, logs: Floats) -> tuple[Validation, Floats]:
    """The chain's cross-fold scores and the encoder's, in the held-out sentences (S,)."""
    data, scores = held_out.data, held_out.local
    batch, tokens = some_sequences(data.batch, held), held.repeat(np.diff(data.batch.offsets))
    lattice = assemble(scores.scores[tokens], scores.transitions, data.tags, batch.offsets)
    margins = data.margins()[tokens] if any(data.costs) else None
    threads = data.options.threads
    return Validation(lattice, data.gold[tokens], batch.bounds, batch, threads, margins), logs[
        tokens
    ]


def fitted_to_sum(tagger: Tagger, held: Validation, logs: Floats) -> Tagger:
    """Fit a tagger with an encoder on held-out scores of its chain, and the encoder's `logs`."""
    share = _fitted_share(held.lattice, logs, held.gold)
    lattice = summed(held.lattice, logs, share)
    if tagger.second_stage:
        lattice = tagger.second_stage.refine(held.batch, lattice)
    margins = None if held.margins is None else held.margins * (1 - share)
    held = replace(held, lattice=lattice, margins=margins)
    constraints = tuple(constraint.refit(held) for constraint in tagger.constraints)
    lattice = Plan(constraints).with_potentials(lattice, held.batch)[0]
    return replace(
        tagger,
        model=replace(tagger.model, share=share),  # type: ignore[type-var]
        constraints=constraints,
        sharpness=fit_sharpness(lattice, held.gold),
    )


def _fitted_share(chain: Lattice, logs: Floats, gold: Ints) -> float:
    """The share under which the right tags are likeliest, at the sharpness that suits it best."""

    def loss(share: float, sharpness: float) -> float:
        both = summed(chain, logs, share)
        scaled = rescored(both, both.scores * sharpness, both.transitions * sharpness)
        # The floor keeps a few confident errors, often the labeller's own, from deciding.
        return float(-np.log(marginals_of(scaled)[np.arange(len(gold)), gold] + 1e-2).sum())

    shares, sharpnesses = np.linspace(0.1, 0.9, 9).tolist(), (0.5, 0.7, 1.0, 1.4, 2.0)
    best = min(shares, key=lambda share: min(loss(share, each) for each in sharpnesses))
    spans = len(tags_of(chain).spans(gold, chain.offsets)[0])
    return float((spans * best + _SPANS_OF_PRIOR * _USUAL_SHARE) / (spans + _SPANS_OF_PRIOR))
