"""A made-up document as a sequence of labelled paragraphs, before it is laid out."""

import random
import re
from dataclasses import dataclass, replace
from itertools import pairwise

from .citing import Style
from .corpora import Corpora
from .filler import Filler
from .marks import BOLD, ITALIC, OPENS, RAISED, marked, plain
from .wording import LANGUAGES

_NUMBERS = ["[{}] ", "[{}] ", "[{}]\t", "{}. ", "{}. ", "{}.\t", "{}) ", "({}) ", "{} ", "{}\t"]
_NUMBERS += ["{}.", "[{}]", "{}", RAISED + "{}" + RAISED, "［{}］", "[{}]. ", "S{}. ", "[{}]\n"]
_NOTE_NUMBERS = [f"{RAISED}{{}}{RAISED}{gap}" for gap in (" ", " ", " ", "", "", "\t")]
_NOTE_NUMBERS += ["{} ", "{}\t", "{}\t", "{}. ", "{}.\t", "{}) ", "[{}] ", "({}) "]
_BUTTONS = [
    "PubMed Abstract | Publisher Full Text",
    "Google Scholar",
    "Reference Source",
    "CrossRef",
    "Article\nCAS\nPubMed\nGoogle Scholar",
    "Article\nGoogle Scholar",
    "View Article\nPubMed/NCBI\nGoogle Scholar",
]
_IN_ADDRESS = re.compile(r"[-./_](?=\w)")
_BILINGUAL = {"zh": 0.5, "ru": 0.25, "ja": 0.15}
_DITTOS = ["———", "———", "—", "–", "——", "______", "---", "Ders.", "Id.", *[""] * 9]


@dataclass(frozen=True)
class Paragraph:
    """Indents are in ems, `above` in lines, and `size` is a multiple of the body's."""

    label: str
    text: str
    size: float = 1.0
    first: float = 0.0
    rest: float = 0.0
    above: float = 0.0
    centred: bool = False
    new_page: bool = False
    notes: tuple["Paragraph", ...] = ()  # to go at the foot of its page


class Planner:
    """One document's language, design and content."""

    def __init__(self, corpora: Corpora, rng: random.Random) -> None:
        self.corpora, self.rng = corpora, rng
        self.language = rng.choices(list(LANGUAGES), list(LANGUAGES.values()))[0]
        self.filler = Filler(corpora, self.language, rng)
        pick = rng.choice
        self._indent, self._between = pick([(1.5, 0), (1, 0), (2.5, 0), (0, 0.5), (0, 1), (0, 0)])
        self._heading_size = pick([0.9, 1, 1, 1.1, 1.2, 1.2, 1.4, 2])
        self._heading_style = pick([BOLD, BOLD, BOLD, "", ITALIC])
        self._capitals, self._centred = rng.random() < 0.3, rng.random() < 0.25
        self._numbered, self._chapters = rng.random() < 0.5, rng.random() < 0.25
        first, rest = pick([(0, 0), (0, 0), (1, 0), (1.5, 0), (0, 1.5), (0, 2), (0, 0.7)])
        size = pick([0.7, 0.75, 0.8, 0.8, 0.83, 0.83, 0.9, 0.9, 0.95, 1, 1])
        self._note = Paragraph("note", "", size, first, rest, pick([0, 0, 0, 0.25, 0.6]))
        self._note_number = pick(_NOTE_NUMBERS)
        self._note_style = pick([ITALIC, *[""] * 11])
        self._marks = pick([RAISED + "{}" + RAISED] * 6 + ["{}"])
        self._count = pick([0, 0, 0, rng.randint(1, 30), rng.randint(1, 180)])
        self._list_size = pick([0.75, 0.8, 0.85, 0.9, 0.9, 1, 1, 1])
        self._list_seed = rng.random()

    def paper(self) -> list[Paragraph]:
        """An article, report or thesis, or some pages of one. One in four has no list."""
        rng = self.rng
        listed = rng.random() < 0.75
        notes = rng.choice([0, 0, 0.1, 0.4, 1] if listed else [0, 0.3, 1, 2, 2])
        endnotes: list[Paragraph] | None = [] if rng.random() < 0.25 else None
        found = self._front() if rng.random() < 0.6 else []
        if listed and rng.random() < 0.08:  # a book, which lists its series behind the title page
            found += [*self._series(), self.heading("section")]
        elif listed and rng.random() < 0.04:  # the end of the article before, on the same page
            others = self._sorted_list(
                self._works(rng.randint(3, 12), False), self._entry(rng, 0.85), rng
            )
            found = [*(replace(each, label="other-work") for each in others), *self._front()]
        found += self._body(rng.choice([1, 2, 3, 5]) + 2 * (not listed), notes, endnotes)
        if listed and rng.random() < 0.08:
            found += [*self._listed(rng.randint(3, 12)), *self._body(2, notes, endnotes)]
        if rng.random() < 0.4:
            found += [self.heading("after"), *self._prose(6, "acknowledgement")]
        ends = [[self.heading("notes"), *endnotes]] if endnotes else []
        if endnotes and rng.random() < 0.3:
            ends = [[replace(endnotes[0], above=1.2), *endnotes[1:]]]
        if listed:
            ends.insert(
                rng.choice([0, 1, 1, 1]),
                self._listed(
                    rng.choice([4, 7, 12, 12, 20, 35, 50]),
                    0.4 if endnotes else 0.3 if notes else 0.17,
                ),
            )
        found += [*(paragraph for end in ends for paragraph in end), *self._back()]
        if (listed or notes) and rng.random() < (0.14 if listed else 0.04):
            found += self._series()
        return found

    def _series(self) -> list[Paragraph]:
        rng, heading = self.rng, replace(self.heading("series"), new_page=True)
        if rng.random() < 0.5:  # often named in full, and set like the text
            name = rng.choice(["", f" {self.filler.title(60)}"]) + rng.choice(["", ":"])
            heading = replace(
                heading, text=plain(heading.text) + name, size=rng.choice([1, heading.size])
            )
        return [heading, *self._lines("other-work", self.filler.series(), rest=3, above=0.5)]

    def _colophon(self, size: float) -> list[Paragraph]:
        """A line of small print. One in four says how to cite the document itself."""
        rng, style = self.rng, self.rng.choice([BOLD, ""])
        if rng.random() < 0.75:
            text = re.sub(r"^[\w ]+:", lambda lead: marked(lead[0], style), self.filler.colophon())
            return self._lines("body", [text], size=size)
        parts = [marked(self.filler.word("cite") + ":", style), "".join(self._works(3, True)[0])]
        texts = parts if rng.random() < 0.2 else [" ".join(parts)]
        return self._lines("other-work", [text.replace("\n", " ") for text in texts], size=size)

    def vita(self) -> list[Paragraph]:
        """A CV, whose own publications are the only list that it has."""
        found = []
        for _ in range(self.rng.randint(1, 3)):
            found += [self.heading("section"), *self._lines("body", self.filler.points(), rest=2)]
        heading = replace(self.heading("works"), label="list-heading", new_page=False)
        return [*found, heading, *self.references(self.rng.choice([5, 10, 20]))]

    def pasted(self) -> list[Paragraph]:
        """What is pasted or saved by itself: mostly a list, sometimes a scrap of something else."""
        rng, filler = self.rng, self.filler
        if rng.random() < 0.08:
            scraps = [self._prose(rng.choice([2, 5, 12]))] * 3
            return rng.choice([*scraps, self._lines("body", filler.points()), self._index()])
        found = self.references(rng.choice([1, 1, 1, 2, 2, 3, 3, 4, 5, 8, 12, 25]))
        if rng.random() < 0.04:  # a reading list
            found = self._by_topic(1, (1, 2, 2, 3, 5))
        if rng.random() < 0.3:
            found.insert(
                0, replace(self.heading(rng.choice([*["list"] * 9, "works"])), label="list-heading")
            )
        elif len(found) > 2 and rng.random() < 0.15:
            title = Paragraph("heading", filler.title(32))
            found = [title, replace(found[0], above=1), *found[1:]]
        return found + (self._back() if rng.random() < 0.15 and len(found) > 3 else [])

    def heading(self, kind: str) -> Paragraph:
        rng = self.rng
        own = kind == "section" and rng.random() < 0.6
        text = self.filler.title(45) if own else self.filler.word(kind)
        if self._numbered and (kind == "section" or rng.random() < 0.25):
            number = rng.choice(["{} ", "{}. ", "{}.2 ", "A ", "IV. "])
            text = number.format(rng.randint(1, 9)) + text
        text = text.upper() if self._capitals else text + ":" * (rng.random() < 0.05)
        return Paragraph(
            {"list": "list-heading"}.get(kind, "heading"),
            marked(text, self._heading_style),
            self._heading_size,
            above=rng.choice([1, 1, 1.5, 2]),
            centred=self._centred,
            new_page=self._chapters and kind != "section",
        )

    def _lines(self, label: str, texts: list[str], **design: float) -> list[Paragraph]:
        found = [Paragraph(label, text, **design) for text in texts]
        return [replace(found[0], above=1), *found[1:]]

    def _prose(self, lines: int, zone: str = "body") -> list[Paragraph]:
        return [
            Paragraph("body", self.filler.emphasised(text), first=self._indent, above=self._between)
            for text in self.filler.paragraphs(lines, zone)
        ]

    def _front(self) -> list[Paragraph]:
        rng, filler = self.rng, self.filler
        found = [Paragraph("heading", marked(filler.title(90), BOLD), 1.6, centred=self._centred)]
        lines = rng.choice(self.corpora.zones["header"])[: rng.randint(2, 20)]
        found += self._lines("body", lines, size=rng.choice([0.8, 0.9, 1]))
        for _ in range(rng.choice([0, 1, 1, 2, 3])):
            found += self._colophon(rng.choice([0.7, 0.85, 1, 1.2]))
        if rng.random() < 0.3:
            found += [self.heading("contents"), *self._lines("index", filler.contents())]
        return found

    def _body(self, parts: int, rate: float, endnotes: list[Paragraph] | None) -> list[Paragraph]:
        """`rate` is about how many notes a paragraph has."""
        rng, found = self.rng, []
        for _ in range(parts):
            if rng.random() < 0.5:
                found.append(self.heading("section"))
            prose = self._prose(rng.randint(5, 25))
            found += [self._annotated(paragraph, rate, endnotes) for paragraph in prose]
            size = rng.choice([0.8, 0.9, 1, 1])
            if (draw := rng.random()) < 0.2:
                found += self._lines("body", self.filler.table(), size=size)
            elif draw < 0.4:
                rest, above = rng.choice([0, 2, 3]), rng.choice([0, 0.4])
                found += self._lines("body", self.filler.points(), first=1, rest=rest, above=above)
            elif draw < 0.55:
                quotation = self.filler.paragraphs(5)
                style, first = rng.choice([ITALIC, ""]), rng.choice([0, 2, 2])
                quotation = [marked(text, style) for text in quotation]
                found += self._lines("body", quotation, size=size, first=first, rest=2)
        return found

    def _annotated(
        self, paragraph: Paragraph, rate: float, endnotes: list[Paragraph] | None
    ) -> Paragraph:
        notes = []

        def mark(stop: re.Match[str]) -> str:
            if self.rng.random() > rate / 3:
                return stop[0]
            self._count += 1
            text = self._note_number.format(self._count) + self.filler.note()
            text = marked(text.replace(ITALIC, ""), ITALIC) if self._note_style else text
            notes.append(replace(self._note, text=text))
            if self.rng.random() < 0.04:
                notes.append(
                    replace(self._note, label="note-continued", text=self.filler.sentence())
                )
            return stop[0] + self._marks.format(self._count)

        text = re.sub(r"(?<=\w{4})[.。]", mark, paragraph.text)
        if endnotes is None:
            return replace(paragraph, text=text, notes=tuple(notes))
        endnotes += notes
        return replace(paragraph, text=text)

    def _back(self) -> list[Paragraph]:
        rng, filler, found = self.rng, self.filler, []
        size = rng.choice([self._list_size, self._list_size, 0.8, 1])
        if rng.random() < 0.4:
            for _ in range(rng.randint(1, 3)):
                found += self._colophon(size)
        for _ in range(rng.choice([0, 0, 1, 1, 2])):
            if (draw := rng.random()) < 0.4:
                heading = self.heading(rng.choice(["after", "after", "section"]))
                prose = self._prose(rng.randint(4, 30), rng.choice(["annex", "body"]))
                found += [heading, *(replace(paragraph, size=size) for paragraph in prose)]
            elif draw < 0.55:
                found += [self.heading("after"), *self._lines("body", filler.points(), rest=1.5)]
            elif draw < 0.72:
                found += self._lines("body", filler.table(), size=size)
            else:
                found += self._index()
        return found

    def _index(self) -> list[Paragraph]:
        found = self._lines("index", self.filler.index(), size=self._list_size, rest=2)
        return [self.heading("index"), *found][self.rng.random() < 0.2 :]

    def _listed(self, count: int, untitled: float = 0.1) -> list[Paragraph]:
        """A list as it stands in a paper: mostly under a heading, and sometimes in parts."""
        rng = self.rng
        heading, found = self.heading("list"), self.references(count)
        if count > 5 and rng.random() < 0.05:  # one that no list of headings has
            heading = replace(heading, text=marked(self.filler.title(24), self._heading_style))
        found[0] = replace(found[0], above=rng.choice([0, 0.5, 1]))
        if count > 10 and rng.random() < 0.15:
            found = self._by_topic(heading.size)
        elif count > 5 and rng.random() < 0.12:
            size = max(1, 0.85 * heading.size)
            for at in sorted({0, *rng.sample(range(len(found)), min(2, len(found)))}, reverse=True):
                text = self.filler.word("sublist") if rng.random() < 0.6 else self.filler.title(40)
                text = marked(text, rng.choice([BOLD, ITALIC, self._heading_style]))
                if found[at].label == "reference":
                    found.insert(at, Paragraph("list-heading", text, size, above=1))
        if count > 5 and rng.random() < 0.08:
            starts = [at for at, paragraph in enumerate(found) if paragraph.label == "reference"]
            at = rng.choice(starts)
            table = self._lines("aside", self.filler.table(), size=rng.choice([0.8, 0.9, 1]))
            found[at : at + 1] = [*table, replace(found[at], above=1.5)] if at else [found[at]]
        if rng.random() < untitled:
            return [replace(found[0], above=rng.choice([1, 2])), *found[1:]]
        if rng.random() < 0.04 and found[0].label == "reference":
            text = f"{marked(self.filler.word('list') + ':', BOLD)} {OPENS['reference']}"
            return [replace(found[0], label="list-heading", text=text + found[0].text), *found[1:]]
        return [heading, *found]

    def _by_topic(self, size: float, counts: tuple[int, ...] = (3, 4, 6, 12)) -> list[Paragraph]:
        """A thesis's bibliography: many short lists, under headings of one level or two."""
        rng, found = self.rng, []
        levels = [
            (max(1, share * size), rng.choice([BOLD, BOLD, ITALIC, self._heading_style]))
            for share in (rng.choice([0.7, 0.85, 1]), 0.6)
        ]
        for _ in range(rng.randint(3, 7)):
            for own, style in rng.choice([levels, levels[:1], levels[1:], levels[1:]]):
                text = (
                    self.filler.word("sublist")
                    if rng.random() < 0.2
                    else self.filler.title(rng.choice([16, 24, 60]))
                )
                found.append(Paragraph("list-heading", marked(text, style), own, above=1))
            found += self.references(rng.choice(counts))
        return found

    def references(self, count: int) -> list[Paragraph]:
        rng = self.rng
        design = random.Random(self._list_seed)  # the lists of one document look alike
        numbered = design.random() < {"ru": 0.9, "zh": 0.9, "de": 0.1}.get(self.language, 0.4)
        usual = self._entry(design, self._list_size)
        works = self._works(count, numbered)
        if numbered:
            found = self._numbered_list(works, usual, design.choice(_NUMBERS))
        elif design.random() < (0.45 if self.language == "ja" else 0.2):
            found = self._keyed_list(works, usual, design)
        else:
            found = self._sorted_list(works, usual, design)
        if design.random() < 0.3:
            found = [each for paragraph in found for each in _with_link_below(paragraph)]
        if rng.random() < 0.12:
            found = [each for paragraph in found for each in self._with_link_broken(paragraph)]
        if self.language == "en" and rng.random() < 0.05:
            buttons = replace(usual, label="reference-continued", first=usual.rest, above=0)
            for at in range(len(found), 0, -1):
                texts = rng.choice(_BUTTONS).split("\n") * (rng.random() < 0.8)
                found[at:at] = [
                    replace(buttons, text=marked(x, self._heading_style)) for x in texts
                ]
        if rng.random() < 0.08:  # put together by hand
            found = [self._disturbed(paragraph) for paragraph in found]
        if len(found) > 2 and rng.random() < 0.02:
            at = rng.randrange(1, len(found))
            annotation = " ".join(self.filler.sentence() for _ in range(4))
            aside = replace(usual, label="aside", text=annotation, first=usual.rest, above=0.5)
            found.insert(at, aside)
        return found

    def _with_link_broken(self, paragraph: Paragraph) -> list[Paragraph]:
        """An address that was copied from a narrow column keeps its line ends."""
        link = re.search(r"(?:https?:|10\.\d{4})\S{12,}$", paragraph.text)
        places = (
            [m.end() for m in _IN_ADDRESS.finditer(paragraph.text, link.start())] if link else []
        )
        cuts = sorted(self.rng.sample(places, min(len(places), self.rng.randint(1, 2))))
        below = replace(paragraph, label="reference-continued", first=paragraph.rest, above=0)
        return [
            replace(below if start else paragraph, text=paragraph.text[start:end])
            for start, end in pairwise([0, *cuts, len(paragraph.text)])
        ]

    def _entry(self, design: random.Random, size: float) -> Paragraph:
        first, rest = design.choice([(0, 1), (0, 1.5), (0, 2), (0, 3), (0, 0), (0, 0), (1.5, 0)])
        above = design.choice([0, 0, 0, 0.2, 0.4, 0.6, 1] if first != rest else [0, 0.3, 0.5, 1, 1])
        return Paragraph("reference", "", size, first, rest, above)

    def _works(self, count: int, numbered: bool) -> list[tuple[str, str]]:
        """The names of each work, where they are known, and the rest."""
        rng = self.rng
        if count < 13 and rng.random() < 0.35:
            lists, found = self.corpora.rendered[self.language], []
            while len(found) < count:
                found += rng.choice(lists)
            gap = "\n" if numbered and rng.random() < 0.6 else ""
            return [(names, rest.replace("\n", gap)) for names, rest in found[:count]]
        if self.language == "en" and rng.random() < 0.5:
            real = rng.choice(self.corpora.lists)
            at = rng.randrange(max(1, len(real) - count))
            return [("", text[:900]) for text in real[at : at + count]]
        style, works, record = Style(self.corpora, self.language, rng), [], {}
        wordy = rng.choice([0.03, 0.1, 0.6])  # the chance that a title reads like prose
        for _ in range(count):
            again = {"author": record["author"]} if works and rng.random() < 0.3 else {}
            record = style.record() | ({} if numbered else again)
            if rng.random() < wordy:
                record["title"] = self.filler.sentence()[:200].rstrip("。")
            works.append(style.reference(record))
            if rng.random() < 0.03:
                odd = [self.filler.title(rng.choice([8, 16, 50])) + ".", self.filler.fake.uri()]
                works[-1] = "", rng.choices(odd, [4, 1])[0]
        return works if count > 2 or len(works[0][1]) > 50 else self._works(count, numbered)

    def _numbered_list(
        self, works: list[tuple[str, str]], usual: Paragraph, form: str
    ) -> list[Paragraph]:
        rng, texts = self.rng, list(map("".join, works))
        if self.language == "en" and rng.random() < 0.35:
            texts = self._grouped(texts)
        elif rng.random() < _BILINGUAL.get(self.language, 0):
            texts = self._with_translations(texts)
        first = (
            rng.choice([1] * 6 + [rng.randint(2, 120)]) if len(texts) > 2 else rng.randint(1, 30)
        )
        numbers = [first + at for at in range(len(texts))]
        if rng.random() < 0.08:  # an excerpt
            numbers = rng.sample(range(1, 90), len(texts))
            numbers = sorted(numbers) if rng.random() < 0.5 else numbers
        if rng.random() < 0.07 and "\n" not in form:
            texts = [
                self._with_false_number(*each, form) for each in zip(texts, numbers, strict=True)
            ]
        texts = [form.format(number) + text for number, text in zip(numbers, texts, strict=True)]
        if (
            rng.random() < 0.06
            and form in ("[{}] ", "{}. ", "({}) ")
            and numbers == sorted(numbers)
        ):
            text = f" {OPENS['reference']}".join(texts).replace("\n", " ")
            return [replace(usual, text=text, first=0, rest=0)]
        continued = replace(usual, label="reference-continued", first=usual.rest, above=0)
        return [
            replace(continued if at else usual, text=line)
            for text in texts
            for at, line in enumerate(text.split("\n"))
        ]

    def _with_translations(self, texts: list[str]) -> list[str]:
        """Each entry in another script is repeated in English, mostly on a line of its own."""
        style = Style(self.corpora, self.language, self.rng)
        style.foreign, form = (
            1,
            self.rng.choice(["{}\n{}", "{}\n{}", "{}\n{}", "{}\n({})", "{} [{}]"]),
        )
        records = (style.record() | {"author": self._western_names()} for _ in texts)
        return [
            form.format(text, "".join(style.reference(record)))
            if max(text[:12]) > "\u0400"
            else text
            for text, record in zip(texts, records, strict=True)
        ]

    def _western_names(self) -> list[dict[str, str]]:
        fake, count = self.corpora.fakers["en"], self.rng.randint(1, 3)
        case = self.rng.choice([str, str.upper])
        return [{"literal": f"{case(fake.last_name())} {fake.first_name()}"} for _ in range(count)]

    def _with_false_number(self, text: str, number: int, form: str) -> str:
        """A line that begins inside a title, with what looks like the number of an entry."""
        places = [match.start() for match in re.finditer(r"(?<=[a-z]{2}) (?=[a-z]{4})", text)]
        if not places or self.rng.random() < 0.5:
            return text
        at, false = self.rng.choice(places), max(number + self.rng.choice([-1, 0, 1, 1, 1, 2]), 1)
        return (
            f"{text[:at]}\n{plain(form).format(false).strip()}{text[at + self.rng.randrange(2) :]}"
        )

    def _grouped(self, texts: list[str]) -> list[str]:
        """Several works under one number, as chemists and physicists cite."""
        rng, part, found = self.rng, OPENS["reference-part"], []
        form = rng.choice(["({}) ", "({}) ", "{}) ", "", "", ""])
        stop = rng.choice([".", ";"]) if form else ";"
        if rng.random() < 0.2:
            words = [rng.choice([str.upper, str.title])(self.filler.fake.word()) for _ in texts]
            kind = rng.choice(["collaboration", "Collaboration", "group", "consortium"])
            texts = [
                f"{w} {kind}, {t}" if rng.random() < 0.6 else t
                for w, t in zip(words, texts, strict=True)
            ]
        while texts:
            count = rng.choice([1, 1, 2, 2, 3, 5])
            own, texts = texts[:count], texts[count:]
            if len(own) > 1:
                own = [form.format("abcde"[at]) + text.rstrip(".;") for at, text in enumerate(own)]
                own[-1] += "."
            found.append(f"{stop} {part}".join(own))
        return found

    def _keyed_list(
        self, works: list[tuple[str, str]], usual: Paragraph, design: random.Random
    ) -> list[Paragraph]:
        form = design.choice(
            ["• ", "• ", "- ", "– ", "* ", "[{k}{y}] ", "[{k}{y}]\t", "[{n}, 20{y}] "]
        )
        found = []
        for text in map("".join, works):
            name = re.sub(r"\W.*", "", plain(text)) or "Anon"
            key = form.format(k=name[:3], n=name, y=f"{self.rng.randrange(25):02}")
            found.append(replace(usual, text=key + text))
        return found

    def _sorted_list(
        self, works: list[tuple[str, str]], usual: Paragraph, design: random.Random
    ) -> list[Paragraph]:
        if design.random() < 0.85:
            works = sorted(works, key=lambda work: plain(work[0] or work[1]).casefold())
        ditto = design.choice(_DITTOS) if design.random() < 0.6 else None
        names_apart = ditto == "" and design.random() < 0.2
        found, before = [], None
        for names, rest in works:
            repeated = names and names == before and ditto is not None
            if names_apart and names:
                found += [replace(usual, text=names)] * (not repeated)
                label = "reference" if repeated else "reference-continued"
                found.append(Paragraph(label, rest.lstrip(".,: "), usual.size, 1.5, 4))
            elif repeated and not ditto:  # a blank, or a rule that is drawn and so has no text
                found.append(
                    replace(usual, text=rest.strip(), first=design.choice([usual.rest, 3]))
                )
            else:
                found.append(replace(usual, text=(ditto if repeated else names) + rest))
            before = names
        return found

    def _disturbed(self, paragraph: Paragraph) -> Paragraph:
        rng = self.rng
        if rng.random() > 0.25:
            return paragraph
        changes = {"rest": rng.choice([0, 2])}, {"above": rng.choice([0, 1])}, {"size": 1.0}
        return replace(paragraph, **rng.choice(changes))


def _with_link_below(paragraph: Paragraph) -> list[Paragraph]:
    """Many lists begin a new line for a DOI or an address."""
    link = re.search(r" (?=(?:https?://|doi: ?10|DOI: )[^\s]+$)", paragraph.text)
    if not link:
        return [paragraph]
    below = replace(paragraph, label="reference-continued", first=paragraph.rest, above=0)
    text = paragraph.text
    return [replace(paragraph, text=text[: link.start()]), replace(below, text=text[link.end() :])]
