"""The source and the design of a LinkedIn profile that was saved as PDF."""

from dataclasses import replace

import stock
from designs import Design, Font
from heads import DateStyle
from invent import Inventor, sentence_case, titled
from markup import marked

_HEADINGS = {
    "en": "Contact; Top Skills; Summary; Experience; Education",
    "de": "Kontakt; Top-Kenntnisse; Zusammenfassung; Berufserfahrung; Ausbildung",
    "fr": "Coordonnées; Principales compétences; Résumé; Expérience; Formation",
    "es": "Contactar; Aptitudes principales; Extracto; Experiencia; Educación",
}
_FLUENCY = stock.items(
    "Native or Bilingual; Full Professional; Professional Working; Limited Working; Elementary"
)


def design(dice: Inventor) -> Design:
    """The export has no bold. Half a point of size is all that parts an employer from a title."""
    sizes = {"employer": 12, "school": 12, "title": 11.5, "headline": 12, "summary": 12}
    sizes |= {"name": 26, "heading": 15.75, "sidebar heading": 13, "home": 12, "link": 11}
    if dice.chance(0.3):
        # Its sizes have changed over the years, and the model should not rest on them alone.
        sizes |= {name: dice.one(10.5, 12) for name in ("title", "headline", "summary", "home")}
    return replace(
        Design.draw(dice, "pdf"),
        family="Helvetica", size=10.5, fonts={name: Font(size) for name, size in sizes.items()},
        margin=22, right_margin=dice.randint(30, 50), leading=dice.uniform(1.55, 1.75),
        head_leading=dice.uniform(1.25, 1.45), sidebar_leading=1.2,
        gap=dice.uniform(10, 22), bullet=dice.one("• ", "- ", "* ", "", "-"),
        hanging=False, indent=0, sidebar="left", sidebar_width=202, banner=False, gutter="",
        centred=False, heading_form="{}", foot="Page {} of {}", spaced_letters=(),
        between=0, sidebar_scale=1, sidebar_align=0, inset=0, top_align=0, heading_align=0,
        tracking=0,
    )  # fmt: skip


def profile(dice: Inventor) -> str:
    contact, skills, summary, experience, education = stock.items(_HEADINGS[dice.code])
    person = dice.person()
    handle = dice.handle(person) + f"-{dice.getrandbits(32):x}" * dice.chance(0.5)
    details = [
        (f"{marked('address', dice.street())}\n{marked('location', dice.place('state'))}", 0.1),
        (f"{dice.phone()} ({dice.one('Mobile', 'Home', 'Work')})", 0.3),
        (dice.email(person), 0.8),
        (marked("link", f"www.linkedin.com/in/{handle} (LinkedIn)"), 1),
        (marked("link", f"{dice.link(person)} ({dice.one('Personal', 'Company', 'Blog')})"), 0.4),
    ]
    known = [f"{t} ({dice.choice(_FLUENCY)})" for t in dice.sample(dice.language.tongues, 3)]
    papers = [marked("entry", marked("name", dice.paper())) for _ in range(dice.randint(1, 4))]
    side = [
        ("contact", contact, [marked("entry", _some(dice, details, "\n"))], 1),
        ("skills", skills, [titled(dice.skill()) for _ in range(3)], 0.95),
        ("languages", "Languages", known[: dice.randint(1, 3)], 0.5),
        ("certifications", "Certifications", dice.several(dice.credential, 1, 5), 0.5),
        ("accomplishments", "Honors-Awards", dice.several(dice.award, 1, 4), 0.3),
        ("publications", "Publications", papers, 0.25),
        ("other", "Patents", dice.several(dice.paper, 1, 3), 0.05),
    ]
    headline = " | ".join(dice.several(dice.headline, 1, dice.one(1, 3)))
    name = marked("name", person) + dice.weighted({"": 9, f", {dice.one('PhD', 'MBA', 'PMP')}": 1})
    top = [
        marked("contact", marked("entry", name)),
        marked("headline", headline),
        marked("contact", marked("entry", marked("home", dice.place("free")))),
    ]
    about = [*dice.several(dice.pitch, 1, 4), _description(dice) * dice.chance(0.4)]
    main = [
        ("summary", summary, ["\n\n".join(filter(None, about))], 0.7),
        ("experience", experience, ["\n\n".join(_jobs(dice))], 1),
        ("education", education, ["\n\n".join(dice.several(lambda: _study(dice), 1, 4))], 0.95),
    ]
    sidebar = marked("sidebar", _sections(dice, side).replace("\t", " "))
    return "\n".join(top) + f"\n\n{_sections(dice, main)}\n\n{sidebar}"


def _some(dice: Inventor, texts: list[tuple[str, float]], joint: str) -> str:
    return joint.join(text for text, share in texts if dice.chance(share))


def _sections(dice: Inventor, sections: list[tuple[str, str, list[str], float]]) -> str:
    written = [
        (marked(label, "\n".join([marked("heading", heading), *lines])), share)
        for label, heading, lines, share in sections
    ]
    return _some(dice, written, "\n\n")


def _dates(dice: Inventor, with_months: float) -> DateStyle:
    form = "{long} de {year}" if dice.code == "es" else "{long} {year}"
    return DateStyle(form if dice.chance(with_months) else "{year}", " - ", "Present")


def _jobs(dice: Inventor) -> list[str]:
    jobs, year, described = [], dice.randint(2012, 2026), dice.one(0.1, 0.6, 0.9)
    for _ in range(dice.randint(1, 6)):
        employer, roles = dice.employer(), dice.weighted({1: 7, 2: 2, 3: 1, 4: 0.3})
        top = [marked("employer", employer), *[dice.duration()] * (roles > 1)]
        for _ in range(roles):
            title, style = dice.title(), _dates(dice, 0.85)
            title += dice.weighted({"": 12, f" {dice.one('-', '|')} {titled(dice.thing())}": 1})
            end = style.date(dice, year) if jobs or dice.chance(0.2) else "Present"
            dates = marked("dates", f"{style.date(dice, year - 2)} - {end}")
            length = dice.duration() if dice.chance(0.95) else "less than a year"
            lines = [*top, marked("title", title), f"{dates} ({length})"]
            lines += [marked("location", dice.place("free"))] * dice.chance(0.7)
            lines += [_description(dice, title, employer)] * dice.chance(described)
            jobs.append(marked("entry", "\n".join(lines)))
            top, year = [], year - 2
    return jobs


def _description(dice: Inventor, title: str = "a leader", employer: str = "heart") -> str:
    """Free text, with whatever lines people type into it."""

    def items() -> str:
        return "\n".join(marked("item", duty) for duty in dice.several(dice.duty, 1, 4))

    makers = {
        items: 5,
        lambda: " ".join(f"{duty}." for duty in dice.several(dice.duty, 1, 4)): 5,
        lambda: f"{dice.one('As', 'I was', 'Promoted to')} {title} at {employer}, "
                f"{dice.words(3, 9)}.": 1,
        lambda: f"{employer} is {dice.tagline().lower()}.": 1,
        lambda: f"{dice.choice(stock.SUBHEADINGS)}{dice.one(':', '')}\n{items()}": 1.5,
        lambda: dice.one("", "Skills: ") + ", ".join(dice.several(dice.skill, 2, 8)): 1,
        lambda: dice.one(dice.detail(), dice.link(employer + " x"), dice.duty())
                .replace("\t", " "): 1.5,
        lambda: sentence_case(dice.one(dice.thing(), dice.topic())) + dice.one("", "."): 1,
    }  # fmt: skip
    parts = dice.several(lambda: dice.weighted(makers)(), 1, 3)
    return dice.one("\n", "\n\n").join(parts)


def _study(dice: Inventor) -> str:
    degree = dice.one(dice.choice(stock.LONG_DEGREES), dice.degree())
    area = dice.subject() + dice.weighted(
        {"": 8, f" and {dice.subject()}": 1, f", {dice.one('General', dice.subject())}": 1}
    )
    degree, area = marked("degree", degree), marked("area", area)
    whole = marked("degree", dice.choice(stock.WHOLE_DEGREES))
    studied = dice.weighted({f"{degree}, {area}": 12, degree: 1, whole: 1, area: 1.5, "": 1.5})
    style, year = _dates(dice, 0.3), dice.randint(1985, 2026)
    dates = f"{style.date(dice, year - 4)} - " * dice.chance(0.93) + style.date(dice, year)
    line = studied + f" · ({marked('dates', dates)})" * dice.chance(0.85)
    return marked("entry", f"{marked('school', dice.school())}\n{line.strip()}".strip())
