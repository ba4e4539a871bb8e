"""From a batch's lattice to documents with spans, confidences and explanations."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield._kernels.chain import span_probabilities
from farfield.core.batch import Batch
from farfield.core.document import Change, Document, with_results
from farfield.core.lattice import Lattice, best_path, spent, tags_of
from farfield.decoding.plan import Decoded, Plan
from farfield.models.base import SecondStage
from farfield.tagger.explaining import Step, explain

# A text of up to so many tokens is explained when its changes are first read. That keeps its
# scores in memory, which would cost too much for a long text or a whole batch.
_SHORT = 300

# From a path, and the first and the end tokens of some of its spans, to their probabilities.
Chances = Callable[[Ints, Ints, Ints], Floats]


def annotate(
    batch: Batch,
    local: Lattice,
    stage: SecondStage | None,
    plan: Plan,
    sharpness: float,
    explained: bool = True,
) -> list[Document]:
    refined = local if stage is None else stage.refine(batch, local if explained else spent(local))
    decoded = plan.decode(refined if explained or stage is None else spent(refined), batch)
    tags = tags_of(local)
    final = partial(probabilities, decoded.lattice, sharpness=sharpness)
    if any(each.requires_spans for each in plan.global_) and tags.spelling[-1, 0] >= 0:
        for first, end in _invented(batch, final, decoded, plan):
            decoded.path[first:end] = tags.spelling[-1, 0]
    firsts, ends, label_ids = tags.spans(decoded.path, batch.offsets)
    confidences = final(decoded.path, firsts, ends)
    if plan.searched and len(firsts):
        _discount_rivals(confidences, firsts, final, decoded)
    labels = map(tags.labels.__getitem__, label_ids.tolist())
    spans = batch.spans(firsts, ends, labels, confidences.tolist())

    plain = decoded.path
    if explained and (stage is not None or plan.unary or plan.searched):
        plain = decoded.start if decoded.lattice is local else batch.of_lattice(local, best_path)

    def changes() -> list[tuple[Change, ...]]:
        steps = [] if stage is None else [Step(stage, local, refined.scores, local.scores)]
        steps += [Step(c, refined, p) for c, p in zip(plan.unary, decoded.potentials, strict=True)]
        found: list[list[Change]] = [[] for _ in batch.documents]
        for number, change in explain(batch, plain, decoded, plan.searched, steps, firsts, spans):
            found[number].append(change)
        return list(map(tuple, found))

    changed = plain is not decoded.path and plain.tobytes() != decoded.path.tobytes()
    if len(batch.documents) == 1 and len(batch) <= _SHORT:
        later = (lambda: changes()[0]) if changed else ()
        return [with_results(batch.documents[0], spans, later)]
    cuts = pairwise(firsts.searchsorted(batch.bounds).tolist())
    found = changes() if changed else [()] * len(batch.documents)
    return [
        with_results(document, spans[low:high], own)
        for document, (low, high), own in zip(batch.documents, cuts, found, strict=True)
    ]


def _invented(batch: Batch, final: Chances, decoded: Decoded, plan: Plan) -> list[tuple[int, int]]:
    """The first and end tokens of the spans that a constraint made up only to be met."""
    tags, path = tags_of(decoded.lattice), decoded.path
    firsts, ends, label_ids = tags.spans(path, batch.offsets)
    agreed = np.append(0, (tags.label_ids[decoded.start] == tags.label_ids[path]).cumsum())
    if not (new := agreed[firsts] == agreed[ends]).any():
        return []
    chances = final(path, firsts, ends)[new].tolist()
    labels = [tags.labels[label_id] for label_id in label_ids[new].tolist()]
    spans = batch.spans(firsts[new], ends[new], labels, chances)
    places = zip(firsts[new].tolist(), ends[new].tolist(), strict=True)
    each = zip(places, spans, strict=True)
    return [place for place, span in each if any(c.has_invented(span) for c in plan.global_)]


def probabilities(
    lattice: Lattice, path: Ints, firsts: Ints, ends: Ints, sharpness: float = 1.0
) -> Floats:
    """How likely each of a path's spans is, with exactly its label and its two ends.

    The scores are first multiplied by `sharpness`.
    """
    continues = tags_of(lattice).continues
    scores, transitions, offsets = lattice.scores, lattice.transitions, lattice.offsets
    return span_probabilities(
        scores, transitions, offsets, continues, path, firsts, ends, sharpness
    )


def _discount_rivals(confidences: Floats, firsts: Ints, final: Chances, decoded: Decoded) -> None:
    """Where constraints overruled the lattice's best path, take that rival out of the odds.

    It lost, so its true weight is at most the winner's, and half of that is assumed.
    """
    lattice = decoded.lattice
    lows, highs = tags_of(lattice).differences(decoded.start, decoded.path, lattice.offsets)
    if len(lows):
        rivals = final(decoded.start, lows, highs)
        run = np.maximum(lows.searchsorted(firsts, "right") - 1, 0)
        moved = (lows[run] <= firsts) & (firsts < highs[run])
        own, rival = confidences[moved], rivals[run[moved]]
        confidences[moved] = own / (np.maximum(1 - rival, own) + own / 2 + 1e-300)
