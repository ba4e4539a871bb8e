"""All that is not a reference list: prose, notes, tables, and what only looks like a list."""

import random
import re
from statistics import median

from farfield.tasks.references.finding.features.shapes import CLASS_OF

from .citing import Style
from .corpora import Corpora
from .marks import BOLD, ITALIC, marked, plain
from .wording import wordings

_ENGLISH = re.compile(r"\b[A-Za-z]{2,}\b")
_SERIES = (
    *("No. {n} {a}: {t}, {y}", "{n}/{y}\t{a}: {t}", "{n}\t{t}. {a}, {y}", "{m}. {b}. {t}."),
    *("{m}. {t}, by {a}", "{m}\t{b}, {t}", "{b} (ed.): {t}", "Vol. {m}: {b}. {t}. {y}."),
)
_COLOPHONS = (
    "© {year} {company}. All rights reserved.",
    "Received {day} March {year}; accepted {day} June {year}",
    "(Manuscript received May {day}, {year}.)",
    "Submitted: {day}.03.{year}",
    "{name}, {company}, {address}. E-mail: {email}",
    "Department of Mathematics, University of {city}, {address}",
    "Email address: {email}",
    "Dr. {name}, {job}, {company}, {city}, {email}",
    "{name} received the Ph.D. degree from the University of {city} in {year}. She is now a "
    "{job} with {company}, {city}. Her research interests include {title}.",
    "{name}, geb. {year}, ist wissenschaftlicher Mitarbeiter an der Universität {city}. "
    "Arbeitsschwerpunkte: {title}.",
    "Publisher’s Note {company} remains neutral with regard to jurisdictional claims.",
    "{name}, University of {city}, {city}, {year}.",
    "{name}, {company}, {city}",
    "{initials}, {company}, {city}, {year}.",
    "{initials}, {city} University, {address}",
    "{initials}, {city} University, {city}, {year}–{year}.",
    "Published: {day} February {year}",
    "Eingereicht am: {day}.03.{year}",
    "Disclaimer/Publisher’s Note: The statements contained in all publications are the authors’.",
)


class Filler:
    """Text for one document. English is taken from real articles; other prose is made up."""

    def __init__(self, corpora: Corpora, language: str, rng: random.Random) -> None:
        self.corpora, self.language, self.rng = corpora, language, rng
        self.fake = corpora.fakers[language]
        self.style = Style(corpora, language, rng)
        self.unspaced = language in ("zh", "ja")
        self._cites = rng.choice([0, 0.1, 0.4])
        self._scholarly_notes = rng.choice([0.1, 0.7, 0.95])
        self._real_notes = language == "it" or rng.random() < 0.08

    def word(self, kind: str) -> str:
        return self.rng.choice(wordings(kind, self.language))

    def title(self, most: int = 60) -> str:
        title = self.rng.choice(self.rng.choice(self.corpora.records[self.language]))["title"]
        return title[: most // 3] if self.unspaced else " ".join(title.split()[: most // 8])

    def sentence(self) -> str:
        rng = self.rng
        if self.language == "en":
            lines = rng.choice(self.corpora.zones["body"])
            at = rng.randrange(len(lines))
            found = re.findall(r"(?<=\. )[A-Z][^.]{25,250}\.", _joined(lines[at : at + 8]))
            return found[0] if found else self.sentence()
        words: list[str] = []
        for _ in range(rng.randint(2, 7)):
            words += [self.word("glue") for _ in range(rng.randint(1, 2))]
            if self.unspaced:
                words.append(self.title(30)[-rng.randint(2, 9) :] + "，" * (rng.random() < 0.3))
            else:
                found = re.findall(r"[^\W\d]{4,}", self.title(120)) or self.fake.words(2)
                found = found[rng.randrange(len(found)) :][: rng.randint(1, 3)]
                if self.language != "de" and rng.random() < 0.9:
                    found = [word.lower() for word in found]
                words.append(" ".join(found) + "," * (rng.random() < 0.2))
        if rng.random() < self._cites:
            name, year, page = self.fake.last_name(), rng.randint(1950, 2024), rng.randint(1, 300)
            forms = f"({name} {year})", f"({name} et al., {year}: {page})", f"[{page % 40}]"
            words.insert(rng.randint(1, len(words)), rng.choice(forms))
        if self.unspaced:
            return "".join(words).rstrip("，") + "。"
        text = " ".join(words).rstrip(",")
        return f"{text[0].upper()}{text[1:]}."

    def paragraphs(self, lines: int, zone: str = "body") -> list[str]:
        """Paragraphs that fill about so many lines. Real ones include tables and formulas."""
        rng = self.rng
        if self.language != "en" and rng.random() < (0.9 if self.unspaced else 0.35):
            counts = [rng.randint(1, 6) for _ in range(max(1, lines // 5))]
            return [" ".join(self.sentence() for _ in range(count)) for count in counts]
        stretch = rng.choice(self.corpora.zones[zone])
        at = rng.randrange(max(1, len(stretch) - lines)) if zone == "body" else 0
        stretch = stretch[at : at + lines]
        full, found, open_lines = max(35, 0.85 * median(map(len, stretch))), [], []
        for line in stretch:
            open_lines.append(line)
            if len(line) < full:
                found.append(_joined(open_lines))
                open_lines = []
        found += [_joined(open_lines)] if open_lines else []
        foreign = self.language != "en" and not self.unspaced and rng.random() < 0.9
        return [_ENGLISH.sub(self._translated, text) for text in found] if foreign else found

    def _translated(self, match: re.Match[str]) -> str:
        """A word of this language in place of an English one, which keeps real punctuation."""
        word = match[0]
        if word.lower() in CLASS_OF and CLASS_OF[word.lower()] in "fv&i":
            found = self.word("glue")
        elif word.islower() and len(word) > 3:
            found = self.rng.choice(self.corpora.vocabulary[self.language])
        else:
            return word
        return found.capitalize() if word[0].isupper() else found

    def emphasised(self, text: str) -> str:
        """Now and then with a phrase, or all of it, in italics or bold."""
        rng, style = self.rng, self.rng.choice([ITALIC, ITALIC, ITALIC, BOLD])
        if (draw := rng.random()) < 0.06:
            return marked(text, style)
        words = text.split(" ")
        for _ in range(rng.randint(1, 3) * (draw < 0.35 and ITALIC not in text)):
            at = rng.choice([0, rng.randrange(len(words)), rng.randrange(len(words))])
            end = at + rng.randint(1, 7)
            words[at:end] = [marked(" ".join(words[at:end]), style)]
        return " ".join(words)

    def note(self) -> str:
        rng = self.rng
        if self._real_notes:
            return rng.choice(self.corpora.notes)[:900]
        if rng.random() > self._scholarly_notes:
            other = [self.sentence(), self.sentence() + " " + self.sentence(), self.fake.uri()]
            return rng.choices(other, [5, 4, 1])[0]
        if rng.random() < 0.25:
            return self.word("ibid").format(rng.randint(1, 400), name=self.fake.last_name())
        works = ["".join(self.style.reference()) for _ in range(rng.choice([1, 1, 1, 2, 3, 6]))]
        text = "; ".join(work.rstrip(".") for work in works) + "."
        before = [self.word("see") + " ", "", f"{self.sentence()} {self.word('see')} "]
        return (
            rng.choices(before, [3, 4, 2])[0] + text + f" {self.sentence()}" * (rng.random() < 0.2)
        )

    def table(self) -> list[str]:
        """A caption, rows, and perhaps a source."""
        rng = self.rng
        cells = [
            lambda: f"{rng.random() * 100:.1f}",
            lambda: str(rng.randint(1950, 2024)),
            lambda: f"{self.fake.last_name()} et al. ({rng.randint(1980, 2024)})",
            lambda: f"{self.fake.last_name()}, {rng.randint(1980, 2024)} [{rng.randint(1, 60)}]",
            lambda: self.title(24),
            lambda: f"{rng.randint(1, 90)} ({rng.randint(1, 40)}–{rng.randint(41, 99)})",
        ]
        columns = rng.choices(cells, k=rng.randint(1, 4))
        rows = ["\t".join(cell() for cell in columns) for _ in range(rng.randint(0, 10))]
        number = rng.choice([":", *(f" {rng.randint(1, 9)}{stop}" for stop in ".: ")])
        caption = f"{self.word('caption')}{number} {self.title(90)}"
        cited = rng.choice([self.sentence(), "".join(self.style.reference())])
        return [caption, *rows, *[f"{self.word('source')} {cited}"] * (rng.random() < 0.4)]

    def points(self) -> list[str]:
        """A numbered or bulleted list, or a glossary."""
        rng = self.rng
        form = rng.choice(["{}. ", "{}. ", "{}) ", "({}) ", "• ", "– ", "{} ", "{c} – ", "{c}\t"])
        item = rng.choice([self.sentence, self.sentence, self.title, self._dated_point])
        return [
            form.format(n, c="".join(rng.choices("ABCDEFGMNPRST", k=3))) + item()
            for n in range(1, rng.randint(3, 10))
        ]

    def _dated_point(self) -> str:
        return f"{self.fake.name()}, {self.fake.company()}, {self.rng.randint(1980, 2024)}"

    def contents(self) -> list[str]:
        rng = self.rng
        leader = rng.choice(["\t", " " + ". " * 12, "." * 30, " "])
        titles = [f"{n // 3 + 1}.{n % 3 + 1} {self.title()}" for n in range(rng.randint(3, 14))]
        titles += [self.word("list"), self.word("after")]
        if rng.random() < 0.2:
            return titles
        return [f"{title}{leader}{3 * at + 2}" for at, title in enumerate(titles)]

    def index(self) -> list[str]:
        rng, fake = self.rng, self.corpora.fakers[self.rng.choice([self.language, "en"])]
        head = rng.choice(
            [
                lambda: f"{fake.last_name()}, {fake.first_name()}",
                lambda: f"{fake.last_name()}, {fake.first_name()} {fake.first_name()[0]}.",
                lambda: f"{fake.last_name()}, {fake.first_name()[0]}.",
                lambda: self.title(20).lower(),
            ]
        )
        gap, found = rng.choice([", ", ", ", " ", "\t"]), []
        for name in sorted(head() for _ in range(rng.randint(3, 45))):
            pages = sorted(rng.sample(range(1, 600), rng.choice([1, 1, 2, 2, 3, 5, 14])))
            places = [rng.choice([f"{p}–{p + 2}", f"{p}n", *[str(p)] * 6]) for p in pages]
            found.append(name + gap + ", ".join(places))
        return found

    def series(self) -> list[str]:
        """The other titles that a series of reports advertises."""
        top = self.rng.randint(20, 200)
        if self.rng.random() < 0.5:
            form = self.rng.choice(["", "", "{:02}. ", "Nr. {} "])
            return [
                form.format(at + 1) + "".join(self.style.reference()) for at in range(top // 12)
            ]
        form = self.rng.choice(_SERIES)
        return [
            form.format(
                n=top - at,
                m=at + 1,
                a=self.fake.name(),
                b=self.style.reference()[0].rstrip(".,: ") or self.fake.name(),
                t=self.title(120),
                y=2015 - at // 4,
            )
            for at in range(self.rng.randint(4, 16))
        ]

    def colophon(self) -> str:
        rng, fake = self.rng, self.corpora.fakers["en"] if self.unspaced else self.fake
        return rng.choice(_COLOPHONS).format(
            year=rng.randint(1985, 2025),
            day=rng.randint(1, 28),
            company=fake.company(),
            name=fake.name(),
            initials=f"{fake.first_name()[0]}. {fake.first_name()[0]}. {fake.last_name()}",
            address=fake.address().replace("\n", ", "),
            email=fake.email(),
            city=fake.city(),
            job=fake.job(),
            title=self.title(90),
        )

    def running_head(self) -> str:
        rng = self.rng
        journal = (
            f"{marked(self.title(30), ITALIC)} {rng.randint(1, 60)} ({rng.randint(1990, 2024)})"
        )
        real = rng.choice(self.corpora.zones["headnote"])[0]
        return plain(rng.choice([journal, f"{self.fake.last_name()} et al.", self.title(), real]))[
            :70
        ]


def _joined(lines: list[str]) -> str:
    return re.sub(r"(?<=[a-z])-\n", "", "\n".join(lines)).replace("\n", " ")
