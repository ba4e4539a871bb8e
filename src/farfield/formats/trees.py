"""HTML and XML as lxml's trees. Nothing is fetched, and no declared entity is expanded."""

import re
from typing import Any

from farfield.core import limits
from farfield.errors import FarfieldError
from farfield.formats.files import Input

_DECLARED = re.compile(
    rb"""(?i)<(?:meta\b[^<>]*?charset|\?xml\b[^<>]*?encoding)\s*=\s*["']?([\w-]+)"""
)


def markup_of(file: Input) -> bytes:
    """Return the file as UTF-8. Its BOM, the user or the file itself can name its encoding."""
    import webencodings

    encoding, data = file.encoding, file.data()
    if encoding is None and (declared := _DECLARED.search(data, 0, 4096)):
        known = webencodings.lookup(declared[1].decode())
        # What could be read as ASCII is not UTF-16, and an editor that saves UTF-8 keeps the rest.
        if known and not known.name.startswith("utf") and not _is_utf8(data):
            encoding = known.codec_info.name
    return "".join(Input(file.name, encoding=encoding, content=data).blocks()).encode()


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def html_tree(markup: bytes, name: str) -> Any:
    from lxml import etree

    _check_size(markup, name)
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    # Browsers show what follows these end tags, and libxml2 would drop it.
    root = etree.fromstring(re.sub(rb"(?i)</(?:body|html)\s*>", b"", markup), parser)
    if parser.error_log.filter_from_fatals():
        raise FarfieldError(f"{name}: this HTML is nested over the limit of 2,000 levels.")
    if root is None:
        raise FarfieldError(f"{name} is empty.")
    return root


def xml_tree(markup: bytes, name: str) -> Any:
    from lxml import etree

    _check_size(markup, name)
    if re.search(rb"<!ENTITY\b", markup):
        raise FarfieldError(
            f"{name}: entities are not expanded, for safety. Write out the characters that they "
            "stand for, and remove their declarations."
        )
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(markup.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise FarfieldError(
            f"{name}, line {error.lineno}: this is not well-formed XML, or it is cut short."
        ) from error
    if root.xpath("/*" * (limits.NESTING + 1)):
        raise FarfieldError(f"{name}: this is nested over the limit of {limits.NESTING} levels.")
    return root


def _check_size(markup: bytes, name: str) -> None:
    if markup.count(b"<") > limits.TAGS:
        raise FarfieldError(f"{name}: this is over the limit of {limits.TAGS:,} tags. Split it.")
