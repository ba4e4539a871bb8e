"""From labelled spans to the tag of each token, saying what does not fit."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from farfield._kernels.arrays import Bools, Ints
from farfield.core.batch import Batch
from farfield.core.document import Document, Span
from farfield.core.labels import UNKNOWN, TagSet, spell
from farfield.core.lattice import Lattice, best_path, rescored
from farfield.errors import FarfieldError
from farfield.tagger.nesting import inside

log = logging.getLogger("farfield")


@dataclass(frozen=True, eq=False)
class GoldSpans:
    """Labelled spans of a batch's tokens: in order, apart, and each within one sequence."""

    firsts: Ints
    ends: Ints
    labels: list[str]

    def path(self, tags: TagSet, length: int) -> Ints:
        """The tags that spell the spans. Those with a label that `tags` lacks are left out."""
        label_ids = {label: label_id for label_id, label in enumerate(tags.labels)}
        found = np.array([label_ids.get(label, -1) for label in self.labels], np.int32)
        known = found >= 0
        return tags.path(self.firsts[known], self.ends[known], found[known], length)

    def unknown(self, length: int) -> Bools | None:
        """Which tokens (length,) are labelled as unknown, if any are."""
        if UNKNOWN not in self.labels:
            return None
        return self.path(spell([UNKNOWN], "io"), length) > 0


def outer_spans(document: Document) -> list[Span]:
    """The spans whose labels are not inside another label of the document."""
    labels = {span.label for span in document.spans}
    inner = {label for label in labels if "/" in label and label.split("/")[0] in labels}
    return [span for span in document.spans if span.label not in inner]


def inner_examples(documents: Iterable[Document]) -> dict[str, list[Document]]:
    """For each outer label that has labels inside it, the documents to learn those from."""
    documents = [document for document in documents if document.spans]
    outers = [outer_spans(document) for document in documents]
    nested = [set(d.spans) - set(outer) for d, outer in zip(documents, outers, strict=True)]
    parents = sorted({span.label.split("/")[0] for spans in nested for span in spans})
    examples: dict[str, list[Document]] = {parent: [] for parent in parents}
    strays = []
    for document, outer, left in zip(documents, outers, nested, strict=True):
        for span in outer:
            if span.label in examples:
                held = [
                    s
                    for s in left
                    if span.start <= s.start and s.end <= span.end
                    if s.label.startswith(span.label + "/")
                ]
                held.sort(key=lambda s: (s.start, -s.end, s.label))
                examples[span.label].append(inside(document, span, held))
                left.difference_update(held)
        strays += [(document, span) for span in left]
    if strays:
        document, span = strays[0]
        log.warning(
            f"{len(strays)} inner spans lie in no span of their outer label; they are left out. "
            f"The first is {span.label} at {span.start} in {document.name}."
        )
    return {
        label: found
        for label, found in examples.items()
        if any(s.label != UNKNOWN for d in found for s in d.spans)
    }


def report_unlabelled(documents: Sequence[Document]) -> None:
    """Such documents may be true negatives, or files that nobody has labelled yet."""
    bare = [document for document in documents if not document.spans]
    if bare and len(bare) == len(documents):
        raise FarfieldError(
            f"the training data has no labelled spans; it begins {bare[0].text[:60]!r}. "
            "A file in none of the formats of docs/reference/formats.md is read as plain text."
        )
    if bare:
        log.warning(
            f"{len(bare)} of {len(documents)} documents have no spans, and teach that nothing in "
            f"them has a label. Leave out any not yet labelled. The first is {bare[0].name}."
        )


def gold_spans(batch: Batch) -> GoldSpans:
    """Align the outer spans with the tokens. Each sort of misfit is reported once."""
    pairs = [(d, s) for d, document in enumerate(batch.documents) for s in outer_spans(document)]
    places = np.array([(d, s.start, s.end) for d, s in pairs], np.int32).reshape(-1, 3)
    starts, stops = (batch.bases[places[:, :1]] + places[:, 1:]).T
    firsts, ends = batch.ends.searchsorted(starts, "right"), batch.starts.searchsorted(stops)

    def report(numbers: Iterable[int], fault: str, remedy: str) -> None:
        if found := [pairs[n] for n in numbers]:
            d, span = found[0]
            log.warning(
                f"{len(found)} of {len(pairs)} spans {fault}; {remedy}. The first is "
                f"{span.label} {span.text[:40]!r} at {span.start} in {batch.documents[d].name}."
            )

    report((firsts >= ends).nonzero()[0], "hold no token", "they are left out")
    whole = (firsts < ends).nonzero()[0]
    cut = (batch.starts[firsts[whole]] < starts[whole]) | (
        batch.ends[ends[whole] - 1] > stops[whole]
    )
    report(whole[cut], "begin or end inside a token", "they are widened to whole tokens")

    owner = np.full(len(batch), -1, np.int32)
    overlapping = []
    for n in whole[np.argsort((starts - stops)[whole], kind="stable")].tolist():
        stretch = owner[firsts[n] : ends[n]]
        if stretch.max() < 0:
            stretch[:] = n
        else:
            overlapping.append(n)
    report(
        sorted(overlapping),
        "overlap a longer one",
        "they are left out. To learn one inside another, label it outer/inner",
    )

    breaks = batch.offsets[1:-1]
    crossing = np.unique(owner[breaks[(owner[breaks] == owner[breaks - 1]) & (owner[breaks] >= 0)]])
    learnt = (n for n in crossing.tolist() if pairs[n][1].label != UNKNOWN)
    report(learnt, "run over the end of a sentence", "they are learnt in parts")
    cuts = np.union1d(np.diff(owner, prepend=-2).nonzero()[0], batch.offsets).astype(np.int32)
    owners = owner[cuts[:-1]]
    named = owners >= 0
    labels = [pairs[n][1].label for n in owners[named].tolist()]
    return GoldSpans(cuts[:-1][named], cuts[1:][named], labels)


def report_foreign(spans: GoldSpans, tags: TagSet) -> None:
    """Say which labels a model that cannot learn new ones will never give."""
    if not (foreign := sorted(set(spans.labels) - {UNKNOWN, *tags.labels})):
        return
    message = (
        f"the classifier is not retrained, so it cannot learn {', '.join(foreign)}. "
        f"Its labels are {', '.join(tags.labels)}."
    )
    if set(spans.labels).isdisjoint(tags.labels):
        raise FarfieldError(message)
    log.warning(message)


def completed(lattice: Lattice, gold: Ints, unknown: Bools) -> Ints:
    """The gold tags, with the model's best guesses where there are none."""
    allowed = (gold[:, None] == np.arange(len(lattice.labels))) | unknown[:, None]
    return best_path(rescored(lattice, np.where(allowed, lattice.scores, -np.inf)))


def right_spans(tags: TagSet, offsets: Ints, gold: Ints, path: Ints) -> Bools:
    """Whether each span of a path is a span of the gold path too."""
    firsts, ends, label_ids = tags.spans(path, offsets)
    true_firsts, true_ends, true_labels = tags.spans(gold, offsets)
    truth = np.full((2, len(gold)), -1)
    truth[:, true_firsts] = true_ends, true_labels
    return np.asarray((truth[:, firsts] == (ends, label_ids)).all(axis=0))


def span_f1(tags: TagSet, offsets: Ints, gold: Ints, path: Ints) -> float:
    right = right_spans(tags, offsets, gold, path)
    return 2 * int(right.sum()) / max(len(right) + len(tags.spans(gold, offsets)[0]), 1)
