"""A PDF as lines in reading order.

PDF ─pdfium.py─▶ glyphs ─runs.py─▶ runs ─margins.py─▶ the body's runs ─columns.py─▶ lines
"""

from collections.abc import Iterator, Sequence
from itertools import count

from farfield.errors import FarfieldError
from farfield.formats.layout import Line, styled, tidy
from farfield.formats.pdf.columns import columns
from farfield.formats.pdf.margins import find_margins
from farfield.formats.pdf.page import Page, Run, rows


def is_pdf(data: bytes) -> bool:
    """Readers accept the signature anywhere in the first kilobyte."""
    return b"%PDF-" in data[:1024]


def read_pdf(data: bytes, name: str) -> list[Line]:
    """Every line of a PDF, those in the margins marked as such. `name` is for messages."""
    from farfield.formats.pdf.pdfium import read_pages

    pages = read_pages(data, name)
    margins = find_margins(pages)
    numbers = count()
    lines = [
        line
        for page, margin in zip(pages, margins, strict=True)
        for line in _page_lines(page, margin, numbers)
    ]
    body = "".join(line.text for line in lines if not line.margin)
    if not body:
        raise FarfieldError(
            f"{name}: the PDF has no text; it is probably a scan. "
            "Run it through OCR first, for example with ocrmypdf."
        )
    if sum(map(str.isalnum, body)) < 0.3 * len(body.replace(".", "").replace(" ", "")):
        raise FarfieldError(
            f"{name}: the PDF's fonts do not say which letters they draw, so its text is "
            "unreadable. Run it through OCR first, for example with ocrmypdf --force-ocr."
        )
    return lines


def _page_lines(page: Page, margin: set[Run], numbers: Iterator[int]) -> Iterator[Line]:
    aside = [run for run in page.runs if run in margin]
    head = [run for run in aside if run.baseline < page.height / 4]
    foot = [run for run in aside if run.baseline >= page.height / 4]
    body = columns([run for run in page.runs if run not in margin])
    parts = [(head, True), *((column, False) for column in body), (foot, True)]
    for runs, in_margin in [*parts, *(([run], True) for run in page.sideways)]:
        if runs:
            column, edge = next(numbers), min(run.left for run in runs)
            lines = (_line(row, page, column, edge, in_margin) for row in rows(runs))
            yield from (line for line in lines if line.text)


def _line(row: Sequence[Run], page: Page, column: int, edge: float, margin: bool) -> Line:
    main, left, right = row[0], row[0].left, row[0].right
    if len(row) > 1:
        main, right = max(row, key=lambda run: len(run.text)), max(run.right for run in row)
    # A superscript is smaller than its line, and stands higher.
    size, baseline = 0.95 * main.size, main.baseline - 0.15 * main.size
    pieces: list[tuple[str, bool, bool, bool]] = []
    for at, run in enumerate(row):
        if at:
            pieces.append((_gap(row[at - 1], run), False, False, False))
        for p in run.pieces:
            pieces.append((p.text, p.italic, p.bold, p.size < size and p.baseline < baseline))
    text, italics, bolds, superscripts = styled(pieces)
    links = [
        link.target
        for link in page.links
        if link.top < main.baseline - main.size / 3 < link.bottom
        and left - 1 < (link.left + link.right) / 2 < right + 1
    ]
    return Line(
        text,
        page=page.number,
        column=column,
        left=round(left, 1),
        right=round(right, 1),
        baseline=round(main.baseline, 1),
        indent=round(left - edge, 1),
        size=main.size,
        bold=bool(bolds) and 2 * sum(end - start for start, end in bolds) > len(text),
        margin=margin,
        links=tuple(dict.fromkeys(links)),
        italics=italics,
        bolds=bolds,
        superscripts=superscripts,
        runs=tuple((tidy(x.text), x.left, x.right, x.size) for x in row) if row[1:] else (),
    )


def _gap(before: Run, after: Run) -> str:
    ems = (after.left - before.right) / max(before.size, after.size)
    return "\t" if ems > 1.5 else " " if ems > 0.12 or ems < -1 else ""
