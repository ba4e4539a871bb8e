"""The finder's training documents, each line with its label."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

import farfield as ff
from farfield.layout.lines import tidy
from farfield.tasks.references.finding.headings import heading_kind
from farfield.tasks.references.finding.numbering import marker_of
from farfield.tasks.references.finding.segments import line_segments

from .corpora import Corpora, Lines
from .marks import CONTINUED, Truth
from .plans import Paragraph, Planner
from .printing import printed
from .typing_up import in_word, typed

# How common each kind of document is. Pasted lists are short, so it takes many to count.
_MIX = {
    **{"pdf paper": 300, "pdf pasted": 40, "pdf vita": 8},
    **{"text paper": 80, "text pasted": 1400, "text vita": 4},
    **{"docx paper": 30, "docx pasted": 25, "docx vita": 3},
    **{"article": 70, "cut list": 35},
}
_PLANS = {"paper": Planner.paper, "pasted": Planner.pasted, "vita": Planner.vita}
_SECTION = re.compile(r"(?:\d\.?(?:\d\.?)? |[A-Z]\.? )?[A-Z][A-Za-z' ]{5,40}")
_WORD = re.compile(r"(?<![(\w])[A-Za-z]{2,}")
_VOWELS = str.maketrans("aeiouAEIOU", "ouaeiOUAEI")
_ZONES = {"headnote": "aside", "page": "aside", "toc": "index"}
_CUT = {"ref-start": "reference", "ref-continue": "reference-continued", "other": "aside"}


def documents(corpora: Corpora, count: int, seed: int = 0) -> Iterator[ff.Document]:
    for number in range(count):
        rng = random.Random(f"{seed} {number}")
        for fake in corpora.fakers.values():
            fake.seed_instance(rng.random())
        kind = rng.choices(list(_MIX), list(_MIX.values()))[0]
        yield replace(_document(kind, corpora, rng), id=f"{kind} {number}")


def _document(kind: str, corpora: Corpora, rng: random.Random) -> ff.Document:
    if kind == "article":
        return _from_text(_whole_lines(_article(corpora, rng)))
    if kind == "cut list":
        lines = _cut_list(corpora, rng)
        return _from_text(_whole_lines([("list-heading", "References")] * rng.randrange(2) + lines))
    planner = Planner(corpora, rng)
    medium, content = kind.split()
    plan = _PLANS[content](planner)
    if rng.random() < 0.08:
        plan = [_in_unknown_language(paragraph) for paragraph in plan]
    if medium == "text":
        return _from_text(typed(planner, plan))
    body, truths = printed(planner, plan) if medium == "pdf" else in_word(rng, plan)
    return _labelled(replace(body, origin=None), truths)


def _in_unknown_language(paragraph: Paragraph) -> Paragraph:
    """With its vowels exchanged, a text keeps its form and has none of the listed words."""
    notes = tuple(map(_in_unknown_language, paragraph.notes))
    text = _WORD.sub(lambda word: word[0].translate(_VOWELS), paragraph.text)
    return replace(paragraph, text=text, notes=notes)


def _whole_lines(lines: Lines) -> list[tuple[str, Truth]]:
    return [(text, [(0, label)]) for label, text in lines]


def _cut_list(corpora: Corpora, rng: random.Random) -> Lines:
    """Up to a hundred lines of a list that people have cut."""
    lines = [(_CUT[label], text) for label, text in rng.choice(corpora.cut_lists)]
    for at, ((_, before), (label, text)) in enumerate(pairwise(lines), 1):
        if label == "reference" and before.endswith(";") and not marker_of(text.strip()).form:
            lines[at] = "reference-part", text
    starts = [at for at, (label, _) in enumerate(lines) if label == "reference"]
    first = rng.choice([at for at in starts if at < max(1, len(lines) - 100)] or starts)
    return lines[first : next((at for at in starts if at > first + 100), None)]


def _article(corpora: Corpora, rng: random.Random) -> Lines:
    """The end of a real article. Its own list stays only where its numbers say how to cut it."""
    article = rng.choice(corpora.articles)
    listed = [at for at, (zone, _) in enumerate(article) if zone == "references"] or [len(article)]
    before = article[max(0, listed[0] - rng.randint(20, 150)) : listed[0]]
    after = article[listed[-1] + 1 :][: rng.randint(20, 120)]
    own = _numbered(article[listed[0] : listed[-1] + 1])
    if not own and rng.random() < 0.6:
        own = [("list-heading", "References"), *_cut_list(corpora, rng)]
    return [*_zoned(article[: rng.choice([0, 60])]), *_zoned(before), *own, *_zoned(after)]


def _zoned(lines: Lines) -> Lines:
    """The corpus marks no headings, and gives notes and running feet one label."""
    found = []
    for zone, group in groupby(lines, key=lambda line: line[0]):
        label = _ZONES.get(zone, "body")
        for _, text in group:
            if zone in ("footnote", "endnote", "references"):
                found.append(("?", text))
            elif label == "body" and len(text) < 45 and _SECTION.fullmatch(text):
                found.append(("heading" if heading_kind(text) == "after" else "?", text))
            else:
                found.append((label, text))
    return found


def _numbered(lines: Lines) -> Lines:
    """The list's lines with their labels, if its numbers count from 1 without a fault."""
    found: Lines = []
    starts, form = [], ""
    for zone, text in lines:
        marker = marker_of(text.strip())
        if zone != "references":
            found += _zoned([(zone, text)])
        elif marker.number == len(starts) + 1 and form in ("", marker.form):
            form = marker.form
            starts.append(len(found))
            found.append(("reference", text))
        else:
            found.append(("reference-continued" if starts else "list-heading", text))
    sound = all(end - first < 15 for first, end in pairwise([*starts, len(found)]))
    if len(starts) < 5 or starts[0] > 1 or not sound:
        return []
    return found[: starts[min(25, len(starts) - 1)]] + found[starts[-1] :]


def _from_text(lines: list[tuple[str, Truth]]) -> ff.Document:
    texts = [" " * (len(text) - len(text.lstrip(" "))) + tidy(text) for text, _ in lines]
    return _labelled(ff.Document("\n".join(texts)), [truth for _, truth in lines])


def _labelled(document: ff.Document, truths: list[Truth]) -> ff.Document:
    """A span for each segment: the label that opens there, or the continuation of the last."""
    text, spans = document.text, []
    tokens = line_segments(text)
    row = base = 0
    for start, end in zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True):
        while (found := text.find("\n", base, start)) >= 0:
            row, base = row + 1, found + 1
        visible = len("".join(text[base:start].split()))
        at, label = max((place for place in truths[row] if place[0] <= visible), default=(0, "?"))
        spans.append(ff.Span(start, end, label if at == visible else CONTINUED.get(label, label)))
    return replace(document, spans=tuple(spans))
