"""Whole résumés. Each draws one style and keeps to it, as people do."""

import textwrap

import stock
from heads import JOB_ORDERS, PROJECT_ORDERS, STUDY_ORDERS, DateStyle, HeadStyle
from invent import Inventor, sentence_case, titled
from markup import document, marked, unmarked

from farfield import Document

_OPTIONAL = {"accomplishments": 0.3, "certifications": 0.3, "activities": 0.3, "projects": 0.3,
             "languages": 0.25, "interests": 0.2, "other": 0.25}  # fmt: skip
_HEADING_FORMS = {"{}": 6, "## {}": 7, "{}:": 1.5, "{}\n----------": 1, "=== {} ===": 0.2,
                  "________________\n{}": 0.2, "**{}**": 0.2}  # fmt: skip
_WITH_ENTRIES = ("experience", "education", "projects", "activities", "contact")


def resume(seed: int) -> Document:
    return document(Page(Inventor(seed)).write(), seed)


class Page:
    def __init__(self, dice: Inventor) -> None:
        self.dice = dice
        self.person = dice.person()
        self.anonymous = dice.chance(0.08)
        self.width = dice.weighted({10_000: 5, 130: 2, 100: 2, 78: 1.5, 50: 0.5})
        self.bullet = dice.weighted({"• ": 6, "": 6, "- ": 2, "* ": 1, "▪ ": 0.3, "  - ": 0.4})
        self.stop = dice.one(".", ".", "")
        self.heading_form = dice.weighted(_HEADING_FORMS)
        self.heading_case = dice.weighted({str: 5, str.upper: 5, str.capitalize: 1})
        self.headings = dice.weighted({"above": 22, "none": 1, "beside": 1})
        self.airy = dice.chance(0.6)
        self.between_entries = "\n\n" if self.airy and dice.chance(0.8) else "\n"
        self.dates = DateStyle.draw(dice)
        self.places = dice.weighted({"state": 6, "region": 3, "town": 2})
        self.jobs = HeadStyle.draw(dice, JOB_ORDERS, "l" * dice.chance(0.3))
        self.shouted = dice.weighted({"": 12, "t": 1, "e": 1.5, "te": 0.3})
        self.taglines = dice.chance(0.04)
        self.run_on = dice.chance(0.08)
        self.grouped = dice.chance(0.12)
        self.withheld = dice.choice(stock.WITHHELD_EMPLOYERS), dice.choice(stock.WITHHELD_PLACES)
        self.loose_commas = dice.chance(0.3 if self.anonymous else 0.02)
        self.head_bullet = dice.weighted({"": 12, "• ": 1, "- ": 0.3, "1. ": 0.2})
        self.year = dice.randint(2005, 2027)

    def write(self) -> str:
        dice = self.dice
        main = ["experience", "education"][:: dice.weighted({1: 3, -1: 1})]
        rest = [name for name, share in _OPTIONAL.items() if dice.chance(share)]
        dice.shuffle(rest)
        order = main + rest
        if rest and dice.chance(0.35):
            order.insert(dice.randint(0, 1), order.pop())
        for _ in range(dice.weighted({0: 1, 1: 7, 2: 2.5})):
            order.insert(dice.choice((0, len(order), dice.randint(0, len(order)))), "skills")
        if dice.chance(0.1):
            order.insert(dice.randint(1, len(order)), "experience")
        if dice.chance(0.7):
            order.insert(0 if dice.chance(0.9) else dice.randint(0, len(order)), "summary")
        sidebar = not self.anonymous and self.headings != "none" and dice.chance(0.18)
        if sidebar:
            order.insert(dice.choice((0, 0, dice.randint(0, len(order)))), "contact")
        parts = [self._top(sidebar), *(self._section(name, at) for at, name in enumerate(order))]
        return ("\n\n" if self.airy else "\n").join(filter(None, parts))

    def _top(self, sidebar: bool) -> str:
        dice = self.dice
        more = {"": 12, f" | {dice.area()}": 2, f" at {dice.employer()}": 0.7}
        line = dice.title() + dice.weighted(more | {f" with a love of {dice.topic()}": 0.5})
        headline = marked(
            "headline", dice.weighted({line: 6, line.upper(): 3, line.capitalize(): 1})
        )
        if self.anonymous:
            return headline * dice.chance(0.8)
        name = marked("name", self.person.upper() if dice.chance(0.3) else self.person)
        name += dice.weighted({"": 12, f", {dice.one('PhD', 'CPA', 'MBA', dice.acronym())}": 1})
        name = dice.weighted({name: 20, f"Name: {name}": 1, f"# {name}": 0.5})
        name = dice.weighted({"": 14, "Curriculum Vitae\n": 0.5, "RESUME\n": 0.5}) + name
        gap = dice.one("\n", "\n", "\n\n") if self.airy else "\n"
        details = "" if sidebar else self._details()
        if details and dice.chance(0.6):
            whole = _contact(name + dice.weighted({gap: 12, "\t": 1, " | ": 0.5}) + details)
            return whole + (gap + headline) * dice.chance(0.12)
        parts = [_contact(name), headline * dice.chance(0.9), details and _contact(details)]
        return gap.join(filter(None, parts))

    def _details(self) -> str:
        dice = self.dice
        code = dice.one("", "", f" {dice.randint(10000, 99999)}", f" {dice.acronym()[:2]}4 7PL")
        home = marked("location", dice.place(self.places) + code)
        if dice.chance(0.35):
            home = marked("address", dice.street()) + dice.one(", ", ", ", "\n", " | ") + home
        found = [
            (dice.one("Address", "Location"), home, 0.8),
            (dice.one("Phone", "Tel", "Mobile", "M"), dice.phone(), 0.9),
            (dice.one("Email", "E-mail", "E"), dice.email(self.person), 1),
            (dice.one("Web", "LinkedIn", "Portfolio"), dice.link(self.person), 0.5),
            ("GitHub", dice.link(self.person), 0.25),
            ("", dice.one("Nationality: Irish", "Date of birth: 4 May 1990", "US Citizen"), 0.08),
            ("", f"Department of {dice.subject()}, {dice.school()}", 0.04),
        ]
        if dice.chance(0.5):
            found.insert(dice.randint(1, 3), found.pop(0))
        caption = dice.weighted({"": 8, "{}: ": 3, "{}\t": 0.5, "{}\n": 0.3})
        sign = dice.weighted(
            {"\n": 6, " | ": 5, " • ": 2, " · ": 1, "\t": 1.5, ", ": 0.4, " ": 0.6}
        )
        text = ""
        for name, value, share in found:
            if dice.chance(share):
                joint = "\n" if dice.chance(0.15) else sign
                text += joint * bool(text) + caption.format(name) * bool(name) + value
        return text

    def _section(self, name: str, position: int) -> str:
        dice = self.dice
        usual, rare = stock.HEADINGS[name]
        words = self.heading_case(dice.choice(stock.items(rare if dice.chance(0.25) else usual)))
        body = getattr(self, f"_{name}")()
        if name not in _WITH_ENTRIES and self.headings == "above" and dice.chance(0.4):
            # People put anything under any heading, and the heading decides.
            body = "\n".join(dice.several(self._anything, 1, 3))
        bare = name == "summary" and position == 0 and dice.chance(0.15)
        if self.headings == "none" or bare or (name == "contact" and dice.chance(0.3)):
            return marked(name, body)
        if name not in _WITH_ENTRIES and dice.chance(0.9 if self.headings == "beside" else 0.03):
            return marked(name, f"{words}: {body}")
        form = self.heading_form if dice.chance(0.97) else dice.weighted(_HEADING_FORMS)
        lines = form.split("\n")
        heading = "\n".join(marked("heading", x.format(words)) if "{" in x else x for x in lines)
        return marked(name, heading + ("\n\n" if self.airy and dice.chance(0.4) else "\n") + body)

    def _anything(self) -> str:
        dice = self.dice
        makers = {self._duties: 5, self._skills: 3, self._summary: 1, self._other: 0.5}
        makers |= {self._accomplishments: 1, self._certifications: 1, self._activities: 0.7}
        makers[lambda: self._short_list(dice.one(dice.title, dice.area, dice.employer), 5)] = 2
        return unmarked(dice.weighted(makers)())

    def _wrapped(self, text: str, hang: str = "") -> str:
        if len(text) <= self.width or "\n" in text or "\t" in text:
            return text
        return textwrap.fill(text, self.width, subsequent_indent=hang, break_on_hyphens=False)

    def _list(self, items: list[str], bullet: str | None = None) -> str:
        bullet = self.bullet if bullet is None else bullet
        return "\n".join(self._wrapped(bullet + item, " " * len(bullet)) for item in items)

    def _short_list(self, make, most: int) -> str:
        return self._list(self.dice.several(make, 1, most), self.dice.one(self.bullet, ""))

    def _duties(self) -> str:
        dice = self.dice
        tense = dice.chance(0.3)
        duties = dice.several(lambda: dice.duty(tense), 1, dice.choice((2, 4, 7)))
        if dice.chance(0.15):
            return self._wrapped(" ".join(duty + dice.one(".", ".", ".", "") for duty in duties))
        duties = [duty + self.stop for duty in duties]
        if dice.chance(0.15):
            terse = (lambda: titled(dice.thing()), dice.area, lambda: titled(dice.duty()))
            for _ in range(dice.randint(1, 3)):
                duties.insert(dice.randint(0, len(duties)), sentence_case(dice.choice(terse)()))
        lines = [self._list([duty]) for duty in duties]
        if dice.chance(0.12):
            lines.insert(0, self._wrapped(dice.duty() + "."))
        if dice.chance(0.08):
            caption = dice.choice(stock.SUBHEADINGS)
            lines.insert(dice.randrange(len(lines)), caption + dice.one(":", ":", ""))
        if dice.chance(0.06):
            lines.append(f"{dice.one('Technologies', 'Skills', 'Tools', 'Stack')}: {self._tools()}")
        return "\n".join(lines)

    def _tools(self) -> str:
        return ", ".join(self.dice.several(lambda: self.dice.some(stock.TOOLS), 1, 5))

    def _place(self) -> str:
        place = self.withheld[1] if self.anonymous else self.dice.place(self.places)
        return marked("location", place.replace(", ", " , ") if self.loose_commas else place)

    def _period(self, start: int, end: int | None) -> str:
        return marked("dates", self.dates.period(self.dice, start, end))

    def _job_fields(self, number: int, employer: str) -> dict[str, str]:
        dice = self.dice
        end = self.year - 3 * number
        title = dice.title()
        title = dice.weighted({title: 30, title.capitalize(): 1.5, title.lower(): 0.3})
        fields = {
            "t": marked("title", title.upper() if "t" in self.shouted else title),
            "e": marked("employer", employer.upper() if "e" in self.shouted else employer),
            "l": self._place(),
            "d": self._period(end - 2, None if not number and dice.chance(0.6) else end),
        }
        if dice.chance(0.04):
            fields["d"] += dice.one(" (2 years 3 months)", " · 1 yr 4 mos", " (Contract)")
        if self.taglines:
            fields["e"] += dice.one(f" ({dice.tagline()})", f" – {dice.tagline()}")
        elif dice.chance(0.02):
            fields["e"] += dice.one(" · Full-time", f" ({dice.topic()})", " (acquired in 2019)")
        missing = dice.weighted({"": 40, "l": 2, "d": 0.7, "e": 0.4})
        return {field: text for field, text in fields.items() if field != missing}

    def _entry(self, head: str, body: str) -> str:
        joint = " " if self.run_on and not self.bullet and self.dice.chance(0.7) else "\n"
        joint = "\n\n" if self.airy and self.year % 5 == 0 else joint
        return marked("entry", self.head_bullet + head + joint * bool(body) + body)

    def _experience(self, employer=None) -> str:
        dice, entries = self.dice, []
        described = dice.chance(0.4 if self.jobs.column_names or self.head_bullet else 0.92)
        for number in range(dice.randint(1, 2 if employer else 5)):
            name = self.withheld[0] if self.anonymous else (employer or dice.employer)()
            fields = self._job_fields(number, name)
            if self.grouped and "e" in fields and dice.chance(0.6):
                entries += self._promotions(number, fields)
            else:
                body = self._duties() if described and dice.chance(0.93) else ""
                entries.append(self._entry(self.jobs.write(fields), body))
        return self._table(self.jobs, entries)

    def _promotions(self, number: int, fields: dict[str, str]) -> list[str]:
        """One employer over several jobs. With dates of its own, it is an entry of its own."""
        dice = self.dice
        top = fields["e"] + (dice.one(", ", "\t", " – ") + fields["l"] if "l" in fields else "")
        form = dice.one("{t}\t{d}", "{t} ({d})", "{t}, {d}", "{t}\n{d}", "{t} | {d}")
        roles = [self._job_fields(number + step, "-") for step in range(dice.randint(2, 3))]
        heads = [form.format(**role) for role in roles if "d" in role]
        if "d" in fields and heads and dice.chance(0.4):
            stay = dice.weighted({f"\t{fields['d']}": 3, "\n4 years 7 months": 1})
            about = "\n" + self._wrapped(dice.tagline() + ".")
            first = [marked("entry", top + stay + about * dice.chance(0.3))]
        else:
            first, heads = [], ["\n".join([top, *heads[:1]]), *heads[1:]]
        return first + [self._entry(head, self._duties()) for head in heads]

    def _table(self, style: HeadStyle, entries: list[str]) -> str:
        return self.between_entries.join(filter(None, [style.column_names, *entries]))

    def _education(self) -> str:
        dice, entries = self.dice, []
        style = HeadStyle.draw(
            dice, STUDY_ORDERS, "l" * dice.chance(0.45) + "d" * dice.chance(0.08)
        )
        sign = dice.weighted({" in ": 6, ", ": 4, " ": 2, ": ": 1, " : ": 0.5, " - ": 1, "\n": 0.6})
        ranges = dice.chance(0.5)
        for number in range(dice.randint(1, 3)):
            year = self.year - 6 - 3 * number
            degree = marked("degree", dice.choice(stock.DEGREES)) + sign
            degree += marked("area", dice.subject()) + f", Minor in {dice.subject()}" * dice.chance(
                0.04
            )
            cue = dice.weighted({"": 10, "Graduated ": 0.6, "Expected ": 0.6, "Class of ": 0.2})
            single = cue + marked("dates", self.dates.date(dice, year))
            fields = {
                "g": marked("degree", dice.choice(stock.WHOLE_DEGREES))
                if dice.chance(0.2)
                else degree,
                "s": marked("school", dice.school()),
                "l": self._place(),
                "d": self._period(year - 4, year) if ranges != dice.chance(0.15) else single,
            }
            fields.pop(
                dice.weighted({"": 30, "g": 1, "d": 1.5, "l": 2, "s": 2 * bool(number)}), None
            )
            grade = dice.one(f"GPA: 3.{dice.randint(1, 99)}", "3.8/4.0 GPA", "Magna Cum Laude",
                             "First Class Honours", "Dean's List")  # fmt: skip
            head = style.write(fields) + (dice.one(", ", " | ", "\t") + grade) * dice.chance(0.1)
            notes = [
                grade,
                f"{dice.one('Relevant coursework', 'Modules', 'Coursework')}: "
                + ", ".join(dice.several(dice.subject, 2, 6)),
                f"Thesis: {titled(dice.thing())} in {dice.subject()}",
                dice.one(dice.award(), dice.duty(), f"Member, {dice.membership()}"),
            ]
            notes = [note for note in notes if dice.chance(0.17)]
            notes += dice.several(dice.subject, 3, 9) if dice.chance(0.04) else []
            notes += dice.several(dice.credential, 1, 3) if dice.chance(0.04) else []
            entries.append(self._entry(head, self._list(notes)))
        return self._table(style, entries)

    def _projects(self) -> str:
        dice, entries = self.dice, []
        style = HeadStyle.draw(
            dice, PROJECT_ORDERS, "k" * dice.chance(0.5) + "d" * dice.chance(0.5)
        )
        sign = dice.one(": ", " – ", " - ") if dice.chance(0.25) else None
        for number in range(dice.randint(1, 4)):
            name, year = marked("name", dice.project()), self.year - number
            about = f"{dice.one('A', 'An', 'Open-source')} {dice.topic()} tool for {dice.thing()}."
            if sign:
                entries.append(
                    marked("entry", self._list([name + sign + dice.one(about, dice.duty())]))
                )
                continue
            when = dice.one(self._period(year, year), marked("dates", self.dates.date(dice, year)))
            extra = self._tools() if dice.chance(0.85) else dice.link(self.person)
            head = style.write({"n": name, "k": extra, "d": when})
            entries.append(self._entry(head, dice.one(about, self._duties(), self._duties())))
        return self.between_entries.join(entries)

    def _activities(self) -> str:
        dice = self.dice
        if dice.chance(0.5):
            return self._experience(lambda: dice.one(dice.membership(), dice.employer()))

        def line() -> str:
            role = marked(
                "title", dice.one("Member", "Volunteer", "Treasurer", dice.listed("role"))
            )
            body, sign = marked("employer", dice.membership()), dice.one(", ", " – ")
            head = dice.one(body, role + sign + body, body + sign + role)
            head += f", {self._period(self.year - 4, self.year)}" * dice.chance(0.35)
            return marked("entry", self.bullet + dice.weighted({head: 5, dice.duty(): 1}))

        return "\n".join(dice.several(line, 1, 4))

    def _skills(self) -> str:
        dice = self.dice
        case = dice.choice((sentence_case, sentence_case, titled, str))
        sign = dice.weighted({", ": 8, " | ": 1, " • ": 1, "; ": 0.7, "\t": 0.7})

        def row(most: int) -> str:
            return sign.join(dice.several(lambda: case(dice.skill()), 2, most))

        kind = dice.weighted({"list": 4, "row": 3, "groups": 3})
        if kind == "list":
            return self._list(dice.several(lambda: case(dice.skill()), 3, 12))
        if kind == "row":
            return self._wrapped(row(dice.choice((6, 12, 35))))
        joint = dice.weighted({": ": 8, "\t": 1, "\n": 1, ":\n": 0.5})
        groups = dice.sample(stock.SKILL_GROUPS, dice.randint(2, 4))
        return self._list([group + joint + row(7) for group in groups], dice.one(self.bullet, ""))

    def _summary(self) -> str:
        sentences = self.dice.several(self.dice.pitch, 1, 4)
        return (
            self._list(sentences) if self.dice.chance(0.2) else self._wrapped(" ".join(sentences))
        )

    def _accomplishments(self) -> str:
        return self._duties() if self.dice.chance(0.4) else self._short_list(self.dice.award, 4)

    def _certifications(self) -> str:
        return self._short_list(self.dice.credential, 4)

    def _languages(self) -> str:
        dice = self.dice
        form = dice.one("{} ({})", "{}: {}", "{} – {}", "{}", "{}\t{}", "{1} in {0}")
        tongues = dice.sample(stock.TONGUES, dice.randint(1, 4))
        known = [sentence_case(form.format(t, dice.choice(stock.FLUENCY))) for t in tongues]
        return self._list(known) if dice.chance(0.5) else ", ".join(known)

    def _interests(self) -> str:
        liked = self.dice.sample(stock.PASTIMES, self.dice.randint(2, 6))
        if self.dice.chance(0.3):
            return self._list(list(map(sentence_case, liked)))
        return self._wrapped(sentence_case(self.dice.one("", "", "I enjoy ") + ", ".join(liked)))

    def _other(self) -> str:
        return self._short_list(self.dice.aside, 3)

    def _contact(self) -> str:
        return marked("entry", self._details())


def _contact(text: str) -> str:
    return marked("contact", marked("entry", text))
