"""CSL's tags, such as <i>, as the elements of an XML format."""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement

from farfield.formats.xml_writing import RunningText, append_text
from farfield.tasks.references.variables import Styled

# For each tag that the format has, the name and the attributes of its element.
Styles = Mapping[str, tuple[str, dict[str, str]]]


def add_rich(
    parent: Element, tag: str, pieces: Sequence[str | Styled], styles: Styles, **attributes: str
) -> None:
    """Give the parent a child with this text, unless the text is empty."""
    if pieces:
        parent.append(element := RunningText(tag, attributes))
        _fill(element, pieces, styles)


def _fill(element: Element, pieces: Sequence[str | Styled], styles: Styles) -> None:
    for piece in pieces:
        if isinstance(piece, str):
            append_text(element, piece)
        else:
            own = SubElement(element, *styles[piece.tag]) if piece.tag in styles else element
            _fill(own, piece.content, styles)
