"""A person's corrections as anchors: the patent's "verify and anchor", with a human verifier."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from farfield.core.document import Change, Document, Span
from farfield.core.spans import Link
from farfield.errors import FarfieldError, unknown
from farfield.pipeline.analysis import WHOLE_DOCUMENT, Known
from farfield.pipeline.anchors import by_layer, not_overruled, renamed, rivals_among, says_nothing
from farfield.pipeline.linking import Linking
from farfield.pipeline.pipeline import Model, Pipeline, as_pipeline
from farfield.tagger.correcting import other_changes, redecoded
from farfield.tagger.correcting.spans import imposed, merged, touching


def correct(
    tagger: Model, document: str | Document, corrections: Iterable[Span | Link]
) -> Document:
    """Tag a document again with some spans fixed, so that they mend the same errors elsewhere.

    The tagger's constraints and the document's style take the corrections as evidence. The tagger
    itself does not change. The result holds each correction with a confidence of 1, and its
    `changes` say what else differs from the given document, and why.

    Args:
        tagger: The model that tags it. In a `Pipeline`, each stage takes the corrections that have
            its labels, and the later stages run again. `extract` exports the result.
        document: A text, or the result of `tag`, `Pipeline.analyse` or an earlier `correct`.
        corrections: All the spans and links that are known so far. The label "O" says that a
            stretch has no span, and "a/O" that it has none inside `a`. Of two that overlap, the
            later counts.

    >>> text = "Sales rose at Marlowe. Marlowe said so."
    >>> fixed = ff.correct(ff.load("entities"), text, [ff.Span(14, 21, "ORG")])
    >>> [(span.text, span.label) for span in fixed.spans]
    [('Marlowe', 'ORG'), ('Marlowe', 'ORG')]
    """
    pipeline, given = as_pipeline(tagger), list(corrections)
    links = tuple(each for each in given if isinstance(each, Link))
    spans = [*(link.source for link in links), *(x for x in given if not isinstance(x, Link))]
    document = document if isinstance(document, Document) else Document(document)
    said = replace(document, spans=tuple(spans), links=links)
    for link in links:
        if not isinstance(pipeline.owner(link.source.label), Linking):
            raise FarfieldError(f"no stage of this model links from the label {link.source.label}.")
    is_whole = WHOLE_DOCUMENT in document.meta or not pipeline.main
    # A label of another stage, or one with a prefix, is not among those that `tag` gives.
    steps, main = pipeline.steps, pipeline.main_stage
    others = {s.part.prefix + x for s in steps if s is not main for x in s.labels} - {*main.labels}
    prefixes = tuple({step.part.prefix for step in steps} - {""})
    if not is_whole and not any(s.label in others or s.label.startswith(prefixes) for s in spans):
        if not (document.spans or document.tagged_by):
            document = pipeline.tag(document)
        known = merged(said.spans)
        if main.part.row_labels:
            own = Known(tuple(renamed(known, "", main.part.prefix)))
            [found] = pipeline.run([document], anchors=[own], excerpts=True)[0].of(main.part)
            spans = [span for span in found.spans if span.label in main.labels]
            tagged = imposed(replace(document, spans=tuple(spans), changes=found.changes), known)
        else:
            tagged = redecoded(pipeline.tagger_for(document), document, known)
        return replace(tagged, changes=tuple(other_changes(document.spans, tagged, known)))
    if not (is_whole and (document.spans or document.tagged_by)):
        document = pipeline.run([document])[0].document
    anchors = Known(not_overruled(said.spans), said.links)
    tagged = pipeline.run([document], anchors=[anchors])[0].to_correct(pipeline.task)
    _check_held(said, tagged, pipeline)
    changes = tuple(changes_between(document.spans, tagged, anchors.spans))
    return replace(tagged, changes=changes, tagged_by=(pipeline.task, pipeline.all_labels))


def _check_held(said: Document, tagged: Document, pipeline: Pipeline) -> None:
    """Refuse a correction that its stage never saw, unless a later one has overruled it."""
    rivals, labels = rivals_among(tagged.spans), pipeline.all_labels
    for number, span in enumerate(said.spans, 1):
        if span.label not in labels and pipeline.main_stage.part.prefix + span.label in labels:
            raise unknown("label", span.label, labels)
        held = says_nothing(span) or any(each.label == span.label for each in rivals(span))
        if not held and not touching([span], said.spans[number:]):
            raise FarfieldError(
                f"{said.name}: the correction {span.label} at {span.start}-{span.end} lies outside "
                "what its stage reads. Add a correction for the span around it."
            )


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
