"""Lists set by XeLaTeX in BibTeX and biblatex styles, and read back from the PDF."""

import calendar
import logging
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from records import Author
from shelves import Library, Record
from typeset import as_printed, labelled, lists_of

import farfield as ff
from farfield.formats.pdf import read_pdf
from farfield.layout.measures import lines_of


class Style(NamedTuple):
    name: str
    language: str = "en"
    packages: str = ""  # for a BibTeX style
    options: str | None = None  # for a biblatex style


_NATBIB = r"\usepackage[numbers]{natbib}"
STYLES = (
    *(Style(name) for name in ["plain", "abbrv", "alpha", "apalike", "ieeetr", "siam", "acm"]),
    *(
        Style(name)
        for name in ["IEEEtran", "IEEEtran", "splncs04", "splncs04", "amsplain", "amsalpha"]
    ),
    *(
        Style(name, packages=_NATBIB)
        for name in ["plainnat", "plainnat", "abbrvnat", "agsm", "chicago"]
    ),
    *(Style(name, packages=_NATBIB) for name in ["elsarticle-num", "elsarticle-harv", "vancouver"]),
    *(Style(name, packages=_NATBIB) for name in ["apsrev4-2", "aipnum4-2", "naturemag"]),
    *(Style(name, packages=_NATBIB) for name in ["ACM-Reference-Format"] * 2),
    *(Style(n, packages=_NATBIB + r"\usepackage{mciteplus}") for n in ("achemso", "rsc", "angew")),
    *(Style(name, "ru", _NATBIB) for name in ("ugost2008", "ugost2008l", "ugost2003")),
    *(Style(f"gbt7714-{name}", "zh", _NATBIB) for name in ("numerical", "author-year")),
    *(Style(name, "pt", r"\usepackage[alf]{abntex2cite}") for name in ["abntex2-alf"] * 2),
    Style("dinat", "de", _NATBIB),
    Style("plain-fr", "fr"),
    *(Style(name, packages=_NATBIB) for name in ("unsrtnat", "aasjournal", "mnras", "plainnat")),
    *(Style(name) for name in ("unsrt", "plainurl", "abbrv", "IEEEtran")),
    *(Style("authoryear", language, options="") for language in ("en", "de", "es", "it")),
    *(Style("numeric", language, options="giveninits") for language in ("en", "pt")),
    Style("authortitle", "de", options=""),
    *(Style(name, options="") for name in ("apa", "ieee", "oscola", "mla", "phys", "unified")),
    *(Style(name, options="") for name in ("chem-acs", "oxyear", "windycity")),
    Style("chicago-notes", options=""),
    Style("abnt", "pt", options=""),
    Style("gost-numeric", "ru", options=""),
    Style("gb7714-2015", "zh", options=""),
    Style("iso-authoryear", "es", options=""),
    Style("philosophy-verbose", "it", options=""),
)
_BABEL = {
    "en": "american", "de": "ngerman", "fr": "french", "es": "spanish", "pt": "brazilian",
    "it": "italian", "ru": "russian", "zh": "english",
}  # fmt: skip
_ENTRY_TYPES = {
    "article-journal": "article", "article-newspaper": "article", "book": "book",
    "paper-conference": "inproceedings", "chapter": "incollection", "thesis": "phdthesis",
    "report": "techreport", "manuscript": "unpublished",
}  # fmt: skip
_FIELDS = {
    "volume": "volume", "issue": "number", "number": "number", "collection-number": "number",
    "collection-title": "series", "publisher-place": "address", "edition": "edition",
    "ISBN": "isbn", "note": "note", "number-of-pages": "pagetotal",
}  # fmt: skip
# Each reference has a line of its own on a very wide page, after its key.
_PREAMBLE = r"""\documentclass{article}
\usepackage[paperwidth=250cm,paperheight=60cm,margin=3cm]{geometry}
\usepackage{fontspec}
\setmainfont{CMU Serif}[Ligatures={TeX,NoCommon}]
\let\scshape\upshape\let\sc\upshape % This font's small capitals cannot be read back.
\usepackage{url}\urlstyle{same}\pagestyle{empty}\frenchspacing
"""
_IDEOGRAPHS = r"""\newfontfamily\ideographs{Droid Sans Fallback}\XeTeXinterchartokenstate=1
\newXeTeXintercharclass\han
\def\classify#1#2{\count255=#1\loop\XeTeXcharclass\count255=\han
  \ifnum\count255<#2\advance\count255 1\repeat}
\classify{"3000}{"9FFF}\classify{"FF00}{"FFEF}
\XeTeXinterchartoks0\han={\begingroup\ideographs}\XeTeXinterchartoks4095\han={\begingroup\ideographs}
\XeTeXinterchartoks\han0={\endgroup}\XeTeXinterchartoks\han4095={\endgroup}
"""
_KEYED = re.compile(r"KEY(r\d+)KEY\s*")
_RECORDS = {"bibtex": 170, "biblatex": 110}


def _escaped(text: str) -> str:
    return re.sub("([&%#_$])", r"\\\1", text)


def _entry(record: Record, style: Style, rng: random.Random) -> str:
    item, modern = as_printed(record, rng), style.options is not None
    kind = _ENTRY_TYPES.get(item["type"], "online" if modern and "URL" in item else "misc")
    fields = {
        name: _escaped(item[variable]) for variable, name in _FIELDS.items() if variable in item
    }
    fields["title"] = _escaped(item["title"])
    for role in {"author", "editor", "translator"} & item.keys():
        fields[role] = " and ".join(
            f"{{{_escaped(n['literal'])}}}"
            if "literal" in n
            else ", ".join(n[part] for part in ("family", "suffix", "given") if part in n)
            for n in item[role]
        )
    if "issued" in item:
        year, *month = item["issued"]["date-parts"][0]
        fields["year"] = str(year)
        if month and modern:
            fields["month"] = str(month[0])
        elif month:
            fields["month"] = calendar.month_name[month[0]]
    container = {"article": "journal", "misc": "howpublished"}.get(kind, "booktitle")
    publisher = {"phdthesis": "school", "techreport": "institution"}.get(kind, "publisher")
    genre = "type" if kind in ("phdthesis", "techreport") else "note"
    for variable, name in (
        ("container-title", container),
        ("publisher", publisher),
        ("genre", genre),
    ):
        if variable in item:
            fields[name] = _escaped(item[variable])
    if "page" in item:
        fields["pages"] = item["page"].replace("-", "--")
    fields |= {
        name.lower(): item[name]
        for name in ("URL", "DOI")
        if re.fullmatch("[^%#_&~]+", item.get(name, ""))
    }
    if "url" in fields and kind == "misc" and "howpublished" not in fields:
        fields["howpublished"] = rf"\url{{{fields.pop('url')}}}"
    if modern and "accessed" in item:
        fields["urldate"] = "{}-{:02}-{:02}".format(*item["accessed"]["date-parts"][0])
    if style.language == "ru":
        fields["langid" if modern else "language"] = _BABEL[record["language"]]
    body = ",\n".join(f"{name} = {{{value}}}" for name, value in sorted(fields.items()))
    return f"@{kind}{{{record['id']},\n{body}\n}}\n"


def _typeset(style: Style, entries: str, folder: Path) -> bytes:
    def run(*command: str) -> None:
        subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)

    latex = ("xelatex", "-interaction=batchmode", "list.tex")
    (folder / "works.bib").write_text(entries, encoding="utf-8")
    source = _PREAMBLE + _IDEOGRAPHS * (style.language == "zh")
    source += rf"\usepackage[english,{_BABEL[style.language]}]{{babel}}" + "\n"
    if style.options is None:
        aux = rf"\citation{{*}}\bibstyle{{{style.name}}}\bibdata{{works}}".replace("}\\", "}\n\\")
        (folder / "list.aux").write_text(aux + "\n")
        run("bibtex", "list")
        made = (folder / "list.bbl").read_text(encoding="utf-8", errors="ignore")
        # The key comes last among an item's arguments, some of which run over lines.
        keyed = re.sub(r"\{(r\d+)\}%?", r"{\1}KEY\1KEY ", made)
        (folder / "list.aux").unlink()
        source += rf"{style.packages}\begin{{document}}\raggedright" + f"\n{keyed}\n"
    else:
        source += (
            rf"\usepackage{{csquotes}}\usepackage[style={style.name},{style.options}]{{biblatex}}"
        )
        source += r"\addbibresource{works.bib}\AtEveryBibitem{KEY\thefield{entrykey}KEY }"
        source += r"\begin{document}\nocite{*}\raggedright\printbibliography"
    (folder / "list.tex").write_text(source + r"\end{document}", encoding="utf-8")
    if style.options is not None:
        run(*latex[:2], "-no-pdf", latex[2])
        run("biber", "list")
    run(*latex)
    return (folder / "list.pdf").read_bytes()


def tex_lists(library: Library) -> Iterator[ff.Document]:
    for number, style in enumerate(STYLES):
        rng, records = random.Random(f"tex {number}"), {}
        while len(records) < _RECORDS["bibtex" if style.options is None else "biblatex"]:
            field = rng.choice(("", "", "computing", "computing", "science"))
            for record in Author(library, rng, style.language, field).records(10):
                key = f"r{len(records)}"
                records[key] = record | {"id": key}
        entries = "".join(_entry(record, style, rng) for record in records.values())
        with tempfile.TemporaryDirectory() as folder:
            try:
                printed = read_pdf(_typeset(style, entries, Path(folder)), style.name)
            except (OSError, ff.FarfieldError) as error:
                logging.warning(f"{style.name} gave no list: {error}")
                continue
        references = []
        for start, end in lines_of(printed).places():
            if key := _KEYED.search(printed.text[start:end]):
                italics = list(printed.layout.ranges("italic", start + key.end(), end))
                text = printed.text[start + key.end() : end].replace("\t", " ")
                references.append(labelled(records[key[1]], text, italics))
        logging.info(f"{style.name}: {sum(map(bool, references))} of {len(records)} references")
        yield from lists_of(references, f"tex/{style.name}/{style.language}", rng)
