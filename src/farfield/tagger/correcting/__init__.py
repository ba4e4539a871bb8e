"""One tagger's decoding of a document under a person's corrections.

anchors.py fixes the corrected tokens, generalising.py lets them act on similar ones, and spans.py
says which spans can stand together.
"""

from collections.abc import Iterator, Sequence

from farfield.core.document import Change, Document, Span
from farfield.tagger.correcting.anchors import anchored
from farfield.tagger.correcting.spans import Cover, imposed, in_order
from farfield.tagger.tagger import Tagger

# A change within this many characters of a correction, on its line, is put down to that.
_NEAR = 12


def redecoded(tagger: Tagger, document: Document, corrections: Sequence[Span]) -> Document:
    """The document tagged under corrections that can all stand together."""
    return imposed(anchored(tagger, document, corrections).tag(document), corrections)


def other_changes(
    before: Sequence[Span], tagged: Document, corrections: Sequence[Span]
) -> Iterator[Change]:
    """How a corrected document differs from `before`, apart from the corrections themselves."""
    old, new, known = set(before), set(tagged.spans), Cover(corrections)
    reasons = {span: change for change in tagged.changes for span in change.after}
    by_text = {span.text.casefold(): span for span in corrections}
    runs, reach = list[list[Span]](), 0
    for span in in_order(s for s in (*(old - new), *(new - old)) if not known.rivals(s)):
        if span.start >= reach:
            runs.append([])
        runs[-1].append(span)
        reach = max(reach, span.end)
    for spans in runs:
        lost, gained = (tuple(s for s in spans if s in side) for side in (old, new))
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
