"""The list of a paper with a .bib and no .bbl: the cited entries, as BibTeX's unsrt sets them."""

import re
from collections.abc import Mapping

from bibtexparser.middlewares import names

from farfield.formats.latex.databases import entries_in, values_of
from farfield.formats.latex.labels import COMMENT

_CITATION = re.compile(
    r"\\[a-zA-Z]{0,20}[cC]ite(?!style)[a-zA-Z]{0,20}\*?(?:\s*+\[[^\[\]]{0,500}+\]){0,2}"
    r"\s*+\{([^{}#]{1,5000}+)\}"
)
_UNESCAPED = re.compile(r"(?<!\\)([%&#])")
_GENRES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis"}
_GENRES["techreport"] = "Technical Report"
_WHOLE_WORKS = ("book", "proceedings", "collection", "manual", "phdthesis", "thesis")


def list_of_cited(source: str, databases: Mapping[str, str], *, are_all: bool) -> str | None:
    """Return `thebibliography`, or None if a cited work may be in a missing or empty database.

    `databases` has the text of each .bib by its name.
    """
    found = [each for name, text in databases.items() for each in entries_in(text, name)[0]]
    entries = {key.lower(): entry for key, entry, _ in reversed(found)}
    keys = [x.strip() for own in _CITATION.findall(COMMENT.sub("", source)) for x in own.split(",")]
    if "*" in keys:
        keys = [*(key for key in keys if key != "*"), *(each.key for each in found)]
    if not (are_all and found) and any(key.lower() not in entries for key in keys):
        return None
    items = (
        f"\\bibitem{_label(values)}{{{key}}} {_reference(entry['type'].lower(), values)}\n"
        for key in dict.fromkeys(keys)
        if (entry := entries.get(key.lower()))
        for values in [values_of(entry)]
    )
    opening = "\\begin{thebibliography}{9}\\setcitestyle{numbers}\n"
    return f"{opening}{''.join(items)}\\end{{thebibliography}}"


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
        genre = f"{field('type') or _GENRES.get(kind, '')} {field('number')}".strip()
        place = joined(
            book and "In " + joined(editors if authors else "", book),
            *(field("volume", form="volume {}"), field("series"), genre),
            *(field("edition", form="{} edition"), field("pages", form="pages {}")),
            field("publisher", "school", "institution", "organization", "howpublished"),
            field("address", "location"),
        )
    is_preprint = "arxiv" in field("archiveprefix", "eprinttype").lower()
    parts = (
        authors or editors,
        field("title", form=italic if kind in _WHOLE_WORKS else "{}"),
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
