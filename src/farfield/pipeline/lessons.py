"""What a few corrections teach a large model, without changing how it reads other documents.

A lesson is a small model for each stage, whose scores add to the stage's own. It acts only on
documents in the style of the corrected one.
"""

import hashlib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any

from farfield.core.document import Document
from farfield.core.registry import Registry, component
from farfield.models.chain import Options
from farfield.models.crf import Crf
from farfield.tagger.correcting.spans import in_order
from farfield.tagger.tagger import Tagger

# Each gives a document's style as strings, one for each place where the style shows.
STYLES: Registry[Callable[[Tagger, Document], list[str]]] = Registry("style")
# A few examples must outweigh what the model learnt from thousands, so the penalty is small.
LESSON_OPTIONS = Options(c2=0.18, max_iterations=80, tolerance=1e-3, all_pairs=True)
_SAME_STYLE, _SURE = 0.75, 0.8


@component("lesson@1")
@dataclass(frozen=True, eq=False)
class Lesson:
    """Residual models by the names of their stages, and the documents that they act on.

    Those are the ones that have one of its `lines`, or whose style is mostly among its `marks`.
    Both are hashes, so that a shared model does not show what was corrected.

    What a single mistake teaches spreads by chance, and breaks more than it mends. So a line that
    was not corrected changes only in one of a stage's `habits`: the labels of the mistakes that it
    made again and again. Or it changes in a label that was `mended` at least once, where the
    stage was in doubt and is now sure. A stage that has no `habits` may change any line.
    """

    lines: tuple[str, ...]
    marks: tuple[str, ...]
    residuals: Mapping[str, Crf]
    habits: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    mended: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, lines: Iterable[str], marks: Iterable[str], **fields: Any) -> "Lesson":
        own = (set(hashes(line for line in lines if line.strip())), set(hashes(marks)))
        return cls(tuple(sorted(own[0])), tuple(sorted(own[1])), **fields)

    def suits(self, lines: Sequence[str], marks: Sequence[str]) -> bool:
        """Whether it acts on the document whose lines and marks have these hashes."""
        if not set(self.lines).isdisjoint(lines):
            return True
        return sum(map(set(self.marks).__contains__, marks)) > _SAME_STYLE * len(marks)


def where_taught(
    before: Document, after: Document, stage: str, lessons: Sequence[Lesson]
) -> Document:
    """Return a stage's result with lessons, but `before` on the lines that they must not change."""
    if not all(stage in lesson.habits for lesson in lessons):
        return after
    texts, corrected = after.text.split("\n"), {line for each in lessons for line in each.lines}
    ends = list(accumulate(len(text) + 1 for text in texts))
    habits = {label for each in lessons for label in each.habits[stage]}
    mended = {label for each in lessons for label in each.mended.get(stage, ())}
    old, new = {*before.spans} - {*after.spans}, {*after.spans} - {*before.spans}
    doubted = {bisect_right(ends, s.start) for s in old if (s.confidence or 0.0) < _SURE}
    settled = doubted - {bisect_right(ends, s.start) for s in new if (s.confidence or 0.0) < _SURE}
    chosen = {number for number, line in enumerate(hashes(texts)) if line in corrected}
    for span in old | new:
        line = bisect_right(ends, span.start)
        if span.label in habits or (span.label in mended and line in settled):
            chosen.add(line)
    spans = [span for span in before.spans if bisect_right(ends, span.start) not in chosen]
    spans += [span for span in after.spans if bisect_right(ends, span.start) in chosen]
    return replace(before, spans=in_order(spans))


def hashes(texts: Iterable[str]) -> list[str]:
    data = (text.encode(errors="surrogatepass") for text in texts)
    return [hashlib.blake2b(each, digest_size=8).hexdigest() for each in data]
