"""Constraints on the fields of a record. Each violation multiplies the weight by `theta`."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal

from farfield.constraints.base import Constraint, HeldOutScores, ScoringContext, register_constraint
from farfield.constraints.field_counts import Disagreement, Disorder, Misses, Variety
from farfield.constraints.places import inner_names
from farfield.constraints.tracking import DEFAULT_THETA, SpanScorer, Tracker, check_theta, fit_theta
from farfield.constraints.values import check_normaliser, reader
from farfield.core.document import Span
from farfield.core.labels import covers
from farfield.errors import FarfieldError, unknown

_LEAST_CONFIDENCE = 0.01


class _FieldConstraint(Constraint):
    """What the four share. Each is a dataclass with at least these fields."""

    normaliser: str
    theta: float

    def __post_init__(self) -> None:
        for label in self.named_labels:
            if not isinstance(label, str) or not label:
                raise FarfieldError(f"{type(self).__name__} needs a label's name, not {label!r}.")
        check_normaliser(self.normaliser)
        check_theta(self.theta, self.name)

    @property
    def name(self) -> str:
        return f"{type(self).__name__}({', '.join(self.named_labels)})"

    def fit(self: Any, held_out: HeldOutScores) -> tuple[Constraint, ...]:
        return (fit_theta(lambda theta: replace(self, theta=theta), held_out),)


class _OneLabel(_FieldConstraint):
    label: str

    @property
    def named_labels(self) -> tuple[str, ...]:
        return (self.label,)

    def inside(self: Any, parent: str) -> Any:
        return replace(self, label=inner_names([self.label])[0])


@register_constraint("same-value@1")
@dataclass(frozen=True)
class SameValue(_OneLabel):
    """All spans of a label have one value: theta for each token of a span that differs.

    The value that counts as right is the one with the most tokens.

    Args:
        label: The label whose spans must agree.
        normaliser: The registered function that turns text into a value, such as "number@1".
        theta: The factor on each violation, from 0, which forbids, to 1, which is free.

    >>> document = ff.Document.from_tokens(["3pm", "4pm", "3pm"])
    >>> lattice = ff.Lattice([[0, 5], [0, 1], [0, 5]], [[0] * 2] * 2, ["O", "S-time"])
    >>> ff.decode(lattice, [ff.SameValue("time")], document).labels
    ['S-time', 'O', 'S-time']
    """

    label: str
    normaliser: str = "plain@1"
    _: KW_ONLY
    theta: float = DEFAULT_THETA

    def scorer(self, context: ScoringContext) -> SpanScorer:
        context.words(self.name)
        tracker = context.memo(Tracker)
        tally = Disagreement(tracker, self.normaliser)
        return SpanScorer(tracker, tally, tracker.label_ids([self.label]), self.theta)


@register_constraint("last-word@1")
@dataclass(frozen=True)
class LastWord(_OneLabel):
    """A span's last word has its label wherever it occurs: theta for each place where it has not.

    Tokens that the normaliser cannot read, such as punctuation, are not words.

    Args:
        label: The label of the spans.
        normaliser: The registered function that turns text into a value, such as "number@1".
        theta: The factor on each violation, from 0, which forbids, to 1, which is free.

    >>> document = ff.Document.from_tokens(["Marsh", "or", "Marsh"])
    >>> lattice = ff.Lattice([[0, 5], [5, 0], [1, 0]], [[0] * 2] * 2, ["O", "S-name"])
    >>> ff.decode(lattice, [ff.LastWord("name")], document).labels
    ['S-name', 'O', 'S-name']
    """

    label: str
    normaliser: str = "plain@1"
    _: KW_ONLY
    theta: float = DEFAULT_THETA

    def scorer(self, context: ScoringContext) -> SpanScorer:
        tracker = context.memo(Tracker)
        tally = Misses(tracker, self.normaliser, context, context.words(self.name))
        return SpanScorer(tracker, tally, tracker.label_ids([self.label]), self.theta)


@register_constraint("distinct-values@1")
@dataclass(frozen=True)
class DistinctValues(_OneLabel):
    """A label has so many different values: theta for each one too many or too few.

    A tagger makes nothing up to reach `at_least`. It leaves out a span that the rule would add, if
    the model gives it under 1% or the normaliser cannot read it.

    Args:
        label: The label whose values are counted.
        normaliser: The registered function that turns text into a value, such as "number@1".
        at_least: The fewest values.
        at_most: The most values, or None for any number.
        theta: The factor on each violation, from 0, which forbids, to 1, which is free.

    >>> document = ff.Document.from_tokens(["3pm", "4pm", "3pm"])
    >>> lattice = ff.Lattice([[0, 5], [0, 1], [0, 5]], [[0] * 2] * 2, ["O", "S-time"])
    >>> ff.decode(lattice, [ff.DistinctValues("time", at_most=1)], document).labels
    ['S-time', 'O', 'S-time']
    """

    label: str
    normaliser: str = "plain@1"
    _: KW_ONLY
    at_least: int = 0
    at_most: int | None = None
    theta: float = DEFAULT_THETA

    def __post_init__(self) -> None:
        super().__post_init__()
        most = self.at_least if self.at_most is None else self.at_most
        if (
            type(self.at_least) is not int
            or type(most) is not int
            or not 0 <= self.at_least <= most
        ):
            raise FarfieldError(
                f"{self.name}: at_least and at_most must be whole numbers from 0 up, in order, "
                f"not {self.at_least!r} and {self.at_most!r}."
            )
        if not self.at_least and self.at_most is None:
            raise FarfieldError(f"{self.name} limits nothing. Give at_least, at_most or both.")

    @property
    def requires_spans(self) -> bool:
        return self.at_least > 0

    def has_invented(self, span: Span) -> bool:
        if not self.at_least or not covers(self.label, span.label):
            return False
        return (span.confidence or 0) < _LEAST_CONFIDENCE or not reader(self.normaliser)(span.text)

    def scorer(self, context: ScoringContext) -> SpanScorer:
        context.words(self.name)
        tracker = context.memo(Tracker)
        tally = Variety(tracker, self.normaliser, self.label, self.at_least, self.at_most)
        own = tracker.label_ids([self.label])
        return SpanScorer(tracker, tally, own, self.theta, own if self.at_least else set())


@register_constraint("order@1")
@dataclass(frozen=True)
class Order(_FieldConstraint):
    """One label's values come before another's: theta for each pair of spans where they do not.

    Args:
        first_label: The label of the smaller, or earlier, spans.
        second_label: The label of the larger, or later, ones.
        normaliser: The registered function that turns text into a value, such as "number@1".
        by: Whether to compare the spans by "value" or by "position" in the text.
        theta: The factor on each violation, from 0, which forbids, to 1, which is free.

    >>> document = ff.Document.from_tokens(["9", "5"])
    >>> lattice = ff.Lattice([[1, 0], [0, 3]], [[0, 0], [0, 0]], ["S-low", "S-high"])
    >>> ff.decode(lattice, [ff.Order("low", "high", "number@1")], document).labels
    ['S-high', 'S-high']
    """

    first_label: str
    second_label: str
    normaliser: str = "plain@1"
    _: KW_ONLY
    by: Literal["value", "position"] = "value"
    theta: float = DEFAULT_THETA

    def __post_init__(self) -> None:
        first, second = self.first_label, self.second_label
        super().__post_init__()
        if covers(first, second) or covers(second, first):
            raise FarfieldError(f"{self.name} needs two separate labels.")
        if self.by not in ("value", "position"):
            raise unknown("order", self.by, ("value", "position"))

    @property
    def named_labels(self) -> tuple[str, ...]:
        return self.first_label, self.second_label

    def inside(self, parent: str) -> Constraint:
        first, second = inner_names(self.named_labels)
        return replace(self, first_label=first, second_label=second)

    def scorer(self, context: ScoringContext) -> SpanScorer:
        if self.by == "value":
            context.words(self.name)
        tracker = context.memo(Tracker)
        early, late = tracker.label_ids([self.first_label]), tracker.label_ids([self.second_label])
        tally = Disorder(tracker, self.normaliser if self.by == "value" else None, early)
        return SpanScorer(tracker, tally, early | late, self.theta)
