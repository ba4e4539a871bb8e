"""What the XML output formats share, on top of ElementTree."""

import re
from collections.abc import Callable, Iterable, Iterator
from xml.etree.ElementTree import Comment, Element, SubElement, tostring

# XML 1.0 cannot hold these characters, even escaped, and ElementTree would write them.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_INDENT = "  "


class RunningText(Element):
    """An element whose children stand within its text, so that `serialised` adds no space in it."""


def add(parent: Element, tag: str, text: str, attributes: dict[str, str] | None = None) -> None:
    """Give the parent a child with this text, unless the text is empty."""
    if text:
        SubElement(parent, tag, attributes or {}).text = text


def serialised(element: Element, level: int = 0) -> str:
    _lay_out(element, "\n" + _INDENT * level, lambda each: isinstance(each, RunningText))
    return _INDENT * level + _text_of(element) + "\n"


def streamed(root: Element, holder: Element, entries: Iterable[Element]) -> Iterator[str]:
    """Yield the document `root` with the entries inside `holder`, without holding them all."""
    holder.append(Comment("entries"))
    head, gap, tail = re.split(r"( *)<!--entries-->\n", serialised(root))
    yield head
    for entry in entries:
        yield serialised(entry, len(gap) // len(_INDENT))
    yield tail


def append_text(parent: Element, text: str) -> None:
    if len(parent):
        parent[-1].tail = (parent[-1].tail or "") + text
    else:
        parent.text = (parent.text or "") + text


def document_of(root: Element, is_running: Callable[[Element], bool]) -> str:
    """Return a document. Inside the elements that `is_running` picks, no white space is added."""
    _lay_out(root, "\n", is_running)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{_text_of(root)}\n'


def _lay_out(element: Element, gap: str, is_running: Callable[[Element], bool]) -> None:
    if len(element) and not is_running(element):
        element.text = inner = gap + _INDENT
        for child in element:
            _lay_out(child, inner, is_running)
            child.tail = inner
        element[-1].tail = gap


def _text_of(element: Element) -> str:
    return _ILLEGAL.sub("\ufffd", tostring(element, encoding="unicode"))
