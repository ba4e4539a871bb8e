"""References in made-up styles.

The finder sees little more than how a reference begins and ends and how it is punctuated, so a
style is a few random choices. Real references make up the rest of its training data.
"""

import random
from typing import Any

from .corpora import Corpora
from .marks import BOLD, ITALIC, SMALL, marked
from .wording import wordings

Record = dict[str, Any]


class Style:
    """One list's way of writing references."""

    def __init__(self, corpora: Corpora, language: str, rng: random.Random) -> None:
        self.corpora, self.language, self.rng = corpora, language, rng
        pick = rng.choice
        self.words = {
            kind: pick(wordings(kind, language))
            for kind in ("and", "others", "in", "editors", "pages", "link", "accessed")
        }
        self.inverted = pick([0, 0, 1, 99, 99, 99])
        self.given = pick(["{}. ", "{}. ", "{}.", "", "", "{}"])
        self.capitals = rng.random() < (0.8 if language == "pt" else 0.1)
        self.name_style = pick([BOLD, ITALIC, SMALL, *[""] * 12])
        self.between = pick([", ", ", ", "; ", *["/", " / "] * (language == "de")])
        self.most_names = pick([1, 3, 3, 6, 30])
        self.year = pick(
            [
                " ({}). ",
                " ({}). ",
                " ({}): ",
                " ({}) ",
                ". {}. ",
                ", {}. ",
                " {}: ",
                ", {}: ",
                " ({}), ",
            ]
        )
        self.dated_first = rng.random() < 0.6
        self.after_names = pick([". ", ". ", ", ", ": "])
        self.stop = pick([". ", ". ", ", "])
        self.quoted = pick(
            ["{}", "{}", "{}", "“{}”", "‘{}’", "« {} »" if language == "fr" else "{}"]
        )
        self.italic = pick([ITALIC, ITALIC, ""])
        self.title_style = pick([BOLD, ITALIC, *[""] * 10])
        self.untitled = language == "en" and rng.random() < 0.2
        self.volume = pick(
            [
                "{v}({i}), {p}",
                "{v}({i}):{p}",
                "{v}, {p}",
                "vol. {v}, no. {i}, {P}",
                "{v} ({i}), {P}",
            ]
        )
        self.imprint = pick(["{c}: {p}", "{c}: {p}", "{p}, {c}", "{p}", "{c}"])
        self.links = pick([0, 0, 0.1, 0.4, 0.9])
        self.doi = pick(["https://doi.org/", "doi:", "DOI: ", "doi: "])
        self.end = pick([".", ".", ".", ".", ""])
        self.tail = pick([" (cit. on p. {})", " {}", " [CrossRef]", " PMID: 2{}4871", *[""] * 20])
        self.organisations = pick([0, 0.05, 0.05, 0.2, 0.6])
        self.foreign = 0 if language == "en" else pick([0, 0.2, 0.5, 0.9])
        self.english = pick(corpora.records["en"])

    def record(self) -> Record:
        rng = self.rng
        language = "en" if rng.random() < self.foreign else self.language
        if language == "en":
            source = self.english if rng.random() < 0.6 else rng.choice(self.corpora.records["en"])
        else:
            sources = self.corpora.records[language]
            source = rng.choices(sources, list(map(len, sources)))[0]
        record, fake = dict(rng.choice(source)), self.corpora.fakers[language]
        record["title"] = record["title"][:220]
        if rng.random() < self.organisations:
            acronym = "".join(rng.choices("ABCDEFGHIMNOPSTUW", k=rng.randint(3, 5)))
            words = " ".join(rng.choice(source)["title"].split()[:4])[:40]
            record["author"] = [{"literal": rng.choice([acronym, fake.company(), words])}]
            record["type"] = rng.choice(["report", "webpage"])
        elif language in ("zh", "ja") or not record.get("author"):
            names = [(fake.last_name(), fake.first_name()) for _ in range(rng.randint(1, 4))]
            record["author"] = [
                {"literal": family + given}
                if language in ("zh", "ja")
                else {"family": family, "given": given}
                for family, given in names
            ]
        if language in ("zh", "ja", "ru") and rng.random() < 0.6:
            other = rng.choice(source)["title"]
            name = {
                "zh": other[-4:] + "学报",
                "ja": other[:4] + "研究",
                "ru": "Вестник " + other[:18],
            }
            record |= {"container-title": name[language], "type": "article-journal"}
        record["year"] = rng.choice([rng.randint(1950, 2025), rng.randint(1995, 2025)])
        return record

    def names(self, record: Record) -> str:
        names = [self._name(name, at) for at, name in enumerate(record["author"])]
        if len(names) > self.most_names:
            text = self.between.join(names[: self.most_names]) + " " + self.words["others"]
        elif len(names) > 1 and self.between == ", " and self.given != "{}":
            text = f"{', '.join(names[:-1])} {self.words['and']} {names[-1]}"
        else:
            text = self.between.join(names)
        return marked(text.upper() if self.name_style == SMALL else text, self.name_style)

    def _name(self, name: dict[str, str], at: int) -> str:
        if "family" not in name or "given" not in name:
            return next(iter(name.values()))
        family, given = name["family"].upper() if self.capitals else name["family"], name["given"]
        if self.language == "ru":
            given = "".join(f"{part[0]}. " for part in [*given.split(), "В"][:2]).strip()
            return f"{family}{',' * (self.inverted == 1)} {given}"
        if self.given:
            given = "".join(self.given.format(part[0]) for part in given.split()).strip()
        if self.given == "{}" or self.language == "zh":
            return f"{family} {given.replace('.', '')}"
        return f"{family}, {given}" if at < self.inverted else f"{given} {family}"

    def reference(self, record: Record | None = None) -> tuple[str, str]:
        """The names, and all that follows them."""
        record, rng = record or self.record(), self.rng
        first = rng.randint(1, 10 ** rng.randint(2, 3))
        pages = f"{first}{rng.choice('––-')}{first + rng.randint(2, 30)}"
        facts = {
            "t": record["title"].rstrip("."),
            "j": str(record.get("container-title", ""))[:160],
            "y": record["year"],
            "v": rng.randint(1, 120),
            "i": rng.randint(1, 12),
            "p": pages,
            "P": self.words["pages"] + pages,
            "c": record.get("publisher-place") or self.corpora.fakers[self.language].city(),
            "b": record.get("publisher") or self.corpora.fakers[self.language].company(),
        }
        if self.language == "ja" and record.get("language") == "ja":
            rest = self._japanese(facts)
        elif self.language in ("ru", "zh"):
            rest = (self._gost if self.language == "ru" else self._chinese)(record, facts)
        else:
            rest = self._western(record, facts)
        if record["type"] == "webpage" or rng.random() < self.links:
            rest = f"{rest}{self.stop}{self._link(record)}"
        rest = (rest + self.end).replace("..", ".") + self.tail.format(rng.randint(2, 60))
        if self.language in ("zh", "ja") and self.stop == ", " and "http" not in rest:
            rest = rest.replace(". ", "．").replace(", ", "，").replace(".", "．")
        if record["type"] == "webpage" and rng.random() < 0.4:
            return "", rest.lstrip(".,:．， ") if not self.dated_first else rest.split(" ", 2)[-1]
        names = self.names(record)
        return names, rest[1:] if names.endswith(".") and rest[0] == "." else rest

    def _western(self, record: Record, facts: dict[str, Any]) -> str:
        title, container, year = facts["t"], marked(facts["j"], self.italic), facts["y"]
        imprint = self.imprint.format(c=facts["c"], p=facts["b"])
        if self.untitled and container:
            page = facts["p"].replace("–", "-").split("-")[0]
            short = ". ".join(word[:4] for word in facts["j"].split()[:5] if len(word) > 3)
            if self.dated_first:
                return (
                    f"{self.after_names}{marked(short, self.italic)}. {year}, {facts['v']}, {page}"
                )
            return f", {short}. {marked(str(facts['v']), BOLD)}, {page} ({year})"
        if record["type"] == "webpage":
            parts = [title]
        elif not container:
            parts = [marked(title, BOLD if self.language == "pt" else self.italic), imprint]
        elif record["type"] in ("chapter", "paper-conference"):
            if record.get("editor"):
                editors = self.names({"author": record["editor"]})
                container = f"{editors} {self.words['editors']}, {container}"
            parts = [self.quoted.format(title), f"{self.words['in']} {container}"]
            parts += self.rng.sample([facts["P"], imprint], self.rng.randint(0, 2))
        else:
            parts = [
                marked(self.quoted.format(title), self.title_style),
                f"{container}, {self.volume.format(**facts)}",
            ]
        if self.dated_first:
            year = self.rng.choice([f"{year}a", f"{year}b", "n.d.", "in press", *[year] * 40])
            return self.year.format(year) + self.stop.join(parts)
        date = f" ({year})" if self.year[1] == "(" else f", {year}"
        return self.after_names + self.stop.join(parts) + date

    def _gost(self, record: Record, facts: dict[str, Any]) -> str:
        dash = {". ": ". — ", ", ": ". – ", ": ": ". "}[self.after_names]
        repeated = f" / {self.names(record)}" if self.inverted == 1 else ""
        if record["type"] == "webpage":
            return f" {facts['t']} [Электронный ресурс]"
        if facts["j"]:
            form = " {t}{r} // {j}{d}{y}{d}Т. {v}, № {i}{d}С. {p}"
        else:
            form = " {t}{r}{d}{c} : {b}, {y}{d}{v}4 с"
        return form.format(**facts, r=repeated, d=dash)

    def _chinese(self, record: Record, facts: dict[str, Any]) -> str:
        if facts["j"]:
            form = ". {t}[J]. {j}, {y}, {v}({i}): {p}"
        else:
            form = self.rng.choice([". {t}[M]. {c}: {b}, {y}", ". {t}[D]. {b}, {y}"])
        if self.between == "; ":
            form = form.replace(" ", "")
        return form.format(**facts)

    def _japanese(self, facts: dict[str, Any]) -> str:
        if self.dated_first:
            form = "（{y}）「{t}」『{j}』{v}({i}), {p}" if facts["j"] else "（{y}）『{t}』{b}"
        else:
            form = (
                "：{t}, {j}, Vol. {v}, No. {i}, pp. {p} ({y})"
                if facts["j"]
                else "『{t}』{b}、{y}年"
            )
        return form.format(**facts)

    def _link(self, record: Record) -> str:
        rng = self.rng
        if record["type"] != "webpage" and rng.random() < 0.7:
            made_up = f"10.{rng.randint(1000, 9999)}/s{rng.randint(10**4, 10**5)}-0{record['year']}"
            return self.doi + record.get("DOI", made_up)
        fake = self.corpora.fakers["en"]
        address = record.get("URL") or fake.uri() + "/".join(
            fake.slug() for _ in range(rng.randrange(4))
        )
        seen = self.words["accessed"].format(rng.randint(2005, 2025))
        return f"{self.words['link']}{address}" + f" {seen}" * (rng.random() < 0.5)
