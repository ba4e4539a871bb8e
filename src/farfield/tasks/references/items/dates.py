"""Dates as references write them, in the languages whose cue words the model knows."""

import calendar
import re
import unicodedata
from functools import cache
from typing import Any

from farfield.tasks.references.patterns import YEAR

_ENGLISH = "january february march april may june july august september october november december"
_LANGUAGES = ("de", "de_AT", "fr", "es", "pt", "it", "nl", "ru")
_SEASONS = {"spring": 1, "summer": 2, "autumn": 3, "fall": 3, "winter": 4}
_YEAR = re.compile(YEAR)
_ISO = re.compile(rf"({YEAR}) ?[-–/.年] ?(\d\d?) ?(?:[-–/.月] ?(\d\d?)(?!\d)|月)")
_NUMERIC = re.compile(rf"(?<!\d)(\d\d?)([-/. ]) ?(\d\d?)\2 ?({YEAR})")
_RANGE = re.compile(rf"({YEAR}) ?[-–] ?({YEAR})")
_DAY = re.compile(r"(?<![\d:;(])(\d\d?)(?:st|nd|rd|th|er)?(?![\d(:])")


def month_of(word: str) -> int | None:
    """A month's name may lack its accents, and be cut to three letters or more."""
    name = _plain(word)
    if len(name) < 3 or name == "jui":  # which is juin or juillet
        return None
    if name == "mrz":  # DIN 1355
        return 3
    # Most dates are English, and loading Babel would add to the start of every command.
    if english := [n for n, month in enumerate(_ENGLISH.split(), 1) if month.startswith(name)]:
        return english[0]
    return next((months[name] for months in map(_months, _LANGUAGES) if name in months), None)


@cache
def _months(language: str) -> dict[str, int]:
    """A language's data takes a while to load, so each waits until it is needed."""
    from babel import Locale

    names = (
        (_plain(written), month)
        for context in Locale.parse(language).months.values()
        for width in ("wide", "abbreviated")
        for month, written in context[width].items()
    )
    return {name[:length]: month for name, month in names for length in range(3, len(name) + 1)}


def _plain(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.lower().strip(".,"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def parse_date(text: str) -> dict[str, Any] | None:
    """A CSL date with as many parts as the text gives beyond doubt, or None without a year."""
    if _YEAR.fullmatch(text):
        return {"date-parts": [[int(text)]]}
    text = unicodedata.normalize("NFKC", text)
    if not (year := _YEAR.search(text)):
        return None
    if iso := _ISO.search(text):
        return _date(*map(int, iso.groups(0)))
    if numeric := _NUMERIC.search(text):
        first, second = int(numeric[1]), int(numeric[3])
        if numeric[2] == "." or first > 12 or first == second:
            return _date(int(numeric[4]), second, first)
        # 3/4/2020 is March in one country and April in the next.
        return _date(int(numeric[4]), *((first, second) if second > 12 else ()))
    words = re.findall(r"[^\W\d_]+", text)
    if month := next(filter(None, map(month_of, words)), None):
        day = _DAY.search(text)
        return _date(int(year[0]), month, int(day[1]) if day else 0)
    if (years := _RANGE.search(text)) and years[1] < years[2]:
        return {"date-parts": [[int(years[1])], [int(years[2])]]}
    season = next((_SEASONS[word.lower()] for word in words if word.lower() in _SEASONS), None)
    return _date(int(year[0])) | ({"season": season} if season else {})


def _date(year: int, month: int = 0, day: int = 0) -> dict[str, Any]:
    if not 1 <= month <= 12:
        return {"date-parts": [[year]]}
    real = 1 <= day <= calendar.monthrange(year, month)[1]
    return {"date-parts": [[year, month, day] if real else [year, month]]}
