"""Lists in styles drawn from the grammar in house_styles.toml."""

import random
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import house_names
from pieces import Piece, Reference, damaged, document_of
from records import Author
from shelves import LANGUAGES, UNSPACED, Library, Record

import farfield as ff

_GRAMMAR = tomllib.loads(Path(__file__).with_name("house_styles.toml").read_text(encoding="utf-8"))
_TRADITIONS = {
    "en": {
        **{"": 62, "terse": 10, "note": 4, "gb": 3, "acm": 4.5, "nature": 5, "medical": 7},
        **{"chemical": 3, "ieee": 5, "index": 1.5, "ams": 5},
    },
    "pt": {"abnt": 75, "": 25},
    "ru": {"gost": 88, "": 12},
    "zh": {"gb": 80, "chinese": 20},
}
_FIELD_OF = {
    **dict.fromkeys(("terse", "nature", "medical", "chemical", "index"), "science"),
    **dict.fromkeys(("acm", "ieee"), "computing"),
    "ams": "mathematics",
}
_SPECIAL_CASES = ("presented", "year-in-venue", "online-first", "book-author", "uncontained")
# The share of lists that repeat each entry in English.
_BILINGUAL = {"zh": 0.2, "ja": 0.04, "ru": 0.06}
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
        if variant := self.pick("marks" if language == "ja" else "society"):
            self.sections.insert(0, variant)
        self.record: Record = {}
        self.previous: Record = {}
        self.habits = picks.setdefault("habits", self._habits())
        self.form = self.pick("names", "|".join(house_names.FORMS))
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
            "keyed": self.rng.random()
            < 0.05 * (not _TRADITIONS["en"].keys() & {*self.sections} - {"", "acm"}),
            "open_end": choice((True, False, False)),
            "spaced_names": choice(("", "", "", " ")),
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
        self.record, self.previous = record, previous
        pieces = self._expanded(self._template())
        named = {"author", "editor", "lone-translator"} & record.keys()
        if not named and not any(piece.label == "date" for piece in pieces):
            # Without names, an early date follows the title.
            at = max((n + 1 for n, p in enumerate(pieces) if p.label == "title"), default=0)
            at += at < len(pieces) and pieces[at].label == ""
            pieces[at:at] = self._expanded("$headless") if at else []
        if self.habits["keyed"] and "issued" in record and pieces and pieces[0].part:
            pieces = self._with_key(pieces)
        last = next((piece.label for piece in reversed(pieces) if piece.label), "")
        end = "" if self.habits["open_end"] and last in ("note", "url", "doi") else self.pick("end")
        pieces = self._punctuated([*pieces, Piece(end, _PENDING)])
        if (mark := self.habits["numbered"]) and number:
            pieces[:0] = [Piece(mark.format(number).strip(), "number"), Piece(" ")]
        return Reference(pieces, record["type"])

    def _template(self) -> str:
        """That of the work's type, or of a special case of it that the tradition knows."""
        record = self.record
        kind = (
            record.get("filed-as", record["type"]).replace("issuer as", "article").replace(" ", "-")
        )
        if "index" in self.sections:
            return "$other"
        cases = [name for name in _SPECIAL_CASES if name in record and self.pick(name)]
        return self.pick(cases[0] if cases else kind) or "$other"

    def _expanded(self, template: str) -> list[Piece]:
        return self._expand(iter(_tokens(template)), False)[0]

    def _with_key(self, pieces: list[Piece]) -> list[Piece]:
        """The reference after its short citation, which may then be alone in giving the year."""
        key = self._expanded(form := self.pick("key"))
        at = next((n for n, p in enumerate(pieces[:-1]) if p.label == "date"), 0)
        if form.endswith(". ") and at and (pieces[at - 1].text, pieces[at + 1].text) == ("(", ")"):
            return key + pieces[: at - 2] + pieces[at + 2 :]
        return key + pieces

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
        record, kind = self.record, self.record["type"]
        if name in house_names.FIELDS:
            return house_names.names(self, name)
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
        rng, publisher = random.Random(record["title"]), record.get("publisher")
        if serial and container.endswith(".") and rng.random() < 0.1:
            container += rng.choice((" (2)", " (3)", " (4)", " (N.S.)", " Ser. A"))
        contained = container, "journal" if serial else "booktitle"
        issuer = "institution" if kind in ("thesis", "report", "standard") else "publisher"
        if record.get("filed-as") == "issuer as journal":
            contained, publisher = (publisher, issuer), None
        title = record["title"]
        pages = f"{first}–{last}" if last else first
        if last.isdigit() and "gb" in self.sections and rng.random() < 0.2:
            pages += f"{rng.choice('+,，')}{int(last) + rng.randint(2, 40)}"
        values = {
            "issn": (
                rng.random() < 0.7 and f"{rng.randint(1000, 2999)}-{rng.randint(1000, 9999)}",
                "isbn",
            ),
            "review": (rng.random() < 0.8 and _review(rng), "note"),
            "title": (title, "title"),
            "journal": contained,
            "booktitle": contained,
            "held_booktitle": (container and container + record.get("held", ""), contained[1]),
            "session": (rng.random() < 0.7 and f"{rng.randint(1, 50)}.", "note"),
            "descriptor": (record.get("descriptor"), "note"),
            "BOOKTITLE": (container.upper(), "booktitle"),
            "indexed_journal": (container and _as_indexed(container), contained[1]),
            "indexed_title": (_as_indexed(title), "title"),
            "version": (record.get("version"), "note"),
            "assignee": (
                "assignee" in record and self.pick("assigned").format(record["assignee"]),
                "note",
            ),
            "notice": (record.get("notice"), "note"),
            "contributor": (record.get("contributor"), "note"),
            "book_author": ("book-author" in record and f"by {record['book-author']}", "note"),
            "presented": (record.get("presented"), ""),
            "online": (self.pick("online"), "note"),
            "medium": (self.pick("medium"), "note"),
            "database": (rng.random() < 0.5 and self.pick("database"), "note"),
            "chapter": (rng.random() < 0.2 and self.pick("ch").format(rng.randint(1, 20)), "note"),
            "article_number": (
                first.isdigit() and rng.random() < 0.4 and first[-3:].lstrip("0"),
                "pages",
            ),
            "length": (str(rng.randint(2, 40)), "pages"),
            "series": (series, "series"),
            "volume": (record.get("volume"), "volume"),
            "issue": (record.get("issue"), "issue"),
            "page": (first, "pages"),
            "pages": (pages, "pages"),
            "extent": (record.get("number-of-pages"), "pages"),
            "publisher": (publisher, issuer),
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
        if "issued" not in self.record:
            status = self.record.get("status")
            return [Piece(status, "date")] if status and name != "day_and_month" else []
        parts = self.record["issued"]["date-parts"][0]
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
        if text.isdigit() and (first := self.record.get("first-published")):
            text = self.pick("reprint").format(first=first, y=text)
        return [Piece(text, "date")] if text else []


def _review(rng: random.Random) -> str:
    """The numbers of a work's reviews, which mathematicians give."""
    n = rng.randint
    old = rng.choice(
        ("", "", f" ({n(30, 58)} #{n(100, 19999)})", f" ({n(1980, 2012)}j:{n(10, 99)}0{n(10, 99)})")
    )
    other = rng.choice(("", "", f", Zbl {n(100, 1500):04}.{n(10, 99)}0{n(10, 99)}"))
    return f"MR{rng.choice(('', '', ' '))}{n(100000, 3999999)}{old}{other}"


def _as_indexed(name: str) -> str:
    """As a citation index gives it: in capitals, without small words, and cut short."""
    words = [word for word in re.findall(r"\w+", name) if word not in ("of", "the", "and", "for")]
    return (
        " ".join("J" if w == "Journal" else w[: 4 + len(w) % 5] for w in words)[:20].strip().upper()
    )


def house_lists(library: Library, count: int, first: int = 0) -> Iterator[ff.Document]:
    for number in range(first, first + count):
        rng = random.Random(f"house {number}")
        language = rng.choices(list(LANGUAGES), list(LANGUAGES.values()))[0]
        traditions = _TRADITIONS.get(language, {"": 1})
        tradition = rng.choices(list(traditions), list(traditions.values()))[0]
        field = _FIELD_OF.get(tradition, "")
        field = "varied" if field and rng.random() < 0.4 else field
        author, picks = Author(library, rng, language, field), {}
        own = Style(rng, tradition, language, picks)
        # Works in English are cited with English terms in some lists, and always beside kanji.
        foreign = own
        if language in ("ja", "zh", "ru") or rng.random() < 0.3:
            foreign = Style(rng, tradition * (tradition != "chinese"), "en", picks)
        if language == "ja" and rng.random() < 0.2:
            foreign.width = "wide"
        bilingual = rng.random() < _BILINGUAL.get(language, 0)
        english_first, references, previous = rng.random() < 0.35, [], {}
        for place, record in enumerate(author.records(rng.randint(6, 16)), 1):
            style = own if record["language"] == language else foreign
            record["any-place"] = author.stock("place", record["language"])
            references.append(style.reference(record, previous, place))
            if bilingual and style is own and rng.random() < 0.9:
                pair = [references.pop(), foreign.reference(author.translated(record), {}, 0)]
                first, again = pair[:: -1 if english_first else 1]
                text = "".join(piece.text for piece in again.pieces if piece.label != "number")
                note = Piece(own.pick("again").format(text.strip()), "note")
                references.append(first._replace(pieces=[*first.pieces, Piece(" "), note]))
            previous = record
        references = [each for each in references if any(piece.label for piece in each.pieces)]
        yield document_of(damaged(references, rng), f"house/{number}/{language}/{tradition}")
