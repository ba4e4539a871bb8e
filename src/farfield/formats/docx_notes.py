"""The numbers that Word prints for footnotes and endnotes. A file stores only their order."""

from collections.abc import Iterator
from typing import Any

from farfield.formats.docx_runs import UNSEEN, symbol
from farfield.formats.docx_styles import W, number, numeral, value

_MARKS = (f"{W}t", f"{W}sym")
_PAGE_BREAK = f"{W}lastRenderedPageBreak"
_USUAL_FORMAT = {"footnote": "decimal", "endnote": "lowerRoman"}


def note_numbers(body: Any, kind: str, settings: list[Any]) -> dict[str, str]:
    """The printed number of each "footnote" or "endnote" by its id, in the order of the text.

    Numbers that restart on each page go by the breaks that Word notes down when it saves a file.
    Without any they run on.
    """
    printed: dict[str, str] = {}
    count = None
    for references, section in _by_section(body, f"{W}{kind}Reference", _PAGE_BREAK):
        layers = [*section, *settings]
        restart = value(layers, f"{kind}Pr/numRestart")
        first = int(number(value(layers, f"{kind}Pr/numStart") or "1"))
        if count is None or restart == "eachSect":
            count = first
        style = value(layers, f"{kind}Pr/numFmt") or _USUAL_FORMAT[kind]
        for reference in references:
            if reference.tag == _PAGE_BREAK:
                count = first if restart == "eachPage" else count
            elif reference.get(f"{W}customMarkFollows") in ("1", "true", "on"):
                printed[reference.get(f"{W}id")] = _own_mark(reference)
            else:
                printed[reference.get(f"{W}id")] = numeral(count, style)
                count += 1
    return printed


def _own_mark(reference: Any) -> str:
    """The text or the symbol that follows the reference, in its run or else in the next."""
    following = next(reference.getparent().itersiblings(f"{W}r"), ())
    for elements in (reference.itersiblings(), following):
        marks = (symbol(x) if x.tag == f"{W}sym" else x.text for x in elements if x.tag in _MARKS)
        if mark := "".join(filter(None, marks)).split():
            return mark[0]
    return "*"


def _by_section(body: Any, *tags: str) -> Iterator[tuple[list[Any], list[Any]]]:
    """Each section's visible elements with these tags, and its settings as a layer."""
    references = []
    for block in body.iter(f"{W}p"):
        if next(block.iterancestors(f"{W}p"), None) is None:
            found = block.iter(*tags)
            references += [each for each in found if not list(each.iterancestors(*UNSEEN))]
            if section := block.findall(f"{W}pPr/{W}sectPr"):
                yield references, section
                references = []
    yield references, body.findall(f"{W}body/{W}sectPr")
