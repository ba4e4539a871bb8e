"""The characters of a Word paragraph, with their looks: runs, symbols, ruby and equations."""

from collections.abc import Iterator
from typing import Any

from farfield.core import limits
from farfield.formats.docx_styles import Styles, W, is_on, number, points, value
from farfield.layout.lines import Piece

_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_LONGEST_CODE = 10_000  # a reference manager keeps a whole record in a field's code
# Deleted text, and the second copy of a text box that Word keeps for older programs.
UNSEEN = (
    f"{W}del",
    f"{W}moveFrom",
    f"{W}pPr",
    f"{_MC}Fallback",
)
_NOTES = {f"{W}{kind}Reference": kind for kind in ("footnote", "endnote")}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# The Symbol font has its own encoding. Word stores its codes as they are, or with 0xF000 added.
_SYMBOL_ROWS = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
    0x60: "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
    0xF1: "⟩∫",
}
SYMBOL = {
    offset + code: character
    for first, row in _SYMBOL_ROWS.items()
    for code, character in enumerate(row, first)
    for offset in (0, 0xF000)
}


def within(parent: Any, *tags: str) -> Iterator[Any]:
    """The nearest elements of these kinds, through content controls, insertions and the like."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in UNSEEN and not _is_prompt(child):
            yield from within(child, *tags)


def _is_prompt(element: Any) -> bool:
    """Whether this is a content control that nobody has filled in."""
    return element.tag == f"{W}sdt" and is_on([element], "sdtPr/showingPlcHdr")


def pieces(parent: Any, styles: Styles, layers: list[Any], part: Any) -> Iterator[Piece]:
    """The visible text of a paragraph, run by run. A break is "\\n", a linked picture ""."""
    code = ""  # of the field that is open, which may be a hyperlink
    in_code: list[bool] = []  # for each open field, whether its result is still to come
    for run in within(parent, f"{W}r", f"{_M}oMath"):
        # What a field gives inside another's code, as in IF, is not shown.
        shown = not any(in_code[:-1])
        for element in run.iterchildren(f"{W}instrText", f"{W}fldChar"):
            kind = element.get(f"{W}fldCharType")
            code = "" if kind == "end" else (code + (element.text or ""))[-_LONGEST_CODE:]
            if kind == "begin" and len(in_code) < limits.NESTING:
                in_code.append(True)
            elif kind:
                in_code[-1:] = [False] if kind == "separate" else []
        styled = styles.of_run(run)
        own = styled + layers
        if not shown or styles.is_toggled(styled, layers, "rPr/vanish"):
            continue
        look = Piece(
            "",
            points(value(own, "rPr/sz"), 2),
            styles.is_toggled(styled, layers, "rPr/b"),
            styles.is_toggled(styled, layers, "rPr/i"),
            value(own, "rPr/vertAlign") == "superscript",
            _link(run, code, part),
        )
        if run.tag != f"{W}r":
            yield look._replace(text=_equation(run))
            continue
        symbols = SYMBOL if value(own, "rPr/rFonts", "ascii") == "Symbol" else {}
        for element in contents(run):
            if element.tag == f"{W}ruby":
                yield from pieces(element.findall(f"{W}rubyBase"), styles, layers, part)
            elif element.tag == f"{W}sym":
                yield look._replace(text=symbol(element))
            elif element.tag == f"{W}t":
                text = str(element.text or "").replace("\n", " ")
                yield look._replace(text=text.translate(symbols))
            elif element.tag in (f"{W}drawing", f"{W}pict") and look.link:
                yield look
            elif element.tag in _NOTES and not element.get(f"{W}customMarkFollows"):
                yield Piece("", mark=mark_of(_NOTES[element.tag], element.get(f"{W}id", "")))
            elif character := _CHARACTERS.get(str(element.tag).removeprefix(W)):
                yield look._replace(text=character)


def mark_of(kind: str, key: str) -> int:
    """A number that the "footnote" or "endnote" with this id shares with its mark alone."""
    return 2 * int(number(key)) + 1 + (kind == "endnote")


def contents(run: Any) -> Iterator[Any]:
    """A run's elements. Of an emoji, Word has a newer form and the plain character."""
    for element in run:
        if element.tag == f"{_MC}AlternateContent":
            yield from element.iterfind(f"{_MC}Fallback/{W}t")
        else:
            yield element


def _link(run: Any, code: str, part: Any) -> str:
    """Where a run's hyperlink leads, be that an element around it or a field."""
    for outer in run.iterancestors(f"{W}hyperlink", f"{W}fldSimple"):
        if outer.get(_ID) in part.rels:
            return str(part.rels[outer.get(_ID)].target_ref)
        code += outer.get(f"{W}instr", "")
    return code.partition('HYPERLINK "')[2].partition('"')[0]


def symbol(element: Any) -> str:
    code = int(element.get(f"{W}char", "20"), 16)
    if element.get(f"{W}font") == "Symbol":
        return SYMBOL.get(code, "")
    # In a font of pictures, such as Wingdings, a code is no character: it serves as a bullet.
    return "•" if 0xD800 <= code < 0xF900 or "ding" in element.get(f"{W}font", "") else chr(code)


def _equation(element: Any) -> str:
    """An equation on one line. Indices lose their height, as they do in a PDF's text."""

    def sign(name: str, usual: str) -> str:
        found = element.find(f"{element.tag}Pr/{_M}{name}")
        return usual if found is None else str(found.get(f"{_M}val", ""))

    kind = str(element.tag).removeprefix(_M)
    if kind in ("t", f"{W}t"):
        return str(element.text or "").replace("\n", " ")
    seen = (child for child in element if child.tag not in UNSEEN)
    parts = [text for text in map(_equation, seen) if text]
    match kind:
        case "f":
            return "/".join(part if part.isalnum() else f"({part})" for part in parts)
        case "d":
            return sign("begChr", "(") + sign("sepChr", "|").join(parts) + sign("endChr", ")")
        case "rad":
            return "".join([*parts[:-1], "√", *parts[-1:]])
        case "nary":
            return sign("chr", "∫") + " ".join(parts)
        case "func" | "eqArr" | "m" | "mr":
            return " ".join(parts)
    return "".join(parts)
