"""The models that turn a reference into an item, as one tagger that a model file can hold."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from itertools import pairwise

import numpy as np

from farfield.core.batch import Batch, batch_of
from farfield.core.document import Document
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, rescored
from farfield.core.registry import component
from farfield.decoding.plan import Decoder
from farfield.features.tokenisers import line_numbers
from farfield.models.base import Model
from farfield.models.crf import Crf
from farfield.tagger.tagger import Tagger
from farfield.tasks.loading import load
from farfield.tasks.references.items.confidence import Calibration
from farfield.tasks.references.items.names import name_parts
from farfield.tasks.references.items.types import TYPES, TypeModel
from farfield.tasks.references.tokens import reference_pieces
from farfield.tasks.references.vocabulary import form

# An annotated document's meta holds the probability of each line's type under this key.
TYPE_CHANCES = "type chances"
# A list is in a correction's style if this share of its boundaries occur in the correction.
_SAME_STYLE = 0.75
_GAP = 12


def boundaries(tagger: Tagger, document: str | Document) -> list[str]:
    """A list's style: for each two fields, their labels and what is printed between them.

    Names add the shape of their first words, since styles differ in little else so plainly.
    """
    tagged, found = tagger.tag(document, local=True), []
    spans = [span for span in tagged.spans if "/" not in span.label]
    for before, after in pairwise(spans):
        gap = tagged.text[before.end : after.start]
        if "\n" not in gap:
            found.append(f"{before.label}{gap.replace(' ', '')[:_GAP]}{after.label}")
        if before.label == "author":
            words = before.text.replace(",", " , ").replace(".", " . ").split()
            found.append(" ".join(map(form, words[:3])))
    return found


@component("reference-correction@1")
@dataclass(frozen=True, eq=False)
class Correction:
    """What the corrected items of one list taught: models whose scores add to the tagger's.

    It acts on the lists that hold one of its `references`, or whose `boundaries` are mostly its
    own. Every other list is read as before.
    """

    references: tuple[str, ...]
    boundaries: tuple[str, ...]
    fields: Crf
    names: Crf | None
    types: Crf | None

    def suits(self, text: str, found: list[str]) -> bool:
        """Whether it acts on the list with this text and these boundaries."""
        if not set(self.references).isdisjoint(text.split("\n")):
            return True
        own = set(self.boundaries)
        return sum(each in own for each in found) > _SAME_STYLE * len(found)


@dataclass(frozen=True, eq=False)
class ScoreSum(Model):
    """A model, and another whose scores add to it. The first may have gained tags since."""

    base: Model
    more: Crf

    @property
    def tags(self) -> TagSet:
        return self.base.tags

    def lattice(self, batch: Batch) -> Lattice:
        base, more = self.base.lattice(batch), self.more.lattice(batch)
        new = (0, len(base.labels) - len(more.labels))
        scores = base.scores + np.pad(more.scores, ((0, 0), new))
        return rescored(base, scores, base.transitions + np.pad(more.transitions, new))


@component("reference-tagger@1")
@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ReferenceTagger(Tagger):
    """A tagger of fields, with the models of names, of types and of an item's confidence."""

    names: Tagger
    types: TypeModel
    calibration: Calibration
    corrections: tuple[Correction, ...] = ()

    def tag(
        self, document: str | Document, *, local: bool = False, decoder: Decoder = "auto"
    ) -> Document:
        return Tagger.tag(self.for_list(document), document, local=local, decoder=decoder)

    def tag_many(
        self, documents: Iterable[str | Document], *, local: bool = False, decoder: Decoder = "auto"
    ) -> Iterator[Document]:
        if not self.corrections or isinstance(documents, str | Document):
            return super().tag_many(documents, local=local, decoder=decoder)
        return (self.tag(document, local=local, decoder=decoder) for document in documents)

    def for_list(self, document: str | Document) -> "ReferenceTagger":
        """This tagger with the corrections that suit a list built in, and without the others."""
        if not self.corrections:
            return self
        tagger = replace(self, corrections=())
        found = boundaries(tagger, document)
        text = document if isinstance(document, str) else document.text
        model, names, classifiers = self.model, self.names, self.types.classifiers
        for each in self.corrections:
            if each.suits(text, found):
                model = ScoreSum(model, each.fields)
                names = (
                    replace(names, model=ScoreSum(names.model, each.names)) if each.names else names
                )
                classifiers += (each.types,) if each.types else ()
        types = replace(self.types, classifiers=classifiers)
        return replace(tagger, model=model, names=names, types=types)

    def annotate(self, document: Document, *, local: bool = False) -> Document:
        """The list with its fields, the nested parts of its names, and each line's type in meta."""
        tagger = self.for_list(document)
        return tagger.completed(tagger.tag(document, local=local), local=local)

    def completed(self, tagged: Document, *, local: bool = False) -> Document:
        """The same for a list whose fields are given."""
        spans = [span for span in tagged.spans if "/" not in span.label]
        lines = tagged.text.count("\n") + 1
        types, chances = np.full(lines, "document", object), np.zeros(lines)
        batch = batch_of([tagged], reference_pieces)
        if len(batch):
            found = self.types.probabilities(batch, local=local)
            filled = line_numbers(batch.text, batch.starts[batch.offsets[:-1]])
            types[filled] = np.array(self.types.names, object)[found.argmax(axis=1)]
            chances[filled] = found.max(axis=1)
        meta = {**tagged.meta, TYPES: types.tolist(), TYPE_CHANCES: chances.tolist()}
        parts = name_parts(tagged, self.names, local=local)
        return Document(tagged.text, (*spans, *parts), tagged.id, meta=meta)


def joined(
    tagger: Tagger, names: Tagger, types: TypeModel, calibration: Calibration
) -> ReferenceTagger:
    own = {field.name: vars(tagger)[field.name] for field in fields(Tagger)}
    return ReferenceTagger(**own, names=names, types=types, calibration=calibration)


def with_item_models(tagger: Tagger) -> ReferenceTagger:
    """A tagger that only labels fields is given the bundled models of names and types."""
    if isinstance(tagger, ReferenceTagger):
        return tagger
    bundled = load("references")
    assert isinstance(bundled, ReferenceTagger)
    return joined(tagger, bundled.names, bundled.types, bundled.calibration)
