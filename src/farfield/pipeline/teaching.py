"""Teaching a model from corrections, with a test on some that it did not learn from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from farfield._kernels.arrays import ints
from farfield.core.document import Document, Span
from farfield.errors import FarfieldError
from farfield.features.tokenisers import line_numbers
from farfield.formats.value_sheets import typed_values
from farfield.pipeline.analysis import How, Known
from farfield.pipeline.anchors import as_anchors, as_labelled, by_layer, says_nothing
from farfield.pipeline.evaluating import where_known
from farfield.pipeline.mistakes import verdicts
from farfield.pipeline.pipeline import Model, Pipeline, as_pipeline
from farfield.pipeline.training import check_takes_values, is_excerpt
from farfield.tagger.correcting.spans import Cover, in_order, touching
from farfield.tagger.evaluating import Evaluation

# One fold is held out at a time: of the documents if there are that many, else of their lines.
_FOLDS = 4
_SURE = 0.8

# Trains on some documents. The second argument says whether the model is only for the test.
Train = Callable[[Sequence[Document], bool], Model]


@dataclass(frozen=True)
class Taught:
    """The model to use, and how many of the held-out corrections the old and the new got wrong."""

    model: Model | None
    held_out: int = 0
    wrong_before: int = 0
    wrong_after: int = 0
    presumed: int = 0  # the model's own spans that count as corrections, beside deletions alone

    @property
    def kept(self) -> bool:
        """Whether `model` is the old one, since teaching made it worse."""
        return self.wrong_after > self.wrong_before

    def __str__(self) -> str:
        sentences = []
        if self.presumed:
            sentences.append(
                "The corrections are all deletions, so spans that the model is sure of count too."
            )
        if not self.held_out:
            sentences.append(
                "There are too few corrections to hold some out, so the new model is untested."
            )
        else:
            sentences.append(
                f"Of {self.held_out} held-out correction{'' if self.held_out == 1 else 's'}, "
                f"{self.wrong_before} {'was' if self.wrong_before == 1 else 'were'} wrong before "
                f"teaching and {self.wrong_after} after."
            )
        if self.kept:
            sentences.append("So the old model is kept. Correct more, and teach again.")
        return " ".join(sentences)


def teach(start: Model | None, documents: Sequence[Document], train: Train) -> Taught:
    """Train on all the `prepared` documents, unless a test shows that this does harm.

    One quarter is too little to give up on, so the old model is kept only after all four.
    """
    check_takes_values(start, documents)
    old, presumed = as_pipeline(start) if start else None, 0
    if old and _only_deletions(documents):
        documents = [_with_sure_spans(old, document) for document in documents]
        presumed = sum(not says_nothing(span) for each in documents for span in each.spans)
    if _only_deletions(documents):
        raise FarfieldError("teaching needs some right spans too. Mark or accept some first.")
    result = Taught(start, presumed=presumed)
    for learnt, tested in folds(documents, old):
        if _only_deletions(learnt):
            continue
        before, total = errors(old, tested)
        if total:
            after, _ = errors(as_pipeline(train(learnt, True)), tested)
            sums = result.held_out + total, result.wrong_before + before, result.wrong_after + after
            if not (result := Taught(start, *sums, presumed)).kept:
                break
    return result if result.kept else replace(result, model=train(documents, False))


def _only_deletions(documents: Sequence[Document]) -> bool:
    spans = (span for document in documents for span in document.spans)
    return all(map(says_nothing, spans)) and not any(map(typed_values, documents))


def _with_sure_spans(pipeline: Pipeline, document: Document) -> Document:
    """Add what the corrected stages are sure of elsewhere in the document.

    From deletions alone a model would learn to find less, and no held-out span could show the harm.
    """
    blanks = as_anchors(document.text, document.spans, pipeline.all_labels)
    owners = [pipeline.owner(span.label) for span in blanks]
    anchors = [Known(tuple(blanks))]
    found = pipeline.run([document], How(), anchors, excerpts=is_excerpt(document))[0].document
    own = [span for span in found.spans if pipeline.owner(span.label) in owners]
    doubted = [*blanks, *(span for span in own if (span.confidence or 0) < _SURE)]
    sure = {*own}.difference(touching(own, doubted))
    spans = as_labelled(document.text, [*blanks, *in_order(sure)], pipeline.all_labels)
    return replace(document, spans=spans, links=tuple(x for x in found.links if x.source in sure))


def folds(
    documents: Sequence[Document], pipeline: Pipeline | None
) -> Iterator[tuple[list[Document], list[Document]]]:
    """Yield the documents to learn from and those to test on, for each fold."""
    # A lesson acts only on its own style, so other documents would not test it.
    if len(documents) >= _FOLDS and not (pipeline and pipeline.style):
        for fold in reversed(range(_FOLDS)):
            learnt = [document for n, document in enumerate(documents) if n % _FOLDS != fold]
            yield learnt, list(documents[fold::_FOLDS])
        return
    if any(map(typed_values, documents)):
        return
    numbers, labels = count(), pipeline.all_labels if pipeline else ()
    with_folds = [list(_anchors_with_folds(document, labels, numbers)) for document in documents]
    for fold in reversed(range(_FOLDS)):
        sides: tuple[list[Document], list[Document]] = [], []
        for document, anchors in zip(documents, with_folds, strict=True):
            for side, held in zip(sides, (False, True), strict=True):
                if own := [span for span, number in anchors if (number == fold) == held]:
                    links = tuple(link for link in document.links if link.source in own)
                    spans = as_labelled(document.text, own, labels)
                    side.append(replace(document, spans=spans, links=links))
        yield sides


def _anchors_with_folds(
    document: Document, labels: Sequence[str], numbers: Iterator[int]
) -> Iterator[tuple[Span, int]]:
    """Each anchor with the fold of the line on which the outermost anchor around it begins."""
    anchors = as_anchors(document.text, document.spans, labels)
    starts: dict[tuple[int, int], int] = {}
    for own in by_layer(anchors).values():
        cover = Cover(own)
        starts |= {(s.start, s.end): (cover.at(s.start, s.end, 0) or [s])[0].start for s in own}
    lines = line_numbers(document.text, ints([starts[s.start, s.end] for s in anchors])).tolist()
    fold_of = {line: next(numbers) % _FOLDS for line in sorted(set(lines))}
    return zip(anchors, map(fold_of.__getitem__, lines), strict=True)


def errors(pipeline: Pipeline | None, documents: Sequence[Document]) -> tuple[int, int]:
    """Return how many of these documents' labels a pipeline gets wrong, and how many there are."""
    right: list[bool] = []
    for document in documents:
        found, labels = Document(""), pipeline.all_labels if pipeline else ()
        if pipeline:
            found = pipeline.run([document], excerpts=is_excerpt(document))[0].document
        if pipeline and typed_values(document):
            scores = where_known(Evaluation([document], [found], [found]), pipeline).whole.labels
            right += [x not in scores or scores[x].f1 == 100 for x in typed_values(document)]
            continue
        right += [verdict.right for verdict in verdicts(document, found.spans, labels)]
        right += [link in found.links for link in document.links]
    return right.count(False), len(right)
