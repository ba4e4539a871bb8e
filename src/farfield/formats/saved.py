"""The layout and the links of a JSON record, as `Document.to_dict` writes them."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from farfield.core.layout import LINE, MEDIA, PAGE, WORD, Layout, Table, visible
from farfield.core.spans import Link, Span
from farfield.errors import FarfieldError

_MALFORMED = (
    KeyError,
    IndexError,
    TypeError,
    ValueError,
    AttributeError,
    ArithmeticError,
    zlib.error,
)


def saved_fields(record: Mapping[str, Any], text: str) -> dict[str, Any]:
    """Return the layout and the links by their keys. Other values there are the user's."""
    found: dict[str, Any] = {}
    for key in ("layout", "farfield_layout"):
        if isinstance(saved := record.get(key), dict) and {"medium", "lines"} <= saved.keys():
            try:
                by_line = isinstance(saved["lines"], list)
                found[key] = _by_line(saved, text) if by_line else _layout(saved, text)
            except _MALFORMED as error:
                raise FarfieldError(
                    f'its "{key}" does not describe the {text.count(chr(10)) + 1} lines of its '
                    f'text. Change only the labels of a saved document, or delete its "{key}".'
                ) from error
    for key in ("links", "farfield_links"):
        try:
            if links := tuple(_link(link, text) for link in record.get(key, ())):
                found[key] = links
        except _MALFORMED:
            continue
    return found


def packed(layout: Layout) -> dict[str, Any]:
    """Return what `Layout.to_dict` does, with the words in an eighth of the space.

    Each column is kept as its differences in hundredths, and all are then compressed.
    """
    saved = layout.to_dict()
    hundredths = np.rint(100 * np.array(list(saved["words"].values()), float)).astype("<i8")
    data = zlib.compress(np.diff(hundredths, prepend=0).tobytes())
    return saved | {"words": {"columns": list(saved["words"]), "packed": b64encode(data).decode()}}


def _unpacked(words: dict[str, Any], most: int) -> dict[str, Any]:
    if "packed" not in words:
        return words
    names = words["columns"][: len(WORD.names or ())]
    data = zlib.decompressobj().decompress(b64decode(words["packed"]), 8 * most * len(names) + 1)
    columns = np.frombuffer(data, "<i8").reshape(len(names), len(data) // 8 // len(names))
    return dict(zip(names, columns.cumsum(axis=1) / 100, strict=True))


def _link(link: dict[str, Any], text: str) -> Link:
    ends = [link["source"], link["target"]]
    spans = [Span(int(x["start"]), int(x["end"]), str(x["label"])) for x in ends]
    if not all(0 <= span.start < span.end <= len(text) for span in spans):
        raise FarfieldError(f"a link joins spans that are outside the text: {link!r:.200}.")
    confidence = float(link["confidence"]) if "confidence" in link else None
    return Link(spans[0], spans[1], str(link["label"]), confidence)


def _table(columns: dict[str, list[Any]], kind: np.dtype[Any]) -> Table:
    table = np.zeros(len(next(iter(columns.values()), ())), kind)
    for key, column in columns.items():
        table[key] = np.array(column, kind[key]).reshape(len(table))
        if kind[key].kind == "f" and not np.isfinite(table[key]).all():
            raise ValueError(key)
    return table


def _layout(saved: dict[str, Any], text: str) -> Layout:
    words, lines = _table(_unpacked(saved["words"], len(text)), WORD), _table(saved["lines"], LINE)
    pages, addresses = _table(saved["pages"], PAGE), tuple(map(str, saved["addresses"]))
    offsets = np.column_stack([words["start"], words["end"]]).ravel()
    sound = (
        saved["medium"] in MEDIA
        and (np.diff(offsets, prepend=0, append=len(text)) >= 0).all()
        and (words["start"] < words["end"]).all()
        and ((words["line"] >= 0) & (words["line"] < len(lines))).all()
        and ((words["link"] >= 0) & (words["link"] < len(addresses))).all()
        and (lines["page"] >= 0).all()
    )
    layout = Layout(saved["medium"], words, lines, pages, addresses)
    # A word that covers white space shows that the text was edited.
    if not sound or (np.diff(np.cumsum(np.append(0, ~visible(text)))[offsets])[::2]).any():
        raise ValueError("words")
    return layout


def _by_line(saved: dict[str, Any], text: str) -> Layout:
    """The form of version 0.2: an object for each line of the text, and no boxes of words."""
    styles = {name: np.zeros(len(text), bool) for name in ("italic", "bold", "raised")}
    lines, at = np.zeros(len(saved["lines"]), LINE), 0
    for row, own, line in zip(lines, text.split("\n"), saved["lines"], strict=True):
        for key in ("page", "left", "right", "baseline", "indent", "size", "heading", "continues"):
            row[key] = float(dict(line).get(key, 0))
        for flags, key in zip(styles.values(), ("italics", "bolds", "superscripts"), strict=True):
            for start, end in line.get(key, ()):
                flags[at : at + len(own)][int(start) : int(end)] = True
        at += len(own) + 1
    medium = {"pdf": "printed", "docx": "flowed"}[saved["medium"]]
    layout = replace(Layout.of_styles(medium, text, **styles), lines=lines)
    layout.words["size"] = lines["size"][layout.words["line"]]
    return layout
