"""The works that a list cites: real records, with the fields and the types that they lack.

A record has the variables of CSL, and those of NOT_CSL, which only the house styles print.
"""

import random
import re

import venues
from inventing import Inventor
from shelves import SCRIPTS, STOCK, UNSPACED, Library, Record, is_plain, script_of

NOT_CSL = (
    *("event-place", "event-date", "arxiv", "filed-as", "year-in-venue", "notice", "online-first"),
    *("editor-translator", "first-published", "book-author", "contributor", "kind-of-book"),
    *("presented", "version", "lone-translator", "assignee", "uncontained", "held", "descriptor"),
)
# How often the lists of each field cite each type.
_TYPES = (
    *("article-journal", "paper-conference", "book", "chapter", "thesis", "report", "webpage"),
    *("article", "article-newspaper", "software", "dataset", "standard", "patent", "manuscript"),
    *("speech", "motion_picture", "document", "legislation", "legal_case"),
)
_FIELDS = {
    "science": (68, 4, 8, 5, 2, 4, 4, 2, 0, 2, 1, 0.7, 1.5, 0.4, 0.3, 0, 0.5, 0.1, 0),
    "computing": (21, 40, 7, 2, 3, 4, 9, 10, 0.3, 2.5, 0.5, 1.5, 1, 0.5, 0.3, 0, 0.8, 0.1, 0),
    "mathematics": (52, 5, 20, 8, 4, 2, 1, 6, 0, 0.4, 0, 0, 0, 1.5, 0.2, 0, 0.5, 0, 0),
    "humanities": (28, 2, 34, 25, 4, 1, 3, 0, 3, 0, 0, 0, 0, 0.8, 0.5, 1.2, 0.3, 0.4, 0.4),
    "varied": (30, 12, 14, 16, 3, 6, 5, 2, 1, 2, 1, 3, 4, 0.5, 0.5, 0, 0, 0, 0),
    "policy": (26, 3, 16, 9, 4, 20, 16, 1, 5, 0.4, 1, 1.2, 0.3, 0.5, 0.5, 0.2, 0.6, 2.5, 0.5),
}
# The chance that a group wrote a work by itself, and that one is named among its people.
_GROUPS = {
    "article-journal": (0.025, 0.03),
    "article": (0.06, 0.06),
    "paper-conference": (0.004, 0.004),
    "software": (0.4, 0.1),
    "dataset": (0.2, 0.05),
}
# People put a work under the wrong type in their library, and a style prints it as that.
_MISFILED = {
    "paper-conference": ("article-journal",),
    "article-journal": ("paper-conference",),
    "report": ("article-journal", "book"),
    "thesis": ("book",),
    "article-newspaper": ("article-journal",),
}


class Author(Inventor):
    """Someone who compiles a list, with a field, a language and habits in keeping records."""

    def __init__(
        self, library: Library, rng: random.Random, language: str, field: str = ""
    ) -> None:
        super().__init__(library, rng, language)
        self.language = language
        weights = (24, 28, 10, 19, 3, 17) if language == "en" else (14, 20, 2, 38, 0, 26)
        self.field = field or rng.choices(list(_FIELDS), weights)[0]
        self.native = rng.choice((0.4, 0.7, 0.95))
        self.abbreviates = rng.random() < (0.5 if self.field in ("science", "mathematics") else 0.1)
        self.chances = {
            "DOI": rng.choice((0, 0, 0, 0.2, 0.8)),
            "URL": rng.choice((0, 0, 0, 0.1, 0.4)),
            "accessed": rng.choice((0, 0.3, 0.9)),
            "issue": rng.choice((0.1, 0.7, 0.9)),
            "month": rng.choice((0, 0, 0, 0.3, 0.7)),
            "ISBN": rng.choice((0,) * 9 + (0.6,)),
            "place": rng.choice((0.02, 0.1, 0.6, 0.95, 0.95, 0.95)),
            "publisher": rng.choice((0.1, 0.95) if language in ("de", "it") else (0.96,)),
            "brief": rng.choice((0.1, 0.3, 0.9)),
            "host": rng.choice((0, 0.5) if language == "pt" else (0,) * 8 + (0.5,)),
            "again": rng.choice((0, 0.1, 0.25)),
            "same venue": rng.choice((0.05, 0.3)),
            "misfiled": rng.choice((0, 0.05, 0.15, 0.4)),
        }

    def records(self, count: int) -> list[Record]:
        found: list[Record] = []
        for number in range(count):
            record = self._record() | {"id": f"r{number}"}
            again = found and self._does("again") and "author" in found[-1] and "author" in record
            if again and script_of(found[-1]["title"]) == script_of(record["title"]):
                record["author"] = found[-1]["author"]
            alike = [
                x for x in found if (x["type"], x["language"]) == (record["type"], self.spoken)
            ]
            venue = self.rng.choice(alike).get("container-title") if alike else None
            if venue and "container-title" in record and self._does("same venue"):
                record["container-title"] = venue
            found.append(record)
        return found

    def translated(self, record: Record) -> Record:
        """The record as a bilingual list repeats it, in English."""
        self.spoken, shelf = "en", "chinese" if self.language == "zh" else "people"
        english = {
            "title": self.any("titles"),
            "container-title": self.any("general")[0],
            "publisher": self.school() if record["type"] == "thesis" else self.stock("publisher"),
            "publisher-place": self.stock("place"),
            **{
                role: [self.any(shelf) for _ in record.get(role, ())]
                for role in ("author", "editor")
            },
        }
        kept = {k: record[k] for k in ("type", "issued", "volume", "issue", "page") if k in record}
        return kept | {name: value for name, value in english.items() if name in record}

    def _does(self, habit: str) -> bool:
        return self.rng.random() < self.chances[habit]

    def _record(self) -> Record:
        rng = self.rng
        self.spoken = self.language if self.chance(self.native) else "en"
        kind = rng.choices(_TYPES, _FIELDS[self.field])[0]
        technical = kind in ("article", "software", "dataset", "speech")
        if (technical and self.spoken in SCRIPTS) or kind == "legal_case":
            self.spoken = "en"
        shelf = self.shelf(kind)
        real = rng.choice(shelf) if len(shelf) > 100 and self.chance(0.85) else {}
        many = 9 if self.field in ("science", "computing") and kind != "book" else 3
        people = real.get("author", [])[: rng.choice((3, 6, many))]
        if self.chance(0.25) and people:
            people[rng.randrange(len(people))] = self.person()
        plain = people and self.spoken not in SCRIPTS and all(map(is_plain, people))
        oldest = 1995 if self.chance(0.7) else rng.choice((1850, 1960, 1960))
        year = rng.randint(oldest, 2025 if oldest == 1995 else 2000)
        record = {
            "type": kind,
            "language": self.spoken,
            "title": self.title(real.get("title") or self.any("titles")),
            "author": people if plain else self.people(many),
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
            "software": self._software,
            "dataset": self._software,
            "standard": self._standard,
            "patent": self._patent,
            "legislation": self._statute,
            "legal_case": self._case,
            "document": lambda record, real: None,
        }.get(kind, self._rarity)
        fill(record, real)
        self._groups(record)
        self._extras(record)
        if record["type"] in _MISFILED and self._does("misfiled"):
            self._misfile(record)
        return {variable: value for variable, value in record.items() if value}

    def _groups(self, record: Record) -> None:
        alone, among = _GROUPS.get(record["type"], (0, 0))
        if self.spoken in SCRIPTS or not record.get("author"):
            return
        kind = "project" if self.field == "computing" or alone > 0.1 else "group"
        group = {"literal": self.stock(kind if self.chance(0.8) else "organisation", "en")}
        if self.chance(alone):
            record["author"] = [group]
        elif self.chance(among * (1 + (self.field in ("science", "varied")))):
            people = record["author"]
            record["author"] = [group, *people] if self.chance(0.45) else [*people, group]

    def _misfile(self, record: Record) -> None:
        kind = record["type"]
        if kind == "article-journal" and self.chance(0.7):
            return
        record["filed-as"] = self.rng.choice(_MISFILED[kind])
        if kind == "thesis" and not self.chance(0.2):
            del record["filed-as"]
        elif kind == "report" and record["filed-as"] != "book":
            # Its issuer, or its series, stands where a journal would.
            record["filed-as"] = record.get("publisher") and "issuer as journal"

    def _extras(self, record: Record) -> None:
        rng, kind = self.rng, record["type"]
        if kind in ("article-journal", "paper-conference", "chapter") and self._does("DOI"):
            record["DOI"] = self.any("DOI")
        elif kind != "document" and "URL" not in record and self._does("URL"):
            record["URL"] = self.address(kind)
        if record.get("URL") and self._does("accessed"):
            day = [rng.randint(2008, 2026), rng.randint(1, 12), rng.randint(1, 28)]
            record["accessed"] = {"date-parts": [day]}
        if kind in ("book", "chapter") and self._does("ISBN"):
            record["ISBN"] = f"978-{self.slot('d1')}-{self.slot('d3')}-{self.slot('d5')}-1"
        if kind in ("article-journal", "paper-conference") and self.chance(0.015):
            record["container-title"] = None
            if self.chance(0.5):  # nothing is left that tells its type
                kept = {name: record[name] for name in ("language", "title", "author", "issued")}
                record |= dict.fromkeys(record) | kept | {"type": "document", "uncontained": True}
                record["DOI"] = self.any("DOI")
        if kind in ("paper-conference", "chapter") and record["issued"] and self.chance(0.4):
            record["held"] = f" ({self.stock('place')}, {self._year(record) - rng.randint(0, 3)})"
        if self.spoken == "en" and f"{kind}_descriptor" in STOCK["en"] and self.chance(0.12):
            record["descriptor"] = self.stock(f"{kind}_descriptor")
        if self.chance(0.03) and "note" not in record:
            record["note"] = self.stock("note")
        if self.chance(0.25 if kind == "report" else 0.04 if kind in ("book", "webpage") else 0):
            year = rng.randint(1960, 2024)
            periods = (
                year,
                year,
                f"{year}–{year + rng.randint(1, 9)}",
                f"{year}-{(year + 1) % 100:02}",
            )
            record["title"] += f"{rng.choice((', ', ', ', ' ', ' ', ': '))}{rng.choice(periods)}"
        if self.chance(0.012):
            record |= {"issued": None, "status": self.stock("status"), "page": None}
        if self.chance({"article-journal": 0.01, "book": 0.06}.get(kind, 0)):
            record["author"] = [{"literal": self.organisation()}] if self.chance(0.7) else None

    def _year(self, record: Record) -> int:
        return record["issued"]["date-parts"][0][0]

    def _with_day(self, record: Record) -> None:
        day = [self._year(record), self.rng.randint(1, 12), self.rng.randint(1, 28)]
        record["issued"] = {"date-parts": [day]}

    def _article(self, record: Record, real: Record) -> None:
        record["container-title"] = venues.journal(self, real, self.field, self.abbreviates)
        english = self.spoken == "en"
        if self.chance(0.07 if english else 0.03):
            record["DOI"] = self.any("DOI") if self.chance(0.65) else None
            if english and self.chance(0.25):
                self._with_day(record)
                record["online-first"] = True
            elif english and self.chance(0.6):
                record["note"] = self.stock("online")
            return
        most = 4.4 if self.field == "science" else 3.1
        record |= venues.numbers(self, self._year(record), self._does("issue"), most)
        if self._does("host"):
            record["publisher"] = self.stock("host" if self.chance(0.8) else "publisher")
        if english and self.chance(0.07 if self.field in ("science", "mathematics") else 0.025):
            name = self.rng.choice(("notice", "note", "note", "note"))
            record[name] = self.stock("notice" if name == "notice" else "after_article")

    def _imprint(self, record: Record, real: Record) -> None:
        own = self.chance(0.15 if self.spoken == "ja" else 0.6)
        if self._does("publisher"):
            record["publisher"] = (own and real.get("publisher")) or self.stock("publisher")
        if self._does("place") or ("publisher" not in record and self.chance(0.7)):
            record["publisher-place"] = (own and real.get("publisher-place")) or self.stock("place")
        if self.chance(0.2 if self.field in ("humanities", "mathematics") else 0.1):
            record["collection-title"] = real.get("collection-title") or self.stock("series")
            numbered = self.rng.choice(("collection-number", "collection-number", "volume", ""))
            record |= {numbered: str(self.rng.randint(2, 300))} if numbered else {}
        elif self.chance(0.07):
            record["volume"] = str(self.rng.randint(1, 6))
        elif self.chance(0.04):
            record["number-of-volumes"] = str(self.rng.randint(2, 12))
        if self.chance(0.13):
            record["edition"] = str(self.rng.randint(2, 9))

    def _book(self, record: Record, real: Record) -> None:
        self._imprint(record, real)
        old = self.field == "humanities"
        if self.chance(0.13):
            record["editor"], record["author"] = record["author"], None
        elif self.chance(0.2 if old or self.spoken == "ja" else 0.05):
            roles = ("translator",), ("translator",), ("editor",), ("editor", "translator")
            both = [("editor-translator",)] * (self.spoken in ("en", "de"))
            record |= {role: self.people(2) for role in self.rng.choice((*roles, *both))}
            if self.spoken == "ja" and "translator" in record:
                record["author"] = [self._in_katakana() for _ in record["author"]]
        elif self.spoken == "en" and old and self.chance(0.03):
            record["lone-translator"], record["author"] = record["author"][:2], None
        elif "contributor" in STOCK[self.spoken] and self.chance(0.04):
            record["contributor"] = self.stock("contributor")
        if self.spoken == "en" and self.chance(0.07):
            record["note"] = self.stock("after_book")
        if self.chance(0.06 if old else 0.01):
            record["first-published"] = self._year(record) - self.rng.randint(5, 150)
        if self.chance(0.8 if self.language == "ru" else 0.07):
            record["number-of-pages"] = str(self.rng.randint(60, 900))
        elif self.chance(0.4 if self.language == "zh" else 0.04):
            record["page"] = self.pages()
        if self.spoken == "ru" and self.chance(0.3):
            record["kind-of-book"] = self.stock("kind_of_book")

    def _in_katakana(self) -> Record:
        family, given = (self.any("katakana-names") for _ in "ab")
        forms = {"literal": f"{given}・{family}"}, {"literal": f"{self.slot('letter')}.{family}"}
        return self.rng.choice((*forms, self.any("people", "en")))

    def _chapter(self, record: Record, real: Record) -> None:
        self._imprint(record, real)
        books = self.shelf("book") or self.shelf("book", "en")
        whole = real.get("container-title") or self.rng.choice(books)["title"]
        record["container-title"] = self.title(whole) if self.spoken == "ja" else whole
        record["editor"] = self.people(3) if self.chance(0.8) else None
        record["page"] = self.pages() if self.chance(0.85) else None
        if self.spoken == "en" and self.chance(0.04):
            # A part of another's book.
            record |= {"editor": None, "book-author": self.slot("person")}
            if self.chance(0.7):
                record |= {"title": self.stock("front_matter"), "page": self.stock("roman_pages")}
        elif self.spoken == "en" and self.chance(0.05):
            record["title"] = self.topic(self.rng.randint(1, 3))
            record["container-title"] = self.stock("encyclopedia")
            record |= {"URL": self.address(), "page": None} if self.chance(0.5) else {}
        elif self.chance(0.04):
            record["translator"] = self.people(2)

    def _paper(self, record: Record, real: Record) -> None:
        rng = self.rng
        record |= venues.meeting(self, real, self._year(record), self._does("brief"))
        full = len(record["container-title"]) > (6 if self.spoken in UNSPACED else 20)
        if re.search(r"\d{4}.", record["container-title"]) and self.chance(0.1):
            record["issued"] = None
        if self.chance(0.06 if full else 0.03):
            record["container-title"] = re.sub(
                r"^Proc\w*\.? (of )?(the )?", "", record["container-title"]
            )
            record["presented"] = self.stock("presented")
            if self.spoken == "en" and self.chance(0.4):
                record["event-place"] = self.stock("event_place")
                record["note"] = self.chance(0.5) and self.stock("after_talk")
            return
        if self.chance(0.75 if full else 0.25):
            record["page"] = venues.pages(self, 4) if self.chance(0.3) else self.pages()
        if self.chance((0.1 if self.spoken == "ja" else 0.45) if full else 0.08):
            record["publisher"] = real.get("publisher") or self.stock("society")
            if self.spoken != "en":
                record["publisher"] = self.stock("publisher")
        if full and self.chance(0.05 if self.spoken == "ja" else 0.3):
            record["publisher-place"] = real.get("publisher-place") or self.stock("place")
        if full and self.chance(0.12) and self.spoken != "ja":
            record["editor"] = self.people(4)
        if full and self.chance(0.15) and self.spoken not in UNSPACED:
            short = f"{self.slot('acronym')}{rng.choice((' ’', '’', ' 20'))}{rng.randint(10, 24)}"
            record["collection-title"] = rng.choice((short, self.stock("proceedings_series")))
        if self.chance(0.5 if "collection-title" in record else 0.1):
            record["volume"] = str(rng.randint(1, rng.choice((3, 40, 9000))))

    def _thesis(self, record: Record, real: Record) -> None:
        record |= {"author": record["author"][:1], "genre": self.stock("thesis")}
        record["publisher"] = self.school() if self.chance(0.95) else None
        if self.chance(0.7 if self.spoken in ("zh", "ru", "pt") else 0.25):
            record["publisher-place"] = self.stock("place")
        if self.language in ("ru", "pt") and self.chance(0.6):
            record["number-of-pages"] = str(self.rng.randint(20, 400))

    def _report(self, record: Record, real: Record) -> None:
        rng, body = self.rng, self.organisation()
        own = self.chance(0.45)
        if own:
            record["author"] = [{"literal": body if self.chance(0.7) else self.slot("acronym")}]
            if self.chance(0.15):
                other = self.organisation() if self.chance(0.5) else self.slot("acronym")
                record["author"].append({"literal": other})
        if self.chance(0.6 if own else 0.85):
            issuers = (body, body, body, self.organisation(), self.stock("department"))
            record["publisher"] = rng.choice((*issuers, self.school(), self.slot("acronym")))
        if self.chance(0.05):
            record["volume"] = str(rng.randint(1, 30))
        if self.chance(0.06):
            record["page"] = self.pages()
        if self.chance(0.35 if own else 0.6):
            record["genre"] = self.stock("report")
        if "genre" in record and self.chance(0.65):
            record["number"] = self.stock("report_number" if self.chance(0.7) else "report_code")
        elif "genre" not in record and self.chance(0.2 if own or "publisher" in record else 0.95):
            bare = "publisher" in record and self.chance(0.5)
            record["number"] = self.stock("report_number" if bare else "report_code")
        if self.chance(0.35) and "publisher" in record:
            record["publisher-place"] = self.stock("place")
        if self.chance(0.45):
            address = self.address("report").rstrip("/").removesuffix(".html").removesuffix(".pdf")
            record["URL"] = address + ".pdf" * self.chance(0.55)

    def _page(self, record: Record, real: Record) -> None:
        rng = self.rng
        record["URL"] = self.address("webpage").removesuffix(".pdf" * self.chance(0.7))
        if self.chance(0.45):
            record["title"] = self.stock("page_title") if self.chance(0.6) else self.topic(3)
        body = [{"literal": self.organisation()}]
        technical = self.field == "computing" and self.spoken not in SCRIPTS
        maker = [{"literal": self.stock("project", "en")}] if technical else body
        record["author"] = rng.choice((None, None, body, maker, maker, record["author"][:2]))
        if self.chance(0.3):
            record["container-title"] = self.stock("site")
        elif self.chance(0.05):
            record["publisher"] = self.organisation()
        if self.chance(0.35):
            record["issued"] = None
        elif self.chance(0.25):
            self._with_day(record)

    def _preprint(self, record: Record, real: Record) -> None:
        rng = self.rng
        if self.chance(0.18):
            record["container-title"] = self.stock("archive")
            record["DOI"] = self.chance(0.7) and self.stock("archive_doi")
            record["number"] = self.chance(0.25) and self.stock("archive_number")
        elif self.chance(0.08):
            record["genre"] = self.stock("article")
        else:
            number = f"{rng.randint(8, 25):02}{rng.randint(1, 12):02}.{rng.randint(1, 19999):05}"
            old = f"{rng.choice(('hep-th', 'math', 'cond-mat'))}/0{rng.randint(101001, 612999)}"
            record["arxiv"] = old if self.chance(0.12) else number

    def _news(self, record: Record, real: Record) -> None:
        listed = self.spoken == "en" and self.chance(0.25)
        record["container-title"] = self.any("newspapers")[0] if listed else self.stock("newspaper")
        record["author"] = record["author"][:1] if self.chance(0.85) else None
        if self.chance(0.7):
            self._with_day(record)
        if self.chance(0.3):
            record["page"] = self.rng.choice(("", "A", "B")) + str(self.rng.randint(1, 30))
        elif self.chance(0.6):
            record["URL"] = self.address("article-newspaper").removesuffix(".pdf")

    def _software(self, record: Record, real: Record) -> None:
        """Or a data set."""
        kind = record["type"]
        if self.chance(0.75):
            record["title"] = self.stock(f"{kind}_title", real=record["title"])
        record["genre"] = self.stock(kind) if self.chance(0.75) else None
        if self.chance(0.4) or not record["genre"]:
            record["publisher"] = self.stock(f"{kind}_host")
        if self.spoken == "en" and "ersion" not in str(record["genre"]) and self.chance(0.25):
            record["version"] = f"Version {self.stock('release')}"
        record["URL" if self.chance(0.7) else "DOI"] = None
        if "URL" in record:
            record["URL"] = (
                self.stock(f"{kind}_address").replace(" ", "")
                if self.chance(0.6)
                else self.address()
            )
        elif self.chance(0.6):
            record["DOI"] = self.stock("repository_doi")

    def _standard(self, record: Record, real: Record) -> None:
        record["genre"] = self.stock("standard")
        body = [{"literal": self.stock("standards_body")}]
        record["author"] = self.rng.choice((None, None, body, body, record["author"][:2]))
        record["publisher"] = self.stock("standards_body") if self.chance(0.4) else None
        record["publisher-place"] = record["publisher"] and self.chance(0.5) and self.stock("place")
        record["version"] = self.spoken == "en" and self.chance(0.35) and self.stock("version")

    def _patent(self, record: Record, real: Record) -> None:
        named = self.chance(0.55)
        record["genre"] = named and self.stock("patent")
        record["number"] = self.stock("patent_number" if named else "patent_code")
        if self.chance(0.15):
            record["author"] = [{"literal": self.stock("company")}]
        elif self.spoken == "en" and self.chance(0.4):
            record["assignee"] = self.stock("company")
        if self.chance(0.4):
            self._with_day(record)

    def _statute(self, record: Record, real: Record) -> None:
        record["title"] = self.stock("statute")
        record["author"] = [{"literal": self.stock("state")}] if self.chance(0.4) else None
        if self.chance(0.5):
            record["container-title"] = self.stock("gazette")
            record["issue"] = str(self.rng.randint(1, 300))
            record["note"] = self.spoken == "ru" and f"Ст. {self.slot('d4')}"
        else:
            record["issued"] = None if self.chance(0.6) else record["issued"]

    def _case(self, record: Record, real: Record) -> None:
        record |= {"title": self.stock("case"), "author": None}
        record["container-title"] = self.any("reporters")[-1]
        record |= {name: str(self.rng.randint(1, 900)) for name in ("volume", "page")}

    def _rarity(self, record: Record, real: Record) -> None:
        kind = record["type"]
        record["genre"] = self.stock(kind)
        if kind == "speech":
            record["container-title"] = self.stock("gathering")
            record["publisher-place"] = self.stock("place")
        elif kind == "motion_picture":
            record |= {"author": record["author"][:1], "title": self.topic(self.rng.randint(1, 4))}
            record["publisher"] = self.stock("studio")
            record["publisher-place"] = self._does("place") and self.stock("country")
        elif self.chance(0.35):
            record["publisher"] = self.school()
