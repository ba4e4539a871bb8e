"""Dates and durations. Their words come from the Unicode CLDR, and are kept in the model."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cache
from itertools import combinations, product
from operator import sub
from typing import Any

from babel.dates import format_date, get_month_names
from babel.units import format_unit

from farfield.core.registry import component
from farfield.models.ranker import fit_ranker
from farfield.tasks.records.values.kinds import (
    LANGUAGES,
    Kind,
    Match,
    Mention,
    commonest,
    letters,
    ranks,
)

_WORD = re.compile(r"[^\W\d_]{2,}")
_YEAR = r"(?:19|20)\d\d"
_NUMERIC = re.compile(
    rf"(?=\d)(?<!\d)(?:({_YEAR}|\d\d?) ?([-./年년]) ?(\d\d?) ?(?:\2|[月월]) ?({_YEAR}|\d\d?(?!\d))"
    rf"|({_YEAR})(\d\d)(\d\d)(?!\d))"
)
_GAP = r"[\s_,./'’-]{0,6}"
_DAY = r"(?<!\d)(\d\d?)(?: ?(?:st|nd|rd|th|er|º))?"
_DAY_BEFORE = re.compile(rf"(?i){_DAY}{_GAP}(?:day\s+)?(?:(?:of|de){_GAP})?\Z")
_YEAR_BEFORE = re.compile(rf"({_YEAR}){_GAP}\Z")
_YEAR_AFTER = re.compile(rf"(?i){_GAP}(?:del?\s)?({_YEAR}|\d\d(?![\d:]))")
_DAY_AFTER = re.compile(rf"(?i){_GAP}{_DAY}(?!\d)(?:{_GAP}({_YEAR}|\d\d(?![\d:])))?")
_SIGNS = re.compile(r"[^\W\d_]{2,}|[$€£¥₹]")
_PARTS = re.compile(r"(\d+|[^\W\d_]{3,})")
_COUNT = re.compile(r"(?:(\d{1,4})|([^\W\d_]+(?:[\s-][^\W\d_]+)?))[\s)\]-]{0,4}\Z")
_UNITS = ("year", "month", "week", "day", "hour")
_DAY_FIRST = {"mark=.": 5.0, "€": 4.0, "£": 4.0, "₹": 4.0, "ZIP code": -3.0}
_ZIP_CODE = re.compile(r", [A-Z]{2} +\d{5}(?!\d)")
# Two dates are a term of payment apart. If in the other order they are far apart, that decides.
_TERMS, _FAR, _MOST_COMPARED = {14, 30, 45, 60}, 100, 8
# So much of a document is read for signs of where it comes from.
_OPENING = 3000


@cache
def _month_names() -> dict[tuple[str, str, str], dict[str, int]]:
    kinds: Any = product(LANGUAGES, ("wide", "abbreviated"), ("format", "stand-alone"))
    return {
        (language, width, use): {
            letters(name): n for n, name in get_month_names(width, use, language).items()
        }
        for language, width, use in kinds
    }


def _months() -> dict[str, int]:
    found = {"sept": 9, "mrz": 3, "janner": 1}
    for names in reversed(_month_names().values()):
        found |= names
    return found


@component("date-kind@1")
@dataclass(frozen=True)
class Date(Kind):
    """`pattern` and `language` are Babel's. With no pattern, a date is written as it is printed.

    Whether 03/04/2024 has its day first is decided by the other dates of its document. Failing
    that, `day_first` weighs the document's words and the date's separator, as the sheet taught.
    `typed_day_first` says how the sheet itself has such dates, if it shows that.
    """

    name = "date"
    months: Mapping[str, int] = field(default_factory=_months)
    pattern: str | None = "yyyy-MM-dd"
    language: str = "en"
    day_first: Mapping[str, float] = field(default_factory=lambda: _DAY_FIRST)
    typed_day_first: bool | None = None

    def mentions(self, text: str) -> list[Mention]:
        found, numeric = list(self._named(text)), list(_numeric(text))
        orders, by_term = _orders(numeric), _orders_by_term([days for _, days in numeric])
        for place, days in numeric:
            chance = 1.0
            if len(days) > 1:
                shown = orders.get(place[2]) or by_term
                chance = float(*shown) if len(shown) == 1 else self._chance(text, place[2])
            values = tuple(days.values())[:: 1 if chance >= 0.5 else -1]
            found.append(Mention(*place.span(), values, max(chance, 1 - chance)))
        return sorted(found)

    def _chance(self, text: str, mark: str) -> float:
        score = sum(self.day_first.get(sign, 0.0) for sign in _signs(text, mark))
        return 0.5 + math.tanh(score / 2) / 2

    def _named(self, text: str) -> Iterator[Mention]:
        words = {word: self.months.get(letters(word)) for word in set(_WORD.findall(text))}
        reached = 0
        for word in _WORD.finditer(text):
            if not (month := words[word[0]]):
                continue
            start, end = word.span()
            day, year = (
                x.search(text, max(start - 24, reached), start) for x in (_DAY_BEFORE, _YEAR_BEFORE)
            )
            after, found = _DAY_AFTER.match(text, end), []
            if day and (then := _YEAR_AFTER.match(text, end)):
                found.append((day.start(), then.end(), then[1], day[1]))
            if after and after[2]:
                found.append((start, after.end(), after[2], after[1]))
            elif after and year:
                found.append((year.start(), after.end(), year[1], after[1]))
            # In "7 May 20, 2014" the 7 is something else, and so it is in "7 May20/14".
            for start, end, *numbers in sorted(
                found, key=lambda x: (-len(x[2]), " " in text[x[0] : x[1]])
            )[:1]:
                if value := _iso(numbers[0], str(month), numbers[1]):
                    reached = end
                    yield Mention(start, end, (value,))

    def values(self, typed: str) -> tuple[str, ...]:
        # A spreadsheet's cell that has lost its format shows the days since 1900.
        if re.fullmatch(r"[2-6][0-9]{4}", typed):
            return (str(date(1899, 12, 30) + timedelta(int(typed))),)
        for _, days in _numeric(typed):
            if self.typed_day_first in days:
                return (days[self.typed_day_first],)
        return super().values(re.sub(r"[ T]\d\d?:\d\d.*", "", typed))

    def for_column(self, cells: Sequence[str]) -> "Date":
        shown = set().union(*_orders(_numeric("\n".join(cells))).values())
        return replace(self, typed_day_first=shown.pop() if len(shown) == 1 else None)

    def _ordered(self, matches: Sequence[Match]) -> "Date":
        """Return it with what these cells and their documents show of the day's place."""
        choices = []
        for match in matches:
            orders = _orders(_numeric(match.text))
            for place, days in _numeric(match.printed):
                if len(days) > 1 and len(self.values(match.typed)) == 1:
                    orders[place[2]] = {days[True] == match.value}
            for mark, shown in orders.items():
                if len(shown) == 1:
                    choices.append(([[], _signs(match.text, mark)], int(*shown)))
        weights = fit_ranker(choices, 0.3, self.day_first) if choices else self.day_first
        return replace(self, day_first=weights)

    def remembering(self, matches: Sequence[Match]) -> "Date":
        # A date that was only marked on the page does not say how it is to be read.
        return self._ordered([match for match in matches if match.typed != match.printed])

    def fitted(self, matches: Sequence[Match]) -> "Date":
        own = self._ordered(matches)
        typed = commonest((form for match in matches for form in _patterns(match)), 12)
        forms = [replace(own, pattern=pattern, language=language) for pattern, language in typed]
        own = own.best([*forms, own, replace(own, pattern=None)], matches)
        order = re.match(r"(d|M)+\W+[dM]", own.pattern or "")
        return replace(own, typed_day_first=order[1] == "d") if order else own

    def written(self, value: str, text: str, mention: Mention) -> str:
        if self.pattern is None:
            return " ".join(text[mention.start : mention.end].split())
        return format_date(date.fromisoformat(value), self.pattern, self.language)

    def order(self, value: str) -> float:
        return date.fromisoformat(value).toordinal()

    def relations(self, text: str, mentions: Sequence[Mention]) -> dict[str, list[str]]:
        found = ranks((mention.values[0] for mention in mentions), self.order)
        days = set(map(self.order, found))
        for value, own in found.items():
            gaps = (-30, -14, -7, 7, 14, 30)
            own += [f"another date at {n} days" for n in gaps if self.order(value) + n in days]
        return found


def _iso(year: str, month: str, day: str) -> str | None:
    whole = int(year) if len(year) == 4 else 1960 + (int(year) - 60) % 100
    with suppress(ValueError):
        return date(whole, int(month), int(day)).isoformat() if len(year) > 1 else None
    return None


def _numeric(text: str) -> Iterator[tuple[re.Match[str], dict[bool | None, str]]]:
    """Each date in digits, with its value if the day is first, if the month is, or either way."""
    for place in _NUMERIC.finditer(text):
        a, b, c = place.group(1, 3, 4) if place[1] else place.group(5, 6, 7)
        days: dict[bool | None, str | None]
        days = {None: _iso(a, b, c)} if len(a) == 4 else {True: _iso(c, b, a), False: _iso(c, a, b)}
        if days.get(True) == days.get(False, ""):
            days = {None: days[True] or _iso(a, b, c)}
        if valid := {order: day for order, day in days.items() if day}:
            yield place, valid


def _orders(dates: Iterable[tuple[re.Match[str], dict[bool | None, str]]]) -> dict[str, set[bool]]:
    """By their separator, whether the day is first in the dates that can be read only one way."""
    found: dict[str, set[bool]] = {}
    for place, days in dates:
        if len(days) == 1 and None not in days:
            found.setdefault(place[2], set()).add(True in days)
    return found


def _orders_by_term(dates: Sequence[Mapping[bool | None, str]]) -> set[bool]:
    """Whether the day is first in the order that makes two ambiguous dates a usual term apart."""
    found = set()
    for pair in combinations([days for days in dates if len(days) > 1][:_MOST_COMPARED], 2):
        apart = {
            order: abs(sub(*(date.fromisoformat(days[order]) for days in pair)).days)
            for order in (True, False)
        }
        found |= {x for x in apart if apart[x] in _TERMS and apart[not x] > _FAR}
    return found


def _signs(text: str, mark: str) -> list[str]:
    words = sorted(set(_SIGNS.findall(text[:_OPENING].casefold())))
    if _ZIP_CODE.search(text, 0, _OPENING):
        words.append("ZIP code")
    return [f"mark={mark}", *words]


def _patterns(match: Match) -> Iterator[tuple[str, str]]:
    """The patterns and languages in which a cell could have been typed."""
    day, language, options = date.fromisoformat(match.value), "en", []
    numbers = {"yyyy": f"{day:%Y}", "dd": f"{day:%d}", "MM": f"{day:%m}", "d": str(day.day)}
    numbers |= {"M": str(day.month), "yy": f"{day:%y}", "yyyyMMdd": f"{day:%Y%m%d}"}
    for part in filter(None, _PARTS.split(match.typed)[:9]):
        own = [code for code, digits in numbers.items() if digits == part]
        if named := [key for key, names in _month_names().items() if letters(part) in names]:
            language, own = named[0][0], ["MMMM", "MMM"]
        options.append(own or ["'{}'".format(part.replace("'", "''"))])
    # As in "20 June" or "20.5.", a month without a leading zero suggests a day without one.
    if not any("MM" in own for own in options):
        options = [own[::-1] if "dd" in own else own for own in options]
    for parts in product(*options):
        if sorted(part[0] for part in parts if part[0] != "'") in (["M", "d", "y"], ["y"]):
            yield "".join(parts), language


def _unit(count: int, unit: str, language: str) -> str:
    return format_unit(count, f"duration-{unit}", format="0", locale=language)


@cache
def _units() -> dict[str, tuple[str, str]]:
    each = product(reversed(LANGUAGES), _UNITS, (1, 2, 5))
    found = {letters(_unit(n, unit, x))[1:]: (unit, x) for x, unit, n in each}
    return found | {name: (unit, "de") for name, unit in _DATIVES.items()}


_DATIVES = {"jahren": "year", "monaten": "month", "tagen": "day"}


@cache
def _numbers() -> dict[str, int]:
    from unicode_rbnf import RbnfEngine

    engines, counts = map(RbnfEngine.for_language, LANGUAGES[6::-1]), [*range(1, 61), 90]
    spelt = ((n, engine.format_number(n).text_by_ruleset) for engine in engines for n in counts)
    return {letters(word): n for n, words in spelt for word in sorted(words.values())}


@component("duration-kind@1")
@dataclass(frozen=True)
class Duration(Kind):
    """A count and a unit. A column that has a `unit` converts to it what divides evenly."""

    name = "duration"
    units: Mapping[str, tuple[str, str]] = field(default_factory=_units)
    numbers: Mapping[str, int] = field(default_factory=_numbers)
    language: str = "en"
    unit: str | None = None

    def mentions(self, text: str) -> list[Mention]:
        words = {word for word in set(_WORD.findall(text)) if letters(word) in self.units}
        found = []
        for word in (word for word in _WORD.finditer(text) if word[0] in words):
            if place := self._count(text, word.start()):
                count, unit = place[1], self.units[letters(word[0])][0]
                values = [f"{count} {unit}"]
                for large, small, factor in (("year", "month", 12), ("week", "day", 7)):
                    if unit == large:
                        values.append(f"{count * factor} {small}")
                    if unit == small and not count % factor:
                        values.append(f"{count // factor} {large}")
                values.sort(key=lambda value: value.split()[1] != self.unit)
                found.append(Mention(place[0], word.end(), tuple(values)))
        return found

    def _count(self, text: str, end: int) -> tuple[int, int] | None:
        """Where the number before a unit begins, and what it is, as in "three (3) years"."""
        if not (found := _COUNT.search(text, max(end - 40, 0), end)):
            return None
        if found[1]:
            is_gloss = re.search(r"[^\W\d][\s(\[]+\Z", text[max(end - 40, 0) : found.start()])
            at = max(end - 40, 0) + is_gloss.start() + 1 if is_gloss else 0
            words = self._count(text, at) if at else None
            return words if words and words[1] == int(found[1]) else (found.start(), int(found[1]))
        for spelling in (found[2], re.split(r"[\s-]", found[2])[-1]):
            if count := self.numbers.get(letters(spelling)):
                return found.end(2) - len(spelling), count
        return None

    def values(self, typed: str) -> tuple[str, ...]:
        return Kind.values(replace(self, unit=None), typed)[:1]

    def fitted(self, matches: Sequence[Match]) -> "Duration":
        words = (letters(word) for match in matches for word in _WORD.findall(match.typed))
        [language] = commonest(self.units[word][1] for word in words if word in self.units)
        converted = [m.value.split()[1] for m in matches if m.value != m.mention.values[0]]
        units = {match.value.split()[1] for match in matches}
        unit = converted[0] if converted and len(units) == 1 else None
        return replace(self, language=language, unit=unit)

    def written(self, value: str, text: str, mention: Mention) -> str:
        count, unit = value.split()
        return _unit(int(count), unit, self.language)

    def order(self, value: str) -> float:
        count, unit = value.split()
        return int(count) * (360, 30, 7, 1, 1 / 24)[_UNITS.index(unit)]

    def relations(self, text: str, mentions: Sequence[Mention]) -> dict[str, list[str]]:
        found = ranks((mention.values[0] for mention in mentions), self.order)
        return {value: [*own, value, value.split()[1]] for value, own in found.items()}
