"""The names of journals and meetings, and how a journal numbers what it prints."""

import re

from inventing import Inventor
from shelves import Record

_EVENT = re.compile(
    r"(?P<name>.{8,}?(?:\d|\)|Papers))(?:, (?P<place>[^\d]{3,50}?))?"
    r",? (?P<date>(?:[A-Z][a-z]{2,8}\.? \d\d?|\d\d? ?-)[^,]{0,20},? \d{4})"
    r"(?:, (?P<later>[^\d]{3,50}?))?(?:[,.] Proceedings.*)?"
)
_JOURNALS = {
    "science": ("chemistry", "medline", "general"),
    "mathematics": ("mathematics",),
    "humanities": ("general", "humanities", "law"),
}


def journal(by: Inventor, real: Record, field: str, abbreviated: bool) -> str:
    if by.spoken == "en" and by.chance(0.55):
        name = by.any(by.rng.choice(_JOURNALS.get(field, ("general",))))[-1 if abbreviated else 0]
    else:
        name = real.get("container-title") if by.chance(0.1 if by.spoken == "ja" else 0.6) else ""
        name = name if name and not re.search(r"\d", name) else by.stock("journal")
    lowers = by.case == "sentence" and by.spoken == "en" and by.chance(0.3)
    return name.capitalize() if lowers and "." not in name else name


def numbers(by: Inventor, year: int, with_issue: bool, most_pages: float) -> Record:
    """An article's volume, issue and pages."""
    rng, found = by.rng, {}
    if by.chance(0.55 if by.spoken in ("ru", "zh", "fr") else 0.8 if by.spoken == "ja" else 0.93):
        usual = str(int(10 ** rng.uniform(0.3, 2.7)))
        double = f"{usual}-{int(usual) + 1}"
        odd = by.chance(0.07) and by.stock("odd_volume", year=year, double=double)
        found["volume"] = odd or usual
    if with_issue if found else by.chance(0.6):
        usual = str(rng.randint(1, rng.choice((4, 4, 12, 24))))
        found["issue"] = by.stock("odd_issue") if by.chance(0.13) else usual
    if by.chance(0.88 if found else 0.3):
        found["page"] = pages(by, most_pages)
    return found


def pages(by: Inventor, most: float) -> str:
    if by.chance(0.11):
        return by.stock("article_number")
    if by.chance(0.07 if by.spoken == "en" else 0.02):
        first = by.rng.randint(1, by.rng.choice((9, 99, 1999)))
        last, article = first + by.rng.randint(1, 30), by.rng.randint(1, 160)
        return by.stock("odd_pages", a=first, b=last, c=article, letter=by.slot("letter"))
    return by.pages(most)


def meeting(by: Inventor, real: Record, year: int, brief: bool) -> Record:
    """A meeting's name, and perhaps its place and days."""
    rng = by.rng
    if by.spoken != "en" or by.chance(0.15):
        return {"container-title": by.stock("meeting", year=year)}
    name, *short = by.any("conferences")
    acronym = rng.choice((*short, by.slot("acronym"), by.any("acronyms"), by.stock("venue")))
    slots = {"a": acronym, "year": year, "yy": str(year)[2:], "name": name}
    if brief:
        acronym = rng.choice((acronym, by.stock("venue")))
        name = by.stock("brief_meeting", **slots | {"a": acronym})
        return {
            "container-title": name,
            "year-in-venue": not re.search(r"\d", name) and by.chance(0.2),
        }
    if real.get("container-title") and by.chance(0.5):
        printed = real["container-title"]
        if not (event := _EVENT.fullmatch(printed)):
            return {"container-title": printed[:150].split(",")[0]}
        found = {"issued": {"date-parts": [[int(event["date"][-4:])]]}}
        if by.chance(0.5):
            found |= {"event-place": event["place"] or event["later"], "event-date": event["date"]}
        return found | {
            "container-title": event["name"].split(",")[0] if by.chance(0.4) else event["name"]
        }
    name = by.stock(
        "full_meeting", **slots | ({} if by.chance(0.7) else {"name": by.stock("gathering")})
    )
    if by.chance(0.15):
        words = (word for word in name.split() if word not in ("of", "the", "on", "and", "for"))
        name = " ".join(by.library.abbreviations.get(word, word) for word in words)
    elif by.case == "sentence" and by.chance(0.3):
        name = name.capitalize()
    found = {"container-title": name}
    if by.chance(0.25):
        found["event-place"] = by.stock("event_place")
        found["event-date"] = by.chance(0.4) and by.stock("event_date", year=year)
    return found
