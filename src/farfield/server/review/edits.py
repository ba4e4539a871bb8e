"""From an edit, as the page sends it, to the next state of a review. Offsets are the sheet's.

mark: `spans` are corrections, as [start, end, label], outermost first. A class is such a span too.
link: the `span` has these `targets`, which are spans of the whole document.
keep: `spans`, as [start, end, label, confidence], are what a correction elsewhere had changed.
type: the record's cell with this `label` has this `value`, whatever its spans read as.
accept: all between `start` and `end` is right as it is shown.
split, join, insert, remove: act on the row at the offset `at`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from farfield.core.document import Span
from farfield.core.labels import OUTSIDE, UNKNOWN
from farfield.core.spans import Link
from farfield.errors import unknown
from farfield.pipeline.analysis import Known
from farfield.pipeline.anchors import gaps, last_name, layer_of, not_overruled, rivals_among
from farfield.pipeline.cells import RECORD
from farfield.pipeline.parts import LAYER
from farfield.server.errors import Refusal
from farfield.server.review import rows
from farfield.server.review.record import Review
from farfield.server.review.sheet import Sheet
from farfield.server.uploads import value_of
from farfield.tagger.correcting.spans import is_blank, parent_of, touching

_LONGEST_LABEL = 40
_LONGEST_VALUE = 2000
_QUOTED = 40
Edit = dict[str, Any]


class Edited(NamedTuple):
    """A review after an edit, a sentence that says what was done, and the spans that must show."""

    review: Review
    did: str
    marks: Sequence[Span] = ()


def edited(review: Review, sheet: Sheet, edit: Edit) -> Edited:
    """`sheet` is what the person saw."""
    action = value_of(edit, "do", str)
    if action in _ON_SPANS:
        return _ON_SPANS[action](review, sheet, edit)
    if not sheet.rows or action not in ("split", "join", "remove", "insert"):
        raise Refusal(400, f"this document has no edit {action!r:.40}.")
    at = _offset(sheet, edit, "at")
    number = next(n for n, row in enumerate(sheet.rows) if at <= row.end)
    name = quoted(sheet.text[sheet.rows[number].start : sheet.rows[number].end])
    if action == "insert":
        longer, anchors = rows.insert(review, sheet, number, value_of(edit, "text", str))
        return Edited(_with(longer, anchors), f"Added a row after {name}")
    if action == "split":
        shorter, anchors = rows.split(review, sheet, number, at)
        return Edited(_with(shorter, anchors), f"Split {name} in two")
    if action == "join":
        return Edited(_with(review, rows.join(sheet, number)), f"Joined {name} to the row before")
    return Edited(_with(review, rows.remove(sheet, number)), f"Deleted the row {name}")


def labels_of(review: Review, sheet: Sheet) -> list[str]:
    """Return the labels that a sheet's spans can have."""
    added = review.labels if takes_any_label(sheet) else ()
    return list(dict.fromkeys((*sheet.tab.labels, *added)))


def has_spans(sheet: Sheet) -> bool:
    """A tab may have only classes. A blank there would be some other stage's."""
    return bool(sheet.tab.labels) or takes_any_label(sheet)


def takes_any_label(sheet: Sheet) -> bool:
    return sheet.pipeline is None or sheet.pipeline.takes_any_label


def check_label(label: str) -> None:
    plain = label.isprintable() and label == label.strip() and {"/", LAYER}.isdisjoint(label)
    if not plain or not 0 < len(label) <= _LONGEST_LABEL or label in (OUTSIDE, UNKNOWN):
        raise Refusal(
            400,
            f"{label!r:.60} cannot be a label. Use up to {_LONGEST_LABEL} characters without a "
            f"slash or {LAYER}, and neither {OUTSIDE} nor {UNKNOWN}.",
        )


def quoted(text: str) -> str:
    words = " ".join(text[: 4 * _QUOTED].split())
    return f"“{words if len(words) <= _QUOTED else words[: _QUOTED - 1] + '…'}”"


def _mark(review: Review, sheet: Sheet, edit: Edit) -> Edited:
    if not (spans := [_span(review, sheet, each) for each in value_of(edit, "spans", list)]):
        raise Refusal(400, "select some words of the text first.")
    if takes_any_label(sheet):
        labels = (span.label for span in spans if not is_blank(span))
        review = replace(review, labels=tuple(dict.fromkeys((*review.labels, *labels))))
    last, name = spans[-1], quoted(spans[-1].text)
    if is_blank(last):
        did = f"Took the label off {name}"
    elif last in sheet.spans(layer_of(last.label)):
        did = f"Accepted {name} as {last_name(last.label)}"
    else:
        did = f"Marked {name} as {last_name(last.label)}"
    changed = _with(review, sheet.in_whole(spans), _links_from(sheet, spans))
    # A value that was typed for a cell goes once the cell has other words.
    moved = {span.label for span in {*spans} ^ {*touching(sheet.spans(), spans)}}
    changed = changed.with_typed({x: value for x, value in review.typed.items() if x not in moved})
    return Edited(changed, did, [] if is_blank(last) else [last])


def _link(review: Review, sheet: Sheet, edit: Edit) -> Edited:
    if not sheet.tab.layer:
        raise Refusal(400, "these spans have no links.")
    span, text = _span(review, sheet, edit.get("span")), review.document.text
    [source] = sheet.in_whole([span])
    targets = [_stretch(text, each) for each in value_of(edit, "targets", list)]
    others = tuple(link for link in review.anchors.links if link.source != source)
    review = replace(review, anchors=review.anchors._replace(links=others))
    links = [Link(source, target, sheet.tab.name) for target in dict.fromkeys(targets)]
    meant = " and ".join(quoted(target.text) for target in targets) or "nothing"
    return Edited(_with(review, [source], links), f"Linked {quoted(span.text)} to {meant}", [span])


def _keep(review: Review, sheet: Sheet, edit: Edit) -> Edited:
    spans = []
    for each in value_of(edit, "spans", list):
        if not (isinstance(each, list) and len(each) == 4 and isinstance(each[3], int | float)):
            raise Refusal(400, "a span to keep is [start, end, label, confidence].")
        confidence = float(each[3]) if 0 <= each[3] <= 1 else 0.0
        spans.append(replace(_span(review, sheet, each[:3]), confidence=confidence))
    rivals = rivals_among(review.anchors.spans)
    kept = not_overruled(
        [*review.anchors.kept, *(s for s in sheet.in_whole(spans) if not rivals(s))]
    )
    anchors = review.anchors._replace(kept=kept)
    return Edited(replace(review, anchors=anchors), "Put back what had followed a correction")


def _type(review: Review, sheet: Sheet, edit: Edit) -> Edited:
    label, value = value_of(edit, "label", str), " ".join(value_of(edit, "value", str).split())
    headings = {cell["label"]: x for x, cell in sheet.analysis.source.meta.get(RECORD, {}).items()}
    if label not in headings or len(value) > _LONGEST_VALUE:
        raise Refusal(400, f"only a record's cells are typed, in {_LONGEST_VALUE:,} characters.")
    did = f"Set {quoted(headings[label])} to {quoted(value) if value else 'nothing'}"
    return Edited(review.with_typed(review.typed | {label: value}), did)


def _accept(review: Review, sheet: Sheet, edit: Edit) -> Edited:
    start, end = _offset(sheet, edit, "start"), _offset(sheet, edit, "end")
    spans, *classes = (
        [span for span in sheet.spans(layer) if start < span.end and span.start < end]
        for layer in ("", *sheet.tab.classes)
    )
    blanks = gaps(sheet.text, spans, Span(start, end, OUTSIDE), labels_of(review, sheet))
    blanks = blanks if has_spans(sheet) else iter(())
    accepted = sheet.in_whole([*blanks, *spans, *(span for own in classes for span in own)])
    # Corrections go last, so that they still count as the most recent.
    changed = _with(review, [*accepted, *review.anchors.spans], _links_from(sheet, spans))
    is_all = (start, end) == (0, len(sheet.text))
    return Edited(changed, f"Accepted {'all of it' if is_all else quoted(sheet.text[start:end])}")


_ON_SPANS: dict[str, Callable[[Review, Sheet, Edit], Edited]] = {
    "mark": _mark,
    "link": _link,
    "keep": _keep,
    "type": _type,
    "accept": _accept,
}


def _with(review: Review, anchors: Iterable[Span], links: Iterable[Link] = ()) -> Review:
    """The review with more anchors, less all that these overrule."""
    old, anchors = review.anchors, [Span(s.start, s.end, s.label, s.text) for s in anchors]
    near = set(touching(old.spans, anchors))
    spans = (
        *(span for span in old.spans if span not in near),
        *not_overruled([*(span for span in old.spans if span in near), *anchors]),
    )
    sources = set(spans) if old.links or links else set()
    links = tuple(link for link in dict.fromkeys((*old.links, *links)) if link.source in sources)
    rivals = rivals_among(anchors if old.kept else ())
    kept = tuple(span for span in old.kept if not rivals(span))
    return replace(review, anchors=Known(spans, links, kept))


def _links_from(sheet: Sheet, spans: Sequence[Span]) -> list[Link]:
    """A span keeps its links if it is accepted, moved, or given a label that linked spans have."""
    linked = {span.label for span in sheet.links}
    return [
        Link(sheet.in_whole([span])[0], link.target, link.label)
        for old in touching(sheet.links, spans)
        for span in spans
        if span.label in linked and span.start < old.end and old.start < span.end
        for link in sheet.links[old]
    ]


def _offset(sheet: Sheet, edit: Edit, key: str) -> int:
    if not 0 <= (at := value_of(edit, key, int)) <= len(sheet.text):
        raise Refusal(400, f"{key!r} lies outside the text.")
    return at


def _stretch(text: str, given: object) -> Span:
    if not isinstance(given, list) or list(map(type, given)) != [int, int, str]:
        raise Refusal(400, "a span is [start, end, label].")
    start, end, label = given
    if not 0 <= start < end <= len(text) or text[start:end].isspace():
        raise Refusal(400, "select some words of the text first.")
    return Span(start, end, label, text[start:end])


def _span(review: Review, sheet: Sheet, given: object) -> Span:
    span, labels = _stretch(sheet.text, given), labels_of(review, sheet)
    if any(span.start < each.base <= span.end for each in sheet.excerpts) or (
        sheet.rows and "\n" in span.text
    ):
        raise Refusal(
            400, "a span lies within one row." + (" Join the two first." if sheet.rows else "")
        )
    if classes := sheet.tab.classes.get(layer_of(span.label)):
        if (name := span.label.removeprefix(layer_of(span.label))) not in classes:
            raise Refusal(400, str(unknown("class", name[:80], classes)))
    elif not has_spans(sheet):
        raise Refusal(400, "this tab has no spans. Choose a class for the line.")
    elif not (parent_of(span) in ("", *labels) if is_blank(span) else span.label in labels):
        if not takes_any_label(sheet):
            raise Refusal(400, str(unknown("label", span.label[:80], labels)))
        check_label(span.label)
    return span
