"""A constraint of the user's own, in plain Python."""

import inspect
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from farfield.constraints.base import Constraint, HeldOutScores, Mention, ScoringContext, Violation
from farfield.constraints.places import inner_names
from farfield.constraints.tracking import (
    DEFAULT_THETA,
    SpanScorer,
    Tally,
    Tracker,
    check_theta,
    fit_theta,
)
from farfield.core.document import Span
from farfield.core.lattice import tags_of
from farfield.errors import FarfieldError, check_number

T = TypeVar("T")


@dataclass(frozen=True)
class Rule(Constraint):
    """A constraint written as a function from a document's spans to its violations.

    A model file holds no code, so a tagger with a Rule cannot be saved: see `Constraint`.

    Args:
        function: Takes the spans, and the document if it has a second parameter. It yields a
            `Violation`, or just a reason, for each breach.
        theta: The factor on each violation, from 0, which forbids, to 1, which is free.
        labels: If given, it sees only their spans, and is called only when one of those changes.
        tally: Makes an object with add(span), remove(span) and count(), which the search then
            uses in place of the function. The function still gives the reasons.
        name: What explanations call it, by default the function's name.

    >>> def only_one(spans):
    ...     return [ff.Violation("there is one already", span) for span in spans[1:]]
    >>> lattice = ff.Lattice([[3, 0], [0, 2], [1, 0]], [[0, 0], [0, 0]], ["a", "b"])
    >>> ff.decode(lattice, [ff.Rule(only_one, labels="a")]).labels
    ['a', 'b', 'b']
    """

    function: Callable[..., Iterable[Violation | str] | None]
    _: KW_ONLY
    theta: float = DEFAULT_THETA
    labels: Sequence[str] = ()
    tally: Callable[[], Any] | None = None
    name: str = ""

    def __post_init__(self) -> None:
        if not callable(self.function) or not (self.tally is None or callable(self.tally)):
            raise FarfieldError("a Rule needs a function of the spans; its tally is a class.")
        name = self.name or getattr(self.function, "__name__", type(self.function).__name__)
        labels = (self.labels,) if isinstance(self.labels, str) else tuple(self.labels)
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "labels", labels)
        check_theta(self.theta, name)

    @cached_property
    def _reads_document(self) -> bool:
        parameters = inspect.signature(self.function).parameters.values()
        positional = [p for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
        return sum(p.default is p.empty or p.name == "document" for p in positional) > 1

    @property
    def named_labels(self) -> tuple[str, ...]:
        return tuple(self.labels)

    def inside(self, parent: str) -> Constraint:
        return replace(self, labels=inner_names(self.labels))

    def fit(self, held_out: HeldOutScores) -> tuple[Constraint, ...]:
        return (fit_theta(lambda theta: replace(self, theta=theta), held_out),)

    def scorer(self, context: ScoringContext) -> SpanScorer:
        tracker = context.memo(Tracker)
        label_ids = tracker.label_ids(self.labels or tags_of(context.lattice).labels)
        return SpanScorer(tracker, _Calls(self, context, tracker), label_ids, self.theta, None)


class _Calls(Tally):
    """Calls the user's code as seldom as it can, and says where that code failed."""

    def __init__(self, rule: Rule, context: ScoringContext, tracker: Tracker) -> None:
        self._rule, self._span, self._document = rule, tracker.span, context.document
        if rule._reads_document:
            context.words(rule.name)
        self._mentions: set[Mention] = set()
        self._found: list[Violation] | None = None
        self._tally = None if rule.tally is None else self._guarded(rule.tally)

    def add(self, mention: Mention) -> None:
        self._mentions.add(mention)
        self._tell("add", mention)

    def remove(self, mention: Mention) -> None:
        self._mentions.remove(mention)
        self._tell("remove", mention)

    def _tell(self, method: str, mention: Mention) -> None:
        self._found = None
        if self._tally is not None:
            self._guarded(lambda: getattr(self._tally, method)(self._span(mention)))

    def count(self) -> float:
        if (tally := self._tally) is None:
            return sum(violation.count for violation in self.violations())
        return self._guarded(lambda: _checked_count(tally.count()))

    def violations(self) -> list[Violation]:
        if self._found is None:
            self._found = self._guarded(self._call)
            total = sum(violation.count for violation in self._found)
            if self._tally is not None and not math.isclose(total, self.count(), abs_tol=1e-9):
                raise self._failure(f"its tally counts {self.count():g}, its function {total:g}")
        return list(self._found)

    def _call(self) -> list[Violation]:
        spans = list(map(self._span, sorted(self._mentions)))
        arguments = (spans, self._document) if self._rule._reads_document else (spans,)
        found = self._rule.function(*arguments)
        if isinstance(found, Violation | str):
            return [_checked(found)]
        return [] if found is None else list(map(_checked, found))

    def _guarded(self, call: Callable[[], T]) -> T:
        try:
            return call()
        except Exception as error:
            raise self._failure(f"{type(error).__name__}: {error}") from error

    def _failure(self, cause: str) -> FarfieldError:
        where = "the lattice" if self._document is None else self._document.name
        return FarfieldError(f"the rule {self._rule.name} failed on {where}: {cause}")


def _checked(found: object) -> Violation:
    if isinstance(found, str):
        return Violation(found)
    if not isinstance(found, Violation):
        raise TypeError(f"it must give Violations, not {found!r:.60}")
    evidence = tuple(found.evidence)
    for span in evidence if found.span is None else (found.span, *evidence):
        if not isinstance(span, Span):
            raise TypeError(f"a Violation's span and evidence must be Spans, not {span!r:.60}")
    return Violation(str(found.reason), found.span, evidence, _checked_count(found.count))


def _checked_count(count: Any) -> float:
    check_number("a count of violations", count)
    return float(count)
