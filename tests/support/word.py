"""Word files with footnotes and endnotes, which python-docx cannot write."""

import io
from xml.sax.saxutils import escape

import docx
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def runs(text):
    """What stands between asterisks is in italics."""
    return "".join(
        f"<w:r><w:rPr>{'<w:i/>' * (at % 2)}</w:rPr>"
        f'<w:t xml:space="preserve">{escape(piece)}</w:t></w:r>'
        for at, piece in enumerate(text.split("*"))
    )


def add_notes(document, texts, kind="footnote"):
    """A paragraph of prose for each note. Ids run backwards, as they may after editing."""
    notes = ""
    for key, text in zip(range(len(texts) + 1, 1, -1), texts, strict=True):
        paragraph = document.add_paragraph("The matter has been argued at length before.")
        mark = f'<w:r {nsdecls("w")}><w:{kind}Reference w:id="{key}"/></w:r>'
        paragraph._p.append(parse_xml(mark))
        paragraphs = "".join(f"<w:p>{runs(' ' + line)}</w:p>" for line in text.split("\n"))
        notes = f'<w:{kind} w:id="{key}">{paragraphs}</w:{kind}>' + notes
    part = Part(
        PackURI(f"/word/{kind}s.xml"),
        f"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}s+xml",
        f"<w:{kind}s {nsdecls('w')}>{notes}</w:{kind}s>".encode(),
        document.part.package,
    )
    document.part.relate_to(part, f"{RELATIONSHIPS}/{kind}s")
    return document


def with_notes(texts, kind="footnote"):
    return saved(add_notes(docx.Document(), texts, kind))
