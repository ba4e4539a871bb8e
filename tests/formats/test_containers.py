"""HTML, ODT, RTF, LaTeX, Markdown, hOCR, ALTO and JSON with boxes."""

import json
from functools import cache

import pytest
from support import containers
from support.files import marked, read
from support.layouts import lines_in

import farfield as ff
from farfield.core import limits
from farfield.formats.opening import read_document
from farfield.pipeline.sources import Source

ENTRIES = [
    "Müller, J., & Okoro, N. (2004). Tolls and tides. *Salt Review*, 12(3), 512–527.",
    "Vesk, O. (2011). *The harbour handbook of the northern coast*. Leeds: Quay Press.",
    "Marsh, D. (2016). Counting barges by night. *Journal of Transport Memory*, 31(4), 10–19.",
]


def made(suffix):
    content = containers.BY_SUFFIX[suffix](ENTRIES)
    return content if isinstance(content, bytes) else content.encode()


def items(source):
    return [{**item, "custom": None} for item in ff.parse_references(source)]


@cache
def from_text():
    return items(containers.text(ENTRIES))


def lines(content, name):
    return lines_in(read_document(content.encode() if isinstance(content, str) else content, name))


def texts(content, name):
    return [line.text for line in lines(content, name)]


@pytest.mark.parametrize("suffix", containers.BY_SUFFIX)
def test_one_list_gives_the_same_items_in_every_container(tmp_path, suffix):
    (path := tmp_path / f"list{suffix}").write_bytes(made(suffix))
    assert items(path) == from_text() and len(from_text()) == 3
    assert items(made(suffix)) == from_text()  # without a name to tell the format
    [document] = ff.read(path)
    assert "Salt Review" in " ".join(document.text.split()) and document.layout is not None


@pytest.mark.parametrize("suffix", [".html", ".md", ".tex", ".rtf", ".odt"])
def test_headings_lists_and_italics_are_layout(suffix):
    heading, first, *_ = (line for line in lines(made(suffix), f"a{suffix}") if line.text)
    assert (heading.text, bool(heading.heading)) == ("References", True)
    assert (first.text, first.depth) == ("1. " + ENTRIES[0].replace("*", ""), 1)
    assert first.italic == ["Salt Review"]


@pytest.mark.parametrize("make", [containers.html, containers.latex, containers.markdown])
def test_pasted_markup_is_read_as_its_file(make):
    assert items(make(ENTRIES)) == from_text()


@pytest.mark.parametrize("opening", ["# Tolls\n", "---\ntitle: Tolls\n---\n", "**Tolls**\n"])
def test_pasted_markdown_gives_the_paper_that_its_file_gives(tmp_path, opening):
    text = f"{opening}\nNia Okoro\n\n## Introduction\n\nTolls *rose* with the tides.\n"
    (path := tmp_path / "a.md").write_text(text)
    assert ff.parse_paper(text=text) == ff.parse_paper(path)
    assert "Tolls rose with" in str(ff.parse_paper(text=text))


@pytest.mark.parametrize(
    ("text", "format", "expected"),
    [
        ("Tolls by\n# of *barges*", None, "Tolls by\n# of *barges*"),
        ("Tolls *rose*", "markdown", "Tolls rose"),
        ("<p>Tolls &amp; tides", "html", "Tolls & tides"),
        ("# 1 in *tolls*", "text", "# 1 in *tolls*"),
    ],
)
def test_a_format_can_be_named(text, format, expected):
    for content in text, text.encode():
        assert Source(content, format=format).document().text == expected


def test_every_parser_takes_the_format():
    for parse in ff.parse_references, ff.parse_paper, ff.parse_resume:
        with pytest.raises(ff.FarfieldError, match="Did you mean 'markdown'"):
            parse(b"Tolls", format="markdwn")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", '<p>Text</p><ol><li id="fn1"><i>Weirs</i>. <a href="#r">↩</a></ol>'),
        ("a.html", '<p>Text<div id="ftn1"><p><a href="#r">[1]</a> <i>Weirs</i>.</div>'),
        ("a.tex", r"Te\footnote{\emph{Weirs}.}xt"),
        ("a.rtf", r"{\rtf1 Te{\super\chftn{\*\footnote\pard\plain\chftn {\i Weirs}.}}xt\par}"),
        (
            "a.fodt",
            containers.flat_odt(
                "<text:p>Te<text:note><text:note-citation>1</text:note-citation><text:note-body>"
                '<text:p><text:span text:style-name="I">Weirs</text:span>.</text:p>'
                "</text:note-body></text:note>xt</text:p>"
            ),
        ),
    ],
)
def test_a_note_follows_the_body_with_its_number(name, content):
    body, note = lines(content, name)
    assert (body.text, note.text, note.role, note.note) == ("Text", "Weirs.", "footnote", "1")
    assert note.italic == ["Weirs"]


def test_a_page_loses_its_navigation_and_keeps_a_folded_section():
    menu = "".join(f'<li><a href="/{word}">{word}</a>' for word in ("Home", "Issues", "About"))
    folded = "Vesk, O. (2011). Locks. " * 12
    page = f"""<style>.c1 {{font-style: italic}} .off {{display: none}}</style><ul>{menu}</ul>
        <div class="cookie-banner">We use cookies.</div><script>let a = "<p>no</p>"</script>
        <main><p>One<br>two <span class=c1>three</span><span class=off>tip</span>
        <p><a href="https://a.example">Code</a> <a href="https://b.example">Talks</a>
        <div hidden>{folded}</div></main><footer>© Press</footer></body></html><p>Late"""
    found = lines(page, "a.html")
    assert [line.text for line in found] == [
        "One", "two three", "Code Talks", folded.strip(), "Late", "© Press",
    ]  # fmt: skip
    assert (found[1].continues, found[1].italic, found[-1].role) == (True, ["three"], "margin")


def test_folded_entries_are_read_however_short():
    page = """<ol><li>a<div hidden>Copied!</div><li style="display:none">b</ol>
        <div hidden><h3>Pilot</h3>2017</div><table><tr hidden><td>c</table>"""
    assert texts(page, "a.html") == ["1. a", "2. b", "Pilot", "2017", "c"]


def test_html_numbers_its_lists_as_a_browser_does():
    page = """<ol start=7><li>a<li>[8] b</ol><ol type=a reversed><li>c<li>d</ol>
        <dl><dt>[Ves11]<dd>e</dl><div><div class=csl-left-margin>12.</div><div>f</div></div>"""
    assert texts(page, "a.html") == ["7. a", "[8] b", "b. c", "a. d", "[Ves11] e", "12. f"]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            '<table><tr><td><b class="num">12</b></td><td><b class="num">150</b></td></tr></table>',
            ["12", "150"],
        ),
        ('<div class="label">Invoice</div><div class="number">1042</div>', ["Invoice", "1042"]),
        ('<div class="num">2</div><div class="num">3</div><p>Tolls</p>', ["2", "3 Tolls"]),
        ('<div class="num">7</div><ul><li>Tolls</li></ul>', ["7", "• Tolls"]),
        ('<ol><li><span class="label">[4]</span>Tolls</li></ol>', ["[4] Tolls"]),
    ],
)
def test_a_number_that_labels_no_entry_stays_in_the_text(page, expected):
    assert read_document(page.encode(), "a.html").text.split("\n\n") == expected


def test_html_may_name_its_own_encoding():
    page = '<meta charset="windows-1251"><p>Шлюзы'
    for encoding in "cp1251", "utf-8", "utf-16":
        assert texts(page.encode(encoding), "a.html") == ["Шлюзы"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<table><tr><td>a<td>b<tr><td>c</table>"),
        ("a.rtf", r"{\rtf1\trowd\intbl a\cell b\cell\row\trowd\intbl c\cell\row}"),
        (
            "a.fodt",
            containers.flat_odt(
                "<table:table>[(a)(b)][(c)]</table:table>".translate(
                    {
                        ord("["): "<table:table-row>",
                        ord("]"): "</table:table-row>",
                        ord("("): "<table:table-cell><text:p>",
                        ord(")"): "</text:p></table:table-cell>",
                    }
                )
            ),
        ),
    ],
)
def test_cells_know_their_places(name, content):
    found = [(x.text, x.table, x.row, x.cell) for x in lines(content, name)]
    assert found == [("a", 1, 1, 1), ("b", 1, 1, 2), ("c", 1, 2, 1)]


def test_rtf_decodes_by_font_and_shows_only_what_a_word_processor_does():
    content = (
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 A;}{\f1\fcharset204 B;}{\f2\fcharset128 C;}}"
        rb"{\info{\title no}}{\header Head\par}M\'fcller {\f1\'d8\'eb} {\f2\'93\'fa} "
        rb"\u-10179?\u-8704?{\v no}{\deleted no}{\*\later no}{\pict\bin2 }}} "
        rb'{\field{\*\fldinst HYPERLINK "https://a.example"}{\fldrslt\{site\}}}\par}'
    )
    head, body = lines(content, "a.rtf")
    assert (head.text, head.role) == ("Head", "margin")
    assert (body.text, body.links) == ("Müller Шл 日 😀 {site}", ["https://a.example"])


def test_odt_shows_tracked_changes_as_accepted_and_no_comments():
    body = """<text:tracked-changes><text:p>no</text:p></text:tracked-changes>
        <text:p>a<text:s/>b<office:annotation><text:p>no</text:p></office:annotation><text:tab/>c
        <draw:frame><draw:text-box><text:p>box</text:p></draw:text-box></draw:frame></text:p>"""
    assert texts(containers.flat_odt(body), "a.fodt") == ["box", "a b\tc"]


def test_a_bbl_is_read_through_its_styles_macros():
    content = r"""\begin{thebibliography}{2}
        \providecommand{\bauthor}[2][Dr]{#1~#2} \expandafter\ifx\csname bvol\endcsname\relax
          \def\bvol#1{\textbf{#1}}\else\def\bvol#1{wrong}\fi \catcode`\_12 junk
        \bibitem{a} \bauthor{Garc{\'\i}a}, \v{C}apek and {\O}st. % a comment
        \newblock ``Tolls \& $\alpha$-tides,'' {\em Salt Review}, \bvol{12}:\penalty0 5--9.

        \newblock \url{https://a.example/~b_c%20d}
        \bibitem[Ves{\etalchar{+}}11]{b} \bysame, \bibinfo{title}{Locks}\BibitemShut{NoStop}
        \bibitem[{Tam et~al.(2004)Tam and Roe}]{c} Tam. \doi{10.1234/a_b}
        \end{thebibliography}"""
    _, first, second, third = lines(content, "a.bbl")
    assert first.text == (
        "[1] Dr García, Čapek and Øst. “Tolls & α-tides,” Salt Review, 12:5–9. "
        "https://a.example/~b_c%20d"
    )
    assert (first.italic, first.bold) == (["Salt Review"], ["12"])
    assert (second.text, third.text) == ("[Ves+11] ———, Locks.", "Tam. doi:10.1234/a_b")


def test_latex_prints_the_signs_that_it_escapes():
    assert texts(r"30\% of \$5 \& \#1 a\_b \{c\} % a comment", "a.tex") == [
        "30% of $5 & #1 a_b {c}"
    ]


@pytest.mark.parametrize("name", [r"\name{Ann}{Lee}", r"\firstname{Ann}\familyname{Lee}"])
def test_a_resume_class_shows_its_preamble_and_parts_its_entries(name):
    content = r"""\moderncvstyle{casual}\phone[mobile]{555 0134}\address{1 Quay}{Leeds}
        \begin{document}\cventry{2021}{Pilot}{}{Leeds} \cventry[1em]{2017} % when
        {Deckhand} \job{2015}{Cook}{York} Aged \SI{5}{y} \end{document}"""
    assert texts(name + content, "a.tex") == [
        "Ann Lee", "555 0134", "1 Quay, Leeds",
        "2021\tPilot\tLeeds", "2017\tDeckhand", "2015\tCook\tYork", "Aged 5\ty",
    ]  # fmt: skip


def test_latex_keeps_the_signs_and_the_code_of_usual_packages():
    content = r"\euro{}5, \EUR{6}, \pounds 7, \S 2, \glqq so\grqq{} \mintinline{c}{a % b} c"
    assert texts(content, "a.tex") == ["€5, 6 €, £7, §2, „so“ a % b c"]


@pytest.mark.parametrize(
    ("preamble", "body", "expected"),
    [
        (r"\newif\ifblind", r"\ifblind Anonymous\else Ann Lee\fi", "Ann Lee"),
        (r"\newif\ifblind\blindtrue", r"\ifblind Anonymous\else Ann Lee\fi", "Anonymous"),
        (r"\newif\ifa\newif\ifb", r"\ifa\ifb{x}\fi y\iftoggle{t}{y}{n}\fi Ann Lee", "Ann Lee"),
        ("", "\\if0\nAn old draft.\n\\fi Ann Lee", "Ann Lee"),
        (r"\newcommand{\blind}{1}", r"\if1\blind Ann Lee\fi\if0\blind Anonymous\fi", "Ann Lee"),
    ],
)
def test_latex_prints_the_branch_that_tex_would(preamble, body, expected):
    source = rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}"
    assert read_document(source.encode(), "a.tex").text == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "Tolls rose.[^2] Tides fell.\n\n[^2]: Ibid.\n"),
        ("a.md", "[^2]: Ibid.\n\nTolls rose.[^2] Tides fell."),
        ("a.html", '<p>Tolls rose.<a href="#fn2"><sup>2</sup></a> Tides fell.<li id="fn2">Ibid.'),
        ("a.html", '<p>Tolls rose.<a href="#_ftn2">[2]</a> Tides fell.<div id="ftn2"><p>Ibid.'),
    ],
)
def test_a_note_knows_the_place_of_its_mark(name, content):
    document = read_document(content.encode(), name)
    assert document.text == "Tolls rose. Tides fell.\n\nIbid."
    assert document.layout.lines[["role", "note", "mark"]][-1].tolist() == ("footnote", "2", 11)


def test_a_markdown_note_is_not_taken_for_the_end_of_the_list():
    source = f"# Tolls\n\nThey rose.[^1]\n\n{containers.markdown(ENTRIES)}\n\n[^1]: So keepers say."
    assert items(source) == from_text()


def test_a_markdown_note_is_as_long_as_it_is_indented():
    source = "A[^tam] b[^lost]\n\n[^tam]: Tam,\nLocks.\n\n    And weirs.\n[^x]: Vesk.\n\nThe end."
    assert list(filter(None, texts(source, "a.md"))) == [
        *("A b[^lost]", "The end."),
        *("Tam, Locks. And weirs.", "Vesk."),
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("# Aims {#sec:aims .unnumbered}\n# Thanks {-}", "Aims|Thanks"),
        ("::: {#ref-a .entry}\n[\\[1\\] ]{.left}[[Tam]{.nocase}, L.]{.right}\n:::", "[1] Tam, L."),
        (
            "Tolls --- pp. 3--9 -- of 10.5555/1--2 --help",
            "Tolls — pp. 3–9 – of 10.5555/1--2 --help",
        ),
        ("30 m^2^ of $x^2+y^2$ in [0, 1]{a, b} `a--b`", "30 m2 of $x^2+y^2$ in [0, 1]{a, b} a--b"),
        ("Text.\n\nTable: Tolls by lock", "Text.|Tolls by lock"),
    ],
)
def test_markdown_as_pandoc_writes_it(source, expected):
    assert list(filter(None, texts(source, "a.md"))) == expected.split("|")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\hangindent=0.5in\hangafter=1 O'Neill in $f'$", "O’Neill in f'"),
        (r"\begin{hangparas}{.25in}{1}Tam\end{hangparas}", "Tam"),
        (r"\begin{wrapfigure}{r}{0.5\textwidth}{\bf Map}\end{wrapfigure}", "Map"),
        (r"\resizebox{\textwidth}{!}{\multirow{2}{*}{Aire}}", "Aire"),
        (r"\leavevmode\vadjust pre{\hypertarget{ref-a}{}}Tam", "Tam"),
        (r"\citeproc{ref-a}{Tam}\section*{References}\bibitem{a}Locks", "Tam|References|[1] Locks"),
    ],
)
def test_latex_prints_no_lengths_and_no_anchors(source, expected):
    assert texts(source, "a.tex") == expected.split("|")


def test_rtf_knows_an_abstract_by_its_style():
    source = r"{\rtf1{\stylesheet{\s7 Abstract;}}\pard\s7 Tolls rose.\par\pard Why?\par}"
    assert read_document(source.encode()).layout.lines["kind"].tolist() == ["abstract", ""]


def test_markdown_as_docling_writes_it():
    content = "<!-- image -->\n\n- \\[1\\] Tolls &amp; tides. <i>Salt</i><sup>2</sup>\n- A point"
    first, second = (line for line in lines(content, "a.md") if line.text)
    assert (first.text, first.italic) == ("[1] Tolls & tides. Salt2", ["Salt"])
    assert second.text == "• A point"


@pytest.mark.parametrize("suffix", [".hocr", ".xml", ".json"])
def test_words_keep_their_boxes(suffix):
    document = read_document(made(suffix), f"a{suffix}")
    [box] = document.layout.boxes(0, len("References"))
    assert box == pytest.approx((1, 60, 120, 108, 129.6), abs=1)  # that of the file, in points
    assert document.layout.pages["recognised"].all()


@pytest.mark.parametrize("as_objects", [False, True])
def test_a_labelled_record_keeps_its_order_and_gets_its_boxes(tmp_path, as_objects):
    words, boxes = ["Total", "9.50", "Shop"], [[9, 50, 40, 60], [70, 50, 90, 60], [9, 5, 40, 15]]
    record = {"words": words, "bboxes": boxes}
    if as_objects:
        record = {"words": [{"text": x, "box": box} for x, box in zip(words, boxes, strict=True)]}
    [document] = read(tmp_path, "a.jsonl", json.dumps({**record, "labels": ["O", "B-SUM", "O"]}))
    assert (document.text, marked(document)) == ("Total 9.50 Shop", [("9.50", "SUM")])
    assert document.layout.boxes(6, 15) == [(1, *boxes[1]), (1, *boxes[2])]
    with pytest.raises(ff.FarfieldError, match=r"'bboxes' must have .* each of the 3 words"):
        read(tmp_path, "a.jsonl", json.dumps({"words": words, "bboxes": boxes[:2]}))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.odt", made(".odt")[:-40], "damaged"),
        ("a.odt", containers.zipped({"META-INF/manifest.xml": "<encryption-data/>"}), "encrypted"),
        ("a.odt", containers.zipped({"content.xml": " " * 20_001}), "unpacks to more"),
        ("a.rtf", made(".rtf")[:-40], "cut short"),
        ("a.rtf", b"{\\rtf1" + b"{" * 200, "100 levels"),
        ("a.html", b"<div>" * 3000 + b"deep", "levels"),
        ("a.html", b"<br>" * 4001, "4,000 tags"),
        ("a.html", b"<script>draw()</script>", "no text"),
        ("a.tex", rb"\def\a{\a}\a", "calls itself"),
        ("a.tex", rb"\emph{cut", "cut short"),
        ("a.alto", b'<!DOCTYPE a [<!ENTITY b "c">]><alto/>', "entities are not expanded"),
        ("a.xml", made(".xml")[:-40], "not well-formed"),
        ("a.xml", made(".xml").replace(b'HPOS="100"', b'HPOS="nan"'), "page 1: a word's box"),
        ("a.hocr", made(".hocr")[:-200], "cut short"),
        ("a.hocr", b"<div class=ocr_page></div>" * 11, "10 pages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(name, content, message, monkeypatch):
    for limit, value in {"XML_BYTES": 20_000, "TAGS": 4_000, "PAGES": 10}.items():
        monkeypatch.setattr(limits, limit, value)
    with pytest.raises(ff.FarfieldError, match=f"{name}.*{message}"):
        read_document(content, name)


def test_a_latex_paper_prints_its_header_its_citations_and_its_numbers():
    source = r"""\documentclass{article}\author[1]{Nia Okoro}\affil[1]{University of Hull}
    \begin{document}\keywords{tolls \sep tides}\section{Tides}\label{s}
    As \citet{tam} found \citep[see][p.~3]{tam,lee}, Table~\ref{t} of Section \ref{s} holds
    \cite{lost_1}. \begin{table*}\caption{Tolls}\label{t}\end{table*}
    \begin{thebibliography}{9}
    \bibitem[{Tam et~al.(2004{\natexlab{a}})Tam, Okoro, and Lee}]{tam} Tam L. 2004a.
    \bibitem[\protect\citeauthoryear{M{\"u}ller and Lee}{2001}]{lee} Müller K. 2001.
    \end{thebibliography}\end{document}"""
    assert [line.text for line in lines(source, "a.tex") if line.text][:6] == [
        "Nia Okoro1",
        "1University of Hull",
        "Keywords: tolls, tides",
        "1 Tides",
        "As Tam et al. (2004a) found (see Tam et al., 2004a; Müller and Lee, 2001, p. 3), "
        "Table 1 of Section 1 holds [lost_1?].",
        "Table 1: Tolls",
    ]
    numbered = r"\cite{b,a} \begin{thebibliography}{9}\bibitem{a} A. \bibitem{b} B."
    assert lines(numbered + r"\end{thebibliography}", "a.tex")[0].text == "[2, 1]"


def in_line_boxes(*lines):
    """hOCR with no blocks, as a program writes it that finds only lines."""
    line = "<span class='ocr_line' title='bbox {1} {2} {3} {4}'>{0}</span>"
    body = "".join(line.format(*each) for each in lines)
    page = f"<html><body><div class='ocr_page' title='bbox 0 0 700 900'>{body}</div></html>"
    return read_document(page.encode(), "a.hocr").text.split("\n")


def test_stacked_lines_stay_apart_if_they_have_one_word_or_overlap():
    lines = [
        ("CALDER HARDWARE AND", 146, 47, 565, 84),
        ("ELECTRICAL", 266, 89, 444, 125),
        ("12 MINSTER LANE, HARROW GATE", 85, 120, 625, 156),
        ("WEST YORKSHIRE", 203, 259, 535, 309),
        ("OPEN EVERY DAY BUT SUNDAY", 147, 285, 586, 339),
        ("ASK FOR A RECEIPT AT THE TILL", 86, 312, 646, 367),
    ]
    assert in_line_boxes(*lines) == [text for text, *_ in lines]


def test_without_blocks_a_caption_is_read_with_its_amount():
    rows = [
        ("NET SUM", "10.00"),
        ("SALES TAX", "0.60"),
        ("TOTAL DUE", "10.60"),
        ("IN CASH", "20.00"),
    ]
    columns = [
        (row[at], left, 100 + 40 * n, left + 120, 130 + 40 * n)
        for at, left in enumerate((50, 500))
        for n, row in enumerate(rows)
    ]
    assert in_line_boxes(*columns) == list(map("\t".join, rows))
