"""What the XML output formats share, on top of ElementTree."""

import re
from collections.abc import Callable, Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement

# XML 1.0 cannot hold these characters, even escaped.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_INDENT = "  "


class RunningText(Element):
    """An element whose children stand within its text, so that `serialised` adds no space in it."""


def add(parent: Element, tag: str, text: str, attributes: dict[str, str] | None = None) -> None:
    """Give the parent a child with this text, unless the text is empty."""
    if text:
        SubElement(parent, tag, attributes or {}).text = text


def serialised(element: Element, level: int = 0) -> str:
    gap = "\n" + _INDENT * level
    return gap[1:] + _text_of(element, gap, lambda each: isinstance(each, RunningText)) + "\n"


def streamed(root: Element, holder: Element, entries: Iterable[Element]) -> Iterator[str]:
    """Yield the document `root` with the entries inside `holder`, without holding them all."""
    SubElement(holder, "entries")
    head, gap, tail = re.split(r"( *)<entries />\n", serialised(root))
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
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + _text_of(root, "\n", is_running) + "\n"


def _text_of(root: Element, gap: str, is_running: Callable[[Element], bool]) -> str:
    """As ElementTree would write it once indented, in a third of the time."""
    parts: list[str] = []

    def write(element: Element, gap: str) -> None:
        """`gap` goes before its closing tag, and is empty within running text."""
        opening = tag = element.tag
        for name, value in element.items():
            opening += f' {name}="{value if value.isalnum() else _quoted(value)}"'
        if not len(element):
            text = element.text
            parts.append(f"<{opening}>{_escaped(text)}</{tag}>" if text else f"<{opening} />")
            return
        inner = gap + _INDENT if gap and not is_running(element) else ""
        parts.append(f"<{opening}>" if inner else f"<{opening}>{_escaped(element.text or '')}")
        for child in element:
            parts.append(inner)
            write(child, inner)
            if not inner and child.tail:
                parts.append(_escaped(child.tail))
        parts.append(f"{gap}</{tag}>" if inner else f"</{tag}>")

    write(root, gap)
    return "".join(parts)


def _escaped(text: str) -> str:
    text = text if text.isprintable() else _ILLEGAL.sub("\ufffd", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _quoted(value: str) -> str:
    value = _escaped(value).replace('"', "&quot;")
    return value.replace("\r", "&#13;").replace("\n", "&#10;").replace("\t", "&#09;")
