"""How an invented résumé looks: its type, spacing, bullets and columns, drawn at random."""

from dataclasses import dataclass

from invent import Inventor
from markup import Paragraph

_HEADS = {"school": "employer", "degree": "title", "area": "title", "name": "title"}


@dataclass(frozen=True)
class Font:
    size: float
    bold: bool = False
    italic: bool = False


@dataclass(frozen=True)
class Design:
    """Lengths are in points. `fonts` are by field, kind of paragraph or section."""

    family: str
    size: float
    fonts: dict[str, Font]
    margin: float
    right_margin: float
    leading: float  # in sizes of type
    head_leading: float
    sidebar_leading: float  # within its paragraphs
    gap: float  # for an empty line
    bullet: str  # "" is drawn as a shape, or not at all
    hanging: bool
    indent: float
    sidebar: str  # its side
    sidebar_width: float
    banner: bool  # the name stands across both columns
    aside: str  # the side of an entry's dates
    gutter: str  # "heading" if headings have a column of their own
    gutter_width: float
    centred: bool
    heading_form: str
    spaced_letters: bool
    flush_right: bool  # a line's last cell
    foot: str
    width: int  # of plain text, in characters

    @classmethod
    def draw(cls, dice: Inventor, medium: str) -> "Design":
        size = dice.one(9, 9.5, 10, 10, 10.5, 11, 12)

        def font(larger: tuple[float, ...], bold: float, italic: float) -> Font:
            return Font(size + dice.choice(larger), dice.chance(bold), dice.chance(italic))

        lead, second = font((0, 0, 0, 0.5, 1, 2), 0.85, 0.03), font((0, 0, 0, 0, 1), 0.2, 0.35)
        title, employer = (lead, second) if dice.chance(0.55) else (second, lead)
        small = font((0, 0, 0, -1, -0.5), 0.12, 0.3)
        fonts = {
            "name": font((0, 4, 8, 10, 14, 20), 0.75, 0),
            "headline": font((0, 1, 2, 4), 0.3, 0.2),
            "heading": font((0, 0, 1, 2, 2, 3, 4, 6, -1), 0.75, 0.02),
            "subheading": font((0, 0, -0.5), 0.6, 0.3),
            "caption": font((0,), 0.7, 0),
            "title of page": font((0, 2, 6, 12), 0.6, 0),
            "title": title,
            "employer": employer,
            "dates": small,
            "location": dice.one(small, small, font((0,), 0.05, 0.3)),
        }
        if dice.chance(0.3):
            fonts |= {"school": title, "degree": employer, "area": employer}
        if dice.chance(0.2 if medium == "docx" else 0.06):
            fonts = (
                dict.fromkeys(fonts, Font(size)) | {"heading": fonts["heading"]}
                if dice.chance(0.6)
                else {}
            )
        plain = medium in ("txt", "copied")
        bullets = {
            "• ": 6,
            "": 3,
            "- ": 3 if plain else 1,
            "* ": plain,
            "– ": 0.7,
            "· ": 0.5,
            "o ": 0.2,
        }
        forms = {"{}": 12, "{}:": 1.5}
        if medium == "txt":
            forms |= {"{}\n----------": 3, "=== {} ===": 0.5, "________________\n{}": 0.5}
        margin, leading = dice.uniform(30, 75), dice.uniform(1.15, 1.55)
        return cls(
            family=dice.one("Helvetica", "Times"),
            size=size,
            fonts=fonts,
            margin=margin,
            right_margin=margin,
            leading=leading,
            head_leading=leading * dice.one(1, 1, 1.1, 1.3),
            sidebar_leading=dice.one(leading, 1.15),
            gap=dice.uniform(3, 16),
            bullet="" if medium == "copied" and dice.chance(0.85) else dice.weighted(bullets),
            hanging=dice.chance(0.85) and medium != "copied",
            indent=0 if medium == "copied" else dice.one(0, 0, 5, 10, 18),
            sidebar=dice.one("left", "left", "right"),
            sidebar_width=dice.uniform(140, 200),
            banner=dice.chance(0.5),
            aside=dice.one("left", "left", "right"),
            gutter="heading" * dice.chance(0.12),
            gutter_width=dice.uniform(75, 135),
            centred=dice.chance(0.35),
            heading_form=dice.weighted(forms) if medium != "copied" else "{}",
            spaced_letters=dice.chance(0.03) and not plain,
            flush_right=dice.chance(0.85),
            foot=dice.one("", "", dice.language.page, "{}", "{}/{}"),
            width=dice.weighted({10_000: 5 * (medium == "txt"), 135: 3, 100: 1.5, 78: 1.5}),
        )

    def font(self, paragraph: Paragraph, field: str) -> Font:
        if paragraph.kind == "heading":
            names = ["sidebar heading"] * paragraph.sidebar + ["heading"]
        elif field == "name" and paragraph.section != "contact":
            names = [] if paragraph.sidebar else ["title"]
        elif paragraph.section == "contact" and field == "location":
            names = []
        else:
            names = [field, _HEADS.get(field, "") * ("dates" in self.fonts), paragraph.kind]
        found = (self.fonts[name] for name in (*names, paragraph.section) if name in self.fonts)
        return next(found, Font(self.size))

    def text_of(self, paragraph: Paragraph, text: str) -> str:
        if paragraph.kind != "heading":
            return text
        return self.heading_form.format(" ".join(text) if self.spaced_letters else text)
