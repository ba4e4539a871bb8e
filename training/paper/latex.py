"""A paper as LaTeX, in one of the classes of classes.toml, and as the PDF that pdfTeX makes."""

import random
import re
import subprocess
import tempfile
import tomllib
import unicodedata
from collections.abc import Iterator
from itertools import pairwise, takewhile
from pathlib import Path

from farfield.tasks.paper import lines

from .articles import CITATION, Article, Block, bare
from .bodies import REFERENCE, Body, one_of
from .fronts import Front
from .stock import Stock

CLASSES = tomllib.loads((Path(__file__).parent / "classes.toml").read_text("utf-8"))

_BABEL = {"en": "", "de": "ngerman", "fr": "french", "es": "spanish", "pt": "portuguese"}
_FONTS = ("", "", "lmodern", "mathptmx", "mathpazo", "charter")
_GREEK = dict(
    zip(
        "αβγδλμσθ",
        ["alpha", "beta", "gamma", "delta", "lambda", "mu", "sigma", "theta"],
        strict=True,
    )
)
_SIGNS = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{letter: rf"\ensuremath{{\{name}}}" for letter, name in _GREEK.items()},
    **{
        "\x01": r"\textsuperscript{",
        "\x03": r"\textsubscript{",
        "\x05": r"\textit{",
        "\x0e": r"\textbf{",
    },
    **dict.fromkeys("\x02\x04\x06\x0f", "}"),
    **{
        "–": "--",
        "—": "---",
        "−": "-",
        "“": "``",
        "”": "''",
        "’": "'",
        "‘": "`",
        "•": r"\textbullet{}",
    },
    **{
        "≤": r"\ensuremath{\le}",
        "≈": r"\ensuremath{\approx}",
        "∑": r"\ensuremath{\sum}",
        "[": "{[}",
        "]": "{]}",
    },
    **dict.fromkeys('\\^~\n\t"', " "),
}


def escaped(text: str) -> str:
    def spelt(sign: str) -> str:
        if sign in _SIGNS or sign < "\u0100":
            return _SIGNS.get(sign, sign if sign.isprintable() else " ")
        return (
            unicodedata.normalize("NFKD", sign)
            .encode("ascii", "ignore")
            .decode()
            .strip("\\{}%$&#_^~")
        )

    return "".join(map(spelt, CITATION.sub(r"\2", text)))


def source_of(rng: random.Random, stock: Stock, name: str) -> tuple[str, Article]:
    own = CLASSES[name]
    language = rng.choice(list(_BABEL)) if name in ("article", "thanks", "scrreprt") else "en"
    body = Body(rng, stock, language)
    front = Front(body, "marks")
    article = front.article
    del article.people[own.get("most", 8) :]
    for person in article.people:
        del person.affiliations[
            1 if "<first>" in own["author"] + own["front"] or "<stacked>" in own["author"] else 9 :
        ]
    used = sorted({number for person in article.people for number in person.affiliations})
    article.affiliations = [article.affiliations[number] for number in used]
    for person in article.people:
        person.affiliations = list(map(used.index, person.affiliations))
    front.contact = article.people[0]
    abstract = Block(lines.ABSTRACT, " ".join(x.text for x in front.abstract()))
    text = [*body.blocks(), *body.end_matter()]
    article.references = body.citer.entries()
    appendix = list(body.appendix()) * (rng.random() < 0.25)
    article.blocks = [
        Block(lines.TITLE, article.title),
        *(Block(lines.AFFILIATION, place) for place in article.affiliations),
        abstract,
        Block(lines.KEYWORDS, ", ".join(article.keywords)),
        *text,
        *(Block(REFERENCE, entry) for entry in article.references),
        *appendix,
    ]
    packages = [
        _FONTS[rng.randrange(6)] * (own.get("class", name) in ("article", "scrartcl", "report")),
        "amsmath",
    ]
    preamble = r"\pdfoutput=1\PassOptionsToPackage{expansion=false}{microtype}"
    preamble += rf"\documentclass[{one_of(rng, own['options'])}]{{{own.get('class', name)}}}"
    preamble += r"\usepackage[T1]{fontenc}"
    preamble += "".join(
        rf"\usepackage{{{x}}}"
        for x in packages
        if x and not (x == "amsmath" and name == "aastex631")
    )
    preamble += rf"\usepackage[{_BABEL[language]}]{{babel}}" * (language != "en")
    parts = [preamble, _front(own, front, abstract.text), *_text(text, own.get("chapters", False))]
    parts += [
        _list(article.references, body.citer.style, body.words),
        *_text(appendix, own.get("chapters", False)),
    ]
    return "\n\n".join([*parts, r"\end{document}"]), article


def _front(own: dict, front: Front, abstract: str) -> str:
    article = front.article

    def filled(form: str, **values: str) -> str:
        return re.sub("<(\\w+)>", lambda found: values.get(found[1], found[0]), form)

    places, people = list(map(escaped, article.affiliations)), article.people
    authors = (
        filled(
            own["author"],
            name=escaped(f"{x.given} {x.family}"),
            email=escaped(x.email),
            first=places[x.affiliations[0]],
            stacked=places[x.affiliations[0]].replace(", ", r",\\ "),
            marks=",".join(str(number + 1) for number in x.affiliations),
            places="".join(filled(own.get("own", ""), place=places[n]) for n in x.affiliations),
        )
        for x in people
    )
    names = [
        escaped(" and ".join(f"{x.given[0]}. {x.family}" for x in people if n in x.affiliations))
        for n in range(len(places))
    ]
    each = (
        filled(own.get("place", ""), place=x, number=str(n + 1), names=names[n])
        for n, x in enumerate(places)
    )
    values = {
        key: escaped(front.filled(f"{{{key}}}"))
        for key in ("title", "date", "earlier", "doi", "journal", "email", "family")
    }
    return filled(
        own["front"],
        **values,
        short=escaped(" ".join(article.title.split()[:4])),
        authors=own.get("parting", "").join(authors),
        affiliations=own.get("between", "").join(each),
        abstract=escaped(abstract),
        keywords=escaped(", ".join(article.keywords)),
        first=places[0],
    )


def _text(text: list[Block], chapters: bool) -> Iterator[str]:
    commands = ["chapter", "section", "subsection", "subsubsection", "paragraph"][not chapters :]
    for at, (block, following) in enumerate(pairwise([*text, Block("", "")])):
        own = escaped(block.text)
        if block.zone == lines.HEADING:
            level, numbered = (
                (int(block.role) - 1, block.area == "flow")
                if block.role.isdecimal()
                else (0, False)
            )
            yield rf"\{commands[level]}{'*' * (not numbered)}{{{own}}}"
        elif block.zone == lines.PARAGRAPH:
            for note in takewhile(lambda x: x.zone == lines.FOOTNOTE, text[at + 1 :]):
                first, _, rest = own.rpartition(rf"\textsuperscript{{{note.role}}}")
                own = rf"{first}\footnote{{{escaped(note.text)}}}{rest}"
            if block.role in ("item", "quotation"):
                own = rf"\begin{{quote}}{own}\end{{quote}}"
            yield r"\noindent " * (block.role == "unindented") + own
        elif block.role == "listing":
            yield "\\begin{verbatim}\n" + bare(block.text) + "\n\\end{verbatim}"
        elif block.zone == lines.FORMULA:
            rows = [
                re.sub("[\x02\x04]", "}", re.sub("[\x05\x06]", "", x))
                for x in block.text.split("\n")
            ]
            rows = [
                "".join({"\x01": "^{", "\x03": "_{", "}": "}"}.get(x) or escaped(x) for x in row)
                if "\x05" in block.text
                else escaped(bare(row))
                for row in rows
            ]
            fraction = rf" + \frac{{{rows[0]}}}{{{rows[2]}}}" if len(rows) == 3 else ""
            main = rows[len(rows) // 2].rstrip(".,")
            yield rf"\begin{{equation}}{main}{fraction}\end{{equation}}"
        elif block.zone == lines.CAPTION and block.role == "figure":
            yield _float("figure", rf"\centering\rule{{5cm}}{{2.5cm}}\caption{{{own}}}")
        elif block.zone == lines.CAPTION:
            rows = [
                [escaped(bare(x)[:22]) for x in row.split("\t")[:4]]
                for row in following.text.split("\n")
            ]
            cells = r"\\ ".join(" & ".join(row).replace("*", "") for row in rows)
            following.text = "\n".join(
                "\t".join(bare(x)[:22] for x in row.split("\t")[:4])
                for row in following.text.split("\n")
            )
            yield _float(
                "table",
                rf"\caption{{{own}}}\centering\footnotesize"
                rf"\begin{{tabular}}{{llll}}\hline {cells}\\\hline\end{{tabular}}",
            )


def _float(name: str, content: str) -> str:
    return f"\\begin{{{name}}}\n{content}\n\\end{{{name}}}"


def _list(entries: list[str], style: str, words: dict[str, str]) -> str:
    if not entries:
        return ""
    if style == "year":
        items = (rf"\noindent\hangindent=1em {escaped(entry)}" for entry in entries)
        return (
            rf"\section*{{{words['references'].partition('|')[0]}}}{{\small "
            + "\n\n".join(items)
            + r"\par}"
        )
    each = (entry.partition(" ") for entry in entries)
    items = (
        rf"\bibitem{label * (style == 'key')}{{w{n}}} {escaped(text)}"
        for n, (label, _, text) in enumerate(each)
    )
    return r"\begin{thebibliography}{99}" + "\n".join(items) + r"\end{thebibliography}"


def typeset(source: str) -> bytes | None:
    """Return the PDF, unless pdfTeX makes none."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "paper.tex").write_text(source, "utf-8")
        try:
            command = ["pdflatex", "-interaction=batchmode", "-no-shell-escape", "paper.tex"]
            subprocess.run(command, cwd=folder, capture_output=True, timeout=120, check=False)
        except subprocess.TimeoutExpired:
            return None
        made = Path(folder, "paper.pdf")
        return made.read_bytes() if made.exists() else None
