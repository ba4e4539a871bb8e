"""Scoring whole items against corrected ones."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.pipeline.pipeline import Model
from farfield.tasks.loading import Named
from farfield.tasks.references.corrected import ITEMS, checked, sources_of
from farfield.tasks.references.items.comparing import JUDGED, wrong_variables
from farfield.tasks.references.items.confidence import DOUBT
from farfield.tasks.references.parser import parse_references, pipeline_of


@dataclass(frozen=True)
class ItemScores:
    """For each item, the judged variables that the model gets wrong, and its confidence."""

    wrong: tuple[tuple[str, ...], ...]
    confidences: tuple[float, ...]

    @property
    def accuracy(self) -> float:
        """The percentage of items that are wholly right."""
        return 100 * self.wrong.count(()) / len(self.wrong)

    def __str__(self) -> str:
        total, errors = len(self.wrong), Counter(name for each in self.wrong for name in each)
        sure = [not w for w, c in zip(self.wrong, self.confidences, strict=True) if c >= DOUBT]
        lines = [
            f"Wholly right: {self.wrong.count(())} of {total} items ({self.accuracy:.1f}%).",
            f"With confidence {DOUBT} or more: {sum(sure)} of {len(sure)}.",
        ]
        if errors:
            lines += ["", f"{'variable':<16}{'wrong':>6}"]
            lines += [f"{name:<16}{errors[name]:>6}" for name in JUDGED if errors[name]]
        return "\n".join(lines)


def evaluate_references(
    items: Iterable[Mapping[str, Any]],
    *,
    model: Named = "references",
    local: bool = False,
) -> ItemScores:
    """Parse the source of each corrected item again, and compare the result with the item.

    An item is right if its type, authors, editors, year, title, container, volume, issue, pages,
    publisher, DOI, URL and arXiv id all agree in their letters and digits. The result has
    `accuracy`, and for each item its `wrong` variables; printed, it is a short report.

    Args:
        items: The CSL-JSON items of one list, each with its printed text in `custom.source`.
        model: The model to score: a name, a path or a Tagger.
        local: Read each reference without regard to the style of the others.

    >>> (item,) = ff.parse_references(["Okoro N. Tolls and tides. J Transp Mem. 2016;31:512-27."])
    >>> ff.evaluate_references([item, item | {"volume": "13"}]).wrong
    ((), ('volume',))
    """
    return _item_scores([checked(items)], pipeline_of(model), local=local)


def scores_of_corrected(documents: Sequence[Document], model: Model) -> ItemScores | None:
    """Return the scores of whole items, if all the documents were read from corrected CSL-JSON."""
    if not documents or not all(ITEMS in document.meta for document in documents):
        return None
    return _item_scores([document.meta[ITEMS] for document in documents], model)


def _item_scores(
    lists: Iterable[Sequence[Mapping[str, Any]]], model: Model, *, local: bool = False
) -> ItemScores:
    pairs = [
        pair
        for truths in lists
        for pair in zip(
            truths, parse_references(sources_of(truths), model=model, local=local), strict=True
        )
    ]
    if not pairs:
        raise FarfieldError("there are no items to score.")
    wrong = tuple(tuple(wrong_variables(truth, item)) for truth, item in pairs)
    return ItemScores(wrong, tuple(item["custom"]["confidence"] for _, item in pairs))
