"""The style that a list keeps, and the entries that break it.

As the parser's style stage does, it counts what stands between two fields. Each entry says how it
does each thing, such as setting off its year. What nearly all do alike is a rule of this list.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from farfield.core.document import Span
from farfield.pipeline.exports import Finding
from farfield.tasks.paper.checking.manuscript import Entry, Manuscript

_FIELDS = {
    "author": "the authors",
    "date": "the year",
    "title": "the title",
    "journal": "the journal",
    "volume": "the volume",
    "issue": "the issue",
    "pages": "the pages",
}
_SIGNS = str.maketrans(dict.fromkeys("“”„«»‘’'", '"') | {" ": ""})
# A month, a supplement or an article's number has signs of its own.
_NUMBERS, _NUMBER = ("date", "volume", "issue", "pages"), re.compile(r"\d+[a-z]?(?:[-–]\d+)?")
_TITLES_OWN = re.compile(r"[?!+–−-]|\.,|$")
_JOINING = re.compile(r"\b(?:and|und|et|y|e)\b|&")
# A rule needs this many entries that keep it, and this many of them for each that does not.
_FEWEST_KEEPERS, _KEEPERS_EACH = 4, 12
# One breach alone is a finding only if the rule has this many keepers and the parse is sure.
_MANY_KEEPERS, _SURE = 8, 0.9
_MOST_RULES = 3


class Habit(NamedTuple):
    """How an entry does one thing. It is compared with the entries of its `kind`, or with all."""

    kind: str
    subject: str
    way: str


def breaches(paper: Manuscript) -> Iterator[Finding]:
    habits = {entry: list(_habits(paper, entry)) for entry in paper.entries if entry.is_whole}
    ways = defaultdict[tuple[str, str], Counter[str]](Counter)
    for own in habits.values():
        for kind, subject, way in own:
            ways[kind, subject][way] += 1
    for entry, own in habits.items():
        broken = []
        for kind, subject, way in own:
            counts = ways[kind, subject]
            [(usual, keepers)], total = counts.most_common(1), counts.total()
            is_rule = keepers >= _FEWEST_KEEPERS and total - keepers <= max(
                1, keepers / _KEEPERS_EACH
            )
            if is_rule and way != usual:
                rule = f"In {keepers} of {total} entries {subject} {usual}, but here {way}."
                broken.append((keepers, rule))
        is_sure = entry.item["custom"]["confidence"] >= _SURE
        if len(broken) > 2 - is_sure or (is_sure and broken and broken[0][0] >= _MANY_KEEPERS):
            yield Finding("style", " ".join(rule for _, rule in broken[:_MOST_RULES]), entry.span)


def _habits(paper: Manuscript, entry: Entry) -> Iterator[Habit]:
    fields = [x for x in entry.fields if "/" not in x.label and ">" not in x.label]
    labels, text = [field.label for field in fields], paper.list.text
    if not entry.is_personal or labels[:1] != ["author"]:
        return
    yield from _of_names(entry, text)
    if entry.item["type"] != "article-journal" or "journal" not in labels:
        return
    kind = entry.item["type"]
    if labels.count("date") == 1 and "title" in labels:
        side = "before" if labels.index("date") < labels.index("title") else "after"
        yield Habit(kind, "the year comes", f"{side} the title")
    for one, other in pairwise(fields):
        is_compared = one.label != other.label and {one.label, other.label} <= _FIELDS.keys()
        if is_compared and (gap := _gap(one, other, text)) is not None:
            subject = f"{_FIELDS[one.label]} and {_FIELDS[other.label]} are parted"
            # An article's number is set off otherwise than a range of pages.
            own = "numbered" if other.label == "pages" and other.text.isdecimal() else kind
            yield Habit(own, subject, f"by “{gap}”" if gap else "by a space")
    if layout := paper.list.layout:
        journal = fields[labels.index("journal")]
        italic = layout.words_in(journal.start, journal.end)["italic"]
        if italic.all() or not italic.any():
            yield Habit(kind, "the journal is", "in italics" if italic.any() else "upright")


def _gap(one: Span, other: Span, text: str) -> str | None:
    """What parts two fields, unless the first one's own ending has a say in that."""
    gap = text[one.end : other.start].translate(_SIGNS)
    if one.label == "title" and (not one.text[-1].isalnum() or _TITLES_OWN.match(gap)):
        return None
    if "title" in (one.label, other.label) and ("[" in gap or "]" in gap):
        return None  # Square brackets say that a title is translated.
    if any(x.label in _NUMBERS and not _NUMBER.fullmatch(x.text) for x in (one, other)):
        return None
    if one.label in ("author", "journal"):
        gap = gap.removeprefix(".")
    if other.label == "title":
        gap = gap.rstrip('"')  # The title's own first word may be in quotation marks.
    has_words = any(map(str.isalnum, re.sub(r"(?i)vol|no|pp?", "", gap)))
    return None if has_words else gap.replace("pp", "p")


def _of_names(entry: Entry, text: str) -> Iterator[Habit]:
    parts = [x for x in entry.fields if x.label in ("author/family", "author/given")]
    if len(parts) < 2 or parts[0].label == parts[1].label:
        return
    one, other = parts[:2]
    if other.label == "author/family" and other.text.isupper() and not one.text.isupper():
        return  # In "Guillaume JHA" the capitals may well be initials.
    if one.label == "author/given":
        yield Habit("", "the first author's surname comes", "last")
    else:
        yield Habit("", "the first author's surname comes", "first")
        if not any(map(str.isalpha, gap := text[one.end : other.start])):  # such as "Jr."
            way = "by a comma" if "," in gap else "by a space"
            yield Habit("", "the first author's surname is followed", way)
    given = [x for x in parts if x.label == "author/given"]
    if all(
        re.fullmatch(r"[^\W\d_a-z]{1,4}|[\W]|(?:[^\W\d_a-z]\W{0,2}){1,4}", x.text) for x in given
    ):
        yield Habit("", "given names are", "initials")
    elif all(re.match(r"[^\W\d_][a-z]{2}", x.text) for x in given):
        yield Habit("", "given names are", "written out")
    if (
        len(parts) >= 4
        and len(parts) % 2 == 0
        and len(parts) == sum(x.label.startswith("author/") for x in entry.fields)
    ):
        between = text[parts[-3].end : parts[-2].start]
        if len(between) < 8 and len(parts) <= 12:
            word = _JOINING.search(between)
            yield Habit("", "the last author follows", f"“{word[0]}”" if word else "a comma")
