"""Scores of values against a sheet, wherever in the document they were found."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from farfield.core.document import Document, Span
from farfield.evaluation import Counts, Scores, score
from farfield.formats.value_sheets import typed_values
from farfield.pipeline.cells import RECORD
from farfield.tagger.evaluating import Evaluation
from farfield.tasks.records.values.kinds import Kind, Spelling, letters
from farfield.tasks.records.values.text import Text


@dataclass(frozen=True, eq=False, repr=False)
class ValueEvaluation(Evaluation):
    """`sheet` has the documents with their typed values, and `gold` the same with their places."""

    unit: ClassVar[str] = "values"

    sheet: Sequence[Document] = ()
    kinds: Mapping[str, Kind] = field(default_factory=dict)

    @cached_property
    def whole(self) -> Scores:
        return self._scores(self.predicted, self._meaning)

    @cached_property
    def local(self) -> Scores:
        return self._scores(self.predicted_locally, self._meaning)

    def _meaning(self, heading: str, typed: str) -> str:
        return _meaning(self.kinds.get(heading, Text()), typed)

    def _scores(self, predicted: Sequence[Document], key: Callable[[str, str], str]) -> Scores:
        right, given, true, by_document = Counter[str](), Counter[str](), Counter[str](), []
        for gold, guess in zip(self.sheet, predicted, strict=True):
            row, cells = typed_values(gold), guess.meta[RECORD]
            wanted = {(x, key(x, typed)) for x, cell in row.items() for typed in cell}
            found = {(x, key(x, s["value"])) for x in row if x in cells for s in cells[x]["spans"]}
            for counter, each in ((right, wanted & found), (given, found), (true, wanted)):
                counter.update(heading for heading, _ in each)
            by_document.append((len(wanted & found), len(found), len(wanted)))
        labels = {x: Counts(right[x], given[x], true[x]) for x in sorted(true | given)}
        confusion, table = score(self.gold, predicted).confusion, np.array(by_document)
        return Scores(right.total(), given.total(), true.total(), labels, confusion, table)

    def remarks(self) -> list[str]:
        whole, local = map(wholly_right, (self.whole, self.local))
        literal = self._scores(self.predicted, lambda _, typed: letters(typed))
        return [
            super().remarks()[0],
            f"Wholly right documents: {local:.2f}% local, {whole:.2f}% whole-document.",
            "A value is right if it is the same date, amount or words as in the sheet. "
            f"By the letters and digits as typed, F1 is {literal.f1:.2f}.",
            *self.notes,
        ]


def wholly_right(scores: Scores) -> float:
    """Return the percentage of documents with no value wrong or missing."""
    return float(100 * (np.ptp(scores.by_document, axis=1) == 0).mean())


def by_values(evaluation: Evaluation, kinds: Mapping[str, Kind]) -> ValueEvaluation:
    """Return the evaluation of documents that have typed values."""
    sheet, predicted = evaluation.gold, evaluation.predicted
    gold = [
        replace(d, spans=tuple(_places(d, p, kinds))) for d, p in zip(sheet, predicted, strict=True)
    ]
    others = sorted({heading for each in sheet for heading in typed_values(each)} - {*kinds})
    note = f"The model has no field {', '.join(others)}; those values count as missed."
    notes = (*evaluation.notes, note) if others else evaluation.notes
    return ValueEvaluation(gold, predicted, evaluation.predicted_locally, notes, sheet, kinds)


def _meaning(kind: Kind, typed: str) -> str:
    return next(iter(kind.values(typed)), letters(typed))


def _places(gold: Document, guess: Document, kinds: Mapping[str, Kind]) -> Iterator[Span]:
    """For the report, a place for each typed value: the model's if it is right, or the first."""
    document = None
    for heading, cell in guess.meta[RECORD].items():
        kind = kinds.get(heading, Text())
        found = {_meaning(kind, each["value"]): each for each in cell["spans"]}
        for typed in typed_values(gold).get(heading, ()):
            if own := found.get(_meaning(kind, typed)):
                yield Span(own["start"], own["end"], cell["label"])
                continue
            document = document or Spelling(gold.text)
            yield from (Span(*m.mention[:2], cell["label"]) for m in kind.find(typed, document)[:1])
