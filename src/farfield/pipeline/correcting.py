"""A person's corrections as anchors: the patent's "verify and anchor", with a human verifier."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from farfield.core.document import Change, Document, Span
from farfield.core.spans import Link
from farfield.errors import FarfieldError
from farfield.pipeline.analysis import Known
from farfield.pipeline.anchors import by_layer, renamed, settled
from farfield.pipeline.pipeline import Model, as_pipeline
from farfield.pipeline.training import WHOLE_DOCUMENT
from farfield.tagger.correcting import other_changes, redecoded
from farfield.tagger.correcting.spans import merged


def correct(
    tagger: Model, document: str | Document, corrections: Iterable[Span | Link]
) -> Document:
    """Tag a document again with some spans fixed, so that they mend the same errors elsewhere.

    The tagger's constraints and the document's style take the corrections as evidence. The tagger
    itself does not change. The result holds each correction with a confidence of 1, and its
    `changes` say what else differs from the given document, and why.

    Args:
        tagger: The model that tags it. In a `Pipeline`, each stage takes the corrections that have
            its labels, and the later stages run again.
        document: A text, or the result of `tag` or of an earlier `correct`.
        corrections: All the spans and links that are known so far. The label "O" says that a
            stretch has no span, and "a/O" that it has none inside `a`. Of two that overlap, the
            later counts.

    >>> text = "Sales rose at Marlowe. Marlowe said so."
    >>> fixed = ff.correct(ff.load("entities"), text, [ff.Span(14, 21, "ORG")])
    >>> [(span.text, span.label) for span in fixed.spans]
    [('Marlowe', 'ORG'), ('Marlowe', 'ORG')]
    """
    pipeline, given = as_pipeline(tagger), list(corrections)
    if not isinstance(document, Document) or not (document.spans or document.tagged_by):
        document = pipeline.tag(document)
    links = tuple(each for each in given if isinstance(each, Link))
    spans = [*(link.source for link in links), *(x for x in given if not isinstance(x, Link))]
    said = replace(document, spans=tuple(spans), links=links)
    if pipeline.main and WHOLE_DOCUMENT not in document.meta:
        if links:
            raise FarfieldError(
                f"{document.name}: what `tag` gives for it has no links to correct."
            )
        known = merged(said.spans)
        tagged = redecoded(pipeline.tagger_for(document), document, known)
        return replace(tagged, changes=tuple(other_changes(document.spans, tagged, known)))
    anchors = Known(settled(said.spans), said.links)
    tagged = pipeline.run([document], anchors=[anchors])[0].document
    changes = tuple(changes_between(document.spans, tagged, anchors.spans))
    return replace(tagged, changes=changes, tagged_by=(pipeline.task, pipeline.labels))


def changes_between(
    before: Sequence[Span], tagged: Document, anchors: Sequence[Span]
) -> Iterator[Change]:
    """Yield how a corrected document differs from `before` in each layer, but for the anchors."""
    old, new, known = map(by_layer, (before, tagged.spans, anchors))
    for layer in sorted({*old, *new}):
        own = replace(tagged, spans=tuple(new.get(layer, ())))
        for change in other_changes(old.get(layer, ()), own, known.get(layer, ())):
            lost, gained = (tuple(renamed(x, "", layer)) for x in (change.before, change.after))
            yield replace(change, before=lost, after=gained)
