"""Works to be cited, each put together from the parts of several real records."""

import random
import re
from dataclasses import dataclass

from farfield.tasks.references.notes.vocabulary import kind as kind_of

from .stock import Stock

# The name of each kind's template, its CSL type, and how often it is cited.
KINDS = {
    "book": ("book", 36),
    "edited": ("book", 5),
    "chapter": ("chapter", 16),
    "article": ("article-journal", 28),
    "thesis": ("thesis", 2),
    "report": ("report", 7),
    "news": ("article-newspaper", 4),
    "web": ("webpage", 5),
}
_SMALL_WORDS = re.compile("an?|and|as|at|but|by|for|from|in|into|of|on|or|the|to|with")
_CHANCES = {"translator": 0.05, "series": 0.05, "edition": 0.16, "volume": 0.05, "volumes": 0.02}


@dataclass(eq=False)
class Work:
    """A person is {"family", "given"}, an organisation {"literal"}. `values` are by variable."""

    kind: str
    authors: list[dict]
    editors: list[dict]
    translators: list[dict]
    values: dict[str, str]


def invent_work(stock: Stock, rng: random.Random, language: str, law: bool) -> Work:
    def draw(kind: str) -> str:
        return stock.draw(rng, language, kind)

    def people(*counts: int) -> list[dict]:
        return [person(stock, rng, language) for _ in range(rng.choice(counts))]

    [kind] = rng.choices(list(KINDS), [weight for _, weight in KINDS.values()])
    year = rng.randint(*rng.choice([(1750, 1950), (1950, 2000), (1985, 2025), (2000, 2025)]))
    first = rng.randint(1, rng.choice([99, 500, 1900]))
    values = {
        "title": title(stock, rng, language),
        "year": str(year),
        "day": str(rng.randint(1, 28)),
        "month_number": str(rng.randint(1, 12)),
        "place": draw("place"),
        "publisher": draw("publisher"),
        "institution": draw("institution"),
    }
    if rng.random() < 0.15 and language not in ("ru", "zh", "ja"):
        values["place"] += rng.choice(["/", "-", " – ", ", "]) + draw("place")
    elif language == "ru":
        values["place"] = rng.choice(["М.", "М.", "СПб.", "Л.", "М.; Л.", values["place"]])
    authors, editors, translators = people(1, 1, 1, 1, 1, 2, 2, 3, 4), [], []
    if kind in ("book", "edited"):
        optional = {
            "series": draw("series"),
            "edition": str(rng.randint(2, 12)),
            "volume": str(rng.randint(1, 6)),
            "volumes": str(rng.randint(2, 6)),
        }
        values |= {key: value for key, value in optional.items() if rng.random() < _CHANCES[key]}
        translators = people(1) if rng.random() < _CHANCES["translator"] else []
    if kind == "edited":
        authors, editors = [], authors
    if kind in ("chapter", "article") and rng.random() < 0.88:
        values["first"] = str(first)
        values["pages"] = f"{first}{rng.choice(['-', '–', '–', ' - '])}{first + rng.randint(1, 40)}"
    if kind == "chapter":
        editors = people(1, 1, 2, 2, 3)
        values["booktitle"] = title(stock, rng, language)
        if law and language == "de":
            values["edition"] = str(rng.randint(2, 30))
    if kind == "article":
        values["journal"] = draw("journal")
        values["law_journal"] = stock.draw(rng, "en", "law_journal")
        values["siglum"] = stock.draw(rng, "en", "siglum")
        values["volume"] = str(rng.randint(1, 130))
        if rng.random() < 0.65:
            values["issue"] = str(rng.randint(1, 12))
    if kind == "news":
        values["journal"] = draw("newspaper")
        values["issue"] = str(rng.randint(1, 300))
    if kind in ("report", "web"):
        if rng.random() < 0.7:
            authors = [{"literal": draw(rng.choice(["body", "body", "acronym"]))}]
        if kind == "report" and rng.random() < 0.5:
            values["number"] = rng.choice([str(first), f"{rng.randint(1, 40)}/{year}"])
        if rng.random() < 0.6:
            values["site"] = draw(rng.choice(["newspaper", "body"]))
    if kind in ("news", "web") and rng.random() < 0.25:
        authors = []
    if rng.random() < {"web": 1, "report": 0.35, "news": 0.35, "article": 0.07}.get(kind, 0):
        doi = kind == "article" and rng.random() < 0.7
        values["url"] = f"https://doi.org/{draw('doi')}" if doi else address(stock, rng)
    return Work(kind, authors, editors, translators, values)


def person(stock: Stock, rng: random.Random, language: str) -> dict:
    found = stock.draw(rng, language, "person")
    if language in ("zh", "ja"):
        return {"family": found.get("literal") or found["family"] + found.get("given", "")}
    if language != "ru" and rng.random() < 0.35:
        found = {part: stock.draw(rng, "en", part) for part in ("family", "given")}
    if language == "en" and " " not in found["given"] and rng.random() < 0.15:
        found = {**found, "given": f"{found['given']} {rng.choice('ABCDEFGHJLMPRSTW')}."}
    return found


def title(stock: Stock, rng: random.Random, language: str) -> str:
    """A real title, two of them joined, or words from the news: records cover few subjects."""
    text = stock.draw(rng, language, "title")
    if rng.random() < (0.35 if language == "en" else 0.15):
        text = topic(stock, rng, language, "sentence")
        while "prose" in map(kind_of, text.split()) and rng.random() < 0.85:
            text = topic(stock, rng, language, "sentence")
        text = text[0].upper() + text[1:] + "?" * (rng.random() < 0.05)
    if len(text) < 50 and ":" not in text and rng.random() < 0.35 and language not in ("zh", "ja"):
        more = topic(stock, rng, language, "title")
        sign = "" if text.endswith("?") else {"en": ":", "fr": " :"}.get(language, ".")
        text = f"{text}{sign} {more[0].upper()}{more[1:]}"
    if rng.random() < 0.15:
        text = re.sub(" (?:and|und) ", " & ", text)
    if language == "en" and rng.random() < 0.06:
        year = rng.randint(1400, 1950)
        text += f", {year}–{year + rng.randint(5, 70)}"
    return text


def topic(stock: Stock, rng: random.Random, language: str, kind: str) -> str:
    """A few consecutive words of a title or sentence."""
    while True:
        text = stock.draw(rng, language, kind)
        if language in ("zh", "ja"):
            return re.sub(r"\W", "", text)[: rng.randint(2, 9)] or text
        words = rng.choice(re.split(r"[^\w '’-]", text)).split()
        start = rng.randrange(len(words) // 2 + 1)
        words = words[start : start + rng.randint(2, 8)]
        while words and len(words[-1]) < 4:
            words.pop()
        if words:
            return " ".join(words)


def address(stock: Stock, rng: random.Random) -> str:
    if rng.random() < 0.5:
        return stock.draw(rng, "en", "url")
    host, path = (
        re.findall("[a-z]+", stock.draw(rng, "en", kind).lower()) for kind in ("body", "title")
    )
    opening = rng.choice(["https://www.", "http://www.", "https://", "www."])
    domain = rng.choice(["org", "com", "de", "gov.uk", "fr", "eu"])
    ending = rng.choice(["", "/", ".pdf", ".html", f"-{rng.randint(1, 99999)}"])
    return f"{opening}{''.join(host[:2])}.{domain}/{'-'.join(path[:6])}{ending}"


def title_case(text: str) -> str:
    words = text.split(" ")
    return " ".join(
        word if _SMALL_WORDS.fullmatch(word) and before[-1:] != ":" else word[:1].upper() + word[1:]
        for before, word in zip([":", *words], words, strict=False)
    )
