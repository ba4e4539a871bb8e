"""A document with what the stages of a pipeline have found in it so far."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from farfield.core.document import Change, Document, Span
from farfield.core.spans import Link
from farfield.pipeline.lessons import Lesson
from farfield.pipeline.parts import WHOLE, Part, lifted
from farfield.pipeline.rows import Rows
from farfield.tagger.correcting.spans import in_order
from farfield.tagger.tagger import How as How

# With this key in its meta, a document's labels are those of the whole pipeline. Without it, a
# pipeline that has a main stage takes the document for that stage's excerpt, such as a bare list.
WHOLE_DOCUMENT = "pipeline"


class Known(NamedTuple):
    """What a person has said about a document, in its own offsets. Anchors are oldest first.

    `kept` are spans and blanks that a correction elsewhere changed, and that were put back. They
    hold as anchors do, but they are evidence for nothing.
    """

    spans: tuple[Span, ...] = ()
    links: tuple[Link, ...] = ()
    kept: tuple[Span, ...] = ()


@dataclass(frozen=True, eq=False)
class Analysis:
    """A document, and the excerpts of each of its parts, with what stages have found in them.

    Spans stay in their excerpts, where the next stage and the export want them, until `document`
    is asked for. `previous` is the analysis before the last stage, which ran under `known`.
    If the user's document is itself an excerpt, such as a bare list, `given` is its part.
    """

    parts: dict[Part, list[Document]]
    how: How = field(default_factory=How)
    given: Part | None = None
    previous: "Analysis | None" = None
    known: Known = field(default_factory=Known)
    # Those that suit each part, once they have been asked for.
    lessons: dict[Part, list[Lesson]] = field(default_factory=dict)
    # What each step found in the rows of its part without anchors, once there have been any.
    rows: dict[int, Rows] = field(default_factory=dict)

    @classmethod
    def of_document(cls, document: Document, how: How, given: Part | None = None) -> "Analysis":
        """Return the analysis that no stage has touched."""
        if document.spans or document.links or document.partial or document.origin:
            document = replace(document, spans=(), links=(), partial=False, origin=None)
        return cls({WHOLE: [document], given or WHOLE: [document]}, how, given)

    @property
    def source(self) -> Document:
        """The user's document, with the spans of the stages that run on the whole of it."""
        return self.parts[WHOLE][0]

    def of(self, part: Part) -> list[Document]:
        """Return a part's excerpts, which are cut when they are first asked for."""
        if (found := self.parts.get(part)) is None:
            found = self.parts[part] = [] if self.given else part.cut(self)
        return found

    def with_part(self, part: Part, documents: Iterable[Document]) -> "Analysis":
        return replace(self, parts={**self.parts, part: list(documents)}, lessons={**self.lessons})

    @cached_property
    def document(self) -> Document:
        """The user's document with the spans, links and changes of all stages so far."""
        excerpts = [(p.prefix, d) for p, found in self.parts.items() if p != WHOLE for d in found]
        if not excerpts:
            return self.source
        spans, changes = list(self.source.spans), list(self.source.changes)
        for prefix, document in excerpts:
            spans += lifted(document, document.spans, prefix)
            changes += _lifted_changes(document, prefix)
        return replace(self.source, spans=in_order(spans), changes=tuple(changes))

    def to_correct(self, task: str) -> Document:
        """Return `document` as `correct`, `train` and `evaluate` take it back."""
        meta = {**self.source.meta, WHOLE_DOCUMENT: task}
        return replace(self.document, meta=meta, tagged_by=None)


def _lifted_changes(document: Document, prefix: str) -> Iterator[Change]:
    for change in document.changes:
        before, after, evidence = (
            tuple(lifted(document, spans, prefix))
            for spans in (change.before, change.after, change.evidence)
        )
        if before or after:
            yield Change(before, after, change.rule, change.reason, evidence)
