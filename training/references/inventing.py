"""Words, people, organisations and titles, in the language of the work that is being made up."""

import calendar
import random
import re
from typing import Any

from shelves import SCRIPTS, STOCK, UNSPACED, Library, Record

_PARTICLES = (
    *("van", "van der", "van den", "von", "de", "de la", "da", "dos", "del", "ter"),
    *("Van", "Van der", "De", "Le", "El", "Al", "Di", "Ben", "Mac", "St."),
)
# The share of lists in which all that is rare is four times as common. At its true rate, a rare
# form would meet too few styles to be learnt.
_ECCENTRICS = 0.25


class Inventor:
    def __init__(self, library: Library, rng: random.Random, language: str) -> None:
        self.library, self.rng, self.spoken = library, rng, language
        self.case = rng.choices(("kept", "sentence", "title"), (6, 3, 1))[0]
        self.eccentric = rng.random() < _ECCENTRICS

    def chance(self, chance: float) -> bool:
        return self.rng.random() < chance * (4 if self.eccentric and chance < 0.08 else 1)

    def shelf(self, name: str, language: str = "") -> list[Any]:
        return self.library.shelves.get((language or self.spoken, name), [])

    def any(self, name: str, language: str = "") -> Any:
        return self.rng.choice(self.shelf(name, language) or self.shelf(name, "en"))

    def stock(self, name: str, language: str = "", /, **slots: object) -> str:
        """A value made from one of the patterns of stock.toml."""
        choices = STOCK[language or self.spoken].get(name) or STOCK["en"][name]
        pattern = self.rng.choice(choices.split("|"))
        return re.sub(r"{(\w+)}", lambda at: str(slots.get(at[1]) or self.slot(at[1])), pattern)

    def slot(self, name: str) -> str:
        rng, spoken = self.rng, self.spoken
        if digits := re.fullmatch(r"d(\d)", name):
            return str(rng.randrange(10 ** (int(digits[1]) - 1), 10 ** int(digits[1])))
        match name:
            case "n":
                return str(rng.randint(1, 9))
            case "day":
                return str(rng.randint(1, 28))
            case "two":
                return f"{rng.randint(1, 12):02}"
            case "year":
                return str(rng.randint(1950, 2025))
            case "month" | "mon":
                return calendar.month_name[rng.randint(1, 12)][: 3 if name == "mon" else None]
            case "pages":
                return self.pages()
            case "letter":
                return rng.choice("ABCDEFGHILMNOPRSTUVW")
            case "acronym" if self.chance(0.3):
                short = self.any("organisations", "en")[-1]
                return short if short.isupper() and len(short) < 8 else self.slot(name)
            case "acronym":
                return "".join(rng.choices("AACCDEEFGIILMNOPRSSTUW", k=rng.randint(3, 5)))
            case "brand":
                return self._brand()
            case "small_brand":
                return self._brand().lower()
            case "family":
                person = self.person()
                return person.get("family") or person["literal"][:2]
            case "person":
                return " ".join(reversed(self._named("en").values()))
            case "city":
                return self.stock("place") if spoken in SCRIPTS else self.any("cities")[0]
            case "body":
                return self.organisation()
            case "short_journal":
                return self.any(rng.choice(("medline", "chemistry")), "en")[-1]
            case "english_title":
                return self.any("titles", "en")
            case "word" | "topic":
                return self.topic(1 if name == "word" else rng.randint(1, 3))
        return self.stock(name)

    def pages(self, most: float = 3.1) -> str:
        first = int(10 ** self.rng.uniform(0, most))
        return f"{first}-{first + self.rng.randint(2, 35)}"

    def topic(self, length: int) -> str:
        """A few words from the middle of a title."""
        if self.spoken == "ja":
            return "".join(self._japanese_word() for _ in range(length))
        while True:
            title = self.any("titles")
            if self.spoken in UNSPACED:
                if found := re.findall("[\u4e00-\u9fff]{2}", title):
                    return "".join(self.rng.choices(found, k=min(length, 2)))
                continue
            words = re.findall(r"[^\W\d_]+", title)[1:]
            at = self.rng.randrange(len(words) + 1)
            words = words[at : at + length]
            if words and min(len(words[0]), len(words[-1])) > 4:
                return " ".join(word.capitalize() if len(word) > 3 else word for word in words)

    def _japanese_word(self) -> str:
        shelf = self.rng.choices(("", "Noun.verbal", "Noun", "loans"), (10, 3, 3, 3))[0]
        return self.any(shelf) if shelf else self.stock("term")

    def _brand(self) -> str:
        """A product, a project or an instrument: a common word, a name, or parts of words."""
        if self.chance(0.3):
            return self.stock("known_brand", "en")
        words = []
        while len(words) < 2:
            words += re.findall("[A-Za-z]{4,9}", self.any("titles", "en"))[1:]
        one, other = map(str.capitalize, self.rng.sample(words, 2))
        made = (
            one,
            one,
            one + other,
            one[:3] + other[2:],
            one[:4] + self.stock("brand_ending", "en"),
        )
        return self.rng.choice((*made, self.any("given-names", "en").split()[0]))

    def _named(self, language: str = "") -> Record:
        name = self.any("people", language)
        return {key: name[key] for key in ("family", "given", "literal") if key in name}

    def person(self) -> Record:
        rng, spoken = self.rng, self.spoken
        if spoken == "zh":
            known, *others = (self.any("people") for _ in range(rng.choice((2, 3, 3, 3))))
            given = ((other.get("given") or other["literal"])[-1] for other in others)
            first = known.get("family") or known["literal"][0]
            family = first if self.chance(0.8) else self.any("family-names")[:1]
            more = self.topic(1)[: rng.randint(1, 2)] if self.chance(0.3) else "".join(given)
            more = self.any("given-names") if self.chance(0.2) else more
            return {"literal": family[:2] + more}
        if spoken == "ja":
            family = self.stock("surname") if self.chance(0.4) else self.any("family-names")
            given = self.any("given-names")
            return {"literal": family + given, "parts": (family, given)}
        if spoken == "ru" and self.chance(0.7):
            given = f"{self.any('given-names')} {rng.choice('АВГИМНПСЮ')}."
            return {"family": self.any("family-names"), "given": given}
        if spoken == "ru":
            return self._named()
        if self.chance(0.28):
            return self._unusual_person()
        suffix = {"suffix": rng.choice(("Jr.", "Jr.", "II", "III", "3rd"))}
        name = self._named("en" if self.chance(0.2) else "")
        return name | (suffix if spoken == "en" and self.chance(0.02) else {})

    def _unusual_person(self) -> Record:
        rng, person = self.rng, self._named()
        family, given, middle = person["family"], person["given"], self._named()["given"].split()[0]
        listed = {"family": self.any("family-names"), "given": self.any("given-names")}
        joint = rng.choice((*"      ---", " y ", " y ", " i ", " e ", " de "))
        second = joint + self.any("family-names")
        chinese = self.any("chinese", "en")
        syllables = re.sub(
            r"(?<=[aeiou])(?:ng|n)?(?=[^aeioung])", r"\g<0> ", chinese["given"], count=1
        )
        forms = {
            (family, f"{given[0]}. {middle}"): 2,
            (
                family,
                " ".join(self._named()["given"][0] + "." for _ in range(rng.randint(3, 5))),
            ): 3,
            (f"{rng.choice(_PARTICLES)} {family}", middle): 5,
            (listed["family"], listed["given"]): 9,
            (listed["family"] + second, listed["given"]): 12 if self.spoken in ("es", "pt") else 7,
            (chinese["family"], syllables.replace(" ", rng.choice("- "))): 1.5,
            (family, ""): 1,
        }
        family, given = rng.choices(list(forms), list(forms.values()))[0]
        return {"family": family, "given": given} if given else {"family": family}

    def people(self, most: int) -> list[Record]:
        count = min(self.rng.choice((1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7)), most)
        return [self.person() for _ in range(count)]

    def organisation(self) -> str:
        if self.chance(0.5 if self.spoken == "en" else 0.25):
            name, *short = self.any(
                "organisations", self.spoken if self.spoken in SCRIPTS else "en"
            )
            return f"{name} ({short[0]})" if short and self.chance(0.15) else name
        return self.stock("organisation")

    def school(self) -> str:
        listed = self.spoken == "en" or self.chance(0.3 if self.spoken in SCRIPTS else 0.1)
        listed &= bool(self.shelf("universities")) or self.spoken not in SCRIPTS
        school = (
            self.any("universities")[0] if listed and self.chance(0.8) else self.stock("school")
        )
        if self.chance(0.15):
            unit = self.stock("department")
            return school + unit if self.spoken in UNSPACED else f"{unit}, {school}"
        return school

    def title(self, real: str) -> str:
        if self.spoken == "ja" and self.chance(0.85):
            return self.stock("title") + self.stock("subtitle") * self.chance(0.25)
        title = real
        if self.spoken in ("ru", "it", "pt", "de") and self.chance(0.35):
            # These languages have few records, so halves of titles are joined anew.
            head, tail = real.split(), self.any("titles").split()
            title = " ".join(head[: len(head) // 2 + 1] + tail[len(tail) // 2 :])
        if self.spoken == "de" and self.chance(0.3):
            mark = self.rng.choice((". ", ". ", " - ", ": ", "? "))
            title = self.topic(self.rng.randint(1, 5)) + mark + title
        elif self.chance(0.1) and self.spoken not in UNSPACED:
            title = self.topic(self.rng.randint(1, 4))
        elif self.chance(0.08) and self.spoken == "en":
            title = self.stock("title", real=real)
        if self.spoken == "en" and self.case == "sentence":
            return title[0] + re.sub(r"(?<!: )\b[A-Z][a-z]+", lambda w: w[0].lower(), title[1:])
        if self.spoken == "en" and self.case == "title":
            return re.sub(r"\b[a-z]{4,}", lambda word: word[0].capitalize(), title)
        return title

    def address(self, kind: str = "") -> str:
        """A web address, perhaps with the folder in which works of this type are kept."""
        if self.chance(0.15 if kind else 0.4):
            return self.any("URL")
        words = re.findall("[a-z]{3,}", " ".join(self.any("titles", "en") for _ in "ab").lower())
        host = self.rng.choice(("https://www.", "http://www.", "https://", "http://", "www."))
        host += (words or ["x"])[0] + self.stock("domain")
        if f"{kind}_folder" in STOCK["en"] and self.chance(0.6):
            host += "/" + self.stock(f"{kind}_folder")
        path = self.rng.choice("/-_").join(words[1 : self.rng.randint(1, 6)])
        return f"{host}/{path}{self.rng.choice(('', '', '/', '.pdf', '.html')) if path else ''}"
