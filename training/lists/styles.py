"""Invented lists, each in a style that is drawn at random."""

from dataclasses import dataclass
from random import Random

from values import Values, Writer

import farfield as ff

# Each field in its usual place, with the chance that a list has it.
DOMAINS = {
    "log": {
        "date": 0.9, "time": 0.95, "host": 0.35, "pid": 0.4, "level": 0.7, "thread": 0.3,
        "component": 0.8, "content": 1,
    },
    "catalogue": {
        "code": 0.5, "name": 0.9, "title": 1, "city": 0.3, "company": 0.5, "year": 0.8,
        "quantity": 0.3, "category": 0.3, "price": 0.5,
    },
    "directory": {
        "name": 1, "job": 0.5, "company": 0.4, "street": 0.5, "postcode": 0.3, "city": 0.5,
        "phone": 0.8, "mail": 0.5, "link": 0.2,
    },
    "price list": {
        "code": 0.6, "goods": 1, "category": 0.3, "company": 0.2, "quantity": 0.6, "price": 1,
        "date": 0.1,
    },
}  # fmt: skip
_UNLABELLED = (
    "number", "number", "digest", "category", "code", "component", "host", "pid", "link", "thread",
    "tuple", "date",
)  # fmt: skip
_DELIMITERS = (
    " ", " ", "  ", "\t", ", ", ", ", ",", ";", "; ", "|", " | ", " - ", " – ", ". ", ": ", ":",
    " / ", " · ", " — ",
)  # fmt: skip
_FRAMES = (
    "[{}]", "[{}]", "({})", "({})", '"{}"', "<{}>", "{}:", "{},", "{}.", "“{}”", "#{}", "*{}*",
    "KEY: {}", "KEY={}", "KEY {}", 'KEY="{}"', "(KEY {})",
)  # fmt: skip


@dataclass
class Field:
    label: str | None
    write: Writer
    frame: str = "{}"
    before: str = " "
    chance: float = 1.0
    width: int = 0
    fill: str = "<"
    keeps_place: bool = False
    most: int = 1
    missing: str = ""


def invented(domain: str, seed: object, lines: int) -> ff.Document:
    dice = Random(f"{domain} {seed}")
    values = Values(dice)
    fields = _style(domain, values)
    strays = values.one(0, 0, 0, 0, 0.05, 0.15)
    stray = values.content() if domain == "log" else values.category()
    indent = values.one("", "  ", "\t")
    rows = [
        [(indent + stray(), None)] if n and dice.random() < strays else _row(fields, dice)
        for n in range(lines)
    ]
    return document_of(rows)


def document_of(rows: list[list[tuple[str, str | None]]]) -> ff.Document:
    """Each row is its pieces of text, with their labels."""
    text, spans = "", []
    for row in rows:
        for piece, label in row:
            if label:
                spans.append(ff.Span(len(text), len(text) + len(piece), label))
            text += piece
        text += "\n"
    return ff.Document(text, spans)


def _style(domain: str, values: Values) -> list[Field]:
    dice, one, is_log = values.dice, values.one, domain == "log"
    names = [name for name, chance in DOMAINS[domain].items() if dice.random() < chance]
    for _ in range(one(0, 0, 1, 2, 4)):
        a, b = (dice.randrange(max(len(names) - is_log, 1)) for _ in range(2))
        names[a], names[b] = names[b], names[a]
    fields = [Field(name, getattr(values, name)()) for name in names]
    for _ in range(one(0, 0, 0, 1, 1, 2, 4)):
        at = dice.randint(0, len(fields) - (is_log and dice.random() < 0.9))
        fields.insert(at, Field(None, getattr(values, one(*_UNLABELLED))()))
    usual = " " if is_log and dice.random() < 0.7 else one(*_DELIMITERS)
    variety, framed, optional = one(0, 0, 0.2, 0.6), one(0, 0.2, 0.5), one(0, 0, 0.15, 0.3)
    is_table, is_quoted = dice.random() < 0.15, dice.random() < 0.04
    for field in fields:
        field.before = one(*_DELIMITERS) if dice.random() < variety else usual
        if dice.random() < framed and field.label != "content":
            field.frame = one(*_FRAMES).replace("KEY", one(str, str.title)(values.words(1, 1)))
            if field.frame[0] in "[(" and dice.random() < 0.2:
                field.before = ""
        if is_quoted:
            field.frame, field.before = '"{}"', usual
        if dice.random() < optional and field.label != "content":
            field.chance = one(0.3, 0.6, 0.9)
            field.missing = one("", "", "", "-", "n/a")
            field.keeps_place = is_table or (not variety and usual in "\t,;| | ")
            field.keeps_place |= bool(field.missing)
        if (is_table or dice.random() < 0.04) and field is not fields[-1]:
            longest = max(len(field.write()) for _ in range(8))
            field.width, field.fill = longest + one(0, 2, 5), one("<", "<", "<", ">", ".")
            field.before = one(" ", "  ") if is_table and not variety else field.before
        if field.label in ("name", "phone", "category") and dice.random() < 0.08:
            field.most = 3
    dice.choice(fields).chance = 1
    if not is_log and dice.random() < 0.25:
        numbers = iter(range(one(1, 1, 95), 10**6))
        bullet = one(
            lambda: "-", lambda: "•", lambda: f"{next(numbers)}.", lambda: f"[{next(numbers)}]"
        )
        fields[0].before = " "
        fields.insert(0, Field(None, bullet))
    return fields


def _row(fields: list[Field], dice: Random) -> list[tuple[str, str | None]]:
    row: list[tuple[str, str | None]] = []
    for field in fields:
        present = dice.random() < field.chance
        for _ in range(dice.randint(1, field.most) if present else field.keeps_place):
            value = field.write().strip() if present else field.missing
            opens, closes = field.frame.split("{}") if value else ("", "")
            room = max(field.width - len(value), 0)
            left = " " * room * (field.fill == ">")
            right = {"<": " " * room, ".": " " + "." * (room + 2), ">": ""}[field.fill]
            row += [(field.before * bool(row) + left + opens, None)]
            row += [(value, field.label if present else None), (closes + right, None)]
    return row
