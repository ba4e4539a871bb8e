"""Label a typeset résumé by finding the pieces of its source among the cells that were read back.

Only letters and digits are compared, so hyphenation, bullets and capitals make no difference.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from farfield import Document, Span
from farfield.tasks.resume import wrapping
from farfield.tasks.resume.cells import Cell
from farfield.tasks.resume.layout import cells_in

_FIELDS = {
    "title", "employer", "dates", "location", "degree", "area", "school", "name", "address",
}  # fmt: skip
# A wrapped piece goes on in one of the next few cells.
_REACH = 7
_Place = list[tuple[int, int, int]]  # cells, each with a range of its letters


class MisalignedError(Exception):
    """The source cannot be found in what was read, or its entries came out interleaved."""


@dataclass(frozen=True)
class Piece:
    """Text of the source that stays together. `runs` are its (text, field) in each spelling."""

    spellings: tuple[tuple[tuple[str, str], ...], ...]
    section: str
    part: int
    entry: int | None
    kind: str = "text"
    required: bool = True


def letters(text: str) -> str:
    return "".join(c.lower()[0] for c in text if c.isalnum())


class _Aligner:
    def __init__(self, cells: list[Cell]) -> None:
        self.texts = [letters(cell.text) for cell in cells]
        self.owners: list[list[tuple | None]] = [[None] * len(text) for text in self.texts]
        self.starts, self.ends = defaultdict(list), set()
        for number, cell in enumerate(cells):
            at = 0
            for word in re.findall(r"[^\W_]+", cell.text):
                self.starts[letters(word)[0]].append((number, at))
                at += len(word)
                self.ends.add((number, at))

    def places(self, wanted: str) -> list[_Place]:
        found = (self._follow(wanted, cell, at) for cell, at in self.starts[wanted[0]])
        return [place for place in found if place]

    def _follow(self, wanted: str, cell: int, at: int) -> _Place | None:
        rest = self.texts[cell][at : at + len(wanted)]
        if not wanted.startswith(rest) or any(self.owners[cell][at : at + len(rest)]):
            return None
        here = [(cell, at, at + len(rest))]
        if len(rest) == len(wanted):
            return here if (cell, at + len(rest)) in self.ends else None
        later = range(cell + 1, min(cell + _REACH, len(self.texts)))
        found = (self._follow(wanted[len(rest) :], k, 0) for k in later)
        return next((here + place for place in found if place), None)

    def claim(self, place: _Place, piece: Piece, runs) -> None:
        owners = ((piece, run, n) for n, run in enumerate(runs) for _ in letters(run[0]))
        for cell, start, end in place:
            self.owners[cell][start:end] = [next(owners) for _ in range(start, end)]


def _placed(aligner: _Aligner, pieces: list[Piece]) -> dict[int, _Place]:
    """Place the unambiguous pieces, longest first, and then each other one near its neighbours."""
    texts = [[letters("".join(text for text, _ in runs)) for runs in p.spellings] for p in pieces]
    counts, placed = Counter(own[0] for own in texts), {}

    def options(number: int) -> tuple[tuple, list[_Place]]:
        for runs, text in zip(pieces[number].spellings, texts[number], strict=True):
            found = aligner.places(text) if text else []
            if pieces[number].kind == "heading":
                found = [place for place in found if not place[0][1]]
            if found:
                return runs, found
        return (), []

    for number in sorted(range(len(pieces)), key=lambda n: -len(texts[n][0])):
        runs, found = options(number)
        if len(found) == counts[texts[number][0]] == 1:
            aligner.claim(placed.setdefault(number, found[0]), pieces[number], runs)
    for number, piece in enumerate(pieces):
        runs, found = options(number) if number not in placed else ((), [])
        if found:
            near = min(
                placed,
                key=lambda n: (pieces[n].entry != piece.entry, pieces[n].part != piece.part,
                               abs(n - number + 0.25)),
                default=None,
            )  # fmt: skip
            target = 0 if near is None else placed[near][-1][0] + 0.6
            target = placed[near][0][0] - 0.6 if near is not None and near > number else target
            best = min(found, key=lambda place: abs(place[0][0] - target) + 3 * len(place))
            aligner.claim(placed.setdefault(number, best), piece, runs)
        elif number not in placed and piece.required and texts[number][0]:
            raise MisalignedError(f"no {piece.spellings[0]}")
    return placed


def labelled(lines: Document, pieces: list[Piece], join: bool) -> tuple[Document, Document]:
    """Return the cells labelled as wrapped or not, and the résumé with its sections and fields."""
    cells = list(cells_in(lines).cells)
    aligner = _Aligner(cells)
    labels, above = [wrapping.TEXT] * len(cells), wrapping.cells_above(cells)
    for number, place in _placed(aligner, pieces).items():
        if (
            pieces[number].kind in ("item", "subitem")
            and not cells[place[0][0]].beside * place[0][1]
        ):
            labels[place[0][0]] = wrapping.ITEM
        for (upper, _, _), (cell, _, _) in pairwise(place):
            labels[cell] = wrapping.WRAPPED if above[cell] == upper else labels[cell]
    spans = [Span(cell.start, cell.end, label) for cell, label in zip(cells, labels, strict=True)]
    runs = wrapping.runs(cells, labels) if join else [[at] for at in range(len(cells))]
    owners = [[owner for at in run for owner in aligner.owners[at]] for run in runs]
    whole = wrapping.joined_runs(lines, labels) if join else lines
    found = _spans(whole, owners)
    return replace(lines, spans=tuple(spans)), replace(whole, spans=tuple(found))


def _spans(document: Document, owners: list[list]) -> list[Span]:
    layout, text, rows, marks = cells_in(document), document.text, [], []
    piece = Piece((), "contact", 0, None)
    beside = [*[own * cell.beside for own, cell in zip(owners, layout.cells, strict=True)][1:], []]
    for start, cell, own, after in zip(layout.starts, layout.cells, owners, beside, strict=True):
        # A template's own words go with what they are the caption of, or else with the line above.
        piece = next((owner[0] for owner in reversed(after + own) if owner), piece)
        # A headline may share the name's cell.
        piece = next((owner[0] for owner in own if owner and owner[1][1] == "name"), piece)
        rows.append((start, start + len(cell.text), piece))
        places = [start + at for at, c in enumerate(cell.text) if c.isalnum()]
        marks += zip(places, own[len(own) - len(places) :], strict=True)
    spans, seen, last_entry = [], set(), None
    for key, group in groupby(rows, lambda row: (row[2].section, row[2].part)):
        part = list(group)
        if key in seen and key[0] not in ("contact", "headline"):
            raise MisalignedError(f"{key[0]} is interrupted")
        seen.add(key)
        spans.append(Span(part[0][0], part[-1][1], key[0]))
        for inner, run in groupby(part, lambda row: (row[2].entry, row[2].kind == "heading")):
            some = list(run)
            if (key, inner) in seen and inner[0] is not None and key[0] != "contact":
                raise MisalignedError(f"an entry of {key[0]} is interrupted")
            seen.add((key, inner))
            if inner != (None, False):
                label = "heading" if inner[1] else "entry"
                spans.append(Span(some[0][0], some[-1][1], f"{key[0]}/{label}"))
    for _, group in groupby(marks, lambda mark: mark[1] and (id(mark[1][0]), mark[1][2])):
        (first, owner), *rest = group
        field = owner and {"home": "location"}.get(owner[1][1], owner[1][1])
        if field in _FIELDS and owner[0].entry is not None:
            last, source = (rest[-1][0] if rest else first) + 1, owner[1][0]
            lead, trail = re.match(r"\W*", source)[0], re.search(r"\W*$", source)[0]
            first -= len(lead) * text.endswith(lead, 0, first)
            last += len(trail) * text.startswith(trail, last)
            label, entry = f"{owner[0].section}/entry/{field}", (owner[0].part, owner[0].entry)
            if (spans[-1].label, entry) == (label, last_entry) and not text[
                spans[-1].end : first
            ].strip():
                first = spans.pop().start
            spans.append(Span(first, last, label))
            last_entry = entry
    # Where a template's columns were read across, one piece may lie in two sections.
    entries = [span for span in spans if span.label.endswith("/entry")]
    for span in spans:
        if "/entry/" in span.label and not any(
            x.start <= span.start and span.end <= x.end and span.label.startswith(x.label)
            for x in entries
        ):
            raise MisalignedError(f"{span.label} is outside its entry")
    return sorted(spans, key=lambda span: (span.start, -span.end, span.label))
