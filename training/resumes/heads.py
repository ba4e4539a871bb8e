"""The head of an entry: which fields stand where, what joins them, and how dates are written."""

from collections.abc import Mapping
from dataclasses import dataclass

from invent import Inventor

_DATE_FORMS = {
    "{short} {year}": 6, "{long} {year}": 5, "{month:02}/{year}": 5, "{year}": 6,
    "{month}/{year}": 1, "{short}. {year}": 1, "{long}, {year}": 0.3, "{year}-{month:02}": 0.7,
    "{month:02}.{year}": 0.6, "{month:02}/{yy:02}": 0.5, "{short} '{yy:02}": 0.5,
    "{short}-{year}": 0.2, "{day:02}/{month:02}/{year}": 0.4, "{long} {day}, {year}": 0.3,
    "{year}.{month:02}": 0.2, "{year}/{month:02}": 0.2, "{day} {short} {year}": 0.2,
    "{season} {year}": 0.3,
}  # fmt: skip
_RANGE_SIGNS = {" – ": 6, " - ": 5, " to ": 4, "–": 1.5, "-": 2, " — ": 1, " until ": 0.1,
                "- ": 0.2}  # fmt: skip


@dataclass(frozen=True)
class DateStyle:
    form: str
    sign: str
    now: str
    blank: str = ""  # stands for every date, in a form that was not filled in
    lone: bool = False  # one date stands for the whole of each job
    lead: str = ""  # a word before each range, which is no part of it

    @classmethod
    def draw(cls, dice: Inventor) -> "DateStyle":
        form, sign = dice.weighted(_DATE_FORMS), dice.weighted(_RANGE_SIGNS)
        if dice.code == "es" and form == "{long} {year}" and dice.chance(0.6):
            form = "{long} de {year}"
        sign, now = sign.replace("to", dice.language.to), dice.choice(dice.language.now)
        if dice.chance(0.1 * dice.foreign):
            form = dice.language.whole_date
        if dice.chance(0.1 if dice.foreign else 0.01):
            lead, to = dice.language.between
            return cls(form, f" {to} ", now, lead=f"{lead} ")
        return cls(form, sign, now, lone=dice.chance(0.3 if form == "{year}" else 0.02))

    def date(self, dice: Inventor, year: int) -> str:
        if self.blank:
            return self.blank
        month = dice.randint(1, 12)
        return ("{year}" if dice.chance(0.04) else self.form).format(
            year=year,
            yy=year % 100,
            month=month,
            day=dice.randint(1, 28),
            short=dice.language.short_months[month - 1],
            long=dice.language.months[month - 1],
            season=dice.one("Spring", "Summer", "Fall"),
        )

    def period(self, dice: Inventor, start: int, end: int | None) -> str:
        first = self.date(dice, start)
        if self.lone:
            return first
        if end is None:
            since = dice.chance(0.2 if dice.foreign else 0.06)
            word = dice.one(dice.language.since, dice.language.since.lower())
            ongoing = first + dice.weighted({self.sign + self.now: 20, " –": 1})
            return f"{word} {first}" if since else ongoing
        if self.form == "{year}" and dice.chance(0.2):
            return first
        if dice.chance(0.04):
            return dice.one(first, f"Summer {start}", f"June{self.sign}August {start}")
        return first + self.sign + self.date(dice, end)


# t title, e employer, l location, d dates; g degree with its subject, s school; n a project's name,
# k what it was made with.
JOB_ORDERS = {"teld": 7, "tdel": 6, "eldt": 3, "eltd": 5, "dtel": 4, "delt": 2, "edtl": 1.5,
              "tedl": 3, "etdl": 2, "tled": 0.7, "etld": 2,
              "detl": 0.7, "dlte": 0.3, "dtle": 0.6, "edlt": 0.3, "tdle": 0.4}  # fmt: skip
STUDY_ORDERS = {"gsld": 6, "gdsl": 5, "sldg": 3, "slgd": 5, "dgsl": 3, "dslg": 2, "sdgl": 1,
                "gsdl": 2, "sgdl": 3, "sgld": 2, "glsd": 0.5, "sdlg": 0.4}  # fmt: skip
PROJECT_ORDERS = {"nkd": 3, "ndk": 2, "dnk": 0.5}
_SIGNS = {", ": 5, " | ": 4, " – ": 2, " - ": 2, " — ": 1.5, " · ": 0.7, " • ": 0.7, " / ": 0.3}
_CAPTIONS = {
    "t": ("Position", "Title", "Role", "Job Title", "Designation"),
    "e": ("Employer", "Company", "Organization", "Name of Company"),
    "l": ("Location",),
    "d": ("Dates", "Duration", "Period", "Year", "From", "Year of Completion"),
    "g": ("Degree", "Qualification", "Course", "Examination"),
    "s": ("School", "Institution", "University", "College / Board"),
    "n": ("Project",),
    "k": ("Technologies", "Tools"),
}


@dataclass(frozen=True)
class HeadStyle:
    """`joints` has what comes before each field of `order`; "(" also closes after it."""

    order: str
    joints: tuple[str, ...]
    captions: Mapping[str, str]
    column_names: str = ""
    end: str = ""
    numbered: bool = False  # a table's first column counts its rows

    @classmethod
    def draw(
        cls, dice: Inventor, orders: dict[str, float], without: str = "", flat: float = 1.0
    ) -> "HeadStyle":
        """`flat` is the weight of heads that have only spaces between their fields."""
        order = "".join(field for field in dice.weighted(orders) if field not in without)
        names = {field: dice.choice(_CAPTIONS[field]) for field in order}
        kind = dice.weighted(
            {"signs": 13, "flat": flat, "stacked": 3, "table": 1.3, "form": 0.8, "line": 4.5,
             "rows": 5}
        )  # fmt: skip
        if order[0] == "t" and dice.chance(0.02) and "d" in order:
            lead = {"t": dice.one("Worked as ", "Working as a ")}
            return cls("ted", ("", " at ", dice.one(" from ", ", ", " (")), lead)
        if kind == "form":
            sign = dice.one(": ", "\t")
            return cls(order, ("\n",) * len(order), {f: name + sign for f, name in names.items()})
        if kind == "table":
            numbered = dice.chance(0.2)
            columns = [dice.one("No.", "S. No.", "Sl. No", "Nr.")] * numbered + [*names.values()]
            header = "\t".join(columns) * dice.chance(0.7)
            return cls(order, ("\t",) * len(order), {}, header, numbered=numbered)
        if kind == "rows":
            rows = dice.weighted({" \t\n\t": 6, " \t\t\n": 1, " \n\t\t": 1, " \n\n\t": 1.5})
            return cls(order, tuple(rows[: len(order)]), {})
        sign = dice.weighted(_SIGNS)
        pairs = zip(" " + order, order, strict=False)
        joints = [_joint(dice, kind, sign, a + b) for a, b in pairs]
        if kind == "line":
            joints = [dice.one(sign, ", ") if joint == "\n" else joint for joint in joints]
        icons = {field: dice.icon() for field in "dl"} if dice.chance(0.06) else {}
        return cls(order, tuple(joints), icons, end="." * dice.chance(0.1 + 0.2 * (kind == "line")))

    def write(self, fields: Mapping[str, str]) -> str:
        text, pending = "", ""
        for field, joint in zip(self.order, self.joints, strict=True):
            # A field that is left out passes its line break on.
            joint = pending or joint
            if field not in fields:
                pending = joint if joint == "\n" else ""
                continue
            pending, value = "", self.captions.get(field, "") + fields[field]
            text += (joint + value + ")" * joint.endswith("(")) if text else value
        return text + self.end * bool(text)


def _joint(dice: Inventor, kind: str, sign: str, pair: str) -> str:
    if pair in ("el", "sl"):
        if kind == "flat":
            return dice.weighted({" ": 3, ", ": 2, " - ": 1, " – ": 1, " － ": 0.5, "\n": 0.5})
        return dice.weighted(
            {", ": 6, sign: 4, "\t": 3, " (": 0.5, "\n": 1 + 9 * (kind == "stacked")}
        )
    if kind == "flat":
        # Text copied out of a PDF has only a space where the page had a gap or a change of type.
        return dice.weighted({" ": 3, "\n": 1.5})
    if kind == "stacked":
        return "\n"
    if pair[1] == "d":
        return dice.weighted({"\t": 6, "\n": 3, sign: 4, " (": 1.5, " ": 1, "    ": 1})
    if pair[0] == "d":
        first = {"\n": 6, "\t": 2.5, sign: 1.5, ": ": 0.6, "   ": 0.6, " ": 1}
        return dice.weighted(first)
    if pair[1] in "lk":
        return dice.weighted({"\t": 4, "\n": 2, sign: 3, " – ": 0.7, " (": 0.5})
    at = {f" {dice.language.at} ": 1.5, " @ ": 0.6} if pair in ("te", "gs") else {": ": 0.3}
    if pair[0] == "l":
        return dice.weighted({"\n": 8, sign: 2, "\t": 0.7})
    return dice.weighted({"\n": 8, sign: 5, ", ": 4, "\t": 2, " ": 0.3, **at})
