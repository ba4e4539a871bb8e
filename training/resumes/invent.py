"""Invented people, employers, titles and sentences. No layout is decided here."""

import random
from typing import TypeVar

import gazetteers
import stock
from languages import LANGUAGES

from farfield.tasks.resume.vocabulary import CLASSES, STATES

T = TypeVar("T")

LISTED: dict[str, list[str]] = {}
for _word, _name in CLASSES.items():
    LISTED.setdefault(_name, []).append(_word)
_SMALL = {"and", "of", "for", "the", "in", "to", "with", "on", "a", "as"}
_COMMON_ROLES = stock.words(
    """manager assistant engineer director specialist analyst coordinator associate consultant
    intern supervisor developer representative technician officer teacher lead designer executive"""
)


def titled(text: str) -> str:
    return " ".join(w if w in _SMALL else w[0].upper() + w[1:] for w in text.split())


def sentence_case(text: str) -> str:
    return text[0].upper() + text[1:]


class Inventor(random.Random):
    """A seeded source of résumé content.

    Made-up words are mixed in throughout, so that the model learns to do without its word lists.
    """

    def __init__(self, seed: int | str, language: str | None = None) -> None:
        super().__init__(seed)
        self.code = language or self.weighted({"en": 79, "de": 7, "fr": 7, "es": 7})
        self.language, self.foreign = LANGUAGES[self.code], self.code != "en"
        self.country = self.choice(gazetteers.COUNTRIES[self.code])

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def weighted(self, options: dict[T, float]) -> T:
        return self.choices(list(options), list(options.values()))[0]

    def one(self, *options: T) -> T:
        return self.choice(options)

    def several(self, make, low: int, high: int) -> list[str]:
        return [make() for _ in range(self.randint(low, high))]

    def coined(self) -> str:
        parts = self.several(lambda: self.choice(stock.ONSETS) + self.choice(stock.VOWELS), 1, 2)
        return ("".join(parts) + self.choice(stock.CODAS)).title()

    def some(self, options: list[str], made_up: float = 0.2) -> str:
        return self.coined() if self.chance(made_up) else self.choice(options)

    def word(self) -> str:
        """Any word of the language, in small letters."""
        return self.choice(gazetteers.mimesis(self.code, "text", "words")).lower()

    def words(self, low: int, high: int) -> str:
        """Words in a row as in a sentence of the language, though they mean nothing."""

        def noun() -> str:
            word = self.word() if self.chance(0.8) else self.coined().lower()
            word = word.title() if self.code == "de" and self.chance(0.6) else word
            return f"{self.choice(self.language.links)} " * self.chance(0.5) + word

        return " ".join([self.word(), *self.several(noun, low - 1, high - 1)])

    def listed(self, name: str, made_up: float = 0.0) -> str:
        word = self.some(LISTED[name], made_up)
        short = len(word) <= 3 and word not in (
            "art",
            "web",
            "inn",
            "lab",
            "rep",
            "sr",
            "jr",
            "san",
        )
        return word.upper() if short else word.title()

    def icon(self) -> str:
        """What a sign of an icon font is read as, where the font has no Unicode for it."""
        return self.choice(stock.ICONS) + " "

    def acronym(self) -> str:
        return "".join(self.choices("ABCDEFGHIKLMNPRSTUV", k=self.randint(2, 4)))

    def person(self) -> str:
        middle = self.weighted(
            {"": 16, f" {self.acronym()[0]}.": 3, f" {self.some(stock.GIVEN)}": 1.5, " van": 0.3}
        )
        given = self.some(self.one(stock.GIVEN, gazetteers.names("first")), 0.3)
        family = self.some(self.one(stock.FAMILY, gazetteers.names("last")), 0.4)
        family += f"-{self.coined()}" * self.chance(0.08)
        return "Dr. " * self.chance(0.02) + f"{given}{middle} {family}"

    def town(self) -> str:
        towns, sizes = zip(*self.choices(gazetteers.cities()[self.country], k=5), strict=True)
        return self.weighted(
            {
                self.choices(towns, sizes)[0]: 40 if self.foreign else 14,
                self.choice(stock.TOWNS): 4,
                self.listed("city"): 3,
                self.coined(): 3,
                f"{self.choice(stock.SCENERY)} {self.coined()}": 1,
            }
        )

    def region(self, style: str) -> str:
        if self.foreign or (style == "region" and self.chance(0.3)):
            return self.choice(self.one(self.language.countries, gazetteers.countries(self.code)))
        if style == "state":
            return self.choice(sorted(STATES))
        return self.choice(stock.REGIONS) if self.chance(0.25) else self.listed("region", 0.1)

    def place(self, style: str) -> str:
        if self.chance(0.04):
            return self.one("Remote", self.choice(stock.NO_PLACES), self.region("region"))
        if style == "free" or self.chance(0.03):
            return self._free_place()
        if style == "town":
            return self.town()
        return f"{self.town()}, {self.region(style)}" + ", USA" * self.chance(0.03)

    def _free_place(self) -> str:
        """Whatever people type into the box for a place."""
        town, country = self.town(), self.choice(self.language.countries)
        region, area = self.listed("region", 0.4), self.choice(self.language.areas).format(town)
        site = self.one("Office", "Campus", "HQ", "Plant", "Site", "County", "Valley", "Region")
        return self.weighted(
            {
                f"{town}, {region}, {country}": 6,
                area: 4,
                f"{area}, {country}": 1.5,
                f"{town}, {self.region('state')}": 3,
                f"{town}, {self.one(region, country)}": 3,
                self.one(town, town, country, town.lower()): 3,
                f"{self.one(town, self.some(stock.SCENERY), self.area())} {site}": 1,
                f"{town}{self.one(' / ', ' & ', ' and ', ' - ', ' | ')}{self.town()}": 1,
                self.one("Remote", "Worldwide", "Online", f"{town} (Remote)", self.street()): 1,
            }
        )

    def topic(self) -> str:
        if self.foreign or self.chance(0.15):
            return self.words(1, 2)
        return self.choice(stock.TOPICS)

    def area(self) -> str:
        return self.weighted(
            {
                titled(self.topic()): 5,
                self.listed("field"): 5,
                f"{self.listed('field', 0.5)} {self.listed('field')}": 1.5,
                self.coined(): 2,
                f"{self.coined()} {self.coined()}": 0.5,
                self.acronym(): 0.7,
                f"{self.listed('field')} {self.one('&', 'and')} {self.listed('field', 0.3)}": 1,
                f"{self.listed('field', 0.3)} {self.listed('body')}": 0.6,
            }
        )

    def _plain_title(self) -> str:
        if self.chance(0.75 if self.foreign else 0.25):
            return self.choice(gazetteers.titles(self.code))
        if self.chance(0.15):
            return self.choice(stock.MODERN_TITLES)
        role = self.choice(_COMMON_ROLES).title() if self.chance(0.5) else self.listed("role", 0.1)
        rank = self.one("Senior", "Sr.", "Lead", self.listed("rank"), self.listed("rank"))
        head = self.one("Director", "Head", "Vice President", "VP", "Manager", "Assistant Director")
        return f"{rank} " * self.chance(0.25) + self.weighted(
            {
                f"{self.area()} {role}": 14,
                role: 4,
                f"{self.area()} {self.area()} {role}": 2,
                f"{self.listed('role')} {role}": 0.7,
                f"{head} of {self.area()}": 2.5,
                f"{self.area()} {role} {self.one('I', 'II', 'III', '2')}": 0.8,
                f"{self.one('3rd', '7th', 'Fifth')} Grade {self.one('', 'Math ')}Teacher": 0.2,
                f"{self.one('Co-', 'Part-time ', 'Full-Stack ', 'Summer ')}{role}": 0.6,
                f"{self.one('Lecturer in', 'Professor of', 'Teacher of')} {self.subject()}": 0.3,
                self.area(): 0.7,
            }
        )

    def title(self) -> str:
        title, terms = self._plain_title(), ("Contract", "Part-time", "Intern")
        return title + self.weighted(
            {
                "": 30,
                self.one("/", " / ", "/ ", " & ", " and ", ", ") + self._plain_title(): 4,
                self.one(", ", ", ", " - ", " – ", " for ", "/", " ") + self.area(): 3,
                f" ({self.one(*terms, self.acronym(), self.area())})": 1.2,
            }
        )

    def employer(self) -> str:
        if self.chance(0.3):
            name = self.choice(gazetteers.companies(self.code))
            # People shorten a company's name, or add the part that they worked in.
            short = name.split()[0].rstrip(",")
            part = self.one("Research", "Labs", "AI", self.listed("field"), self.town())
            return self.weighted({name: 6, short: 2, f"{short} {part}": 1})
        if self.chance(0.06):
            first, second = self.word().title(), self.one(self.word().title(), self.coined())
            return self.one(first, f"{first} {second}", first + second, second.lower() + ".io")
        name = self.weighted(
            {
                self.coined(): 5,
                self.choice(stock.SCENERY): 2,
                f"{self.some(stock.SCENERY)} {self.some(stock.SCENERY, 0.5)}": 3,
                self.some(stock.FAMILY) + self.one("", "'s", f" & {self.coined()}"): 2,
                self.acronym(): 1.2,
                self.town(): 1,
                self.one("The ", "St. ", "U.S. ") + self.some(stock.SCENERY, 0.5): 1,
            }
        )
        kind = self.weighted(
            {"": 4, f" {self.choice(stock.TRADES)}": 4, f" {self.listed('body')}": 5,
             f" {self.listed('field')} {self.listed('body')}": 1.5}
        )  # fmt: skip
        firm = self.one(" ", " ", ", ") + self.choice(self.language.firms)
        return self.weighted(
            {
                name + kind + firm * self.chance(0.25): 30,
                self.school(): 2,
                f"{name}{kind} ({self.one(self.acronym(), self.coined())})": 0.6,
                f"{self.area()} {self.one('Lab', 'Group', 'Department')}, {self.school()}": 0.4,
                f"{self.one('City', 'Bank', 'Department', 'Office')} of {self.town()}": 1,
                self.one(
                    "Self-employed", "Freelance", "Self Employed", f"{self.coined()}.com"
                ): 0.7,
            }
        )

    def school(self) -> str:
        name = self.one(self.town(), self.coined(), f"{self.some(stock.SCENERY)} {self.coined()}")
        school = self.choice(self.language.schools).format(name)
        if self.chance(0.15):
            return self.choice(gazetteers.mimesis(self.code, "person", "university"))
        campus = self.one(", ", " at ", " - ") + self.town()
        return self.weighted(
            {
                school: 20,
                school + campus: school.startswith("Univ") * 3,
                f"{self.acronym()} {self.town()}": 1,
                self.acronym(): 0.5,
                self.one("{} ({})", "{1} ({0})").format(school, self.acronym()): 1.2,
                self.one(self.coined(), f"{self.coined()} {self.some(stock.SCENERY)}"): 1,
                f"{school} {self.one('-', '–')} {self.coined()} School of {self.subject()}": 0.5,
            }
        )

    def subject(self) -> str:
        return self.choice(self.language.subjects) if self.chance(0.7) else self.area()

    def degree(self) -> str:
        return self.choice(stock.LONG_DEGREES if self.chance(0.1) else self.language.degrees)

    def heading(self, section: str) -> str:
        usual, rare = self.language.headings[section]
        return self.choice(stock.items(rare if self.chance(0.25) else usual))

    def duration(self) -> str:
        year, years, month, months = self.language.units
        a, b = self.randint(0, 9), self.randint(0, 11)
        parts = [f"{a} {year if a == 1 else years}" * bool(a)]
        parts += [f"{b} {month if b == 1 else months}" * bool(b)]
        return " ".join(filter(None, parts)) or f"1 {month}"

    def thing(self) -> str:
        return self.weighted(
            {
                f"{self.choice(stock.ADJECTIVES)} {self.choice(stock.THINGS)}": 4,
                f"{self.topic()} {self.choice(stock.THINGS)}": 3,
                self.choice(stock.THINGS): 3,
                self.topic(): 2,
                f"{self.coined().lower()} {self.word()}": 1.5,
                self.words(1, 4): 4,
                f"{self.randint(2, 400)} {self.choice(stock.THINGS)}": 1,
                self.choice(stock.TOOLS): 0.7,
                f"the {self.area()} {self.one('team', 'Department', 'Program')}": 0.8,
            }
        )

    def _tail(self) -> str:
        year = self.randint(1995, 2025)
        makers = {
            lambda: f" {self.one('for', 'and', 'with', 'of', 'in', 'to', 'on')} {self.thing()}": 12,
            lambda: f", {self.thing()} and {self.thing()}": 3,
            lambda: f" to {self.choice(stock.VERBS)[1]} {self.thing()}": 4,
            lambda: f" {self.choice(stock.TAILS)}": 3,
            lambda: self.one(f" by {self.randint(3, 80)}%", f" worth ${self.randint(2, 90)}M"): 2,
            lambda: f" {self.one('with the', 'as', 'reporting to the')} {self._plain_title()}": 1,
            lambda: f" {self.one('at', 'for', 'including')} {self.employer()}": 1,
            lambda: f" in {self.place('state')}": 0.3,
            lambda: self.one(
                f" in {year}", f" in March {year}", f" ({year})", f" from {year} to {year + 2}"
            ): 0.8,
        }
        return self.weighted(makers)()

    def filler(self) -> str:
        """Dummy text, as a form that was not filled in has."""
        if self.chance(0.5):
            return sentence_case(" ".join(self.choices(stock.LOREM, k=self.randint(3, 22))))
        return self.choice(stock.PROMPTS) + self.one("", f" {self.words(1, 9)}")

    def employed(self, employer: str) -> str:
        """A sentence that names an employer."""
        if self.chance(0.3):
            start, link = sentence_case(self.words(2, 5)), self.one("at", "for", "with")
            return f"{start} {link} {employer}{self.one(',', '')} {self.words(3, 6)}."
        form = self.choice(stock.EMPLOYED_AT)
        return form.format(employer, verb=self.choice(stock.VERBS)[0], thing=self.thing())

    def remark(self) -> str:
        """A sentence that names no employer, though it may name a place, a tool or a subject."""
        name = self.one(self.town(), self.region("region"), self.choice(stock.TOOLS), self.area())
        start = self.one(sentence_case(self.words(2, 5)), self.duty())
        link = self.one("in", "in", "on", "and", "of", "using", "across", "about", "")
        middle = f" {link} {name}" * bool(link) * self.chance(0.7)
        return f"{start}{middle}{self.one('', f', {self.words(2, 6)}', f' {self.words(2, 6)}')}."

    def duty(self, tense: int = 0) -> str:
        if self.foreign:
            opening = self.one(self.choice(self.language.openings), self.word().title())
            tool = f" {self.choice(stock.TOOLS)}" * self.chance(0.2)
            return f"{opening} {self.choice(self.language.links)} {self.words(2, 10)}{tool}"
        verb = self.choice(stock.VERBS)[tense]
        start = self.weighted(
            {verb: 14, "responsible for": 1.5, self.coined().lower() + "ed" * (not tense): 4,
             f"{verb} and {self.choice(stock.VERBS)[tense]}": 2, f"I {verb}": 0.5,
             self.topic() + self.one(":", ",", " of"): 1.5}
        )  # fmt: skip
        return sentence_case(f"{start} {self.thing()}{''.join(self.several(self._tail, 0, 3))}")

    def pitch(self) -> str:
        if self.foreign:
            return f"{self.one(self.title(), self.word().title())} {self.words(5, 14)}."
        quality, title = self.choice(stock.QUALITIES), self.one(self.title(), self.title().lower())
        start = self.one(
            f"{quality} {title} with {self.randint(2, 25)}{self.one('', '+')}"
            " years of experience in",
            f"{quality} and {self.choice(stock.QUALITIES)} professional with a background in",
            f"seeking a position as a {title} where I can use my",
            "to obtain a role that makes use of",
            "proven record of",
            f"I am a {quality} {title} who enjoys",
            "passionate about",
        )
        return sentence_case(f"{start} {self.thing()}{''.join(self.several(self._tail, 0, 2))}.")

    def tagline(self) -> str:
        """What an employer does."""
        kind = self.one("provider", "startup", "company", "nonprofit", "maker")
        return f"{self.one('A', 'Leading', '$40M')} {self.topic()} {kind} for {self.thing()}"

    def skill(self) -> str:
        return self.weighted(
            {
                self.topic(): 6,
                self.choice(stock.TOOLS): 5,
                self.coined(): 2,
                f"{self.choice(stock.QUALITIES)} {self.topic()} skills": 0.7,
                self.topic() + self.one(" experience", " expertise", " background", " expert"): 0.6,
                self.choice(stock.QUALITIES) + self.one("", f" {self.listed('role').lower()}"): 1,
                self.one("education", "projects", "software", "bilingual", "certification"): 0.15,
            }
        )

    def credential(self) -> str:
        name = self.one(
            f"Certified {self._plain_title()}",
            f"{self.area()} {self.one('Certificate', 'Certification', 'License', 'Level 2')}",
            f"{self.choice(stock.TOOLS)} Certified",
            f"Licensed {self.listed('role')} ({self.acronym()})",
        )
        return name + self._source()

    def award(self) -> str:
        prize = self.one(self.choice(stock.PRIZES), f"{self.coined()} {self.one('Award', 'Prize')}")
        return self.one("", "", "Received ", "Named ") + prize + self._source()

    def membership(self) -> str:
        return self.one(
            f"{self.one('American', 'National', self.town())} {self.area()} Association",
            f"Society of {self.area()} {self.listed('role')}s",
            f"{self.some(stock.SCENERY)} {self.one('Club', 'Food Bank', 'Shelter', 'Foundation')}",
        )

    def _source(self) -> str:
        year = self.randint(1998, 2026)
        return self.one("", "", f", {self.employer()}", f" – {self.acronym()}") + self.one(
            "", "", f", {year}", f" ({year})", f"\t{year}", f", June {year}"
        )

    def aside(self) -> str:
        """A line for a section of odds and ends."""
        return self.one(
            "References available upon request",
            f"{self.person()}, {self.title()}, {self.employer()}",
            f"{self.person()}\n{self.title()}\n{self.phone()}\n{self.email(self.person())}",
            f"{self.paper()} {self.one('—', '-', 'at')} {self.venue()}"
            f" ({self.randint(1999, 2025)})",
            f"{self.paper()} (US Patent {self.randint(7, 11)},{self.randint(100, 999)},012)",
            "Willing to relocate",
            "Full clean driving licence",
            self.duty(),
        )

    def paper(self) -> str:
        title = f"{self.thing()} {self.one('for', 'in', 'of', 'with', 'via')} {self.words(2, 5)}"
        return self.one(sentence_case(title), titled(title), f"{self.coined()}: {titled(title)}")

    def venue(self) -> str:
        return self.one(
            f"Journal of {self.subject()}",
            f"{self.acronym()} {self.randint(2005, 2025)}",
            f"Proceedings of the {self.area()} Conference",
            f"{self.coined()} Press",
        )

    def project(self) -> str:
        return self.one(
            self.coined(),
            self.coined() + self.choice(stock.GADGETS),
            self.coined().lower() + self.one("", "-cli", ".js"),
            f"{self.area()} {self.choice(stock.GADGETS)}",
            f"{self.coined()} {self.area()} {self.some(stock.GADGETS)}",
        )

    def phone(self) -> str:
        shape = self.one(
            "(###) 555-01##", "###-555-01##", "###.555.01##", "+1 ### 555 01##",
            "+1 (###) 555-01##", "07700 900###", "+44 20 7946 0###", "+## ### 555 ####",
            "###55501##",
        )  # fmt: skip
        return "".join(str(self.randint(2, 9)) if sign == "#" else sign for sign in shape)

    def handle(self, person: str) -> str:
        parts = person.lower().replace(".", "").replace("'", "").split()
        return self.one(".", "", "-", "_").join((parts[0], parts[-1])) + self.one("", "", "82")

    def email(self, person: str) -> str:
        return (
            f"{self.handle(person)}@{self.coined().lower()}.{self.one('com', 'com', 'edu', 'org')}"
        )

    def link(self, person: str) -> str:
        site = self.one("linkedin.com/in/{}", "github.com/{}", "{}.dev", "{}.com")
        address = self.one("", "", "www.", "https://") + site.format(self.handle(person))
        return self.weighted({address: 8, "LinkedIn": 1, "GitHub": 0.7, "Portfolio": 0.5})

    def site(self) -> str:
        return self.one("", "www.", "https://") + self.coined().lower() + self.one(".com", ".org/")

    def street(self) -> str:
        if self.foreign:
            name = self.one(self.coined(), self.word().title())
            return self.language.street.format(name=name, number=self.randint(1, 150))
        flat = self.one("", "", "", f", Apt {self.randint(1, 30)}", f" #{self.randint(1, 400)}")
        kind = self.one("Street", "St.", "Ave", "Road", "Drive", "Lane", "Way", "Blvd", "Gardens")
        number, side = self.randint(1, 9999), self.one("", "", "N. ")
        return f"{number} {side}{self.some(stock.SCENERY, 0.5)} {kind}{flat}"

    def headline(self) -> str:
        more = {
            "": 12,
            self.one(" | ", " · ", " & ") + self.one(self.area(), self.title()): 3,
            f" at {self.employer()}": 1.5,
        }
        return self.title() + self.weighted(more | {f" with a love of {self.topic()}": 0.5})

    def detail(self) -> str:
        """An item under an item. It often has a year and names, as the head of an entry does."""
        year = self.randint(2005, 2026)
        return self.one(
            f"{self.venue()} {self.one('paper', 'talk', 'poster')} on {self.topic()}",
            f"{titled(self.thing())} ({year})",
            f"{self.project()}, {year} – {year + 1}",
            f"{self.one('Client', 'Partner', 'Project')}: {self.employer()}",
            self.award(),
            self.duty(),
        )

    def grade(self) -> str:
        mark = f"3.{self.randint(1, 99)}"
        return self.one(
            f"GPA: {mark}", f"{mark}/4.0 GPA", f"GPA: {mark}/4.00, {self.choice(stock.PRIZES)}",
            f"{self.one('GPA', 'CGPA', 'Grade')} {mark}", f"{self.randint(60, 99)}%",
            "Magna Cum Laude", "First Class Honours", "Dean's List", "Note: 1,7", "Mention bien",
        )  # fmt: skip

    def study_notes(self) -> list[str]:
        courses = ", ".join(self.several(self.subject, 2, 6))
        return [
            self.grade(),
            f"{self.one('Relevant coursework', 'Modules', 'Coursework')}: {courses}",
            f"{self.one('Thesis', 'Dissertation', 'Final project')}: {self.paper()}",
            f"{self.one('Advisor', 'Supervisor')}: {self.one('Prof. ', '')}{self.person()}",
            self.one(self.award(), self.duty(), f"Member, {self.membership()}"),
        ]
