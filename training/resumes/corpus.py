"""Invented résumés, typeset once into a folder, read back and labelled."""

import json
import logging
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import linkedin
import stock
import templates
from alignment import MisalignedError, Piece, labelled, letters
from designs import Design
from invent import Inventor
from languages import LANGUAGES
from markup import paragraphs
from pages import Degrees, Page
from typeset import WRITERS

from farfield import Document
from farfield.formats.markdown import as_meant
from farfield.formats.opening import read_document
from farfield.tasks.resume.dates import MONTH_NUMBERS
from farfield.tasks.resume.layout import cells_in, document_of
from farfield.tasks.resume.page import cells_of

log = logging.getLogger("resumes")
_BRIEF = {"txt": 4, "md": 1, "pdf": 3, "copied": 2}
Example = tuple[Document, Document]  # for the model of wrapped lines, and for the cascade


def designed(kind: str, seed: int) -> Example | None:
    """A résumé in a random design. `kind` is a medium, "linkedin", "brief" or "degrees"."""
    dice = Inventor(f"{kind}-{seed}", "en" if kind == "copied" else None)
    medium = {"linkedin": "pdf", "brief": dice.weighted(_BRIEF)}.get(kind, kind)
    if kind == "degrees":
        medium = dice.weighted(_BRIEF)
        source, design = Degrees(dice, medium).write(), Design.draw(dice, medium)
    elif kind == "linkedin":
        source, design = linkedin.profile(dice), linkedin.design(dice)
        # The export is also copied out of a viewer, as text.
        if dice.chance(0.15):
            medium, design = "txt", replace(design, width=dice.one(80, 10_000))
    else:
        source, design = Page(dice, medium, kind == "brief").write(), Design.draw(dice, medium)
    parts = list(paragraphs(source))
    if any(p.sidebar or p.aside for p in parts):
        design = replace(design, gutter="")
    bare = not design.bullet and medium != "docx" and not (medium == "pdf" and design.hanging)
    # Without a bullet that can be read, a head that is an item looks like any other that is set in.
    pieces = [
        Piece((tuple(cell),), "headline", p.part, None)
        if cell[0][1] == "headline"
        else Piece((tuple(cell),), p.section, p.part, p.entry, kind)
        for p in parts
        for at, cell in enumerate(p.cells)
        for unseen in [medium != "md" and (bare or (p.is_head and not design.bullet))]
        for kind in ["text" if p.kind.endswith("item") and (at or unseen) else p.kind]
    ]
    data = WRITERS[medium](parts, design)
    # `farfield tag` gives the cascade text whose wrapped lines were not joined.
    as_it_stands = dice.chance({"copied": 0.8, "txt": 0.2}.get(medium, 0))
    if as_it_stands:
        cells = document_of(typed := Document(data.decode()), cells_in(typed).cells)
    else:
        cells = cells_of(as_meant(read_document(data, f"resume.{medium}")))
    return _labelled(f"{kind}-{seed}", cells, pieces, not as_it_stands)


def _labelled(name: str, cells: Document, pieces: list[Piece], join: bool = True) -> Example | None:
    try:
        lines, whole = labelled(cells, pieces, join)
    except MisalignedError as error:
        log.info("%s: %s", name, error)
        return None
    return replace(lines, id=name), replace(whole, id=name)


def in_template(template: str, count: int, work: Path) -> list[tuple[dict, Path]]:
    """People and their PDFs. What is already in the folder is not typeset again."""
    (folder := work / "typeset").mkdir(exist_ok=True)
    sources = [folder / f"{template}-{number}.json" for number in range(count)]
    new = [source for source in sources if not source.exists()]
    for source in new:
        # The themes have their headings and months in English only.
        dice = Inventor(source.stem, "en" if template.startswith("theme") else None)
        source.write_text(json.dumps(templates.person(dice)), encoding="utf-8")
    if new:
        templates.typeset(template, new, work)
    made = [(source, source.with_suffix(".pdf")) for source in sources]
    return [(json.loads(x.read_text(encoding="utf-8")), pdf) for x, pdf in made if pdf.exists()]


def typeset_by_others(resume: dict, pdf: Path) -> Example | None:
    cells = cells_of(read_document(pdf))
    return _labelled(pdf.stem, cells, list(_pieces(resume)))


def as_printed(resume: dict, pdf: Path) -> dict:
    """The truth about a PDF: without the fields and the months that its template leaves out."""
    text = letters(read_document(pdf).text)

    def has_month(date: str) -> bool:
        return any(way in text for ways in _ways(date) for way in ways)

    truth = {"basics": resume["basics"]}
    for section in ("work", "education"):
        records = truth[section] = [dict(record) for record in resume[section]]
        keys = {"location", "studyType", "area"} & {*records[0]}
        left_out = [
            k for k in keys if 2 * sum(letters(x[k]) in text for x in records) < len(records)
        ]
        with_months = 2 * sum(has_month(x["startDate"]) for x in records) > len(records)
        for record in records:
            record |= dict.fromkeys(left_out, "")
            for key in {"startDate", "endDate"} & {*record}:
                record[key] = record[key] if with_months else record[key][:4]
    return truth


def _ways(date: str) -> list[list[str]]:
    year, month = date.split("-")
    names = [name for name, number in MONTH_NUMBERS.items() if number == int(month)]
    return [[name + year for name in names], [month + year], [year + month]]


def _spellings(record: dict, language: str) -> list[str]:
    """The ways in which a template may write a record's dates."""
    first = _ways(record.get("startDate") or record["releaseDate"])
    now = [*LANGUAGES[language].now, "present", "gegenwärtig", ""]
    last = _ways(record["endDate"]) if "endDate" in record else [now] * 3
    found = {
        a + b for starts, ends in zip(first, last, strict=True) for a, b in product(starts, ends)
    }
    if "endDate" in record:
        found.add(record["startDate"][:4] + record["endDate"][:4])
    return sorted(found, key=lambda text: (-len(text), text))


def _pieces(resume: dict) -> Iterator[Piece]:
    basics, language = resume["basics"], resume["language"]
    place = ", ".join(basics["location"].values())
    sections = {
        "contact": [
            [
                ("name", basics["name"]),
                ("location", [place, basics["location"]["city"]]),
                ("", basics["email"]),
                ("", [basics["phone"], basics["phone"][2:]]),
            ]
        ],
        "headline": [[("", basics["label"])]],
        "summary": [[("", basics["summary"])]],
        "experience": [
            [("title", x["position"]), ("employer", x["name"]), ("location", x["location"])]
            + [("dates", _spellings(x, language)), ("", x["summary"])]
            + [("item", text) for text in x["highlights"]]
            for x in resume["work"]
        ],
        "education": [
            [("school", x["institution"]), ("degree", x["studyType"]), ("area", x["area"])]
            + [("location", x["location"]), ("dates", _spellings(x, language))]
            + [("item", text) for text in x["notes"]]
            for x in resume["education"]
        ],
        "projects": [
            [("name", x["name"]), ("dates", _spellings(x, language))]
            + [("item", text) for text in x["highlights"]]
            for x in resume["projects"]
        ],
        "publications": [
            [
                ("name", x["name"]),
                ("", ", ".join(x["authors"])),
                ("", x["publisher"]),
                ("dates", _spellings(x, language)),
            ]
            for x in resume["publications"]
        ],
        "accomplishments": [[("", x["title"]) for x in resume["awards"]]],
        "skills": [
            [("", text) for x in resume["skills"] for text in (x["name"], ", ".join(x["keywords"]))]
        ],
    }
    for part, (section, entries) in enumerate(sections.items()):
        if section != "headline" and any(text for entry in entries for _, text in entry):
            usual = stock.items(stock.HEADINGS[section][0]) + _THEME_HEADINGS.get(section, [])
            usual = [name for name in usual if name != "Highlights"]  # a theme's subheading
            names = [resume["headings"][section], *sorted(usual, key=len, reverse=True)]
            yield Piece(tuple(((x, ""),) for x in names), section, part, None, "heading", False)
        for number, entry in enumerate(entries):
            held = (
                None if section in ("headline", "summary", "accomplishments", "skills") else number
            )
            for field, texts in entry:
                spellings = tuple(
                    ((x, field),) for x in ([texts] if isinstance(texts, str) else texts)
                )
                needed = field in ("title", "employer", "school") or (field, part) == ("dates", 3)
                yield Piece(
                    spellings, section, part, held, "item" if field == "item" else "text", needed
                )


_THEME_HEADINGS = {
    "contact": ["Personal information"],
    "summary": ["About"],
    "experience": ["Work"],
    "publications": ["Publications"],
    "projects": ["Open Source Projects"],
}
