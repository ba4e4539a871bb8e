"""Invented references, and small papers typeset around them."""

import io
from xml.sax.saxutils import escape

import pypdf
import pypdfium2
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

_FAMILIES = ["Amrani", "Brandlhuber", "Duarte-Quell", "Finch", "Kessandru", "Müller", "Okoro"]
_FAMILIES += ["Orvanne", "Pellinore", "Tarrasch", "Teszlik", "Vesk"]
_TITLES = [
    "Tendon stiffness after winter rowing on cold northern rivers",
    "Dividend habits of family shipping firms",
    "Why the salt roads of the interior were abandoned, and what took their place",
]
REFERENCES = [
    f"{family}, {'ABC'[n]}., & {_FAMILIES[(at + n + 1) % 12]}, R. ({1990 + at + n}). {title}. "
    f"Journal of Transport Memory, {at + 3}({n + 1}), {100 + at}–{120 + at}."
    for at, family in enumerate(_FAMILIES)
    for n, title in enumerate(_TITLES)
]
PROSE = (
    "We show that the ferries were slower than the roads, which is why they have been forgotten "
    "(Okoro 1996). This was also true in winter, and there is no sign that it will change. "
) * 4


def paper(
    references,
    *,
    columns=1,
    heading="References",
    hanging=12,
    between=0,
    after=(),
    table_at=None,
    line_numbers=False,
):
    """A PDF: prose, the references in smaller type, then `after` as a heading and paragraphs."""
    body = ParagraphStyle("body", fontName="Times-Roman", fontSize=10, leading=12, alignment=4)
    bold = ParagraphStyle("bold", body, fontName="Times-Bold", spaceBefore=12, spaceAfter=6)
    small = ParagraphStyle("small", body, fontSize=8, leading=9.5, spaceAfter=between)
    small.leftIndent, small.firstLineIndent = max(hanging, 0), -hanging
    listed = [platypus.Paragraph(escape(text), small) for text in references]
    if table_at:
        cells = [[f"Site {row}", 1990 + row, row * 37, "n/a"] for row in range(6)]
        caption = platypus.Paragraph("Table 2. Crossings by site.", bold)
        listed[table_at:table_at] = [caption, platypus.Table(cells, spaceAfter=14)]
    story = [platypus.Paragraph(PROSE, body) for _ in range(7)]
    story += [platypus.Paragraph(heading, bold) if heading else platypus.Spacer(1, 20), *listed]
    story += [platypus.Paragraph(text, body if at else bold) for at, text in enumerate(after)]

    def furniture(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(60, 560, "Journal of Transport Memory 31 (2016) 512–527")
        canvas.drawRightString(540, 30, str(511 + document.page))
        for line in range(40 if line_numbers else 0):
            canvas.drawRightString(45, 524 - 12 * line, str(40 * (document.page - 1) + line + 1))

    width = 492 / columns
    frames = [platypus.Frame(54 + width * at, 50, width, 490) for at in range(columns)]
    file = io.BytesIO()
    template = platypus.PageTemplate(frames=frames, onPage=furniture)
    platypus.BaseDocTemplate(file, pagesize=(600, 600), pageTemplates=[template]).build(story)
    return file.getvalue()


def drawn(*pages, **options):
    """A PDF. A page is a function of the canvas, or (x, y, text[, font, size]) in drawing order."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(600, 800), **options)
    for page in pages:
        for x, y, text, *font in [] if callable(page) else page:
            canvas.setFont(*font or ("Helvetica", 10))
            canvas.drawString(x, 800 - y, text)
        if callable(page):
            page(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _changed(data, change):
    writer, file = pypdf.PdfWriter(clone_from=io.BytesIO(data)), io.BytesIO()
    change(writer)
    writer.write(file)
    return file.getvalue()


def remapped(data, letters):
    """The PDF with fonts that name each of these characters as another."""
    pairs = "".join(f"<{ord(a):02x}> <{ord(b):04x}>\n" for a, b in letters.items())
    space = "1 begincodespacerange <00> <ff> endcodespacerange"

    def change(writer):
        table = pypdf.generic.StreamObject()
        table.set_data(f"begincmap {space} {len(letters)} beginbfchar {pairs} endbfchar".encode())
        for font in writer.pages[0]["/Resources"]["/Font"].values():
            font.get_object()[pypdf.generic.NameObject("/ToUnicode")] = writer._add_object(table)

    return _changed(data, change)


def picture(data, page=0, dpi=150):
    return pypdfium2.PdfDocument(data)[page].render(dpi / 72).to_pil().convert("L")


def showing(image, stamp=""):
    """A page for `drawn` that is this picture."""

    def page(canvas):
        canvas.drawImage(ImageReader(image), 0, 0, 600, 800)
        canvas.drawString(20, 10, stamp)

    return page
