"""Steps that can be taken back, each by itself, whatever other tabs have done since."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar

from farfield.core.document import Document
from farfield.pipeline.analysis import Known
from farfield.pipeline.anchors import rivals_among
from farfield.server.errors import Refusal
from farfield.server.review.record import Review

T = TypeVar("T")

_MOST_STEPS = 1000
_OVERTAKEN = (
    "that step cannot be undone, since the same place has been changed after it from elsewhere."
)


@dataclass(frozen=True)
class _Difference(Generic[T]):
    """What a step added to a sequence, and what it removed from which index."""

    added: frozenset[T]
    removed: tuple[tuple[int, T], ...]

    @classmethod
    def of(cls, before: Sequence[T], after: Sequence[T]) -> "_Difference[T]":
        now = frozenset(after)
        return cls(now.difference(before), tuple(x for x in enumerate(before) if x[1] not in now))

    def undone(self, now: Sequence[T]) -> tuple[T, ...]:
        if not self.added.issubset(now):
            raise Refusal(409, _OVERTAKEN)
        found = [each for each in now if each not in self.added]
        present = set(found)
        for index, each in self.removed:
            if each not in present:
                found.insert(index, each)
        return tuple(found)


class Step(NamedTuple):
    """`differences` are those of all that was `_said`. `text` is the hash of the text after it.

    A step that changed the text moved all later offsets, and keeps the `document` from before.
    """

    id: str
    did: str
    differences: tuple[_Difference[Any], ...]
    text: int
    document: Document | None
    sizes: tuple[int, ...]
    labels: frozenset[str]


def _said(review: Review) -> tuple[Sequence[Any], ...]:
    return *review.anchors, tuple(review.typed.items())


class Steps:
    """The latest steps of all documents. Each tab holds the keys of its own."""

    def __init__(self) -> None:
        self.run = secrets.token_hex(4)
        self._steps: dict[str, Step] = {}

    def add(self, before: Review, after: Review, did: str) -> str:
        """Remember a step, and return its key."""
        pairs = zip(_said(before), _said(after), strict=True)
        text = after.document.text
        self._steps[key := secrets.token_hex(6)] = Step(
            before.id,
            did,
            tuple(_Difference[Any].of(old, new) for old, new in pairs),
            hash(text),
            None if before.document.text == text else before.document,
            tuple(map(len, after.anchors)),
            frozenset(after.labels).difference(before.labels),
        )
        if len(self._steps) > _MOST_STEPS:
            del self._steps[next(iter(self._steps))]
        return key

    def undone(self, review: Review, key: str) -> tuple[Review, str]:
        """Return a review without one step, and what that step had done."""
        if (step := self._steps.get(key)) is None or step.id != review.id:
            raise Refusal(409, "that step can no longer be undone.")
        moved = step.document and step.sizes != tuple(map(len, review.anchors))
        if moved or hash(review.document.text) != step.text:
            raise Refusal(409, _OVERTAKEN)
        pairs = zip(step.differences, _said(review), strict=True)
        spans, links, kept, typed = (difference.undone(now) for difference, now in pairs)
        anchors = Known(spans, links, kept)
        back = {span for _, span in step.differences[0].removed}
        if back and any(map(rivals_among(s for s in anchors.spans if s not in back), back)):
            raise Refusal(409, _OVERTAKEN)
        unused = step.labels.difference(span.label for span in anchors.spans)
        labels = tuple(label for label in review.labels if label not in unused)
        document = step.document or review.document
        earlier = replace(review, document=document, anchors=anchors, labels=labels)
        return earlier.with_typed(dict(typed)), step.did

    def forget(self, key: str) -> None:
        self._steps.pop(key, None)

    def forget_document(self, id: str) -> None:
        self._steps = {key: step for key, step in self._steps.items() if step.id != id}
