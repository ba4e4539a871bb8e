"""The settings of a second stage, and how each is fitted."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace

import numpy as np

from farfield.core.labels import OUTSIDE
from farfield.core.lattice import Lattice
from farfield.core.registry import FUNCTIONS, component
from farfield.errors import FarfieldError, check_count, unknown
from farfield.features.templates import lexicons_for
from farfield.models.base import SecondStage
from farfield.models.crf import Crf
from farfield.models.stacked.mining import Miner, check_settings
from farfield.models.stacked.second_crf import fit_second_crf
from farfield.models.stacked.style import LINE_CLUES, Clues, are_lines, clues_from, fit_style
from farfield.models.stacked.transition_crf import fit_transition_crf
from farfield.models.stacked.votes import EVENTS, tokens_of, views_in
from farfield.training.held_out import FitStage, HeldOut

# The paper's variants that mine rules: the learner, and how many of the commonest labels it serves.
_MINING = {
    "descriptive": ("subgroups", 4),
    "ripper": ("ripper", 4),
    "more": ("subgroups", 7),
    "max": ("subgroups", None),
}
_VARIANTS = ("style", "none", "stacked-crf", *_MINING)
_ERRORS = ("cross-fold", "under-trained")
_VOTERS = ("lines", "sequences")


@component("stacking@1")
@dataclass(frozen=True)
class Stacking:
    """A second stage that learns each document's style, for `train` or a `Recipe`.

    Args:
        variant: "style", or one of the six of Kluegl et al. (2012): "none" (their CRF),
            "stacked-crf", "descriptive", "ripper", "more" and "max".
        errors: Where training gets realistic errors of the local model: "cross-fold" or
            "under-trained".
        base_iterations: The iterations of the under-trained model.
        views: What rules see of a token, from coarse to fine. By default the task's.
        clues: For "style", the templates that make two tokens alike, in place of those made from
            `views`. A dict gives them for each event: "within", "first", "last", "boundary".
        voters: For "style", what shares a style and never votes on itself: "lines" or "sequences".
            By default the task's, else lines.
        labels: The labels whose transitions get rules. By default the variant's.
        window: How many tokens to either side a rule may look at.
        selectors: The most conditions in a subgroup.
        rules: The subgroups kept for each transition.
        threshold: The least F1 of a subgroup.

    >>> tagger = ff.train(ff.read("examples/orders.conll"), stacking=ff.Stacking("style"))
    """

    variant: str = "style"
    _: KW_ONLY
    errors: str | None = None
    base_iterations: int = 10
    views: Sequence[str] | None = None
    clues: Sequence[str] | Mapping[str, Sequence[str]] | None = None
    voters: str | None = None
    labels: Sequence[str] | None = None
    window: int = 1
    selectors: int = 3
    rules: int = 1
    threshold: float = 0.5

    def __post_init__(self) -> None:
        if self.variant not in _VARIANTS:
            raise unknown("kind of stacking", self.variant, _VARIANTS)
        if self.errors not in (None, *_ERRORS):
            raise unknown("source of errors", str(self.errors), _ERRORS)
        if self.voters not in (None, *_VOTERS):
            raise unknown("kind of voter", self.voters, _VOTERS)
        lists = [("views", self.views), ("labels", self.labels), ("clues", self.clues)]
        for event, clues in self.clues.items() if isinstance(self.clues, Mapping) else ():
            if event not in EVENTS:
                raise unknown("event", event, EVENTS)
            lists.append((f"the clues for {event}", clues))
        for name, names in lists:
            if names is not None and (isinstance(names, str) or not len(names)):
                raise FarfieldError(f"{name} must be a list of one or more names, not {names!r}.")
        check_count("base_iterations", self.base_iterations)
        check_settings(self.window, self.selectors, self.rules, self.threshold)

    def given(self) -> dict[str, object]:
        """The settings that differ from their defaults."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        return {each.name: value for each, value in values if value != each.default}

    def unused(self) -> list[str]:
        """The settings that were given, and that this variant does not read."""
        read = {"variant"} if self.variant == "none" else {"variant", "errors"}
        if self.variant != "none" and self._errors == "under-trained":
            read.add("base_iterations")
        if self.variant == "style":
            read |= {"clues", "voters", *(() if self.clues else ("views",))}
        elif self.variant in _MINING:
            read |= {"views", "labels", "window"}
            read |= set() if self.variant == "ripper" else {"selectors", "rules", "threshold"}
        return [name for name in self.given() if name not in read]

    def over(self, default: FitStage | None) -> FitStage | None:
        """These settings in place of a task's own, whose clues they keep unless they have some."""
        if self.variant == "none":
            return None
        if not isinstance(default, Stacking):
            return default if default and self == Stacking() else self
        own = self if self.views or self.clues else default
        return replace(self, views=own.views, clues=own.clues, voters=self.voters or default.voters)

    def __call__(self, held_out: HeldOut) -> SecondStage | None:
        if self.variant == "none":
            return None
        if self.variant == "style":
            return self._style(held_out)
        model = held_out.model
        if not isinstance(model, Crf):
            raise FarfieldError(f"{self.variant} stacking needs a CRF. Use style, or kind crf.")
        scores, progress = self._realistic(held_out), held_out.report("second CRF")
        if self.variant not in _MINING:
            return fit_second_crf(held_out.data, model, scores, None, progress)
        miner = self.miner(held_out, model)
        return fit_transition_crf(held_out.batch, scores, held_out.gold, miner, progress=progress)

    def _style(self, held_out: HeldOut) -> SecondStage | None:
        clues, by_line = self._clues(held_out), self.voters != "sequences"
        lexicons = lexicons_for(views_in(clues), held_out.data.lexicons)
        if not (units := tokens_of(held_out.batch, by_line, lexicons)).can_vote:
            return None
        scores, progress = self._realistic(held_out), held_out.report("style")
        lines = are_lines(held_out.batch)
        style = fit_style(units, scores, held_out.gold, clues, progress, of_lines=lines)
        return replace(style, by_line=by_line, lexicons=lexicons)

    def _clues(self, held_out: HeldOut) -> Clues:
        if isinstance(self.clues, Mapping):
            last = max(map(EVENTS.index, self.clues))
            return tuple(tuple(self.clues.get(event, ())) for event in EVENTS[: last + 1])
        if not self.clues and (self.views or not are_lines(held_out.batch)):
            return clues_from(self.views[0], self.views[-1]) if self.views else clues_from()
        # Where every tag may begin a span, the events are one.
        events = 1 if held_out.data.tags.may_start.all() else len(EVENTS)
        return (tuple(self.clues or LINE_CLUES),) * events

    @property
    def _errors(self) -> str:
        return self.errors or ("under-trained" if self.variant == "stacked-crf" else "cross-fold")

    def miner(self, held_out: HeldOut, model: Crf) -> Miner:
        """The rule learner. It sees the given views, or else the first CRF's, but no n-grams."""
        learner, commonest = _MINING[self.variant]
        encoder = model.encoder
        own = [view for view in encoder.values if view in FUNCTIONS and view not in encoder.bags]
        views = self.views or [view for view in own if not view.startswith(("prefix", "suffix"))]
        # Where punctuation lies outside the spans, fields meet only by way of O.
        outside = [OUTSIDE] if OUTSIDE in model.names else []
        return Miner(
            learner,
            (*self._labels(held_out, commonest), *outside),
            tuple(dict.fromkeys(("brief@1", "lower@1", *views, "gap@1"))),
            self.window,
            self.selectors,
            self.rules,
            self.threshold,
        )

    def _realistic(self, held_out: HeldOut) -> Lattice:
        """Scores of the training data with errors like those on new data."""
        if self._errors == "cross-fold" or held_out.train is None:
            return held_out.lattice
        data = replace(
            held_out.data,
            options=replace(held_out.data.options, max_iterations=self.base_iterations),
            dev=None,
            checkpoint=None,
            progress=held_out.report("under-trained model"),
        )
        return held_out.train(data).lattice(data.batch)

    def _labels(self, held_out: HeldOut, commonest: int | None) -> tuple[str, ...]:
        tags = held_out.data.tags
        if self.labels is not None:
            for label in set(self.labels) - set(tags.labels):
                raise unknown("label", label, tags.labels)
            return tuple(dict.fromkeys(self.labels))
        counts = np.bincount(tags.spans(held_out.gold, held_out.batch.offsets)[2])
        return tuple(tags.labels[k] for k in np.argsort(-counts, kind="stable")[:commonest])
