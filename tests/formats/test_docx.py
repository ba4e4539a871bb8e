import io
import re
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt
from support.layouts import lines_in
from support.word import add_notes, saved

import farfield as ff
from farfield.formats import docx as reader


def lines_of(document):
    return lines_in(reader.read_docx(saved(document), "x.docx"))


def add_xml(document, inner):
    names = f'{nsdecls("w", "r", "m")} xmlns:mc="{MARKUP}"'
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
    assert (head.text, head.role) == ("Dana Marsh", "margin")
    assert (heading.heading, heading.bold, heading.size) == (1, ["Books"], 14)
    assert (bold.text, bold.bold, bold.indent, bold.continues) == ("Bold", ["Bold"], 36, False)
    assert (small.text, small.size, small.bold) == ("fine hyphen\tMüller", 9, [])
    assert small.continues
    assert [(x.text, x.table, x.row, x.cell) for x in (merged, corner)] == [
        ("once", 1, 1, 1),
        ("corner", 1, 2, 2),
    ]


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
        ("inserted", ["https://example.org/"]),
        ("boxed", []),
    ]


def test_stretches_keep_their_place_when_the_line_is_tidied():
    document = docx.Document()
    paragraph = document.add_paragraph("  ﬁrst   Mu", "List Number")
    paragraph.add_run("\u0308ller, ")
    paragraph.add_run(" Oﬃce  ").italic = True
    paragraph.add_run("cafe\u0301 ", "Emphasis")
    paragraph.add_run("12").bold = True
    paragraph.add_run("th").font.superscript = True
    paragraph.add_run(" one\ntwo").italic = True
    first, second = lines_of(document)
    assert first.text == "1. first Müller, Office café 12th one"
    assert first.italic == ["Office café", "one"]
    assert (first.bold, first.raised) == (["12"], ["th"])
    assert second.italic == ["two"]


def test_headings_have_levels_and_lists_have_depths():
    document = docx.Document()
    document.add_heading("Part", 1)
    document.add_heading("Detail", 3)
    document.add_paragraph("item", "List Bullet")
    document.add_paragraph("prose")
    found = [(line.heading, line.depth) for line in lines_of(document)]
    assert found == [(1, 0), (3, 0), (0, 1), (0, 0)]


def notes_of(document):
    return [(line.note, line.text) for line in lines_of(document) if line.note]


def test_notes_come_in_the_order_of_the_text_with_their_printed_numbers():
    document = add_notes(docx.Document(), ["Ibid.", "One.\nTwo.", "Ibid."])
    add_notes(document, ["a", "b"], "endnote")
    assert notes_of(document) == [
        ("i", "a"), ("ii", "b"), ("1", "Ibid."), ("2", "One."), ("2", "Two."), ("3", "Ibid."),
    ]  # fmt: skip


def test_a_note_with_its_own_mark_takes_no_number_and_a_deleted_one_is_gone():
    document = add_notes(docx.Document(), ["thanks", "deleted", "first"])
    own, deleted, _ = document.element.xpath("//w:footnoteReference")
    own.set(qn("w:customMarkFollows"), "1")
    own.getparent().add_t("†")
    deleted.getparent().tag = qn("w:del")
    start = f'<w:footnotePr {nsdecls("w")}><w:numStart w:val="7"/></w:footnotePr>'
    document.sections[0]._sectPr.insert(0, parse_xml(start))
    assert notes_of(document) == [("†", "thanks"), ("7", "first")]


def test_notes_that_restart_on_each_page_go_by_the_breaks_that_word_noted():
    document = add_notes(docx.Document(), ["a", "b", "c"])
    document.paragraphs[2].runs[0]._r.insert(
        0, parse_xml(f"<w:lastRenderedPageBreak {nsdecls('w')}/>")
    )
    assert notes_of(document) == [("1", "a"), ("2", "b"), ("3", "c")]
    restart = f'<w:footnotePr {nsdecls("w")}><w:numRestart w:val="eachPage"/></w:footnotePr>'
    document.sections[0]._sectPr.insert(0, parse_xml(restart))
    assert notes_of(document) == [("1", "a"), ("2", "b"), ("1", "c")]


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


@pytest.mark.parametrize(
    ("inner", "text"),
    [
        (
            f"<m:oMath><m:sSub><m:e>{math('CO')}</m:e><m:sub>{math(2)}</m:sub></m:sSub></m:oMath>",
            "CO2",
        ),
        (
            f"<m:oMath>{math('O')}<m:d><m:e><m:f><m:num>{math('n+1')}</m:num><m:den><m:rad><m:deg/>"
            f"<m:e>{math('k')}</m:e></m:rad></m:den></m:f></m:e></m:d></m:oMath>",
            "O((n+1)/(√k))",
        ),
        ('<w:r><w:sym w:font="Symbol" w:char="F062"/><w:t>-carotene</w:t></w:r>', "β-carotene"),
        ('<w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>Dm\uf0b1</w:t></w:r>', "Δμ±"),
        (
            "<w:r><w:ruby><w:rubyPr/><w:rt><w:r><w:t>やまだ</w:t></w:r></w:rt>"
            "<w:rubyBase><w:r><w:t>山田</w:t></w:r></w:rubyBase></w:ruby></w:r>",
            "山田",
        ),
    ],
    ids=["index", "fraction", "symbol", "symbol font", "ruby"],
)
def test_equations_symbols_and_text_under_ruby_are_kept(inner, text):
    document = docx.Document()
    before, after = (
        f'<w:r><w:t xml:space="preserve">{words}</w:t></w:r>'
        for words in ("Vesk O. Uptake of ", " in canals.")
    )
    add_xml(document, before + inner + after)
    assert [line.text for line in lines_of(document)] == [f"Vesk O. Uptake of {text} in canals."]


def test_strict_ooxml_reads_as_the_usual_kind():
    document = add_notes(docx.Document(), ["See *Canals*."])
    document.add_heading("Books", 2).paragraph_format.left_indent = Pt(36)
    strict = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(saved(document))) as usual, zipfile.ZipFile(strict, "w") as to:
        for name in usual.namelist():
            content = re.sub(
                rb"http://schemas.openxmlformats.org/(wordprocessingml|officeDocument)/2006/",
                rb"http://purl.oclc.org/ooxml/\1/",
                usual.read(name),
            )
            to.writestr(name, content.replace(b'<w:ind w:left="720"/>', b'<w:ind w:start="36pt"/>'))
    assert lines_in(reader.read_docx(strict.getvalue(), "x.docx")) == lines_of(document)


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


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def item(text, level=0, mark=""):
    place = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="90"/></w:numPr>'
    return f"<w:pPr>{place}<w:rPr>{mark}</w:rPr></w:pPr>{text and run(text)}"


def level(number, text, more=""):
    settings = f'<w:start w:val="1"/><w:lvlText w:val="{text}"/>{more}'
    return f'<w:lvl w:ilvl="{number}">{settings}</w:lvl>'


def listed(paragraphs, levels, override="", other_kind=""):
    document = docx.Document()
    numbering = f"""<w:numbering {nsdecls("w")}>{other_kind}
        <w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>
        <w:num w:numId="90"><w:abstractNumId w:val="90"/>{override}</w:num></w:numbering>"""
    document.part.numbering_part.element.extend(parse_xml(numbering))
    for paragraph in paragraphs:
        add_xml(document, paragraph)
    return [line.text for line in lines_of(document)]


def test_a_paragraph_whose_mark_is_deleted_runs_on_and_takes_no_number():
    paragraphs = [
        item("Smith"),
        item("", mark="<w:del/>"),
        item("Jo", mark="<w:del/>"),
        item("nes"),
    ]
    assert listed(paragraphs, level(0, "[%1]")) == ["[1] Smith", "[2] Jones"]


def test_a_level_can_come_from_an_override_or_a_list_style():
    both, bullet = [item("Smith"), item("Jones")], level(0, "o", '<w:numFmt w:val="bullet"/>')
    override = f'<w:lvlOverride w:ilvl="0">{level(0, "[%1]")}</w:lvlOverride>'
    style = f'<w:styleLink w:val="Refs"/>{level(0, "[%1]")}'
    other = f'<w:abstractNum w:abstractNumId="91">{style}</w:abstractNum>'
    assert listed(both, bullet, override) == ["[1] Smith", "[2] Jones"]
    assert listed(both, '<w:numStyleLink w:val="Refs"/>', "", other) == ["[1] Smith", "[2] Jones"]


@pytest.mark.parametrize(("more", "last"), [("", "(1) d"), ('<w:lvlRestart w:val="0"/>', "(2) d")])
def test_a_level_restarts_unless_it_says_not_to(more, last):
    paragraphs = [item("a"), item("b", 1), item("c"), item("d", 1)]
    assert listed(paragraphs, level(0, "%1.") + level(1, "(%2)", more))[-1] == last


def field(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def test_prompts_deleted_rows_and_results_inside_a_fields_code_are_not_shown():
    document = docx.Document()
    prompt = (
        f"<w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Click here')}</w:sdtContent>"
    )
    emoji = '<mc:Choice Requires="w"/><mc:Fallback><w:t>📞</w:t></mc:Fallback>'
    inner = field("begin") + field("separate") + run("tested") + field("end")
    condition = field("begin") + inner + field("separate") + run(" 555") + field("end")
    shown = f"<w:r><mc:AlternateContent>{emoji}</mc:AlternateContent></w:r>{condition}"
    add_xml(document, f"<w:sdt>{prompt}</w:sdt>{shown}")
    [row] = document.add_table(1, 1).rows
    row.cells[0].text = "gone"
    row._tr.get_or_add_trPr().append(parse_xml(f"<w:del {nsdecls('w')}/>"))
    assert [line.text for line in lines_of(document)] == ["📞 555"]


def test_a_style_of_italics_within_italics_is_upright():
    document = docx.Document()
    paragraph = document.add_paragraph("Smith ", "Quote")
    paragraph.add_run("Title ", "Emphasis")
    paragraph.add_run("set", "Emphasis").italic = True
    assert lines_of(document)[0].italic == ["Smith", "set"]


def test_a_notes_own_mark_may_be_a_symbol_or_in_the_next_run():
    document = add_notes(docx.Document(), ["one", "two"])
    first, second = document.element.xpath("//w:footnoteReference")
    for reference in first, second:
        reference.set(qn("w:customMarkFollows"), "1")
    first.addnext(parse_xml(f'<w:sym {nsdecls("w")} w:font="Symbol" w:char="F0A8"/>'))
    document.paragraphs[1].add_run("†")
    assert notes_of(document) == [("♦", "one"), ("†", "two")]


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("a.docm", b"vnd.ms-word.document.macroEnabled"),
        ("a.dotx", b"vnd.openxmlformats-officedocument.wordprocessingml.template"),
    ],
)
def test_templates_and_files_with_macros_are_read(tmp_path, name, kind):
    document = docx.Document()
    document.add_paragraph("hello")
    usual = b"vnd.openxmlformats-officedocument.wordprocessingml.document"
    source = zipfile.ZipFile(io.BytesIO(saved(document)))
    with zipfile.ZipFile(tmp_path / name, "w") as copy:
        for member in source.namelist():
            copy.writestr(member, source.read(member).replace(usual, kind))
    assert next(ff.read(tmp_path / name)).text == "hello"


def test_text_in_an_embedded_file_is_not_lost_in_silence():
    document = docx.Document()
    document.add_paragraph("hello")._p.addnext(parse_xml(f"<w:altChunk {nsdecls('w')}/>"))
    with pytest.raises(ff.FarfieldError, match="another file inside it"):
        lines_of(document)


def test_a_link_on_a_picture_goes_to_the_text_beside_it():
    document = docx.Document()
    icon = "<w:fldSimple w:instr='HYPERLINK \"https://a.example\"'><w:r><w:drawing/></w:r></w:fldSimple>"
    add_xml(document, icon + run("Code"))
    add_xml(document, run("Code") + icon)
    assert [line.links for line in lines_of(document)] == [["https://a.example"]] * 2
