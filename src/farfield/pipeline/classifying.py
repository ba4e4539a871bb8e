"""The stage that gives each row of its part a class: each line, or each span of a label."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property

import numpy as np

from farfield._kernels.arrays import Floats, Longs
from farfield.core.attributes import Attributes
from farfield.core.batch import Batch, batch_of
from farfield.core.document import Document, Span, Tokens
from farfield.core.labels import tag_set
from farfield.core.lattice import assemble
from farfield.core.registry import component
from farfield.features.encoder import Encoder, fit_encoder
from farfield.features.lexicons import Lexicon
from farfield.features.tokenisers import TOKENISERS
from farfield.models import chain
from farfield.models.chain import Options
from farfield.models.crf import Crf
from farfield.models.stacked.style import Style
from farfield.models.stacked.votes import sequences_of
from farfield.pipeline.analysis import Analysis, How, Known
from farfield.pipeline.anchors import layer_of, says_nothing
from farfield.pipeline.lessons import LESSON_OPTIONS
from farfield.pipeline.parts import LAYER
from farfield.pipeline.stage import Example, Stage, Trainer, added

# Few iterations, since a person is waiting.
CORRECTING = Options(c2=0.2, max_iterations=12, all_pairs=True, fixed_transitions=True, threads=1)
_TRAINING = Options(c2=0.3, max_iterations=80, all_pairs=True)
_SURE = 0.6


@component("classifying@1")
@dataclass(frozen=True, eq=False, repr=False)
class Classifying(Stage):
    """A stage that gives a class to each span of an earlier stage, or else to each line.

    The class is a span over the same text, with the label `NAME>CLASS`.

    Args:
        name: What the classes are, such as "kind".
        templates: Feature templates. A span has the features of all its tokens.
        tokeniser: The name of a tokeniser.
        within: The label of the spans to classify.

    The other fields are private. The templates may read `lexicons`. The scores of `models` add up,
    and a class that the first does not know starts from its least. Under `style`, the rows of one
    document vote on each other's class, and its clues are read at their first tokens. `default` is
    what `annotate` gives a row without words, and `rare` are classes that only a person gives.

    >>> ff.Classifying("kind", ("lower@1",), within="item")
    <Classifying kind>
    """

    templates: Sequence[str]
    tokeniser: str = "pieces@2"
    _: KW_ONLY
    models: tuple[Crf, ...] = ()
    lexicons: Mapping[str, Lexicon] = field(default_factory=dict)
    style: Style | None = None
    default: str | None = None
    rare: tuple[str, ...] = ()

    @property
    def layer(self) -> str:
        return self.name + LAYER

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for each in self.models for name in each.names))

    @property
    def offered(self) -> tuple[str, ...]:
        """The classes that a person can choose from."""
        return tuple(sorted({*self.classes, *self.rare}))

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.layer + name for name in self.classes)

    @property
    def is_trained(self) -> bool:
        return bool(self.models)

    def claims(self, label: str) -> bool:
        return layer_of(label) == self.layer

    def apply(
        self, documents: Sequence[Document], anchors: Sequence[Sequence[Span]], how: How
    ) -> list[Document]:
        found = self._classes(documents, how.local)
        for number, (document, own) in enumerate(zip(documents, anchors, strict=True)):
            if known := self.by_row(document, own):
                found[number] = self._corrected(document, found[number], known, how.local)
        results = []
        for document, classes in zip(documents, found, strict=True):
            rows, text = self.part.rows(document), document.text
            spans = (
                Span(*rows[row], self.layer + name, text[slice(*rows[row])], chance)
                for row, (name, chance) in classes.items()
            )
            results.append(added(document, spans))
        return results

    def by_row(self, document: Document, spans: Sequence[Span]) -> dict[int, str]:
        """Return the classes that these spans give, by row. A span counts where it begins."""
        own = [s for s in spans if s.label.startswith(self.layer) and not says_nothing(s)]
        starts = np.array([start for start, _ in self.part.rows(document)] if own else [])
        rows = (starts.searchsorted([span.start for span in own], "right") - 1).tolist()
        return {row: s.label.removeprefix(self.layer) for row, s in zip(rows, own, strict=True)}

    def trained(
        self, analyses: Sequence[Analysis], golds: Sequence[Known], trainer: Trainer
    ) -> "Classifying":
        more = self._fitted(self.examples(analyses, golds), trainer.options(_TRAINING))
        return self if more is None else self.plus(more)

    def residual(self, examples: Sequence[Example], trainer: Trainer) -> Crf | None:
        return self._fitted(examples, trainer.options(LESSON_OPTIONS))

    def plus(self, residual: Crf) -> "Classifying":
        return replace(self, models=(*self.models, residual))

    def probabilities(self, batch: Batch, *, local: bool = False) -> Floats:
        """Return the probability (S, K) of each class for each sequence."""
        scores = self._scores(batch)
        if self.style and not local:
            units, flat = sequences_of(batch, self.lexicons), np.zeros((scores.shape[1],) * 2)
            lattice = assemble(scores, flat, tag_set(self.classes), units.voters)
            scores = self.style.voted(units, lattice).scores
        return _softmax(scores)

    def fit(
        self, batch: Batch, classes: Sequence[str], options: Options, min_count: int = 1
    ) -> Crf:
        """Return a classifier of the batch's sequences, whose scores add to this stage's."""
        tags = tag_set(tuple(dict.fromkeys((*self.classes, *sorted(set(classes))))))
        encoder = fit_encoder(batch, self.templates, self.lexicons, min_count)
        attributes, base = _pooled(encoder, batch), None
        if self.models:
            scores, flat = _widened(self._scores(batch), len(tags)), np.zeros((len(tags),) * 2)
            base = assemble(scores, flat, tags, attributes.offsets)
        gold = np.array(list(map(tags.names.index, classes)), np.int32)
        weights = chain.fit_chain(attributes, gold, tags, replace(options, ends=False), base=base)
        return Crf(tags.names, encoder, weights)

    def _classes(
        self, documents: Sequence[Document], local: bool
    ) -> list[dict[int, tuple[str, float]]]:
        """For each document, the class of each row that has words, with its probability."""
        tokenised = [self._tokenised(document) for document in documents]
        batch, names = batch_of([document for document, _ in tokenised], None), self.classes
        chances = self.probabilities(batch, local=local) if len(batch) else np.zeros((0, 1))
        best = zip(chances.argmax(axis=1).tolist(), chances.max(axis=1).tolist(), strict=True)
        return [
            {row: (names[k], chance) for row, (k, chance) in zip(rows.tolist(), best, strict=False)}
            for _, rows in tokenised
        ]

    def _corrected(
        self,
        document: Document,
        found: dict[int, tuple[str, float]],
        known: Mapping[int, str],
        local: bool,
    ) -> dict[int, tuple[str, float]]:
        known = {row: name for row, name in known.items() if row in found}
        if any(found[row][0] != name for row, name in known.items()):
            # With the corrected rows alone as examples, their class would spread to every other.
            sure = {row: name for row, (name, chance) in found.items() if chance > _SURE}
            if more := self._fitted_to([(document, {**sure, **known})], CORRECTING):
                [found] = self.plus(more)._classes([document], local)
        return found | {row: (name, 1.0) for row, name in known.items()}

    def _fitted(self, examples: Sequence[Example], options: Options) -> Crf | None:
        return self._fitted_to([(d, self.by_row(d, spans)) for d, spans in examples], options)

    def _fitted_to(
        self, examples: Sequence[tuple[Document, Mapping[int, str]]], options: Options
    ) -> Crf | None:
        documents, classes = [], []
        for document, known in examples:
            tokenised, rows = self._tokenised(document, list(known))
            documents.append(tokenised)
            classes += [known[row] for row in rows.tolist()]
        return self.fit(batch_of(documents, None), classes, options) if classes else None

    def _tokenised(
        self, document: Document, only: Sequence[int] | None = None
    ) -> tuple[Document, Longs]:
        """The document with a sequence for each row that has words, and the rows' numbers."""
        tokens = TOKENISERS[self.tokeniser](document.text)
        heads = np.array([start for start, _ in self.part.rows(document)])
        starts, ends, rows = (
            tokens.starts,
            tokens.ends,
            heads.searchsorted(tokens.starts, "right") - 1,
        )
        if only is not None:
            kept = np.isin(rows, only)
            starts, ends, rows = starts[kept], ends[kept], rows[kept]
        firsts = np.flatnonzero(np.diff(rows, prepend=-1))
        cuts = np.append(firsts, len(rows)).astype(np.int32)
        result = added(document, ())
        vars(result)["tokens"] = Tokens(starts, ends, cuts)
        return result, rows[firsts]

    def _scores(self, batch: Batch) -> Floats:
        first, *rest = (each.weights.scores(_pooled(each.encoder, batch)) for each in self.models)
        names = self.classes
        total = _widened(first, len(names))
        for each, own in zip(self.models[1:], rest, strict=True):
            total[:, list(map(names.index, each.names))] += own
        return total


def _pooled(encoder: Encoder, batch: Batch) -> Attributes:
    """One position for each sequence, with the attributes of all its tokens."""
    own = encoder.encode(batch)
    alone = np.arange(len(batch.offsets), dtype=np.int32)
    return Attributes(own.rows[batch.offsets], own.ids, own.values, alone, own.count)


def _widened(scores: Floats, width: int) -> Floats:
    missing = width - scores.shape[1]
    return np.pad(scores, ((0, 0), (0, missing)), "minimum") if missing else scores


def _softmax(scores: Floats) -> Floats:
    # SciPy's would add a tenth of a second of imports to the start of every command.
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))
