"""The arguments of `train` that cannot act on this model or this data, each with the reason."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from farfield.core.batch import same_context
from farfield.core.document import Document
from farfield.tagger.tagger import Tagger
from farfield.training.recipe import TrainingJob
from farfield.training.settings import Settings


def unused_arguments(
    settings: Settings, job: TrainingJob, start: Tagger | None, documents: Sequence[Document]
) -> Iterator[tuple[str, str]]:
    """What can be told before training."""
    pretrained = start is not None and start.model.pretrained
    given = {**vars(settings), "dev": job.dev, "checkpoint": job.checkpoint, "cluster": job.pool}
    idle, reason = ["c1", "c2", "iterations", "dev", "checkpoint", "cluster"], ""
    if pretrained:
        idle += ["templates", "extra_templates", "lexicons"]
        if settings.kind != "crf":
            idle.append("kind")
        reason = "a pretrained model stays as it is, and only what comes after it is fitted"
    elif settings.kind == "hmm":
        reason = "an HMM is counted, and not optimised"
        nested = any("/" in span.label for document in documents for span in document.spans)
        # The labels inside others may be left to CRFs, and an encoder is optimised too.
        idle = idle[:3] if nested or settings.encoder else idle
    if reason:
        yield from ((name, reason) for name in idle if given[name] or given[name] == 0)
    if start and not pretrained and not settings.task_constraints:
        yield "task_constraints", "an adapted model keeps its constraints"
    if job.device and not (settings.encoder or (start and start.model.uses_device)):
        yield "device", "only an encoder or an hf: model runs on one"
    if settings.stacking:
        for name in settings.stacking.unused():
            yield name, f"the stacking {settings.stacking.variant!r} does not read it"
    if (key := settings.group_by) is not None:
        if start and not pretrained and key != start.group_by:
            yield "group_by", "an adapted model groups its documents as it did"
        elif not any(same_context(a, b, key) for a, b in pairwise(documents)):
            yield "group_by", f"no two neighbouring documents have the same value of {key!r}"


def unused_by(tagger: Tagger, settings: Settings) -> Iterator[tuple[str, str]]:
    """What only the trained model shows."""
    if tagger.second_stage is not None:
        return
    if settings.stacking and settings.stacking.variant != "none":
        yield "stacking", "each document is one line or sequence. Join them, or use group_by"
    elif settings.group_by is not None and settings.start is None:
        yield "group_by", "the model has no second stage, so only held-out folds keep the groups"
