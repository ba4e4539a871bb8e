"""One span convention for training, whichever a corpus follows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise

from farfield.core.document import Document, Span
from farfield.core.labels import UNKNOWN
from farfield.tasks.references.cues import CUES

LEADING, TRAILING, core = CUES.leading, CUES.trailing, CUES.core
_NUMBER = r"\d+[A-Za-z]?(?:\s*[-–/]\s*\d+)?"
_VOLUME_PARTS = re.compile(
    rf"""(?:(?P<date>(?:19|20)\d\d)\s*;\s*)?
    (?P<volume>[A-Z]?\d+[A-Za-z]?|[IVXLC]+)
    (?: \W*{TRAILING["volume"]} )?
    (?: \s*,?\s*\(\s*(?P<issue>[^()]+?)\s*(?:\)|\Z)
      | \W*{LEADING["issue"]}\W*(?P<cued>{_NUMBER})
      | \s*[.,/:]\s*(?P<bare>\d{{1,2}}(?:[-–/]\d{{1,2}})?)(?![\d\-–]) )?
    (?: \s*[:,]\s*(?P<pages>\w+(?:\s*[-–]+\s*\w+)?) )?""",
    re.VERBOSE | re.I,
)
_ISSUE_CUE = re.compile(rf"\W*{LEADING['issue']}", re.I)
_EDITOR_CUE = re.compile(rf"[.,]?\s*\(\s*{TRAILING['editor']}\.?\s*\)", re.I)
_EDITION = re.compile(rf"\w+\.?\s*{TRAILING['edition']}", re.I)
_DOI_AS_URL = re.compile(r"https?\W+(?:dx\W+)?doi\W+org", re.I)
_OPENERS = re.compile(r"(?:[(\[{<“„‘‚（［「『《〈【]\s*|(?<!\S)(?:«\s*|[\"'»]+))*\Z")
_SIGNS = re.compile(r"[\W_]*")


# These are slow to compile, and only training needs them.
@cache
def _before(label: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{LEADING[label]}[\W_]*)+\Z", re.I)


@cache
def _after(label: str) -> re.Pattern[str]:
    return re.compile(rf"(?:[\W_]*{TRAILING[label]})*", re.I)


def reconciled(document: Document) -> Document:
    """Spans without punctuation or cue words, and with volume, issue and pages apart."""
    spans = sorted(document.spans, key=lambda span: span.start)
    return replace(document, spans=tuple(s for span in spans for s in _fields(span, document.text)))


def _fields(span: Span, text: str) -> Iterator[Span]:
    label = span.label
    if "/" in label or label == UNKNOWN:
        yield span
        return
    start, end = (span.start + offset for offset in core(label, span.text))
    if start == end:
        return
    own = text[start:end]
    if label == "volume" and (parts := _VOLUME_PARTS.fullmatch(own)):
        for name, value in parts.groupdict().items():
            if value is not None:
                part = "issue" if name in ("cued", "bare") else name
                if part == "volume" and _ISSUE_CUE.match(span.text):
                    part = "issue"
                yield Span(start + parts.start(name), start + parts.end(name), part)
    elif label == "note" and _EDITION.fullmatch(own):
        yield from _fields(replace(span, label="edition"), text)
    elif (
        label == "author"
        and (cue := _EDITOR_CUE.search(text, max(start, end - 16), end + 16))
        and cue.start() <= end
    ):
        yield from _fields(Span(start, cue.end(), "editor", text[start : cue.end()]), text)
    elif label == "doi" and _DOI_AS_URL.match(own):
        yield Span(start, end, "url")
    elif label != "note" or len(set(core("url", own))) > 1:
        yield Span(start, end, label)


def widened(document: Document) -> Document:
    """Each field with its punctuation and cue words, as the model learns it."""
    document = reconciled(document)
    text, spans = document.text, [span for span in document.spans if "/" not in span.label]
    inner = [span for span in document.spans if "/" in span.label]
    places = [[span.start, span.end] for span in spans]
    for left, right in pairwise([None, *range(len(spans)), None]):
        low = 0 if left is None else spans[left].end
        high = len(text) if right is None else spans[right].start
        if low > high:
            continue
        line_end = text.find("\n", low, high)
        together = line_end < 0 and left is not None
        limit = high if line_end < 0 else line_end
        if right is not None:
            floor = max(low, text.rfind("\n", low, high) + 1)
            places[right][0] = _reach_back(text, floor, high, spans[right].label, not together)
            limit = min(limit, places[right][0])
        if left is not None:
            places[left][1] = _reach_on(text, low, limit, spans[left].label)
    wide = (Span(start, end, span.label) for (start, end), span in zip(places, spans, strict=True))
    return replace(document, spans=(*wide, *inner))


def _reach_back(text: str, floor: int, start: int, label: str, opens_line: bool) -> int:
    floor = max(floor, start - 80)
    if label in LEADING and (cue := _before(label).search(text, floor, start)):
        start = cue.start()
    if opens_line and _SIGNS.fullmatch(text, floor, start):
        return start - len(text[floor:start].lstrip())
    openers = _OPENERS.search(text, floor, start)
    return openers.start() if openers else start


def _reach_on(text: str, end: int, limit: int, label: str) -> int:
    reached = end
    for pattern in (_after(label) if label in TRAILING else None, _SIGNS):
        if pattern and (found := pattern.match(text, reached, limit)):
            reached = found.end()
    return end + len(text[end:reached].rstrip())
