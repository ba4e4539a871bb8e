"""A random design: how each block is set, and in which area of the page it stands."""

import random
import re
from dataclasses import dataclass, replace

from farfield.tasks.paper import blocks, lines

from .articles import BOLD, ITALIC, RAISED, Article, Block, bare, marked
from .bodies import HAN_LANGUAGES, REFERENCE, WORDING, Body, one_of
from .fronts import Front
from .stock import Stock

SERIF, SANS = (
    ("times", "times", "modern", "vera"),
    ("arial", "arial", "narrow", "bright", "verdana"),
)
_LANGUAGES = ("en", "de", "fr", "es", "pt", "ru", "zh", "ja")
_ROMAN = [tens + x for tens in ("", "X") for x in "I II III IV V VI VII VIII IX X".split()]  # noqa: SIM905


@dataclass(frozen=True)
class Style:
    """Lengths are in points. With `runs_in`, the next block goes on in the same line."""

    font: str
    size: float
    bold: bool = False
    italic: bool = False
    align: str = "left"
    indent: float = 0.0
    left: float = 0.0
    above: float = 0.0
    leading: float = 1.2
    runs_in: bool = False
    new_page: bool = False


class Design:
    """`kind` is "journal", "essay", "manuscript", "thesis", or "header" for one of GROBID's.

    "front" is a journal's paper or an essay with hardly any body.

    A block's area is "top", "side", "beside" (the abstract) or "foot" on the first page, and else
    "flow", "float" or "note".
    """

    def __init__(
        self, rng: random.Random, stock: Stock, kind: str, header: Article | None = None
    ) -> None:
        others = 0 if header else {"thesis": 24, "essay": 14, "front": 7}.get(kind, 3)
        [language] = rng.choices(_LANGUAGES, (80, *[others] * 7))
        self.rng, self.kind, self.body = rng, kind, Body(rng, stock, language)
        # A typist, or a plain class, sets the names, their places and the date all alike.
        self.is_alike = rng.random() < {"front": 0.4, "manuscript": 0.4, "header": 0.25}.get(
            kind, 0.1
        )
        scheme = rng.choice(("groups", "groups", "grid", "inline", "common", "")) * self.is_alike
        self.words = self.body.words
        self.front = Front(self.body, "thesis" if kind == "thesis" else scheme)
        self.body.length = 3 if header else self.body.length
        self.is_essay = kind == "essay" or (kind == "front" and rng.random() < 0.4)
        if kind in ("essay", "front"):
            self.body.length = 3 if kind == "essay" else 1
            self.kind = kind = "journal"
        if self.is_essay and not self.is_alike:
            self.front = Front(self.body, rng.choice(("common", "common", "inline", "marks")))
        plain = kind in ("manuscript", "thesis")
        self.columns = 1 if plain else rng.choice((1, 2, 2))
        self.size = rng.choice(
            (11, 12, 12)
            if plain
            else (10, 10, 11, 9.5)
            if self.columns == 1
            else (8, 8.5, 9, 9.5, 10)
        )
        font = rng.choice(SERIF if rng.random() < 0.75 else SANS)
        self.display = font if rng.random() < (0.8 if plain else 0.45) else rng.choice(SANS)
        indent = rng.choice((0, 1, 1.2, 1.5, 3 if plain else 1)) * self.size
        leading = rng.choice((1.15, 1.5, 2) if plain else (1.15, 1.2, 1.25, 1.35))
        above = self.size * (
            rng.choice((0.5, 0.8, 1.2)) if not indent else rng.choice((0, 0, 0, 0.4))
        )
        self.text = Style(
            font,
            self.size,
            align=rng.choice(("justified",) * (1 if plain else 4) + ("left",)),
            indent=indent,
            above=above,
            leading=leading,
        )
        self.small = Style(
            rng.choice((font, self.display)),
            self.size * rng.choice((1, 1, 0.85) if plain else (0.75, 0.8, 0.85, 0.9)),
            above=rng.choice((0, 3, 6)),
            leading=min(leading, 1.5),
        )
        self.centred = "centre" if kind == "thesis" or rng.random() < 0.35 else "left"
        self.line_numbers = kind == "manuscript" and rng.random() < 0.4
        self.headings, self.is_crowded = self._heading_styles(plain), False
        self.article = self.front.article if header is None else replace(header)
        top = (
            self._real_header(header)
            if header
            else self._title_page()
            if kind == "thesis"
            else self._header()
        )
        if kind != "thesis" and not header and rng.random() < 0.17:
            top = [*self._cover_sheet(), *top]
        if kind == "manuscript" and rng.random() < 0.3:  # as the APA asks
            again = replace(self.headings[0], align="centre", new_page=True)
            top.append(Block(lines.FRONT, self.article.title, style=again))
        self.article.blocks = [*top, *self._text(plain)]
        heads = (
            self.front.note("journal").text,
            self.front.filled(one_of(rng, "{family} et al.|{family} et al. / {journal}|{names}"))[
                :70
            ],
            self.front.filled(one_of(rng, "{title}|{title}|{family}: {title}|{family} · {title}"))[
                :60
            ],
            self.front.note("doi").text,
            "",
        )
        self.heads = [rng.choice(heads[2::2] if plain or header else heads) for _ in range(4)]

    def _heading_styles(self, plain: bool) -> list[Style]:
        rng, size = self.rng, self.size
        self.capitals = rng.random() < 0.35
        first = Style(
            self.display,
            size * rng.choice((1, 1, 1.05, 1.1, 1.2, 1.2, 1.4, 0.95)),
            bold=rng.random() < 0.88 or not self.capitals,
        )
        first = replace(
            first, above=size * rng.uniform(0.9, 2.2), align=rng.choice(("left",) * 5 + ("centre",))
        )
        if self.kind == "thesis":
            first = replace(first, size=size * rng.choice((1.2, 1.5, 2)), new_page=True)
        found = [first]
        for level in 2, 3:
            while True:
                bold, italic = rng.choice(
                    (
                        (True, False),
                        (True, False),
                        (False, True),
                        (False, True),
                        (True, True),
                        (False, False),
                    )
                )
                own = Style(
                    rng.choice((self.display, self.display, self.text.font)),
                    max(
                        size * rng.choice((0.95, 1, 1, 1)),
                        min(found[-1].size * rng.choice((0.8, 0.9, 1)), size * 1.25),
                    ),
                    bold,
                    italic,
                )
                runs_in = rng.random() < (0.17 if level == 2 else 0.45)
                own = replace(
                    own,
                    above=size * rng.uniform(0.4, 1.4),
                    runs_in=runs_in,
                    size=size if runs_in else own.size,
                    indent=self.text.indent * (rng.random() < 0.2),
                )
                looks = [
                    (x.font, x.size, x.bold, x.italic, x.runs_in)
                    for x in (*found[self.capitals :], own)
                ]
                if (len(set(looks)) == len(looks) or rng.random() < 0.2) and (
                    bold or italic or own.font != self.text.font or not runs_in
                ):
                    break
            found.append(own)
        return found

    def _labelled(
        self, word: str, own: list[Block], style: Style, area: str, in_line: float
    ) -> list[Block]:
        """Blocks behind a word such as "Abstract", which is on a line of its own or runs in."""
        rng, word = self.rng, one_of(self.rng, self.words[word])
        own = [
            replace(
                x,
                style=replace(style, above=style.above if not n else rng.choice((0, 2))),
                area=area,
            )
            for n, x in enumerate(own)
        ]
        if rng.random() < in_line:
            bold = rng.random() < 0.75
            head = replace(
                style,
                bold=bold,
                italic=not bold or rng.random() < 0.2,
                runs_in=True,
                above=self.size,
            )
            signs = "：|：| " if self.body.language in HAN_LANGUAGES else ":|:|.|—|"
            return [Block(lines.FRONT, word + one_of(rng, signs), style=head, area=area), *own]
        head = replace(
            rng.choice((self.headings[0], replace(style, bold=True, above=self.size))),
            indent=0,
            new_page=self.kind == "thesis" and area == "flow",
        )
        own[0].style = replace(style, above=rng.choice((1, 4, 8)))
        return [Block(lines.FRONT, word, style=head, area=area), *own]

    def _top_styles(self) -> dict[str, Style]:
        rng, size, plain = self.rng, self.size, self.kind == "manuscript"
        title = Style(
            self.display,
            size * rng.choice((1, 1.15, 1.3, 1.5) if plain else (1.35, 1.6, 1.8, 2, 2.4)),
            rng.random() < 0.65,
            align=self.centred,
            above=rng.uniform(8, 40),
            leading=rng.choice((1.05, 1.2, 1.2, 1.2, 1.4, 1.6, 1.9)),
        )
        authors = Style(
            rng.choice((self.display, self.text.font)),
            size * rng.choice((1, 1, 1.1, 1.25)),
            rng.random() < 0.35,
            rng.random() < 0.08,
            self.centred,
            above=rng.uniform(8, 22),
        )
        abstract = replace(
            self.text,
            font=rng.choice((self.text.font, self.display)),
            size=size * rng.choice((0.85, 0.9, 0.95, 1, 1, 1.08)),
            bold=rng.random() < 0.12,
            italic=rng.random() < 0.05,
        )
        abstract = replace(
            abstract,
            indent=abstract.indent * (rng.random() < 0.2),
            left=rng.choice((0, 0, 0, 12, 30)),
            above=rng.uniform(8, 24),
        )
        found = {
            lines.TITLE: replace(title, bold=title.bold or title.size == size),
            lines.AUTHORS: authors,
            lines.AFFILIATION: replace(
                self.small,
                italic=rng.random() < 0.4,
                align=self.centred,
                above=rng.choice((0, 1, 3)),
            ),
            lines.ABSTRACT: abstract,
            lines.KEYWORDS: replace(
                abstract,
                bold=False,
                italic=rng.random() < 0.15,
                align="left",
                above=rng.uniform(4, 14),
            ),
            lines.FRONT: replace(self.small, above=rng.choice((3, 6, 9))),
        }
        if self.is_alike:
            above = rng.choice((0, 0, 0, 6, 12))
            under = replace(authors, above=above, bold=authors.bold and rng.random() < 0.3)
            found |= {lines.AFFILIATION: under, lines.FRONT: under}
            found[lines.AUTHORS] = replace(authors, above=max(above, rng.choice((0, 4, 12))))
            found[lines.ABSTRACT] = replace(abstract, font=self.text.font, size=size, bold=False)
        return found

    def _real_header(self, header: Article) -> list[Block]:
        styles, found, rng = self._top_styles(), [], self.rng
        last = max(
            (n for n, x in enumerate(header.blocks) if x.zone in (lines.ABSTRACT, lines.KEYWORDS)),
            default=999,
        )
        rest, in_flow = rng.choice(("foot", "foot", "top")), rng.random() < 0.25
        for number, block in enumerate(header.blocks):
            style, is_label = (
                styles[block.zone],
                block.zone == lines.FRONT and len(block.text) < 16 and not block.role,
            )
            if is_label:
                style = replace(
                    styles[lines.ABSTRACT],
                    bold=True,
                    runs_in=block.text[-1] in ":.—-" and rng.random() < 0.8,
                )
            elif block.zone == lines.FRONT and number < last:
                style = replace(style, align=self.centred)
            area = (
                rest
                if number > last
                else "flow"
                if in_flow and block.zone in (lines.ABSTRACT, lines.KEYWORDS)
                else "top"
            )
            found.append(
                replace(
                    block,
                    style=replace(style, align="left") if area == "foot" else style,
                    area=area,
                )
            )
        self.later = []
        return found

    def _cover_sheet(self) -> list[Block]:
        """A publisher's or a repository's, which repeats the title and the names."""
        rng, front = self.rng, self.front
        owner = rng.choice(("cover", "repository", "repository"))
        notes = WORDING["front"][owner].split("|")
        notes = [notes[at] for at in sorted(rng.sample(range(len(notes)), rng.randint(3, 7)))]
        notes.insert(rng.randrange(3), re.sub("[{}]", "", front.note("licence").text))
        texts = ["{journal}" if owner == "cover" else "{university}", "{title}"]
        texts += [one_of(rng, "{names}|{authors}|{inverted}"), *notes]
        font, size = rng.choice((*SANS, *SERIF)), rng.choice((9, 10, 11))
        sizes = 12, rng.choice((12, 14, 17)), 12, *[size] * len(notes)
        styles = (Style(font, x, x > size, above=22) for x in sizes)
        return [
            Block(lines.FRONT, front.filled(text), style=style, area="cover")
            for text, style in zip(texts, styles, strict=True)
        ][owner != "cover" and rng.random() < 0.6 :]

    def _header(self) -> list[Block]:
        rng, front, styles = self.rng, self.front, self._top_styles()
        is_journal = self.kind == "journal"
        aside = rng.choices(("", "side", "beside"), (56, 22, 22))[0] if is_journal else ""
        areas = ["top", "foot", "foot", *[aside] * 6 * bool(aside)] if is_journal else ["top"]

        def put(own: list[Block], area: str) -> list[Block]:
            align = self.centred if area == "top" else "left"
            is_small = self.is_alike and area != "top"
            return [
                replace(
                    x,
                    style=replace(self.small if is_small else styles[x.zone], align=align),
                    area=area if x.area == "flow" else x.area,
                )
                for x in own
            ]

        found, self.later = [], []
        for kind in rng.sample(
            ("journal", "journal", "genre", "doi", "tools", "dates", "venue"),
            rng.choice((0, 1, 2, 3, 4)) * is_journal,
        ):
            size = self.size * rng.choice(
                {
                    "venue": (0.9, 1, 1.1),
                    "journal": (0.8, 0.9, 1.5, 2.2, 2.6),
                    "genre": (1, 1.2, 1.4),
                }.get(kind, (0.8,))
            )
            text = (
                front.filled(one_of(rng, WORDING["front"]["masthead"]))
                if kind == "journal" and size > self.size
                else front.note(kind).text
            )
            found.append(
                Block(
                    lines.FRONT,
                    text,
                    style=Style(
                        self.display,
                        size,
                        rng.random() < 0.5,
                        align=rng.choice(("left", "left", "centre", "right")),
                        above=6,
                    ),
                    area="top",
                )
            )
        if is_journal and rng.random() < 0.15:
            style = replace(styles[lines.TITLE], size=styles[lines.TITLE].size * 0.8, bold=False)
            style = replace(style, italic=rng.random() < 0.5)
            found.append(replace(front.note("genre"), style=style, area="top"))
            styles[lines.TITLE] = replace(styles[lines.TITLE], above=rng.choice((0, 4, 10)))
        title = front.article.title
        title = title.upper() if rng.random() < 0.08 else title
        main, _, sub = title.partition(": ") if rng.random() < 0.25 else (title, "", "")
        found += put(
            [Block(lines.TITLE, main + marked("*", RAISED) * (rng.random() < 0.04))], "top"
        )
        if self.is_essay and not sub and rng.random() < 0.3:
            sub = rng.choice(self.body.stock.works)["title"][:70]
        if sub and not self.is_essay and rng.random() < 0.5:
            found[-1].text += f"\n{sub}"
        elif sub:
            style = replace(found[-1].style, above=rng.uniform(2, 10), bold=rng.random() < 0.3)
            style = replace(style, size=max(style.size * rng.uniform(0.6, 0.85), self.size))
            found.append(replace(found[-1], text=sub, role="subtitle", style=style))
        first = len(found) - 1 - (found[-1].role == "subtitle")
        under, places = front.authors()
        if self.is_essay and rng.random() < 0.08:  # an editorial or a bulletin
            under, places = [], []
        if under and aside == "beside" and front.scheme == "marks" and rng.random() < 0.4:
            under[0].text = under[0].text.replace("\x02, ", "\x02\n")
            found += put([*under, *places], aside)
            places = []
        elif len(under) == 1 and rng.random() < (0.5 if self.is_essay else 0.06):
            found[first:first] = put(under, "top")
        else:
            found += put(under, "top")
        # What stands by the names, in much their type, and is none.
        beside = [front.filled(one_of(rng, self.words["series"])) for _ in range(rng.randint(1, 2))]
        beside *= rng.random() < (0.3 if self.is_essay else 0.06)
        if self.body.language != "en" and rng.random() < 0.5:
            beside.append(rng.choice(self.body.stock.works)["title"])
        for text in beside:
            style = replace(styles[lines.AUTHORS], italic=rng.random() < 0.3)
            last = max(n for n, x in enumerate(found) if x.zone == lines.TITLE)
            at = rng.choice((first, last + 1, len(found)))
            found.insert(at, Block(lines.FRONT, text, style=style, area="top"))
        area = rng.choice(("top", "top", "top", *areas, "end")) if is_journal else "top"
        if area == "end" and places:
            heading = Block(
                lines.FRONT,
                one_of(rng, WORDING["front"]["affiliations"]),
                style=replace(self.small, bold=True, above=self.size),
            )
            self.later = [heading, *(replace(x, style=self.small) for x in places)]
        elif places:
            found += put(places, area)
            if not self.is_alike:
                found[-len(places)].style = replace(found[-1].style, above=rng.uniform(4, 12))
        if self.is_alike and rng.random() < 0.5:
            dated = front.filled(one_of(rng, "{date}|{date}|{month} {year}"))
            found += put([Block(lines.FRONT, dated)], "top")
        kinds = (
            ["dates", "contact", "editors", "citation", "licence", "note", "note", "doi", "tools"]
            if is_journal
            else ["contact", "note"]
        )
        notes = [
            front.note(kind) for kind in rng.sample(kinds, rng.randint(1, min(len(kinds), 7)))
        ] + [front.addresses()] * (rng.random() < 0.25)
        areas = areas[self.is_alike and is_journal :]
        notes = [x for note in notes for x in put([note], rng.choice(areas))]
        early = [x for x in notes if x.area != "top" or rng.random() < 0.6]
        found += early
        flows = not is_journal or rng.random() < 0.35 + 0.35 * self.is_alike
        area = "flow" if aside != "beside" and flows else "abstract"
        # An abstract may begin so far down that it ends on the next page.
        self.is_crowded = area == "flow" and rng.random() < 0.65
        summary = []
        if rng.random() < 0.95:
            summary = self._labelled(
                "abstract", front.abstract(), styles[lines.ABSTRACT], area, 0.35
            )[rng.random() < 0.22 :]
            summary[0].style = replace(
                summary[0].style, new_page=not is_journal and rng.random() < 0.4
            )
        if front.article.keywords and rng.random() < 0.8:
            own = aside if aside and rng.random() < 0.5 else area
            text = (
                rng.choice(("\n", "; "))
                if own == aside
                else one_of(rng, ", |, |, |; |; | · | . |. | – | • |\t|/").replace("/", " | ")
            )
            text = one_of(rng, "；|；|，|、| ") if self.body.language in HAN_LANGUAGES else text
            style = self.small if own == aside else styles[lines.KEYWORDS]
            keywords = self._labelled(
                "keywords",
                [Block(lines.KEYWORDS, text.join(front.article.keywords))],
                style,
                own,
                0.3 if own == aside else 0.8,
            )
            summary = keywords + summary if rng.random() < 0.1 else summary + keywords
        if self.words is not WORDING["en"] and rng.random() < 0.5:
            summary += self._second_abstract(replace(styles[lines.ABSTRACT], bold=True), area)
        elif rng.random() < 0.16:
            own, style = (
                rng.choice((area, "float", aside or "float")),
                replace(self.small, size=self.size * rng.choice((0.85, 0.95, 1)), above=4),
            )
            summary += [replace(x, style=style, area=own) for x in front.box()]
        return [*found, *summary, *(replace(x, area=area) for x in notes if x not in early)]

    def _second_abstract(self, head: Style, area: str) -> list[Block]:
        style = replace(head, bold=False, new_page=False, size=min(head.size, self.size))
        text = bare(self.rng.choice(self.body.stock.abstracts))[:900]
        return [
            Block(lines.BOX, "Abstract", style=head, area=area),
            Block(lines.BOX, text, style=replace(style, align=self.text.align), area=area),
        ]

    def _title_page(self) -> list[Block]:
        rng, front, styles = self.rng, self.front, self._top_styles()
        [author], places = front.authors()
        lead = one_of(rng, self.words["author"])
        runs_in = lead.endswith((" ", "："))
        author.text = lead * runs_in + author.text
        by = [Block(lines.FRONT, lead)] * bool(lead and not runs_in)
        dated = one_of(rng, "{month} {year}|{year}|Hull, {year}|{date}")
        dated = Block(lines.FRONT, front.filled(dated))
        kind, school, supervisors = (
            [Block(lines.FRONT, front.filled(one_of(rng, self.words[name])))]
            for name in ("thesis", "school", "supervisors")
        )
        if self.body.language != "en" or rng.random() < 0.4:
            name = front.filled("{university}")
            front.article.affiliations, front.contact.affiliations = [name], [0]
            places = [Block(lines.AFFILIATION, name), *school[: rng.randint(0, 1)]]
        parts = [kind, places, supervisors, [dated]]
        parts.insert(rng.choice((0, 0, 1)), [*by, author])
        capitals = rng.random() < 0.3
        title = [
            Block(lines.TITLE, front.article.title.upper() if capitals else front.article.title)
        ]
        parts.insert(rng.choice((0, 0, 0, 1)), title)
        self.body.length = min(self.body.length, 7)
        for part, chance in (kind, 0.3), (places, 0.6):
            parts.insert(0, parts.pop(parts.index(part)) if rng.random() < chance else [])
        size = {
            lines.TITLE: max(styles[lines.TITLE].size * rng.choice((0.5, 0.7, 1, 1)), self.size)
        }
        found = []
        for block in (block for part in parts for block in part):
            own = size.get(block.zone, self.size * rng.choice((1, 1, 1.15, 1.3, 1.5)))
            is_bold = block.zone == lines.TITLE or rng.random() < 0.35
            style = Style(self.display, own, is_bold, align="centre", above=rng.uniform(15, 55))
            text = block.text.upper() if capitals and rng.random() < 0.6 else block.text
            text = text.replace(", ", "\n", 2) if block.zone == lines.AFFILIATION else text
            found.append(replace(block, text=text, style=style, area="cover"))
        front.article.journals, self.later = ["\u01c2"], []
        if rng.random() < 0.4:
            word = one_of(rng, WORDING["front"]["declaration"])
            found.append(Block(lines.FRONT, word, style=self.headings[0]))
            found.append(Block(lines.FRONT, self.body.sentence(200), style=self.text))
        if rng.random() < 0.3:  # the title page again, with more on it
            own = [x for x in found if x.area == "cover"]
            again = [replace(x, zone=lines.FRONT, area="flow") for x in own]
            again[0].style = replace(again[0].style, new_page=True)
            found[len(own) : len(own)] = again
        found += self._labelled("abstract", front.abstract(), self.text, "flow", 0)
        if self.body.language != "en" and rng.random() < 0.7:
            found += self._second_abstract(self.headings[0], "flow")
        if rng.random() < 0.6:
            found.append(
                Block(
                    lines.HEADING,
                    one_of(rng, self.words["acknowledgement"]),
                    blocks.ACKNOWLEDGEMENT,
                    self.headings[0],
                )
            )
            found.append(
                Block(
                    lines.PARAGRAPH,
                    " ".join(rng.sample(self.body.stock.statements[blocks.ACKNOWLEDGEMENT], 3)),
                    style=self.text,
                )
            )
        return found

    def _text(self, plain: bool) -> list[Block]:
        rng, body = self.rng, self.body
        main, ends = body.blocks(), list(body.end_matter())
        if rng.random() < 0.2:  # its end matter is numbered too
            main, ends = [*main, *ends], []
        self._number(main)
        self.article.references = body.citer.entries()
        listed = [Block(lines.HEADING, one_of(rng, self.words["references"]), blocks.REFERENCES)]
        listed += [Block(REFERENCE, text) for text in self.article.references]
        listed *= len(listed) > 1
        appendix = list(body.appendix()) * (rng.random() < 0.2)
        parts = [ends, self.later, listed] if rng.random() < 0.85 else [listed, ends, self.later]
        parts.insert(rng.choice((0, 3, 3)), appendix)
        if self.kind == "journal":
            parts.append(
                [
                    replace(
                        self.front.note(rng.choice(("citation", "licence"))),
                        style=replace(self.small, above=14),
                    )
                ]
                * (rng.random() < 0.3)
            )
        found = [*main, *(block for part in parts for block in part)]
        if self.kind == "manuscript" and rng.random() < 0.4:
            found.sort(key=lambda block: block.area == "float")
        self._set(found, plain)
        if self.kind == "thesis" or rng.random() < 0.05:
            leader = rng.choice((" . . . . . . . . . . . . . . . ", "\t"))
            rows = (
                x.text.replace("\n", " ")[:60] + f"{leader}{n + 1}"
                for n, x in enumerate(found)
                if x.zone == lines.HEADING or (x.zone == lines.CAPTION and self.kind == "thesis")
            )
            title = Block(
                lines.CONTENTS, one_of(rng, self.words["contents"]), style=self.headings[0]
            )
            found[:0] = (
                title,
                Block(
                    lines.CONTENTS,
                    "\n".join(rows),
                    style=replace(self.text, indent=0, align="left", above=8),
                ),
            )
        return found

    def _number(self, main: list[Block]) -> None:
        rng, counts = self.rng, [0, 0, 0]
        scheme = rng.choices(("", "{}. ", "{} ", "{} | ", "{}\t", "roman"), (42, 22, 14, 7, 8, 7))[
            0
        ]
        chapter = one_of(rng, self.words["chapter"]) + rng.choice((" {}\n", " {}: ", " {}. "))
        floats = {"figure": 0, "table": 0}
        words = {kind: one_of(rng, self.words[kind]) for kind in floats}
        sign, marks = (
            rng.choice((". ", ". ", ": ", " ", " | ", "\n", "\t")),
            rng.choice((BOLD, BOLD, BOLD, ITALIC, None)),
        )
        for block in main:
            if block.zone == lines.HEADING:
                level = int(block.role) if block.role.isdecimal() else 1
                counts[level - 1 :] = [counts[level - 1] + 1, 0, 0][: 4 - level]
                number = scheme.format(".".join(map(str, counts[:level])))
                if scheme == "roman":
                    number = (
                        f"{_ROMAN[counts[0] % 20 - 1]}. ",
                        f"{chr(64 + counts[1])}. ",
                        f"{counts[2]}) ",
                    )[level - 1]
                block.text = (
                    chapter.format(counts[0]) if level == 1 and self.kind == "thesis" else number
                ) + block.text
            elif block.zone == lines.CAPTION:
                floats[block.role] += 1
                count, is_roman = floats[block.role], scheme == "roman" and block.role == "table"
                label = f"{words[block.role]} {_ROMAN[count - 1] if is_roman else count}"
                label += sign.rstrip()
                block.text = (marked(label, marks) if marks else label) + sign[-1] + block.text

    def _set(self, found: list[Block], plain: bool) -> None:
        rng, text, small, size = self.rng, self.text, self.small, self.size
        caption = replace(
            small,
            size=size * rng.choice((0.8, 0.9, 0.9, 1)),
            align=rng.choice(("left", "justified", "centre")),
            italic=rng.random() < 0.1,
            bold=rng.random() < 0.1,
            above=6,
        )
        end_text = rng.choice((text, text, replace(small, align=text.align)))
        end_heading = rng.choice(
            (
                self.headings[0],
                self.headings[0],
                self.headings[1],
                replace(end_text, bold=True, indent=0, above=size, runs_in=rng.random() < 0.6),
            )
        )
        below, stop, flush = (
            rng.choice((0, 0.2, 0.5, 0.9)) * size,
            rng.choice((".", ".", ":", "")),
            rng.random() < 0.6,
        )
        square = "■ " * (self.capitals and rng.random() < 0.06)
        styles = {
            **{"": text, "end": end_text, "unindented": replace(text, indent=0, above=size / 2)},
            "item": replace(text, left=size * 2, indent=-size, above=rng.choice((0, 3))),
            "quotation": replace(
                text,
                left=size * 2,
                indent=0,
                above=size / 2,
                size=size * rng.choice((0.9, 1)),
                italic=rng.random() < 0.4,
            ),
            lines.CAPTION: caption,
            lines.BOX: replace(small, left=size, above=size / 2),
            lines.TABLE: replace(small, size=size * rng.choice((0.75, 0.85, 0.9, 1)), above=5),
            "listing": Style("mono", size * rng.choice((0.8, 0.9, 1)), left=size, above=size / 2),
            lines.FIGURE: Style(rng.choice((*SANS, text.font)), rng.uniform(5, 10)),
            lines.FORMULA: replace(
                text,
                align=rng.choice(("centre", "centre", "left")),
                indent=0,
                left=size,
                above=size * 0.7,
                leading=0.9,
            ),
            lines.FOOTNOTE: replace(
                small,
                size=size * rng.choice((0.75, 0.8, 0.9)),
                indent=rng.choice((0, size)),
                above=1,
                leading=1.15,
            ),
            REFERENCE: replace(
                small, left=size * 1.5, indent=-size * 1.5, above=rng.choice((0, 2, 4))
            ),
        }
        note, equations = (
            rng.choice((marked("{}", RAISED), marked("{}", RAISED) + " ", "{}. ", "{} ")),
            0,
        )
        for last, block in zip([Block("", ""), *found], found, strict=False):
            if block.zone == lines.HEADING:
                is_end = block.role in (
                    blocks.ACKNOWLEDGEMENT,
                    blocks.FUNDING,
                    blocks.AVAILABILITY,
                    blocks.STATEMENT,
                )
                block.style = (
                    end_heading
                    if is_end
                    else self.headings[int(block.role) - 1 if block.role.isdecimal() else 0]
                )
                if block.style is self.headings[0] and self.capitals:
                    block.text = square + block.text.upper()
                block.text += stop * block.style.runs_in
                block.area = "flow"
            elif block.style is None:
                by_role = block.zone == lines.PARAGRAPH or block.role == "listing"
                block.style = styles[block.role if by_role else block.zone]
            if block.zone == lines.FOOTNOTE:
                block.text = note.format(block.role) + block.text
            elif block.zone == lines.FORMULA and rng.random() < 0.7:
                equations += 1
                rows = block.text.split("\n")
                rows[len(rows) // 2] += f"\t({equations})"
                block.text = "\n".join(rows)
            elif block.zone == lines.PARAGRAPH and last.zone == lines.HEADING:
                block.style = replace(
                    block.style, above=below, indent=block.style.indent * (not flush)
                )
