"""The sources of whole résumés. Each draws one style and keeps to it, as people do."""

from dataclasses import replace

import stock
from heads import JOB_ORDERS, PROJECT_ORDERS, STUDY_ORDERS, DateStyle, HeadStyle
from invent import Inventor, sentence_case, titled
from markup import KINDS, in_capitals, marked, unmarked, with_first_cell

_OPTIONAL = {"accomplishments": 0.25, "certifications": 0.25, "activities": 0.25, "projects": 0.25,
             "languages": 0.25, "interests": 0.2, "other": 0.2, "publications": 0.15}  # fmt: skip
_WITH_ENTRIES = ("experience", "education", "projects", "activities", "contact", "publications")
_SHORT = ("contact", "skills", "languages", "interests", "certifications", "accomplishments")


class Page:
    """`medium` is pdf, docx, md, txt, or "copied": text that has lost all of its layout.

    A `brief` résumé costs little to learn from, and shows more ways to begin and to list entries.
    """

    def __init__(self, dice: Inventor, medium: str, brief: bool = False) -> None:
        self.dice, self.medium, self.brief = dice, medium, brief
        laid_out, copied = medium in ("pdf", "docx"), medium == "copied"
        self.person = dice.person()
        self.anonymous = dice.chance(0.6 if copied and not brief else 0.02)
        self.stop = dice.one(".", ".", "")
        self.heading_case = dice.weighted(
            {str: 5, str.upper: 0.5 if copied else 5, str.lower: 0.7 * laid_out + 0.1}
        )
        self.headings = dice.weighted(
            {"above": 22, "none": 22 * (copied and not brief) + 0.3, "inline": 0.5}
        )
        self.airy = not copied and dice.chance(0.8)
        self.between_entries = "\n\n" if self.airy and dice.chance(0.5 if brief else 0.85) else "\n"
        self.dates = DateStyle.draw(dice)
        if copied and dice.chance(0.2):
            self.dates = replace(self.dates, sign=dice.one("\nto\n", "\nto\n", " -\n"))
        self.blanks = {field: dice.choice(texts) for field, texts in stock.BLANKS.items()}
        self.unfilled = not copied and dice.chance(0.06)
        if self.unfilled and dice.chance(0.7):
            self.dates = replace(self.dates, blank=dice.one(str, str, str.lower)(self.blanks["d"]))
        self.places = dice.weighted({"state": 6, "region": 3, "town": 2, "free": 1})
        self.aside = dice.weighted({"": 7, "d": 2, "dl": 0.5, "ld": 1}) if laid_out else ""
        self.flat = 40 if copied else 0.7
        self.jobs = self._head_style(JOB_ORDERS, "l" * dice.chance(0.5 if brief else 0.3))
        self.in_prose = not copied and not dice.foreign and dice.chance(0.12 if brief else 0.02)
        # The share of jobs that name no employer, as those of people who work for themselves.
        self.unnamed = dice.weighted({0: 20, 0.4: 1, 1: 0.5}) * (not self.anonymous)
        self.unnamed = 0.3 if self.in_prose else self.unnamed
        if self.jobs.column_names and dice.chance(0.3):
            # Each end of a range has a column of its own.
            self.dates = replace(self.dates, sign="\t", lead="")
        self.groups = not copied and dice.chance(0.1)
        # Where an employer's site or the terms of a job stand: after a field, or below the rest.
        self.site = dice.weighted({"": 30, "e": 1.5, "end": 1})
        self.terms = dice.weighted({"": 30, "e": 0.5, "t": 0.5, "l": 0.5})
        self.extra_sign = dice.one(" ", "\t", "\t", "\n", " | ", " · ")
        # The fields that are set in capitals, in jobs and in degrees alike.
        self.shouted = dice.weighted({"": 12, "tg": 1, "es": 1.3, "e": 0.3, "tges": 0.6})
        self.shouted += dice.weighted({"": 20, "d": 1, "dl": 1})
        self.taglines, self.durations = dice.chance(0.04), dice.chance(0.12)
        self.run_on = copied and dice.chance(0.15)
        self.grouped = not self.aside and not self.anonymous and dice.chance(0.15)
        self.subheadings = dice.sample(
            stock.SUBHEADINGS, dice.weighted({0: 80 if copied else 16, 1: 2, 2: 1.5})
        )
        self.nested = dice.chance(0.2)
        self.withheld = dice.choice(stock.WITHHELD_EMPLOYERS), dice.choice(stock.WITHHELD_PLACES)
        self.loose_commas = dice.chance(0.6 if self.anonymous else 0.01)
        self.head_item = dice.weighted({None: 20, 0: 2, 1: 1}) if not self.aside else None
        self.sidebar = laid_out and self.headings == "above"
        self.sidebar &= dice.chance(0.15 if self.aside else 0.4)
        self.terse = brief and dice.chance(0.25)
        self.long = 3 if copied else 1
        # The shares of résumés whose degrees have no dates, and whose subjects have a caption.
        self.undated, self.majors = 0.1, 0.15
        self.year = dice.weighted({dice.randint(2005, 2027): 25, dice.randint(1500, 1950): 1})

    def _head_style(self, orders: dict[str, float], without: str) -> HeadStyle:
        style = HeadStyle.draw(self.dice, orders, without + self.aside, self.flat)
        share = 0.5 if orders is STUDY_ORDERS else 0.15
        if self.brief and not style.captions and self.dice.chance(share):
            joints = [", " if joint in ("\n", " ") else joint for joint in style.joints]
            return replace(style, joints=tuple(joints))
        return style

    def write(self) -> str:
        dice, order = self.dice, self._order()
        gap = "\n\n" if self.airy else "\n"
        apart = not self.anonymous and self.headings != "none"
        apart &= dice.chance(0.8 if self.sidebar else 0.08)
        if apart:
            order.insert(dice.choice((0, 0, 0, dice.randint(0, len(order)))), "contact")
        short = (*_SHORT, "education") if dice.chance(0.35) else _SHORT
        short += ("summary", "other", "projects", "activities")[: dice.choice((0, 0, 0, 1, 2, 4))]
        beside = [name for name in order if self.sidebar and name in short]
        top = self._top(apart)
        side = [top] if beside and dice.chance(0.3) else []
        main = [] if side else [top]
        for at, name in enumerate(order):
            (side if name in beside else main).append(self._section(name, at))
        return gap.join(filter(None, [*main, side and marked("sidebar", gap.join(side))]))

    def _order(self) -> list[str]:
        dice = self.dice
        if self.medium == "copied" and not self.brief and dice.chance(0.9):
            # Résumé builders propose this order, and few people change it.
            shares = [("summary", 0.92), ("skills", 0.75), ("accomplishments", 0.25),
                      ("experience", 1), ("education", 1), ("certifications", 0.08),
                      ("activities", 0.12), ("languages", 0.05), ("interests", 0.05),
                      ("accomplishments", 0.06), ("skills", 0.9), ("other", 0.08)]  # fmt: skip
            order = [name for name, share in shares if dice.chance(share)]
            if dice.chance(0.16):
                order.remove("education")
                order.insert(order.index("experience"), "education")
            return order
        if self.brief and not self.anonymous and dice.chance(0.1):
            return dice.sample(["experience", "education", "skills"], dice.choice((0, 0, 1)))
        if self.brief:
            order = dice.sample(["experience", "education"], 2)
            if dice.chance(0.3):
                order.insert(dice.randint(1, 2), dice.choice(list(_OPTIONAL)))
            return ["summary"] * dice.chance(0.2) + order
        rest = [name for name, share in _OPTIONAL.items() if dice.chance(share)]
        dice.shuffle(rest)
        order = ["experience", "education"][:: dice.weighted({1: 3, -1: 1})] + rest
        if rest and dice.chance(0.35):
            order.insert(dice.randint(0, 1), order.pop())
        for _ in range(dice.weighted({0: 1, 1: 7, 2: 2})):
            order.insert(dice.choice((0, len(order), dice.randint(0, len(order)))), "skills")
        if dice.chance(0.1):
            order.insert(dice.randint(1, len(order)), "experience")
        if dice.chance(0.7):
            order.insert(0 if dice.chance(0.9) else dice.randint(0, len(order)), "summary")
        return order

    def _top(self, details_apart: bool) -> str:
        dice = self.dice
        line = dice.headline()
        line = dice.weighted({line: 6, line.upper(): 3, line.capitalize(): 1})
        if self.anonymous:
            return marked("headline", dice.one(line, dice.title().upper())) * dice.chance(0.9)
        if not details_apart and dice.chance(0.15 if dice.foreign else 0.02):
            return self._form()
        name = dice.weighted({str: 7, str.upper: 3, str.lower: 0.2})(self.person)
        name = name.split()[0] if dice.chance(0.02) else name
        name = marked("name", name.replace(" ", "\n", dice.chance(0.15 if self.sidebar else 0.05)))
        name += dice.weighted({"": 12, f", {dice.one('PhD', 'CPA', 'MBA', dice.acronym())}": 1})
        name = dice.weighted({"": 20, "Name: ": 1.5, "Resume of ": 0.3, "CV – ": 0.3}) + name
        gap = dice.one("\n", "\n", "\n\n") if self.airy else "\n"
        if dice.chance(0.06):
            initials = dice.one("", "", " ", ".", "|").join(x[0] for x in self.person.split())
            name = marked("monogram", initials.upper()) + dice.one("\n", "\n", "\t") + name
        elif dice.chance(0.2 if self.brief else 0.06):
            kind = f"{dice.one(dice.area(), dice.title(), dice.word().title())} "
            kind += dice.one("Resume", "CV", "Résumé") + dice.one("", " Template", " Example")
            title = marked("title of page", dice.one(kind, dice.choice(stock.TITLES)))
            name = title + dice.one(gap, "\n\n") + name
        elif dice.chance(0.15 if self.brief else 0.05):
            words = dice.one(dice.coined(), dice.area(), sentence_case(dice.words(1, 3)))
            name += "\n" + marked("subtitle", dice.one(words, dice.choice(stock.TITLES)))
        details = "" if details_apart else self._details()
        headline = marked("headline", line)
        if dice.chance(0.07):
            return gap.join([headline, _contact(name + (gap + details) * bool(details))])
        if dice.chance(0.05):
            beside = _contact(f"{name}\t{marked('headline', line)}")
            return gap.join(filter(None, [beside, details and _contact(details)]))
        if dice.chance(0.04):
            name, headline = name + dice.one(" | ", " – ", ", ", " · ") + line, ""
        elif dice.chance(0.04):
            headline += gap + marked("summary", dice.one("{}", "“{}”").format(dice.pitch()))
        if details and dice.chance(0.5):
            whole = _contact(
                name + dice.weighted({gap: 12, "\t": 1.5, " | ": 0.5, " ": 1}) + details
            )
            return whole + (gap + headline) * (dice.chance(0.12) and bool(headline))
        parts = [_contact(name), headline * dice.chance(0.9), details and _contact(details)]
        return gap.join(filter(None, parts))

    def _form(self) -> str:
        """The name is one of the personal details, each with a caption, under their heading."""
        dice, sign = self.dice, self.dice.one("\t", "\t", ": ", ":\t")
        home = marked("address", dice.street()) + dice.one(", ", "\n")
        home += marked("location", f"{dice.randint(10000, 99999)} {dice.town()}")
        born = replace(self.dates, form=dice.language.whole_date).date(dice, self.year - 30)
        values = marked("name", self.person), home, dice.phone(), born
        rows = [
            *zip(dice.language.captions, values, strict=True),
            ("E-Mail", dice.email(self.person)),
        ]
        rows[1:] = dice.sample(rows[1:], dice.randint(2, 4))
        lines = [
            marked("title of page", dice.choice(stock.TITLES)) * dice.chance(0.7),
            marked("heading", self.heading_case(dice.heading("contact"))) * dice.chance(0.8),
            marked("entry", "\n".join(map(sign.join, rows))),
        ]
        return marked("contact", "\n".join(filter(None, lines)))

    def _details(self) -> str:
        dice = self.dice
        code = dice.one("", "", f" {dice.randint(10000, 99999)}", f" {dice.acronym()[:2]}4 7PL")
        place = dice.place(self.places)
        home = marked("location", f"{code} {place}".strip() if dice.foreign else place + code)
        if dice.chance(0.35):
            home = marked("address", dice.street()) + dice.one(", ", ", ", "\n", " | ") + home
        full = dice.chance(0.88)
        post = f"{dice.one('Department', 'School', 'Faculty')} of {dice.subject()}, {dice.school()}"
        found = [
            (dice.one("Address", "Location", "Adresse"), home, 0.8 * full),
            (dice.one("Phone", "Tel", "Mobile", "M", "Cell", "Telefon"), dice.phone(), 0.9 * full),
            (dice.one("Email", "E-mail", "E"), dice.email(self.person), 1),
            (dice.one("Web", "LinkedIn", "Portfolio"), dice.link(self.person), 0.5 * full),
            ("GitHub", dice.link(self.person), 0.25 * full),
            ("", dice.one("Nationality: Irish", "Date of birth: 4 May 1990", "US Citizen"), 0.1),
        ]
        if dice.chance(0.5):
            found.insert(dice.randint(1, 3), found.pop(0))
        caption = dice.weighted({"": 8, "{}: ": 4, "{}\t": 0.7, "{}\n": 0.5})
        signs = {"\n": 6, " | ": 5, " • ": 2, " · ": 1, "\t": 2, ", ": 0.4, " ": 0.8}
        sign = "\n" if self.sidebar else dice.weighted(signs)
        text, icons = "", self.medium == "pdf" and not caption and dice.chance(0.35)
        for name, value, share in found:
            value = dice.icon() + value if icons else value
            if dice.chance(share):
                joint = "\n" if dice.chance(0.15) else sign
                text += joint * bool(text) + caption.format(name) * bool(name) + value
        return f"{post}\n" * dice.chance(0.08) + text

    def _section(self, name: str, position: int) -> str:
        dice = self.dice
        words, body = self.heading_case(dice.heading(name)), getattr(self, f"_{name}")()
        if name not in _WITH_ENTRIES and self.headings == "above" and dice.chance(0.25):
            # People put anything under any heading, and the heading decides.
            body = "\n".join(dice.several(self._anything, 1, 2))
        if name == "skills" and self.medium == "copied" and dice.chance(0.4):
            words = self.heading_case("Skills")
        if name == "other" and dice.chance(0.3):
            words = self.heading_case(titled(dice.words(1, 2)))
        bare = name == "summary" and position == 0 and dice.chance(0.15)
        if self.headings == "none" or bare or (name == "contact" and dice.chance(0.3)):
            return marked(name, body)
        if name not in _WITH_ENTRIES and dice.chance(0.9 if self.headings == "inline" else 0.02):
            return marked(name, f"{words}: {unmarked(body, ())}")
        return marked(name, f"{marked('heading', words)}\n{body}")

    def _anything(self) -> str:
        dice = self.dice
        makers = {self._duties: 5, self._skills: 3, self._summary: 1, self._other: 0.5}
        makers |= {self._accomplishments: 1, self._certifications: 1, self._activities: 0.7}
        makers[lambda: self._short_list(dice.one(dice.title, dice.area, dice.employer), 5)] = 2
        return unmarked(dice.weighted(makers)())

    def _short_list(self, make, most: int) -> str:
        lines = self.dice.several(make, 1, most)
        return _items(lines) if self.dice.chance(0.5) else "\n".join(lines)

    def _duties(self, longest: int = 0) -> str:
        dice = self.dice
        tense, most = dice.chance(0.3), 1 if self.brief else dice.choice((2, 3, 5)) * self.long
        make = dice.filler if self.unfilled else lambda: dice.duty(tense)
        make = (lambda: " ".join(dice.duty().split()[:4])) if self.terse else make
        duties = dice.several(make, 1 + longest // 2, max(most, longest))
        if dice.chance(0.7 if self.year % 6 == 0 else 0.06):
            return " ".join(duty + dice.one(".", ".", ".", "") for duty in duties)
        duties = [duty + self.stop for duty in duties]
        if dice.chance(0.15):
            terse = (lambda: titled(dice.thing()), dice.area, lambda: titled(dice.duty()))
            for _ in range(dice.randint(1, 3)):
                duties.insert(dice.randint(0, len(duties)), sentence_case(dice.choice(terse)()))
        lines = [marked("item", duty) for duty in duties]
        if self.nested and dice.chance(0.6):
            inner = [marked("subitem", text) for text in dice.several(dice.detail, 1, 3)]
            lines.insert(dice.randint(1, len(lines)), "\n".join(inner))
        if dice.chance(0.12):
            lines.insert(0, dice.duty() + ".")
        if dice.chance(0.05):
            caption = dice.choice(stock.SUBHEADINGS)
            lines.insert(dice.randrange(len(lines)), caption + dice.one(":", ":", ""))
        if dice.chance(0.8 if self.year % 13 == 0 else 0.03):
            lines.append(
                f"{dice.one('Technologies', 'Skills', 'Tools', 'Keywords')}: {self._tools()}"
            )
        return "\n".join(lines)

    def _description(self) -> str:
        """A job's text, which some résumés divide by subheadings that are named like sections."""
        dice = self.dice
        # Now and then one job fills a page, far from any line that shows it to be a job.
        longest = dice.choice((14, 24, 44)) * (not self.brief and dice.chance(0.035 * self.long))
        parts = [self._duties(longest)] if not self.subheadings or dice.chance(0.4) else []
        for words in self.subheadings:
            if dice.chance(0.8):
                listed = any(word in words for word in ("Skill", "Tech", "Tool"))
                body = self._tools(dice.one(", ", " • ", " | ")) if listed else self._duties()
                parts.append(f"{marked('subheading', words)}\n{body}")
        return ("\n\n" if self.airy and self.year % 2 else "\n").join(parts)

    def _tools(self, sign: str = ", ") -> str:
        return sign.join(self.dice.several(lambda: self.dice.some(stock.TOOLS), 1, 5))

    def _place(self) -> str:
        place = self.withheld[1] if self.anonymous else self.dice.place(self.places)
        place = self.blanks["l"] if self.unfilled else place
        return marked("location", place.replace(", ", " , ") if self.loose_commas else place)

    def _period(self, start: int, end: int | None) -> str:
        text = self.dates.period(self.dice, start, end)
        return self.dates.lead * (self.dates.sign in text) + marked("dates", text)

    def _job_fields(self, number: int, employer: str) -> dict[str, str]:
        dice = self.dice
        end = self.year - 3 * number
        title = dice.title().partition(", ")[0] if self.in_prose else dice.title()
        title = dice.weighted({title: 30, title.capitalize(): 1.5, title.lower(): 0.3})
        if self.unfilled and self.year % 4:
            number_sign = ("", f" {number + 1}", f" {chr(65 + number)}", "")[self.year % 4]
            title, employer = (self.blanks[field] + number_sign for field in "te")
        fields = {
            "t": marked("title", title),
            "e": marked("employer", employer),
            "l": self._place(),
            "d": self._period(end - 2, None if not number and dice.chance(0.6) else end),
        }
        if self.durations:
            form = "\n{}" if self.aside else (" ({})", " · {}", "\n{}")[self.year % 3]
            fields["d"] += form.format(dice.duration())
        if self.taglines:
            fields["e"] += dice.one(f" ({dice.tagline()})", f" – {dice.tagline()}")
        elif dice.chance(0.02):
            fields["e"] += dice.one(" · Full-time", f" ({dice.topic()})", " (acquired in 2019)")
        if self.terms:
            fields[self.terms] += self.extra_sign.replace(" ", ", ", self.extra_sign == " ")
            fields[self.terms] += dice.choice(stock.TERMS)
        if self.site == "e":
            fields["e"] += self.extra_sign + dice.site()
        missing = dice.weighted({"": 40, "l": 3, "d": 2, "e": 0.4, "dl": 1})
        return {field: text for field, text in fields.items() if field not in missing}

    def _entry(self, style: HeadStyle, fields: dict[str, str], body: str, more: str = "") -> str:
        fields = {key: in_capitals(x) if key in self.shouted else x for key, x in fields.items()}
        lines = (style.write(fields) + more).split("\n")
        if (
            self.head_item is not None
            and self.head_item < len(lines)
            and "\n" not in self.dates.sign
        ):
            # Some people give a bullet to the first or the second line of an entry's head.
            lines[self.head_item] = marked("item", lines[self.head_item])
        aside = "\n".join(fields[field] for field in self.aside if field in fields)
        joint = " " if self.run_on and self.dice.chance(0.7) else "\n"
        joint = "\n\n" if self.airy and self.year % 7 == 0 else joint
        text = "\n".join(lines) + joint * bool(body) + body
        return marked("entry", (marked("aside", aside) + "\n") * bool(aside) + text)

    def _experience(self, employer=None) -> str:
        dice, entries = self.dice, []
        described = dice.chance(0.4 if self.jobs.column_names or self.head_item == 0 else 0.88)
        for number in range(
            dice.randint(1, 2)
            if employer
            else dice.weighted({1: 1 / self.long, 2: 1, 3: 1, 4: 1, 5: 1})
        ):
            name = self.withheld[0] if self.anonymous else (employer or dice.employer)()
            fields = self._job_fields(number, name)
            if self.groups and (not number or dice.chance(0.4)):
                words = dice.one(dice.choice(stock.GROUPS), dice.area(), dice.word().title())
                entries.append(marked("heading", marked("group", words)))
            if not self.grouped and dice.chance(self.unnamed):
                fields.pop("e", None)
                body = dice.remark() if self.in_prose or self.year % 2 else self._description()
                entries.append(self._entry(self.jobs, fields, body))
            elif self.in_prose and "e" in fields and dice.chance(0.8):
                del fields["e"]
                body = dice.employed(marked("employer", name)) + f" {dice.remark()}" * (number % 2)
                entries.append(self._entry(self.jobs, fields, body))
            elif self.grouped and "e" in fields and dice.chance(0.6):
                entries += self._promotions(number, fields)
            else:
                body = self._description() if described and dice.chance(0.93) else ""
                body = "\n".join(filter(None, [body, dice.site() * (self.site == "end")]))
                entries.append(self._entry(self.jobs, fields, body))
        return self._table(self.jobs, entries)

    def _promotions(self, number: int, fields: dict[str, str]) -> list[str]:
        """One employer over several jobs. With dates of its own, it is an entry of its own."""
        dice = self.dice
        top = fields["e"] + (dice.one(", ", "\t", " – ") + fields["l"] if "l" in fields else "")
        form = ("{t}\t{d}", "{t} ({d})", "{t}, {d}", "{t}\n{d}", "{t} | {d}")[self.year % 5]
        roles = [self._job_fields(number + step, "-") for step in range(dice.randint(2, 3))]
        heads = [form.format(**role) for role in roles if "d" in role]
        if "d" in fields and heads and dice.chance(0.35):
            about = f"\n{dice.tagline()}." * dice.chance(0.3)
            first = [marked("entry", f"{top}\t{fields['d']}{about}")]
        else:
            top += f"\n{dice.duration()}" * self.durations
            first, heads = [], ["\n".join([top, *heads[:1]]), *heads[1:]]
        described = dice.chance(0.8)
        return first + [marked("entry", x + f"\n{self._duties()}" * described) for x in heads]

    def _table(self, style: HeadStyle, entries: list[str]) -> str:
        if style.numbered and not self.aside and self.head_item is None:
            entries = [with_first_cell(entry, str(n)) for n, entry in enumerate(entries, 1)]
        return self.between_entries.join(filter(None, [style.column_names, *entries]))

    def _education(self) -> str:
        dice, entries = self.dice, []
        style = self._head_style(
            STUDY_ORDERS, "l" * dice.chance(0.45) + "d" * dice.chance(self.undated)
        )
        link = {"fr": " en ", "es": " en "}.get(dice.code, " in ")
        sign = dice.weighted({link: 6, ", ": 4, " ": 2, ": ": 1, " : ": 0.5, " - ": 1, "\n": 0.6})
        by_year = dice.chance(0.6)
        ranges, shape = dice.chance(0.5), dice.weighted({"usual": 14, "reversed": 1.5, "apart": 1})
        major = dice.choice(stock.MAJORS) if not dice.foreign and dice.chance(self.majors) else ""
        sign = dice.one("\n", "\n", ", ") + major + " " if major and self.year % 2 else sign
        for number in range(dice.randint(1, 3)):
            year = self.year - 6 - 3 * number
            degree, area = marked("degree", dice.degree()), marked("area", dice.subject())
            minor = dice.one(", Minor in {}", " (Minor: {})", " with a minor in {}", "; Minor: {}")
            both = degree + sign + area + minor.format(dice.subject()) * dice.chance(0.05)
            if dice.chance(0.07):
                honours = dice.one(" ", ", ") + dice.choice(stock.HONOURS)
                both = dice.one(both + honours, degree + honours + sign + area)
            if shape == "reversed":
                both = area + (", {}", " ({})", " - {}", "\n{}", "\t{}")[self.year % 5].format(
                    degree
                )
            cue = dice.weighted({"": 10, "Graduated ": 0.6, "Expected ": 0.6, "Class of ": 0.2})
            single = cue + marked("dates", str(year) if by_year else self.dates.date(dice, year))
            whole = dice.choice(stock.WHOLE_DEGREES)
            whole = marked("degree", whole.capitalize() if dice.chance(0.2) else whole)
            fields = {
                "g": whole if dice.chance(0.15) else both,
                "s": marked("school", dice.school()),
                "l": self._place(),
                "d": self._period(year - 4, year) if ranges != dice.chance(0.15) else single,
            }
            if shape == "apart":
                fields |= {
                    "g": degree,
                    "s": fields["s"] + (", ", " – ", "\n")[self.year % 3] + area,
                }
            below = major and not self.year % 2 and shape == "usual"
            if below:
                fields["g"] = degree + f" {dice.choice(stock.HONOURS)}" * dice.chance(0.2)
            if self.year % 23 == 0 and style.order[0] == "s":
                # The degree stands before the school too, for the reader who skims.
                fields["s"] = unmarked(degree) + dice.one(" ", "\t") + fields["s"]
            if self.unfilled and self.year % 4:
                fields["g"] = marked("degree", self.blanks["g"])
                fields["s"] = marked("school", self.blanks["s"])
            missing = dice.weighted({"": 30, "g": 1.5, "d": 3, "l": 2, "dl": 2, "s": bool(number)})
            fields = {field: text for field, text in fields.items() if field not in missing}
            more = (dice.one(", ", " | ", "\t", " ", " ") + dice.grade()) * dice.chance(0.15)
            if dice.chance(0.3 if self.unfilled else 0.04):
                more = f", {self.blanks['m'] if self.unfilled else dice.choice(stock.MARKS)}"
            more += f"\n{major} {area}" * bool(below)
            notes = [
                note for note in dice.study_notes() if dice.chance(0.08 if self.brief else 0.2)
            ]
            notes[:0] = [dice.paper() + self.stop] * dice.chance(0.04)
            notes += dice.several(dice.subject, 3, 9) if dice.chance(0.03) else []
            notes += dice.several(dice.credential, 1, 3) if dice.chance(0.04 * self.long) else []
            body = _items(notes) if self.year % 3 else "\n".join(notes)
            entries.append(self._entry(style, fields, body, more))
        return self._table(style, entries)

    def _projects(self) -> str:
        dice, entries = self.dice, []
        style = self._head_style(PROJECT_ORDERS, "k" * dice.chance(0.5) + "d" * dice.chance(0.5))
        sign = dice.one(": ", " – ", " - ") if dice.chance(0.25) else None
        in_prose = dice.chance(0.25)
        for number in range(dice.randint(1, 4)):
            name, year = marked("name", dice.project()), self.year - number
            about = f"{dice.one('A', 'An', 'Open-source')} {dice.topic()} tool for {dice.thing()}."
            about = dice.one(about, f"{dice.duty()}.")
            if sign:
                entries.append(
                    marked("entry", _items([name + sign + dice.one(about, dice.duty())]))
                )
                continue
            when = dice.one(self._period(year, year), marked("dates", self.dates.date(dice, year)))
            extra = self._tools() if dice.chance(0.85) else dice.link(self.person)
            body = about if in_prose else dice.one(about, self._duties(), self._duties())
            entries.append(self._entry(style, {"n": name, "k": extra, "d": when}, body))
        return self.between_entries.join(entries)

    def _publications(self) -> str:
        dice, entries = self.dice, []
        form = dice.one(
            "{n}\t{d}\n{a}\n{v}", "{n}\t{d}\n{a}\n{i} ({v})", "{n}\n{a}\n{v}, {d}", "{n}\n{v}\t{d}",
            "{d}\t{n}\n{a}\n{v}", "{a} ({d}). {n}. {v}.", "{a}. “{n}.” {v}, {d}.", "{n}, {v}, {d}",
            "{n}", "{n} ({d})", "{a}\n{n}\n{v}, {d}", "{n}\n{v}\n{d}",
        )  # fmt: skip
        as_items = "\n" not in form and dice.chance(0.6)
        for number in range(dice.randint(1, 4)):
            year = self.year - number
            text = form.format(
                n=marked("name", dice.paper()),
                d=marked("dates", self.dates.date(dice, year) if "\n" in form else str(year)),
                a=", ".join(dice.several(dice.person, 1, 4)),
                v=dice.venue(),
                i=f"10.{dice.randint(1000, 9999)}/{dice.coined().lower()}.{year}.{number}",
            )
            entries.append(marked("entry", _items([text]) if as_items else text))
        return ("\n" if as_items else self.between_entries).join(entries)

    def _activities(self) -> str:
        dice = self.dice
        if dice.chance(0.5) and not self.anonymous:
            return self._experience(lambda: dice.one(dice.membership(), dice.employer()))
        as_items = dice.chance(0.6)

        def line() -> str:
            role = marked(
                "title", dice.one("Member", "Volunteer", "Treasurer", dice.listed("role"))
            )
            body, sign = marked("employer", dice.membership()), dice.one(", ", " – ")
            head = dice.one(body, role + sign + body, body + sign + role)
            head += f", {self._period(self.year - 4, self.year)}" * dice.chance(0.35)
            text = dice.weighted({head: 5, dice.duty(): 1})
            return marked("entry", marked("item", text) if as_items else text)

        return "\n".join(dice.several(line, 1, 4))

    def _skills(self) -> str:
        dice = self.dice
        case = dice.choice((sentence_case, sentence_case, titled, str))
        sign = dice.weighted({", ": 8 * self.long, " | ": 1, " • ": 1, "; ": 0.7, "\t": 0.7})
        sign = ", " if self.sidebar and sign == "\t" else sign

        def row(most: int) -> str:
            most = min(most, 4) if sign == "\t" else most
            return sign.join(dice.several(lambda: case(dice.skill()), 2, most))

        kind = dice.weighted({"list": 4, "row": 3, "groups": 3 / self.long, "rated": 0.7})
        if kind == "rated":
            form = dice.one("{}\t{}", "{}\n{}", "{} ({})", "{}: {}")
            levels = dice.one(dice.language.fluency, ["Expert", "Advanced"], ["90%", "4/5"])
            rated = dice.several(lambda: form.format(case(dice.skill()), dice.choice(levels)), 2, 7)
            return "\n".join(rated)
        if kind == "list":
            lines = dice.several(lambda: case(dice.skill()), 3, 8 + 4 * self.long)
            return _items(lines) if dice.chance(0.6) else "\n".join(lines)
        if kind == "row":
            return row(dice.weighted({6: 3, 12: 3, 25: 3, 90: self.long // 2}) * self.long)
        joint = dice.weighted({": ": 8, "\t": 1, "\n": 1, ":\n": 0.5})
        groups = dice.sample(stock.SKILL_GROUPS, dice.randint(2, 4))
        lines = [marked("caption", group) + joint + row(7) for group in groups]
        return _items(lines) if joint == ": " and dice.chance(0.4) else "\n".join(lines)

    def _summary(self) -> str:
        sentences = self.dice.several(self.dice.pitch, 1, 4)
        return _items(sentences) if self.dice.chance(0.2) else " ".join(sentences)

    def _accomplishments(self) -> str:
        if self.dice.chance(0.35):
            return self._like_entries(lambda: self.dice.choice(stock.PRIZES))
        return self._duties() if self.dice.chance(0.4) else self._short_list(self.dice.award, 4)

    def _like_entries(self, title) -> str:
        """Awards, courses or talks that are set as the jobs are, with dates and places."""
        dice, entries = self.dice, []
        style = self.jobs if dice.chance(0.5) else self._head_style(JOB_ORDERS, "")
        left_out, grouped = dice.one("", "", "l", "l", "el"), dice.chance(0.15)
        for number in range(dice.randint(1, 4)):
            if grouped and (not number or dice.chance(0.3)):
                entries.append(marked("group", dice.one(dice.choice(stock.GROUPS), dice.area())))
            when = self.dates.date(dice, self.year - number)
            event = dice.one(dice.employer(), dice.venue(), dice.school())
            fields = {"t": title().split("\t")[0], "e": event, "l": dice.place(self.places)}
            fields = {key: x for key, x in fields.items() if key not in left_out} | {"d": when}
            body = f"{dice.duty()}." * dice.chance(0.2)
            entries.append(unmarked(self._entry(style, fields, body), (*KINDS, "aside")))
        return self.between_entries.join(entries)

    def _certifications(self) -> str:
        if self.dice.chance(0.3):
            return self._like_entries(self.dice.credential)
        return self._short_list(self.dice.credential, 4)

    def _languages(self) -> str:
        dice = self.dice
        form = dice.one("{} ({})", "{}: {}", "{} – {}", "{}", "{}\t{}", "{1} in {0}", "{}\n{}")
        tongues = dice.sample(dice.language.tongues, dice.randint(1, 4))
        known = [sentence_case(form.format(t, dice.choice(dice.language.fluency))) for t in tongues]
        if "\n" in form or "\t" in form:
            return "\n".join(known)
        return dice.one(_items(known), "\n".join(known), ", ".join(known))

    def _interests(self) -> str:
        dice = self.dice
        liked = dice.sample(stock.PASTIMES, dice.randint(2, 6))
        liked = [dice.topic() for _ in liked] if dice.foreign else liked
        if dice.chance(0.3):
            return _items(list(map(sentence_case, liked)))
        return sentence_case(dice.one("", "", "I enjoy ") + ", ".join(liked))

    def _other(self) -> str:
        if self.dice.chance(0.2):
            return self._like_entries(self.dice.paper)
        return self._short_list(self.dice.aside, 3)

    def _contact(self) -> str:
        return marked("entry", self._details())


class Degrees(Page):
    """Only an education, often with no dates to show where each degree begins."""

    def __init__(self, dice: Inventor, medium: str, brief: bool = True) -> None:
        super().__init__(dice, medium, brief)
        self.undated, self.majors = 0.7, 0.5

    def _order(self) -> list[str]:
        return ["education"]


def _items(texts: list[str]) -> str:
    return "\n".join(marked("item", text) for text in texts)


def _contact(text: str) -> str:
    return marked("contact", marked("entry", text))
