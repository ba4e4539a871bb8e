"""Invented papers: notes in which prose, citations and back references are mixed."""

import random
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import farfield as ff
from farfield.tasks.references.notes.vocabulary import PROSE_WORDS

from .citations import Citer, choose_style, number, stretches, text_of, tidied
from .parts import spans_of_parts, with_parts
from .stock import Stock
from .templates import MissingValue, Piece, read_styles
from .works import Work, address, person, title_case, topic

_FRAMES = {
    "$cites$end": 36,
    "$signal$_$cites$end": 28,
    "$lead$_$cites$end": 11,
    "$remark$_$signal$_$cites$end": 6,
    "$remark$_$cites$end": 2,
    "$remark": 7,
    "$cites$end$_$remark": 4,
    "{~$signal$_|}$cite$tail{~$end|$end|$joint$cites$end}": 8,
    "$clause$_({~$small_signal$_|}$cites){~$end|, $clause$end}": 4,
}
# From this note on, a paper also holds citations that are easily taken for an earlier work.
_WELL_INTO = 10
_NAME_ORDER = ("given", "family")
_ARTICLES = {
    "de": "der die das der die den dem des ein eine einer im in von mit auf für zu als und",
    "fr": "le la les de des du un une à en dans par pour et",
    "it": "il la le di del della un una a in per con e",
    "es": "el la los las de del un una a en por con y que se",
    "pt": "o a os as de do da um uma em por com e que se",
    "ru": "в на с по и о к из",
    "zh": "的 在 和",
    "ja": "の に と",
    "en": "the of a in to and",
}


@dataclass
class Paper:
    """`meanings[note]` holds each citation's start, end, work or None, and whether it is full."""

    notes: list[ff.Document] = field(default_factory=list)
    meanings: list[list[tuple[int, int, Work | None, bool]]] = field(default_factory=list)
    listed: list[tuple[ff.Document, Work]] = field(default_factory=list)


def papers(stock: Stock, real: list[list[Piece]], seed: int, notes: int) -> Iterator[Paper]:
    """Endlessly. `real` are references by real hands, which some papers cite among the rest."""
    rng, styles = random.Random(seed), read_styles()
    while True:
        yield _Writer(stock, choose_style(styles, rng), real, rng).paper(notes)


class _Writer:
    def __init__(self, stock: Stock, style: dict, real: list, rng: random.Random) -> None:
        self.stock, self.style, self.rng, self.language = stock, style, rng, style["language"]
        self.citer = Citer(stock, style, rng, raises=True)
        self.real = real if self.language in ("en", "fr", "pt") and rng.random() < 0.2 else []
        self.italics = rng.random() < 0.6
        self.stale = rng.choice([0, 0, 0, 0.3, 1])
        self.in_full = rng.choice([0, 0.05, 0.05, 0.6]) + style.get("repeats_in_full", 0)
        self.others = rng.choice([0.03, 0.1, 0.35])
        self.first_notes: dict[Work, int] = {}
        self.promised: list[Work] = []  # cited in short before they are cited in full
        self.meant: list[Work | None] = [None]
        self.full: set[int] = set()  # indices into `meant`
        self.note = 0

    def paper(self, count: int) -> Paper:
        paper, rng = Paper(), self.rng
        for _ in range(15 * (rng.random() < 0.15)):
            work, pieces = self._new_work(alone=True)
            self.first_notes[work] = 0
            paper.listed.append((self._document(tidied(with_parts(pieces))), work))
        for self.note in range(1, count + 1):
            frames = rng.choices(list(_FRAMES), list(_FRAMES.values()), k=rng.choice([1] * 5 + [2]))
            pieces = self._slips(tidied(self._expand("$_".join(frames))))
            if pieces[0].part in ("", "ibid", "idem") or pieces[0].text[:1].islower():
                text = pieces[0].text
                pieces[0] = pieces[0]._replace(text=text[0].upper() + text[1:])
            paper.notes.append(self._document(pieces))
            found = stretches(pieces, lambda piece: max(piece.citation, 0))
            paper.meanings.append(
                [(*place, self.meant[at], at in self.full) for *place, at in found]
            )
        return paper

    def _document(self, pieces: list[Piece]) -> ff.Document:
        italics = [each[:2] for each in stretches(pieces, lambda p: self.italics and p.italic)]
        return ff.Document(text_of(pieces), spans_of_parts(pieces), meta={"italics": italics})

    def _slips(self, pieces: list[Piece]) -> list[Piece]:
        """Signs that a writer forgets, and web addresses broken at the end of a line."""
        for at, piece in enumerate(pieces):
            if piece.label == "url" and self.rng.random() < 0.15 and len(piece.text) > 20:
                cut = self.rng.randrange(15, len(piece.text))
                pieces[at] = piece._replace(text=f"{piece.text[:cut]} {piece.text[cut:]}")
            elif piece.text == ", " and self.rng.random() < self.citer.house.slips / 3:
                pieces[at] = piece._replace(text=self.rng.choice([" ", ". ", ","]))
        return pieces

    def _expand(self, template: str) -> list[Piece]:
        return self.citer.house.expand(template, self._value)

    def _value(self, name: str) -> list[Piece] | None:
        if name == "cite":
            return self._citation()
        if name == "cites":
            return self._expand("$joint".join(["$cite"] * self.rng.choice([1] * 7 + [2, 2, 3, 5])))
        text = self._words(name)
        return None if text is None else [Piece(text)]

    def _words(self, name: str) -> str | None:
        rng, stock, language = self.rng, self.stock, self.language
        match name:
            case "_":
                return self.style.get("space", " ")
            case "end":
                return ("." if self._words("_") else "。") * (rng.random() < 0.9)
            case "small_signal":
                return text_of(self._expand("$signal")).lower()
            case "n" | "m" | "k" | "small" | "d":
                return number(rng, name)
            case "y":
                return str(rng.randint(rng.choice([1700, 1950, 1990]), 2025))
            case "day":
                return str(rng.randint(1, 28))
            case "mo":
                return rng.choice(self.style["months"].split())
            case "surname":
                return person(stock, rng, language)["family"]
            case "person":
                return " ".join(filter(None, map(person(stock, rng, language).get, _NAME_ORDER)))
            case "body" | "newspaper" | "reporter" | "code":
                return stock.draw(rng, language, name)
            case "city":
                return stock.draw(rng, language, rng.choice(["city", "place"]))
            case "topic":
                return topic(stock, rng, language, "sentence" if language == "en" else "title")
            case "phrase":
                return title_case(self._words("topic"))
            case "Word":
                return max(self._words("topic").split(), key=len).capitalize()
            case "shelf":
                letters = "".join(rng.choices("ABCDEFHJMOPRST", k=rng.randint(1, 3)))
                return f"{letters}{rng.choice(' /-')}{rng.randint(1, 400)}/{rng.randint(1, 3000)}"
            case "u":
                return address(stock, rng)
            case "real":
                return stock.draw(rng, language, "sentence")
            case "clause" if language == "en" or rng.random() < 0.6:
                return re.split("[,;:，、]", self._words("real"))[0].rstrip(".。") or self._babble()
            case "clause" | "babble":
                return self._babble()
        return None

    def _babble(self) -> str:
        """Nonsense from the words of prose and of titles, since real sentences lack the latter."""
        rng, words = self.rng, []
        for _ in range(rng.randint(2, 6)):
            words += rng.choices(PROSE_WORDS[self.language].split(), k=rng.choice([0, 1, 1, 2, 3]))
            words += rng.choices(_ARTICLES[self.language].split(), k=rng.choice([0, 1, 1]))
            noun = rng.choice(["topic"] * 12 + ["surname", "person", "y", "body"])
            taken = self._words(noun).split()[: rng.randint(1, 4)]
            if noun == "topic" and rng.random() < (0.3 if self.language == "de" else 0.9):
                taken = [word.lower() for word in taken]
            words += taken
        text = self._words("_").join(words)
        return text[0].upper() + text[1:] if rng.random() < 0.6 else text

    def _citation(self) -> list[Piece]:
        rng, work, pieces = self.rng, None, None
        if rng.random() < self.others:
            pieces = [piece._replace(part="other") for piece in self._expand("$other")]
            pieces += [Piece(")", part="other")] * (
                text_of(pieces).count("(") > text_of(pieces).count(")")
            )
        elif self.real and rng.random() < 0.6:
            work, pieces = Work("book", [], [], [], {}), rng.choice(self.real)
            self.full.add(len(self.meant))
        elif self.note > 1 and rng.random() < 0.45:
            with suppress(MissingValue):
                work, pieces = self._repeat()
        if pieces is None:
            work, pieces = self._new_work()
            self.first_notes[work] = self.note
            self.full.add(len(self.meant))
        self.meant.append(work)
        return [piece._replace(citation=len(self.meant) - 1) for piece in with_parts(pieces)]

    def _repeat(self) -> tuple[Work | None, list[Piece]]:
        rng, chance = self.rng, self.rng.random()
        if chance < 0.3:
            return self.meant[-1], self.citer.repeat("again", self.citer.work(), 0)
        if chance < 0.37 or not self.first_notes:
            # Its full citation comes later, or was missed.
            work, note = self.citer.work(), rng.randint(1, self.note + 8)
            if self.note > _WELL_INTO and self.first_notes and work.authors and rng.random() < 0.25:
                work.authors = rng.choice(list(self.first_notes)).authors or work.authors
            self.promised += [work] * (rng.random() < 0.3)
            return work, self.citer.repeat("short", work, note)
        known = list(self.first_notes)
        work = rng.choice(
            rng.choice(
                [known, known[-4:], [w for w in self.meant if w in self.first_notes] or known]
            )
        )
        if rng.random() < self.in_full:
            pieces = self.citer.full(work)
            self.full.add(len(self.meant))
            return work, pieces
        note = self.first_notes[work] + (rng.random() < self.stale) * rng.choice([-3, -2, -1, 1, 2])
        return work, self.citer.repeat("short", work, max(note, 1))

    def _new_work(self, alone: bool = False) -> tuple[Work, list[Piece]]:
        rng = self.rng
        while True:
            work, idem, book_note = self.citer.work(), False, 0
            if self.promised and rng.random() < 0.3:
                work = self.promised.pop()
            elif work.authors and self.first_notes and rng.random() < 0.2:
                # Another work by an author who is cited already, perhaps in the same book.
                idem = not alone and self.meant[-1] in self.first_notes and rng.random() < 0.5
                earlier = self.meant[-1] if idem else rng.choice(list(self.first_notes))
                idem = idem and bool(earlier.authors)
                work.authors = earlier.authors + work.authors[1:] * (not idem)
                if work.authors and "given" in work.authors[0] and not idem and rng.random() < 0.2:
                    work.authors[0] = {**work.authors[0], "given": self._words("person").split()[0]}
                if rng.random() < 0.2:
                    opening = earlier.values["title"].split()[:3]
                    work.values["title"] = " ".join([*opening, work.values["title"]])
                elif self.note > _WELL_INTO and rng.random() < 0.12:
                    # A sequel: only a number in its title, and its year, tell it apart.
                    work.values["title"] = f"{earlier.values['title']} {rng.randint(2, 1900)}"
            elif work.kind in ("chapter", "edited") and rng.random() < 0.35:
                # A book of which a chapter is cited already, or another chapter of it.
                for earlier in (each for each in self.first_notes if each.kind == "chapter"):
                    title = work.values["title"] if work.authors else earlier.values["booktitle"]
                    work.editors = earlier.editors
                    work.values = {**earlier.values, "title": title}
                    book_note = self.first_notes[earlier] * bool(work.authors)
            try:
                if book_note and rng.random() < 0.5:
                    return work, self.citer.part_of(work, book_note)
                return work, self.citer.full(work, idem=idem)
            except MissingValue:
                continue
