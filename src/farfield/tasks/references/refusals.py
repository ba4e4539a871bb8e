"""Files that hold references in some other format, and would be parsed into nonsense."""

import csv
import re
from itertools import islice

from farfield.errors import FarfieldError
from farfield.formats.files import suffix_of
from farfield.formats.tables import DELIMITERS

_CONVERT = "References are read from plain text, DOCX or PDF; pandoc converts most other formats."
_PARSED = "Its references are already in fields; pandoc converts it to CSL-JSON."
_TYPESET = "Typeset it and give the PDF, or convert the .bib file that it comes from with pandoc."
_SIGNS = {
    "BibTeX": (r"(?m)^[ \t]*@[A-Za-z]+\s*\{[^\s,]*,", _PARSED),
    "RIS": (r"(?m)^TY  - ", _PARSED),
    "an export from EndNote, PubMed or Web of Science": (
        r"(?m)^(?:%0 .*\r?\n%[A-Z] |PMID- \d|FN .*\r?\nVR \d)",
        "Its references are already in fields, which a reference manager can import.",
    ),
    "LaTeX, such as a .bbl file": (
        r"\\(?:bibitem\b|begin\{thebibliography\}|entry\{|documentclass\b)|biblatex auxiliary file",
        _TYPESET,
    ),
    "RTF": (r"\A\{\\rtf", _CONVERT),
    "HTML or XML": (
        r"(?i)\A\s*<(?:!doctype|html|\?xml|TEI\b|ref-list|citation_list|listBibl)",
        _CONVERT,
    ),
    "JSON": (r'\A\s*\[?\s*\{\s*"', _CONVERT),
}
_OPENING = 20_000


def refuse_other_formats(text: str, name: str) -> None:
    """Raise FarfieldError, naming the format, if this text is not a plain list or paper."""
    opening = text[:_OPENING]
    for kind, (sign, advice) in _SIGNS.items():
        # A paper may quote such a file further down.
        if re.search(sign, opening if suffix_of(name) in (".bbl", ".tex") else opening[:2000]):
            raise FarfieldError(f"{name} is {kind}. {advice}")
    if suffix_of(name) in (".csv", ".tsv") or any(_is_table(opening, d) for d in DELIMITERS):
        raise FarfieldError(
            f"{name} is a table (CSV). Name the column of the references with --column NAME, "
            "or use --each-line if every line is one reference."
        )


def _is_table(opening: str, delimiter: str) -> bool:
    """Whether the first rows are equally wide, and have either a header or quoted cells."""
    lines = [line for line in opening.splitlines() if line.strip()]
    try:
        first, *rest = islice(csv.reader(lines, delimiter=delimiter, strict=True), 10)
    except (csv.Error, ValueError):
        return False
    if len(first) < 2 or not rest or any(len(row) != len(first) for row in rest):
        return False
    named = all(re.fullmatch(r"(?:[^\W\d][\w -]{0,30})?", cell) for cell in first)
    return named or (delimiter != "\t" and all(f'{delimiter}"' in line for line in lines[1:3]))
