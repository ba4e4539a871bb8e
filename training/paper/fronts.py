"""A header as some publisher might word it: names, marks, affiliations and what stands around."""

import calendar
import datetime
import random
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from babel.dates import format_date

from farfield.tasks.paper import lines

from .articles import BOLD, RAISED, Article, Block, Person, bare, marked
from .bodies import HAN_LANGUAGES, WORDING, Body, one_of, shortened
from .stock import unwrapped

_LABELS = {"123456789": 62, "abcdefghi": 26, "†‡§¶#∥◊+○": 12}
_PARTINGS = {", ": 66, " | ": 8, " · ": 4, " • ": 2, "; ": 6, "\t": 4, " , ": 3, "\n": 6, " . ": 1}
_NAME_FORMS = {
    "en": {("{0} {1}", None): 82, ("{1}, {0}", None): 4, ("{1} {0}", None): 2, ("{1} {0}", "."): 4}
    | {("{1} {0}", ""): 5, ("{1}, {0}", "."): 2, ("{0} {1}", ""): 2, ("{0}{1}", "."): 1},
    "ru": {("{1} {0}", None): 5, ("{0} {1}", None): 2, ("{0} {1}", "."): 2, ("{1} {0}", "."): 2},
    "zh": {("{1}{0}", None): 6, ("{1} {0}", None): 1},
    "ja": {("{1}{0}", None): 1, ("{1} {0}", None): 3},
}
_DATES = (
    "{d} {month} {y}",
    "{d} {month} {y}",
    "{month} {d}, {y}",
    "{d:02}-{m:02}-{y}",
    "{d} {mon} {y}",
    "{y}-{m:02}-{d:02}",
    "{d}th {month} {y}",
)
OWN_SCRIPT = ("ru", *HAN_LANGUAGES)
_HOSTS = "uni-aire.de|example.edu|gmail.com|mail.tide.ac.uk|163.com"
_GROUPS = "Study Group|Consortium|Collaboration|Investigators"
DEGREES = (
    "MD|MD|PhD|PhD|MD, PhD|MSc|MPH|M.D.|RN, BSN|Ph.D.|MBBS, FRCP|DDS|BS|MA|MS|DO|PharmD|DVM|BA|DrPH"
    "|M.D., Ph.D.|MD, MPH, FACS|Dr med|Prof Dr|MBChB|BSc (Hons)|FRCS (Orth)|M.Sc.|DPhil|PT, DPT|MBA"
)


def _ascii(text: str) -> str:
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", text).lower())


def name_form(rng: random.Random, language: str) -> tuple[str, str | None]:
    """Return the order of a given and a family name, and what follows each initial if it is cut."""
    forms = _NAME_FORMS.get(language, _NAME_FORMS["en"])
    return rng.choices(list(forms), list(forms.values()))[0]


def initials_of(given: str, dot: str) -> str:
    return "".join(word[0].upper() + dot for word in re.findall(r"\w+", given))


class Front:
    """Invents an article's facts, and words them. `scheme` is how authors and places are paired."""

    def __init__(self, body: Body, scheme: str = "") -> None:
        self.body, self.rng, self.stock, self.words = body, body.rng, body.stock, body.words
        rng, stock = self.rng, self.stock
        schemes = {
            "marks": 50,
            "common": 10,
            "groups": 12,
            "inline": 7,
            "named": 10,
            "initials": 4,
            "grid": 9,
        }
        self.scheme = scheme or rng.choices(list(schemes), list(schemes.values()))[0]
        self.article = article = Article(
            "", self._title(), journals=[rng.choice(stock.journals)[:60]]
        )
        count = rng.choice((1, 2, 2, 3, 3, 4, 5, 6, 8, 13))
        count = {
            "thesis": 1,
            "grid": min(count, 6),
            "groups": min(count, 5),
            "inline": min(count, 5),
        }.get(self.scheme, count)
        places = (
            rng.choice((1, 1, 2))
            if self.scheme in ("common", "thesis")
            else rng.randint(1, min(count + 1, 8))
        )
        texts = [x.strip(" ,.;") for x in rng.sample(stock.affiliations, places)]
        if body.language in OWN_SCRIPT or rng.random() < (0.1 if self.scheme == "marks" else 0.4):
            texts = [self.university(one_of(rng, self.words["place"])) for _ in texts]
            if body.language not in OWN_SCRIPT and rng.random() < 0.5:
                texts = [x if rng.random() < 0.4 else rng.choice(stock.short_places) for x in texts]
        article.affiliations, places = list(dict.fromkeys(texts)), len(set(texts))
        self._add_people(count)
        article.doi = f"10.{rng.randint(1000, 59999)}/{one_of(rng, 'j.tide.|s41|tid|JTM.|acs.jt.')}"
        article.doi += f"{rng.randrange(10**4)}{rng.choice('.-')}{rng.randrange(10**5)}"
        article.date = rng.randint(1995, 2026), rng.randint(1, 12), rng.randint(13, 28)
        keywords = rng.choice(
            [x.keywords for x in rng.sample(stock.articles + stock.headers, 30) if x.keywords]
            or [[]]
        )
        article.keywords = [word for word in keywords if word and len(word) < 60]
        if body.language in HAN_LANGUAGES:
            works = rng.sample(stock.foreign[body.language], 4)
            article.keywords = [work["title"][: rng.randint(2, 6)] for work in works]
        self.date_form, self.is_inverted = rng.choice(_DATES), False

    def university(self, form: str = "{}") -> str:
        return form.format(self.stock.university(self.rng, self.body.language))

    def _title(self) -> str:
        if self.body.language != "en":
            return self.rng.choice(self.stock.foreign[self.body.language])["title"].rstrip(".")
        title = (
            self.rng.choice(self.stock.blocks[lines.TITLE]).text if self.rng.random() < 0.6 else ""
        )
        return title or self.rng.choice(self.stock.works)["title"].rstrip(".")

    def _add_people(self, count: int) -> None:
        rng, article, reached = self.rng, self.article, 0
        initials, capitals = rng.random() < 0.15, rng.choices((0, 1, 2), (85, 9, 6))[0]
        initials &= self.body.language not in HAN_LANGUAGES
        places = len(article.affiliations)
        people, long = rng.sample(self.stock.people, count), rng.choice((0, 0.1, 0.1, 0.5))
        for person in people:
            if self.body.language in OWN_SCRIPT:
                person = self.stock.person(rng, self.body.language)
            elif rng.random() < long:
                person = rng.choice(self.stock.long_names)
            given = (
                rng.choice((" ", "")).join(x[0] + "." for x in person.given.split())
                if initials
                else person.given
            )
            own = {
                min(reached, places - 1)
                if rng.random() < 0.7
                else rng.randrange(min(reached + 1, places))
            }
            if self.scheme in ("marks", "named", "initials") and rng.random() < 0.3:
                own.add(min(max(own) + 1, places - 1))
            if self.scheme == "groups":
                own = {min(reached - (reached > 0 and rng.random() < 0.4), places - 1)}
            reached = max(reached, max(own) + 1)
            local = rng.choice(
                ("{g}.{f}", "{f}", "{i}{f}", "{f}{i}", "{g}", "{i}.{f}", "{g}_{f}82", "{i}{j}{n}")
            )
            local = local.format(
                g=_ascii(person.given),
                f=_ascii(person.family),
                i=_ascii(given)[:1],
                j=_ascii(person.family)[:1],
                n=rng.randrange(999),
            )
            email = f"{local or 'x'}@{one_of(rng, _HOSTS)}"
            orcid = (
                f"0000-000{rng.randint(1, 3)}-{rng.randrange(10**4):04}-{rng.randrange(10**4):04}"
            )
            names = (
                given.upper() if capitals == 1 else given,
                person.family.upper() if capitals else person.family,
            )
            article.people.append(Person(*names, sorted(own), email, orcid))
        if self.scheme in ("common", "thesis"):
            reached = places
            for person in article.people:
                person.affiliations = list(range(places))
        del article.affiliations[reached:]
        self.contact = rng.choice(article.people)

    def _date(self, year: int, month: int, day: int) -> str:
        if self.body.language != "en":
            return format_date(datetime.date(year, month, day), "long", self.body.language)
        return self.date_form.format(
            y=year, m=month, d=day, month=calendar.month_name[month], mon=calendar.month_abbr[month]
        )

    def filled(self, form: str) -> str:
        rng, article, contact = self.rng, self.article, self.contact
        (year, month, _), language = article.date, self.body.language
        order = "{0.family}{0.given}" if language in HAN_LANGUAGES else "{0.given} {0.family}"
        values = {
            "journal": lambda: article.journals[0],
            "date": lambda: self._date(*article.date),
            "earlier": lambda: self._date(year - 1, rng.randint(1, 12), rng.randint(13, 28)),
            "other": lambda: order.format(self.stock.person(rng, language)),
            "place": lambda: ", ".join(
                rng.choice(self.stock.affiliations).split(", ")[-rng.randint(2, 3) :]
            ),
            "university": self.university,
            "topic": lambda: " ".join(rng.choice(self.stock.journals).split()[-3:]),
        }
        fixed = {
            **{
                "year": year,
                "month": format_date(datetime.date(year, month, 1), "LLLL", language),
                "volume": 10 + year % 83,
                "issue": month,
            },
            **{
                "pages": f"{year % 700}–{year % 700 + 12}",
                "doi": article.doi,
                "title": article.title,
            },
            **{
                "email": contact.email,
                "name": order.format(contact),
                "family": article.people[0].family,
            },
            "short": f"{contact.given[0]}. {contact.family}",
            "address": article.affiliations[contact.affiliations[0]],
            "authors": self.cited_names(),
            "names": ", ".join(map(order.format, article.people)),
            "inverted": "; ".join(f"{x.family}, {x.given}" for x in article.people),
        }
        return re.sub(
            r"\{(\w+)\}", lambda x: values[x[1]]() if x[1] in values else str(fixed[x[1]]), form
        )

    def cited_names(self) -> str:
        """The first authors, as a citation of the article gives them."""
        form = ("{f} {i}", "{f} {i}", "{f}, {i}.", "{i}. {f}")[len(self.article.title) % 4]
        dot = "." * ("." in form)
        return ", ".join(
            form.format(f=x.family, i=dot.join(word[0] for word in x.given.split()))
            for x in self.article.people[:6]
        )

    def note(self, kind: str) -> Block:
        """Return a note of a kind in wording.toml, or else a real one."""
        real = {"licence": "copyright", "genre": "doctype", "note": "funding"}.get(kind)
        if real and self.rng.random() < 0.35:
            return Block(
                lines.FRONT, unwrapped(self.rng.choice(self.stock.blocks[real]).text)[:500], kind
            )
        text = self.filled(one_of(self.rng, WORDING["front"][kind]))
        if self.rng.random() < 0.4:
            text = re.sub(
                r"(?m)^[*A-Za-z ]{4,30}:|^[*A-Z][A-Za-z ]{6,22}$",
                lambda x: marked(x[0], BOLD),
                text,
            )
        return Block(lines.FRONT, text, kind)

    def addresses(self) -> Block:
        rng, people = self.rng, self.article.people[:6]
        form = rng.choice(
            (
                "{0.email} ({1})",
                "{0.given} {0.family}: {0.email}",
                "{0.email}",
                "{0.given} {0.family} https://orcid.org/{0.orcid}",
            )
        )
        each = (
            form.format(x, "".join(w[0] + "." for w in f"{x.given} {x.family}".split()))
            for x in people
        )
        return Block(
            lines.FRONT,
            (
                "ORCID\n"
                if "orcid" in form
                else one_of(rng, "E-mail: |Co-authors: ||Email addresses: ")
            )
            + rng.choice(("; ", ", ", "\n")).join(each),
        )

    def _joined(self, names: list[str], parting: str = ", ") -> str:
        if self.body.language in HAN_LANGUAGES and parting == ", ":
            return self.rng.choice(("，", "，", "、", ", ", "\t", "・")).join(names)
        if self.is_inverted and parting == ", ":
            parting = self.rng.choice(("; ", "; ", " / ", " & "))
        last = (
            self.rng.choice((parting, f" {one_of(self.rng, self.words['and'])} ", ", and "))
            if parting == ", "
            else parting
        )
        return last.join(filter(None, [parting.join(names[:-1]), names[-1]]))

    def authors(self) -> tuple[list[Block], list[Block]]:
        """Return what stands under the title, and the affiliations that may stand anywhere."""
        rng, article = self.rng, self.article
        people, places = article.people, article.affiliations
        degrees = rng.choices(
            ("", ", {}", " {}", " ({})", "\0, {}", "member", "title"), (76, 10, 4, 1, 4, 3, 2)
        )[0]
        form, dot = name_form(rng, self.body.language)
        for person in people if dot is not None else ():
            person.given = initials_of(person.given, dot)
        self.is_inverted = "," in form
        degrees *= self.scheme != "thesis" and self.body.language not in OWN_SCRIPT

        def name(person: Person, marks: str = "") -> str:
            text = form.format(person.given, person.family)
            text += one_of(rng, " Jr| Jr.|, Jr.| III| II") * (rng.random() < 0.02 * text.isascii())
            if degrees == "title":
                return one_of(rng, "Dr. |Dr |Prof. |Prof. Dr. |Mr. |Professor |") + text + marks
            if degrees == "member":
                return f"{text}{marks}, {one_of(rng, '|Senior |Student ')}Member, IEEE"
            degree = degrees.format(one_of(rng, DEGREES))
            return text + (degree.replace("\0", marks) if "\0" in degree else degree + marks)

        def own(number: int) -> list[Person]:
            return [person for person in people if number in person.affiliations]

        def place(text: str) -> Block:
            return Block(lines.AFFILIATION, text)

        if self.scheme == "marks":
            return self._marked(name)
        if self.scheme in ("groups", "grid"):
            found, wrap = [], rng.choice((", ", "\n")) if self.scheme == "groups" else "\n"
            groups = (
                [(own(n), n) for n in range(len(places))]
                if self.scheme == "groups" and rng.random() < 0.6
                else [([x], x.affiliations[0]) for x in people]
            )
            with_email = rng.random() < 0.4
            in_line = self.scheme == "groups" and not with_email and rng.random() < 0.3
            for members, number in (group for group in groups if group[0]):
                mailed = "\n".join(f"{name(x)}\t\t{x.email}" for x in members)
                names = mailed if in_line else self._joined(list(map(name, members)))
                found += [
                    Block(lines.AUTHORS, names),
                    place(places[number].replace(", ", wrap, 2)),
                ]
                found += [
                    Block(lines.FRONT, ", ".join(x.email for x in members), "email")
                ] * with_email
            return [replace(x, area="grid") for x in found] if self.scheme == "grid" else found, []
        if self.scheme == "inline":
            line = one_of(
                rng, "{}, {}|{}, {}|{}, {}|{} ({})|{} · {}|{} · {} · {}|{}, {}, {}|{} – {}"
            )
            groups = [list(group) for _, group in groupby(people, lambda x: x.affiliations[0])]
            groups = groups if rng.random() < 0.4 else [[person] for person in people]
            rows = (
                (", ".join(map(name, x)), places[x[0].affiliations[0]], x[0].email) for x in groups
            )
            return [Block(lines.AUTHORS, line.format(*row)) for row in rows], []
        star = rng.choice(("*", marked("*", RAISED), ""))
        names = [name(x) + star * (x is self.contact) for x in people]
        top = [
            Block(
                lines.AUTHORS,
                one_of(rng, "||||||" + self.words["by"]) * (self.scheme != "thesis")
                + self._joined(names, rng.choice((", ", ", ", " · ", " | ", "\n"))),
            )
        ]
        if self.scheme == "named":
            line = rng.choice(
                (
                    "{n}\n{p}",
                    "{n} is with the {p}.",
                    "{n}: {p}",
                    "{n} − {p}; Email: {e}",
                    "{n}, {p}",
                )
            )
            short = rng.choice(("{0}. {1}", "{2} {1}"))
            each = (
                (self._joined([short.format(x.given[0], x.family, x.given) for x in own(n)]), n)
                for n in range(len(places))
                if own(n)
            )
            return top, [
                place(line.format(n=text, p=places[n], e=own(n)[0].email)) for text, n in each
            ]
        if self.scheme == "initials":
            form = rng.choice(("{0}.{1}.", "{0}{1}", "{2}"))
            each = (
                "{} ({})".format(
                    text, ", ".join(form.format(x.given[0], x.family[0], x.family) for x in own(n))
                )
                for n, text in enumerate(places)
            )
            return top, [
                place(one_of(rng, "From the |Author Affiliations: |") + "; ".join(each) + ".")
            ]
        return top, list(map(place, places))

    def _marked(self, named: Callable[..., str]) -> tuple[list[Block], list[Block]]:
        rng, article, names = self.rng, self.article, self.article.people
        labels = rng.choices(list(_LABELS), list(_LABELS.values()))[0]
        comma, star = (
            rng.choice((",", ",", ",", ", ", "" if labels[0] != "1" else ",")),
            rng.choice(("*", "*", "*", ",*", ",*", "∗", "", "#", " *", ",§")),
        )
        setting = rng.choices(("{n}{m}", "{n} {m}", "{n},{m}", "{m}{n}"), (72, 12, 14, 2))[0]
        raised, brackets = rng.random() < 0.95, rng.random() < 0.04
        found = []
        star_leads = rng.random() < 0.1
        for person in article.people:
            marks = comma.join(labels[n] for n in person.affiliations)
            marks = f"({marks})" if brackets or not (raised or labels[0] == "1") else marks
            own = star * (person is self.contact)
            marks = own.strip(", ") + marks if star_leads else marks + own
            marks += ",†" * (labels[0] != "†" and rng.random() < 0.06)
            marks = marked(marks, RAISED) if raised else marks
            own = setting.replace(",", "," * (person is not article.people[-1] and len(names) > 2))
            if own.startswith("{m}") or "," in own:
                found.append(own.format(n=named(person), m=marks))
            else:
                found.append(named(person, own.format(n="", m=marks)))
        parting = (
            " "
            if "," in setting and len(names) > 2
            else rng.choices(list(_PARTINGS), list(_PARTINGS.values()))[0]
        )
        text = (
            f"{' '.join(found[:-1])} and {found[-1]}"
            if parting == " "
            else self._joined(found, parting)
        )
        if rng.random() < 0.05:
            article.groups.append(f"the {self.filled('{topic}')} {one_of(rng, _GROUPS)}")
            text += one_of(rng, ", on behalf of |; for | and ") + article.groups[0]
        forms = [marked("{}", RAISED), marked("{}", RAISED) + " "] * 4 + [
            "{}. ",
            "{} ",
            marked("{})", RAISED),
        ]
        form = rng.choice(forms) if raised else "({}) "
        places = [
            form.format(label) + place
            for label, place in zip(labels, article.affiliations, strict=False)
        ]
        if rng.random() < 0.12:
            firsts = [
                next((x for x in article.people if n in x.affiliations), self.contact)
                for n in range(len(places))
            ]
            places = [
                f"{place}{one_of(rng, '; |. E-mail: |, ')}{x.email}"
                for place, x in zip(places, firsts, strict=True)
            ]
        if rng.random() < 0.4:
            places = [
                one_of(rng, "|||||From the ")
                + rng.choice((", ", "; ", ". ", " ", ", and ")).join(places)
            ]
        stop = "." * (rng.random() < 0.25)
        listed = [Block(lines.AFFILIATION, place + stop) for place in places]
        if rng.random() < 0.15:
            sign = marked(rng.choice("†*#‡"), RAISED) + rng.choice(("", " "))
            listed.append(Block(lines.AFFILIATION, sign + one_of(rng, WORDING["front"]["shared"])))
        return [Block(lines.AUTHORS, text)], listed

    def abstract(self) -> list[Block]:
        rng = self.rng
        if self.body.language in HAN_LANGUAGES:
            return [Block(lines.ABSTRACT, self.body.sentence(500))]
        if rng.random() < 0.4:
            return [Block(lines.ABSTRACT, shortened(rng.choice(self.stock.abstracts), 1200))]
        while not (
            own := [x for x in rng.choice(self.stock.articles).blocks if x.zone == lines.ABSTRACT]
        ):
            pass
        texts = [shortened(x.text, 1400 // len(own)) for x in own if "\x10" not in x.text] or [
            self.body.sentence(600)
        ]
        match rng.choice(("as is", "as is", "run on", "plain", "own line")):
            case "run on":
                texts = [" ".join(texts)]
            case "plain":
                texts = [bare(" ".join(texts))]
            case "own line":
                texts = [
                    part for text in texts for part in text.replace(":\x0f ", "\x0f\n").split("\n")
                ]
        return [Block(lines.ABSTRACT, text) for text in texts]

    def box(self) -> list[Block]:
        rng = self.rng
        title = Block(lines.BOX, marked(self.filled(one_of(rng, WORDING["front"]["box"])), BOLD))
        texts = (
            [f"• {self.body.sentence()}" for _ in range(3)]
            if rng.random() < 0.6
            else [self.body.sentence(400)]
        )
        return [title, *(Block(lines.BOX, text) for text in texts)]
