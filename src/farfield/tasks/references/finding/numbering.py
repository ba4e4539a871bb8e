"""The numbers, keys and bullets that stand before references and notes."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from farfield.tasks.references.patterns import UPPER, YEAR

_NUMBER = r"(?:\d{1,3}|[1-9]\d{3,4}(?<!1[5-9]\d\d)(?<!20\d\d))"  # but no year
_FORMS = {
    "bracketed": r"[\[［【〔] ?[A-Z]?\d{1,5} ?[\]］】〕][.:]?",
    "parenthesised": rf"[(（] ?{_NUMBER} ?[)）]\.?",
    "dotted": rf"S?{_NUMBER} ?[.．、][-)]?(?!\d\d|\d\.|\d )",
    "closed": rf"{_NUMBER}[)）\]:](?!\d)",
    "bare": rf"{_NUMBER}(?=\s+\S|$)",
    "glued": rf"{_NUMBER}(?={UPPER}[^\d ]|[‘“„«\u3040-\u9fff])",
    "circled": "[①-⑳]",
    "raised": "[⁰¹²³⁴-⁹]{1,4}",
    "key": r"\[(?=[^\]]{0,60}[^\W\d])[^\]]{1,60}\]:?(?=\s*[^\s.,\[])",
    "bullet": r"[•●○◦▪■□‣·∙►➢✓・†‡\ue000-\uf8ff]|[-–—*+](?=\s)|\*{1,3}",
}
_MARKER = re.compile("|".join(f"(?P<{form}>{pattern})" for form, pattern in _FORMS.items()))
_YEAR_LIKE = re.compile(r"[(（]? ?(1[5-9]\d\d|20\d\d)(?!\d)")
_MOST_YEARS = 40  # that follow one another in a list, with one entry each
_LEAST_WRAPPED, _MOST_LINES = 5, 8  # entries that count up, and the lines of each
_YEAR = re.compile(YEAR)
_DIGITS = re.compile(r"\d+")


class Marker(NamedTuple):
    """What a line seems to begin with. Whether it is so, the finder's labels tell."""

    form: str = ""
    text: str = ""
    number: int | None = None

    @property
    def label(self) -> str:
        """ "12" of "[12]"."""
        return re.sub(r"^\W+|(?<=[\w+])[^\w+]+$", "", unicodedata.normalize("NFKC", self.text))


_NONE = Marker()


def marker_of(text: str, raised: int = 0) -> Marker:
    """`raised` is the length of the superscript that the text begins with, if it does."""
    if 0 < raised <= 5:
        form, found = "raised", text[:raised]
    elif match := _MARKER.match(text):
        form, found = str(match.lastgroup), match[0]
    else:
        return _NONE
    digits = form != "key" and _DIGITS.search(unicodedata.normalize("NFKC", found))
    return Marker(form, found, int(digits[0]) if digits else None)


def with_year_like_numbers(markers: list[Marker], texts: list[str]) -> list[Marker]:
    """Add the numbers from 1500 to 2099 that count up and cannot be the entries' years.

    They are too many, or go on from plain numbers, or their entries have years of their own.
    """
    runs: dict[tuple[str, int], list[tuple[int, Marker]]] = {}  # by their form and last number
    for at, text in enumerate(texts):
        marker = markers[at]
        if not marker.form and (year := _YEAR_LIKE.match(text, 0, 8)):
            stand_in = marker_of(text.replace(year[1], "1000", 1))
            marker = Marker(stand_in.form, text[: len(stand_in.text)], int(year[1]))
        if marker.form and 1490 < (number := marker.number or 0) < 2110:
            run = runs[marker.form, number] = max(
                runs.pop((marker.form, number - 1), []),
                runs.get((marker.form, number), []),
                key=len,
            )
            if not run or run[-1][1].number != number:
                run.append((at, marker))
    found = list(markers)
    for run in runs.values():
        own_years = len(run) > 2 and 2 * _dated(run, texts) > len(run)
        if own_years or len(run) >= _MOST_YEARS or any(markers[at].form for at, _ in run):
            for at, marker in run:
                found[at] = marker
    return found


def _dated(run: list[tuple[int, Marker]], texts: list[str]) -> int:
    """How many of a run's entries have a year besides their number.

    Only the first line of each counts, unless the run is too long and too close to be chance.
    """
    dated = {at for at, marker in run if _YEAR.search(texts[at], len(marker.text))}
    steps = [(at, marker, end) for (at, marker), (end, _) in pairwise(run)]
    if len(run) >= _LEAST_WRAPPED and all(end - at <= _MOST_LINES for at, _, end in steps):
        for at, marker, end in steps:
            if set(_YEAR.findall(" ".join(texts[at + 1 : end]))) - {str(marker.number)}:
                dated.add(at)
    return len(dated)


def gaps(numbers: Iterable[int]) -> list[str]:
    """Return the numbers that a list skips, such as "4" and "23-39". It may begin again at 1."""
    pairs = list(pairwise(numbers))
    if 2 * sum(after - before in (0, 1) for before, after in pairs) <= len(pairs):
        return []
    present = {number for pair in pairs for number in pair}
    pairs.insert(0, (0, pairs[0][0]))
    skipped = [(a + 1, b - 1) for a, b in pairs if b > a + 1 and a + 1 not in present]
    return [str(a) if a == b else f"{a}-{b}" for a, b in skipped]
