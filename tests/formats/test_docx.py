import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

import farfield as ff
from farfield.formats import docx as reader


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def lines_of(document):
    return reader.read_docx(saved(document), "x.docx")


def add_xml(document, inner):
    names = f'{nsdecls("w", "r")} xmlns:mc="{MARKUP}"'
    document.element.body.insert(-1, parse_xml(f"<w:p {names}>{inner}</w:p>"))


MARKUP = "http://schemas.openxmlformats.org/markup-compatibility/2006"


def test_headers_paragraphs_and_tables_come_in_order_with_their_looks():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Dana Marsh"
    document.add_heading("Books", 1)
    paragraph = document.add_paragraph()
    paragraph.paragraph_format.left_indent = Pt(36)
    paragraph.add_run("Bold\n").bold = True
    paragraph.add_run("ﬁne\u00a0hy\u00adphen\tMu\u0308ller").font.size = Pt(9)
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "once"
    table.cell(1, 1).text = "corner"
    head, heading, bold, small, merged, corner = lines_of(document)
    assert (head.text, head.margin) == ("Dana Marsh", True)
    assert (heading.heading, heading.bold, heading.size) == (True, True, 14)
    assert (bold.text, bold.bold, bold.indent, bold.continues) == ("Bold", True, 36, False)
    assert (small.text, small.size, small.bold) == ("fine hyphen\tMüller", 9, False)
    assert small.continues
    assert (merged.text, merged.cell, corner.cell) == ("once", (0, 0, 0), (0, 1, 1))


def test_automatic_numbers_and_bullets_are_written_out():
    document = docx.Document()
    for text, style in [("a", "List Number"), ("b", "List Bullet"), ("c", "List Number")]:
        document.add_paragraph(text, style)
    assert [line.text for line in lines_of(document)] == ["1. a", "• b", "2. c"]


def test_what_the_reader_sees_is_read_once_and_nothing_else():
    document = docx.Document()
    box = "<w:txbxContent><w:p><w:r><w:t>boxed</w:t></w:r></w:p></w:txbxContent>"
    link = document.part.relate_to(
        "https://example.org/", docx.opc.constants.RELATIONSHIP_TYPE.HYPERLINK, True
    )
    add_xml(
        document,
        "<w:sdt><w:sdtContent><w:r><w:t>in</w:t></w:r></w:sdtContent></w:sdt>"
        "<w:ins><w:r><w:t>sert</w:t></w:r></w:ins><w:del><w:r><w:t>gone</w:t></w:r></w:del>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>"
        "<w:r><w:instrText>ADDIN ZOTERO_BIBL</w:instrText></w:r>"
        f'<w:hyperlink r:id="{link}"><w:r><w:t>ed</w:t></w:r></w:hyperlink>'
        f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice>"
        f"<mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>",
    )
    assert [(line.text, line.links) for line in lines_of(document)] == [
        ("inserted", ("https://example.org/",)),
        ("boxed", ()),
    ]


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (saved(docx.Document()), "no text"),
        (saved(docx.Document())[:2000], "damaged"),
        (zipped("notes.txt", "hello"), "not a Word document"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        (zipped("word/document.xml", " " * 2_000_001), "unpacks to more"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(data, cause, monkeypatch):
    monkeypatch.setattr(reader, "MAX_XML", 2_000_000)
    with pytest.raises(ff.FarfieldError, match=f"x.docx: .*{cause}"):
        reader.read_docx(data, "x.docx")


def test_read_gives_one_document(tmp_path):
    document = docx.Document()
    document.add_paragraph("One.")
    document.add_paragraph("Two.")
    document.save(tmp_path / "a.docx")
    assert [each.text for each in ff.read(tmp_path / "a.docx")] == ["One.\n\nTwo."]
