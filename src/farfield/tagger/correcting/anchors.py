"""From corrected spans to the tags that each token may have, at every level of a cascade."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from farfield._kernels.arrays import Bools, Floats
from farfield.constraints.base import Constraint, Form, ScoringContext
from farfield.core.batch import Batch
from farfield.core.document import Document, Span
from farfield.core.labels import OUTSIDE, TagSet
from farfield.core.lattice import Lattice, rescored, tags_of
from farfield.models.base import Model
from farfield.tagger.correcting.generalising import repeated, resembling
from farfield.tagger.correcting.spans import Cover
from farfield.tagger.nesting import top_of
from farfield.tagger.tagger import Tagger

# The cost of a tag that a correction rules out. It is finite, so that a correction which breaks
# a hard constraint leaves the rest of the document a labelling.
_PENALTY = 60.0
_LATEST: WeakKeyDictionary[Tagger, tuple[object, Cover]] = WeakKeyDictionary()


def anchored(
    tagger: Tagger, document: Document, corrections: Sequence[Span], exact: Iterable[Span] = ()
) -> Tagger:
    """A tagger for this one document, with its corrections built into each level."""
    if not corrections:
        return tagger
    # A finishing step trims spans, so the tags of such a model reach past a correction's ends.
    unaided = _unaided(tagger, document) if tagger.finish else None
    return _anchored(tagger, Anchors(tuple(corrections), "", unaided, frozenset(exact)), "")


def _unaided(tagger: Tagger, document: Document) -> Cover:
    """The local model's spans. The latest are kept, since corrections come one after another."""
    key = document.text, repr(document.meta), document.tokens, document.layout
    latest = _LATEST.get(tagger)
    if latest is None or latest[0] != key:
        latest = _LATEST[tagger] = key, Cover(tagger.tag(document, local=True).spans)
    return latest[1]


def _anchored(tagger: Tagger, outer: "Anchors", path: str) -> Tagger:
    own = tuple(span for span in outer.corrections if span.label.startswith(path))
    if not own:
        return tagger
    anchors = replace(outer, corrections=own, path=path)
    inner = {x: _anchored(each, anchors, f"{path}{x}/") for x, each in tagger.inner.items()}
    model, constraints = AnchoredModel(tagger.model, anchors), (*tagger.constraints, anchors)
    return replace(tagger, model=model, constraints=constraints, inner=inner)


@dataclass(frozen=True, eq=False)
class Anchors(Constraint):
    """The corrections whose labels begin with `path`, for the tagger at that level of a cascade.

    With `unaided`, the spans found without corrections, a span's tags may reach past its ends,
    except onto a word that was taken away from it, and except for those that are `exact`.
    """

    form = Form.UNARY
    name = "correction"

    corrections: tuple[Span, ...]
    path: str = ""
    unaided: Cover | None = None
    exact: frozenset[Span] = frozenset()

    def potentials(self, lattice: Lattice, batch: Batch | None) -> Floats:
        words = ScoringContext(lattice, batch).words(self.name)
        return np.where(self.allowed(words, tags_of(lattice)), 0.0, -_PENALTY)

    def places(self, batch: Batch) -> Iterator[tuple[int, int, Span, int]]:
        """Each correction's first and end token, and what its offsets lack of the batch's."""
        for number, document in enumerate(batch.documents):
            start = top_of(document)[1]
            shift, low, high = batch.bases[number] - start, *batch.bounds[number : number + 2]
            own = [s for s in self.corrections if s.start - len(document.text) < start < s.end]
            firsts = batch.ends.searchsorted([s.start + shift for s in own], "right").clip(low)
            ends = batch.starts.searchsorted([s.end + shift for s in own]).clip(max=high)
            for first, end, span in zip(firsts.tolist(), ends.tolist(), own, strict=True):
                if first < end:
                    yield first, end, span, int(shift)

    def evident(self, batch: Batch) -> "Anchors":
        """Return those that say something about other tokens.

        A name in a line of prose, which is one token, does not show that such lines are names.
        """
        slight = {
            span
            for first, end, span, _ in self.places(batch)
            if "/" not in span.label.removeprefix(self.path)
            if len(batch.text[batch.starts[first] : batch.ends[end - 1]].split())
            > 2 * len(span.text.split())
        }
        return replace(self, corrections=tuple(x for x in self.corrections if x not in slight))

    def allowed(self, batch: Batch, tags: TagSet) -> Bools:
        """The tags (T, K) that each token may have."""
        allowed = np.ones((len(batch), len(tags)), np.bool_)
        beside = allowed.copy()
        opens = np.zeros(len(batch) + 1, np.bool_)
        opens[batch.offsets] = True
        continuing = tags.continues.any(axis=0)
        masks = {label: tags.label_ids == n for n, label in enumerate(tags.labels)}
        masks[OUTSIDE] = tags.label_ids < 0
        # The innermost come first, so that a span overwrites what those inside it say of it.
        for first, end, span, shift in sorted(self.places(batch), key=lambda p: -len(p[2].label)):
            label, nested, _ = span.label.removeprefix(self.path).partition("/")
            if span.label.removeprefix(self.path) in masks:
                label, nested = span.label.removeprefix(self.path), ""
            if label not in masks and not nested:
                # The model cannot give this label, but it can read the words around it anew.
                label = OUTSIDE
            if label not in masks or not (own := masks[label]).any():
                continue
            if label == OUTSIDE and self.unaided:
                for token in range(first, end):
                    for found in self._unaided_labels(batch, token, shift):
                        allowed[token] &= ~masks.get(found, masks[OUTSIDE])
                continue
            allowed[first:end] = own
            if nested or label == OUTSIDE:
                continue
            allowed[first + 1 : end][~opens[first + 1 : end]] = own & continuing
            if self.unaided is None:
                allowed[first] &= tags.may_start
                beside[end : end + (not opens[end])] &= ~(own & continuing)
                continue
            for token in _words_beside(batch, first, end, opens):
                if span in self.exact or label in self._unaided_labels(batch, token, shift):
                    beside[token] &= ~own
        both = allowed & beside
        return np.where(both.any(axis=1, keepdims=True), both, allowed)

    def _unaided_labels(self, batch: Batch, token: int, shift: int) -> list[str]:
        start = int(batch.starts[token])
        if self.unaided is None or not batch.text[start].isalnum():
            return []
        found = self.unaided.at(start - shift, start - shift + 1, self.path.count("/"))
        return [span.label.removeprefix(self.path) for span in found]


def _words_beside(batch: Batch, first: int, end: int, opens: Bools) -> Iterator[int]:
    """The nearest token on either side, within the sequence, that is not punctuation."""
    while not opens[first]:
        first -= 1
        if batch.text[batch.starts[first]].isalnum():
            yield first
            break
    while not opens[end]:
        if batch.text[batch.starts[end]].isalnum():
            yield end
            break
        end += 1


@dataclass(frozen=True, eq=False)
class AnchoredModel(Model):
    """A model whose scores hold the anchors, so that style and agreement count them as evidence."""

    model: Model
    anchors: Anchors

    @property
    def tags(self) -> TagSet:
        return self.model.tags

    def lattice(self, batch: Batch) -> Lattice:
        lattice = self.model.lattice(batch)
        anchors = self.anchors.evident(batch)
        allowed = anchors.allowed(batch, self.tags)
        if allowed.all():
            return lattice
        places = [(first, end) for first, end, _, _ in anchors.places(batch)]
        penalties = np.where(allowed, 0.0, -_PENALTY)
        anchored = rescored(lattice, lattice.scores + penalties)
        more = resembling(batch, lattice, anchored, places) + repeated(batch, anchored, places)
        return rescored(lattice, anchored.scores + more)
