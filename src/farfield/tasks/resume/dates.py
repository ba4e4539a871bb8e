"""Dates and date ranges as résumés write them. The templates' versions rest on these patterns."""

import re
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

_ENGLISH_MONTHS = """jan january; feb february; mar march; apr april; may; jun june; jul july;
    aug august; sep sept september; oct october; nov november; dec december"""
_OTHER_MONTHS = """januar jänner jän janvier janv enero ene; februar février févr fév fevrier
    febrero; märz mär mrz maerz mars marzo; avril avr abril abr; mai mayo; juni juin junio;
    juli juillet juil julio; août aout agosto ago; septembre septiembre setiembre;
    oktober okt octobre octubre; novembre noviembre;
    dezember dez décembre déc decembre diciembre dic"""
MONTH_NUMBERS = {
    name: number
    for names in (_ENGLISH_MONTHS, _OTHER_MONTHS)
    for number, month in enumerate(names.split(";"), 1)
    for name in month.split()
}
_YEAR = r"(?:19[4-9]\d|20[0-4]\d)"
_NUMBER = r"(?:0?[1-9]|1[0-2])"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"


@dataclass(frozen=True)
class DateWords:
    """The words of dates, each as alternatives in a verbose pattern."""

    months: str
    seasons: str
    of: str
    to: str
    now: str
    since: str
    years: str = _YEAR
    short_years: str = r"\d\d"  # the end of a range, as in 2019-21

    @property
    def month(self) -> str:
        return rf"(?:{self.months})(?![a-z])\.?"

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """The pattern of a date or a range of dates, which is slow to compile."""
        year, month, part = self.years, self.month, rf"(?:{self.month}|{self.seasons})"
        day = rf"""(?:
              {month}\ {_DAY}(?:st|nd|rd|th)?,?\ {year}
            | (?:{_DAY}(?:st|nd|rd|th)?\ (?={month}))?{part}(?:,?\s*|[-/]|\ (?:{self.of})\ ){year}
            | {part}\ ?['’‘-]\d\d | {month}\ \d\d(?=\s*(?:[-–—]|to\b|$))
            | {_DAY}[/.-]{_DAY}[/.-]{year} | {_DAY}/{_DAY}/\d\d
            | {_NUMBER}\ ?[/.]\ ?{year} | {_NUMBER}-{year}
            | {year}[-/.](?:0[1-9]|1[0-2])(?:[-/.][0-3]\d)?(?![\d/.]\d|/)
            | {year}\ {month} | {year}
            | {_NUMBER}/\d\d(?=\s*(?:[-–—]|to\b))
        )(?!\d)"""
        to = rf"\s*(?:[-‐‑‒–—―−－~→]+|\b(?:{self.to})\b)\s*"
        return re.compile(
            rf"""(?<![\w$€£/])(?=[\dadefhjmnoqswéi])(?:
              (?P<start>{day}|{part})(?:{to}|\t|\ (?=present\b))
              (?:(?P<end>{day}|{_NUMBER}/\d\d\b)|(?P<now>(?:{self.now})\b))
            | (?P<year>{year})\ ?[-–—/]\ ?(?P<short>{self.short_years})(?![\d/%])
            | (?P<since>(?:{self.since})\ )?(?P<only>{day})(?P<open>\ ?[-–—](?=\ *(?:$|[\t)])))?
            )""",
            re.IGNORECASE | re.VERBOSE | re.MULTILINE,
        )


ENGLISH = DateWords(
    "|".join(_ENGLISH_MONTHS.replace(";", "").split()),
    "spring|summers?|fall|autumn|winter|q[1-4]",
    "of",
    "to|until|till|through|thru",
    r"present(?:\ day)?|current(?:ly)?|now|today|ongoing|(?:to\ |till\ )?date",
    "since",
)
_WORDS = DateWords(
    "|".join(MONTH_NUMBERS),
    f"{ENGLISH.seasons}|frühjahr|sommer|herbst|été|automne|hiver|otoño|invierno",
    f"{ENGLISH.of}|del?",
    f"{ENGLISH.to}|bis|à|au?|hasta",
    rf"{ENGLISH.now}|heute|aktuell|jetzt|laufend|gegenwart|présent|aujourd['’]hui|en\ cours"
    r"|ce\ jour|actuel(?:lement)?|presente|(?:la\ )?actual(?:idad|mente)?|hoy",
    f"{ENGLISH.since}|seit|depuis|desde",
)
# In running text such a number is seldom a year, but in a field of dates it is.
_EARLY_YEAR = re.compile(r"\b1(?:[5-8]\d|9[0-3])\d\b")
_ANY_YEAR = replace(_WORDS, years=r"(?:1[5-9]\d\d|20[0-4]\d)")
_NO_SHORT_YEARS = replace(_WORDS, short_years="(?!)")
_LONGEST_RANGE = 60  # years
_DAY_OF_ISO = re.compile(r"[-/][0-3]\d(?!\d)")
# "1. Mai 2020", "1er mai 2020" or "1 de mayo de 2020". The first looks like a numbered item.
ORDINAL_DAY = re.compile(rf"(?i)\b({_DAY})(?:\.|er|º? de) (?={_WORDS.month} (?:de )?{_YEAR}\b)")
# A word for "now" in any language.
_LAST_WORD = re.compile(rf"(?i)(?<=\d) ?[-–—] ?(?!{_WORDS.month})[^\W\d]\D*$")
_UNIT = r"\d{1,2} (?:years?|yrs?|months?|mos?|jahre?|monate?|ans?|mois|años?|mes(?:es)?)\b"
DURATION = re.compile(rf"(?i)\(?(?:{_UNIT}(?:,? {_UNIT})?|less than a year)\)?")
_DAY_AND_MONTH = re.compile(r"(?<![\d/])(\d\d?)/(\d\d?)/")
_SOME_YEAR = re.compile(r"\d\d")


def periods(text: str, words: DateWords = _WORDS) -> list[re.Match[str]]:
    """Every date and range of dates in a text."""
    if not _SOME_YEAR.search(text):
        return []
    return [found for found in words.pattern.finditer(text) if _SOME_YEAR.search(found[0])]


def meant_periods(text: str, words: DateWords = _WORDS) -> list[re.Match[str]]:
    """As `periods`, which the models see, but 2019-08 and 2008-09-15 are dates and no ranges."""
    found = periods(text, words)
    for at, period in enumerate(found):
        if period["short"] and (not _end_year(period) or _DAY_OF_ISO.match(text, period.end())):
            iso = _NO_SHORT_YEARS.pattern.match(text, period.start())
            found[at] = iso if iso and iso.end() >= period.end() else period
    return found


def _end_year(period: re.Match[str]) -> str | None:
    """The 2021 of "2019-21", if a range can end then."""
    year = int(period["year"])
    length = (int(period["short"]) - year) % 100
    return str(year + length) if 0 < length < _LONGEST_RANGE else None


def is_range(period: re.Match[str]) -> bool:
    return not period["only"] or bool(period["since"] or period["open"])


@dataclass(frozen=True)
class Period:
    """ISO 8601 dates, as precise as the text. A single date is both the start and the end."""

    start: str | None = None
    end: str | None = None


def read_period(text: str) -> Period:
    """The first range in a text, or else its first and last date."""
    text = _LAST_WORD.sub(" – now", ORDINAL_DAY.sub(r"\1 ", " ".join(text.split())))
    found = meant_periods(text, _ANY_YEAR if _EARLY_YEAR.search(text) else _WORDS)
    if not found:
        return Period()
    period = next(filter(is_range, found), None)
    if period is None:
        return Period(_iso(found[0]["only"]), _iso(found[-1]["only"]))
    if period["only"]:
        return Period(_iso(period["only"]))
    if period["short"]:
        same_year = period["year"].endswith(period["short"])
        return Period(period["year"], period["year"] if same_year else _end_year(period))
    # One end of a range can show in which order the other has its day and month.
    pairs = [(int(a), int(b)) for a, b in _DAY_AND_MONTH.findall(period[0])]
    day_first = next((a > 12 for a, b in pairs if max(a, b) > 12), None)
    last = _iso(period["end"], day_first) if period["end"] else None
    first = _iso(period["start"], day_first)
    if first is None and last:
        # "Nov – Feb 2021" began in the year before.
        options = (_iso(f"{period['start']} {int(last[:4]) - back}") for back in (0, 1))
        first = next((day for day in options if day and day[: len(last)] <= last), None)
    return Period(first, last)


def _iso(text: str, day_first: bool | None = None) -> str | None:
    numbers = re.findall(r"(?<![qQ])\d+", text)
    if not numbers:
        return None
    at = next((at for at, n in enumerate(numbers) if len(n) == 4), len(numbers) - 1)
    written = numbers.pop(at)
    year = int(written) if len(written) == 4 else 1950 + (int(written) - 50) % 100
    parts = list(map(int, numbers))
    if named := re.search(_WORDS.month, text.lower()):
        parts.insert(0, MONTH_NUMBERS[named[0].rstrip(".")])
    elif len(parts) == 2 and at > 0:
        if parts[0] > 12 or "." in text or (day_first and parts[1] <= 12):
            parts.reverse()
        elif day_first is None and parts[1] <= 12 and parts[0] != parts[1]:
            # 01/02/2024 is January or February, so only its year is certain.
            parts = []
    try:
        whole = date(year, *[*parts, 1, 1][:2])
    except ValueError:
        return str(year)
    return whole.isoformat()[: 4 + 3 * len(parts)]
