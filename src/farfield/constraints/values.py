"""What a span's text stands for, and the normalisers that any task may use."""

import math
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache, partial

from farfield.constraints.times_and_names import surname, time_of_day
from farfield.core.registry import FUNCTIONS, TextFunction
from farfield.errors import FarfieldError

_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"\d+(?:[.,'’]\d+| \d{3}(?!\d))*|(?<!\w)\.\d+")
_DIGITS = re.compile(r"(\d{1,18})")

Reader = Callable[[str], tuple[str, ...]]
SortKey = tuple[float, tuple[str | int, ...]]


def plain(text: str) -> str | None:
    """The words, without case or punctuation."""
    return " ".join(_WORD.findall(text.casefold())) or None


def number(text: str) -> str | None:
    """The first number: $1,234.50 and 1.234,5 € both give 1234.5, and 1,234 gives 1234."""
    if not (found := _NUMBER.search(text)):
        return None
    digits = re.sub("['’ ]", "", found[0])
    *groups, last = re.split("[.,]", digits)
    mark = digits[-len(last) - 1] if groups else ""
    grouping = mark == "," and len(last) == 3 and len(groups) == 1 and groups != ["0"]
    point = "." if groups and digits.count(mark) == 1 and not grouping else ""
    sign = "-" if re.search(r"(?<!\w)[-−][^\w\s]?$", text[: found.start()]) else ""
    value = format(Decimal(sign + "".join(groups) + point + last), "f")
    return value.rstrip("0").rstrip(".") if point else value


FUNCTIONS.add("plain@1", plain)
FUNCTIONS.add("number@1", number)
FUNCTIONS.add("time@1", time_of_day)
FUNCTIONS.add("surname@1", surname)


def check_normaliser(name: object) -> None:
    if not isinstance(name, str):
        raise FarfieldError(
            f"a normaliser is given by its name, such as 'plain@1', not as {name!r:.60}. "
            "Name a function of your own with farfield.register."
        )
    _ = FUNCTIONS[name]


def reader(normaliser: str) -> Reader:
    """Gives the values that a text may stand for, likeliest first; none if it cannot be read."""
    return _reader(normaliser, FUNCTIONS[normaliser])


@lru_cache(maxsize=32)
def _reader(name: str, function: TextFunction) -> Reader:
    read = partial(_read, name, function)
    remembered = lru_cache(maxsize=1 << 16)(read)
    return lambda text: remembered(text) if len(text) <= 200 else read(text)


def _read(name: str, function: TextFunction, text: str) -> tuple[str, ...]:
    try:
        found = function(unicodedata.normalize("NFC", " ".join(text.split())))
    except Exception as error:
        raise FarfieldError(f"the normaliser {name} failed on {text!r:.60}: {error!r}") from error
    if isinstance(found, list | tuple):
        return tuple(dict.fromkeys(map(str, found)))
    return () if found is None else (str(found),)


@lru_cache(maxsize=1 << 12)
def sort_key(value: str) -> SortKey:
    """Numbers by size, then other values with their runs of digits as numbers: A9 before A10."""
    try:
        if math.isfinite(size := float(value)):
            return size, ()
    except ValueError:
        pass
    return math.inf, tuple(int(p) if n % 2 else p for n, p in enumerate(_DIGITS.split(value)))
