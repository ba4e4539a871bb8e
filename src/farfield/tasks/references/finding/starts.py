"""Where each reference of a list begins.

Labels decide if there are any. Otherwise every row gets odds from its words, the layout that best
agrees with those odds (hanging indents, gaps, one a line) adds its say, and a dynamic programme
picks the beginnings, so that each reference has a date and an alphabetical list stays in order.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise

from farfield.tasks.references.finding.blocks import is_list
from farfield.tasks.references.finding.labels import label_of, labelled_starts
from farfield.tasks.references.finding.rows import Row, right_edges
from farfield.tasks.references.patterns import DITTO, LOWER, PARTICLES, UNDATED, UPPER, YEAR

_MAX_ROWS = 60  # of one reference
_UNWRAPPED = 170  # no page has room for so many characters in a line
_PARTICLE = rf"(?:(?i:{'|'.join(map(re.escape, sorted(PARTICLES)))}) |d['’]|(?:al|el)-)"
_FAMILY = rf"{_PARTICLE}{{0,3}}{UPPER}[\w'’‐-]+(?: {_PARTICLE}{{0,2}}{UPPER}[\w'’‐-]+)?"
_OPENINGS = [
    re.compile(pattern)
    for pattern in (
        rf"{_FAMILY}, ?{UPPER}\.",  # Marsh, D.
        rf"{_FAMILY} {UPPER}\.",  # Marsh D.
        rf"{_FAMILY},? {UPPER}(?:[ -]?{UPPER}){{0,2}}(?:[,.;:]| [(/]| \d{{4}}| and | &| et )",
        rf"(?:{UPPER}\.[ -]?){{1,3}}{_FAMILY}(?:[,:;]| and | &| et | und | \(|\. (?!\w+\.))",
        rf"{_FAMILY}, {UPPER}{LOWER}+(?:[-,.:;/]| {UPPER}| \(| \d{{4}}| and | &| und | et )",
        rf"{UPPER}{LOWER}+ (?:{UPPER}\.? ){{0,2}}{_FAMILY}(?:, {UPPER}| and |\. | et )",
    )
]
_DITTO = re.compile(DITTO)
_DATED = re.compile(f"{YEAR}|{UNDATED}")
_DATE_FIRST = re.compile(rf"(?:[^\d.:]|(?<!{LOWER}{{3}})\.){{2,200}}?[.:]? \(?(?:{YEAR}|n\.d\.)")
_NO_OPENING = re.compile(
    rf"(?!{_PARTICLE}){LOWER}|[\d(&/)]|(?:In:?|Retrieved|Available|Accessed|DOI|URL|ISBN|PMID)[ :]"
)
_ENDINGS = [
    (re.compile(pattern), weight)
    for pattern, weight in (
        (r"(?:https?:|www\.|10\.\d{4,}/)\S*[^-/_=]$", 1.5),
        (
            r"[-‐–,:;&(\u00ad]$| /$"
            r"|\b(?:and|of|the|in|In|for|und|et|de|pp\.|S\.|[Vv]ol\.|[Ee]ds?\.)$",
            -5,
        ),
        (rf"(?<!\w){UPPER}\.$|\bal\.$", -2.0),
        (r"\d[)\]]?\.$|\]$", 1.5),
        (r"[.?!。][”\"’]?$", 0.5),
        (r"[\d)/]$", 0.0),
        (r"$", -2.0),
    )
]

_Verdicts = list[bool | None]


def starts(rows: Sequence[Row]) -> dict[int, str]:
    """The index of each reference's first row, with its label or ""."""
    labels = [label_of(row.text) for row in rows]
    numbered = bool(labels[0])
    texts = [row.text.removeprefix(label).strip() for row, label in zip(rows, labels, strict=True)]
    if (found := labelled_starts(rows, _odds(rows, texts))) is not None:
        before = rows[: min(found)]
        return {**starts(before), **found} if is_list(before) else found
    if numbered:
        odds = [
            odd + 3 * bool(label) for odd, label in zip(_odds(rows, texts), labels, strict=True)
        ]
    else:
        texts = [row.text for row in rows]
        odds = _odds(rows, texts)
    firsts = _best_cuts(texts, _with_layout(rows, odds))
    numbered = 2 * sum(bool(labels[first]) for first in firsts) > len(firsts)
    return {first: labels[first] if numbered else "" for first in firsts}


def _odds(rows: Sequence[Row], texts: Sequence[str]) -> list[float]:
    """For each row, the log odds by its words and length that a reference begins there."""
    ahead = [f"{text[:200]} {after[:100]}" for text, after in pairwise([*texts, ""])]
    endings = [2.0, *map(_ending, rows[:-1])]
    forms = [next((n for n, p in enumerate(_OPENINGS) if p.match(text)), None) for text in ahead]
    dated = [bool(_DATE_FIRST.match(text)) for text in ahead]
    likely = [at for at, form in enumerate(forms) if endings[at] > 0 and form is not None]
    usual = Counter(forms[at] for at in likely)
    dates_first = 2 * sum(dated[at] for at in likely) > len(likely)
    edges = right_edges(rows)
    odds = [5.0]
    for at in range(1, len(rows)):
        if _DITTO.match(texts[at]):
            opening = 3.0
        elif forms[at] is not None:
            opening = 2.5 if usual[forms[at]] >= 0.3 * len(likely) else 0.0
        else:
            opening = -5.0 if _NO_OPENING.match(texts[at]) else -2.0
        if dates_first and opening > -5:
            opening += 1.5 if dated[at] else -1.0
        odds.append(opening + endings[at] + _room(rows[at - 1], rows[at], edges))
    return odds


def _ending(row: Row) -> float:
    return next(weight for pattern, weight in _ENDINGS if pattern.search(row.text[-120:]))


def _room(before: Row, row: Row, edges: dict[int, float]) -> float:
    """A line that ends although the next word would have fitted ends its reference."""
    if len(before.text) > _UNWRAPPED:
        return 3.5
    edge = edges[before.column]
    word = (row.right - row.left) * (len(row.text.split()[0]) + 1) / len(row.text)
    spare = (edge - before.right - word) / max(edge - before.left, 1.0)
    return 3.5 if spare > 0.15 else 1.0 if spare > 0.04 else -0.7


def _with_layout(rows: Sequence[Row], odds: Sequence[float]) -> list[float]:
    indented = _indented(rows)
    hanging = [None if verdict is None else not verdict for verdict in indented]
    clipped = [max(-4.0, min(4.0, odd)) for odd in odds]

    def agreement(verdicts: _Verdicts) -> float:
        """F1 of the layout's beginnings against the words', each row weighted by its odds."""
        judged = [pair for pair in zip(verdicts, clipped, strict=True) if pair[0] is not None]
        both = 2 * sum(odd for verdict, odd in judged if verdict and odd > 0)
        either = sum(abs(odd) for verdict, odd in judged if verdict != (odd > 0))
        return both / (both + either + 2) if {True, False} <= set(verdicts) else 0.0

    result = list(odds)
    for at in range(1, len(rows)):
        # A dash that is drawn as a rule leaves a gap, which is no indent.
        if rows[at].text[:2] in (", ", ". ") and rows[at - 1].text.endswith("."):
            result[at] += 20.0
    layouts = [max(hanging, indented, key=agreement), _spaced(rows)]
    trusted = [verdicts for verdicts in layouts if agreement(verdicts) > 0.6]
    for rank, verdicts in enumerate(sorted(trusted, key=agreement, reverse=True)):
        weight = 4.0 if rank else 14.0
        for at, verdict in enumerate(verdicts):
            result[at] += 0.0 if verdict is None else weight if verdict else -weight
    if not trusted and _is_unwrapped(rows, odds):
        pairs = zip(rows, odds, strict=True)
        return [odd + 12.0 * (not _NO_OPENING.match(row.text)) for row, odd in pairs]
    if not trusted and sum(odd < -3.5 for odd in odds) <= 0.1 * len(odds) and len(odds) > 2:
        # Hardly a row needs the one before it: this list has one reference a line.
        return [odd + 7.0 for odd in odds]
    return result


def _is_unwrapped(rows: Sequence[Row], odds: Sequence[float]) -> bool:
    """Whether no row breaks off in mid-sentence, and most look like beginnings."""
    whole = all(_ending(row) > 0 for row in rows[:-1])
    return whole and len(rows) > 2 and 2 * sum(odd > 0 for odd in odds) > len(odds)


def _indented(rows: Sequence[Row]) -> _Verdicts:
    """Whether each row is indented; None where its column gives no way to tell."""
    lefts = defaultdict(list)
    for row in rows:
        lefts[row.column].append(row.left)
    step = 0.4 * rows[0].size
    edges = {column: _left_edge(found, step) for column, found in lefts.items()}
    mixed = {column for column, found in lefts.items() if max(found) - edges[column] > step}
    elsewhere: defaultdict[int, set[bool]] = defaultdict(set)
    for row in rows:
        if row.column in mixed:
            elsewhere[round(row.left)].add(row.left - edges[row.column] > step)
    verdicts: _Verdicts = []
    for row in rows:
        if row.column in mixed:
            verdicts.append(row.left - edges[row.column] > step)
        else:
            seen = elsewhere[round(row.left)]
            verdicts.append(next(iter(seen)) if len(seen) == 1 else None)
    return verdicts


def _left_edge(lefts: list[float], step: float) -> float:
    """The leftmost position, unless one stray row lies outside two that are in real use."""
    ordered = sorted(lefts)
    stray = len(ordered) > 12 and ordered[1] - ordered[0] > step < ordered[-3] - ordered[1]
    return ordered[1] if stray else ordered[0]


def _spaced(rows: Sequence[Row]) -> _Verdicts:
    """Whether each row has more space above it than the lines within a reference have."""
    drops = sorted(row.drop for row in rows[1:] if row.drop is not None and row.drop > 0.7)
    if not drops:
        return [None] * len(rows)
    limit = min(drops[len(drops) // 10] + 0.12, drops[0] + 0.5)
    return [None, *(None if row.drop is None else row.drop > limit for row in rows[1:])]


def _best_cuts(texts: Sequence[str], odds: Sequence[float]) -> list[int]:
    """best[end] = max over first of best[first] + odds[first] + the worth of rows first to end."""
    dates = [0, *accumulate(bool(_DATED.search(text)) for text in texts)]
    lengths = [0, *accumulate(map(len, texts))]
    keys = [_sorting_key(text) for text in texts]
    sure = [key for key, odd in zip(keys, odds, strict=True) if odd > 3 and key]
    in_order = len(sure) > 4 and sum(a <= b for a, b in pairwise(sure)) > 0.8 * len(sure)
    best = [(0.0, 0)]
    for end in range(1, len(texts) + 1):
        options = []
        for first in range(max(0, end - _MAX_ROWS), end):
            worth = best[first][0] + odds[first]
            dated = dates[end] - dates[first]
            worth -= 0.8 * (dated - 1) if dated else 3.0
            worth -= 3.0 * (lengths[end] - lengths[first] < 30)
            if in_order and end < len(texts) and keys[first] and keys[end]:
                worth += 0.7 if keys[first] <= keys[end] else -3.0
            options.append((worth, first))
        best.append(max(options))
    cuts = [best[-1][1]]
    while cuts[-1]:
        cuts.append(best[cuts[-1]][1])
    return cuts[::-1]


def _sorting_key(text: str) -> str:
    word = re.match(r"[^\W\d_]*", text)
    return unicodedata.normalize("NFKD", word[0].casefold() if word else "")[:2]
