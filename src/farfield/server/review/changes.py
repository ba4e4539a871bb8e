"""What changed, and why. A change that followed a correction has the edit that takes it `back`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from farfield.core.document import Change, Document, Span, with_results
from farfield.core.labels import OUTSIDE
from farfield.pipeline.anchors import layer_of
from farfield.server.review.edits import quoted
from farfield.server.review.sheet import Sheet
from farfield.tagger.correcting import other_changes
from farfield.tagger.correcting.spans import parent_of, touching

Note = dict[str, Any]
_QUOTED = 80


def overruled(sheet: Sheet) -> list[Note]:
    """Return where the whole document, or a correction, has overruled the local model."""
    present = {span for layer in ("", *sheet.tab.classes) for span in sheet.spans(layer)}
    kept = set(sheet.from_whole(sheet.anchors.kept))
    return [
        _note(change, change.rule == "correction")
        for change in sheet.changes()
        if present.issuperset(change.after) and kept.isdisjoint(change.before)
    ]


def following(before: Sheet, after: Sheet) -> list[Note]:
    """Return what an edit has changed besides the spans that it names."""
    if after.tab.layer:
        return list(_relinked(before, after)) if before.text == after.text else []
    start, old_end, end = _recut(before.text, after.text)
    notes, reasons = [], tuple(after.changes())
    if words := after.text[start:end].strip():
        lines = " and ".join(map(quoted, words.split("\n")[:2]))
        notes.append({"start": start, "end": end, "reason": f"{lines}: labelled anew"})
    for layer in ("", *after.tab.classes):
        was = _outside(before.spans(layer), start, old_end, end - old_end)
        now = _outside(after.spans(layer), start, end, 0)
        old = [replace(was[x], start=x[0], end=x[1]) for x in was if x not in now]
        new = [now[x] for x in now if x not in was]
        tagged = with_results(Document(after.text), new, reasons)
        for change in other_changes(old, tagged, after.known(layer)):
            if layer and not (change.before and change.after):
                continue
            note = _note(change, True)
            if layer and not any(change.after == each.after for each in reasons):
                note |= {"reason": "it follows from the spans in it", "evidence": []}
            notes.append(note)
    return notes


def _recut(old: str, new: str) -> tuple[int, int, int]:
    """Where the lines that differ begin, and where they end in each text. All -1 if none do."""
    if old == new:
        return -1, -1, -1

    def shared(pairs: Iterable[tuple[str, str]]) -> list[int]:
        return [len(a) + 1 for a, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]

    ones, others = old.split("\n"), new.split("\n")
    head = shared(zip(ones, others, strict=False))
    tail = sum(shared(zip(ones[len(head) :][::-1], others[len(head) :][::-1], strict=False)))
    return sum(head), len(old) - tail, len(new) - tail


def _outside(
    spans: Iterable[Span], start: int, end: int, shift: int
) -> dict[tuple[int, int, str], Span]:
    """The spans before and after a stretch, by their places once those after it are shifted."""
    return {
        (s.start, s.end, s.label) if s.end < start else (s.start + shift, s.end + shift, s.label): s
        for s in spans
        if s.end < start or s.start > end
    }


def _relinked(before: Sheet, after: Sheet) -> Iterator[Note]:
    def meanings(sheet: Sheet) -> dict[tuple[int, int], tuple[Span, list[Span]]]:
        return {
            (span.start, span.end): (span, [link.target for link in sheet.links.get(span, ())])
            for span in sheet.spans()
        }

    def sides(span: Span, targets: Sequence[Span]) -> list[list[str]]:
        return [[span.text[:_QUOTED], span.label], *([x.text[:_QUOTED], ""] for x in targets)]

    old = meanings(before)
    named = set(touching(after.spans(), list({*before.known()} ^ {*after.known()})))
    for place, new in meanings(after).items():
        if (was := old.get(place, new)) != new and new[0] not in {*named, *after.known()}:
            span, targets = was
            back = {"do": "link", "span": [*place, span.label]}
            yield {
                **{"start": span.start, "end": span.end, "label": new[0].label},
                **{"before": sides(*was), "after": sides(*new)},
                "reason": "its link follows from those before it",
                "back": back | {"targets": [[x.start, x.end, x.label] for x in targets]},
            }


def _note(change: Change, can_go_back: bool) -> Note:
    span = (change.after or change.before)[0]
    note: Note = {"start": span.start, "end": span.end, "label": span.label}
    for side in ("before", "after", "evidence"):
        spans: Sequence[Span] = getattr(change, side)
        depth = min((s.label.count("/") for s in spans), default=0)
        note[side] = [[s.text[:_QUOTED], s.label] for s in spans if s.label.count("/") == depth]
    # A rule without a name is known by the Python that makes it, which is not for readers.
    is_named = change.rule not in ("correction", "model") and not change.rule.endswith(")")
    note["reason"] = f"{change.rule}: {change.reason}" if is_named else change.reason
    if can_go_back:
        lost = (s for s in reversed(change.after) if not layer_of(s.label))
        blanks = [[s.start, s.end, f"{parent_of(s)}/{OUTSIDE}".lstrip("/"), 0] for s in lost]
        spans_back = [[s.start, s.end, s.label, s.confidence or 0] for s in change.before]
        note["back"] = {"do": "keep", "spans": [*blanks, *spans_back]}
    return note
