"""The sections that are lists, as JSON Resume: skills, languages, awards and the like."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from farfield.tasks.resume.cell_views import case_of, unbulleted
from farfield.tasks.resume.dates import is_range, meant_periods, read_period

Record = dict[str, Any]

SEPARATORS = " \t,;:|·•–—－-/@"
_BETWEEN_ITEMS = re.compile(r"\([^()]*\)|(\t|[;|•·▪●]|,(?!\d{3})| / )")
_CAPTIONED = re.compile(r"([^:,;()]{2,45}):\s+(?=\S)|([^:,;()\t]{2,30})\t(?=[^\t]*,[^\t]*$)")
_SET_OFF = re.compile(r"(?:^|[,(|–—\t-]\s*)$")
_LEVEL = re.compile(
    r"(?i)\b(?:native|mother tongue|fluent|bilingual|basic|beginner|elementary|intermediate"
    r"|advanced|conversational|proficient|professional|limited|good|fair|expert|[abc][12]"
    r"|muttersprache|fließend|grundkenntnisse|verhandlungssicher|langue maternelle|courant"
    r"|notions|bilingüe|bilingue|nativo|avanzado|intermedio|básico)\b"
)


def trimmed(text: str) -> str:
    """Without the signs that joined it to its neighbours."""
    return " ".join(re.sub(r"\(\W{0,9}\)|\[\W{0,9}\]", " ", text).strip(SEPARATORS).split())


def split_items(text: str) -> list[str]:
    """A list's items. What stands in brackets stays with its item."""
    cut = _BETWEEN_ITEMS.sub(lambda found: "\n" if found[1] else found[0], text)
    items = (re.sub(r"^and ", "", item.strip()) for item in cut.removesuffix(".").split("\n"))
    return [item for item in items if item]


def _is_sentence(text: str) -> bool:
    return any(item.count(" ") > 6 for item in split_items(text)) and case_of(text) == "prose"


def grouped(lines: Sequence[str]) -> Iterator[Record]:
    """Skills or interests: "Cloud: AWS, GCP" has keywords, and any other item is a name."""
    lines = list(map(unbulleted, lines))
    caption = ""
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        captioned = _CAPTIONED.match(line)
        heads_list = len(split_items(line)) == 1 and len(split_items(following)) > 2
        if captioned:
            name, items = captioned[1] or captioned[2], split_items(line[captioned.end() :])
            if caption:
                yield {"name": caption}
            yield {"name": name.strip(), "keywords": items}
        elif caption:
            yield {"name": caption, "keywords": split_items(line)}
        elif following and (line.endswith(":") or (heads_list and line.count(" ") < 3)):
            caption = line.rstrip(":")
            continue
        else:
            yield from (
                {"name": item} for item in ([line] if _is_sentence(line) else split_items(line))
            )
        caption = ""


def languages(lines: Sequence[str]) -> list[Record]:
    found: list[Record] = []
    for line in map(unbulleted, lines):
        for item in split_items(re.sub(r"(?<=[\w)]) and (?=(?:\w+ )?[A-Z])", ", ", line)):
            parts = re.split(r"\s*(?:[:(–—]| - |-(?=[A-Z])| in )\s*", item.rstrip(")"), maxsplit=1)
            if len(parts) == 1 and (level := _LEVEL.search(item)):
                before, after = item[: level.start()].strip(), item[level.end() :].strip()
                is_tongue = after[:1].isupper() and not after.lower().endswith("proficiency")
                parts = (
                    [before, item[level.start() :]]
                    if before or not is_tongue
                    else [after, level[0]]
                )
            language, fluency = [*parts, ""][:2]
            if _LEVEL.search(language) and fluency and " in " in item:
                language, fluency = fluency, language
            elif _LEVEL.search(language):
                language, fluency = "", item
            if not language and found:
                found[-1]["fluency"] = f"{found[-1]['fluency']} {fluency}".strip()
            else:
                found.append({"language": language, "fluency": fluency})
    return found


def dated_items(lines: Sequence[str], name: str, date: str = "date") -> list[Record]:
    """One record a line. A single date at either end of it, or alone below it, is its date."""
    found: list[Record] = []
    for line in map(unbulleted, lines):
        dates = [
            x
            for x in meant_periods(line)
            if _SET_OFF.search(line[max(x.start() - 3, 0) : x.start()])
        ]
        text, day = line, None
        if len(dates) == 1 and not is_range(dates[0]):
            before, after = line[: dates[0].start()], line[dates[0].end() :]
            if not (trimmed(before) and after.strip(SEPARATORS + ").")):
                text = trimmed(before.rstrip("( ") + after.lstrip(")."))
                day = read_period(dates[0][0]).end
        if not text and found and not found[-1][date]:
            found[-1][date] = day
        else:
            found.append({name: " ".join((text or line).split()), date: day})
    return found
