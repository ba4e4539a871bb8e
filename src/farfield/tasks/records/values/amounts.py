"""Amounts, and the currencies that they are in."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache
from itertools import chain, pairwise, product

import regex
from babel.numbers import get_currency_name, get_currency_symbol, get_territory_currencies

from farfield.core.registry import component
from farfield.tasks.records.values.kinds import Kind, Match, Mention, commonest, ranks

_NUMBER = re.compile(
    r"(?<![0-9])(?<![0-9][.,])(?:[0-9]+(?:[.,'’\xa0\u202f][0-9]+)*|(?<!\w)\.[0-9]+)"
)
_SPACED = re.compile(r"(?<![\w.,])[0-9]{1,3}(?: [0-9]{3})+(?:[.,][0-9]+|(?![0-9]))")
_GROUPED = re.compile(r"[0-9]{0,18}|[1-9][0-9]{0,2}(?:(\D)[0-9]{2,3})??(?:(\D)[0-9]{3}){1,4}")
_DECIMAL_MARK = re.compile(r"[0-9]([.,])[0-9]{2}(?![.,/-]?[0-9])")
_SIGN = r"(?:\p{Lu}{0,2}\p{Sc}|\b\p{Lu}{2,3})"
_MINUS = regex.compile(rf"(?<![\w-])(?:[-−–] ?|(\())(?:{_SIGN} ?)?\Z")
# A dash before a space may only follow a caption, and brackets in prose only explain.
_SURE_MINUS = regex.compile(r"[-−–]\S.*|.*-\Z|\(.*\)(?=[\t\n]|  |\Z)")
_BEFORE, _AFTER = regex.compile(rf"{_SIGN} ?\Z"), regex.compile(r"\s?(?:[\p{Sc}%]|\p{Lu}{3}\b)")
_EXPONENT = re.compile(r"-?[0-9](?:[.,][0-9]+)?[eE][+-][0-9]{2}")
_AFFIXES = re.compile(r"(?s)(.*?)[.,]?[0-9](?:.*[0-9])?(.*)")
_CURRENCY = regex.compile(r"\p{Lu}{0,2}\p{Sc}|(?<!\p{L})\p{L}{2,6}(?!\p{L})")
# The largest amounts of a document are searched for sums, which takes the square of their number.
_MOST_SUMMED = 60
_COIN = Decimal("0.05")


def _number(printed: str, mark: str | None) -> Decimal | None:
    """`mark` is the text's decimal mark, if it shows one. It decides what 1.250 is."""
    whole, last, fraction = re.split(r"([.,])(?=[0-9]+\Z)|\Z", printed)[:3]
    if last and len(fraction) == 3 and not re.search(r"\D|\A0|\A\Z|[0-9]{4}", whole):
        last = last if last == mark else None
    if not last or last in whole:
        whole, fraction = printed, ""
    if not _GROUPED.fullmatch(whole):
        return None
    return Decimal(f"0{re.sub('[^0-9]', '', whole)}.{fraction[:9]}")


def _spelt(number: Decimal) -> str:
    return format(number.normalize(), "f")


def _decimal_mark(text: str) -> str | None:
    return next(iter(commonest(_DECIMAL_MARK.findall(text))), None)


def _sign_at(text: str, mention: Mention) -> str:
    """The sign of a currency or a percentage beside a number, with any space between them."""
    start, end = mention[:2]
    near = _BEFORE.search(text, max(start - 5, 0), start), _AFTER.match(text, end)
    signs = (found[0] for found in near if found)
    return next((sign for sign in signs if "%" in sign or sign.strip().casefold() in _signs()), "")


def _affixes(typed: str) -> tuple[str, str]:
    found = _AFFIXES.fullmatch(re.sub(r"[-−–()+]", "", typed))
    return (found[1], found[2]) if found else ("", "")


@component("amount-kind@1")
@dataclass(frozen=True)
class Amount(Kind):
    """A number, written with at least so many `places`, and with these two marks.

    `affixes` are what the column has before and after a number, by the sign that is printed beside
    it. Under "*" are those for any other sign. A column that is not `signed`, such as one of
    discounts, drops a printed minus.
    """

    name = "amount"
    point: str = "."
    thousands: str = ""
    places: int = 2
    affixes: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    signed: bool = True

    def mentions(self, text: str) -> list[Mention]:
        return self._mentions(text, _decimal_mark(text))

    def _mentions(self, text: str, mark: str | None) -> list[Mention]:
        found = []
        for place in chain(_NUMBER.finditer(text), _SPACED.finditer(text)):
            if (number := _number(place[0], mark)) is None:
                continue
            start, end = place.span()
            values = [_spelt(number)]
            # With no sign of the decimal mark, 1.250 is more often a thousand, but need not be.
            if mark is None and (other := _number(place[0], ".")) not in (number, None):
                values.append(_spelt(other or number))
            plain = Mention(start, end, tuple(values), 1 / len(values))
            found += self._with_minus(text, plain) if number else [plain]
        return sorted(found)

    def _with_minus(self, text: str, plain: Mention) -> list[Mention]:
        """A number as it is negative, if it surely is, or both ways if it may be."""
        start, end = plain[:2]
        minus, after = _MINUS.search(text, max(start - 7, 0), start), text[end : end + 2]
        if minus and (not minus[1] or after[:1] == ")"):
            start, end = minus.start(), end + bool(minus[1])
        elif after.rstrip() == "-":
            end += 1
        else:
            return [plain]
        negative = Mention(start, end, (f"-{plain.values[0]}",))
        if not _SURE_MINUS.match(text[start : end + 2 if text[start] == "(" else end]):
            return [plain, negative]
        both = (*negative.values, plain.values[0])
        return [negative._replace(values=both if self.signed else both[::-1])]

    def values(self, typed: str) -> tuple[str, ...]:
        if _EXPONENT.fullmatch(typed := unicodedata.normalize("NFKC", typed)):
            return (_spelt(Decimal(typed.replace(",", "."))),)
        found = self._mentions(typed, self.point)
        longest = max(found, key=lambda m: m.end - m.start, default=Mention(0, 0, ()))
        before, after = typed[: longest.start].strip(" .+"), typed[longest.end :]
        is_sign = not re.search(r"\w", before) or before.casefold() in _signs()
        values = [value for value in longest.values if value[0] == "-"] or longest.values
        return tuple(values) if is_sign and re.fullmatch(r"\D{0,6}", after) else ()

    def order(self, value: str) -> float:
        return abs(float(value))

    def for_column(self, cells: Sequence[str]) -> "Amount":
        marks = re.findall(r"[0-9]([.,])[0-9]{1,2}(?![0-9])", "\n".join(cells))
        grouped = re.search(r"(?m)^\D*[1-9][0-9]{0,2}\.[0-9]{3}\D*$", "\n".join(cells))
        return replace(self, point=[*commonest(marks), "," if grouped else "."][0])

    def fitted(self, matches: Sequence[Match]) -> "Amount":
        by_sign = defaultdict(list)
        for match in matches:
            by_sign[_sign_at(match.text, match.mention)].append(_affixes(match.typed))
        affixes = {sign: commonest(each)[0] for sign, each in by_sign.items()}
        if len(set(affixes.values())) == 1:
            affixes = {"*": affixes.popitem()[1]}
        marks = [mark for mark in ("", ",", ".", " ", "'") if mark != self.point]
        forms = (Amount(self.point, *form, affixes) for form in product(marks, (2, 0, 1, 3)))
        # A value that is also printed without a minus says nothing of that.
        plain = {(m.text, m.value) for m in matches if f"-{m.value}" not in m.mention.values}
        kept = sum(m.value[0] == "-" for m in matches)
        dropped = sum((m.text, m.value) not in plain for m in matches)
        return replace(self.best(forms, matches), signed=kept >= dropped)

    def forms(self, match: Match) -> list[str]:
        return ["\0".join((_sign_at(match.text, match.mention), *_affixes(match.typed)))]

    def in_forms(self, forms: Sequence[str]) -> "Amount":
        each = (form.split("\0", 2) for form in reversed(forms))
        own = {sign: (before, after) for sign, before, after in each}
        return replace(self, affixes={**self.affixes, **own})

    def written(self, value: str, text: str, mention: Mention) -> str:
        number, other = Decimal(value), self.affixes.get("*", ("", ""))
        places = max(self.places, len(value.partition(".")[2]))
        marks = {ord(","): self.thousands, ord("."): self.point}
        before, after = self.affixes.get(_sign_at(text, mention), other)
        digits = f"{abs(number):,.{places}f}".translate(marks)
        return ("-" if number < 0 else "") + before + digits + after

    def relations(self, text: str, mentions: Sequence[Mention]) -> dict[str, list[str]]:
        # Numbers with no decimals and no currency are more often codes than amounts.
        exact = {
            mention.values[0]
            for mention in mentions
            if _DECIMAL_MARK.search(text, mention.start, mention.end)
            or _sign_at(text, mention).strip(" %")
        }
        # A credit note's amounts compare as an invoice's do.
        sizes = {value.lstrip("-") for value in exact or (m.values[0] for m in mentions)}
        found = ranks(sizes, float)
        numbers = sorted(n for n in map(Decimal, found) if n > 0)[-_MOST_SUMMED:]
        for near in pairwise(numbers):
            # Cash is rounded to the smallest coin.
            if near[1] - near[0] < _COIN and (near[0] % _COIN == 0) != (near[1] % _COIN == 0):
                for number in near:
                    found[_spelt(number)].append(f"rounded={number % _COIN == 0}")
        for n, small in enumerate(numbers):
            for large in numbers[n + 1 :]:
                if (total := _spelt(small + large)) in found:
                    # A tax or a discount is a whole or half percentage of what it is on.
                    steps = 200 * small / large
                    is_rate = abs(steps - round(steps)) * large < 2 and 1 <= steps <= 60
                    for value, part in (
                        (_spelt(small), "less"),
                        (_spelt(large), "more"),
                        (total, "sum"),
                    ):
                        found[value] += [part, f"{part} at a rate={is_rate}"]
        return {
            value: found.get(value.lstrip("-"), []) + ([] if value in exact else ["bare number"])
            for value in (mention.values[0] for mention in mentions)
        }


@cache
def _signs() -> dict[str, tuple[str, ...]]:
    """The codes that each sign can stand for, those of the larger economies first."""
    lands = "US DE GB JP CN IN CA AU CH SE NO DK PL CZ HU RO BR MX NZ SG HK MY ID ZA TR KR RU AE IL"
    found = defaultdict(list, {"rs": ["INR"], "us$": ["USD"], "fr": ["CHF"]})
    for land in lands.split():
        for code in get_territory_currencies(land):
            signs = {code, get_currency_symbol(code, "en"), get_currency_name(code, locale="en")}
            for sign in sorted(signs | {get_currency_symbol(code, f"und_{land}")}):
                found[sign.casefold()].append(code)
    return {sign: tuple(dict.fromkeys(codes)) for sign, codes in found.items()}


@component("currency-kind@1")
@dataclass(frozen=True)
class Currency(Kind):
    """A currency's code. `typed` has the column's own sign for it, by how often it is used."""

    name = "currency"
    signs: Mapping[str, tuple[str, ...]] = field(default_factory=_signs)
    typed: Mapping[str, str] = field(default_factory=dict)

    def mentions(self, text: str) -> list[Mention]:
        found = []
        for sign in _CURRENCY.finditer(text):
            if codes := self.signs.get(sign[0].casefold()):
                named = [code for code in codes if code in text]
                likely = named or [code for code in self.typed if code in codes] or codes[:1]
                values = tuple(dict.fromkeys((*likely, *codes)))
                found.append(Mention(*sign.span(), values, 1 / len(likely)))
        return found

    def fitted(self, matches: Sequence[Match]) -> "Currency":
        pairs = commonest(((match.value, match.typed) for match in matches), len(matches))
        return replace(self, typed=dict(pairs) | dict(reversed(pairs)))

    def written(self, value: str, text: str, mention: Mention) -> str:
        return self.typed.get(value, value)
