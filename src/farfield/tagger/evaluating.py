"""A tagger's scores on labelled documents, with and without the whole document."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from farfield.core.document import Document
from farfield.core.labels import UNKNOWN
from farfield.errors import FarfieldError, quantity
from farfield.evaluation import Counts, Gain, Scores, paired_bootstrap, score
from farfield.evaluation.scores import CONVENTION, aligned, is_unknown
from farfield.formats.value_sheets import typed_values
from farfield.tagger.tagger import FINISHERS


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """The true documents, and the same ones tagged in full and by the local model alone.

    `whole` and `local` are their scores. Printing it gives a table of both.
    """

    unit: ClassVar[str] = "spans"

    gold: Sequence[Document]
    predicted: Sequence[Document]
    predicted_locally: Sequence[Document]
    notes: tuple[str, ...] = ()

    @cached_property
    def whole(self) -> Scores:
        return score(self.gold, self.predicted)

    @cached_property
    def local(self) -> Scores:
        return score(self.gold, self.predicted_locally)

    @cached_property
    def gain(self) -> Gain:
        return paired_bootstrap(self.local, self.whole)

    @property
    def f1(self) -> float:
        """The whole-document F1, in percent."""
        return self.whole.f1

    def rows(self) -> list[list[str]]:
        """For each label and for all: its spans, both precisions, recalls and F1s, the gain."""
        nothing = Counts(0, 0, 0)
        pairs = [
            (label, self.local.labels.get(label, nothing), self.whole.labels.get(label, nothing))
            for label in sorted({*self.local.labels, *self.whole.labels})
        ]
        return [
            [label, str(whole.gold), *local.cells(), *whole.cells(), f"{whole.f1 - local.f1:+.2f}"]
            for label, local, whole in [*pairs, ("all", self.local, self.whole)]
        ]

    def remarks(self) -> list[str]:
        return [
            f"Gain: {self.gain} (paired bootstrap over {quantity(len(self.gold), 'document')}).",
            f"Tokens right: {self.local.token_accuracy:.2f}% local, "
            f"{self.whole.token_accuracy:.2f}% whole-document.",
            CONVENTION,
            *self.notes,
        ]

    def __repr__(self) -> str:
        return f"<Evaluation: F1 {self.local.f1:.2f} local, {self.f1:.2f} whole-document>"

    def __str__(self) -> str:
        rates = ["precision", "recall", "    F1"]
        lines = aligned([["label", self.unit, *rates, *rates, "gain"], *self.rows()])
        width = len("  ".join(rates))
        titles = "  ".join(f" {title} ".center(width, "-") for title in ("local", "whole document"))
        indent = " " * lines[0].index("precision")
        return "\n".join([indent + titles, *lines, "", *self.remarks()])


def labelled(documents: Iterable[Document]) -> list[Document]:
    """The true documents, with `?` over what nobody has labelled."""
    found = list(documents) if isinstance(documents, Iterable) else [documents]
    if not all(isinstance(document, Document) for document in found):
        raise FarfieldError("evaluation needs Documents. For a file, pass farfield.read(path).")
    unlabelled = all(is_unknown(span.label) for document in found for span in document.spans)
    if unlabelled and not any(map(typed_values, found)):
        raise FarfieldError("these documents have no labelled spans to score against.")
    return [document.with_unknown() for document in found]


def as_tagged(gold: Document, finish: str | None) -> Document:
    """A true document as a tagger would give it: without links, and with its spans finished."""
    unknown = tuple(span for span in gold.spans if span.label == UNKNOWN)
    known = replace(gold, spans=tuple(s for s in gold.spans if s.label != UNKNOWN), links=())
    known = FINISHERS[finish](known) if finish else known
    return replace(known, spans=(*known.spans, *unknown))
