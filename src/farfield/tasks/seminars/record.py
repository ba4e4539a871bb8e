"""A tagged document as one filled record."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from farfield.constraints.times_and_names import surname, time_of_day
from farfield.constraints.values import plain
from farfield.core.document import Document, Span
from farfield.errors import FarfieldError
from farfield.formats.sheets import SEPARATOR
from farfield.pipeline.cells import RECORD

_FIELDS = ("stime", "etime", "speaker", "location")


def record(document: Document, labels: Iterable[str] | None = None) -> dict[str, Any]:
    """Return a tagged document's id and the value of each label, or None where it has no span.

    A label with different values has a list of them. A seminar has one `location`, `stime` and
    `etime`, those with the most confidence. Its times are HH:MM, and `speaker` is always a list.

    Args:
        document: A document with spans.
        labels: The keys, by default the labels of the tagger that found the spans.

    >>> ff.record(ff.Document("Ship it to Hull", [ff.Span(11, 15, "town")], id=7))
    {'id': 7, 'town': 'Hull'}
    """
    if not isinstance(document, Document):
        raise FarfieldError(f"a record is made of a tagged Document, not {document!r:.60}.")
    if document.tagged_by and document.tagged_by[0] == "records" and RECORD in document.meta:
        return _of_cells(document, labels)
    spans: defaultdict[str, list[Span]] = defaultdict(list)
    for span in document.spans:
        spans[span.label].append(span)
    labels = None if labels is None else list(labels)
    task, known = document.tagged_by or (None, tuple(spans))
    seminar = task == "seminars" or not {"stime", "etime"}.isdisjoint([*known, *(labels or ())])
    if task is None and "speaker" in known and set(known) <= set(_FIELDS):
        seminar = True
    if labels is None:
        labels = _FIELDS if seminar and set(known) <= set(_FIELDS) else sorted(known)
    values: dict[str, Any] = {}
    for label in labels:
        found = [_tidy(same[0]) for same in _by_value(spans[label])]
        values[label] = found if len(found) > 1 else next(iter(found), None)
    if seminar:
        start, ends = next(iter(_times(spans["stime"])), None), _times(spans["etime"])
        # "7:30 - 9:00" ends at the nine o'clock that follows its start.
        later = sorted(end for end in ends if start is not None and end > start)
        end, speakers = next(iter(later or ends), None), _speakers(spans["speaker"])
        read = {"stime": start, "etime": end, "speaker": speakers}
        read["location"] = _surest(spans["location"])
        values |= {label: value for label, value in read.items() if label in values}
    return values if "id" in values else {"id": document.id, **values}


def _of_cells(document: Document, labels: Iterable[str] | None) -> dict[str, Any]:
    """A model for records has written the values already, in the form of its sheet."""
    cells = {cell["label"]: cell["value"] for cell in document.meta[RECORD].values()}
    values: dict[str, Any] = {"id": document.id}
    for label in cells if labels is None else labels:
        found = cells.get(label, "").split(SEPARATOR)
        values[label] = found if len(found) > 1 else found[0] or None
    return values


def _weight(span: Span) -> float:
    return 1.0 if span.confidence is None else span.confidence


def _tidy(span: Span) -> str:
    return " ".join(span.text.split())


def _times(spans: Sequence[Span]) -> list[str]:
    """The readings with the most support. Text that is no time is kept as it is."""
    support: dict[str, float] = {}
    for span in spans:
        for value in time_of_day(_tidy(span)) or [_tidy(span)]:
            support[value] = support.get(value, 0.0) + _weight(span)
    most = max(support.values(), default=0.0)
    return [value for value, weight in support.items() if weight == most]


def _by_value(spans: Sequence[Span]) -> list[list[Span]]:
    texts: dict[str, list[Span]] = {}
    for span in spans:
        texts.setdefault(plain(span.text) or span.text, []).append(span)
    return list(texts.values())


def _surest(spans: Sequence[Span]) -> str | None:
    best = max(_by_value(spans), key=lambda same: sum(map(_weight, same)), default=None)
    return None if best is None else _tidy(best[0])


def _speakers(spans: Sequence[Span]) -> list[str]:
    """The fullest form of each person's name. Another first initial is another person."""
    people: dict[str, dict[str, str]] = {}
    for name in map(_tidy, spans):
        family = surname(name) or name
        titles = ("dr", "prof", "professor", "mr", "mrs", "ms", family)
        given = next((word[0] for word in (plain(name) or "").split() if word not in titles), "")
        forms = people.setdefault(family, {})
        known = forms.get(given, name)
        forms[given] = max(known, name, key=lambda form: (not form.isupper(), len(form)))
    return [
        name
        for forms in people.values()
        for given, name in forms.items()
        if given or len(forms) < 2
    ]
