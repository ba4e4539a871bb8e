"""CSL records put together from the fields of labelled references."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import farfield as ff
from farfield.tasks.references.conventions import reconciled
from farfield.tasks.references.vocabulary import kind

_TELLTALES = {
    "de": "und der die das zur zum im für von eine einer über hrsg hg zeitschrift verlag",
    "fr": "les le du et une dans pour sur à au aux revue",
    "es": "el los las del y una para por con revista da do em di della",
    "en": "the of and for with on to",
}
_INVERTED = re.compile(r"([A-ZÀ-Þ][a-zß-ž-]+), ([A-ZÀ-Þ][a-zß-ž]{2,})\b")
_FAMILY = re.compile(r"\b[A-ZÀ-Þ][a-zß-ž]{2,}(?:-[A-Z][a-zß-ž]+)?(?=,? [A-Z]\b)")
_CLEAN = re.compile(r"[\w'’ .,:;?&()/–-]+(?<! [.,])", re.I)
_TYPES = {
    "humanities": (26, 28, 24, 2, 8, 2, 8, 2),
    "science": (52, 10, 7, 10, 6, 3, 11, 1),
}
_TYPE_NAMES = (
    *("article-journal", "book", "chapter", "paper-conference"),
    *("report", "thesis", "webpage", "article-newspaper"),
)
_GENRES = {
    "thesis": {
        "de": ("Dissertation", "Diss.", "Diplomarbeit", "Unveröffentlichte Masterarbeit"),
        "fr": ("Thèse de doctorat", "Mémoire de master"),
        "es": ("Tesis doctoral",),
        "en": ("PhD thesis", "Ph.D. dissertation", "Master's thesis", "Doctoral dissertation"),
    },
    "report": {
        "de": ("Arbeitspapier", "Discussion Paper", "Forschungsbericht", "Manuskript"),
        "fr": ("Rapport de recherche", "Document de travail"),
        "es": ("Informe técnico", "Documento de trabajo"),
        "en": ("Working Paper", "Discussion Paper", "Technical Report", "Research Report"),
    },
}

_RIVERS = (" a.M.", " a. M.", "/M.", "/Main", " am Main", " i.Br.", " bei Hamburg")

Pools = dict[tuple[str, str], list[str]]


def references(documents: Iterable[ff.Document]) -> Iterator[ff.Document]:
    """Each line of the documents, with its spans."""
    for document in documents:
        for line in re.finditer(".+", document.text):
            first, end = line.span()
            spans = [s for s in document.spans if first <= s.start and s.end <= end]
            yield ff.Document(
                line[0], tuple(ff.Span(s.start - first, s.end - first, s.label) for s in spans)
            )


def language_of(text: str) -> str:
    words = re.findall(r"\w\w+|[yà]", text.lower())
    counts = {
        name: sum(map(found.split().__contains__, words)) for name, found in _TELLTALES.items()
    }
    return max(reversed(counts), key=counts.__getitem__)


def pools_of(humanities: Iterable[ff.Document], science: Iterable[ff.Document]) -> Pools:
    """The distinct values of each field, by language. English is split by discipline."""
    pools: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for english, documents in (("en", humanities), ("science", science)):
        for reference in references(map(reconciled, documents)):
            language = language_of(reference.text).replace("en", english)
            for label, value in _values(reference):
                pools[language, label][value] = None
    return {key: list(values) for key, values in pools.items()}


def _values(reference: ff.Document) -> Iterator[tuple[str, str]]:
    for span in reference.spans:
        label, text = span.label, span.text
        kinds = set(map(kind, re.findall(r"\w+", text)))
        if label in ("author", "editor"):
            if name := _INVERTED.match(text):
                yield from zip(("family", "given"), name.groups(), strict=True)
            yield from (("family", family) for family in _FAMILY.findall(text))
        if label in ("url", "doi"):
            if " " not in text and text.startswith(("http", "10.")):
                yield label, text
        elif _CLEAN.fullmatch(text) and not re.search(r" [.,]|[a-z]{2}[A-Z]", text):
            if label in ("author", "publisher") and "institution" in kinds:
                label = "publisher" if "publisher" in kinds else "institution"
            elif label == "booktitle" and "meeting" in kinds:
                label = "proceedings"
            yield label, text


@dataclass(frozen=True)
class Habits:
    """What the author of one list cites, and how fully."""

    pools: Pools
    language: str
    discipline: str
    rng: random.Random

    def records(self, count: int) -> list[dict[str, Any]]:
        rng = self.rng
        weights = [weight * rng.expovariate(1) ** 0.5 for weight in _TYPES[self.discipline]]
        left_out = {
            variable
            for variable, chance in (
                ("DOI", 0.8),
                ("ISBN", 0.93),
                ("issue", 0.2),
                ("number-of-pages", 0.9),
                ("publisher", 0.4 if self.language == "de" else 0.1),
                ("publisher-place", 0.03 if self.language == "de" else 0.15),
            )
            if rng.random() < chance
        }
        records: list[dict[str, Any]] = []
        for number, item_type in enumerate(rng.choices(_TYPE_NAMES, weights, k=count)):
            record = self._record(item_type)
            if records and "author" in records[-1] and "author" in record and rng.random() < 0.12:
                record["author"] = records[-1]["author"]
            kept = {key: value for key, value in record.items() if key not in left_out}
            records.append({**kept, "id": f"r{number}", "type": item_type})
        return records

    def _record(self, item_type: str) -> dict[str, Any]:
        rng = self.rng
        english = "science" if self.discipline == "science" else "en"
        language = self.language if self.language != "en" and rng.random() < 0.75 else english
        maker = _Maker(self.pools, language, rng)
        year = rng.randint(1950, 2025) if rng.random() < 0.9 else rng.randint(1780, 1950)
        day = [year, rng.randint(1, 12), rng.randint(1, 28)]
        dated = item_type == "article-newspaper" or rng.random() < 0.06
        record = {
            "author": maker.names(7 if self.discipline == "science" else 3),
            "title": maker.title(),
            "issued": {"date-parts": [day[: rng.choice((2, 3, 3)) if dated else 1]]},
        }
        if rng.random() < (0.45 if item_type in ("report", "webpage") else 0.03):
            record["author"] = [{"literal": maker.organisation()}]
        if item_type == "webpage" or rng.random() < (0.25 if item_type == "report" else 0.02):
            accessed = [rng.randint(2000, 2025), *day[1:]]
            record |= {"URL": maker.pick("url"), "accessed": {"date-parts": [accessed]}}
        if item_type == "webpage" and rng.random() < 0.2:
            del record[rng.choice(("author", "issued"))]
        record |= maker.details(item_type)
        if item_type in ("book", "report") and rng.random() < 0.18:
            record["editor"] = record.pop("author")
        return record


@dataclass(frozen=True)
class _Maker:
    pools: Pools
    language: str
    rng: random.Random

    def pick(self, label: str) -> str:
        """A value in the language or, the fewer of those there are, an English one."""
        own = self.pools.get((self.language, label), [])
        chosen = own if self.rng.random() < len(own) / (len(own) + 8) else self.pools["en", label]
        return self.rng.choice(chosen)

    def disguised(self, text: str, chance: float) -> str:
        """Some words made new, since most words of a real list were never seen in training."""

        def changed(word: re.Match[str]) -> str:
            plain = kind(word[0]) in ("Xx", "xx", "abstract")
            if not plain or self.rng.random() > chance:
                return word[0]
            return word[0][0] + "".join(self.rng.choices("aeioulnrst", k=2)) + word[0][3:]

        return re.sub(r"[^\W\d_]{5,}", changed, text)

    def names(self, most: int) -> list[dict[str, str]]:
        rng, names = self.rng, []
        for _ in range(min(1 + int(rng.expovariate(3 / most)), 12)):
            given = self.disguised(self.pick("given"), 0.3)
            if rng.random() < 0.2:
                given += rng.choice(
                    (f" {self.pick('given')[0]}.",) * 3 + (f"-{self.pick('given')}",)
                )
            name = {"family": self.disguised(self.pick("family"), 0.6), "given": given}
            if rng.random() < 0.04:
                name["non-dropping-particle"] = rng.choice(("van", "von", "de", "van der"))
            names.append(name)
        return names

    def organisation(self) -> str:
        name = self.disguised(self.pick("institution"), 0.3)
        acronym = "".join(self.rng.choices("ABCDEFGHILMOSUWZ", k=self.rng.randint(3, 5)))
        plain = _shortened(self.pick("title"), self.rng).title().split()[:3]
        return self.rng.choice((name, name, " ".join(plain), acronym, f"{name} ({acronym})"))

    def title(self, label: str = "title") -> str:
        rng, text = self.rng, self.pick(label)
        subtitled = {"de": 0.45, "science": 0.03}.get(self.language, 0.15)
        if not re.search(r"[.:?] ", text) and rng.random() < subtitled:
            stops = (". ",) * (6 if self.language != "en" else 2) + (": ", ": ", " – ", "? ")
            text = _shortened(text, rng) + rng.choice(stops) + _shortened(self.pick("title"), rng)
        elif rng.random() < 0.12:
            text = _shortened(text, rng)
        return self.disguised(text, 0.15 if self.language in ("en", "science") else 0.6)

    def imprint(self, publisher: str = "publisher") -> dict[str, str]:
        place = self.disguised(self.pick("location"), 0.5)
        if self.language == "de" and self.rng.random() < 0.15:
            place = place.split()[0].strip(",") + self.rng.choice(_RIVERS)
        if self.rng.random() < 0.14:
            place += self.rng.choice(("/", "/", ", ", "; ", " / ")) + self.pick("location")
        if self.language == "de" and self.rng.random() < 0.05:
            place += self.rng.choice((" u.a.", " u. a.", " etc."))
        return {"publisher-place": place, "publisher": self.disguised(self.pick(publisher), 0.4)}

    def details(self, item_type: str) -> dict[str, Any]:
        rng = self.rng
        first = rng.randint(1, rng.choice((60, 400, 400, 1500)))
        pages = f"{first}-{first + rng.randint(1, 40)}"
        journal = self.disguised(self.pick("journal"), 0.25)
        book = self.title(rng.choice(("title", "booktitle")))
        language = self.language.replace("science", "en")
        genre = rng.choice(_GENRES.get(item_type, _GENRES["report"])[language])
        series = {
            "collection-title": self.disguised(self.pick("series"), 0.6),
            "collection-number": rng.randint(1, 200),
        }
        rare = [(0.1, {"edition": rng.randint(2, 9)}), (0.07, series)]
        rare += [(0.05, {"volume": rng.randint(1, 4)})]
        # Each group of variables, with the chance that it is given.
        groups: dict[str, list[tuple[float, dict[str, Any]]]] = {
            "article-journal": [
                (1, {"container-title": journal}),
                (0.88, {"volume": rng.randint(1, rng.choice((60, 60, 400)))}),
                (0.75, {"issue": rng.choice((*range(1, 13), 1, 2, 3, 4, "1/2", "3-4"))}),
                (0.93, {"page": pages}),
                (0.7, {"DOI": self.pick("doi")}),
            ],
            "book": [
                (1, self.imprint()),
                (0.04, {"translator": self.names(1)}),
                (0.02, {"editor": self.names(2)}),
                (0.7, {"ISBN": f"978-{rng.randint(0, 3)}-{first}-{rng.randint(10000, 99999)}-4"}),
                (0.8, {"number-of-pages": rng.randint(80, 700)}),
                *rare,
            ],
            "chapter": [
                (1, {"container-title": book, **self.imprint()}),
                (0.93, {"editor": self.names(4)}),
                (0.88, {"page": pages}),
                *rare,
            ],
            "paper-conference": [
                (1, {"container-title": self.pick("proceedings")}),
                (0.2, {"editor": self.names(4)}),
                (0.5, self.imprint()),
                (0.75, {"page": pages}),
            ],
            "report": [
                (0.9, self.imprint("institution")),
                (0.55, {"genre": genre, "number": str(rng.randint(1, 999))}),
            ],
            "thesis": [(1, {"genre": genre, **self.imprint("institution")})],
            "webpage": [
                (0.25, {"container-title": journal}),
                (0.15, {"publisher": self.organisation()}),
            ],
            "article-newspaper": [
                (1, {"container-title": journal}),
                (0.5, {"page": first % 40 + 1}),
            ],
        }
        given = (group for chance, group in groups[item_type] if rng.random() < chance)
        return {key: value for group in given for key, value in group.items()}


def _shortened(title: str, rng: random.Random) -> str:
    words = re.split(r"[.:?] ", title)[0].split()[: rng.randint(2, 10)]
    while len(words) > 1 and kind(words[-1]) in ("article", "link-word", "and", "in", "particle"):
        words.pop()
    return " ".join(words).rstrip(",")
