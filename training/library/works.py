"""Families of works that look alike: a real record, and others that a matcher might take for it."""

import random
import re
from collections.abc import Callable

from records import Author
from shelves import Record

_PARTS = (
    *(". Part {roman}", ". Part {n}", ", part {roman}", ". {roman}", " {roman}", " ({roman})"),
    *(" {n}", ", no. {n}", " {year}", ": Part {letter}", ", Teil {n}", " (Part {word})"),
)
_NOTICES = (
    *("Erratum: {}", "Erratum to “{}”", "Corrigendum to “{}”", "Correction: {}", "{}: Reply"),
    *("Comment on “{}”", "Reply to “{}”", "{}: a comment", "Review of {}", "Addendum to {}"),
    *("{}: Rejoinder", "Discussion of “{}”", "Supplement to “{}”", "Retraction note: {}"),
)
_STOCK_TITLES = (
    *("Introduction", "Editorial", "Preface", "Foreword", "Annual report", "Book review"),
    *("Introduction to the special issue", "Guest editorial", "Einleitung", "Letter to the editor"),
    *("Concluding remarks", "Personal communication", "Vorwort", "Présentation", "Reply"),
)
_SEQUELS = (
    *("{} revisited", "More on {}", "{}: an update", "{}: new results", "Beyond {}"),
    *("A note on {}", "Non-{}", "Advanced {}", "{}: ten years later", "Improved {}"),
)


class Family:
    """Makes the look-alikes of records. Each is a different work, unless it is a `version`."""

    def __init__(self, author: Author, rng: random.Random) -> None:
        self.author, self.rng = author, rng
        self._spare: dict[str, list[Record]] = {}

    def fresh(self, *types: str) -> Record:
        """Another record, of one of these types if the author's field has them."""
        for _ in range(60):
            if shelves := [self._spare[kind] for kind in types if self._spare.get(kind)]:
                return self.rng.choice(shelves).pop()
            [record] = self.author.records(1)
            if not types:
                break
            self._spare.setdefault(record["type"], []).append(record)
        return record

    def works(self) -> list[Record]:
        record = self.fresh()
        kinds: dict[Callable[[Record], list[Record]], int] = {
            lambda record: [record]: 22,
            self._same_people: 12,
            self._varied_title: 18,
            self._parts: 7,
            self._republished: 10,
            self._edition: 4,
            self._notice: 3,
            self._namesake: 6,
            self._same_title: 6,
            self._neighbour: 7,
            self._recurring: 8,
            self._collection: 6,
        }
        return self.rng.choices(list(kinds), list(kinds.values()))[0](record)

    def version(self, record: Record) -> Record:
        """The same work as a report or a preprint of the same year."""
        kept = {name: record[name] for name in ("title", "author", "issued") if name in record}
        kinds = ("report",) if self.rng.random() < 0.6 else ("article", "manuscript")
        other = self.fresh(*kinds)
        return other | kept if other["type"] in kinds else record

    def _later(self, record: Record, *steps: int) -> Record:
        if "issued" not in record:
            return {}
        year, *rest = record["issued"]["date-parts"][0]
        rest = [self.rng.randint(1, 12) for _ in rest]
        return {"issued": {"date-parts": [[year + self.rng.choice(steps), *rest]]}}

    def _sibling(self, record: Record, near: float = 0.5) -> Record:
        """Another work by the same people, about then, and by this chance in the same venue."""
        rng, people = self.rng, list(record.get("author", ()))
        if len(people) > 1 and rng.random() < 0.3:
            people = rng.choice(
                (people[:-1], people[::-1], people + self.fresh().get("author", []))
            )
        later = self._later(record, 0, 0, 0, 1, 1, 2, 3)
        other = self.fresh(record["type"]) if rng.random() < 0.6 else self.fresh()
        if rng.random() < near:
            title, other = other["title"], self._moved(record)
            other["title"] = title
            if other.get("volume", "").isdigit() and later:
                step = later["issued"]["date-parts"][0][0] - record["issued"]["date-parts"][0][0]
                other["volume"] = str(int(other["volume"]) + step + (rng.random() < 0.2))
        return {k: v for k, v in (other | later | {"author": people}).items() if v}

    def _moved(self, record: Record) -> Record:
        """The record at other pages of its venue, with identifiers of its own."""
        rng, other = self.rng, dict(record)
        if "page" in record:
            last = int(re.findall(r"\d+", "1 " + record["page"])[-1])
            first = rng.choice((last + 1, rng.randint(1, 2 * last + 20)))
            other["page"] = (
                f"{first}-{first + rng.randint(2, 25)}" if "-" in record["page"] else str(first)
            )
        if "issue" in record and rng.random() < 0.6:
            other["issue"] = str(rng.randint(1, 12))
        for name in ("DOI", "URL", "arxiv", "number"):
            if name in record:
                other[name] = record[name][:-2] + str(rng.randint(10, 99))
        return other

    def _words(self, most: int) -> str:
        words = self.fresh()["title"].split()
        size = self.rng.randint(1, most)
        start = self.rng.randrange(max(1, len(words) - size + 1))
        return " ".join(words[start : start + size])

    def _same_people(self, record: Record) -> list[Record]:
        return [record, self._sibling(record)]

    def _varied_title(self, record: Record) -> list[Record]:
        rng, title = self.rng, record["title"]
        spaced = " " in title
        words = title.split() if spaced else re.findall("..?", title)
        at = rng.choice([n for n, word in enumerate(words) if len(word) > 3 or not spaced] or [0])
        new = self._words(2)[: 40 if spaced else 3]
        join = (" " * spaced).join
        letters = rng.sample("ABCDEKT", 2)
        one, other = rng.choices(
            (
                (title, join([*words[:at], new, *words[at + 1 :]])),
                (title, join([*words[: len(words) // 2], self._words(6)])),
                (f"{title}: {self._words(4)}", f"{title}: {self._words(4)}"),
                (title, f"{title}{rng.choice((': ', ' in ', ' for ', ' and '))}{self._words(5)}"),
                (title, rng.choice(_SEQUELS).format(title)),
                (title, join([*words[:at], new, *words[at:]])),
                tuple(join([*words[: at + 1], letter, *words[at + 1 :]]) for letter in letters),
            ),
            (8, 4, 3, 3, 2, 2, 1),
        )[0]
        return [record | {"title": one}, self._sibling(record, 0.6) | {"title": other}]

    def _parts(self, record: Record) -> list[Record]:
        rng, form = self.rng, self.rng.choice(_PARTS)
        works = [record, self._sibling(record, 0.9)]
        subtitled = rng.random() < 0.4
        for n, work in enumerate(works):
            names = {"roman": "I" * (n + 1), "letter": "AB"[n], "word": ("one", "two")[n]}
            part = form.format(n=n + 1, year=2010 + n, **names) * (n or rng.random() < 0.7)
            works[n] = work | {"title": record["title"] + part + f": {self._words(3)}" * subtitled}
        return works

    def _republished(self, record: Record) -> list[Record]:
        """A conference paper and the article that it became, or a thesis and its book."""
        published = ("article-journal", "paper-conference", "chapter")
        other = self.fresh(*published, "thesis", "book")
        types = {record["type"], other["type"]}
        steps = (0,) * ("article-journal" in types and types <= {*published}) + (1, 1, 2, 2, 3, 5)
        if self.rng.random() < 0.25:  # a statement or an editorial in two journals at once
            record, other, steps = (
                self.fresh("article-journal"),
                self.fresh("article-journal"),
                (0,),
            )
            for work in (record, other) * self.rng.randint(0, 1):
                work |= {
                    "page": f"1-{self.rng.randint(2, 9)}",
                    "volume": str(self.rng.randint(4, 5)),
                }
        kept = {name: record[name] for name in ("title", "author") if name in record}
        return [record, other | kept | self._later(record, *steps)]

    def _edition(self, record: Record) -> list[Record]:
        book = self.fresh("book")
        if self.rng.random() < 0.3:
            return [book | {"volume": "1"}, book | {"volume": "2"} | self._later(book, 0, 1, 3)]
        edition = str(min(int(book.get("edition", 1)), 8) + 1)
        return [book, book | {"edition": edition} | self._later(book, 2, 3, 5, 8, 12)]

    def _notice(self, record: Record) -> list[Record]:
        record = self.fresh("article-journal")
        notice = self._sibling(record, 1.0)
        notice["title"] = self.rng.choice(_NOTICES).format(record["title"])
        return [record, notice | self._other_people() if self.rng.random() < 0.3 else notice]

    def _other_people(self) -> Record:
        return {"author": people} if (people := self.fresh().get("author")) else {}

    def _namesake(self, record: Record) -> list[Record]:
        """Wang X. in the year of Wang Y., by chance even at the same volume and page."""
        other = self.fresh(record["type"]) | self._later(record, 0)
        one, people = (each.get("author", [{}]) for each in (record, other))
        if "family" in one[0] and "family" in people[0]:
            other["author"] = [people[0] | {"family": one[0]["family"]}, *people[1:]]
        if self.rng.random() < 0.4:
            other |= {name: record[name] for name in ("volume", "page") if name in record}
        return [record, other]

    def _same_title(self, record: Record) -> list[Record]:
        rng = self.rng
        title = rng.choice((rng.choice(_STOCK_TITLES), self._words(3), record["title"]))
        record = record | {"title": title}
        other = self.fresh(record["type"]) | self._later(record, 0, 0, 1, 2, 6)
        if title in _STOCK_TITLES and rng.random() < 0.6:
            other = self._sibling(record)
        return [record, other | {"title": title}]

    def _neighbour(self, record: Record) -> list[Record]:
        """Another work in the same volume, perhaps cited with the whole volume's DOI or address."""
        other = self._moved(record) | {"title": self.fresh()["title"]}
        if record["type"] == "chapter" and self.rng.random() < 0.5:
            record = record | {"DOI": f"10.1007/978-3-{self.rng.randrange(10**7)}"}
            other["DOI"] = record["DOI"]
        return [record, other | self._other_people() if self.rng.random() < 0.7 else other]

    def _collection(self, record: Record) -> list[Record]:
        """A book, and a chapter of it. Its editors write the introduction, in the title's words."""
        rng, book = self.rng, self.fresh("book")
        people = book.pop("author", None) or book.get("editor", [])
        book |= {rng.choice(("editor", "editor", "editor", "author")): people}
        words = book["title"].split()
        echo = " ".join(
            words[: len(words) // 2 + 1] if rng.random() < 0.5 else words[len(words) // 2 :]
        )
        title = rng.choice((f"Introduction: {echo}", f"{echo}: {self._words(4)}", record["title"]))
        first = rng.choice((1, rng.randint(2, 300)))
        chapter = book | {"type": "chapter", "title": title, "container-title": book["title"]}
        chapter |= {"author": people[: rng.randint(1, 3)], "page": f"{first}-{first + 17}"}
        return [{name: value for name, value in work.items() if value} for work in (book, chapter)]

    def _recurring(self, record: Record) -> list[Record]:
        """A yearbook or a column: only the date tells the issues apart."""
        rng, record = (
            self.rng,
            self.fresh("report", "book", "webpage", "article-newspaper", "dataset"),
        )
        if "issued" not in record:
            return [record]
        dated = len(record["issued"]["date-parts"][0]) > 2
        if not dated and (record["type"] == "book" or rng.random() < 0.7):
            record["author"] = [{"literal": self.author.stock("organisation")}]
        later = self._later(record, *((0, 1) if dated else (1, 1, 1, 2, 3)))
        works, subtitle = [record, self._moved(record) | later], self._words(3).capitalize()
        for work in works * (rng.random() < 0.3):
            work["title"] += f". {subtitle} {work['issued']['date-parts'][0][0] - 2}"
        return works
