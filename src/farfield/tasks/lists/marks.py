"""From a person's marks to whole marked lines, and from those to the spans of the other lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise

import numpy as np

from farfield.core.batch import Batch, batch_of
from farfield.core.document import Document, Span
from farfield.core.excerpts import excerpt
from farfield.core.labels import OUTSIDE
from farfield.core.lattice import Lattice, best_path, part, rescored, tags_of
from farfield.core.registry import component
from farfield.decoding.plan import Plan
from farfield.errors import FarfieldError
from farfield.features.tokenisers.records import line_pieces, lines
from farfield.tagger.annotating import annotate
from farfield.tagger.tagger import Tagger
from farfield.tasks.lists.following import Follower
from farfield.tasks.lists.pattern import Fields, pattern_of
from farfield.training.recipe import applies

# So many characters of lines vote together, which keeps time linear and memory small.
_BLOCK = 20_000
# Of a long list, these are enough to complete the marked lines by, or to test a style on.
_SAMPLE = 4_000
_MOST_MARKED = 30
# So many corrected lines are taken one by one, at three alignments each. The rest go together.
_MOST_MENDS = 8
_SHOWN, _RULED_OUT = 30.0, -1e4


@component("marked-line@1")
@dataclass(frozen=True)
class Line:
    """A line's text, and the start, the end and the label of each mark. "O" marks a blank."""

    text: str
    marks: tuple[tuple[int, int, str], ...] = ()

    def __post_init__(self) -> None:
        inside = all(0 <= start < end <= len(self.text) for start, end, _ in self.marks)
        if not inside or len(lines(self.text)) != 1:
            raise FarfieldError("a marked line must be one line, with its marks inside it.")


def lines_with(document: Document, spans: Sequence[Span]) -> dict[int, Line]:
    """Return the lines that have marks by their offsets, in the order of their first marks."""
    rows, found = lines(document.text), dict[tuple[int, int], list[tuple[int, int, str]]]()
    for span in spans:
        own = slice(rows.ends.searchsorted(span.start, "right"), rows.starts.searchsorted(span.end))
        for start, end in zip(rows.starts[own].tolist(), rows.ends[own].tolist(), strict=True):
            mark = max(span.start, start) - start, min(span.end, end) - start, span.label
            found.setdefault((start, end), []).append(mark)
    return {a: Line(document.text[a:b], tuple(sorted(own))) for (a, b), own in found.items()}


@dataclass(frozen=True, eq=False)
class Reading:
    """One list, as a follower and a tagger read it. The tagger may have no labels."""

    follower: Follower
    tagger: Tagger
    document: Document

    def completed(self, given: Sequence[Line], known: Sequence[Line] = ()) -> list[Line]:
        """Return the known lines and the given ones, with the fields that the person saw and left.

        They saw the tagger's on the first line, and on each other what followed from those before.
        """
        said, done = [*(Line(line.text) for line in known), *given], list(known)
        for turn in count():
            if not (rest := said[len(done) :][: _MOST_MARKED if done else 1]):
                break
            for shown, line in self._filled(rest, done):
                mends = shown != line and turn < _MOST_MENDS
                if mends and done:
                    done = self._mended_alike(said, done, shown, line)
                done.append(line)
                if mends:
                    break
        return done

    def _mended_alike(
        self, said: Sequence[Line], done: Sequence[Line], shown: Line, mended: Line
    ) -> list[Line]:
        """The earlier lines, with a correction carried over to those that were like its line.

        So one column may be corrected in one line, and another in the next.
        """
        own = said[: len(done)]
        before, after = (self._filled(own, [line]) for line in (shown, mended))
        each = zip(done, before, after, strict=True)
        return [new if old == line else line for line, (_, old), (_, new) in each]

    def spans(self, marked: Sequence[Line], *, sample: bool = False) -> Iterator[Span]:
        """Yield the fields of all lines, or of the first few, as they follow from the marked."""
        for start, end in self._blocks(_SAMPLE)[:1] if sample else self._blocks(_BLOCK):
            batch, lattice = self._scored(marked, (), start, end)
            labels = tags_of(lattice).labels
            plan = Plan([each for each in self.tagger.added if applies(each, labels)])
            shift = end + 1 - len(batch.text)
            for span in annotate(batch, lattice, None, plan, 1.0)[0].spans:
                label, first = span.label.rpartition("/")[0], span.start + shift
                if label != OUTSIDE and first >= start:
                    yield Span(first, span.end + shift, label, span.text, span.confidence)

    def _blocks(self, size: int) -> list[tuple[int, int]]:
        """Stretches of whole lines, of about equal length."""
        text = self.document.text
        places = np.linspace(0, len(text), max(round(len(text) / size), 1) + 1)[1:-1]
        cuts = {text.find("\n", int(at)) + 1 for at in places}
        return list(pairwise(sorted({0, *cuts, len(text)})))

    def _scored(
        self, marked: Sequence[Line], others: Sequence[Line], start: int, end: int
    ) -> tuple[Batch, Lattice]:
        """The marked lines, the others and a stretch of the list, end to end, with their scores."""
        marked = marked[-_MOST_MARKED:]
        text = excerpt(self.document, [*(x.text + "\n" for x in (*marked, *others)), (start, end)])
        text = replace(text, tokens=line_pieces(text.text))
        batch = batch_of([text], None)
        # A tagger that lacks most of the marked labels has learnt from another sort of list.
        labels = {label for line in marked for *_, label in line.marks}
        known = self.tagger.model.tags.labels
        known = known if 2 * len(labels - {*known}) <= len(labels) else ()
        opinion = self.tagger.lattice(text) if known or not marked else None
        if not marked and opinion is not None:
            return batch, self._as_tagged(batch, opinion, others[0])
        fields = {
            n: _in_tokens(batch, n, line.marks) for n, line in reversed(list(enumerate(marked)))
        }
        pattern = pattern_of(batch, fields, known)
        return batch, self.follower.lattice(batch, pattern, opinion)

    def _as_tagged(self, batch: Batch, lattice: Lattice, line: Line) -> Lattice:
        """The lattice with its first line as the tagger labels that in the whole list."""
        tags, text = tags_of(lattice), self.document.text
        # The same words may begin or end a longer line.
        rows = lines(text)
        at = int(rows.starts[rows.words(text).index(line.text)])
        spans = self.tagger.tag(self.document).spans
        own = [
            (s.start - at, s.end - at, s.label) for s in spans if 0 <= s.start - at < len(line.text)
        ]
        path = np.full(batch.offsets[1], tags.spelling[-1, 0])
        for first, end, label in _in_tokens(batch, 0, own):
            path[first], path[first + 1 : end] = tags.spelling[tags.labels.index(label), :2]
        scores = lattice.scores.copy()
        scores[np.arange(len(path)), path] += _SHOWN
        return rescored(lattice, scores)

    def _filled(self, given: Sequence[Line], known: Sequence[Line]) -> list[tuple[Line, Line]]:
        """Each given line as it follows from the known ones, without its marks and under them."""
        known, found = known[-_MOST_MARKED:], []
        batch, lattice = self._scored(known, given, *self._blocks(_SAMPLE)[0])
        for number, line in enumerate(given, len(known)):
            low, high = batch.offsets[number : number + 2].tolist()
            marks = [(a - low, b - low, x) for a, b, x in _in_tokens(batch, number, line.marks)]
            starts = (batch.starts[low:high] - batch.starts[low]).tolist()
            ends = (batch.ends[low:high] - batch.starts[low]).tolist()
            shown, filled = (
                Line(line.text, tuple((starts[a], ends[b - 1], x) for a, b, x in fields))
                for fields in _under_marks(part(lattice, low, high), marks)
            )
            found.append((shown, filled))
        return found


def _in_tokens(batch: Batch, number: int, marks: Sequence[tuple[int, int, str]]) -> Fields:
    """The marks of the line that is this sequence, widened to whole tokens."""
    at, found = batch.starts[batch.offsets[number]], list[tuple[int, int, str]]()
    for start, end, label in marks:
        first = max(int(batch.ends.searchsorted(at + start, "right")), found[-1][1] if found else 0)
        if first < (last := int(batch.starts.searchsorted(at + end))):
            found.append((first, last, label))
    return found


def _under_marks(lattice: Lattice, marks: Fields) -> tuple[Fields, Fields]:
    """The best fields of one line, without its marks and with them."""
    tags = tags_of(lattice)
    labels = np.array([*(label.rpartition("/")[0] or label for label in tags.labels), OUTSIDE])
    labels, opens = labels[tags.label_ids], tags.may_start

    def decoded(scores: np.ndarray) -> list[tuple[int, int, str]]:
        path = best_path(rescored(lattice, scores))
        firsts, ends, _ = (each.tolist() for each in tags.spans(path, lattice.offsets))
        found = [(a, b, str(labels[path[a]])) for a, b in zip(firsts, ends, strict=True)]
        return [field for field in found if field[2] != OUTSIDE]

    def overlapped(field: tuple[int, int, str]) -> list[str]:
        return [label for first, end, label in marks if first < field[1] and field[0] < end]

    shown, fields = decoded(lattice.scores), [mark for mark in marks if mark[2] != OUTSIDE]
    allowed = np.ones(lattice.scores.shape, np.bool_)
    for first, end, label in shown:
        if label in overlapped((first, end, label)):
            allowed[first:end] = labels != label
    # Someone who marks most of a line, and not just to mend it, leaves gaps on purpose.
    is_afresh = any(field in shown or field[2] not in labels for field in fields)
    if is_afresh and 2 * sum(bool(overlapped(x)) for x in shown) > len(shown):
        is_new = 2 * sum(label not in labels for *_, label in fields) > len(fields)
        allowed[: None if is_new else fields[-1][0]] = labels == OUTSIDE
    for first, end, label in marks:
        if label == OUTSIDE or label not in labels:
            allowed[first:end] = labels == OUTSIDE
        else:
            allowed[first], allowed[first + 1 : end] = (
                (labels == label) & opens,
                (labels == label) & ~opens,
            )
    rest = decoded(lattice.scores + _RULED_OUT * ~allowed)
    return shown, sorted([*fields, *(field for field in rest if not overlapped(field))])
