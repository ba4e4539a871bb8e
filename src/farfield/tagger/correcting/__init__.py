"""One tagger's decoding of a document under a person's corrections.

anchors.py fixes the corrected tokens, generalising.py lets them act on similar ones, and spans.py
says which spans can stand together.
"""

from collections.abc import Iterable, Iterator, Sequence

from farfield.core.document import Change, Document, Span, with_results
from farfield.tagger.correcting.anchors import anchored
from farfield.tagger.correcting.spans import Cover, imposed, in_order, leftovers, rest_of, touching
from farfield.tagger.tagger import Tagger

# A change within this many characters of a correction, on its line, is put down to that.
_NEAR = 12


def redecoded(tagger: Tagger, document: Document, corrections: Sequence[Span]) -> Document:
    """The document tagged under corrections that can all stand together."""
    tagged = anchored(tagger, document, corrections).tag(document)
    # A finishing step was to trim a span back to its correction, and left other words in it.
    if tagger.finish and (overrun := {known for _, known in leftovers(tagged.spans, corrections)}):
        tagged = anchored(tagger, document, corrections, overrun).tag(document)
    parents = {label.rpartition("/")[0] for label in tagger.labels}
    # What is left shares a token with its correction, as a line of prose does with a name in it.
    cut = {s for s, _ in leftovers(tagged.spans, corrections) if s.label not in parents}
    spans = tuple(span for span in tagged.spans if span not in cut or "\n" in span.text)
    return imposed(with_results(tagged, spans, lambda: tagged.changes), corrections)


def differences(
    before: Iterable[Span], after: Iterable[Span]
) -> Iterator[tuple[tuple[Span, ...], tuple[Span, ...]]]:
    """Yield the spans that are lost and those that are gained, for each stretch that differs."""
    old, new, runs, reach = set(before), set(after), list[list[Span]](), 0
    for span in in_order(old ^ new):
        if span.start >= reach:
            runs.append([])
        runs[-1].append(span)
        reach = max(reach, span.end)
    for run in runs:
        yield tuple(s for s in run if s in old), tuple(s for s in run if s in new)


def _wording(span: Span) -> tuple[tuple[int, ...], str]:
    """Where a span's letters and digits are, and its label without those of the spans around it."""
    places = (at for at, character in enumerate(span.text, span.start) if character.isalnum())
    return tuple(places), span.label.rpartition("/")[2]


def other_changes(
    before: Sequence[Span], tagged: Document, corrections: Sequence[Span]
) -> Iterator[Change]:
    """How a corrected document differs from `before`, apart from the corrections themselves."""
    changed = list(set(before) ^ set(tagged.spans))
    known = Cover(touching(corrections, changed))
    free = {span for span in changed if not known.rivals(span)}
    reasons = {span: change for change in tagged.changes for span in change.after}
    by_text = {span.text.casefold(): span for span in corrections}
    old, new = ([span for span in side if span in free] for side in (before, tagged.spans))
    # What a correction leaves of a span had that span's label, and so had the parts inside it.
    overruled = {*changed}.intersection(before) - free
    rests = [piece for span in overruled for piece in rest_of(span, known.rivals(span))]
    stayed = {*map(_wording, (*overruled, *rests))}.intersection(map(_wording, new))
    sides = ([s for s in side if _wording(s) not in stayed] for side in ((*old, *rests), new))
    for lost, gained in differences(*sides):
        spans = in_order([*lost, *gained])
        low, high = spans[0].start, max(span.end for span in spans)
        same = [by_text[text] for s in spans if (text := s.text.casefold()) in by_text]
        near = [s for s in corrections if max(s.start - high, low - s.end) < _NEAR]
        near = [s for s in near if "\n" not in tagged.text[min(s.end, high) : max(s.start, low)]]
        if same:
            why = "correction", "the same words were corrected", same[:1]
        elif near:
            why = "correction", "it lies beside a correction", near[-1:]
        elif change := next((reasons[s] for s in gained if s in reasons), None):
            why = change.rule, change.reason, list(change.evidence)
        else:
            labels = {span.label for span in gained}
            alike = [s for s in corrections if s.label in labels] or list(corrections)
            why = "correction", "its words or its surroundings are like a correction's", alike[-1:]
            if not corrections:
                why = "model", "the model gives this without corrections", []
        yield Change(lost, gained, why[0], why[1], tuple(why[2]))
