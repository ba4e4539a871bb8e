"""The marks of notes, which the text of a DOCX, an ODT, an RTF or a LaTeX file does not have.

They are put in last, since a raised number in the prose could be taken for a citation.
"""

from bisect import bisect_left, bisect_right
from itertools import accumulate

import numpy as np

from farfield.core.document import Document
from farfield.tasks.paper.front import Values
from farfield.tasks.paper.prose import RAISED_DIGITS

_PLAIN, _SIGNS = "0123456789ivxlcabdefgh", RAISED_DIGITS + "ⁱᵛˣˡᶜᵃᵇᵈᵉᶠᵍʰ"
_RAISED = str.maketrans(_PLAIN, _SIGNS)

Mark = tuple[int, str]


def marks_in(prose: Document) -> list[Mark]:
    """Return, in order, the offset in the prose and the raised text of each mark."""
    if prose.layout is None or prose.origin is None or not prose.layout.lines["mark"].any():
        return []
    lines = prose.layout.lines[prose.layout.lines["mark"] > 0]
    notes = list(dict.fromkeys(lines[["mark", "role", "note"]].tolist()))
    after = np.array([place for place, _, _ in notes], np.int64)
    starts, ends = prose.origin.lowered(after - 1, after)
    own = zip(starts.tolist(), ends.tolist(), notes, strict=True)
    found = [(end, note.translate(_RAISED)) for start, end, (*_, note) in own if start < end]
    return sorted(found, key=lambda mark: mark[0])


def with_marks(text: Values, start: int, marks: list[Mark]) -> Values:
    """Return a text that begins at `start` in the prose, with its marks and its offsets moved."""
    string = text["text"]
    low, high = (bisect_right(marks, x, key=lambda x: x[0]) for x in (start, start + len(string)))
    if low == high:
        return text
    places, signs, whole, at = [place - start for place, _ in marks[low:high]], [], "", 0
    for place, (_, mark) in zip(places, marks[low:high], strict=True):
        whole, at = whole + string[at:place], place
        signs.append("," * (whole[-1] in _SIGNS) + mark)
        whole += signs[-1]
    shifts = [0, *accumulate(map(len, signs))]
    whole += string[at:]
    for key, side in ("citations", bisect_left), ("sentences", bisect_right):
        for each in text.get(key, ()):
            each["start"] += shifts[bisect_right(places, each["start"])]
            each["end"] += shifts[side(places, each["end"])]
    for citation in text["citations"]:
        citation["text"] = whole[citation["start"] : citation["end"]]
    return text | {"text": whole}
