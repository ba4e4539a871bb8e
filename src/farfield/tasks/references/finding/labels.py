"""The numbers, keys and bullets that stand before references."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from farfield.tasks.references.finding.rows import Row
from farfield.tasks.references.patterns import UPPER

_NUMBER = r"(?P<n>\d{1,3}|[1-9]\d{3}(?<!1[89]\d\d)(?<!20\d\d))"
_WIDE = r"(?P<n>\d{1,5})"
# Each form as it is known on sight, and as it is known once the numbers are seen to count up.
_NUMBERED = [
    (re.compile(form.format(n=_NUMBER)), re.compile(form.format(n=_WIDE)))
    for form in (
        r"[\[［【] ?[A-Z]?{n} ?[\]］】][.:]?",
        r"\( ?{n} ?\)\.?",
        r"S?{n} ?[.．](?:-|\))?(?!\d{{2}}|\d\.)",
        r"{n}[)\]:](?!\d)",
        rf"{{n}}(?=\s+\S|{UPPER}\D|$)",
    )
]
_KEY = re.compile(r"\[(?=[^\]]*[^\W\d])[^\]]{1,60}\](?=\s*[^\s.,\[])")
_BULLET = re.compile(r"[•●○◦▪■□‣·∙►➢✓\ue000-\uf8ff]|[-–—*+](?=\s)")


def labelled_starts(rows: Sequence[Row], odds: Sequence[float]) -> dict[int, str] | None:
    """The rows that open a reference, with their labels, if the list is labelled throughout.

    `odds` says how much each row looks like a beginning by its words alone.
    """
    counted = max((_counting(rows, odds, form) for _, form in _NUMBERED), key=len)
    if (
        len(counted) >= 2
        and min(counted) <= max(8, len(rows) // 2)
        and len(rows) <= 12 * len(counted)
    ):
        form = next(sure for sure, form in _NUMBERED if form.match(rows[min(counted)].text))
        # A list may be put together from several, or have lost some of its items.
        strays = {
            index: match[0]
            for index, row in enumerate(rows)
            if index not in counted and (match := form.match(row.text)) and odds[index] > 0
        }
        if min(counted) == 0 or len(counted) >= 4:
            return dict(sorted({**counted, **strays}.items()))
    for form in (_KEY, _BULLET):
        if first := form.match(rows[0].text):
            found = {i: m[0] for i, row in enumerate(rows) if (m := form.match(row.text))}
            if form is _BULLET:
                found = {index: label for index, label in found.items() if label == first[0]}
            else:
                found = {i: label for i, label in found.items() if i == 0 or odds[i] > -3}
            if len(rows) <= 8 * len(found):
                return found
    return None


def label_of(text: str) -> str:
    """The number that the text seems to begin with, judged on its own; or ""."""
    forms = (*(sure for sure, _ in _NUMBERED), _KEY)
    match = next(filter(None, (form.match(text) for form in forms)), None)
    return match[0] if match and text[match.end() :].strip() else ""


def _counting(rows: Sequence[Row], odds: Sequence[float], form: re.Pattern[str]) -> dict[int, str]:
    """The best chain of rows whose numbers count up, with at most two missing at a time."""
    best: dict[int, tuple[float, int]] = {}  # by number: the chain's worth, and its last row
    before: dict[int, int | None] = {}
    labels = {}
    for index, row in enumerate(rows):
        if not (match := form.match(row.text)):
            continue
        number, labels[index] = int(match["n"]), match[0]
        links = [
            (best[number - step][0] - 0.8 * (step - 1), best[number - step][1])
            for step in (1, 2, 3)
            if number - step in best
        ]
        worth, before[index] = max([(0.0, None), *links], key=lambda link: link[0])
        worth += 1 + 0.05 * max(-8.0, min(8.0, odds[index]))
        if number not in best or worth > best[number][0]:
            best[number] = worth, index
    chain = []
    last = max(best.values())[1] if best else None
    while last is not None:
        chain.append(last)
        last = before[last]
    return {index: labels[index] for index in reversed(chain)}


def unpacked(rows: list[Row]) -> list[Row]:
    """Break the rows of a list whose numbered references run on in one paragraph."""
    first = re.match(r"([\[(]?)(\d{1,3})([\]).])\s", rows[0].text)
    if not first:
        return rows
    number, inside, result = int(first[2]) + 1, 0, []
    for row in rows:
        cuts = [0]
        label = rf"(?:^|(?<=[\d.;)] )){re.escape(first[1])}(\d+){re.escape(first[3])} ?(?={UPPER})"
        for match in re.finditer(label, row.text):
            if int(match[1]) == number:
                number += 1
                cuts += [match.start()] if match.start() else []
        inside += len(cuts) - 1
        result += [replace(row, text=row.text[a:b].strip()) for a, b in pairwise([*cuts, None])]
    opening = sum(bool(re.match(r"[\[(]?\d{1,3}[\]).]\s", row.text)) for row in rows)
    return result if inside >= opening else rows
