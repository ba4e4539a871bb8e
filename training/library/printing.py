"""Works printed by many writers in many styles, and read back by the bundled parser."""

import random
import re
from collections.abc import Iterator

from citing import Writer
from house_styles import Style
from records import Author
from shelves import LANGUAGES, Library, Record
from works import Family

import farfield as ff

_TRADITIONS = {"pt": ("abnt", ""), "ru": ("gost",), "zh": ("gb", "chinese")}
_FAMILIES, _WRITERS = 12, 5
_ALSO_A_REPORT = {"paper-conference": 0.3, "chapter": 0.25, "article-journal": 0.1, "thesis": 0.3}
_BREAKS = ("-", "- ", " ", *[""] * 40)
# What a program that cuts references out of papers does to them.
_CUTTING = (
    lambda text, rng: text[: int(len(text) * rng.uniform(0.6, 0.95))],
    lambda text, rng: f"{text} {rng.randint(2, 60)}",
    lambda text, rng: f"{text} Also available as Technical Report {rng.randint(80, 99)}-12.",
    lambda text, rng: f"[{text[:3]}{rng.randint(70, 99)}] {text}",
    lambda text, rng: re.sub(r"[.,:\"“”]", "", text),
    lambda text, rng: re.sub(r"\.(?= )", ",", text),
    lambda text, rng: re.sub(r"(?<=[a-z]{3})(?=[a-z]{3})", lambda _: rng.choice(_BREAKS), text),
    lambda text, rng: re.sub(r"(?<=[.,:]) ", "", text),
    lambda text, rng: text.lower(),
    lambda text, rng: text.upper(),
)


def printed(library: Library, circle: int) -> Iterator[tuple[int, int, Record | str]]:
    """Yield the work, the writer and the citation, as a string or as a record, of one circle."""
    rng = random.Random(f"circle {circle}")
    language = rng.choices(list(LANGUAGES), [w + 70 * (w > 40) for w in LANGUAGES.values()])[0]
    family = Family(Author(library, rng, language), rng)
    works = [work for _ in range(_FAMILIES) for work in family.works()]
    others = [family.fresh(work["type"]) for work in works]
    versions = {
        place: family.version(work)
        for place, work in enumerate(works)
        if rng.random() < _ALSO_A_REPORT.get(work["type"], 0)
    }
    for number in range(_WRITERS):
        writer, styles, picks = Writer(rng), {}, {}
        tradition = rng.choice(_TRADITIONS.get(language, ("",) * 6 + ("terse",)))
        # One writer in six keeps a library, whose records need no parser.
        keeps_records, cuts = rng.random() < 1 / 6, rng.choice((0, 0, 0.05, 0.3))
        for place in rng.sample(range(len(works)), len(works) * 3 // 5):
            work = works[place]
            if place in versions and rng.random() < 0.4:
                work = versions[place]
            record = writer.cited(work, others[place])
            if keeps_records:
                yield place, number, _item(record)
                continue
            spoken = record["language"] if record["language"] == language else "en"
            if spoken not in styles:
                own = tradition * (spoken == language or tradition != "chinese")
                styles[spoken] = Style(rng, own, spoken, picks)
            record["any-place"] = record.get("publisher-place")
            pieces = styles[spoken].reference(record, {}, place + 1).pieces
            text = " ".join("".join(piece.text for piece in pieces).split())
            yield place, number, rng.choice(_CUTTING)(text, rng) if rng.random() < cuts else text


def _item(record: Record) -> Record:
    if "arxiv" in record:
        record = record | {"archive": "arXiv", "number": record["arxiv"]}
    return {name: value for name, value in record.items() if value}


def citations(library: Library, circle: int) -> list[tuple[str, Record]]:
    """Return the work and the item of each citation. A writer's strings are parsed as one list."""
    found, lists = [], {}
    for place, writer, cited in printed(library, circle):
        if isinstance(cited, str):
            lists.setdefault(writer, []).append((f"{circle}/{place}", cited))
        else:
            found.append((f"{circle}/{place}", cited))
    for entries in lists.values():
        works, strings = zip(*entries, strict=True)
        found += zip(works, ff.parse_references(strings), strict=True)
    return found
