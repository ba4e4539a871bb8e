"""Constraints on the fields of a record. Each violation multiplies the weight by `theta`."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from farfield.constraints.base import Scene
from farfield.constraints.tallies import Disagreement, Disorder, Misses, Variety
from farfield.constraints.tracking import DEFAULT_THETA, SpanJudge, Tracker, check_theta
from farfield.constraints.values import check_normaliser
from farfield.core.labels import covers
from farfield.core.registry import component
from farfield.errors import FarfieldError, unknown


@component("same-value@1")
@dataclass(frozen=True)
class SameValue:
    """All spans of a label have one value: theta for each token of a span that differs.

    The value that counts as right is the one with the most tokens.
    """

    label: str
    normaliser: str = "plain@1"
    _: KW_ONLY
    theta: float = DEFAULT_THETA

    def __post_init__(self) -> None:
        _check(self, self.label)

    @property
    def name(self) -> str:
        return f"SameValue({self.label})"

    def judge(self, scene: Scene) -> SpanJudge:
        scene.words(self.name)
        tracker = scene.memo(Tracker)
        tally = Disagreement(tracker, self.normaliser)
        return SpanJudge(tracker, tally, tracker.kinds([self.label]), self.theta)


@component("last-word@1")
@dataclass(frozen=True)
class LastWord:
    """A span's last word has its label wherever it occurs: theta for each place where it has not.

    Tokens that the normaliser cannot read, such as punctuation, are not words.
    """

    label: str
    normaliser: str = "plain@1"
    _: KW_ONLY
    theta: float = DEFAULT_THETA

    def __post_init__(self) -> None:
        _check(self, self.label)

    @property
    def name(self) -> str:
        return f"LastWord({self.label})"

    def judge(self, scene: Scene) -> SpanJudge:
        tracker = scene.memo(Tracker)
        tally = Misses(tracker, self.normaliser, scene, scene.words(self.name))
        return SpanJudge(tracker, tally, tracker.kinds([self.label]), self.theta)


@component("distinct-values@1")
@dataclass(frozen=True)
class DistinctValues:
    """A label has so many different values: theta for each one too many or too few."""

    label: str
    normaliser: str = "plain@1"
    _: KW_ONLY
    at_least: int = 0
    at_most: int | None = None
    theta: float = DEFAULT_THETA

    def __post_init__(self) -> None:
        _check(self, self.label)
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
    def name(self) -> str:
        return f"DistinctValues({self.label})"

    def judge(self, scene: Scene) -> SpanJudge:
        scene.words(self.name)
        tracker = scene.memo(Tracker)
        tally = Variety(tracker, self.normaliser, self.label, self.at_least, self.at_most)
        return SpanJudge(tracker, tally, tracker.kinds([self.label]), self.theta)


@component("order@1")
@dataclass(frozen=True)
class Order:
    """One label's values come before another's: theta for each pair of spans where they do not.

    With by="position", it is their places in the text that are compared.
    """

    first_label: str
    second_label: str
    normaliser: str = "plain@1"
    _: KW_ONLY
    by: Literal["value", "position"] = "value"
    theta: float = DEFAULT_THETA

    def __post_init__(self) -> None:
        first, second = self.first_label, self.second_label
        _check(self, first, second)
        if covers(first, second) or covers(second, first):
            raise FarfieldError(f"{self.name} needs two separate labels.")
        if self.by not in ("value", "position"):
            raise unknown("order", self.by, ("value", "position"))

    @property
    def name(self) -> str:
        return f"Order({self.first_label}, {self.second_label})"

    def judge(self, scene: Scene) -> SpanJudge:
        if self.by == "value":
            scene.words(self.name)
        tracker = scene.memo(Tracker)
        early, late = tracker.kinds([self.first_label]), tracker.kinds([self.second_label])
        tally = Disorder(tracker, self.normaliser if self.by == "value" else None, early)
        return SpanJudge(tracker, tally, early | late, self.theta)


Template = SameValue | LastWord | DistinctValues | Order


def _check(template: Template, *labels: object) -> None:
    for label in labels:
        if not isinstance(label, str) or not label:
            raise FarfieldError(f"{type(template).__name__} needs a label's name, not {label!r}.")
    check_normaliser(template.normaliser)
    check_theta(template.theta, template.name)
