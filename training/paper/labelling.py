"""Give a document the right spans and links of every stage, from the article that it prints."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

import numpy as np

from farfield.core.document import Document, Span
from farfield.core.spans import Link
from farfield.pipeline.analysis import Analysis, Known
from farfield.pipeline.parts import Part, lifted
from farfield.pipeline.stage import Stage
from farfield.tasks.paper import blocks, citing, cues, header, lines, markers, people
from farfield.tasks.paper.columns import columns_of
from farfield.tasks.references.items.dates import parse_date
from farfield.tasks.references.lists import ENTRIES, LIST

from .aligning import Source, counted, letters, matched, zones_of
from .articles import CITATION, UNKNOWN, Article, bare

_DATE = re.compile(
    r"\d\d?(?:st|nd|rd|th|\.)?[ -](?:de )?[^\W\d]{3,10}\.?,?[ -](?:de )?\d{4}"
    r"|[^\W\d]{3,10}\.? \d\d?, ?\d{4}"
    r"|\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4}|[A-Z][a-z]{2,8} \d{4}|\d{4} [A-Z][a-z]+ \d\d?\b"
)
_SIGNS = re.compile(r"\*+|∗+|[†‡§¶#‖∥⊥✉⋆★☯◊∇○+]")
_MAY_CITE = ("reference", "idno", "date", "submission", "title", "meeting", "copyright")
_AUTHORS, _AFFILIATION, _KEYWORDS = range(3)
_PUBLISHED, _RECEIVED = cues.cue_numbers("published", "received")


def golds_of(analysis: Analysis, article: Article, stages: dict[str, Stage]) -> dict[str, Known]:
    """Return what is right for each stage, given the analysis that `references` leaves."""
    [zones] = analysis.of(lines.LINES)
    spans, owners = zones_of(zones, article)
    golds = {"zones": Known(tuple(lifted(zones, spans, lines.LINES.prefix)))}
    analysis = stages["zones"].given(analysis, golds["zones"])
    owners = [own for span, own in zip(spans, owners, strict=True) if span.label != UNKNOWN]
    roles, breaks, last = {}, {}, {}
    for at, (number, block) in enumerate(owners):
        roles[at] = block.role
        breaks[at] = blocks.RESUMES if last.get(block.zone) == number else blocks.OPENS
        last[block.zone] = number
    golds["outline"] = _classes(analysis, blocks.HEADINGS, "outline", roles)
    golds["break"] = _classes(analysis, blocks.BREAKS, "break", breaks)
    golds["header"] = golds[people.OWNER] = Known()
    for own in analysis.of(header.HEADER):
        golds["header"], golds[people.OWNER] = _Header(own, article).golds()
    for name in "outline", "break":
        analysis = stages[name].given(analysis, golds[name])
    return golds | {citing.MARKER: _citations(analysis, article)}


def _classes(analysis: Analysis, part: Part, name: str, classes: dict[int, str]) -> Known:
    found = []
    for rows in analysis.of(part):
        each = zip(part.rows(rows), rows.meta[blocks.BLOCKS], strict=True)
        found += lifted(rows, [Span(*row, f"{name}>{classes[number]}") for row, number in each])
    return Known(tuple(found))


class _Header:
    """Finds an article's facts among the header's tokens."""

    def __init__(self, document: Document, article: Article) -> None:
        self.document, self.article, self.columns = document, article, columns_of(document)
        self.starts, self.ends = document.tokens.starts.tolist(), document.tokens.ends.tolist()
        self.words = document.tokens.words(document.text)
        self.raised, self.zone = self.columns["raised"].tolist(), self.columns["zone"].tolist()
        own = [
            "" if up else letters(word) for word, up in zip(self.words, self.raised, strict=True)
        ]
        self.letters, self.offsets = "".join(own), np.cumsum([0, *map(len, own)]).tolist()
        self.labels: list[Span | None] = [None] * len(self.words)

    def put(self, first: int, end: int, label: str) -> Span | None:
        if first >= end or any(self.labels[first:end]):
            return None
        span = Span(self.starts[first], self.ends[end - 1], label)
        self.labels[first:end] = [span] * (end - first)
        return span

    def find(self, value: str, zones: tuple[int, ...] | None = None) -> Iterator[tuple[int, int]]:
        """Yield the free tokens that spell a value."""
        wanted = letters(value)
        for found in re.finditer(f"(?={re.escape(wanted)})", self.letters) if wanted else ():
            first = bisect_left(self.offsets, found.start() + 1) - 1
            end = bisect_left(self.offsets, found.start() + len(wanted))
            whole = (self.offsets[first], self.offsets[end]) == (
                found.start(),
                found.start() + len(wanted),
            )
            if (
                whole
                and (zones is None or self.zone[first] in zones)
                and not any(self.labels[first:end])
            ):
                yield first, end

    def golds(self) -> tuple[Known, Known]:
        heads = self._people()
        places = self._affiliations()
        self._marks()
        pairs = [
            (span, self._owners(number, span, places, heads))
            for number, span in places
            if self.article.linked
        ]
        pairs += self._addresses(heads)
        self._others()
        if len(heads) < len(self.article.people) or not self.article.people:
            for at, zone in enumerate(self.zone):
                if zone == _AUTHORS and self.words[at][0].isalpha():
                    self.put(at, at + 1, UNKNOWN)
        spans = lifted(
            self.document, dict.fromkeys(filter(None, self.labels)), header.HEADER.prefix
        )
        sources, links = [], []
        for span, owners in pairs:
            [source] = lifted(self.document, [span], f"{people.OWNER}>")
            sources.append(source)
            targets = lifted(self.document, owners, header.HEADER.prefix)
            links += [Link(source, target, people.OWNER) for target in targets]
        return Known(tuple(spans)), Known(tuple(sources), tuple(links))

    @staticmethod
    def _owners(number: int, span: Span, places: list[tuple[int, Span]], heads: list) -> list[Span]:
        """Where an affiliation is printed under several names, each has the next copy."""
        copies = sorted(x.start for own, x in places if own == number)
        return [
            head
            for person, head in heads
            if number in person.affiliations
            and copies[min(bisect_left(copies, head.start), len(copies) - 1)] == span.start
        ]

    def _people(self) -> list:
        heads = []
        for person in self.article.people:
            given, family = letters(person.given), letters(person.family)
            orders = [
                (given, family, header.GIVEN, header.FAMILY),
                (family, given, header.FAMILY, header.GIVEN),
            ]
            for one, two, *names in orders:
                if place := next(self.find(one + two, (_AUTHORS,)), None):
                    first, end = place
                    middle = bisect_left(self.offsets, self.offsets[first] + len(one))
                    second = bisect_left(self.offsets, self.offsets[first] + len(one) + 1) - 1
                    spans = (
                        self.put(first, self._dotted(middle, names[0]), names[0]),
                        self.put(second, self._dotted(end, names[1]), names[1]),
                    )
                    heads += [
                        (person, head) for head in spans if head and head.label == header.FAMILY
                    ]
                    break
        for at, word in enumerate(self.words):
            if word in ("Jr", "Sr", "III", "II") and self.zone[at] == _AUTHORS:
                self.put(at, at + 1, header.SUFFIX)
        for group in self.article.groups:
            for place in list(self.find(group, (_AUTHORS,)))[:1]:
                self.put(*place, header.GROUP)
        return heads

    def _dotted(self, end: int, label: str) -> int:
        is_initial = label == header.GIVEN and len(self.words[end - 1]) < 3
        return end + (is_initial and self.words[end : end + 1] == ["."])

    def _affiliations(self) -> list[tuple[int, Span]]:
        """One that is not worded as printed is found by its parts that are."""
        found, texts = [], list(map(letters, self.article.affiliations))
        for number in sorted(range(len(texts)), key=lambda at: -len(texts[at])):
            for first, end in self.find(texts[number], (_AUTHORS, _AFFILIATION)):
                digits = re.search(r"\d[\d\W]*$", self.article.affiliations[number])
                while (
                    digits
                    and end < len(self.words)
                    and self.words[end] in digits[0]
                    and not self.raised[end]
                ):
                    end += 1
                end += (
                    self.words[end : end + 1] == [")"]
                    and self.article.affiliations[number][-1] == ")"
                )
                numbered = re.match(r"\d+", self.article.affiliations[number])
                first -= bool(numbered and self.words[first - 1] == numbered[0])
                found += [
                    (number, span) for span in [self.put(first, end, header.AFFILIATION)] if span
                ]
                self._label(first)
        missed = [text for number, text in enumerate(texts) if number not in {x for x, _ in found}]
        for at, zone in enumerate(self.zone) if missed else ():
            if zone == _AFFILIATION:
                self.put(at, at + 1, UNKNOWN)
        return found

    def _label(self, first: int) -> None:
        at = first - 1 - (self.words[first - 1] in ".):]" and first > 1)
        while (
            at >= 0
            and self.zone[at] == _AFFILIATION
            and self.columns["gap"][at + 1] != header.NEW_BLOCK
        ):
            word = self.words[at]
            short = len(word) < 3 and (word.isdigit() or (len(word) == 1 and word.islower()))
            if not ((self.raised[at] and word not in ",()") or _SIGNS.fullmatch(word) or short):
                return
            self.put(at, at + 1, header.LABEL)
            at -= (
                2
                if at > 1 and self.words[at - 1] == "," and self.raised[at - 1]
                else len(self.words)
            )

    def _marks(self) -> None:
        for at, word in enumerate(self.words):
            short = (word.isdigit() and len(word) < 3) or (len(word) == 1 and word in "abcdfgh")
            if self.zone[at] == _AUTHORS and (
                short or _SIGNS.fullmatch(word) or (self.raised[at] and word.isalnum())
            ):
                is_range = "".join(self.words[at + 1 : at + 2]) in ("-", "–") and word.isdigit()
                self.put(at, min(at + 1 + 2 * is_range, len(self.words)), header.MARK)

    def _addresses(self, heads: list) -> list:
        pairs = []
        for at, kind in enumerate(self.columns["kind"].tolist()):
            label = {0: header.EMAIL, 3: header.ORCID}.get(kind)
            if label and (span := self.put(at, at + 1, label)):
                owners = [
                    head for person, head in heads if self.words[at] in (person.email, person.orcid)
                ]
                if owners or self.words[at].startswith(("info@", "office@")):
                    pairs.append((span, owners))
        return pairs

    def _others(self) -> None:
        article, text = self.article, self.document.text
        for keyword in article.keywords:
            for first, end in list(self.find(keyword, (_KEYWORDS,)))[:1]:
                while (
                    end < len(self.words)
                    and self.words[end] in keyword[-6:]
                    and not self.words[end].isalpha()
                    and self.words[end] not in ",;"
                ):
                    end += 1
                self.put(
                    first - (keyword[0].isdigit() and self.words[first - 1].isdigit()),
                    end,
                    header.KEYWORD,
                )
        for journal in sorted(article.journals, key=len, reverse=True):
            for first, end in self.find(journal):
                if self.zone[first] > _KEYWORDS and self.words[first][0].isupper():
                    self.put(first, end, header.JOURNAL)
        for at, word in enumerate(self.words):
            if article.doi and word.lower().replace(" ", "") == article.doi.lower():
                self.put(at, at + 1, header.DOI)
            elif self.zone[at] == _KEYWORDS and not article.keywords:
                self.put(at, at + 1, UNKNOWN)
        for date in _DATE.finditer(text):
            first, end = (
                bisect_left(self.starts, date.start()),
                bisect_left(self.starts, date.end()),
            )
            parts = tuple((parse_date(date[0]) or {"date-parts": [[]]})["date-parts"][0])
            said = self.columns["said"][min(first, len(self.words) - 1)]
            if (
                len(parts) > 1
                and said != _RECEIVED
                and (parts == article.date[: len(parts)] or said == _PUBLISHED)
            ):
                self.put(first, end, header.DATE)
        for block in article.blocks if not article.journals else ():
            # Where the journal, the DOI and the date stand in a real header is not known.
            if block.zone == lines.FRONT and block.role in _MAY_CITE:
                for first, end in self.find(bare(block.text)):
                    for at in range(max(first - 4, 0), min(end + 8, len(self.words))):
                        if first <= at < end or not self.words[at].isalpha():
                            self.put(at, at + 1, UNKNOWN)
        for at, kind in enumerate(self.columns["kind"].tolist()):
            if kind == 1 and not article.doi:
                self.put(at, at + 1, UNKNOWN)


def _citations(analysis: Analysis, article: Article) -> Known:
    """A candidate is a citation if the source has one there with its number or its year."""
    own, source = citing.Citing(analysis), Source(article)
    true = []
    for block, start in zip(source.blocks, source.starts.tolist(), strict=False):
        for found in CITATION.finditer(block.text):
            low = start + len(letters(bare(block.text[: found.start()])))
            text = bare(found[2])
            true.append((low, low + len(letters(text)), text, list(map(int, found[1].split()))))
    places, before = matched(letters(own.prose.text), source.letters), counted(own.prose.text)
    entries = _paired(
        article.references, [x.text for each in analysis.of(LIST) for x in each.meta[ENTRIES]]
    )
    spans, links = [], []
    for offer in own.offers():
        candidate, at = offer.candidate, int(before[offer.candidate.start])
        near = [
            int(places[n]) + at - n for n in (at - 1, at) if 0 <= n < len(places) and places[n] >= 0
        ]
        printed = own.prose.text[candidate.start : candidate.end]
        there = [x for x in true if any(x[0] - 3 <= place <= x[1] + 3 for place in near)]
        if candidate.form == markers.YEAR:
            key = "".join(candidate.keys) or printed
            there = [
                x for x in there if key in x[2] or x[2].endswith(f",{printed}") or x[2] == printed
            ]
            meant = [entries.get(n, -1) for x in there[:1] for n in x[3]]
            target = next((x for x in meant if x in offer.options), None)
        else:
            there = [x for x in there if candidate.keys[0] in re.findall(r"\d+|[\w+]+", x[2])]
            target = next(iter(offer.options))
        agrees = any(fits for _, fits in offer.fits.values())
        # JATS may lack the link of a citation.
        if (
            not near
            or (there and target is None)
            or (not there and candidate.form == markers.YEAR and agrees)
        ):
            continue
        label = citing.NONE if not there else citing.UNLISTED if target < 0 else citing.EXACT
        [span] = lifted(own.prose, [Span(candidate.start, candidate.end, label)])
        spans.append(span)
        if label == citing.EXACT:
            links += [Link(span, own.rows[at], citing.MARKER) for at in (target, *offer.further)]
    return Known(tuple(spans), tuple(links))


def _paired(references: list[str], entries: list[str]) -> dict[int, int]:
    """Each reference's entry, if one shares most of its words."""
    bags = [Counter(re.findall(r"\w+", cues.plain(text))) for text in entries]
    found = {}
    for number, text in enumerate(references):
        own = Counter(re.findall(r"\w+", cues.plain(text)))
        shares = [(own & bag).total() / max(min(own.total(), bag.total()), 8) for bag in bags]
        if shares and max(shares) > 0.55:
            found[number] = shares.index(max(shares))
    return found
