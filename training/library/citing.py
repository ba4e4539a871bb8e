"""A work as one writer cites it: some fields left out, the venue cut short, and slips."""

import random
import re
import string

from shelves import Record

_SMALL_WORDS = frozenset(["of", "the", "and", "on", "for", "in", "für", "und", "de", "la", "der"])
_OMITTED = {
    **{"DOI": 0.6, "URL": 0.4, "accessed": 0.5, "ISBN": 0.7, "issue": 0.4, "page": 0.2},
    **{"volume": 0.1, "publisher": 0.2, "publisher-place": 0.45, "collection-title": 0.6},
    **{"number": 0.2, "genre": 0.2, "edition": 0.15, "note": 0.8, "translator": 0.5},
    **{"event-place": 0.6, "event-date": 0.6, "issued": 0.05, "container-title": 0.03},
}


class Writer:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.careless = rng.choice((0.2, 0.5, 1, 1, 2, 3))
        self.abbreviates = rng.choice((0.05, 0.3, 0.9))
        # Physicists and chemists cite articles without their titles.
        self.omits_titles = rng.random() < 0.1
        self.loses_dashes = rng.random() < 0.08

    def _slips(self, chance: float) -> bool:
        return self.rng.random() < chance * self.careless

    def cited(self, work: Record, other: Record) -> Record:
        """`other` is any record of the same type, from which to take what a writer adds."""
        rng = self.rng
        record = {k: v for k, v in work.items() if rng.random() >= _OMITTED.get(k, 0)}
        if work["type"] == "paper-conference":
            for name in ("publisher", "publisher-place", "editor", "collection-title"):
                if name in other and name not in work and rng.random() < 0.4:
                    record[name] = other[name]
        if "author" in record and rng.random() < 0.4:
            record.pop("editor", None)
        record["title"] = self._title(work["title"])
        if self.omits_titles and {"container-title", "volume", "page"} <= record.keys():
            record["title"] = ""
        if "author" in record:
            record["author"] = self._people(record["author"])
        if "container-title" in record:
            record["container-title"] = self._venue(record["container-title"])
            # Proceedings go by the meeting's name, the volume's or the series'.
            if self._slips(0.04 if work["type"] == "paper-conference" else 0.005):
                record["container-title"] = other.get("container-title", "")
        if "publisher" in record and rng.random() < 0.3:
            name = record["publisher"]
            forms = (
                self._venue(name),
                name.split(",")[-1].strip(),
                name.split()[0],
                name + " Press",
            )
            # One writer names the department, and another the university.
            renamed = self._slips(0.3 if work["type"] in ("report", "thesis") else 0.1)
            record["publisher"] = other.get("publisher", name) if renamed else rng.choice(forms)
        if "publisher-place" in record and rng.random() < 0.2:
            record["publisher-place"] = other.get("publisher-place", "")
        self._numbers(record)
        return {name: value for name, value in record.items() if value or name == "title"}

    def _numbers(self, record: Record) -> None:
        rng = self.rng
        if "issued" in record:
            year, *rest = record["issued"]["date-parts"][0]
            # A book is reprinted, and a paper is cited by its meeting's year or before it is out.
            if self._slips(0.05 if "family" in (record.get("author") or [{}])[0] else 0.015):
                year += rng.choice((-1, -1, -1, 1, 1, 1, -2, 2, -10))
                if rng.random() < 0.3:
                    for name in ("page", "volume", "issue"):
                        record.pop(name, None)
            elif record["type"] == "book" and rng.random() < 0.04:
                year += rng.randint(1, 9)
            if len(rest) == 1 and self._slips(0.1):
                rest = [rng.randint(1, 12)]
            record["issued"] = {"date-parts": [[year, *rest * (rng.random() < 0.6)]]}
        for name in ("volume", "issue", "page", "number"):
            if name in record and self._slips(0.008 if name == "volume" else 0.025):
                record[name] = self._wrong_digit(record[name])
        first, size = rng.randint(1, 400), rng.randint(3, 25)
        if record["type"] in ("book", "thesis", "report") and rng.random() < 0.12:
            record["page"] = f"{first}-{first + size}"  # the place that is meant
        elif record["type"] == "paper-conference" and "page" in record and self._slips(0.07):
            record["page"] = f"1-{size}"  # the pages of the author's own copy
        if "page" in record and (self.loses_dashes or rng.random() < 0.08):
            pages = record["page"].split("-")
            record["page"] = "".join(pages) if self.loses_dashes else pages[0]

    def _wrong_digit(self, text: str) -> str:
        places = [found.start() for found in re.finditer(r"\d", text)] or [len(text)]
        at = self.rng.choice(places)
        return text[:at] + self.rng.choice("123456789") + text[at + 1 :]

    def _misspelt(self, text: str) -> str:
        rng = self.rng
        places = [found.start() for found in re.finditer(r"[^\W\d]{2}", text)]
        if not places:
            return text
        at = rng.choice(places)
        a, b = text[at : at + 2]
        wrong = rng.choice(string.ascii_lowercase if a.isascii() else text)
        return text[:at] + rng.choice((a, b + a, a + a + b, a + wrong, f"{a} {b}")) + text[at + 2 :]

    def _title(self, title: str) -> str:
        rng, words = self.rng, title.split()
        if self._slips(0.12) and (
            short := re.match(r"(.{12,}?)(?::|\. [A-Z][a-z]| [-–] |\?)", title)
        ):
            words = short[1].split()
        if self._slips(0.06) and len(words) > 3:
            at = rng.randrange(len(words))
            small = rng.choice(("the", "a", "of", "for", "in", "on", "and"))
            ending = words[at].removesuffix("s") if words[at].endswith("s") else words[at] + "s"
            forms = ([], [small, words[at]], [ending], [small] if len(words[at]) < 4 else [ending])
            words[at : at + 1] = rng.choice(forms)
        if self._slips(0.015) and len(words) > 3:
            words[rng.randrange(len(words))] = rng.choice(("method", "model", "study", "approach"))
        title = " ".join(words)
        while self._slips(0.07):
            title = self._misspelt(title)
        if self._slips(0.01):
            title += rng.choice(
                (" (extended abstract)", " (abstract)", " [in Russian]", " (poster)")
            )
        return title.replace("fi", "").replace("fl", "") if self._slips(0.01) else title

    def _people(self, people: list[Record]) -> list[Record]:
        rng, people = self.rng, [dict(person) for person in people]
        for person in people:
            name = "family" if "family" in person else "literal"
            if self._slips(0.04):
                person[name] = self._misspelt(person[name])
            elif self._slips(0.15):
                person[name] = person[name].replace("ü", "ue").replace("ö", "oe")
            if "given" in person and rng.random() < 0.3:
                person["given"] = person["given"].split()[rng.choice((0,) * 9 + (-1,))]
            if "given" in person and self._slips(0.01):
                person["family"], person["given"] = person["given"], person["family"]
            if "literal" in person and " " in person["literal"] and rng.random() < 0.15:
                person["literal"] = _acronym(person["literal"]) or person["literal"]
        if len(people) > 1 and self._slips(0.02):
            rng.shuffle(people)
        if len(people) > 1 and self._slips(0.03):
            del people[rng.randrange(len(people))]
        return [] if self._slips(0.015) else people

    def _venue(self, name: str) -> str:
        rng = self.rng
        name = self._misspelt(name) if self._slips(0.03) else name
        if rng.random() < 0.3:
            name = re.sub(r"^Proc\w*\.? (?:of )?(?:the )?|\s*\(.*?\)|[,:].*", "", name) or name
        if rng.random() >= self.abbreviates or " " not in name:
            return name
        if rng.random() < 0.3:
            given = re.search(r"\((\w*[A-Z]{2}\w*)", name)
            short = given[1] if given else _acronym(name)
            return rng.choice(("{}", "{}", "Proc. {}")).format(short) if len(short) > 1 else name
        words = [word for word in name.split() if word.lower() not in _SMALL_WORDS]
        cut = (word[: rng.randint(3, 6)] + "." if len(word) > 6 else word for word in words)
        return " ".join(cut).replace("Jou.", "J.").replace("Journ.", "J.")


def _acronym(name: str) -> str:
    words = re.findall(r"[^\W\d]+", re.sub(r"Proc\w*|Annual|\d\w+", "", name))
    return "".join(word[0] for word in words if word[0].isupper())[:6]
