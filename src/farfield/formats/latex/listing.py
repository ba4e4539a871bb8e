"""The list of a paper that has only the fields of its works, as BibTeX's unsrt would set it."""

import re
from collections.abc import Mapping

from bibtexparser.middlewares import names

from farfield.formats.latex.databases import Database, values_of
from farfield.formats.latex.labels import COMMENT

_NOTES = r"(?:\s*+\[[^\[\]]{0,500}+\]){0,2}"
_KEYS = re.compile(r"\{([^{}#]{1,5000}+)\}")
# What TeX passes over is matched first. biblatex's \cites and its like take several arguments.
_CITATION = re.compile(
    r"\\begin\{(comment|verbatim|lstlisting|minted)\}(?s:.*?)(?:\\end\{\1\}|\Z)"
    r"|\\iffalse\b(?>[^\\]++|\\(?!if|else\b|fi\b))*+\\(?:else|fi)\b"
    r"|\\[a-zA-Z]{0,20}[cC]ites\b\*?\s*+(?:\([^()]{0,500}+\)){0,2}"
    rf"(?P<several>(?>{_NOTES}\{{[^{{}}#]{{1,5000}}+\}})++)"
    r"|\\[a-zA-Z]{0,20}[cC]ite(?!style)[a-zA-Z]{0,20}\*?"
    rf"{_NOTES}\s*+(?P<one>\{{[^{{}}#]{{1,5000}}+\}})"
)
_CITING_MACRO = re.compile(
    r"\\(?:def|(?:re)?newcommand\*?)\s*+\{?(\\[a-zA-Z]++)(?:(?!\\def|command)[^\0]){0,300}?"
    rf"[cC]ite[a-zA-Z]{{0,20}}\*?{_NOTES}\{{#\d"
)
_UNESCAPED = re.compile(r"(?<!\\)([%&#])")
_GENRES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis"}
_GENRES |= {"mathesis": "Master's thesis", "techreport": "Technical Report"}
_WHOLE_WORKS = ("book", "proceedings", "collection", "manual", "phdthesis", "thesis")


def list_of_cited(source: str, databases: Mapping[str, str], *, are_all: bool) -> str | None:
    """Return `thebibliography`, or None if a cited work may be in a missing or empty database.

    `databases` has the text of each .bib by its name. A broken entry matters only if it is cited.
    """
    database = Database(forgiving=True)
    for name, text in databases.items():
        database.add(text, name)
    found = [(key, entry["type"].lower(), values_of(entry)) for key, entry, _ in database.entries()]
    # biblatex also knows an entry by the keys in its `ids`.
    by_key = {
        x.strip().lower(): one for one in found for x in one[2].get("ids", "").split(",") if x
    }
    by_key |= {one[0].lower(): one for one in reversed(found)}
    keys = _cited_keys(source)
    if takes_all := "*" in keys:
        keys = [*(x for x in keys if x != "*"), *(key for key, _, _ in found), *database.faults]
    cited = {key: by_key[key.lower()][1:] for key in keys if key.lower() in by_key}
    parents = (values.get("crossref", "") for _, values in cited.values())
    for key in map(str.lower, [*keys, *parents]):
        if key in database.faults and key not in by_key:
            raise database.faults[key]
    if len(cited) < len(set(keys)) and not (are_all and cited):
        return None
    return list_of(cited) + "\\@ofcited " * (not takes_all)


def list_of(entries: Mapping[str, tuple[str, Mapping[str, str]]]) -> str:
    """Return `thebibliography` for these keys, each with its type and its fields."""
    items = (
        f"\\bibitem{_label(values)}{{{key}}} {_reference(kind, values)}\n"
        for key, (kind, values) in entries.items()
    )
    opening = "\\begin{thebibliography}{9}\\setcitestyle{numbers}\n"
    return f"{opening}{''.join(items)}\\end{{thebibliography}}"


def _cited_keys(source: str) -> list[str]:
    source = COMMENT.sub("", source).rsplit("\\end{document}", 1)[0]
    # Any argument of the author's own command for citing may hold keys.
    own_commands = {found[1] for found in _CITING_MACRO.finditer(source)}
    source = re.sub(r"\\[a-zA-Z]+", lambda x: "\\cites" if x[0] in own_commands else x[0], source)
    citations = _CITATION.finditer(source)
    arguments = (re.sub(r"\[[^\[\]]*+\]", "", x["several"] or x["one"] or "") for x in citations)
    keys = (key.strip() for own in _KEYS.findall("".join(arguments)) for key in own.split(","))
    return [key for key in keys if key]


def _label(values: Mapping[str, str]) -> str:
    r"""Return natbib's label, such as [Tam et al.(2004)], from which \citet takes the names."""
    people = " ".join((values.get("author") or values.get("editor") or "").split())
    surnames = []
    for name in names.split_multiple_persons_names(people) if people else ():
        parts = names.parse_single_name_into_parts(name, strict=False)
        surnames.append(" ".join([*parts.von, *parts.last]))
    if len(surnames) > 2 or surnames[1:] == ["others"]:
        surnames = [f"{surnames[0]} et al."]
    shown = _UNESCAPED.sub(r"\\\1", re.sub(r"[][()]", "", " and ".join(surnames)))
    year = re.search(r"\d{4}|$", values.get("year") or values.get("date", ""))
    return f"[{shown}({year[0]})]" if shown and year else ""


def _reference(kind: str, values: Mapping[str, str]) -> str:
    def field(*own: str, form: str = "{}") -> str:
        value = next((" ".join(values[name].split()) for name in own if name in values), "")
        return value and form.format(_UNESCAPED.sub(r"\\\1", value))

    def joined(*parts: str) -> str:
        return ", ".join(filter(None, parts))

    italic, authors, editors = "\\emph{{{}}}", _people(field("author")), _people(field("editor"))
    editors = editors and f"{editors}, editor{'s' if ' and ' in editors else ''}"
    if journal := field("journal", "journaltitle", form=italic):
        numbers = field("volume") + field("number", "issue", form="({})")
        place = joined(journal, numbers + field("pages", form=":{}" if numbers else "pages {}"))
    else:
        book = field("booktitle", form=italic)
        genre = _GENRES.get(field("type") or kind, field("type"))
        genre = f"{genre} {field('number')}".strip()
        place = joined(
            book and "In " + joined(editors if authors else "", book),
            *(field("volume", form="volume {}"), field("series"), genre),
            *(field("edition", form="{} edition"), field("pages", form="pages {}")),
            field("publisher", "school", "institution", "organization", "howpublished"),
            field("address", "location"),
        )
    title = field("title") + field("subtitle", form=": {}")
    is_preprint = "arxiv" in field("archiveprefix", "eprinttype").lower()
    parts = (
        authors or editors,
        italic.format(title) if title and kind in _WHOLE_WORKS else title,
        joined(place, field("year") or field("date")[:4]),
        field("note"),
        field("eprint", form="arXiv:{}") * is_preprint,
        field("doi", form="\\doi{{{}}}"),
        field("url", form="\\url{{{}}}"),
    )
    return " ".join(f"{{{part}}}\\@stop\\ " for part in parts if part)


def _people(tex: str) -> str:
    """Return "Tam, Rui and Lee, Ann and others" as "Rui Tam, Ann Lee, et al."."""
    people = []
    for name in names.split_multiple_persons_names(tex) if tex else ():
        parts = names.parse_single_name_into_parts(name, strict=False)
        people.append(" ".join([*parts.first, *parts.von, *parts.last, *parts.jr]))
    if people[-1:] == ["others"]:
        return ", ".join([*people[:-1], "et al."])
    if len(people) > 2:
        return f"{', '.join(people[:-1])}, and {people[-1]}"
    return " and ".join(people)
