"""One document's way of citing: works in full and in short, as labelled pieces of text."""

import random
import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, groupby
from pathlib import Path

import farfield as ff

from .stock import Stock
from .templates import HouseStyle, MissingValue, Piece, read_styles
from .works import KINDS, Work, invent_work, title_case, topic

_FIELDS = {
    "title": "title", "journal": "journal", "law_journal": "journal", "siglum": "journal",
    "site": "journal", "booktitle": "booktitle", "series": "series", "year": "date",
    "day": "date", "month_number": "date", "volume": "volume", "volumes": "note",
    "issue": "issue", "pages": "pages", "first": "pages", "publisher": "publisher",
    "institution": "institution", "place": "location", "edition": "edition", "number": "tech",
    "url": "url",
}  # fmt: skip
# Templates whose whole text is one part of a citation.
_PARTS = {"back": "back", "ibid": "ibid", "idem": "idem", "at": "locator", "here": "locator"}
_ROMAN = "I II III IV V VI VII VIII IX X XI XII XIV XVII XIX XXI XXIV XXXII XLV LXXIII"
_FESTSCHRIFTEN = (
    "FS {family}|FS für {family}|Festschrift {family}|Festschrift für {given} {family}"
    "|Festschrift für {given} {family} zum 70. Geburtstag|Gedächtnisschrift für {given} {family}"
)
_CODES = "BGB|UrhG|GG|StGB|ZPO|DSGVO|HGB|Grundgesetz|Urheberrecht|EUV/AEUV|BGB, Kommentar|VwVfG"


class Citer:
    def __init__(self, stock: Stock, style: dict, rng: random.Random, raises: bool = False) -> None:
        """`raises` allows editions in raised figures, which the model of fields never sees."""
        self.stock, self.style, self.rng = stock, style, rng
        self.language = style["language"]
        self.house = HouseStyle(style, rng, rng.choice([0, 0.02, 0.05, 0.2]))
        self._raises = raises
        self._title_case = rng.random() < (0.85 if self.language == "en" else 0.6)
        self._most_names = rng.choice([2, 3, 3, 4])
        self._foreign = rng.choice([0, 0.1, 0.4]) * (self.language not in ("ru", "zh", "ja"))

    def work(self) -> Work:
        language = self.language
        if self.rng.random() < self._foreign:
            language = self.rng.choice(["de", "fr", "en", "en"] if language == "en" else ["en"])
        work = invent_work(self.stock, self.rng, language, "commentary" in self.style)
        if language == "en" and self._title_case:
            for variable in {"title", "booktitle"} & work.values.keys():
                work.values[variable] = title_case(work.values[variable])
        return work

    def full(self, work: Work, *, idem: bool = False) -> list[Piece]:
        """Raises MissingValue where the house style needs what the work lacks."""
        template = work.kind if work.kind in self.style else "book"
        extra = {"idem": idem, "pinpoint": self.rng.random() < 0.45}
        return self.house.expand(f"${template}", partial(self._value, work, extra))

    def part_of(self, work: Work, note: int) -> list[Piece]:
        """A chapter in full, of a book that this note has cited already."""
        extra = {"note": note, "pinpoint": False}
        return self.house.expand("$part_of", partial(self._value, work, extra))

    def repeat(self, template: str, work: Work, note: int) -> list[Piece]:
        """The "short" form of a work that was first cited in this note, or "again" for ibid."""
        extra = {"note": note, "pinpoint": self.rng.random() < 0.65}
        return self.house.expand(f"${template}", partial(self._value, work, extra))

    def _value(self, work: Work, extra: dict, name: str) -> list[Piece] | None:
        rng, values = self.rng, work.values

        def own(template: str) -> list[Piece]:
            return self.house.expand(template, partial(self._value, work, extra))

        def labelled(template: str, label: str) -> list[Piece]:
            return [piece._replace(label=label) for piece in own(template)]

        if name in ("at", "here") and (
            not extra["pinpoint"] or (name == "here" and "first" not in values)
        ):
            raise MissingValue(name)
        if name in _PARTS:
            return [piece._replace(part=_PARTS[name]) for piece in own(self.style[name])]
        if name == "year" and rng.random() < 0.015 and "undated" in self.style:
            return labelled("$undated", "date")
        if name in values:
            return [Piece(values[name], _FIELDS[name])]
        match name:
            case "authors" if extra.get("idem"):
                return own("$idem")
            case "authors" if work.kind == "edited":
                if "edited" in self.style and "note" not in extra:
                    raise MissingValue(name)
                role = [piece._replace(part="role") for piece in own("$editor_role")]
                return self._names(work.editors, "editor") + role
            case "authors":
                return self._names(work.authors, "author")
            case "families":
                return self._names(work.authors or work.editors, "author", "$family")
            case "editor":
                return self._names(work.editors, "editor", self._editor_form())
            case "translator":
                return self._names(work.translators, "translator", self._editor_form())
            case "editor_role":
                return own("$roles" if len(work.editors) > 1 else "$role")
            case "month":
                return [
                    Piece(self.style["months"].split()[int(values["month_number"]) - 1], "date")
                ]
            case "date":
                return labelled(self.style["date"], "date")
            case "y_of_work":
                return own("$year")
            case "accessed" if rng.random() < 0.7:
                later = Work("web", [], [], [], {**values, "year": str(rng.randint(2005, 2025))})
                pieces = self._value(later, extra, "date")
                return [piece._replace(label="note") for piece in pieces]
            case "ordinal" | "law_ordinal" if "edition" in values:
                endings = {"2": "d", "3": "d"} if name == "law_ordinal" else {"2": "nd", "3": "rd"}
                return [Piece(values["edition"] + endings.get(values["edition"], "th"), "edition")]
            case "roman":
                return [Piece(rng.choice(_ROMAN.split()), "volume")]
            case "genre":
                return [Piece(rng.choice(self.style["genres"][work.kind]), "tech")]
            case "code_name":
                return [Piece(_code(work), "booktitle")]
            case "paragraph":
                return [Piece(f"{rng.randint(1, 400)}{rng.choice(['', '', 'a', 'd'])}", "note")]
            case "section":
                return [p._replace(part="locator") for p in labelled(self.style[name], "note")]
            case "brand":
                return [p._replace(part="author") for p in labelled(self.style[name], "booktitle")]
            case "raised":
                return [Piece(rng.choice("²³⁴⁵") * ("edition" in values and self._raises))]
            case "pin":
                return labelled(self.style["pin"], "pages")
            case "near":
                page = int(values["first"]) + rng.randint(1, 15)
                return [Piece(f"{page}{rng.choice(['', '', '', ' f.', ' ff.'])}", "pages")]
            case "part":
                return [Piece(number(rng, "d"), "volume")]
            case "volume_title":
                year = rng.randint(1800, 1990)
                words = topic(self.stock, rng, self.language, "title").title()
                return [Piece(rng.choice([words, f"{year}–{year + rng.randint(2, 30)}"]), "note")]
            case "festschrift":
                form = rng.choice(_FESTSCHRIFTEN.split("|"))
                honoured = {"given": "", "family": ""} | work.editors[0]
                return [Piece(" ".join(form.format(**honoured).split()), "booktitle")]
            case "short_title":
                return [Piece(self._short_title(work), "title")]
            case "short_by_type":
                return own("$short_part" if work.kind in ("article", "chapter") else "$short_book")
            case "families_by_type":
                return own("^$families^" if work.kind in ("book", "edited") else "$families")
            case "note":
                return [Piece(str(extra["note"]))]
            case "n" | "m" | "k":
                extra["page"] = extra.get("page", rng.choice([0, 0, 100, 300])) + rng.randint(1, 30)
                return [Piece(str(extra["page"]))]
            case "small" | "d":
                return [Piece(number(rng, name))]
        return None

    def _editor_form(self) -> str:
        """Inside a citation, names are often not inverted even where its authors' are."""
        if self.language in ("zh", "ja", "pt") or "commentary" in self.style:
            return "$name"
        if self.language == "ru":
            return "$initials $family"
        return "{$name|$name|$given $family}"

    def _names(self, people: list[dict], role: str, form: str = "$name") -> list[Piece]:
        if not people:
            raise MissingValue(role)

        def signs(template: str) -> list[Piece]:
            return [p._replace(label=role) for p in self.house.expand(template, lambda _: None)]

        def part(person: dict, name: str) -> list[Piece] | None:
            given = person.get("given", "")
            letters = [word[0] for word in re.split(r"[ .-]+", given) if word]
            texts = {
                "family": person["family"],
                "given": given,
                "initials": " ".join(f"{letter}." for letter in letters),
                "bare_initials": "".join(letters),
            }
            if name not in texts:
                return None
            kind = "given" if name != "family" else "family" if given else "literal"
            return [Piece(texts[name], f"{role}/{kind}")] if texts[name] else []

        shown = people[:1] if len(people) > self._most_names else people
        pieces = []
        for at, person in enumerate(shown):
            if at:
                pieces += signs("$last" if at == len(shown) - 1 else "$between")
            if "literal" in person:
                pieces.append(Piece(person["literal"], f"{role}/literal"))
            else:
                written = self.house.expand(form, partial(part, person))
                pieces += [piece._replace(label=piece.label or role) for piece in written]
        if shown is not people:
            gap, words = re.fullmatch(r"([, ]*)(.*)", text_of(signs("$others"))).groups()
            pieces += [Piece(gap, role), Piece(words, f"{role}/others")]
        return pieces

    def _short_title(self, work: Work) -> str:
        main = re.split(r"[:.?,]|\s[–-]\s", work.values["title"])[0].strip() or work.values["title"]
        if self.language in ("zh", "ja"):
            return main
        # A work keeps its short title throughout the document.
        rng = random.Random(main)
        words = re.sub(r"^(?:The|An?|Der|Die|Das|Le|La|Les) ", "", main).split()
        if rng.random() < (0.4 if self.language == "de" else 0.05):
            return max(words, key=len)
        words = words[: rng.randint(2, 6)]
        while len(words) > 1 and len(words[-1]) < 4:
            words.pop()
        return " ".join(words)


def _code(work: Work) -> str:
    return random.Random(work.values["title"]).choice(_CODES.split("|"))


def number(rng: random.Random, name: str) -> str:
    most = {"d": 9, "small": 60, "n": rng.choice([99, 400]), "m": 999, "k": 1999}[name]
    return str(rng.randint(1, most))


def text_of(pieces: list[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


def tidied(pieces: list[Piece]) -> list[Piece]:
    """Without the doubled signs that arise where a value ends as the template goes on."""
    result: list[Piece] = []
    for piece in pieces:
        before = result[-1].text[-1] if result else " "
        doubled = (before in ".?!" and piece.text[:1] == ".") or before == piece.text[:1] == " "
        if text := piece.text[doubled:]:
            result.append(piece._replace(text=text))
    return result


def stretches(pieces: list[Piece], key) -> Iterator[tuple[int, int, object]]:
    """The start, end and key of each run of pieces with one true key."""
    ends = accumulate(len(piece.text) for piece in pieces)
    for found, group in groupby(zip(pieces, ends, strict=True), lambda pair: key(pair[0])):
        run = list(group)
        if found:
            yield run[0][1] - len(run[0][0].text), run[-1][1], found


def choose_style(styles: dict[str, dict], rng: random.Random) -> dict:
    return rng.choices(list(styles.values()), [style["weight"] for style in styles.values()])[0]


def labelled_lists(corpora: Path, count: int, seed: int = 0) -> Iterator[ff.Document]:
    """For the model of fields: each document's full citations, one a line, with names and types."""
    stock, styles, rng = Stock(corpora), read_styles(), random.Random(seed)
    for _ in range(count):
        citer, pieces, types = Citer(stock, choose_style(styles, rng), rng), [], []
        while len(types) < 12:
            work = citer.work()
            try:
                citation = tidied(citer.full(work))
            except MissingValue:
                continue
            pages = [at for at, piece in enumerate(citation) if piece.label == "pages"]
            if "first" in work.values and pages:
                for at in pages[1:]:
                    citation[at] = citation[at]._replace(label="note")
            pieces += [*citation, Piece("\n")]
            types.append(KINDS[work.kind][0])
        text = text_of(pieces[:-1])
        outer = stretches(pieces, lambda piece: piece.label.partition("/")[0])
        inner = stretches(pieces, lambda piece: "/" in piece.label and piece.label)
        spans = sorted((ff.Span(*each) for each in (*outer, *inner)), key=lambda s: s.start)
        italics = [each[:2] for each in stretches(pieces, lambda piece: piece.italic)]
        meta = {"types": types, "italics": italics if rng.random() < 0.7 else []}
        yield ff.Document(text, tuple(spans), meta=meta)
