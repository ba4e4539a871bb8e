"""What a pipeline needs of a stage."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import islice
from typing import ClassVar, NamedTuple, Protocol, Self

from farfield.constraints.base import Constraint
from farfield.core.document import Document, Span, with_results
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.models.chain import Options
from farfield.models.crf import Crf
from farfield.pipeline.analysis import Analysis, How, Known
from farfield.pipeline.anchors import by_line, layer_of, says_nothing
from farfield.pipeline.parts import WHOLE, Inside, Part, lowered
from farfield.tagger.correcting.spans import imposed
from farfield.tagger.evaluating import Evaluation
from farfield.tagger.tagger import Tagger
from farfield.training.recipe import Recipe


class Example(NamedTuple):
    """An excerpt with the spans of the earlier stages, and the right spans of this one."""

    document: Document
    spans: list[Span]


class Trainer(Protocol):
    """The user's arguments to `train`, as they apply to one stage."""

    def tagger(self, start: Tagger | Recipe, documents: Sequence[Document]) -> Tagger:
        """Return a tagger that is trained by a recipe, or adapted."""

    def recipe(self, start: Tagger) -> Recipe:
        """Return the recipe by which a tagger is adapted."""

    @property
    def is_trial(self) -> bool:
        """Whether the model is only for a test or a fold, so that nothing need be reported."""

    def options(self, default: Options) -> Options:
        """Return a stage's own options, with the penalties and limits that the user gave."""


@dataclass(frozen=True, eq=False, repr=False)
class Stage:
    """One step of a pipeline. It adds spans or links to the excerpts of the part it runs `within`.

    A new kind of stage is a component that defines `labels`, `apply` and `trained`.
    """

    # Whether only `train(stage=...)` trains it.
    on_request: ClassVar[bool] = False
    # Whether a correction may have a label that it was not trained on.
    takes_any_label: ClassVar[bool] = False
    # Whether it learns from typed values, and not only from spans.
    learns_values: ClassVar[bool] = False

    name: str
    _: KW_ONLY
    within: Part | str = WHOLE

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.replace("-", "_").isidentifier():
            raise FarfieldError(f"a stage's name is one word, not {self.name!r:.60}.")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    @property
    def part(self) -> Part:
        return self.within if isinstance(self.within, Part) else Inside(self.within)

    @property
    def labels(self) -> tuple[str, ...]:
        """Those of its spans, as an excerpt has them."""
        raise NotImplementedError

    @property
    def is_trained(self) -> bool:
        return True

    @property
    def uses_decoder(self) -> bool:
        """Whether the choice of a decoder can change its spans."""
        return False

    def claims(self, label: str) -> bool:
        """Whether a label in its part is for it to decide, unless a later stage claims it too."""
        return not layer_of(label)

    def run(self, analyses: Sequence[Analysis], anchors: Sequence[Known]) -> list[Analysis]:
        """Return each analysis after this stage. `anchors` has this stage's own for each."""
        part = self.part
        documents = [document for analysis in analyses for document in analysis.of(part)]
        if not documents:
            return list(analyses)
        own = [
            lowered(document, known.spans, part.prefix) if known.spans else []
            for analysis, known in zip(analyses, anchors, strict=True)
            for document in analysis.of(part)
        ]
        results = iter(self.apply(documents, own, analyses[0].how))
        return [each.with_part(part, islice(results, len(each.of(part)))) for each in analyses]

    def after(self, before: Analysis, result: Analysis, known: Known) -> Analysis:
        """Return its result as the analysis that follows another, with the kept spans put back."""
        if known.kept:
            part, found = self.part, []
            for given, document in zip(before.of(part), result.of(part), strict=True):
                kept = {s: s.confidence for s in lowered(document, known.kept, part.prefix)}
                own = tuple(set(document.spans) - set(given.spans))
                spans = imposed(replace(document, spans=own), list(kept)).spans
                own = tuple(replace(s, confidence=kept[s]) if s in kept else s for s in spans)
                found.append(with_results(document, (*given.spans, *own), document.changes))
            result = result.with_part(part, found)
        return replace(result, previous=before, known=known)

    def apply(
        self, documents: Sequence[Document], anchors: Sequence[Sequence[Span]], how: How
    ) -> list[Document]:
        """Return a batch of excerpts with this stage's spans added, each under its anchors."""
        raise NotImplementedError

    def given(self, analysis: Analysis, gold: Known) -> Analysis:
        """Return an analysis with the right spans in place of those that this stage would find."""
        prefix, right = self.part.prefix, [s for s in gold.spans if not says_nothing(s)]
        found = (added(d, lowered(d, right, prefix)) for d in analysis.of(self.part))
        return analysis.with_part(self.part, found)

    def examples(self, analyses: Sequence[Analysis], golds: Sequence[Known]) -> list[Example]:
        prefix, found = self.part.prefix, []
        for analysis, gold in zip(analyses, golds, strict=True):
            for document in analysis.of(self.part):
                own = replace(document, meta={**analysis.source.meta, **document.meta})
                found.append(Example(own, by_line(lowered(document, gold.spans, prefix))))
        return found

    def trained(
        self, analyses: Sequence[Analysis], golds: Sequence[Known], trainer: Trainer
    ) -> "Stage":
        """Return it trained or, if it is already, adapted. The earlier stages have run."""
        raise NotImplementedError

    def untrained(self) -> Self:
        """Return it without what it has learnt beside its tagger, for cross-validation."""
        return self

    def residual(self, examples: Sequence[Example], trainer: Trainer) -> Crf | None:
        """Return a small model whose scores, added to its own, explain a few corrections."""
        return None

    def plus(self, residual: Crf) -> "Stage":
        """Return it with such a model's scores added, for one run."""
        return self

    def scored_by_values(self, evaluation: Evaluation) -> Evaluation:
        """If it `learns_values`, return the evaluation of documents that have typed values."""
        raise NotImplementedError

    def with_constraints(self, constraints: Iterable[Constraint]) -> "Stage":
        raise FarfieldError(f"the stage {self.name} takes no constraints.")

    def described(self, top: int) -> Iterable[str]:
        """Yield lines for `farfield inspect`."""
        yield f"labels: {', '.join(self.labels)}"


@component("again@1")
@dataclass(frozen=True, eq=False, repr=False)
class Again(Stage):
    """Earlier stages once more, on another part. Their models are held only once."""

    stages: tuple[str, ...]

    def repeated(self, earlier: Iterable[Stage]) -> list[Stage]:
        return [replace(each, within=self.within) for each in earlier if each.name in self.stages]

    def described(self, top: int) -> Iterable[str]:
        yield f"again: {', '.join(self.stages)}"


@component("stages-of@1")
@dataclass(frozen=True, eq=False, repr=False)
class StagesOf(Stage):
    """In a bundled pipeline's file, all stages of the bundled pipeline that has this name."""


def added(document: Document, spans: Iterable[Span]) -> Document:
    """Return the document with these spans as well. They must have their text."""
    return with_results(document, (*document.spans, *spans), lambda: document.changes)
