"""The two stages that only references have: the parts of names, and an item's confidence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from farfield._kernels.arrays import Floats
from farfield.core.document import Document, Span
from farfield.core.labels import UNKNOWN
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.models.chain import Options
from farfield.models.ranker import Choice, fit_log_linear
from farfield.pipeline.analysis import Analysis, How, Known
from farfield.pipeline.anchors import layer_of, says_nothing
from farfield.pipeline.classifying import CORRECTING
from farfield.pipeline.stage import Example, Stage, Trainer, added
from farfield.pipeline.tagging import Tagging, residual
from farfield.tagger.correcting.spans import Cover, imposed, is_blank, touching
from farfield.tasks.references.cues import NAMES
from farfield.tasks.references.items import TYPE, items_of, read_items
from farfield.tasks.references.items.comparing import wrong_variables
from farfield.tasks.references.items.confidence import EVIDENCE, evidence
from farfield.tasks.references.items.item import Item
from farfield.tasks.references.items.names import name_examples, name_parts
from farfield.tasks.references.lists import ENTRIES, PARSED

_PARTS = ("family", "given", "literal", "suffix", "others")
# Only so many corrected names are learnt from, which bounds the wait after a correction.
_MOST_NAME_LISTS = 20
_CONFIDENCE_OPTIONS = Options(c2=0.5)


@component("name-parts@1")
@dataclass(frozen=True, eq=False, repr=False)
class NameParts(Tagging):
    """Labels inside the spans of authors, editors and translators. See names.py."""

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(f"{role}/{part}" for role in NAMES for part in _PARTS)

    def claims(self, label: str) -> bool:
        return label.partition("/")[0] in NAMES and "/" in label and not layer_of(label)

    def apply(
        self, documents: Sequence[Document], anchors: Sequence[Sequence[Span]], how: How
    ) -> list[Document]:
        return [
            self._corrected(document, own) if own else self._named(document, how.local)
            for document, own in zip(documents, anchors, strict=True)
        ]

    def labelled(self, example: Example) -> Iterable[Document]:
        return name_examples(
            replace(example.document, spans=(*example.document.spans, *example.spans))
        )

    def _named(self, document: Document, local: bool = False) -> Document:
        return added(document, name_parts(document, self.model, local=local))

    def _corrected(self, document: Document, anchors: Sequence[Span]) -> Document:
        """The list, read by a model that is adapted to the names in which a part was corrected."""
        lists = replace(document, spans=tuple(touching(document.spans, anchors)))
        found = Cover((plain := self._named(lists)).spans)
        mended = [s for s in anchors if found.at(s.start, s.end, 1) != ([] if is_blank(s) else [s])]
        latest = touching(lists.spans, mended[-_MOST_NAME_LISTS:])
        spans = touching(imposed(plain, anchors).spans, latest)
        examples, stage = list(name_examples(replace(plain, spans=tuple(spans)))), self
        if examples:
            stage = replace(
                self, tagger=self.plus(residual(self.model, examples, CORRECTING)).model
            )
        return replace(imposed(stage._named(document), anchors), changes=document.changes)


@component("item-confidence@2")
@dataclass(frozen=True, eq=False, repr=False)
class Confidence(Stage):
    """Makes a list's items, by a logistic regression from EVIDENCE to an item's being right."""

    on_request = True

    weights: Floats

    def __post_init__(self) -> None:
        if self.weights.shape != (len(EVIDENCE),):
            raise FarfieldError("the weights of an item's confidence do not fit its evidence.")

    @property
    def labels(self) -> tuple[str, ...]:
        return ()

    def claims(self, label: str) -> bool:
        return False

    def apply(
        self, documents: Sequence[Document], anchors: Sequence[Sequence[Span]], how: How
    ) -> list[Document]:
        return [self._with_items(each) if ENTRIES in each.meta else each for each in documents]

    def _with_items(self, document: Document) -> Document:
        @cache
        def items() -> list[Item]:
            read = read_items(document)
            chances = 0.5 + 0.5 * np.tanh(evidence(*read) @ self.weights / 2)
            return items_of(document.meta[ENTRIES], read, chances.tolist())

        result = added(document, ())
        vars(result)["meta"] = {**document.meta, PARSED: items}
        return result

    def trained(
        self, analyses: Sequence[Analysis], golds: Sequence[Known], trainer: Trainer
    ) -> "Confidence":
        """Fit it to the references that are labelled in full, from where it stands."""
        tables, right = [], []
        for document, spans in self.examples(analyses, golds):
            found, truths = read_items(document), read_items(_as_labelled(document, spans))
            unknown = [s for s in spans if s.label == UNKNOWN]
            rows = [Span(*row, "") for row in self.part.rows(document)]
            known = set(touching(rows, spans)) - set(touching(rows, unknown))
            judged = [number for number, row in enumerate(rows) if row in known]
            tables.append(evidence(*found)[judged])
            right += [not wrong_variables(truths.bodies[n], found.bodies[n]) for n in judged]
        if not right:
            raise FarfieldError("the confidence is fitted on references that are labelled in full.")
        # Each item chooses between being wrong, which has no features, and being right.
        table = np.zeros((2 * len(right), len(EVIDENCE)))
        table[1::2], pairs = np.vstack(tables), np.arange(len(table)).reshape(-1, 2)
        choices = [Choice(x, np.array([not y, y])) for x, y in zip(pairs, right, strict=True)]
        c2 = trainer.options(_CONFIDENCE_OPTIONS).c2
        return replace(self, weights=fit_log_linear(table, choices, c2, self.weights))

    def described(self, top: int) -> Iterable[str]:
        return (f"{w:>9.2f}  {name}" for w, name in zip(self.weights, EVIDENCE, strict=True))


def _as_labelled(found: Document, gold: Sequence[Span]) -> Document:
    """A list with its right spans. Where these have no parts of names or no types, its own."""
    spans = [span for span in gold if not says_nothing(span)]
    if not any("/" in span.label for span in spans):
        spans += [span for span in found.spans if "/" in span.label]
    # Of two types on one line, the later counts.
    types = [span for span in found.spans if span.label.startswith(TYPE)]
    return replace(found, spans=(*types, *spans))
