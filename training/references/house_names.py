"""How a house style prints the names of a work."""

import re
from typing import TYPE_CHECKING

from pieces import Piece
from shelves import Record

if TYPE_CHECKING:
    from house_styles import Style

FORMS = (
    *["given family"] * 5,
    *["initials family"] * 4,
    *["family, initials"] * 5,
    *["family, given"] * 4,
    *["family initials"] * 3,
    *("family, given", "FAMILY, given", "FAMILY given", "FAMILY initials", "FAMILY, initials"),
    *("given FAMILY", "initials FAMILY", "family (initials)"),
)
# Each field of the grammar, with the variable of the record that it prints.
FIELDS = {
    **dict.fromkeys(("author", "first_author", "few_authors"), "author"),
    **dict.fromkeys(("authors_again", "families"), "author"),
    **dict.fromkeys(("editor", "also_editor"), "editor"),
    "translator": "translator",
    "lone_translator": "lone-translator",
    "both": "editor-translator",
}


def names(style: "Style", field: str) -> list[Piece]:
    record, habits = style.record, style.habits
    role = FIELDS[field].removeprefix("lone-").partition("-")[0]
    people = record.get(FIELDS[field], [])
    leads = (
        role == "author"
        or field == "lone_translator"
        or (role == "editor" and "author" not in record)
    )
    if (field == "also_editor" and leads) or not people:
        return []
    # GOST opens with the title if there are over three authors, and names them after it.
    head, many = style.pick("head"), len(people) > 3 and "literal" not in people[0]
    opens = head.startswith("<{author}") or (head.startswith("<{few") and not many)
    repeats = opens or "literal" in people[0]
    if (field == "authors_again" and repeats) or (field == "few_authors" and many):
        return []
    if field == "author" and habits["dittos"] and people == style.previous.get("author"):
        return [Piece(style.pick("ditto"), role)]
    form = "family" if field == "families" else style.form
    inverts = habits["editors_inverted"] and "gost" not in style.sections
    if field == "authors_again" or not (leads or inverts):
        form = _given_first(form)
    group = people[-1].get("literal", "") if people[1:] and "family" in people[0] else ""
    around = style.pick("collaboration" if "Collab" in group else "group") if group else ""
    people = people[:-1] if around else people
    most = max(habits["most"], 3 * ("gb" in style.sections))
    if field == "first_author":
        return _name(style, people[0], form, role)
    pieces = _listed(style, people, 1 if field == "families" else most, form, role)
    if around and field != "families":
        before, after = around.split("{}")
        pieces += [
            Piece(before, role),
            Piece(group.removeprefix("The "), role, "literal"),
            Piece(after, role),
        ]
    return [piece for piece in pieces if piece.text]


def _listed(style: "Style", people: list[Record], most: int, form: str, role: str) -> list[Piece]:
    habits, shown = style.habits, people[:most] if len(people) > most + 1 else people
    last = style.pick("and")
    between = last if not re.search(r"[a-zи&]", last) else ", "
    inverted = "," in form and not habits["only_first"] and between == ", "
    if inverted and (habits["semicolons"] or ("given" in form and style.rng.random() < 0.8)):
        between, last = "; ", "; " if last == ", " else last.lstrip(",")
    pieces = []
    for number, person in enumerate(shown):
        if number:
            final = number == len(people) - 1
            pair = len(people) == 2 and "," not in form and last[2:]
            pieces.append(Piece((last.lstrip(",") if pair else last) if final else between, role))
        turned = number and habits["only_first"] and "," in form and between == ", "
        pieces += _name(style, person, _given_first(form) if turned else form, role)
    if len(shown) < len(people):
        cue = style.pick("others")
        word = cue.lstrip(", ")
        pieces += [Piece(cue.removesuffix(word), role), Piece(word, role, "others")]
    return pieces


def _name(style: "Style", person: Record, form: str, role: str) -> list[Piece]:
    habits = style.habits
    if "literal" in person:
        name = habits["spaced_names"].join(person.get("parts", [person["literal"]]))
        if len(name) == 2 and name > "\u3400" and habits["semicolons"]:
            name = " ".join(name)  # set as wide as a name of three characters
        return [Piece(name.upper() if "abnt" in style.sections else name, role, "literal")]
    family, given = person["family"], person.get("given", "")
    if not given:
        form = "FAMILY" if "FAMILY" in form else "family"
    particle = re.match("(?:[a-z]+ |(?:Van|De|Le|El|Al|Di) )+", family)
    moved = particle[0].strip() if particle and "," in form and habits["particle_last"] else ""
    if "initials" in form:
        given = _initials(style, given, form)
        moved = (
            f"{moved[0]}." if moved and "abnt" in style.sections and habits["semicolons"] else moved
        )
    if moved:
        family, given = family[particle.end() :], f"{given} {moved}"
    parts = {
        "family": Piece(family, role, "family"),
        "FAMILY": Piece(family.upper(), role, "family"),
        **dict.fromkeys(("given", "initials"), Piece(given, role, "given")),
    }
    pieces = [parts.get(word) or Piece(word, role) for word in re.split(r"(\w+)", form)]
    if "suffix" in person and " " in form:
        pieces += [
            Piece(", " if "," in form else " ", role),
            Piece(person["suffix"], role, "suffix"),
        ]
    return pieces


def _initials(style: "Style", given: str, form: str) -> str:
    mark = style.pick("initial", style.habits["initial"])
    if (not mark.strip() and not form.lower().startswith("family")) or "gost" in style.sections:
        mark = mark if "." in mark else ". "
    words = [word for word in re.findall(r"[^\s.]+", given) if not word.islower()] or [given]
    words = [w for word in words for w in (word if word.isupper() and word.isalpha() else [word])]
    hyphen = mark.strip() + "-" if "." in mark else ""
    return "".join(
        hyphen.join(h[0].upper() for h in w.split("-") if h) + mark for w in words
    ).strip()


def _given_first(form: str) -> str:
    return " ".join(sorted(re.findall(r"\w+", form), key=lambda word: word.lower() == "family"))
