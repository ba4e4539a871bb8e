"""A short body from a real one, with other floats, notes and formulas, cited in another style."""

import random
import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from farfield.tasks.paper import blocks, cues, lines

from .articles import BOLD, CITATION, ITALIC, LOWERED, RAISED, Block, bare, cited, marked
from .stock import Stock

WORDING = tomllib.loads((Path(__file__).parent / "wording.toml").read_text("utf-8"))
REFERENCE, HAN_LANGUAGES = "reference", ("zh", "ja")

_PLACE = "\x12"  # of a citation that is still to be written
_NUMBERS = re.compile(
    rf"(?: ?[\[(]\x01?|\x01\[?)?{_PLACE}(?:[\x01\x02\]\[,;–− -]{{0,4}}{_PLACE})*(?:\]?\x02|[\])])?"
)
_NAMED = re.compile(rf" ?\([^(){_PLACE}]{{0,60}}{_PLACE}[^()]{{0,400}}\)")
_STYLES = {
    "brackets": 28,
    "raised": 24,
    "year": 32,
    "parentheses": 10,
    "key": 2,
    "notes": 7,
    "raised brackets": 4,
}
_LOOK_ALIKES = (
    *(
        " in Eq. ({n})",
        " (see equation ({n}))",
        " on the interval [0, {n}]",
        " over {n}0 m\x012\x02",
        " in {year}",
    ),
    *(
        " at 10\x01{n}\x02 cells",
        " ({year})",
        " with x\x012\x02",
        " (since March {year})",
        " (n = {year})",
    ),
    *(
        " (Statsoft Inc., {year})",
        " by compound ({n})",
        " with \x01{n}\x02H and Ca\x012+\x02",
        " for A[{n}]",
    ),
    *(
        ": (1) by day, (2) by night, and (3) in between",
        " in the Act of {year}",
        " (R\x012\x02 = 0.{n})",
    ),
)


def one_of(rng: random.Random, alternatives: str) -> str:
    return rng.choice(alternatives.split("|"))


def shortened(text: str, most: int) -> str:
    """Return the first sentences, with no mark left open."""
    for stop in re.finditer(r"\.\x02? (?=[A-Z])", text[most:]):
        own = text[: most + stop.end() - 1]
        if all(
            own.count(a) == own.count(b)
            for a, b in (RAISED, LOWERED, ITALIC, BOLD, "\x10\x11", "()")
        ):
            return own
    return text


class Citer:
    """One paper's style of citing, and its list. A few citations are wrong on purpose."""

    def __init__(self, rng: random.Random, stock: Stock, words: dict[str, str]) -> None:
        self.rng, self.style = rng, rng.choices(list(_STYLES), list(_STYLES.values()))[0]
        self.works = [dict(work) for work in rng.sample(stock.works, rng.choice((8, 14, 20, 26)))]
        for work, other in zip(self.works[:3], self.works[3:], strict=False):
            if rng.random() < 0.6:
                work["author"] = other["author"][: rng.choice((1, 9, 9))]
                work["issued"] = other["issued"] if rng.random() < 0.5 else work["issued"]
        for work in self.works[-2:]:
            if rng.random() < 0.25:
                body = rng.choice(
                    (
                        "World Health Organization",
                        "R Core Team",
                        "OECD",
                        "Ministry of Health",
                        "IPCC",
                    )
                )
                work["author"] = [{"family": body, "given": ""}]
        rng.shuffle(self.works)
        self.is_sorted = self.style in ("year", "key") or rng.random() < 0.2
        if self.is_sorted:
            self.works.sort(
                key=lambda work: (work["author"][0]["family"].lower(), str(work["issued"]))
            )
        self.joiner, self.comma = one_of(rng, words["and"]), rng.choice((", ", ", ", " "))
        self.others = rng.choice((" et al.", " et al.", " " + marked("et al.", ITALIC), " et al"))
        self.parting, self.most_names = rng.choice((",", ", ")), rng.choice((2, 2, 2, 3))
        self.round = rng.choice(("()", "()", "()", "()", "()", "[]"))
        self.each_apart, self.after_stop = rng.random() < 0.2, rng.random() < 0.7
        self.highest, self.slips = 0, rng.choice((0, 0, 0.05, 0.1))
        self.listed = len(self.works) - bool(self.slips) * rng.randint(0, 2)
        self.listed *= self.style != "notes"
        keys = [(self._names(work), work["issued"]["date-parts"][0][0]) for work in self.works]
        self.years = [
            f"{key[1]}{'abcdefg'[keys[:at].count(key)] * (keys.count(key) > 1)}"
            for at, key in enumerate(keys)
        ]

    def _names(self, work: dict) -> str:
        names = [name["family"] for name in work["author"]]
        if len(names) > self.most_names:
            return names[0] + self.others
        return f"{', '.join(names[:-1])} {self.joiner} {names[-1]}" if names[1:] else names[0]

    def _key(self, at: int) -> str:
        names = [name["family"] for name in self.works[at]["author"]]
        return (
            "".join(x[0] for x in names[:3]) + "+" * (len(names) > 3) if names[1:] else names[0][:3]
        ) + self.years[at][2:]

    def _chosen(self) -> list[int]:
        rng, found = self.rng, set()
        for _ in range(rng.choice((1, 1, 1, 2, 2, 3, 4))):
            if (
                self.is_sorted
                or self.highest == len(self.works)
                or (self.highest and rng.random() < 0.3)
            ):
                found.add(rng.randrange(self.highest or len(self.works)))
            else:
                found.add(self.highest)
                self.highest += 1
        return sorted(found)

    def _dated(self, at: int, narrative: bool) -> str:
        rng, names, year = self.rng, self._names(self.works[at]), self.years[at]
        if rng.random() < self.slips:
            if rng.random() < 0.5:
                year = str(int(year[:4]) + rng.choice((-2, -1, 1, 1, 10)))
            elif len(names.split()[0]) > 5:
                names = names[:3] + rng.choice(("", "e", names[3] * 2)) + names[4:]
        place = rng.choice((", p. 12", ": 45", ", pp. 3–9")) * (rng.random() < 0.06)
        if narrative:
            names += "’s" * (rng.random() < 0.05)
            return cited(f"{names} {self.round[0]}{year}", [at]) + place + self.round[1]
        return cited(f"{names}{self.comma}{year}", [at]) + place

    def citation(self, lead: str) -> str:
        rng, chosen = self.rng, self._chosen()
        if self.style == "year":
            if rng.random() < 0.22:
                return rng.choice((" as in ", " following ", ", as shown by ")) + self._dated(
                    chosen[0], True
                )
            parts = []
            for last, at in zip([None, *chosen], chosen, strict=False):
                same = last is not None and self._names(self.works[last]) == self._names(
                    self.works[at]
                )
                parts += [
                    ", " + cited(self.years[at], [at]) if same else "; " + self._dated(at, False)
                ]
            opening = rng.choice(("e.g., ", "see ", "cf. ", "for a review, see ")) * (
                rng.random() < 0.1
            )
            return f" {self.round[0]}{opening}{''.join(parts)[2:]}{self.round[1]}"
        if self.style == "notes":
            return ""
        if self.style == "key":
            return f" [{', '.join(cited(self._key(at), [at]) for at in chosen)}]"
        items = [cited(str(at + 1), [at]) for at in chosen]
        if len(chosen) > 2 and chosen[-1] - chosen[0] == len(chosen) - 1:
            dash = "]–[" if self.each_apart and self.style == "brackets" else "–"
            items = [items[0] + dash + items[-1]]
        if self.style == "brackets":
            place = ", Theorem 2" * (rng.random() < 0.02)
            return f" [{('], [' if self.each_apart else self.parting).join(items)}{place}]"
        if self.style == "parentheses":
            return f" ({self.parting.join(items)})"
        if lead[-1:].isdigit() and self.style == "raised":
            return f" (ref. {self.parting.join(items)})"
        return marked(f"[{','.join(items)}]" if self.style != "raised" else ",".join(items), RAISED)

    def rewritten(self, text: str, more: float = 0.0) -> str:
        """Return a text with its citations in this style, and more at the ends of sentences."""
        text = _NUMBERS.sub(_PLACE, _NAMED.sub(_PLACE, CITATION.sub(_PLACE, text)))
        text = re.sub(r"(?<=[a-z]{4})(?=\. [A-Z])", lambda _: self._added(more), text)
        text = re.sub(rf" ?([.,]?) ?{_PLACE}+", rf"{_PLACE}\1", text)
        if self.style.startswith("raised") and self.after_stop:
            text = re.sub(rf"{_PLACE}([.,])", rf"\1{_PLACE}", text)
        return re.sub(_PLACE, lambda found: self.citation(text[: found.start()]), text)

    def _added(self, more: float) -> str:
        if self.rng.random() < more / 4:
            return self.rng.choice(_LOOK_ALIKES).format(
                n=self.rng.randint(1, 9), year=self.rng.randint(1950, 2024)
            )
        return _PLACE * (self.rng.random() < more)

    def note(self) -> str:
        """A footnote's citation, in a paper that has no list."""
        work = self.rng.choice(self.works)
        name, year = work["author"][0], work["issued"]["date-parts"][0][0]
        return one_of(self.rng, WORDING["end"]["note"]).format(
            n=f"{name['given']} {name['family']}",
            f=name["family"],
            t=marked(work["title"].rstrip("."), ITALIC),
            j=work["container-title"][:60],
            p=one_of(self.rng, WORDING["end"]["press"]),
            y=year,
            d=self.rng.randint(2, 300),
        )

    def entries(self) -> list[str]:
        rng, found = self.rng, []
        label = (
            rng.choice(("[{}] ", "{}. ", "{}. ", "({}) ", "{} "))
            if self.style != "brackets"
            else rng.choice(("[{}] ", "[{}] ", "{}. "))
        )
        name = rng.choice(
            ("{f}, {i}.", "{f} {i}", "{f}, {g}")
            if self.style == "year"
            else ("{f} {i}", "{i}. {f}", "{g} {f}", "{f}, {i}.")
        )
        dated = (
            "{a} ({y}). {t}. {j}, {v}, {p}.",
            "{a} {y}. {t}. {j} {v}: {p}.",
            "{a} ({y}) {t}. {j} {v}, {p}",
        )
        form = rng.choice(
            dated
            if self.style == "year"
            else (
                "{a}. {t}. {j}. {y};{v}:{p}.",
                "{a}, “{t},” {j}, vol. {v}, pp. {p}, {y}.",
                dated[0],
            )
        )
        for at, work in enumerate(self.works):
            names = ", ".join(
                name.format(f=x["family"], g=x["given"], i=x["given"][0])
                if x["given"]
                else x["family"]
                for x in work["author"][:6]
            )
            values = {
                "a": names,
                "t": work["title"].rstrip("."),
                "j": marked(work["container-title"][:70], ITALIC),
            }
            year = self.years[at] if self.style == "year" else self.years[at][:4]
            text = form.format(
                **values, y=year, v=work.get("volume", "12"), p=work.get("page", "1–9")
            ).replace("..", ".")
            found.append(
                {"year": "", "key": f"[{self._key(at)}] "}.get(self.style, label.format(at + 1))
                + text
            )
        # The last few are cited and not listed.
        return found[: self.listed]


class Body:
    """Its headings have no numbers yet, and its captions no labels."""

    def __init__(self, rng: random.Random, stock: Stock, language: str) -> None:
        self.rng, self.stock, self.language, self.words = rng, stock, language, WORDING[language]
        self.citer, self.is_formal = Citer(rng, stock, self.words), rng.random() < 0.3
        self.has_notes, self.has_code = rng.random() < 0.3, rng.random() < 0.12
        self.notes, self.length = 0, rng.choice((4, 7, 11, 16))  # in sections

    def sentence(self, length: int = 20) -> str:
        if self.language in HAN_LANGUAGES:
            works = self.rng.sample(self.stock.foreign[self.language], 1 + length // 60)
            return "".join(work["title"] + self.rng.choice("，。") for work in works)[:-1] + "。"
        while (
            not 30
            < len(
                text := shortened(self.rng.choice(self.stock.blocks[lines.PARAGRAPH]).text, length)
            )
            < length + 300
        ):
            pass
        return bare(_NUMBERS.sub("", _NAMED.sub("", CITATION.sub(_PLACE, text))))

    def blocks(self) -> list[Block]:
        rng, found = self.rng, []
        sections: list[list[Block]] = [[]]
        for block in rng.choice(self.stock.bodies):
            if block.zone == lines.HEADING and not block.role.isdecimal():
                break
            if block.zone == lines.HEADING:
                sections.append(
                    [
                        replace(
                            block, text=block.text[cues.opening_of(block.text).words :].rstrip(".:")
                        )
                    ]
                )
            elif block.zone == lines.PARAGRAPH:
                sections[-1].append(block)
        kept, names, depth = (
            min(1.0, self.length / len(sections)),
            self.words["sections"].split("|"),
            0,
        )
        for number, section in enumerate(sections):
            heading = section[0] if section and section[0].zone == lines.HEADING else None
            if (
                heading
                and number > 1
                and rng.random() > (kept if heading.role != "1" else 2 * kept)
            ):
                continue
            if heading and heading.text:
                depth = min(int(heading.role), depth + 1, 3)
                text = names.pop(0) if depth == 1 and names and names[0] else heading.text
                if depth > 1 and rng.random() < 0.06:
                    text = one_of(rng, "Results|Methods|Discussion|Experiments|Data|Authors")
                found.append(Block(lines.HEADING, bare(text), str(depth)))
            paragraphs = section[bool(heading) :][: rng.choice((1, 2, 2, 3)) + (number < 2)]
            for paragraph in paragraphs:
                length = rng.choice((150, 350, 600))
                text = shortened(paragraph.text, length)[:2500]
                is_han = self.language in HAN_LANGUAGES
                found += self._paragraph(self.sentence(length) if is_han else text)
        # A heading has text or a lower heading under it.
        following = [*found[1:], Block(lines.HEADING, "", "1")]
        found = [
            x
            for x, y in zip(found, following, strict=True)
            if not (x.zone == y.zone == lines.HEADING and x.role >= y.role)
        ]
        tops = [at for at, x in enumerate(found) if x.zone == lines.HEADING and x.role == "1"]
        if rng.random() < 0.06 and tops[2:]:  # as mathematicians do
            kind = blocks.ACKNOWLEDGEMENT
            thanks = Block(lines.PARAGRAPH, rng.choice(self.stock.statements[kind]), "end")
            found[tops[1] : tops[1]] = (
                Block(lines.HEADING, one_of(rng, self.words[kind]), kind),
                thanks,
            )
        if rng.random() < 0.1 and found[0].zone == lines.HEADING:
            del found[0]
        for _ in range(rng.choice((0, 1, 2, 3, 4, 5))):
            places = [
                at + 1
                for at, x in enumerate(found)
                if x.zone == lines.PARAGRAPH and x.area == "flow"
            ]
            at = rng.choice(places[1:] or places or [len(found)])
            found[at:at] = self._float()
        return found

    def _paragraph(self, text: str) -> Iterator[Block]:
        rng, notes = self.rng, []
        text = self.citer.rewritten(text, 0.15)
        if self.citer.style == "notes":
            parts = re.split(r"(?<=[a-z]{3}\.)(?= [A-Z]|$)", text)
            for at in sorted(rng.sample(range(len(parts)), min(len(parts), 2))):
                self.notes += 1
                parts[at] += marked(str(self.notes), RAISED)
                note = self.citer.note() + f" {self.sentence()}" * (rng.random() < 0.3)
                notes.append(Block(lines.FOOTNOTE, note, str(self.notes), area="note"))
            text = "".join(parts)
        elif (
            self.has_notes
            and not self.citer.style.startswith("raised")
            and rng.random() < 0.25
            and text.endswith(".")
        ):
            self.notes += 1
            text += marked(str(self.notes), RAISED)
            note = rng.choice(
                (
                    self.sentence(),
                    self.sentence(150),
                    f"https://example.org/{rng.randrange(999)}/data",
                )
            )
            notes = [
                Block(lines.FOOTNOTE, self.citer.rewritten(note, 0.2), str(self.notes), area="note")
            ]
        if self.is_formal and rng.random() < 0.25:
            word = one_of(rng, "Theorem|Lemma|Definition|Remark|Example|Proposition|Corollary")
            lead = marked(f"{word} {rng.choice(('', '2.'))}{rng.randint(1, 9)}.", BOLD)
            yield Block(lines.PARAGRAPH, f"{lead} {marked(self.sentence(), ITALIC)}", "unindented")
            text = f"{marked('Proof.', rng.choice((ITALIC, ITALIC, BOLD)))} {text}"
        elif rng.random() < 0.03:  # a species, which is no heading
            species = " ".join(self.stock.person(rng, "en").family for _ in "ab").capitalize()
            text = f"{marked(species, ITALIC)} {one_of(rng, 'L.|L. (OS),|Mill.|ATCC 259')} {text}"
        yield from (Block(lines.PARAGRAPH, text), *notes)
        if rng.random() < (0.35 if self.is_formal else 0.02):
            yield Block(lines.FORMULA, self._formula())
            yield Block(
                lines.PARAGRAPH, f"where {self._term()} is " + self.sentence().lower(), "unindented"
            )
        elif rng.random() < (0.3 if self.has_code else 0.02):
            yield Block(lines.FIGURE, self._code(), "listing")
        elif rng.random() < 0.05:
            bullet = rng.choice(("• ", "• ", "– ", "({n}) ", "{n}. ", "({a}) "))
            has_leads = rng.random() < 0.3
            for n in range(rng.randint(2, 4)):
                item = rng.choice((self.sentence(), " ".join(self.sentence().split()[:6])))
                if has_leads:
                    item = f"{marked(' '.join(item.split()[:2]) + ':', BOLD)} {self.sentence()}"
                yield Block(lines.PARAGRAPH, bullet.format(n=n + 1, a="abcd"[n]) + item, "item")
        elif rng.random() < 0.02:
            yield Block(lines.PARAGRAPH, f"“{self.sentence(120)}”", "quotation")

    def _code(self) -> str:
        rng, words = self.rng, [*re.findall(r"[a-z]{3,}", self.sentence(200)), "x", "n", "out"]
        forms = rng.choices(WORDING["end"]["code"].split("|"), k=rng.choice((1, 1, 1, 2, 4, 8)))
        rows = [form.format(*rng.choices(words, k=4)) for form in forms]
        if rng.random() < 0.5:
            rows = [re.sub(r"^\w+(?= )", lambda x: marked(x[0], BOLD), row) for row in rows]
        return "\n".join(rows)

    def _term(self) -> str:
        rng = self.rng
        letter = marked(rng.choice("abcfkmnptuxyzACEFLNRSTαβγδλμσθ"), ITALIC)
        return letter + rng.choice(
            ("", "", marked(rng.choice("ijk01"), LOWERED), marked("2", RAISED), "(t)", "(x, y)")
        )

    def _formula(self) -> str:
        rng = self.rng
        if (
            rng.random() < 0.25
            and 5 < len(text := bare(rng.choice(self.stock.blocks[lines.FORMULA]).text)) < 90
        ):
            return text
        if rng.random() < 0.15:
            return "{} (%) = ({} − {}) / {} × 100".format(
                *rng.sample(re.findall(r"\w+", self.sentence(60)) * 4, 4)
            )
        terms = (
            self._term() + rng.choice((" + ", " − ", " ", "/", " log ", " ∑ "))
            for _ in range(rng.randint(1, 5))
        )
        main = f"{self._term()} {rng.choice('===≤≈')} {''.join(terms)}{self._term()}"
        main += rng.choice(("", ",", "."))
        return (
            f"{self._term()} {rng.randint(1, 4)}\n{main}\n{self._term()}"
            if rng.random() < 0.3
            else main
        )

    def _float(self) -> list[Block]:
        rng, stock = self.rng, self.stock
        if rng.random() < 0.06:
            label = marked(
                f"Box {rng.randint(1, 3)}{rng.choice(':.')} {self.sentence()[:50]}", BOLD
            )
            return [Block(lines.BOX, text, area="float") for text in (label, self.sentence(300))]
        caption = rng.choice(stock.blocks[lines.CAPTION])
        text = re.sub(
            r"^\W*(?:Fig\w*|Table|Scheme)\.? ?\w+[.:]? *",
            "",
            bare(self.citer.rewritten(caption.text))
            if "\x10" not in caption.text
            else self.sentence(),
        )
        own = Block(
            lines.CAPTION,
            self.citer.rewritten(shortened(text, rng.choice((20, 200)))[:900] or "Overview", 0.1),
            caption.role,
            area="float",
        )
        if caption.role == "figure":
            words = re.findall(r"[\w%]+", self.sentence(200))
            labels = [
                rng.choice(
                    (
                        " ".join(rng.sample(words, rng.randint(1, 3))),
                        str(10 * n),
                        f"0.{n}",
                        "(a)",
                        "B",
                        "0\t20\t40\t60",
                    )
                )
                for n in range(rng.choice((0, 0, 6, 16)))
            ]
            return [Block(lines.FIGURE, "\n".join(labels), area="float"), own]
        while (table := rng.choice(stock.blocks[lines.TABLE])).role or "\t" not in table.text:
            pass
        rows = [row.split("\t")[:6] for row in table.text.split("\n")[: rng.choice((5, 9, 16))]]
        text = "\n".join(
            "\t".join(self.citer.rewritten(x) if len(x) < 150 else bare(x)[:150] for x in row)
            for row in rows
        )
        foot = [
            x
            for x in rng.sample(stock.blocks[lines.TABLE], 3)
            if x.role and len(x.text) < 400 and "\x10" not in x.text
        ][:1]
        return [
            own,
            Block(lines.TABLE, text, area="float"),
            *(replace(x, area="float") for x in foot),
        ]

    def end_matter(self) -> Iterator[Block]:
        rng, ends = self.rng, WORDING["end"]
        kinds = [
            blocks.ACKNOWLEDGEMENT,
            blocks.FUNDING,
            blocks.AVAILABILITY,
            *[blocks.STATEMENT] * 3,
        ]
        for kind in rng.sample(kinds, rng.choice((0, 1, 1, 2, 4, 5))):
            yield Block(lines.HEADING, one_of(rng, ends.get(kind) or self.words[kind]), kind)
            yield Block(lines.PARAGRAPH, rng.choice(self.stock.statements[kind]), "end")

    def appendix(self) -> Iterator[Block]:
        rng, word = self.rng, one_of(self.rng, self.words["appendix"])
        form = rng.choice(("{w} {a}. {t}", "{w} {a}: {t}", "{a} {t}", "{w} {a}", "{w}"))
        for letter in "AB"[: 1 + ("{a}" in form and rng.random() < 0.5)]:
            titles = [
                x.text[cues.opening_of(x.text).words :]
                for x in rng.sample(self.stock.blocks[lines.HEADING], 40)
                if x.role == "2"
            ] + ["Proofs"] * 2
            yield Block(lines.HEADING, form.format(w=word, a=letter, t=titles[0]), blocks.APPENDIX)
            yield from self._paragraph(self.sentence(300))
            if rng.random() < 0.4:
                yield Block(lines.HEADING, f"{letter}.1 {titles[1]}", "2", area="numbered")
                yield from self._paragraph(self.sentence(200))
