"""What decoding, training and explaining need to know of a constraint.

A labelling has one score: its score in the lattice, plus the log of the factor that each
constraint gives it.
"""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any, ClassVar, Protocol, TypeVar, cast

import numpy as np

from farfield._kernels.arrays import Bools, Float32s, Floats, Ints
from farfield.constraints.counters import Counter
from farfield.core.attributes import Attributes
from farfield.core.batch import Batch, batch_of
from farfield.core.document import Document, Span
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, part, path_score, tags_of
from farfield.core.registry import component
from farfield.errors import FarfieldError

T = TypeVar("T")
C = TypeVar("C", bound=type["Constraint"])

Mention = tuple[int, int, int]  # a span as its first token, its end token and its label's number


@dataclass(frozen=True)
class Violation:
    """One breach of a rule. Local search edits the spans that it names, and explanations cite them.

    Args:
        reason: What is wrong, in words.
        span: The span at fault, if there is one.
        evidence: The spans that show it.
        count: How many times it multiplies the labelling's weight by the rule's theta.

    >>> ff.Violation("there is no total", count=2).reason
    'there is no total'
    """

    reason: str
    span: Span | None = None
    evidence: tuple[Span, ...] = ()
    count: float = 1.0


@dataclass(frozen=True, eq=False)
class ScoringContext:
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

    def memo(self, compute: Callable[["ScoringContext"], T]) -> T:
        """compute(self), worked out once however many scorers ask."""
        if compute not in self._memos:
            self._memos[compute] = compute(self)
        return cast(T, self._memos[compute])

    def score(self, constraints: Iterable["Constraint"], path: Ints) -> float:
        """A path's score: its own, plus the log of each constraint's factor."""
        factors = sum(constraint.scorer(self).log_factor(path) for constraint in constraints)
        return path_score(self.lattice, path) + factors

    def spans(self, path: Ints) -> list[Span]:
        """A path's spans. Without words, their offsets count positions."""
        tags = tags_of(self.lattice)
        firsts, ends, label_ids = tags.spans(path, self.lattice.offsets)
        return self.spans_at(
            firsts, ends, [tags.labels[label_id] for label_id in label_ids.tolist()]
        )

    def spans_at(self, firsts: Ints, ends: Ints, labels: list[str]) -> list[Span]:
        """The spans with these first and end positions."""
        if self.batch is None:
            return list(map(Span, firsts.tolist(), ends.tolist(), labels))
        return self.batch.spans(firsts + self.first, ends + self.first, labels)


def context_of(lattice: Lattice, batch: Batch | None, number: int) -> ScoringContext:
    """One document's share of a whole batch's lattice. Without a batch, it is one document."""
    if batch is None:
        return ScoringContext(lattice)
    return ScoringContext(
        part(lattice, batch.bounds[number], batch.bounds[number + 1]), batch, number
    )


class Scorer:
    """A constraint applied to one document. It may remember the last path, to save work.

    upper_bound: the most that `log_factor` can be.
    missing_labels: the labels, by number, of which a new span anywhere may end a violation.
    None means all of them.
    seen_labels: the labels, by number, on whose spans alone the factor depends. None means that
    any tag may matter. The sampler remembers factors by these spans.
    pair_factors: if the factor is a product over pairs of mentions that share words, the tables
    `ngrams` and (`exact`, `within`) of _kernels/mentions.py, which the sampler's kernel can score.
    """

    upper_bound: float = 0.0
    missing_labels: Set[int] | None = None
    seen_labels: Set[int] | None = None
    pair_factors: tuple[Ints, Floats] | None = None

    def log_factor(self, path: Ints) -> float:
        """The log of the factor on this path's weight; -inf forbids."""
        raise NotImplementedError

    def violations(self, path: Ints) -> list[Violation]:
        """What the path is penalised for. Local search edits the spans that they name."""
        return []

    def count(self, path: Ints) -> float:
        """The number of violations, which tells how far a forbidden path is from a legal one."""
        return sum(violation.count for violation in self.violations(path))

    def value_groups(self, path: Ints) -> tuple[list[list[Mention]], int] | None:
        """For a limit on values: the spans of each value, and how many values may stay."""
        return None


class HeldOutScores(Protocol):
    """Labelled documents, with their scores by a model that did not learn from them.

    gold (T,): the right tags. bounds (D + 1,): the position at which each document begins.
    """

    @property
    def lattice(self) -> Lattice: ...
    @property
    def gold(self) -> Ints: ...
    @property
    def bounds(self) -> Ints: ...
    @property
    def batch(self) -> Batch: ...
    @property
    def documents(self) -> Sequence[Document]: ...

    def decode(self, constraints: Sequence["Constraint"]) -> Ints:
        """The path (T,) that the default decoder finds under these constraints."""

    def span_f1(self, path: Ints) -> float: ...

    def best(
        self, candidates: Iterable["Constraint"], probe: "Constraint | None" = None
    ) -> "Constraint":
        """The first of the candidates with the best sum of span and token F1.

        Only the documents that violate `probe`, if it is given, are decoded.
        """

    def fit_unary(self, attributes: Attributes, prior: Float32s) -> Float32s:
        """The weights (A, K) whose potentials, added to the lattice, make `gold` likeliest."""


class Form(Enum):
    """What a constraint's factor depends on. It decides the solver."""

    UNARY = auto()  # each position by itself: added to the scores, for Viterbi
    COUNTING = auto()  # how often groups of labels are entered: the exact search
    GLOBAL = auto()  # anything: local search, or the sampler


class Constraint:
    """The protocol of every constraint. Inherit from it, in a frozen dataclass, to write one.

    A constraint of your own defines `scorer`, which returns that of a `Rule`. It may also define
    `name`, `named_labels`, `inside` and `fit`. The other members are private. To save it in a
    model, or name it in a rules file, see `register_constraint`.

    >>> from dataclasses import dataclass
    >>> @dataclass(frozen=True)
    ... class Short(ff.Constraint):
    ...     longest: int
    ...
    ...     def scorer(self, context):
    ...         return ff.Rule(self.too_long, theta=0).scorer(context)
    ...
    ...     def too_long(self, spans):
    ...         return [ff.Violation("long", s) for s in spans if s.end - s.start > self.longest]
    >>> lattice = ff.Lattice([[0, 1], [0, 3], [0, 2]], [[0, 0], [0, 0]], ["O", "name"])
    >>> ff.decode(lattice, [Short(2)]).labels
    ['O', 'name', 'name']
    """

    form: ClassVar[Form] = Form.GLOBAL
    # Whether kernels do its work, so that threads gain by sharing a batch.
    compiled: ClassVar[bool] = False
    # Whether it only stands for the constraints that `fit` will return.
    needs_fitting: ClassVar[bool] = False

    @property
    def name(self) -> str:
        """How messages and explanations refer to it."""
        return type(self).__name__

    @property
    def named_labels(self) -> tuple[str, ...]:
        """The labels that it names. A tagger refuses it if one of them is unknown."""
        return ()

    @property
    def requires_spans(self) -> bool:
        """Whether it can add a span for which there is no evidence."""
        return False

    def has_invented(self, span: Span) -> bool:
        """Whether it made up this span, which has the confidence of the scores alone."""
        return False

    def inside(self, parent: str) -> "Constraint":
        """Return it as the tagger inside `parent` needs it, if all its labels are `parent/...`."""
        raise FarfieldError(f"{self.name} cannot act on the labels inside {parent!r}.")

    def for_tags(self, tags: TagSet) -> "Constraint":
        """Return it for a model whose tag set has changed, with all that was fitted kept."""
        return self

    def worth_fitting(self, batch: Batch, labelled: Bools) -> bool:
        """Whether data with these tokens (T,) in spans is worth held-out predictions for `fit`."""
        return True

    def fit(self, held_out: HeldOutScores) -> tuple["Constraint", ...]:
        """Return the constraints to use in its place, with strengths that suit the model.

        `held_out.documents` are the labelled documents, and `held_out.best(candidates)` is the
        constraint under which held-out predictions are most accurate.
        """
        raise FarfieldError(f"{self.name} has nothing to fit.")

    def refit(self, held_out: HeldOutScores) -> "Constraint":
        """Return it, once fitted, for a better model of which there are few held-out scores."""
        return self

    def scorer(self, context: ScoringContext) -> Scorer:
        """Return what scores the paths of one document. A unary constraint need not define it."""
        batch = context.batch
        if batch is not None:
            tokens = batch.tokens[context.number]
            batch = batch_of([replace(batch.documents[context.number], tokens=tokens)], None)
        return _UnaryScorer(self.potentials(context.lattice, batch))

    def potentials(self, lattice: Lattice, batch: Batch | None) -> Floats:
        """Unary form: the logs (T, K) to add to the scores of a batch, or of one bare lattice."""
        raise FarfieldError(f"{self.name} must define scorer(self, context).")

    def counter(self, tags: TagSet) -> Counter:
        """Counting form: what it counts on these tags, and at what cost."""
        raise NotImplementedError

    def search(
        self, lattice: Lattice, batch: Batch | None, start: Ints, budget: int | None
    ) -> tuple[Ints, Bools] | None:
        """Global form: a path that its own moves reach from `start`, on a whole batch at once.

        The second result says in which documents (D,) `start` had no violation. None leaves the
        search to the general moves.
        """
        return None

    def explain(
        self, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
    ) -> list[Violation] | None:
        """Say, for each run of tokens, why it has the tags of `path` and not those of `lattice`.

        None leaves that to the nearest violation of the path that was rejected.
        """
        return None


class _UnaryScorer(Scorer):
    def __init__(self, potentials: Floats) -> None:
        self._potentials = potentials
        self.upper_bound = float(potentials.max(axis=1).sum())

    def log_factor(self, path: Ints) -> float:
        return float(self._potentials[np.arange(len(path)), path].sum())


# The constraints that a rules file can hold, by the name of their table.
TABLES: dict[str, type[Constraint]] = {}


def register_constraint(name: str) -> Callable[[C], C]:
    """Return a class decorator that lets model files and rules files hold a `Constraint`.

    The class must be a dataclass whose fields hold numbers, strings, None, or tuples or dicts of
    those. Register it before saving, and again before loading.

    Args:
        name: What files call it, with a version. The table of "at-most@1" is [[at_most]].

    >>> from dataclasses import dataclass
    >>> @ff.register_constraint("at-most@1")
    ... @dataclass(frozen=True)
    ... class AtMost(ff.Constraint):
    ...     spans: int
    ...
    ...     def scorer(self, context):
    ...         rule = ff.Rule(lambda found: ["one too many"] * (len(found) - self.spans))
    ...         return rule.scorer(context)
    """

    def register(cls: C) -> C:
        TABLES[name.partition("@")[0].replace("-", "_")] = component(name)(cls)
        return cls

    return register


def as_constraints(constraints: Iterable[Any], *, to_fit: bool = False) -> list[Constraint]:
    """Check what a user passed as constraints. One by itself counts as a list of one."""
    found = list(constraints) if isinstance(constraints, Iterable) else [constraints]
    for each in found:
        if not isinstance(each, Constraint):
            raise FarfieldError(
                f"{each!r:.80} is not a constraint. For a function, use farfield.Rule."
            )
        if each.needs_fitting and not to_fit:
            raise FarfieldError(
                f"{type(each).__name__} has no factors yet. Give it to train as fit=."
            )
    return found
