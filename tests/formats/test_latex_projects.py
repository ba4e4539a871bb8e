"""A LaTeX paper in several files: it is read whole, or refused with the file that is missing."""

import gzip
from pathlib import Path

import pytest
from support.latex import DATABASE, MADE, lines, project

import farfield as ff
from farfield.formats.opening import read_document
from farfield.formats.paths import find_files


def test_included_files_are_read_in_their_places(tmp_path):
    main = project(
        tmp_path,
        "\\input{parts/one}\nand \\input two\nin \\ref{end}.\\include{three.tex}\\subfile{four}",
        r"\input{glyphtounicode}\input{names}",
        names_tex=r"\newcommand\river{Aire}",
        parts__one_tex="The \\river{} \\import{parts/}{deep} % a remark\n",
        parts__deep_tex="rose\n\\endinput\nA draft.",
        two_tex="fell\n",
        three_tex=r"\section{End}\label{end}",
        four_tex=r"\documentclass[main]{subfiles}\begin{document}Last.\end{document}",
    )
    assert lines(main) == ["The Aire rose and fell in 1.", "1 End", "Last."]


def test_what_tex_would_not_obey_needs_no_file(tmp_path):
    body = "One % \\input{a}\n\\iffalse\\input{b}\\fi\\verb|\\input{c}| \\input{plot.pgf}"
    assert lines(project(tmp_path, body, a_tex="\nNo.", c_tex="No.")) == [r"One \input{c}"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (r"\input{lost}", "includes 'lost'"),
        (r"\input lost ", "includes 'lost'"),
        (r"\input{../outside}", "includes '../outside', which is outside its folder"),
        (r"\cite{tam}\bibliography{../all}", "from '../all.bib', which is outside its folder"),
        (r"\cite{tam}\bibliography{empty,lost}", "from 'lost.bib', which is not with it"),
        (r"\input{link}", "includes 'link'"),
        (r"\input{main}", "includes itself"),
        (r"\cite{tam}\bibliography{lost}", "the .bbl or the .bib"),
        (r"\cite{tam}\bibliography{empty}", "the .bbl or the .bib"),
        (r"\cite{tam}\printbibliography", "the .bbl or the .bib"),
    ],
)
def test_a_missing_file_is_named(tmp_path, body, cause):
    (tmp_path / "outside.tex").write_text("Not the paper's.")
    main = project(tmp_path / "paper", body, empty_bib="")
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "outside.tex")
    with pytest.raises(ff.FarfieldError, match=cause):
        read_document(main)


def test_an_upload_opens_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main = project(tmp_path, r"\input{one}", one_tex="One.")
    with pytest.raises(ff.FarfieldError, match="includes 'one'"):
        read_document(main.read_bytes(), str(main))


def test_files_that_multiply_are_refused(tmp_path):
    files = {f"p{n}_tex": rf"\input{{p{n + 1}}}" * 9 for n in range(9)}
    with pytest.raises(ff.FarfieldError, match="over the limit"):
        read_document(project(tmp_path, r"\input{p0}", **files))


def test_the_list_that_bibtex_made_comes_before_the_database(tmp_path):
    main = project(tmp_path, r"See \cite{tam}.\bibliography{all}", main_bbl=MADE, all_bib=DATABASE)
    assert lines(main) == ["See [1].", "References", "[1] L. Tam. Locks. 2004."]


@pytest.mark.parametrize(
    ("preamble", "command"),
    [("", r"\bibliography{all}"), (r"\addbibresource{all.bib}", r"\printbibliography[title=A]")],
)
def test_a_database_gives_the_works_that_are_cited(tmp_path, preamble, command):
    body = r"Für \cite[p.~3]{okoro} and \input{more}" + command
    main = project(tmp_path, body, preamble, "cp1252", all_bib=DATABASE, more_tex=r"\cite{tam,no}")
    assert lines(main, encoding="cp1252") == [
        "Für [1, p. 3] and [2, no?]",
        "References",
        "[1] Nia Okoro, Jo van Dijk, et al. Tolls rose 5% with the tides. "
        "Journal of Transport Memory, 31:512–527, 2016. doi:10.5555/a_1.",
        "[2] Lei Tam. Locks and weirs. Aire Press, 2004.",
    ]
    titles = [item["title"] for item in ff.parse_references(main, encoding="cp1252")]
    assert titles == ["Tolls rose 5% with the tides", "Locks and weirs"]


CITING = r"\citet[p.~3]{okoro}, \Citeauthor{tam} in \citeyear{tam} \citep{tam,okoro}."
NATBIB = r"""\begin{thebibliography}{2}
\bibitem[Okoro et~al.(2016)Okoro, van Dijk and Vesk]{okoro} N. Okoro. Tolls.
\bibitem[Tam(2004)]{tam} L. Tam. Locks.\end{thebibliography}"""


@pytest.mark.parametrize(
    ("options", "files", "printed", "last"),
    [
        ("round", {}, "Okoro et al. [1, p. 3], Tam in 2004 [2, 1].", "[2] Lei Tam."),
        (
            "sort,numbers",
            {"main_bbl": NATBIB},
            "Okoro et al. [1, p. 3], Tam in 2004 [2, 1].",
            "[2]",
        ),
        (
            "round",
            {"main_bbl": NATBIB},
            "Okoro et al. (2016, p. 3), Tam in 2004 (Tam, 2004; Okoro et al., 2016).",
            "L. Tam.",
        ),
    ],
)
def test_names_that_are_cited_stay_in_the_sentence(tmp_path, options, files, printed, last):
    body, preamble = CITING + r"\bibliography{all}", rf"\usepackage[{options}]{{natbib}}"
    found = lines(project(tmp_path, body, preamble, all_bib=DATABASE, **files))
    assert found[0] == printed
    assert found[-1].startswith(last)


def test_names_are_cited_from_any_entry_of_a_database(tmp_path):
    database = r"""@misc{a, author = {{Aire \& Calder (Leeds)}}, title = {Tolls}}
    @book{b, editor = {Jo van Dijk and M{\"u}ller, K.}, title = {Weirs}, date = {2011-03}}
    @misc{c, title = {Nobody's}, year = 2001}"""
    body = r"\textcite{a}, \citet{b,c}, \citeyearpar{b}\bibliography{all}"
    assert lines(project(tmp_path, body, all_bib=database))[0] == (
        "Aire & Calder Leeds [1], van Dijk and Müller [2]; [3], (2011)"
    )


@pytest.mark.parametrize(
    ("preamble", "headings"),
    [
        ("", "1 Aims|1.1 2 rivers|Thanks|2 Locks|A Data|A.1 Tolls"),
        (r"\setcounter{secnumdepth}{1}", "1 Aims|2 rivers|Thanks|2 Locks|A Data|Tolls"),
        (r"\setcounter{secnumdepth}{-\maxdimen}", "Aims|2 rivers|Thanks|Locks|Data|Tolls"),
        (r"\titleformat{\section}{\bf}{}{0em}{}", "Aims|2 rivers|Thanks|Locks|Data|Tolls"),
    ],
)
def test_headings_have_the_numbers_that_latex_prints(tmp_path, preamble, headings):
    body = r"""\section{Aims}\subsection{2 rivers}\section*{Thanks}\section[L]{Locks}
    \appendix\section{Data}\subsection{Tolls}\label{t} See \ref{t}."""
    assert lines(project(tmp_path, body, preamble)) == [*headings.split("|"), "See A.1."]


@pytest.mark.parametrize(
    ("kind", "printed"),
    [
        ("[conference]{IEEEtran}", "I. A|II. B|A. C|1) D|Table I: T|II, II-A, II-A1, I, A-A"),
        ("[compsoc]{IEEEtran}", "1 A|2 B|2.1 C|2.1.1 D|Table 1: T|2, 2.1, 2.1.1, 1, A.1"),
        ("{revtex4-2}", "I. A|II. B|A. C|1. D|Table I: T|II, II A, II A 1, I, A 1"),
        (
            r"{article}\renewcommand{\thesection}{\Roman{section}}",
            "I A|II B|II.1 C|II.1.1 D|Table 1: T|II, II.1, II.1.1, 1, A.1",
        ),
    ],
)
def test_a_class_numbers_in_its_own_way(kind, printed):
    source = r"""\begin{document}\section{A}\section{B}\label{b}\subsection{C}\label{c}
    \subsubsection{D}\label{d}\begin{table}\caption{T}\label{t}\end{table}
    \ref{b}, \ref{c}, \ref{d}, \ref{t}, \ref{f}\appendix\section{E}\subsection{F}\label{f}"""
    assert lines(rf"\documentclass{kind}{source}".encode())[:6] == printed.split("|")


@pytest.mark.parametrize(
    "parts",
    [
        r"\caption{Tolls}\\ Lock & Toll\\ \endfirsthead \caption[]{More}\\ Lock & Toll\\ \endhead"
        r" Continued\\ \endfoot All & 3\\ \endlastfoot",
        "\\caption{Tolls}\\\\ Lock & Toll \\endhead % \\endfirsthead\n All & 3 \\endfoot",
    ],
)
def test_a_long_table_has_its_head_and_its_foot_once(tmp_path, parts):
    table = rf"\begin{{longtable}}{{lr}}{parts} Aire & 1\\ Ouse & 2\end{{longtable}}"
    rows = lines(project(tmp_path, table + r"\begin{table}\caption{Tides}\end{table}"))
    assert rows == [
        "Table 1: Tolls",
        "Lock\tToll",
        "Aire\t1",
        "Ouse\t2",
        "All\t3",
        "Table 2: Tides",
    ]


@pytest.mark.parametrize(("date", "printed"), [("14 March 2024", True), (r"\today", False)])
def test_the_date_ends_the_title_block(tmp_path, date, printed):
    main = project(tmp_path, r"\maketitle Text.", rf"\date{{{date}}}\title{{Locks}}\author{{Tam}}")
    assert lines(main) == ["Locks", "Tam", *[date] * printed, "Text."]


def read_in(folder, **options):
    return sorted(str(Path(x).relative_to(folder)) for x in find_files(folder, **options)[0])


@pytest.mark.parametrize("made", [{}, {"main_bbl": MADE, "main_log": "", "main_aux": ""}])
def test_a_project_in_a_folder_is_its_main_file(tmp_path, made):
    parts = {
        **dict.fromkeys(["figs__map_pdf", "figs__spare_png", "frog_jpg", "journal_cls"], "x"),
        "names_tex": r"\graphicspath{{figs/}}",
        "parts__one_tex": r"\includegraphics[width=3cm]{map}\cite{tam}",
        "parts__old_tex": "A draft.",
        "two_tex": r"\documentclass[main]{subfiles}\begin{document}Last.\end{document}",
        "all_bib": DATABASE,
    }
    body = r"\input{parts/one}\subfile{two}\includegraphics{frog.jpg}\bibliography{all}"
    main = project(tmp_path, body, r"\input{names}", **parts, **made)
    assert [x.text for x in ff.read(tmp_path)] == [read_document(main).text]
    assert len(read_in(tmp_path, projects=False)) == 1 + len(parts) + len(made)


def test_a_project_of_gzipped_files_is_its_main_file(tmp_path):
    project(tmp_path, r"\input{one}", one_tex="One.")
    for path in list(tmp_path.iterdir()):
        Path(f"{path}.gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()
    assert read_in(tmp_path) == ["main.tex.gz"]


def test_documents_beside_a_project_are_still_read(tmp_path):
    others = ["figs/cited.pdf", "list.tex", "mine.bib", "other.pdf", "scan.png", "server.log"]
    files = {x.replace("/", "__").replace(".", "_"): MADE for x in others}
    project(tmp_path / "a", r"\includegraphics{figs/map}", figs__map_png="x", **files)
    (tmp_path / "loose.tex").write_text("Of no paper.")
    assert read_in(tmp_path) == sorted(["loose.tex", *(f"a/{x}" for x in ["main.tex", *others])])


def test_a_project_with_a_fault_reports_it(tmp_path):
    project(tmp_path, r"\input{one}", one_tex=r"\input{main}")
    with pytest.raises(ff.FarfieldError, match="includes itself"):
        list(ff.read(tmp_path))
