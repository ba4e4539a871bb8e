"""A line of a laid-out document, as the PDF and DOCX readers give it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

Ranges = tuple[tuple[int, int], ...]  # the (start, end) of stretches of a text


@dataclass(frozen=True, slots=True)
class Line:
    """A printed line of a PDF, or a paragraph of a DOCX, with what is known of its layout.

    Lengths are in points, and 0 where they are not known. A tab in `text` is a wide gap.
    """

    text: str
    page: int = 0  # from 1
    column: int = 0  # shared by consecutive lines that stand one under the other
    left: float = 0.0  # from the left edge of the page
    right: float = 0.0
    baseline: float = 0.0  # from the top of the page
    indent: float = 0.0  # from the left edge of the column
    size: float = 0.0  # of most of its characters
    bold: bool = False  # most of its characters are
    margin: bool = False  # running head or foot, page or line number, sideways text
    heading: bool = False  # has a heading style (DOCX)
    continues: bool = False  # follows a line break inside a paragraph (DOCX)
    cell: tuple[int, int, int] | None = None  # table, row and column (DOCX)
    links: tuple[str, ...] = ()  # where its hyperlinks lead
    italics: Ranges = ()  # the stretches of `text` that are
    bolds: Ranges = ()
    superscripts: Ranges = ()
    # The (text, left, right, size) of each stretch between wide gaps, if it has several (PDF).
    runs: tuple[tuple[str, float, float, float], ...] = ()
    heading_level: int = 0  # from 1 (DOCX)
    list_depth: int = 0  # from 1, in a bulleted or numbered list (DOCX)
    note: str = ""  # the printed number of the footnote or endnote that it belongs to (DOCX)


_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff]")
_SOFT_HYPHEN = re.compile(r"\u00ad(?!\s*$)")
_SPACES = re.compile(r"[^\S\t]+")
_TABS = re.compile(r" ?\t[ \t]*")


def tidy(text: str) -> str:
    """One line with composed accents, plain spaces, no ligatures and nothing invisible.

    A soft hyphen stays at the very end, where it says that the word goes on.
    """
    if text.isprintable() and "  " not in text and unicodedata.is_normalized("NFKC", text):
        return text.strip()
    text = _SOFT_HYPHEN.sub("", _INVISIBLE.sub("", text.translate(_LIGATURES)))
    return unicodedata.normalize("NFC", _TABS.sub("\t", _SPACES.sub(" ", text))).strip()


def styled(pieces: Sequence[tuple[str, bool, bool, bool]]) -> tuple[str, Ranges, Ranges, Ranges]:
    """Join pieces of (text, italic, bold, superscript) into one tidied line.

    Returns the line, then its italic, bold and superscript ranges. A range begins and ends with a
    visible character, and runs on over white space.
    """
    texts, *styles = zip(*pieces, strict=True) if pieces else [()]
    text = tidy(given := "".join(texts))
    if not any(map(any, styles)):
        return text, (), (), ()
    if text != given:
        # Tidying moves offsets, so the pieces are cut anew by counting visible characters.
        visible = [at for at, character in enumerate(text) if character not in " \t"]
        counts = accumulate(len("".join(tidy(piece).split())) for piece in texts)
        cuts = [0, *(visible[n] if n < len(visible) else len(text) for n in counts)]
        texts = tuple(text[start:end] for start, end in pairwise(cuts))
    italics, bolds, raised = (_ranges(texts, each) if any(each) else () for each in styles)
    return text, italics, bolds, raised


def _ranges(texts: Sequence[str], chosen: Sequence[bool]) -> Ranges:
    found: list[tuple[int, int]] = []
    end, goes_on = 0, False
    for text, is_chosen in zip(texts, chosen, strict=True):
        end += len(text)
        if bare := text.lstrip(" \t"):
            if is_chosen:
                start = found.pop()[0] if goes_on else end - len(bare)
                found.append((start, end - len(bare) + len(bare.rstrip(" \t"))))
            goes_on = is_chosen
    return tuple(found)
