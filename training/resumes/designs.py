"""How an invented résumé looks: its type, spacing, bullets and columns, drawn at random."""

from dataclasses import dataclass, replace

from invent import Inventor
from markup import Paragraph

_HEADS = {"school": "employer", "degree": "title", "area": "title", "name": "title"}
_DISPLAYED = ("name", "headline", "heading")


@dataclass(frozen=True)
class Font:
    size: float
    bold: bool = False
    italic: bool = False
    tracking: float = 0.0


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
    between: float  # more space above each paragraph
    gap: float  # for an empty line
    bullet: str  # "" is drawn as a shape, or not at all
    hanging: bool
    indent: float
    sidebar: str  # its side
    sidebar_width: float
    sidebar_scale: float  # of its type
    sidebar_align: float  # 0 is flush left, 0.5 centred and 1 flush right
    banner: bool  # the name stands across both columns
    aside: str  # the side of an entry's dates
    aside_align: float
    inset: float  # of entries from their heading, as on a timeline
    marker: str  # a timeline's sign beside each entry
    gutter: str  # "heading" if headings have a column of their own
    gutter_width: float
    centred: bool
    top_align: float  # of the name and what stands with it, in print
    heading_align: float
    heading_form: str
    spaced_letters: tuple[str, ...]  # which of "name", "headline" and "heading" are typed so
    tracking: float  # between the letters of those three, in sizes of type
    two_weights: bool  # the family name is bolder or lighter than the rest
    tab_stops: bool  # a line's inner cells begin at fixed places
    flush_right: bool  # a line's last cell
    foot: str
    width: int  # of plain text, in characters

    @classmethod
    def draw(cls, dice: Inventor, medium: str) -> "Design":
        size = dice.one(9, 9.5, 10, 10, 10.5, 11, 12)

        def font(larger: tuple[float, ...], bold: float, italic: float) -> Font:
            return Font(size + dice.choice(larger), dice.chance(bold), dice.chance(italic))

        lead, second = font((0, 0, 0, 0.5, 1, 2), 0.85, 0.03), font((0, 0, 0, 0, 1), 0.2, 0.35)
        if dice.chance(0.15):
            lead, second = font((0, 1, 2, 3), 0.5, 0.1), font((-2, -1, -1, 0, 1), 0.35, 0.3)
        second = lead if dice.chance(0.15) else second
        title, employer = (lead, second) if dice.chance(0.55) else (second, lead)
        small = font((0, 0, 0, 0, -1, -0.5, -2, 1), 0.15, 0.3)
        fonts = {
            "name": font((0, 4, 8, 10, 14, 20, 26), 0.7, 0),
            "subtitle": font((-1, 0, 1, 2, 3), 0.2, 0.3),
            "monogram": font((4, 10, 20, 30), 0.5, 0),
            "headline": font((-1, 0, 0, 1, 2, 4, 6), 0.3, 0.2),
            "heading": font((0, 0, 1, 2, 2, 3, 4, 4, 6, 8, -1), 0.7, 0.02),
            "group": font((0, 1, 2), 0.5, 0.2),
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
        if dice.chance(0.3):
            fonts["sidebar heading"] = font((0, 1, 2, 4, 9), 0.7, 0)
        if dice.chance(0.25):
            fonts["description"] = font((-1, -1, -2, -0.5), 0, 0.15)
        if dice.chance(0.3):
            fonts["contact"] = font((-1, -1.5, -2), 0, 0.2)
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
            dice.icon(): 0.7 * (medium == "pdf"),
        }
        forms = {"{}": 12, "{}:": 1.5}
        if medium == "txt":
            forms |= {"{}\n----------": 3, "=== {} ===": 0.5, "________________\n{}": 0.5}
        margin, leading = dice.uniform(18, 80), dice.uniform(1.1, dice.one(1.4, 1.55, 1.8))
        centred, spaced = dice.chance(0.35), dice.chance(0.05) and medium != "copied"
        return cls(
            family=dice.one("Helvetica", "Times"),
            size=size,
            fonts=fonts,
            margin=margin,
            right_margin=margin,
            leading=leading,
            head_leading=leading * dice.one(1, 1, 1.1, 1.3),
            sidebar_leading=dice.one(leading, 1.15),
            between=dice.one(0, 0, dice.uniform(1, 6)),
            gap=dice.uniform(3, 16),
            bullet="" if medium == "copied" and dice.chance(0.85) else dice.weighted(bullets),
            hanging=dice.chance(0.85) and medium != "copied",
            indent=0 if medium == "copied" else dice.one(0, 0, 5, 10, 18),
            sidebar=dice.one("left", "left", "right"),
            sidebar_width=dice.uniform(140, dice.one(200, 220, 306 - margin)),
            sidebar_scale=dice.one(1, 1, 0.9),
            sidebar_align=dice.weighted({0: 8, 0.5: 1, 1: 1}),
            banner=dice.chance(0.5),
            aside=dice.one("left", "left", "right"),
            aside_align=dice.one(0, 0, 1),
            inset=dice.weighted({0: 3, dice.uniform(3, 28): 2}),
            marker=dice.weighted({"": 4, "•": 1}),
            gutter="heading" * dice.chance(0.12),
            gutter_width=dice.uniform(55, 135),
            centred=centred,
            top_align=0.5 if centred else dice.weighted({0: 8, 1: 1}),
            heading_align=dice.weighted({0: 9, 0.5: 1}),
            heading_form=dice.weighted(forms) if medium != "copied" else "{}",
            spaced_letters=tuple(x for x in _DISPLAYED if spaced and dice.chance(0.6)),
            tracking=dice.weighted({0: 9, dice.uniform(0.05, 0.3): 1}),
            two_weights=dice.chance(0.15),
            tab_stops=dice.chance(0.3),
            flush_right=dice.chance(0.85),
            foot=dice.one("", "", dice.language.page, "{}", "{}/{}"),
            width=dice.weighted({10_000: 5 * (medium == "txt"), 135: 3, 100: 1.5, 78: 1.5}),
        )

    def font(self, paragraph: Paragraph, field: str) -> Font:
        if paragraph.kind == "heading":
            names = [field] + ["sidebar heading"] * paragraph.sidebar + ["heading"]
        elif field == "name" and paragraph.section != "contact":
            names = [] if paragraph.sidebar else ["title"]
        elif paragraph.section == "contact" and field == "location":
            names = []
        elif paragraph.entry and paragraph.section != "contact" and not paragraph.is_head:
            names = [paragraph.kind, "description"]
        else:
            names = [field, _HEADS.get(field, "") * ("dates" in self.fonts), paragraph.kind]
        found = (self.fonts[name] for name in (*names, paragraph.section) if name in self.fonts)
        font = next(found, Font(self.size))
        is_small = paragraph.sidebar and field != "name"
        return replace(
            font,
            size=font.size * (self.sidebar_scale if is_small else 1),
            tracking=self.tracking * (_part_played(paragraph, field) in _DISPLAYED),
        )

    def text_of(self, paragraph: Paragraph, text: str, field: str) -> str:
        if _part_played(paragraph, field) in self.spaced_letters and len(text) < 26:
            text = " ".join(text)
        return self.heading_form.format(text) if paragraph.kind == "heading" else text


def _part_played(paragraph: Paragraph, field: str) -> str:
    if paragraph.kind == "heading":
        return "heading"
    return field if paragraph.section == "contact" else paragraph.section
