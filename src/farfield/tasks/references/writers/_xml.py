"""What the XML formats share, on top of ElementTree."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Comment, Element, SubElement, indent, tostring

# XML 1.0 cannot hold these characters, even escaped, and ElementTree would write them.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_INDENT = "  "


def add(parent: Element, tag: str, text: str, attributes: dict[str, str] | None = None) -> None:
    """Give the parent a child with this text, unless the text is empty."""
    if text:
        SubElement(parent, tag, attributes or {}).text = text


def serialised(element: Element, level: int = 0) -> str:
    indent(element, _INDENT, level)
    return _INDENT * level + _ILLEGAL.sub("\ufffd", tostring(element, encoding="unicode")) + "\n"


def streamed(root: Element, holder: Element, entries: Iterable[Element]) -> Iterator[str]:
    """Yield the document `root` with the entries inside `holder`, without holding them all."""
    holder.append(Comment("entries"))
    head, gap, tail = re.split(r"( *)<!--entries-->\n", serialised(root))
    yield head
    for entry in entries:
        yield serialised(entry, len(gap) // len(_INDENT))
    yield tail
