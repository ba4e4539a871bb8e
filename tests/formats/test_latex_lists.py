"""Where LaTeX with BibTeX or Biber gives a reference list, farfield gives the same works."""

import gzip

import pytest
from support.latex import DATABASE, MADE, lines, project

import farfield as ff
from farfield.formats.opening import read_document

TAM = "Lei Tam. Locks and weirs. Aire Press, 2004."
BROKEN = "@book{vesk, author = {Vesk, O., title = {Barges},\n year = 2011}\n"
# As Biber writes it, but for its hashes.
BIBER = r"""% $ biblatex auxiliary file $
\refsection{0}
  \datalist[entry]{nty/global//global/global}
    \entry{okoro}{article}{}
      \true{moreauthor}
      \name{author}{2}{}{%
        {{hash=fd}{%
           family={Dijk},
           familyi={D\bibinitperiod},
           given={Jo\bibnamedelima K.},
           prefix={van}}}%
        {{hash=56}{%
           family={{Aire and Calder Trust}}}}%
      }
      \field{journaltitle}{Salt \& Tides}
      \field{subtitle}{A study}
      \field{title}{Tolls on the {Aire}}
      \field{volume}{31}
      \field{year}{2016}
      \field{pages}{512\bibrangedash 527}
      \verb{url}
      \verb https://example.org/a%20b
      \endverb
    \endentry
    \entry{series}{book}{skipbib=true}
      \field{title}{Only its data are used}
    \endentry
    \entry{tam}{book}{}
      \name{author}{1}{}{%
        {{hash=ab}{Tam}{T\bibinitperiod}{Lei}{L\bibinitperiod}{}{}{}{}}%
      }
      \list{publisher}{1}{%
        {Aire Press}%
      }
      \field{title}{Locks and weirs}
      \field{year}{2004}
    \endentry
  \enddatalist
\endrefsection
"""


def listed(main):
    found = lines(main)
    return [line.partition(" ")[2] for line in found[found.index("References") + 1 :]]


def test_a_class_may_name_the_database(tmp_path):
    (tmp_path / "all.bib.gz").write_bytes(gzip.compress(DATABASE.encode()))
    assert listed(project(tmp_path, r"\cite{tam,mistyped}\printbibliography")) == [TAM]


def test_a_database_with_none_of_the_cited_works_is_not_the_papers(tmp_path):
    main = project(tmp_path, r"\cite{other}\printbibliography", all_bib=DATABASE)
    with pytest.raises(ff.FarfieldError, match=r"'all\.bib', which has none of the cited works"):
        read_document(main)


def test_biblatexs_list_needs_no_database(tmp_path):
    body, preamble = r"\textcite{tam}\printbibliography", r"\addbibresource{lost.bib}"
    cited, *rest = lines(project(tmp_path, body, preamble, main_bbl=BIBER))
    assert cited == "Tam [2]"
    assert rest == lines(tmp_path / "main.bbl")
    assert rest[1:] == [
        "[1] Jo K. van Dijk, Aire and Calder Trust, et al. Tolls on the Aire: A study. "
        "Salt & Tides, 31:512–527, 2016. https://example.org/a%20b.",
        f"[2] {TAM}",
    ]


def test_a_paper_may_hold_its_own_database():
    source = rf"""\begin{{filecontents*}}[overwrite]{{\jobname.bib}}{DATABASE}\end{{filecontents*}}
    \documentclass{{article}}\begin{{document}}\cite{{tam}}\bibliography{{\jobname}}\end{{document}}"""
    assert listed(source.encode()) == [TAM]


def test_databases_share_their_macros_and_their_entries(tmp_path):
    files = {
        "short_bib": '@string{ap = "Aire Press"}',
        "all_bib": "@incollection{a, author = {Tam, Lei}, title = {Locks}, crossref = {b}}",
        "books_bib": "@book{b, title = {Weirs}, publisher = ap, year = 2004}",
    }
    main = project(tmp_path, r"\cite{a}\bibliography{short,all,books}", **files)
    assert listed(main) == ["Lei Tam. Locks. In Weirs, Aire Press, 2004."]


def test_a_fault_in_a_database_matters_only_if_a_cited_work_would_be_lost(tmp_path):
    database = BROKEN + DATABASE.replace("weirs},", "weirs}").replace("Press},", "Press}\n")
    assert listed(project(tmp_path, r"\cite{tam}\bibliography{all}", all_bib=database)) == [TAM]
    for keys in "tam,vesk", "*":
        with pytest.raises(ff.FarfieldError, match=r"all\.bib, line 1: this entry is not closed"):
            read_document(project(tmp_path, rf"\nocite{{{keys}}}\bibliography{{all}}"))


@pytest.mark.parametrize(
    ("body", "printed"),
    [
        (r"\parencites[see][3]{okoro}{tam}", "[see 1, 3], [2]"),
        (r"\textcites(a)(b){okoro}[3]{tam}", "Okoro et al. [1], Tam [2, 3]"),
        (r"\newcommand{\see}[2]{#1~\cite{#2}}\see{As in}{okoro,tam}", "As in [1, 2]"),
        (r"\iffalse\cite{unused}\fi\cite{okoro}\footcite{tam}", "[1] [2]"),
        (r"\begin{comment}\cite{unused}\end{comment}\cite{okoro,old}", "[1, 2]"),
    ],
)
def test_the_works_are_those_that_tex_would_cite(tmp_path, body, printed):
    database = DATABASE.replace("{tam,", "{tam, ids = {old},")
    main = project(tmp_path, body + r"\bibliography{all}", all_bib=database)
    assert lines(main)[0] == printed
    assert listed(main)[1:] == [TAM]


@pytest.mark.parametrize(
    ("preamble", "body", "has_bbl", "is_read"),
    [
        (r"\input{lost}", r"\cite{tam}", False, True),
        ("", r"\cite{tam}\input{lost}", True, True),
        ("", r"\cite{tam}\input{lost}", False, False),  # it may cite more
        ("", r"\cite{tam,okoro}\input{lost}", True, False),  # it may hold another list
    ],
)
def test_references_need_no_file_that_cannot_add_to_them(
    tmp_path, preamble, body, has_bbl, is_read
):
    files = {"main_bbl": MADE} if has_bbl else {"all_bib": DATABASE}
    main = project(tmp_path, rf"Tolls rose {body}\bibliography{{all}}", preamble, **files)
    if is_read:
        assert [item["issued"] for item in ff.parse_references(main)] == [{"date-parts": [[2004]]}]
    for parse in [ff.parse_paper] + [ff.parse_references] * (not is_read):
        with pytest.raises(ff.FarfieldError, match="includes 'lost'"):
            parse(main)


def test_a_file_that_is_missing_in_the_list_is_needed(tmp_path):
    main = project(tmp_path, "Tolls rose." + MADE.replace(r"\end", r"\input{lost}\end"))
    with pytest.raises(ff.FarfieldError, match="includes 'lost'"):
        ff.parse_references(main)
