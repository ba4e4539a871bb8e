"""RTF as paragraphs, after Microsoft's specification 1.9.1.

It is read here because striprtf gives only the plain text, and rtfparse needs a GPL package.
"""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from farfield.core import limits
from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.docx_runs import SYMBOL
from farfield.formats.docx_styles import numeral
from farfield.formats.files import Needed
from farfield.formats.flow import Flow
from farfield.layout.lines import Line, Piece, kind_of

_TOKEN = re.compile(
    rb"(?P<bytes>(?>[^\\{}]++|\\'[0-9a-fA-F]{2})++)"
    rb"|\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|\\(?P<sign>.)|(?P<brace>[{}])",
    re.S,
)
_PICTURE = re.compile(rb"(?i)\s*(?:89504e47|ffd8ff)")  # PNG or JPEG, in hexadecimal
_ESCAPED = re.compile(rb"\\'(..)|[\r\n]")
_CHARACTERS = {
    **{"tab": "\t", "emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’"},
    **{"ldblquote": "“", "rdblquote": "”", "emspace": " ", "enspace": " ", "qmspace": " "},
    **{"~": " ", "_": "-", "\\": "\\", "{": "{", "}": "}", "zwj": "\u200d", "zwnj": "\u200c"},
}
# Groups that hold no text of the document. Any group that begins with \* is one too.
_UNSEEN = frozenset(
    """annotation aftncn aftnsep aftnsepc colortbl filetbl ftncn ftnsep ftnsepc info listtable
    listoverridetable nonesttables nonshppict objdata pict revtbl shprslt sp tc template xe
    """.split()  # noqa: SIM905
)
_READ_THOUGH_STARRED = ("fldinst", "footnote", "shpinst", "ud", "nesttableprops", "do")
_MARGIN = re.compile("(?:header|footer)[lrf]?")
_CODE_PAGES = {
    **{2: "symbol", 77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950"},
    **{161: "cp1253", 162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257"},
    **{204: "cp1251", 222: "cp874", 238: "cp1250"},
}
_FLAGS = {"b": "bold", "i": "italic", "super": "raised"}
_PLAIN = Piece("", 12.0)


@dataclass(slots=True)
class _Group:
    """The state that braces save and restore."""

    target: str = ""  # "" for the document's text, else the word that opened the group
    look: Piece = _PLAIN
    font: int = 0
    hidden: bool = False
    fallback: int = 1  # how many characters follow a \u, for readers without Unicode
    indent: float = 0.0
    heading: int = 0
    depth: int = 0
    in_table: bool = False
    style: int = 0


def read_rtf(data: bytes, name: str, needed: Needed | None = None) -> Document:
    reader = _Reader(name)
    for number, token in enumerate(_tokens(data)):
        if number > limits.TAGS:
            raise FarfieldError(f"{name}: this is over the limit of {limits.TAGS:,} control words.")
        reader.take(token)
    if len(reader.groups) > 1 or not data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{\\rtf"):
        raise FarfieldError(
            f"{name}: the file is damaged, cut short or not RTF. "
            "Open it in a word processor and save it again."
        )
    reader.end_paragraph()
    return reader.flow.document(needed)


def _tokens(data: bytes) -> Iterator[re.Match[bytes]]:
    at = max(data.find(b"{"), 0)
    while token := _TOKEN.match(data, at):
        at = token.end() + (max(int(token["number"] or 0), 0) if token["word"] == b"bin" else 0)
        yield token


class _Reader:
    def __init__(self, name: str) -> None:
        self.flow, self.groups, self._name = Flow(name), [_Group()], name
        self._code_page, self._usual_font = "cp1252", 0
        self._fonts: dict[int, str] = {}
        self._headings: dict[int, int] = {}  # the level of each style that has one
        self._kinds: dict[int, str] = {}  # and the kind of line that each is for
        self._suspended: list[tuple[int, Any]] = []  # each with its group's depth
        self._starred, self._skip, self._high = False, 0, 0
        self._field = self._label = ""
        self._notes = {"footnote": count(1), "endnote": count(1)}
        self._table, self._row, self._cell, self._was_in_table = 0, 1, 1, False

    def take(self, token: re.Match[bytes]) -> None:
        group = self.groups[-1]
        if token["brace"]:
            self._skip = 0
            if token["brace"] == b"{":
                self._open()
            else:
                self._close()
        elif token["bytes"] and group.target and _PICTURE.match(token["bytes"]):
            with suppress(ValueError):
                self.flow.add_picture(bytes.fromhex(b"".join(token["bytes"].split()).decode()))
        elif group.target == "unseen" or len(self.groups) == 1:
            pass
        elif token["bytes"]:
            raw = _ESCAPED.sub(lambda x: bytes.fromhex((x[1] or b"").decode()), token["bytes"])
            raw, self._skip = raw[self._skip :], max(self._skip - len(raw), 0)
            self._text(self._decoded(raw))
        elif token["sign"] == b"*":
            self._starred = True
        elif self._skip:
            self._skip -= 1
        else:
            word = (token["word"] or token["sign"]).decode("latin-1")
            starred, self._starred = self._starred, False
            if word in _UNSEEN or (starred and word not in _READ_THOUGH_STARRED):
                group.target = "unseen"
            else:
                self._word(word, None if token["number"] is None else int(token["number"]), group)

    def _open(self) -> None:
        if len(self.groups) > limits.NESTING:
            raise FarfieldError(
                f"{self._name}: this is nested over the limit of {limits.NESTING} levels."
            )
        self.groups.append(replace(self.groups[-1]))

    def _close(self) -> None:
        if self._suspended and self._suspended[-1][0] == len(self.groups):
            self.end_paragraph()
            self.flow.resume(self._suspended.pop()[1])
        elif len(self.groups) == 2:
            self.end_paragraph()
        if len(self.groups) > 1:
            self.groups.pop()

    def _decoded(self, raw: bytes) -> str:
        code_page = self._fonts.get(self.groups[-1].font, self._code_page)
        if code_page == "symbol":
            return raw.decode("latin-1").translate(SYMBOL)
        return raw.decode(code_page, "replace")

    def _text(self, text: str) -> None:
        group = self.groups[-1]
        if group.target == "fldinst":
            self._field = (self._field + text)[:2000]
        elif group.target == "listtext":
            self._label = (self._label + text)[:50]
        elif group.target == "stylesheet":
            if named := re.match(r"\s*(?:heading (\d)|title;)", text.lower()):
                self._headings[group.style] = int(named[1] or 1)
            self._kinds[group.style] = kind_of(text.strip(" ;"))
        elif not (group.target or group.hidden):
            self.flow.add(text, group.look)

    def _word(self, word: str, number: int | None, group: _Group) -> None:
        value = number or 0
        if word in _CHARACTERS:
            self._text(_CHARACTERS[word])
        elif word == "u":
            self._unicode(value % 0x10000)
        elif word in _FLAGS:
            changes: dict[str, Any] = {_FLAGS[word]: number != 0}
            group.look = group.look._replace(**changes)
        elif group.target == "" and self._breaks(word):
            pass
        elif not (
            self._character_word(word, number, group) or self._paragraph_word(word, value, group)
        ):
            self._destination(word, value, group)

    def _unicode(self, unit: int) -> None:
        """The code is a UTF-16 unit, so it may be half of a character."""
        if 0xDC00 <= unit < 0xE000:
            self._text(chr(0x10000 + (self._high << 10) + unit - 0xDC00))
        elif 0xD800 <= unit < 0xDC00:
            self._high = unit - 0xD800
        else:
            self._text(chr(unit).translate(SYMBOL) if unit >= 0xF000 else chr(unit))
        self._skip = self.groups[-1].fallback

    def _breaks(self, word: str) -> bool:
        if word == "line":
            self._place()
            self.flow.break_line()
        elif word in ("par", "\n", "\r", "sect", "page", "nestcell"):
            if not self.groups[-1].hidden:
                self.end_paragraph()
        elif word == "cell":
            self.groups[-1].in_table = True
            self.end_paragraph()
            self._cell += 1
        elif word == "row":
            self._row, self._cell = self._row + 1, 1
        else:
            return False
        return True

    def _character_word(self, word: str, number: int | None, group: _Group) -> bool:
        if word == "plain":
            group.look = _PLAIN._replace(link=group.look.link)
            group.font, group.hidden = self._usual_font, False
        elif word == "fs":
            group.look = group.look._replace(size=min(max((number or 24) / 2, 1), 999))
        elif word in ("nosupersub", "sub"):
            group.look = group.look._replace(raised=False)
        elif word in ("v", "deleted"):
            group.hidden = number != 0
        elif word == "f":
            group.font = number or 0
        elif word == "uc":
            group.fallback = min(max(number or 0, 0), 4)
        else:
            return False
        return True

    def _paragraph_word(self, word: str, value: int, group: _Group) -> bool:
        if word == "pard":
            group.indent, group.heading, group.depth, group.in_table = 0, 0, 0, False
            group.style = 0
        elif word == "li":
            group.indent = value / 20
        elif word == "s":
            group.style, group.heading = value, self._headings.get(value, 0)
        elif word == "outlinelevel":
            group.heading = value + 1 if 0 <= value < 9 else 0
        elif word in ("ls", "ilvl"):
            group.depth = max(group.depth, 1) if word == "ls" else value + 1
        elif word == "intbl":
            group.in_table = True
        else:
            return False
        return True

    def _destination(self, word: str, value: int, group: _Group) -> None:
        if word in ("fonttbl", "stylesheet", "fldinst", "upr"):
            group.target, self._field = word, ""
        elif word in ("listtext", "pntext"):
            group.target, self._label = "listtext", ""
        elif word == "ud":
            group.target = ""
        elif word == "fldrslt" and (link := re.search(r'HYPERLINK\s+"([^"]*)"', self._field)):
            group.look = group.look._replace(link=link[1])
        elif word == "fcharset" and value in _CODE_PAGES:
            self._fonts[group.font] = _CODE_PAGES[value]
        elif word == "deff":
            group.font = self._usual_font = value
        elif word in ("ansicpg", "mac") and value:
            try:
                self._code_page = codecs.lookup(
                    f"cp{value}" if value != 10000 else "mac_roman"
                ).name
            except LookupError:
                raise FarfieldError(f"{self._name}: the code page {value} is not known.") from None
        elif word == "ftnalt":
            self.flow.place = replace(self.flow.place, role="endnote")
        elif word in ("footnote", "shptxt", "dptxbxtext") or _MARGIN.fullmatch(word):
            role = "footnote" if word == "footnote" else "margin" if _MARGIN.fullmatch(word) else ""
            if not (self._suspended and self._suspended[-1][0] == len(self.groups)):
                self._suspended.append((len(self.groups), self.flow.suspend(Line(role=role))))
            self.groups[-1] = _Group(group.target, font=self._usual_font, fallback=group.fallback)

    def _place(self) -> None:
        """A paragraph's settings are those that hold at its end."""
        group, place = self.groups[-1], self.flow.place
        if place.role in self._notes and not place.note:
            style = "lowerRoman" if place.role == "endnote" else "decimal"
            place = replace(place, note=numeral(next(self._notes[place.role]), style))
        if not self._suspended:
            self._table += group.in_table and not self._was_in_table
            self._was_in_table = group.in_table
            self._row = self._row if group.in_table else 1
        if (label := self._label.strip()) and not self._suspended:
            self.flow.label, self._label = label if re.search(r"\d|\w[.)]", label) else "•", ""
        table, row, cell = (self._table, self._row, self._cell) if group.in_table else (0, 0, 0)
        depth = group.depth or int(bool(self.flow.label))
        self.flow.place = replace(
            place,
            indent=group.indent,
            kind=self._kinds.get(group.style, "") if group.style else "",
            heading=group.heading,
            depth=depth,
            table=table,
            row=row,
            cell=cell,
        )

    def end_paragraph(self) -> None:
        if not self.flow.is_empty:
            self._place()
        self.flow.end_paragraph()
        self._label = self._label if self._suspended else ""
