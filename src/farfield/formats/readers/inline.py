"""A text with <label>tags</label> in it that is not XML: a file is one document.

A name is a tag only if the file also closes it, so addresses in angle brackets stay text.
"""

import re

from farfield.errors import FarfieldError
from farfield.formats.files import Input, log
from farfield.formats.markup import STRUCTURE, Marker, label_of
from farfield.formats.registry import Documents, Evidence, reader

_ATTRIBUTE = re.compile(r"""\s([\w:-]+)=(?:"([^"<>]*)"|'([^'<>]*)')""")
_TAG = re.compile(r"""<(/?)([^\W\d][\w.-]*+)((?>\s++[\w:-]++=(?:"[^"<>]*+"|'[^'<>]*+'))*+)\s*+>""")
_CLOSING = re.compile(r"</([^\W\d][\w.-]*+)\s*+>")
# In a plain text these are quoted HTML, not labels.
_HTML = re.compile(
    r"(?i)a|b|i|u|p|s|em|strong|span|div|font|code|pre|sub|sup|h\d|[ou]l|li|table|t[rdh]"
    r"|html|head|script|style|textarea|iframe|svg"
)


def _closed(text: str) -> set[str]:
    return {name for name in set(_CLOSING.findall(text)) if not _HTML.fullmatch(name)}


def _recognises(file: Input) -> bool:
    closed = _closed(file.opening)
    opened = (name for closing, name, _ in _TAG.findall(file.opening) if not closing)
    return file.suffix not in (".md", ".markdown", ".html", ".htm") and not closed.isdisjoint(
        opened
    )


@reader("inline", _recognises, Evidence.MARKS)
def read_inline(file: Input, labels: bool) -> Documents:
    source = file.text()
    names = _closed(source) | STRUCTURE
    marker, at = Marker(), 0
    within: list[re.Match[str]] = []

    def fault(tag: re.Match[str], cause: object) -> FarfieldError:
        line = source.count("\n", 0, tag.start()) + 1
        return FarfieldError(f"{file.name}, line {line}: {cause}")

    for tag in _TAG.finditer(source):
        closing, name, attributes = tag.groups()
        if name not in names:
            continue
        marker.add(source[at : tag.start()])
        at = tag.end()
        given = {key: double or single for key, double, single in _ATTRIBUTE.findall(attributes)}
        if not labels or (label := label_of(name, given)) is None:
            continue
        if not closing:
            within.append(tag)
            try:
                marker.open(label)
            except FarfieldError as error:
                raise fault(within[0], f"{error} Is <{within[0][2]}> closed?") from error
        elif within and within[-1][2] == name:
            within.pop()
            marker.close()
        elif any(name == other[2] for other in within):
            raise fault(tag, f"</{name}> comes while <{within[-1][2]}> is open. Close that first.")
        else:
            raise fault(tag, f"</{name}> closes nothing. Add <{name}> before it, or remove it.")
    if within:
        raise fault(within[-1], f"<{within[-1][2]}> is never closed. Add </{within[-1][2]}>.")
    if at and not labels:
        log.warning(
            "%s: its inline tags are taken as labels and removed. --format text keeps them.",
            file.name,
        )
    marker.add(source[at:])
    yield marker.document(file.id(), labels)
