"""The works that a list cites: real records, with the fields and the types that they lack."""

import gzip
import json
import random
import re
import string
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Any

Record = dict[str, Any]

LANGUAGES = {"en": 48, "de": 18, "fr": 7, "es": 5, "pt": 6, "it": 4, "ru": 6, "zh": 5, "ja": 4}
UNSPACED = ("zh", "ja")
# How often the lists of each field cite each type.
_TYPES = (
    *("article-journal", "paper-conference", "book", "chapter", "thesis", "report", "webpage"),
    *("article", "article-newspaper"),
)
_FIELDS = {
    "science": (70, 3, 9, 5, 2, 4, 4, 2, 0),
    "computing": (22, 42, 7, 2, 3, 4, 8, 10, 0),
    "mathematics": (52, 5, 20, 8, 4, 2, 1, 6, 0),
    "humanities": (28, 2, 34, 25, 4, 1, 3, 0, 3),
    "policy": (26, 3, 16, 9, 4, 20, 16, 1, 5),
}
_RARE_TYPES = (
    *("software", "software", "dataset", "standard", "patent", "manuscript", "manuscript"),
    *("speech", "motion_picture", "document", "document", "legislation", "legislation"),
    "legal_case",
)
_PARTICLES = ("van", "van der", "von", "de", "de la", "da", "Van", "De", "Le", "El", "Al", "Di")
_SCRIPTS = {"ru": "[а-я]", "zh": "[\u4e00-\u9fff]", "ja": "[\u3040-\u9fff]"}
_UNUSABLE = re.compile(r"[<>{}\\$^_~|\[\]@#*=\n]|https?:|\s\s|&\w+;")
_EVENT = re.compile(
    r"(?P<name>.{8,}?(?:\d|\)|Papers))(?:, (?P<place>[^\d]{3,50}?))?"
    r",? (?P<date>(?:[A-Z][a-z]{2,8}\.? \d\d?|\d\d? ?-)[^,]{0,20},? \d{4})"
    r"(?:, (?P<later>[^\d]{3,50}?))?(?:[,.] Proceedings.*)?"
)
_STOCK = tomllib.loads(Path(__file__).with_name("stock.toml").read_text(encoding="utf-8"))


def read_records(corpora: Path) -> list[Record]:
    return [
        json.loads(line)
        for path in sorted((corpora / "data/references/records").glob("*.jsonl.gz"))
        for line in gzip.decompress(path.read_bytes()).splitlines()
    ]


def read_lexicon(corpora: Path, pattern: str) -> list[list[str]]:
    """Each entry of the lexicons that match, and its abbreviation if it has one."""
    return [
        line.split("\t")
        for path in sorted((corpora / "data/references/lexicons").glob(f"{pattern}.txt.gz"))
        for line in gzip.decompress(path.read_bytes()).decode().splitlines()
    ]


def script_of(text: str) -> str:
    if re.search("[\u3040-\u30ff]", text):
        return "ja"
    latin = "other" if re.search("[\u0370-\u1dff\uac00-\ud7af]", text) else "en"
    return next((name for name, letter in _SCRIPTS.items() if re.search(letter, text)), latin)


def _is_plain(name: Record) -> bool:
    family, given = name.get("family", ""), name.get("given", "")
    words = f"{family} {given}".split()
    sound = re.fullmatch(r"[^\W\d_][\w'’ -]*", family) and re.fullmatch(r"[\w .’'-]+", given)
    return (
        bool(sound)
        and len(words) < 6
        and not {"and", "et", "al", "al.", "of", "Author", "Anonymous"} & set(words)
    )


class Library:
    """The records and lexicons, shelved by language and by what they can serve as."""

    def __init__(self, corpora: Path) -> None:
        self.shelves: dict[tuple[str, str], list[Any]] = defaultdict(list)
        for record in read_records(corpora):
            self._shelve(record)
        for pattern in ("organisations", "universities", "cities", "newspapers", "conferences"):
            for entry in read_lexicon(corpora, pattern):
                if len(entry[0]) < 90:
                    self.shelves[script_of(entry[0]), pattern].append(entry)
        for part in ("given-names", "family-names"):
            for name, *_ in read_lexicon(corpora, part):
                self.shelves[script_of(name), part].append(name)
        for field in ("general", "chemistry", "mathematics", "humanities", "medline", "law"):
            entries = read_lexicon(corpora, f"journals-{field}")
            self.shelves["en", field] = [e for e in entries if not re.search(r"[(=;\[]| : ", e[0])]
        self.shelves["en", "reporters"] = read_lexicon(corpora, "law-reporters")

    def _shelve(self, record: Record) -> None:
        title = record.get("title", "").rstrip(". ")
        language = record.get("language") or "en"
        if not 3 < len(title) < 200 or _UNUSABLE.search(title) or language not in LANGUAGES:
            return
        if (language in _SCRIPTS) != (script_of(title) != "en") or " ́" in title or "ś " in title:
            return
        record = record | {"title": title}
        self.shelves[language, "titles"].append(title)
        if not any(_UNUSABLE.search(record.get(k, "")) for k in ("container-title", "publisher")):
            self.shelves[language, record["type"]].append(record)
        people = [*record.get("author", ()), *record.get("editor", ())]
        for name in people:
            if (
                _is_plain(name) and (script_of(name["family"]) != "en") == (language in _SCRIPTS)
            ) or (
                language in UNSPACED
                and re.fullmatch(r"[\u3040-\u9fff]{2,5}", name.get("literal", ""))
            ):
                self.shelves[language, "people"].append(name)
        for variable in ("URL", "DOI"):
            if re.fullmatch(r"[\w./:?=&%~()#-]{12,110}", record.get(variable, "")):
                self.shelves["en", variable].append(record[variable])


class Author:
    """Someone who compiles a list, with a field, a language and habits in keeping records."""

    def __init__(self, library: Library, rng: random.Random, language: str) -> None:
        self.library, self.rng, self.language = library, rng, language
        weights = (24, 26, 10, 20, 20) if language == "en" else (12, 16, 2, 45, 25)
        self.field = rng.choices(list(_FIELDS), weights)[0]
        self.native = rng.choice((0.4, 0.7, 0.95))
        self.abbreviates = rng.random() < (0.5 if self.field in ("science", "mathematics") else 0.1)
        self.case = rng.choices(("kept", "sentence", "title"), (6, 3, 1))[0]
        self.chances = {
            "DOI": rng.choice((0, 0, 0, 0.2, 0.8)),
            "URL": rng.choice((0, 0, 0, 0.1, 0.4)),
            "accessed": rng.choice((0, 0.3, 0.9)),
            "issue": rng.choice((0.1, 0.7, 0.9)),
            "month": rng.choice((0, 0, 0, 0.3, 0.7)),
            "ISBN": rng.choice((0,) * 9 + (0.6,)),
            "place": rng.choice((0.1, 0.6, 0.95, 0.95)),
            "publisher": rng.choice((0.1, 0.95) if language in ("de", "it") else (0.97,)),
            "brief": rng.choice((0.1, 0.3, 0.9)),
            "host": rng.choice((0,) * 12 + (0.5,)),
            "again": rng.choice((0, 0.1, 0.25)),
        }
        self._spoken = language

    def records(self, count: int) -> list[Record]:
        found: list[Record] = []
        for number in range(count):
            record = self._record() | {"id": f"r{number}"}
            again = found and self._does("again") and "author" in found[-1] and "author" in record
            if again and script_of(found[-1]["title"]) == script_of(record["title"]):
                record["author"] = found[-1]["author"]
            found.append(record)
        return found

    def _does(self, habit: str) -> bool:
        return self.rng.random() < self.chances[habit]

    def _chance(self, chance: float) -> bool:
        return self.rng.random() < chance

    def _shelf(self, name: str, language: str = "") -> list[Any]:
        return self.library.shelves.get((language or self._spoken, name), [])

    def _any(self, name: str, language: str = "") -> Any:
        return self.rng.choice(self._shelf(name, language) or self._shelf(name, "en"))

    def stock(self, name: str, language: str = "") -> str:
        """A value made from one of the patterns of stock.toml."""
        choices = _STOCK[language or self._spoken].get(name) or _STOCK["en"][name]
        pattern = self.rng.choice(choices.split("|"))
        return re.sub(r"{(\w+)}", lambda slot: self._slot(slot[1]), pattern)

    def _slot(self, name: str) -> str:
        rng, spoken = self.rng, self._spoken
        match name:
            case "n":
                return str(rng.randint(1, 9))
            case "year":
                return str(rng.randint(1950, 2025))
            case "nth":
                return rng.choice(("1st", "2nd", "3rd", "Fifth", f"{rng.randint(4, 20)}th"))
            case "roman":
                return rng.choice(("II", "IV", "VII", "IX", "XII", "XXI"))
            case "acronym":
                return "".join(rng.choices("AACCDEEFGIILMNOPRSSTUW", k=rng.randint(3, 5)))
            case "family":
                person = self._person()
                return person.get("family") or person["literal"][:2]
            case "city":
                return self.stock("place") if spoken in _SCRIPTS else self._any("cities")[0]
            case "word" | "topic":
                return self._topic(1 if name == "word" else rng.randint(1, 3))
        return self.stock(name)

    def _topic(self, length: int) -> str:
        """A few words from the middle of a title."""
        while True:
            title = self._any("titles")
            if self._spoken in UNSPACED:
                if found := re.findall("[\u4e00-\u9fff]{2}", title):
                    return "".join(self.rng.choices(found, k=min(length, 2)))
                continue
            words = re.findall(r"[^\W\d_]+", title)[1:]
            at = self.rng.randrange(len(words) + 1)
            words = words[at : at + length]
            if words and min(len(words[0]), len(words[-1])) > 4:
                return " ".join(word.capitalize() if len(word) > 3 else word for word in words)

    def _person(self) -> Record:
        rng, spoken = self.rng, self._spoken
        if spoken == "zh":
            known, *others = (self._any("people") for _ in range(rng.choice((2, 3, 3, 3))))
            given = ((other.get("given") or other["literal"])[-1] for other in others)
            first = known.get("family") or known["literal"][0]
            family = first if self._chance(0.8) else self._any("family-names")[:1]
            more = self._topic(1)[: rng.randint(1, 2)] if self._chance(0.3) else "".join(given)
            more = self._any("given-names") if self._chance(0.2) else more
            return {"literal": family[:2] + more}
        if spoken == "ja" and self._chance(0.6):
            family = next(n for n in iter(lambda: self._any("family-names", "zh"), 0) if n[1:])
            space = " " * self._chance(0.15)
            return {"literal": family + space + self._any("given-names", "zh")}
        if spoken == "ru" and self._chance(0.7):
            middle = rng.choice("АВГИМНПСЮ") + "."
            given = f"{self._any('given-names')} {middle}"
            return {"family": self._any("family-names"), "given": given}
        if spoken not in _SCRIPTS and self._chance(0.06):
            person, middle = self._any("people"), self._any("people")["given"].split()[0]
            if self._chance(0.5):
                return {"family": person["family"], "given": f"{person['given'][0]}. {middle}"}
            particle = rng.choice(_PARTICLES)
            return {"family": f"{particle} {person['family']}", "given": middle}
        if spoken not in _SCRIPTS and self._chance(0.12):
            family = self._any("family-names")
            if spoken in ("es", "pt") or self._chance(0.1):
                family += rng.choice(" -") + self._any("family-names")
            return {"family": family, "given": self._any("given-names")}
        name = self._any("people", "en" if spoken not in _SCRIPTS and self._chance(0.2) else "")
        if spoken == "ja" and "family" in name:
            return {"literal": name["family"] + name["given"]}
        return {key: name[key] for key in ("family", "given", "literal") if key in name} | (
            {"suffix": rng.choice(("Jr.", "Jr.", "III", "3rd"))}
            if spoken == "en" and self._chance(0.02)
            else {}
        )

    def _people(self, most: int) -> list[Record]:
        count = min(self.rng.choice((1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7)), most)
        return [self._person() for _ in range(count)]

    def _organisation(self) -> str:
        if self._chance(0.6 if self._spoken == "en" else 0.3):
            name, *short = self._any(
                "organisations", self._spoken if self._spoken in _SCRIPTS else "en"
            )
            return f"{name} ({short[0]})" if short and self._chance(0.15) else name
        return self.stock("organisation")

    def _title(self, real: str) -> str:
        if self._spoken == "ja" and self._chance(0.6):
            return self.stock("title")
        title = real
        if self._spoken in ("ru", "it", "pt", "de") and self._chance(0.35):
            # These languages have few records, so halves of titles are joined anew.
            head, tail = real.split(), self._any("titles").split()
            title = " ".join(head[: len(head) // 2 + 1] + tail[len(tail) // 2 :])
        if self._spoken == "de" and self._chance(0.3):
            mark = self.rng.choice((". ", ". ", " - ", ": ", "? "))
            title = self._topic(self.rng.randint(1, 5)) + mark + title
        elif self._chance(0.1) and self._spoken not in UNSPACED:
            title = self._topic(self.rng.randint(1, 4))
        if self._spoken == "en" and self.case == "sentence":
            return title[0] + re.sub(r"(?<!: )\b[A-Z][a-z]+", lambda w: w[0].lower(), title[1:])
        if self._spoken == "en" and self.case == "title":
            return re.sub(r"\b[a-z]{4,}", lambda word: word[0].capitalize(), title)
        return title

    def _record(self) -> Record:
        rng = self.rng
        self._spoken = self.language if self._chance(self.native) else "en"
        kind = rng.choices(_TYPES, _FIELDS[self.field])[0]
        if self._chance(0.045):
            kind = rng.choice(_RARE_TYPES)
        if (
            kind in ("article", "software", "dataset", "speech") and self._spoken in _SCRIPTS
        ) or kind == "legal_case":
            self._spoken = "en"
        shelf = self._shelf(kind)
        real = rng.choice(shelf) if len(shelf) > 100 and self._chance(0.85) else {}
        many = 9 if self.field in ("science", "computing") and kind != "book" else 3
        people = real.get("author", [])[: rng.choice((3, 6, many))]
        if self._chance(0.01):
            people = [*people[:-1], self._person() | {"suffix": rng.choice(("Jr.", "II", "III"))}]
        plain = people and all(map(_is_plain, people)) and self._spoken not in _SCRIPTS
        year = (
            rng.randint(1995, 2025)
            if self._chance(0.7)
            else rng.randint(rng.choice((1850, 1960, 1960)), 2000)
        )
        record = {
            "type": kind,
            "language": self._spoken,
            "title": self._title(real.get("title") or self._any("titles")),
            "author": people if plain else self._people(many),
            "issued": {"date-parts": [[year, rng.randint(1, 12)][: 1 + self._does("month")]]},
        }
        fill = {
            "article-journal": self._article,
            "paper-conference": self._paper,
            "book": self._book,
            "chapter": self._chapter,
            "thesis": self._thesis,
            "report": self._report,
            "webpage": self._page,
            "article": self._preprint,
            "article-newspaper": self._news,
            "legislation": self._statute,
            "legal_case": self._case,
            "document": lambda record, real: None,
        }.get(kind, self._rarity)
        fill(record, real)
        self._extras(record)
        return {variable: value for variable, value in record.items() if value}

    def _extras(self, record: Record) -> None:
        rng, kind = self.rng, record["type"]
        if kind in ("article-journal", "paper-conference", "chapter") and self._does("DOI"):
            record["DOI"] = self._any("DOI")
        elif kind != "document" and "URL" not in record and self._does("URL"):
            record["URL"] = self._address()
        if record.get("URL") and self._does("accessed"):
            day = [rng.randint(2008, 2026), rng.randint(1, 12), rng.randint(1, 28)]
            record["accessed"] = {"date-parts": [day]}
        if kind in ("book", "chapter") and self._does("ISBN"):
            record["ISBN"] = "978-" + "-".join(
                str(rng.randrange(10**n, 10**n * 9)) for n in (0, 2, 4, 0)
            )
        if kind in ("article-journal", "paper-conference") and self._chance(0.01):
            record["container-title"] = None
        if self._chance(0.03):
            record["note"] = self.stock("note")
        if kind == "book" and self._chance(0.03):
            record["number-of-volumes"] = str(rng.randint(2, 9))
        if self._chance(0.25 if kind == "report" else 0.04 if kind in ("book", "webpage") else 0):
            year = rng.randint(1960, 2024)
            periods = (
                year,
                year,
                f"{year}–{year + rng.randint(1, 9)}",
                f"{year}-{(year + 1) % 100:02}",
            )
            record["title"] += f"{rng.choice((', ', ', ', ' ', ' ', ': '))}{rng.choice(periods)}"
        if self._chance(0.012):
            record |= {"issued": None, "status": self.stock("status"), "page": None}
        if self._chance({"article-journal": 0.02, "book": 0.06}.get(kind, 0)):
            record["author"] = [{"literal": self._organisation()}] if self._chance(0.7) else None
        elif self._chance(0.03 if self.field == "science" else 0.004) and record.get("author"):
            group = rng.choice(("{} Collaboration",) * 3 + ("the {} Study Group", "{} Consortium"))
            record["author"] = [*record["author"], {"literal": group.format(self._slot("acronym"))}]

    def _address(self) -> str:
        if self._chance(0.5):
            return self._any("URL")
        words = re.findall("[a-z]{3,}", " ".join(self._any("titles", "en") for _ in "ab").lower())
        host = self.rng.choice(("https://www.", "http://www.", "https://", "http://", "www."))
        host += (words or ["x"])[0] + self.rng.choice(
            (".org", ".com", ".gov", ".de", ".ru", ".co.uk")
        )
        path = self.rng.choice("/-_").join(words[1 : self.rng.randint(1, 6)])
        return f"{host}/{path}{self.rng.choice(('', '', '/', '.pdf', '.html')) if path else ''}"

    def _pages(self) -> str:
        first = int(10 ** self.rng.uniform(0, 4.4 if self.field == "science" else 3.1))
        return f"{first}-{first + self.rng.randint(2, 35)}"

    def _journal(self, real: Record) -> str:
        if self._spoken == "en" and self._chance(0.55):
            lists = {
                "science": ("chemistry", "medline", "general"),
                "mathematics": ("mathematics",),
                "humanities": ("general", "humanities", "law"),
            }.get(self.field, ("general",))
            entry = self._any(self.rng.choice(lists))
            return entry[-1 if self.abbreviates else 0]
        name = real.get("container-title") if self._chance(0.7) else None
        name = name if name and not re.search(r"\d", name) else self.stock("journal")
        lowers = self.case == "sentence" and self._spoken == "en" and self._chance(0.3)
        return name.capitalize() if lowers and "." not in name else name

    def _article(self, record: Record, real: Record) -> None:
        rng = self.rng
        record["container-title"] = self._journal(real)
        if self._chance(0.04):
            record["DOI"] = self._any("DOI") if self._chance(0.6) else None
            return
        if self._chance(0.55 if self._spoken in ("ru", "zh", "fr") else 0.93):
            record["volume"] = str(int(10 ** rng.uniform(0.3, 2.5)))
            if self._chance(0.04):
                n = rng.randint(10, 900)
                record["volume"] = rng.choice((f"{n}A", f"{n}-{n + 1}", "XLI", self._slot("roman")))
        if self._does("issue") if "volume" in record else self._chance(0.6):
            issue = rng.randint(1, rng.choice((4, 4, 12, 24)))
            forms = (
                f"{issue}-{issue + 1}",
                f"{issue}/{issue + 1}",
                f"{issue:02}",
                f"Suppl {issue}",
            )
            record["issue"] = rng.choice(forms) if self._chance(0.1) else str(issue)
        if self._chance(0.88 if "volume" in record or "issue" in record else 0.3):
            single = (
                f"e{rng.randint(100, 1009999)}",
                f"{rng.randint(10000, 129999):06}",
                str(rng.randint(1, 9999)),
                rng.choice(("{}c", "L{}", "S{}", "R{}", "{}S")).format(rng.randint(1, 999)),
            )
            record["page"] = rng.choice(single) if self._chance(0.13) else self._pages()
        if self._does("host"):
            hosts = ("Elsevier", "Springer", "Wiley Online Library", "JSTOR", "Taylor & Francis")
            record["publisher"] = rng.choice((*hosts, self.stock("publisher")))

    def _imprint(self, record: Record, real: Record) -> None:
        own = self._chance(0.6)
        if self._does("publisher"):
            record["publisher"] = (own and real.get("publisher")) or self.stock("publisher")
        if self._does("place") or "publisher" not in record:
            record["publisher-place"] = (own and real.get("publisher-place")) or self.stock("place")
        if self._chance(0.2 if self.field in ("humanities", "mathematics") else 0.1):
            record["collection-title"] = real.get("collection-title") or self.stock("series")
            numbered = self.rng.choice(("collection-number", "collection-number", "volume", ""))
            record |= {numbered: str(self.rng.randint(2, 300))} if numbered else {}
        elif self._chance(0.06):
            record["volume"] = str(self.rng.randint(1, 6))
        if self._chance(0.12):
            record["edition"] = str(self.rng.randint(2, 9))

    def _book(self, record: Record, real: Record) -> None:
        self._imprint(record, real)
        if self._chance(0.13):
            record["editor"], record["author"] = record["author"], None
        elif self._chance(0.08):
            record[self.rng.choice(("translator", "translator", "editor"))] = self._people(2)
        if self._chance(0.8 if self.language == "ru" else 0.07):
            record["number-of-pages"] = str(self.rng.randint(60, 900))
        elif self._chance(0.4 if self.language == "zh" else 0.04):
            record["page"] = self._pages()
        if self._spoken == "ru" and self._chance(0.3):
            record["kind-of-book"] = self.stock("kind_of_book")

    def _chapter(self, record: Record, real: Record) -> None:
        self._imprint(record, real)
        books = self._shelf("book") or self._shelf("book", "en")
        record["container-title"] = real.get("container-title") or self.rng.choice(books)["title"]
        record["editor"] = self._people(3) if self._chance(0.8) else None
        record["page"] = self._pages() if self._chance(0.85) else None

    def _meeting(self, record: Record, real: Record) -> str:
        rng, year = self.rng, record["issued"]["date-parts"][0][0]
        if self._spoken != "en" or self._chance(0.15):
            return self.stock("meeting")
        name, *short = self._any("conferences")
        acronym = short[0] if short and self._chance(0.8) else self._slot("acronym")
        if self._chance(0.3):
            acronym = rng.choice(("NeurIPS", "NIPS", "ICML", "ICLR", "EMNLP", "CHI", "KDD", "ECCV"))
        if self._does("brief"):
            forms = (
                "{a}",
                "{a}",
                "{a}",
                "Proc. {a}",
                "Proc. of {a}",
                "Proceedings of {a}",
                "{a}’{y}",
            )
            return rng.choice(forms).format(a=acronym, y=str(year)[2:])
        if real.get("container-title") and self._chance(0.6):
            printed = real["container-title"]
            if not (event := _EVENT.fullmatch(printed)):
                return printed[:150] if "," not in printed else printed.split(",")[0]
            record["issued"] = {"date-parts": [[int(event["date"][-4:])]]}
            if self._chance(0.5):
                record["event-place"], record["event-date"] = (
                    event["place"] or event["later"],
                    event["date"],
                )
            return event["name"] if self._chance(0.6) else event["name"].split(",")[0]
        forms = (
            *("{n}", "{n} ({a})", "Proceedings of the {n}", "Proceedings of the {o} {n}"),
            *("Proceedings of the {y} {n}", "Proceedings of the {o} {n} ({a})", "{y} {n} ({a})"),
            *(
                "Proc. {n}",
                "Proceedings of the {n} ({a} {y})",
                "Proceedings of the {y} {n} ({a} ’{z})",
            ),
            *(
                "{o} {n}",
                "{a} {y} - {o} {n}",
                "{a} Workshop on {t}",
                "{t} ({a}), {y} IEEE Conference on",
            ),
            "{t}, {y}. Proceedings., {o} Annual Symposium on",
        )
        name = rng.choice(forms).format(
            n=name, a=acronym, y=year, z=str(year)[2:], o=self._slot("nth"), t=self._topic(3)
        )
        return name.capitalize() if self.case == "sentence" and self._chance(0.3) else name

    def _paper(self, record: Record, real: Record) -> None:
        rng = self.rng
        record["container-title"] = self._meeting(record, real)
        full = len(record["container-title"]) > 20
        if re.search(r"\d{4}", record["container-title"]) and self._chance(0.2):
            record["issued"] = None
        if self._chance(0.8 if full else 0.25):
            record["page"] = self._pages()
        if self._chance(0.5 if full else 0.08):
            usual = ("IEEE", "ACM", "Springer", "PMLR", "AAAI Press", "Curran Associates, Inc.")
            record["publisher"] = real.get("publisher") or rng.choice(usual)
            if self._spoken != "en":
                record["publisher"] = self.stock("publisher")
        if full and self._chance(0.3):
            record["publisher-place"] = real.get("publisher-place") or self.stock("place")
        if full and self._chance(0.12):
            record["editor"] = self._people(4)
        if full and self._chance(0.15):
            short = f"{self._slot('acronym')} ’{rng.randint(10, 24)}"
            record["collection-title"] = rng.choice((short, self.stock("series", "en")))
        if self._chance(0.5 if "collection-title" in record else 0.08):
            record["volume"] = str(rng.randint(1, rng.choice((3, 40, 9000))))

    def _school(self) -> str:
        listed = self._spoken == "en" or self._chance(0.3 if self._spoken in _SCRIPTS else 0.1)
        school = self._any("universities")[0] if listed else self.stock("school")
        if self._chance(0.15):
            unit = self.stock("department")
            return school + unit if self._spoken in UNSPACED else f"{unit}, {school}"
        return school

    def _thesis(self, record: Record, real: Record) -> None:
        record |= {"author": record["author"][:1], "genre": self.stock("thesis")}
        record["publisher"] = self._school() if self._chance(0.95) else None
        if self._chance(0.7 if self._spoken in ("zh", "ru", "pt") else 0.25):
            record["publisher-place"] = self.stock("place")
        if self.language in ("ru", "pt") and self._chance(0.6):
            record["number-of-pages"] = str(self.rng.randint(20, 400))

    def _report(self, record: Record, real: Record) -> None:
        rng, body = self.rng, self._organisation()
        own = self._chance(0.45)
        if own:
            record["author"] = [{"literal": body if self._chance(0.7) else self._slot("acronym")}]
            if self._chance(0.15):
                other = self._organisation() if self._chance(0.5) else self._slot("acronym")
                record["author"].append({"literal": other})
        if self._chance(0.6 if own else 0.92):
            issuers = (body, body, body, self._organisation(), self.stock("department"))
            record["publisher"] = rng.choice((*issuers, self._school(), self._slot("acronym")))
        if self._chance(0.08):
            record["volume"] = str(rng.randint(1, 30))
        if self._chance(0.06):
            record["page"] = self._pages()
        if self._chance(0.35 if own else 0.7):
            record["genre"] = self.stock("report")
        if self._chance(0.65 if "genre" in record else 0.2):
            n, year = rng.randint(1, 999), rng.randint(1990, 2024)
            forms = (
                n,
                n * 17,
                f"{year}-{n % 30}",
                f"TR-{year % 100}-{n}",
                f"{self._slot('acronym')}/{n}",
            )
            record["number"] = str(rng.choice(forms))
        if self._chance(0.35):
            record["publisher-place"] = self.stock("place")
        if self._chance(0.5):
            record["URL"] = self._address().rstrip("/").removesuffix(
                ".html"
            ) + ".pdf" * self._chance(0.5)

    def _page(self, record: Record, real: Record) -> None:
        rng = self.rng
        record["URL"] = self._address()
        if self._chance(0.6):
            record["title"] = (
                self._topic(rng.randint(1, 4)) if self._chance(0.4) else record["title"]
            )
        body = [{"literal": self._organisation()}]
        record["author"] = rng.choice((None, None, body, body, record["author"][:2]))
        if self._chance(0.3):
            record["container-title"] = self.stock("site")
        elif self._chance(0.05):
            record["publisher"] = self._organisation()
        if self._chance(0.4):
            record["issued"] = None
        elif self._chance(0.25):
            self._with_day(record)

    def _with_day(self, record: Record) -> None:
        year = record["issued"]["date-parts"][0][0]
        record["issued"] = {
            "date-parts": [[year, self.rng.randint(1, 12), self.rng.randint(1, 28)]]
        }

    def _preprint(self, record: Record, real: Record) -> None:
        rng = self.rng
        if self._chance(0.15):
            record["container-title"] = rng.choice(("bioRxiv", "medRxiv", "SSRN", "PsyArXiv"))
            record["DOI"] = f"10.1101/{rng.randint(100000, 999999)}"
        elif self._chance(0.08):
            record["genre"] = self.stock("article")
        else:
            number = f"{rng.randint(8, 25):02}{rng.randint(1, 12):02}.{rng.randint(1, 19999):05}"
            old = f"{rng.choice(('hep-th', 'math', 'cond-mat'))}/0{rng.randint(101001, 612999)}"
            record["arxiv"] = old if self._chance(0.12) else number

    def _news(self, record: Record, real: Record) -> None:
        listed = self._spoken == "en" and self._chance(0.4)
        record["container-title"] = (
            self._any("newspapers")[0] if listed else self.stock("newspaper")
        )
        record["author"] = record["author"][:1] if self._chance(0.85) else None
        if self._chance(0.7):
            self._with_day(record)
        if self._chance(0.3):
            record["page"] = self.rng.choice(("", "A", "B")) + str(self.rng.randint(1, 30))
        elif self._chance(0.5):
            record["URL"] = self._address()

    def _statute(self, record: Record, real: Record) -> None:
        record["title"] = self.stock("statute")
        record["author"] = [{"literal": self.stock("state")}] if self._chance(0.4) else None
        if self._chance(0.5):
            record["container-title"] = self.stock("gazette")
            record["issue"] = str(self.rng.randint(1, 300))
        else:
            record["issued"] = None if self._chance(0.6) else record["issued"]

    def _case(self, record: Record, real: Record) -> None:
        record |= {"title": self.stock("case"), "author": None}
        record["container-title"] = self._any("reporters")[-1]
        record |= {name: str(self.rng.randint(1, 900)) for name in ("volume", "page")}

    def _rarity(self, record: Record, real: Record) -> None:
        kind = record["type"]
        record["genre"] = self.stock(kind)
        if kind == "speech":
            record["container-title"] = self.stock("meeting").removeprefix("Proceedings of ")
            record["publisher-place"] = self.stock("place")
        elif kind == "patent":
            record["number"] = f"{self.rng.randint(10**6, 10**7):,}"
        elif (kind != "manuscript" and self._chance(0.5)) or kind == "motion_picture":
            record["publisher"] = self._organisation()
        if kind in ("software", "dataset", "standard") and self._chance(0.45):
            record["author"] = [{"literal": self._organisation()}]
        if kind == "software" and self._chance(0.7):
            name = "".join(self.rng.choices(string.ascii_lowercase, k=self.rng.randint(3, 7)))
            record["title"] = f"{name}: {record['title']}"
        if kind in ("software", "dataset") and self._chance(0.7):
            record["URL"] = self._address()
