"""The stage that finds spans."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial

import numpy as np

from farfield._kernels.arrays import Bools
from farfield.constraints.base import Constraint
from farfield.core.batch import Batch, batch_of
from farfield.core.document import Document, Span, with_results
from farfield.core.labels import UNKNOWN, TagSet
from farfield.core.lattice import Lattice, rescored
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.features.encoder import Encoder, fit_encoder
from farfield.features.tokenisers import TOKENISERS
from farfield.models import chain
from farfield.models.base import Model
from farfield.models.chain import Options
from farfield.models.crf import Crf
from farfield.pipeline.analysis import Analysis, How, Known
from farfield.pipeline.anchors import says_nothing
from farfield.pipeline.lessons import LESSON_OPTIONS
from farfield.pipeline.stage import Example, Stage, Trainer
from farfield.tagger.correcting import redecoded
from farfield.tagger.correcting.spans import imposed, merged
from farfield.tagger.describing import describe
from farfield.tagger.tagger import Tagger
from farfield.training.gold import gold_spans
from farfield.training.recipe import Recipe

# A document's meta lists under this key the labels that its unlabelled text may have after all.
UNMARKED = "unmarked labels"
_SMALLEST_WEIGHT = 0.002


@component("tagging@1")
@dataclass(frozen=True, eq=False, repr=False)
class Tagging(Stage):
    """A stage that finds spans, in the whole document or inside the spans of an earlier stage.

    Args:
        name: What messages and `train(stage=...)` call it.
        tagger: The `Recipe` to train it by, or a trained `Tagger`.
        within: The label of the spans that it runs in. A label `b` inside `a` becomes `a/b`.

    Without `finished`, which is private, a pipeline leaves out the tagger's finishing step. In a
    bundled pipeline's file, a name in place of the tagger stands for that bundled model.

    >>> ff.Tagging("names", ff.load("entities"), within="letter")
    <Tagging names>
    """

    tagger: Tagger | Recipe | str
    _: KW_ONLY
    finished: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if type(self.tagger) not in (Tagger, Recipe, str):
            raise FarfieldError(
                f"the stage {self.name} needs a Recipe or one tagger, not {self.tagger!r:.60}."
            )

    @property
    def is_trained(self) -> bool:
        return isinstance(self.tagger, Tagger)

    @property
    def model(self) -> Tagger:
        """The trained tagger."""
        if not isinstance(self.tagger, Tagger):
            raise FarfieldError(f"the stage {self.name} is not trained. Use farfield.train.")
        return self.tagger

    @property
    def start(self) -> Tagger | Recipe:
        """What training starts from."""
        return self.tagger if isinstance(self.tagger, Recipe) else self.model

    @property
    def labels(self) -> tuple[str, ...]:
        return self.model.labels if self.is_trained else ()

    @property
    def uses_decoder(self) -> bool:
        return bool(self.model.labels)

    @cached_property
    def _running(self) -> Tagger:
        return self.model if self.finished else replace(self.model, finish=None)

    def apply(
        self, documents: Sequence[Document], anchors: Sequence[Sequence[Span]], how: How
    ) -> list[Document]:
        tagger = self._running
        given = [self.part.tokenised(document, tagger.tokeniser) for document in documents]
        anchors = [
            [*(x for x in self.part.declared(document) if x.label in tagger.labels), *own]
            for document, own in zip(documents, anchors, strict=True)
        ]
        free = [document for document, own in zip(given, anchors, strict=True) if not own]
        tagged, found = tagger.run(free, how), []
        for document, tokenised, own in zip(documents, given, anchors, strict=True):
            result = redecoded(tagger, tokenised, merged(own)) if own else next(tagged)
            if (mended := self.part.mended(document, result.spans)) is not result.spans:
                result = with_results(result, mended, partial(getattr, result, "changes"))
                result = imposed(result, merged(own)) if own else result
            if document.spans or tokenised is not document:
                spans = (*document.spans, *result.spans)
                result = with_results(document, spans, (*document.changes, *result.changes))
            found.append(result)
        return found

    def labelled(self, example: Example) -> Iterable[Document]:
        """Yield an example as the documents that the tagger learns from."""
        tokenised = self.part.tokenised(example.document, self.start.tokeniser)
        yield replace(tokenised, spans=tuple(example.spans))

    def trained(
        self, analyses: Sequence[Analysis], golds: Sequence[Known], trainer: Trainer
    ) -> "Tagging":
        documents = [d for each in self.examples(analyses, golds) for d in self.labelled(each)]
        return replace(self, tagger=trainer.tagger(self.start, documents)) if documents else self

    def residual(self, examples: Sequence[Example], trainer: Trainer) -> Crf | None:
        prepare, known = trainer.recipe(self.model).prepare, set(self.model.model.tags.labels)
        documents = []
        for document in (d for example in examples for d in self.labelled(example)):
            document = prepare(document) if prepare else document
            spans = [s if s.label in known else replace(s, label=UNKNOWN) for s in document.spans]
            documents.append(replace(document, spans=tuple(spans)))
        if all(says_nothing(span) for document in documents for span in document.spans):
            return None
        return residual(self.model, documents, trainer.options(LESSON_OPTIONS))

    def plus(self, residual: Crf) -> "Tagging":
        return replace(self, tagger=replace(self.model, model=ScoreSum(self.model.model, residual)))

    def with_constraints(self, constraints: Iterable[Constraint]) -> "Tagging":
        return replace(self, tagger=self.model.with_constraints(constraints))

    def described(self, top: int) -> Iterable[str]:
        return describe(self.model, top)


@dataclass(frozen=True, eq=False)
class ScoreSum(Model):
    """A model, and another whose scores add to it. The first may have gained tags since."""

    base: Model
    more: Crf

    @property
    def tags(self) -> TagSet:
        return self.base.tags

    def features(self) -> Encoder | None:
        return self.base.features()

    def lattice(self, batch: Batch) -> Lattice:
        base, more = self.base.lattice(batch), self.more.lattice(batch)
        new = (0, len(base.labels) - len(more.labels))
        scores = base.scores + np.pad(more.scores, ((0, 0), new))
        return rescored(base, scores, base.transitions + np.pad(more.transitions, new))


def residual(tagger: Tagger, documents: Sequence[Document], options: Options) -> Crf:
    """Return the CRF whose scores, added to the tagger's, best explain the documents."""
    batch, tags = batch_of(documents, TOKENISERS[tagger.tokeniser]), tagger.model.tags
    if (own := tagger.model.features()) is None:
        raise FarfieldError("only a model with templates learns from a few corrections.")
    encoder = fit_encoder(batch, own.templates, own.lexicons)
    base = tagger.model.lattice(batch)
    weights = chain.fit_chain(
        encoder.encode(batch), _allowed(batch, tags), tags, options, base=base
    )
    return Crf(tags.names, encoder, weights).pruned(_SMALLEST_WEIGHT)


def _allowed(batch: Batch, tags: TagSet) -> Bools:
    """The tags (T, K) that each token may have."""
    spans = gold_spans(batch)
    gold = spans.path(tags, len(batch))
    allowed: Bools = np.eye(len(tags), dtype=np.bool_)[gold]
    unmarked = batch.documents[0].meta.get(UNMARKED, ())
    free = [number for number, label in enumerate(tags.labels) if label in unmarked]
    allowed[tags.label_ids[gold] < 0] = np.isin(tags.label_ids, [-1, *free])
    if (unknown := spans.unknown(len(batch))) is not None:
        allowed[unknown] = True
    return allowed
