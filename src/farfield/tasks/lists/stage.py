"""The one stage of a list: a tagger's labels, until a line is marked and the others follow it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from farfield.core.batch import Batch
from farfield.core.document import Document, Span, with_results
from farfield.core.labels import OUTSIDE, UNKNOWN, TagSet, tag_set
from farfield.core.lattice import Lattice, assemble
from farfield.core.registry import component
from farfield.features.tokenisers.records import lines
from farfield.models.base import Model
from farfield.pipeline.analysis import Analysis, How, Known
from farfield.pipeline.anchors import as_anchors, says_nothing
from farfield.pipeline.stage import Trainer
from farfield.pipeline.tagging import Tagging
from farfield.tagger.correcting.spans import imposed, merged
from farfield.tagger.tagger import Tagger
from farfield.tasks.lists.following import Follower
from farfield.tasks.lists.marks import Line, Reading, lines_with
from farfield.tasks.lists.restyling import labels_in_order, restyled
from farfield.training.recipe import Recipe

# Up to so many labelled lines are better followed than trained on.
_FEW_LINES = 20
# To test a style takes an alignment, so only this many are tested: those with the likeliest signs.
_MOST_TESTED, _OPENING = 30, 2000
# A list is in a style if this share of its fields is set off as in the marked lines.
_SAME_STYLE = 0.8


@component("no-labels@1")
@dataclass(frozen=True, eq=False)
class NoLabels(Model):
    """Stands where no tagger has been trained."""

    @property
    def tags(self) -> TagSet:
        return tag_set((OUTSIDE,))

    def lattice(self, batch: Batch) -> Lattice:
        return assemble(np.zeros((len(batch), 1)), np.zeros((1, 1)), self.tags, batch.offsets)


UNTRAINED = Tagger("lists", "line-pieces@1", NoLabels())


@component("listing@1")
@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Listing(Tagging):
    """`styles` are the marked lines of earlier lists. `columns` are the labels, in order."""

    takes_any_label: ClassVar[bool] = True

    follower: Follower
    styles: tuple[tuple[Line, ...], ...] = ()
    columns: tuple[str, ...] = ()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.columns, *super().labels)))

    def apply(
        self, documents: Sequence[Document], anchors: Sequence[Sequence[Span]], how: How
    ) -> list[Document]:
        # Only the tagger knows labels inside labels.
        if self.model.inner:
            found = super().apply(documents, anchors, how)
        else:
            pairs = zip(documents, map(merged, anchors), strict=True)
            followed = [self._followed(document, own, how) for document, own in pairs]
            rest = [x for x, done in zip(documents, followed, strict=True) if done is None]
            tagged = iter(super().apply(rest, [()] * len(rest), how))
            found = [done or next(tagged) for done in followed]
        for document in found:
            # These are this call's own copies. The export takes its columns from here.
            vars(document)["tagged_by"] = self.model.task, self.labels
        return found

    def _followed(self, document: Document, anchors: Sequence[Span], how: How) -> Document | None:
        reading = Reading(self.follower, self.model, document)
        known = [] if how.local or not document.text.strip() else self._in_style(reading)
        given = lines_with(document, [span for span in anchors if "/" not in span.label])
        if not known and not given:
            return imposed(document, anchors) if anchors else None
        completed = reading.completed([*given.values()], known)
        marked = dict(zip(given, completed[len(known) :], strict=True))
        own = {span: span.confidence for span in reading.spans(completed)}
        taken = bytearray(len(document.text))
        for at, line in marked.items():
            taken[at : at + len(line.text)] = b"\1" * len(line.text)
        spans = [span for span in own if not taken[span.start]]
        spans += [replace(s, confidence=own.get(s, 0.5)) for s in _spans_of(marked)]
        return imposed(with_results(document, spans, ()), anchors)

    def _in_style(self, reading: Reading) -> list[Line]:
        """The stored lines that a list resembles. If there is no tagger, the nearest must do."""
        if len(self.styles) == 1 and not self.model.labels:
            return list(self.styles[0])
        styles = _likeliest(self.styles, reading.document.text)
        fits = [_fit(reading, style) for style in styles]
        enough = _SAME_STYLE if self.model.labels else min(_SAME_STYLE, max(fits, default=0))
        return [x for own, fit in zip(styles, fits, strict=True) if fit >= enough for x in own]

    def trained(
        self, analyses: Sequence[Analysis], golds: Sequence[Known], trainer: Trainer
    ) -> "Listing":
        """Keep the marked lines of each list to follow, and train on them if they are many."""
        stage = self if self.is_trained else replace(self, tagger=UNTRAINED)
        given = [d for example in self.examples(analyses, golds) for d in self.labelled(example)]
        found = [stage._labelled_lines(document) for document in given]
        documents = [document for document, _, _ in found]
        is_nested = any("/" in span.label for document in documents for span in document.spans)
        are_few = sum(len(own) for _, own, _ in found) <= _FEW_LINES and not is_nested
        styles = [own[-_FEW_LINES:] for _, own, partly in found if own and (are_few or partly)]
        stage = replace(
            stage,
            styles=(*self.styles, *styles),
            columns=tuple(dict.fromkeys((*self.labels, *labels_in_order(documents)))),
        )
        if are_few:
            return stage
        if stage.model.labels:
            return replace(stage, tagger=trainer.tagger(stage.model, documents))
        recipe = self.tagger if isinstance(self.tagger, Recipe) else trainer.recipe(stage.model)
        return replace(stage, tagger=trainer.tagger(recipe, [*documents, *restyled(documents)]))

    def _labelled_lines(self, document: Document) -> tuple[Document, tuple[Line, ...], bool]:
        """A list as a tagger learns from it, its labelled lines, and whether others are unknown.

        Lines without spans are unknown if they are the most, as when only the first is marked.
        """
        rows = lines(document.text)
        said = [s for s in document.spans if not says_nothing(s) and "/" not in s.label]
        marked = lines_with(document, said)
        if any(span.label == UNKNOWN for span in document.spans):
            given = lines_with(document, as_anchors(document.text, document.spans, ()))
            reading = Reading(self.follower, self.model, document)
            marked = dict(zip(given, reading.completed([*given.values()]), strict=True))
        elif 2 * len(marked) >= len(rows):
            return document, tuple(marked.values()), False
        places = zip(rows.starts.tolist(), rows.ends.tolist(), strict=True)
        unknown = [Span(start, end, UNKNOWN) for start, end in places if start not in marked]
        inner = [span for span in document.spans if "/" in span.label]
        spans = (*_spans_of(marked), *inner, *unknown)
        return replace(document, spans=spans), tuple(marked.values()), bool(unknown)

    def described(self, top: int) -> Iterable[str]:
        yield from super().described(top) if self.model.labels else [f"task: {self.model.task}"]
        yield f"columns: {', '.join(self.labels) or 'those that you mark'}"
        for style in self.styles:
            yield f"follows {len(style)} marked, such as: {style[0].text:.100}"


def _spans_of(marked: dict[int, Line]) -> Iterator[Span]:
    for at, line in marked.items():
        yield from (Span(at + a, at + b, x, line.text[a:b]) for a, b, x in line.marks)


def _likeliest(styles: Sequence[Sequence[Line]], text: str) -> list[Sequence[Line]]:
    """The styles whose signs are most like a list's, in their order. Of equals, the later."""
    own = _sign_runs(text[:_OPENING])
    each = (_sign_runs("\n".join(line.text for line in style)) for style in styles)
    ranked = sorted((len(own & runs) / len(own | runs), n) for n, runs in enumerate(each))
    return [styles[n] for n in sorted(n for _, n in ranked[-_MOST_TESTED:])]


def _sign_runs(text: str) -> set[str]:
    """Each three signs in a row, where a word or a number counts as one."""
    signs = re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", re.sub(r"\d+", "0", f"\n{text}\n"))
    return {signs[at : at + 3] for at in range(len(signs))}


def _fit(reading: Reading, style: Sequence[Line]) -> float:
    """The share of a list's fields that are there, and are set off as in some marked lines."""
    settings = {_setting(f"\n{x.text}\n", a + 1, b + 1, y) for x in style for a, b, y in x.marks}
    spans, text = list(reading.spans(style, sample=True)), f"\n{reading.document.text}\n"
    alike = sum(_setting(text, s.start + 1, s.end + 1, s.label) in settings for s in spans)
    count = len(lines(reading.document.text[: spans[-1].end])) if spans else 0
    return alike / max(len(spans), count * min(len(line.marks) for line in style), 1)


def _setting(text: str, start: int, end: int, label: str) -> tuple[object, ...]:
    """A field's label, the signs around it, and whether it begins with a digit."""
    before, after = (
        text[max(start - 40, 0) : start].rstrip(" ")[-1:],
        text[end : end + 40].lstrip(" \r")[:1],
    )
    signs = ("a" if sign.isalnum() else sign for sign in (before, after))
    return label, *signs, text[start].isdigit()
