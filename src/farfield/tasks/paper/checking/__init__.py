"""What is wrong with a manuscript's citations.

The pipeline's spans and links propose each finding. A second, more lenient look at the text then
has to agree, so that a marker that was not read, or an entry that was cut wrongly, is no finding.

    manuscript.py           the entries and the markers
    by_number.py            citations by number or key: unlisted, uncited, mismatch, order
    by_name.py              citations by author and year: unlisted, uncited, mismatch
    listing.py, style.py    the list alone: duplicate, order, style
    report.py               findings as plain values, as text and as a page
"""

import re
from collections.abc import Iterator

from farfield.core.document import Span
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.exports import Finding
from farfield.pipeline.parts import lifted
from farfield.tasks.paper import citing, markers
from farfield.tasks.paper.checking import by_name, by_number, listing, style
from farfield.tasks.paper.checking.manuscript import Manuscript

KINDS = ("unlisted", "uncited", "mismatch", "duplicate", "order", "style")

# What farfield's reader of LaTeX prints for a key that the list lacks.
_UNDEFINED_KEY = re.compile(
    r"(?:(?<=\[)|(?<=[,;] )|(?<=,))([^\s\[\],;?]+)\?(?=[,;][^\[\]\n]*\]|\])"
)
# What LaTeX prints. natbib has "[? ]", "[1? ]", "[? 1]", "[? , p. 3]", and for \citet a bare "? ]".
_UNDEFINED = re.compile(
    r"\[(?:[^\[\]\n?]{0,200}?[,; ])?\?(?:[\s?\d]*+[,;][^\[\]\n]{0,200}|[\s?\d]*+)\]"
    r"|(?<![^\s\d])\? \]"
)
_UNDEFINED_NAME = re.compile(
    r"\(\?+\)|(?<=\d{4}; )\?(?=[;)])|(?<=\()\?(?=[;,] |[A-Z][^()]{1,80}\d{4})|(?<=\(see )\?(?=\))"
)


def findings_of(paper: Manuscript) -> list[Finding]:
    """Return the findings by their kinds, and then by their places."""
    found = [*listing.duplicates(paper), *style.breaches(paper), *listing.misplaced(paper)]
    found += _undefined(paper) if paper.entries else ()
    if paper.is_read:
        found += (by_name if paper.form == markers.YEAR else by_number).findings(paper)
    twice = {each.span for each in found if each.kind == "duplicate"}
    found = [each for each in found if each.kind == "duplicate" or each.span not in twice]
    return sorted(found, key=lambda x: (KINDS.index(x.kind), x.span.start if x.span else 0))


def findings(analysis: Analysis) -> list[Finding]:
    return findings_of(Manuscript(analysis))


def _undefined(paper: Manuscript) -> Iterator[Finding]:
    text, layout, keys = paper.prose.text, paper.source.layout, set[str]()
    if "?" not in text:
        return
    for found in _UNDEFINED_KEY.finditer(text) if layout and layout.medium == "flowed" else ():
        opening = text[max(found.start() - 200, 0) : found.start()]
        if opening.rfind("[") > opening.rfind("]") and found[1] not in keys:
            keys.add(found[1])
            message = f"The key {found[1]} is cited, but no entry of the list has it."
            yield Finding("unlisted", message, _placed(paper, found))
    for pattern in (_UNDEFINED, _UNDEFINED_NAME) if paper.form == markers.YEAR else (_UNDEFINED,):
        for found in pattern.finditer(text):
            message = "LaTeX prints a question mark for a citation whose key is not in the list."
            yield Finding("unlisted", message, _placed(paper, found))


def _placed(paper: Manuscript, found: re.Match[str]) -> Span:
    return lifted(paper.prose, [Span(*found.span(), citing.UNLISTED)])[0]
