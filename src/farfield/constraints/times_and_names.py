"""Times of day and surnames, as rules compare them."""

import re

_TIME = re.compile(
    r"(?<!\d)(\d{1,2}?)(?:\s?[:.h]\s?)?(\d\d)?(?::\d\d)?(?!\d)"
    r"\s?(?:(noon|midnight)|([ap])\.?\s?(?:m|(?![a-z])))?"
)
_NAMED = {"noon": 12, "midday": 12, "midnight": 0}
# Without am or pm, an hour before this one is likelier to be in the afternoon.
_EARLIEST = 8
_NOT_SURNAMES = frozenset(
    ("dr", "prof", "professor", "mr", "mrs", "ms", "jr", "sr", "ii", "iii", "ph", "phd", "md")
)


def time_of_day(text: str) -> list[str]:
    """HH:MM on the 24-hour clock. "3:30" has two readings, and so agrees with 3:30 PM and 15:30."""
    text = text.lower()
    if not (found := _TIME.search(text)):
        return [f"{_NAMED[word]:02}:00" for word in re.findall("[a-z]+", text) if word in _NAMED]
    hour, minute = int(found[1]), int(found[2] or 0)
    if hour > 24 or minute > 59:
        return []
    if hour > 12 or hour == 0:
        hours = [hour % 24]
    elif found[3] and hour == 12:
        hours = [_NAMED[found[3]]]
    elif found[4]:
        hours = [hour % 12 + 12 * (found[4] == "p")]
    else:
        hours = [hour, (hour + 12) % 24][:: 1 if hour >= _EARLIEST else -1]
    return [f"{hour:02}:{minute:02}" for hour in hours]


def surname(text: str) -> str | None:
    """The last capitalised word that is no initial or title, without its case."""
    for word in reversed(re.findall(r"[^\W\d_]{2,}", text)):
        if word[0].isupper() and word.casefold() not in _NOT_SURNAMES:
            return str(word).casefold()
    return None
