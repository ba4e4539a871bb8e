"""What a decoder needs to know of a constraint.

There is one definition of a labelling's score: its score in the lattice, plus the log of the
factor that each constraint's judge gives it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeVar, cast, runtime_checkable

from farfield._kernels.arrays import Floats, Ints
from farfield.core.batch import Batch
from farfield.core.document import Document, Span
from farfield.core.lattice import Lattice, part, tags_of
from farfield.errors import FarfieldError

T = TypeVar("T")


@dataclass(frozen=True)
class Violation:
    """One breach of a rule: why, the span at fault, and the spans that show it.

    It multiplies the labelling's weight by the rule's theta, `count` times.
    """

    reason: str
    span: Span | None = None
    evidence: tuple[Span, ...] = ()
    count: float = 1.0


@dataclass(frozen=True, eq=False)
class Scene:
    """One document's lattice, and its words where there are any.

    The lattice's positions are the tokens of document `number` of `batch`.
    """

    lattice: Lattice
    batch: Batch | None = None
    number: int = 0

    def words(self, needed_by: str) -> Batch:
        if self.batch is None:
            raise FarfieldError(
                f"{needed_by} reads the words, so decode needs document=, and predict words=."
            )
        return self.batch

    @cached_property
    def first(self) -> int:
        """The index in the batch of this document's first token."""
        return 0 if self.batch is None else int(self.batch.bounds[self.number])

    @property
    def document(self) -> Document | None:
        return None if self.batch is None else self.batch.documents[self.number]

    @cached_property
    def _memos(self) -> dict[Any, Any]:
        return {}

    def memo(self, compute: Callable[["Scene"], T]) -> T:
        """compute(self), worked out once however many judges ask."""
        if compute not in self._memos:
            self._memos[compute] = compute(self)
        return cast(T, self._memos[compute])

    def spans(self, path: Ints) -> list[Span]:
        """A path's spans. Without words, their offsets count positions."""
        tags = tags_of(self.lattice)
        firsts, ends, kinds = tags.spans(path, self.lattice.offsets)
        return self.runs(firsts, ends, [tags.labels[kind] for kind in kinds.tolist()])

    def runs(self, firsts: Ints, ends: Ints, labels: list[str]) -> list[Span]:
        """Runs of this document's positions as spans."""
        if self.batch is None:
            return list(map(Span, firsts.tolist(), ends.tolist(), labels))
        return self.batch.spans(firsts + self.first, ends + self.first, labels)


def scene_of(lattice: Lattice, batch: Batch, number: int) -> Scene:
    """One document's share of a whole batch's lattice."""
    return Scene(part(lattice, batch.bounds[number], batch.bounds[number + 1]), batch, number)


class Judge(Protocol):
    """A constraint at work on one document. It may remember the last path, to save work."""

    @property
    def ceiling(self) -> float:
        """A bound on log_factor: 0 for a constraint that only penalises."""

    def log_factor(self, path: Ints) -> float:
        """The log of the factor on this path's weight; -inf forbids."""

    def violations(self, path: Ints) -> list[Violation]:
        """What the path is charged for."""


@runtime_checkable
class Constraint(Protocol):
    @property
    def name(self) -> str:
        """How messages and explanations refer to it."""

    def judge(self, scene: Scene) -> Judge: ...


@runtime_checkable
class Bias(Constraint, Protocol):
    """A constraint whose factor is a product over positions, which Viterbi can take in."""

    def bias(self, lattice: Lattice, batch: Batch | None) -> Floats:
        """The logs (T, K) to add to the scores of a whole batch, or of one bare lattice."""


@runtime_checkable
class Witness(Protocol):
    """A constraint or a second stage that can say, for a whole batch, why tags changed."""

    def testify(
        self, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
    ) -> list[Violation]:
        """For each run of tokens, why it is tagged as in `path`. It had been given `lattice`."""
