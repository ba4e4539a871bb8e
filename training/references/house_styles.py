"""Lists in styles drawn from the grammar in house_styles.toml."""

import random
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from pieces import Piece, Reference, damaged, document_of
from records import LANGUAGES, UNSPACED, Author, Library, Record

import farfield as ff

_GRAMMAR = tomllib.loads(Path(__file__).with_name("house_styles.toml").read_text(encoding="utf-8"))
_TRADITIONS = {
    "en": {"": 81, "terse": 12, "note": 5, "gb": 2},
    "pt": {"abnt": 75, "": 25},
    "ru": {"gost": 88, "": 12},
    "zh": {"gb": 80, "chinese": 20},
}
_NAME_FORMS = (
    *["given family"] * 4,
    *["initials family"] * 4,
    *["family, initials"] * 5,
    *["family, given"] * 4,
    *["family initials"] * 3,
    *("family given", "FAMILY, given", "FAMILY given", "FAMILY initials", "FAMILY, initials"),
    *("given FAMILY", "initials FAMILY", "family (initials)"),
)
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_TOKEN = re.compile(r"\$[a-zA-Z_-]*[a-zA-Z]|\{\w+\}|\^[^^]*\^|[<>¦*]|[^${^<>¦*]+")
_PENDING = "pending"  # the label of punctuation that waits for something to follow it
_WIDE, _WIDE_STOPS = str.maketrans(",.:()[]", "，．：（）［］"), str.maketrans(",.", "，．")


@cache
def _tokens(template: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(template))


class Style:
    """One list's choices, for the works in one language."""

    def __init__(self, rng: random.Random, tradition: str, language: str, picks: dict) -> None:
        self.rng, self._picks, self._lapses = rng, picks, 0.0
        self.sections = [f"{tradition}-{language}", tradition, language, "any"]
        self.sections.insert(-1, self.pick("dating"))
        if language == "ja":
            self.sections.insert(0, self.pick("marks"))
        self.habits = picks.setdefault("habits", self._habits())
        self.form = self.pick("names", "|".join(_NAME_FORMS))
        self.width = self.pick("width", "narrow")
        self._lapses = self.habits["lapses"]

    def _habits(self) -> dict:
        choice = self.rng.choice
        return {
            "lapses": choice((0, 0, 0.01, 0.03, 0.06, 0.12)),
            "initial": choice((". ", ". ", ".", ".", "", " ")),
            "only_first": choice((True, False, False)),
            "editors_inverted": choice((True, False)),
            "semicolons": choice((True, False, False, False)),
            "most": choice((1, 2, 3, 3, 6, 9, 9, 9)),
            "particle_last": choice((True, False, False)),
            "stop_inside": choice((True, False)),
            "short_pages": choice((True, False, False, False, False)),
            "thousands": self.rng.random() < 0.1,
            "month": choice(("{mon}", "{mon}", "{month}", "{month}", "{mm}")),
            "suffixed_years": choice((0, 0.1)),
            "dittos": choice((True, False, False)),
            "labelled": self.rng.random() < 0.025,
            "numbered": choice(("[{}] ", "{}. ", "{} ", "({}) ")) * (self.rng.random() < 0.08),
        }

    def pick(self, symbol: str, default: str = "") -> str:
        section = next((s for s in self.sections if symbol in _GRAMMAR.get(s, ())), "")
        choices = (_GRAMMAR[section][symbol] if section else default).split("|")
        if self.rng.random() < self._lapses and symbol not in ("quotes", "head"):
            return self.rng.choice(choices)
        return self._picks.setdefault((section, symbol), self.rng.choice(choices))

    def _symbol(self, name: str) -> str:
        if name in ("open", "close"):
            return self.pick("quotes").split(" ")[name == "close"].replace("␣", " ")
        return self.pick(name)

    def reference(self, record: Record, previous: Record, number: int) -> Reference:
        self._record, self._previous, self._printed = record, previous, set()
        template = self.pick(record["type"]) or "$other"
        pieces = self._expand(iter(_tokens(template)), False)[0]
        if not {"author", "editor"} & record.keys() and not any(p.label == "date" for p in pieces):
            # Without names, an early date follows the title.
            at = max((n + 1 for n, p in enumerate(pieces) if p.label == "title"), default=0)
            at += at < len(pieces) and pieces[at].label == ""
            pieces[at:at] = self._expand(iter(_tokens("$headless")), False)[0] if at else []
        if self.habits["labelled"] and len(record.get("author", ())) > 2 and "issued" in record:
            pieces = self._with_short_citation(pieces)
        pieces = self._punctuated([*pieces, Piece(self.pick("end"), _PENDING)])
        if mark := self.habits["numbered"]:
            pieces[:0] = [Piece(mark.format(number).strip(), "number"), Piece(" ")]
        return Reference(pieces, record["type"])

    def _with_short_citation(self, pieces: list[Piece]) -> list[Piece]:
        name = self._record["author"][0]
        label = [Piece(name.get("family") or name["literal"], "author", "family")]
        label += [Piece(" ", "author"), Piece("et al.", "author", "others"), Piece(" (")]
        label += [*self._field("year"), Piece("). ")]
        at = next((n for n, p in enumerate(pieces) if p.label == "date"), 0)
        if not at or pieces[at - 1].text != "(" or pieces[at + 1].text != ")":
            return pieces
        return label + pieces[: at - 2] + pieces[at + 2 :]

    def _expand(self, tokens: Iterator[str], italic: bool) -> tuple[list[Piece], bool]:
        """The pieces up to the end of a group, and whether its fields were all there."""
        pieces: list[Piece] = []
        whole, chosen = True, None
        for token in tokens:
            if token in "¦>":
                filled = any(piece.label != _PENDING for piece in pieces)
                chosen = chosen or (pieces if whole and filled else None)
                if token == ">":
                    return chosen or [], True
                pieces, whole = [], True
            elif token == "<":
                pieces += self._expand(tokens, italic)[0]
            elif token == "*":
                italic = not italic
            elif token[0] == "$":
                more, complete = self._expand(iter(_tokens(self._symbol(token[1:]))), italic)
                pieces, whole = pieces + more, whole and complete
            elif token[0] == "{":
                value = self._field(token[1:-1])
                pieces += [piece._replace(italic=italic) for piece in value]
                whole = whole and bool(value)
            elif token[0] == "^":
                pieces.append(Piece(token[1:-1], _PENDING))
            else:
                pieces.append(Piece(token.replace("‹", "<").replace("›", ">"), italic=italic))
        return pieces, whole

    def _punctuated(self, pieces: list[Piece]) -> list[Piece]:
        done: list[Piece] = []
        for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
            if piece.label != _PENDING:
                done.append(piece)
            elif done and not (following and following.label == _PENDING):
                text, last = piece.text, done[-1].text
                inside = last in ("”", '"') and self.habits["stop_inside"] and "en" in self.sections
                before = done[-2].text if inside and len(done) > 1 else last
                if (text[:1] == "." and before[-1:] in ".?!") or (before[-1:] == "(" and text):
                    text = text[1:]
                elif inside and text[:1] in (",", "."):
                    text = text[0] + done.pop().text + text[1:]
                done.append(Piece(text))
        return [self._widened(piece) for piece in done if piece.text]

    def _widened(self, piece: Piece) -> Piece:
        if self.width in ("wide", "spaced") and piece.label == "pages":
            return piece._replace(text=piece.text.replace("–", self.pick("dash")))
        if self.width == "narrow" or piece.part or piece.label not in ("", "author", "editor"):
            return piece
        text = re.sub("(?<=[.,:]) ", "", piece.text)
        if self.width == "spaced":
            text = re.sub("([.,:(])", r"\1 ", text).replace("[", "［").replace("]", "］")
            return piece._replace(text=text.translate(_WIDE_STOPS))
        return piece._replace(text=text.translate(_WIDE) if self.width == "wide" else text)

    def _field(self, name: str) -> list[Piece]:
        record, kind = self._record, self._record["type"]
        if name in (
            "author",
            "editor",
            "translator",
            "first_author",
            "authors_again",
            "also_editor",
        ):
            return self._names(name)
        if name in ("year", "date", "medical_date", "iso_date", "day_and_month"):
            return self._date(name)
        serial = kind.startswith(("article", "leg"))
        first, _, last = record.get("page", "").partition("-")
        if self.habits["short_pages"] and len(first) == len(last) > 2 and first[:-2] == last[:-2]:
            last = last[-2:]
        if self.habits["thousands"] and len(first) > 4 and first.isdigit():
            first, last = (f"{n[:-3]},{n[-3:]}" if n[4:] else n for n in (first, last))
        edition = int(record.get("edition", 0))
        nth = f"{edition}{ {2: 'nd', 3: 'rd'}.get(edition, 'th') }"
        accessed = record.get("accessed", {}).get("date-parts", [None])[0]
        series = " ".join(
            record[k] for k in ("collection-title", "collection-number") if k in record
        )
        container, volumes = record.get("container-title", ""), record.get("number-of-volumes")
        rng = random.Random(record["title"])
        if serial and container.endswith(".") and rng.random() < 0.1:
            container += rng.choice((" (2)", " (3)", " (4)", " (N.S.)", " Ser. A"))
        pages = f"{first}–{last}" if last else first
        if last.isdigit() and "gb" in self.sections and rng.random() < 0.2:
            pages += f"{rng.choice('+,，')}{int(last) + rng.randint(2, 40)}"
        values = {
            "issn": (
                rng.random() < 0.7 and f"{rng.randint(1000, 2999)}-{rng.randint(1000, 9999)}",
                "isbn",
            ),
            "review": (rng.random() < 0.8 and f"MR{rng.randint(100000, 3999999)}", "note"),
            "title": (record["title"], "title"),
            "journal": (serial and container, "journal"),
            "booktitle": (not serial and container, "booktitle"),
            "BOOKTITLE": (container.upper(), "booktitle"),
            "series": (series, "series"),
            "volume": (record.get("volume"), "volume"),
            "issue": (record.get("issue"), "issue"),
            "page": (first, "pages"),
            "pages": (pages, "pages"),
            "extent": (record.get("number-of-pages"), "pages"),
            "publisher": (
                record.get("publisher"),
                "institution" if kind in ("thesis", "report", "standard") else "publisher",
            ),
            "place": (record.get("publisher-place"), "location"),
            "any_place": (record.get("any-place"), "location"),
            "event_place": (record.get("event-place"), "location"),
            "event_date": (record.get("event-date"), "date"),
            "edition": (record.get("edition"), "edition"),
            "nth": (
                edition and (nth if self.habits["most"] > 2 else _ORDINALS[edition - 1]),
                "edition",
            ),
            "genre": (record.get("genre"), "tech"),
            "kind_of_book": (record.get("kind-of-book"), "note"),
            "number": (record.get("number"), "tech"),
            "doi": (record.get("DOI"), "doi"),
            "doi_url": ("DOI" in record and f"https://doi.org/{record['DOI']}", "url"),
            "url": (record.get("URL"), "url"),
            "isbn": (record.get("ISBN"), "isbn"),
            "note": (record.get("note"), "note"),
            "volumes": (volumes and volumes + self.pick("vols"), "note"),
            "arxiv": (record.get("arxiv"), "note"),
            "accessed": (accessed and self._day(self.pick("day"), accessed), "note"),
            "iso_accessed": (accessed and self._day("{y}-{mm}-{dd}", accessed), "note"),
        }
        value, label = values[name]
        return [Piece(value, label)] if value else []

    def _day(self, form: str, parts: list[int]) -> str:
        year, month, day = (*parts, 1, 1)[:3]
        name = self.pick("months").split()[month - 1]
        short = name if len(name) < 5 else name[:3] + "."
        return form.format(
            y=year, m=month, mm=f"{month:02}", d=day, dd=f"{day:02}", month=name, mon=short
        )

    def _date(self, name: str) -> list[Piece]:
        if "issued" not in self._record:
            status = self._record.get("status")
            return [Piece(status, "date")] if status and name != "day_and_month" else []
        parts = self._record["issued"]["date-parts"][0]
        month = self.habits["month"]
        unspaced = bool({*UNSPACED} & {*self.sections})
        forms = {
            "year": ("{y}",) * 3,
            "date": ("{y}", "{y}" if unspaced else month + " {y}", self.pick("day")),
            "medical_date": ("{y}", "{y} {mon}", "{y} {mon} {d}"),
            "iso_date": ("{y}", "{y}-{mm}", "{y}-{mm}-{dd}"),
            "day_and_month": ("", "", "{d} " + month),
        }
        text = self._day(forms[name][len(parts) - 1], parts)
        if (
            text.isdigit()
            and "early" in self.sections
            and self.rng.random() < self.habits["suffixed_years"]
        ):
            text += self.rng.choice("abc")
        return [Piece(text, "date")] if text else []

    def _names(self, field: str) -> list[Piece]:
        record, habits = self._record, self.habits
        role = (
            "editor" if "editor" in field else "translator" if field == "translator" else "author"
        )
        people = record.get(role, [])
        leads = role == "author" or (role == "editor" and "author" not in record)
        if (field == "also_editor" and leads) or not people:
            return []
        if field == "authors_again" and (
            self.pick("head").startswith("<{author}") or "literal" in people[0]
        ):
            return []
        if field == "author" and habits["dittos"] and people == self._previous.get("author"):
            return [Piece(self.pick("ditto", "———|——|—|______|---|________|Idem"), role)]
        form = self.form
        plain_order = field == "authors_again" or (not leads and not habits["editors_inverted"])
        if plain_order or (not leads and "gost" in self.sections):
            form = _given_first(form)
        most = 1 if field == "first_author" else max(habits["most"], 3 * ("gb" in self.sections))
        shown = people[:most] if len(people) > most + (field != "first_author") else people
        last = self.pick("and")
        between = last if not re.search(r"[a-zи&]", last) else ", "
        inverted = "," in form and not habits["only_first"] and between == ", "
        if inverted and (habits["semicolons"] or ("given" in form and self.rng.random() < 0.8)):
            between, last = "; ", "; " if last == ", " else last.lstrip(",")
        # Physicists put a collaboration in brackets after its members.
        group = people[-1] if "Collab" in people[-1].get("literal", "") and people[1:] else None
        if group and (brackets := self.pick("collaboration")):
            shown = [person for person in shown if person is not group]
            people = people[:-1]
        pieces = []
        for number, person in enumerate(shown):
            if number:
                final = number == len(people) - 1
                pieces.append(Piece(last if final else between, role))
            turned = number and habits["only_first"] and "," in form and between == ", "
            pieces += self._name(person, _given_first(form) if turned else form, role)
        if len(shown) < len(people) and field != "first_author":
            cue = self.pick("others")
            word = cue.lstrip(", ")
            pieces += [Piece(cue.removesuffix(word), role), Piece(word, role, "others")]
        if group and brackets:
            name = Piece(group["literal"], role, "literal")
            pieces += [Piece(f" {brackets[0]}", role), name, Piece(brackets[1], role)]
        return [piece for piece in pieces if piece.text]

    def _name(self, person: Record, form: str, role: str) -> list[Piece]:
        if "literal" in person:
            name = person["literal"]
            if len(name) == 2 and name > "\u3400" and self.habits["semicolons"]:
                name = " ".join(name)  # set as wide as a name of three characters
            return [Piece(name.upper() if "abnt" in self.sections else name, role, "literal")]
        family, given = person["family"], person["given"]
        mark = self.habits["initial"]
        if (not mark.strip() and not form.lower().startswith("family")) or "gost" in self.sections:
            mark = mark if "." in mark else ". "
        if "initials" in form:
            words = [word for word in re.findall(r"[^\s.]+", given) if not word.islower()] or [
                given
            ]
            words = [
                w for word in words for w in (word if word.isupper() and word.isalpha() else [word])
            ]
            hyphen = mark.strip() + "-" if "." in mark else ""
            given = "".join(
                hyphen.join(h[0].upper() for h in w.split("-") if h) + mark for w in words
            ).strip()
        particle = re.match("(?:[a-z]+ |(?:Van|De|Le|El|Al|Di) )+", family)
        if particle and "," in form and self.habits["particle_last"]:
            family, given = family[particle.end() :], f"{given} {particle[0].strip()}"
        parts = {
            "family": Piece(family, role, "family"),
            "FAMILY": Piece(family.upper(), role, "family"),
            **dict.fromkeys(("given", "initials"), Piece(given, role, "given")),
        }
        pieces = [parts.get(word) or Piece(word, role) for word in re.split(r"(\w+)", form)]
        if "suffix" in person:
            pieces += [
                Piece(", " if "," in form else " ", role),
                Piece(person["suffix"], role, "suffix"),
            ]
        return pieces


def _given_first(form: str) -> str:
    family, given = sorted(re.findall(r"\w+", form), key=lambda word: word.lower() != "family")
    return f"{given} {family}"


def house_lists(library: Library, count: int) -> Iterator[ff.Document]:
    for number in range(count):
        rng = random.Random(f"house {number}")
        language = rng.choices(list(LANGUAGES), list(LANGUAGES.values()))[0]
        traditions = _TRADITIONS.get(language, {"": 1})
        tradition = rng.choices(list(traditions), list(traditions.values()))[0]
        author, picks = Author(library, rng, language), {}
        own = Style(rng, tradition, language, picks)
        # Works in English are cited with English terms in some lists, and always beside kanji.
        foreign = own
        if language in ("ja", "zh", "ru") or rng.random() < 0.3:
            foreign = Style(rng, tradition * (tradition != "chinese"), "en", picks)
        references, previous = [], {}
        for place, record in enumerate(author.records(rng.randint(6, 16)), 1):
            style = own if record["language"] == language else foreign
            record["any-place"] = author.stock("place", record["language"])
            references.append(style.reference(record, previous, place))
            previous = record
        references = [each for each in references if any(piece.label for piece in each.pieces)]
        yield document_of(damaged(references, rng), f"house/{number}/{language}/{tradition}")
