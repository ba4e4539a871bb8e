"""What Pandoc and GitHub add to CommonMark: footnotes, attributes, superscripts and dashes."""

import re
from collections.abc import Iterator, Mapping

from farfield.layout.lines import Piece

_LABEL = r"\[\^([^\]\s]{1,100})\]"
# A note goes on to an empty line, and after that as far as it is indented.
_NOTE = re.compile(rf"(?m)^{_LABEL}:(.*+(?>\r?\n(?!\[\^|#)\S.*+|\n[\r\n]*+(?:\t|  ).*+)*+)")
_ATTRIBUTES = r"\{(?:[#.][a-zA-Z]|[a-z-]{1,30}=|-\})(?>[^{}]{0,500}+\})?+(?<=\})"
_DIVISION = re.compile(r"(?m)^ {0,8}:{3,}+(?: *+(?:\{[^{}]{0,500}+\}|[\w-]++))? *+:*+[ \r]*+$")
_OF_HEADING = re.compile(rf"(?m) {_ATTRIBUTES}(?=[ \r]*+$)|(?<=\)){_ATTRIBUTES}")
_INSIDE = r"\\.|[^\[\]\\]"
_SPAN = re.compile(rf"(?<!\\)\[((?>{_INSIDE}|\[(?>{_INSIDE})*+\])*+)\]{_ATTRIBUTES}")
_CAPTION = re.compile(r"(?m)(?<=\n\n) {0,3}(?:Table)?: (?=\S)")
# Only numbers and marks are raised, since a formula such as x^2+y^2 has these signs too.
_INLINE = re.compile(rf"{_LABEL}|\^([\d,*†‡–-]{{1,40}}|[a-z]{{1,2}})\^")
_DASH = re.compile(r"(?<=[^-])-{2,3}(?!-)|^-{2,3}$")


def without_attributes(text: str) -> str:
    """Return the text without attributes, and the fences and brackets that only carry them."""
    text = _DIVISION.sub("", text)
    for _ in range(3):  # spans lie in spans
        text = _SPAN.sub(r"\1", text)
    return _CAPTION.sub("", _OF_HEADING.sub("", text))


def without_notes(text: str) -> tuple[str, list[tuple[str, str]]]:
    """Return the text without its footnotes, and the label and the Markdown of each."""
    pieces = _NOTE.split(text)
    return "".join(pieces[::3]), list(zip(pieces[1::3], pieces[2::3], strict=True))


def typeset(piece: Piece, marks: Mapping[str, int]) -> Iterator[Piece]:
    """Yield a piece of text with its dashes, its superscripts, and the marks of these notes."""
    text, at = piece.text, 0
    for found in _INLINE.finditer(text):
        if found[2] or found[1] in marks:
            yield piece._replace(text=_with_dashes(text[at : found.start()]))
            if found[2]:
                yield piece._replace(text=found[2].replace("--", "–"), raised=True)
            else:
                yield Piece("", mark=marks[found[1]])
            at = found.end()
    yield piece._replace(text=_with_dashes(text[at:]))


def _with_dashes(text: str) -> str:
    """An address keeps its hyphens, and so does an option such as --help."""
    if "--" not in text:
        return text
    words = re.split(r"(\s+)", text)
    return "".join(word if "/" in word else _DASH.sub(_dash, word) for word in words)


def _dash(hyphens: re.Match[str]) -> str:
    return "–" if hyphens[0] == "--" else "—"
