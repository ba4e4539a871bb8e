"""The names of firms, which end in a legal form and are often printed in short as well."""

from collections.abc import Iterator, Sequence
from itertools import islice

import regex

from farfield.tasks.records.captions import meanings
from farfield.tasks.records.values.kinds import Match, Mention, spelt, words_of

# Those that could be words or initials count only in capitals.
_FORM = (
    r"(?i:(?:sdn|pty|pte|pvt)\.? )?"
    r"(?:(?i:ltda?|limited|inc|incorporated|l\.?l\.?[cp]|corp|corporation|co|company|plc|g?gmbh"
    r"|mbh|ohg|kgaa|gbr|s\.?[aà]\.?r\.?l|eurl|s\.?r\.?[lo]|s\.?p\.?a|aps|oyj?|lda|kft|bhd|s/b|a/s"
    r"|sp\.? z o\.? ?o|e\.[kv])|A[BGS]|[KU]G|HB|SE|S\.?A\.?S?U?|S\.?L\.?U?|[BN]\.?V|L\.?P)"
)
_ENDS_IN_FORM = regex.compile(rf"(?<!\w){_FORM}\.?\Z")
_FORMS = regex.compile(rf"(?<=[\s,]){_FORM}(?![\w/-]|\.\w|\.?,? (?:& )?{_FORM}\b)")
_WORDS_BEFORE = regex.compile(
    r"(?r)(?<!\S)\p{Lu}[\w.'’&-]*,? (?:(?:[\p{Lu}(][\w.'’&)-]*,?|[&+]|and|und|of|d\w\w?) ){0,6}"
)
# No firm is called by one of these words alone, so its name began in the line above.
_TRADE = regex.compile(
    r"(?i)(?:suppl(?:y|ies)|services|solutions|systems|holdings?|group|trading|industries|partners"
    r"|enterprises?|technologies|international|associates|consulting|products|engineering"
    r"|logistics|marketing|resources|restaurant),? "
)
_LONGEST, MOST_FIRMS = 90, 70
# A column has firms if this share of its values has a legal form.
_SHARE_OF_FIRMS = 0.3


def is_firm(name: str) -> bool:
    form = _ENDS_IN_FORM.search(name, max(len(name) - 24, 0))
    return bool(form and form.start())


def firms(text: str) -> Iterator[tuple[int, int]]:
    """Yield each run of capitalised words that ends in a legal form."""
    for form in _FORMS.finditer(text):
        start = max(form.start() - _LONGEST, 0)
        # The legal form may have wrapped to a line of its own.
        if words := _WORDS_BEFORE.match(text[start : form.start() - 1] + " "):
            at = start + words.start()
            if _TRADE.fullmatch(words[0]) and text[at - 1 : at] == "\n":
                above = _WORDS_BEFORE.match(text[start : at - 1] + " ")
                at = start + above.start() if above else at
            yield at, form.end()


def compared(text: str, mentions: Sequence[Mention]) -> dict[str, list[str]]:
    """Return features that say whether each value is a firm's whole name."""
    runs = {spelt(text[start:end]) for start, end in islice(firms(text), MOST_FIRMS)}
    openings = {run[:n] for run in runs for n in range(4, len(run))} - runs
    endings = {run[n:] for run in runs for n in range(1, len(run))} - runs
    found: dict[str, list[str]] = {}
    for start, end, (value, *_), _ in mentions:
        name = text[start:end]
        # A logo's one word may stand right above the whole name.
        is_logo = text[end : 2 * end - start + 2].casefold() == f"\n{name} ".casefold()
        facts = {
            "a firm in short": value in openings or is_logo,
            "the end of a firm": value in endings,
            "more than a firm": value not in runs and value.endswith(tuple(runs)),
            "no name": name[:1].islower() or sum(map(str.isdigit, name)) > 1 or ":" in name,
        }
        facts["a firm"] = is_firm(name) and value not in openings and value not in endings
        found.setdefault(value, [fact for fact, holds in facts.items() if holds])
    return found


def party_of(heading: str, matches: Sequence[Match]) -> str:
    """Return whose name a column of texts has, if its heading or its values show that they are."""
    means, others = meanings(*(word for word in words_of(heading) if word != "name"))
    party = {"supplier": "sender", "customer": "receiver"}.get(" ".join(means), "")
    if sum(is_firm(match.typed) for match in matches) > _SHARE_OF_FIRMS * len(matches):
        return party or "either"
    return "" if others else party
