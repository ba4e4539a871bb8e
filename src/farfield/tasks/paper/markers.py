"""What has the syntax of a citation marker. Whether it is one, the linker decides."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from farfield.tasks.paper.prose import RAISED_DIGITS

# The forms of marker. A paper's style is the form that most of its citations have.
BRACKETS, PARENTHESES, RAISED, YEAR, KEY = (
    "brackets",
    "parentheses",
    "superscript",
    "author-year",
    "key",
)
GLUED = "glued"  # a superscript in a text that cannot show one, as in "tides.12,13"
WORDED = "worded"  # "ref. 12"

LOWERED = str.maketrans(RAISED_DIGITS + "⁻", "0123456789-")
_DASH = "[-‐‑‒–—−~]{1,2}"
_ITEM = re.compile(rf"(\d{{1,4}})[a-z]?(?:(?:\], ?\[|\]|\))? ?{_DASH} ?[\[(]?(\d{{1,4}})[a-z]?)?")
_LIST = rf"\d{{1,3}}[a-z]?(?>(?: ?(?:[,;，、]|{_DASH}) ?|,? (?:and|&) )\d{{1,3}}[a-z]?){{0,60}}+"
_LEAD = r"(?:(?:[Ss]ee|e\. ?g\.|cf\.|also|[Rr]efs?\.?|[Rr]eviewed in|and|in|vgl\.)[, ]{1,2}){0,3}"
_PLACE = r"(?:[,:;] ?(?:[^\W\d_]|§)[^\[\]()]{0,40})?"
_NUMBERS = {
    BRACKETS: rf"[\[［] ?{_LEAD}({_LIST}(?:\] ?{_DASH} ?\[{_LIST})?){_PLACE} ?[\]］]",
    PARENTHESES: rf"\( ?{_LEAD}({_LIST}(?:\){_DASH}\({_LIST})?)(?:, pp?\. ?[\d–-]+)? ?\)",
    WORDED: rf"(?:[Rr]efs?\.?|[Rr]eferences?) \(?({_LIST})",
    GLUED: rf"(?:(?<=[^\W\d_]{{3}})|(?<=[^\d\s][.,;:)”])|(?<=\d{{4}}[.,])(?=\d+ [A-Z]))"
    rf"({_LIST})\)?(?=[.,;:]?(?:\s|$))",
}
_PATTERNS = {form: re.compile(pattern) for form, pattern in _NUMBERS.items()}
# Brackets are mathematics after these signs and, if they hold two bounds, beside these words.
_SIGNED = re.compile(r"(?:[=∈∉⊂⊆⊃⊇×∪∩↦≔]|[\])] ?→) ?\Z")
_BOUNDS = re.compile(r"[\[(] ?(\d+) ?[,;–-] ?(\d+) ?[\])]")
_BEFORE_BOUNDS = re.compile(
    r"\b(?:(?:in|into|on|onto|over|to|within|from|outside) (?:the|an?) "
    r"(?:(?:closed|open|bounded|integer|real) )?(?:interval|range|segment)(?: of)?"
    r"|(?:lies?|lay|lying|values?|rang(?:es?|ed|ing)|uniform(?:ly)?|continuous|differentiable"
    r"|integrable|bounded|increasing|decreasing|monoton\w+|convex|concave|(?:re)?scaled|clipped"
    r"|normali[sz]ed|[b-zα-ω𝑎-𝑧](?<![-/’'.].)) (?:in|on|over|to|within)"
    r"|Intervall|intervalle|intervalo) \Z"
)
_AFTER_BOUNDS = re.compile(r" ?[×∪∩⊂⊆∋→]| (?:interval|range)\b(?! from)")
_RAISED = re.compile(
    rf"[{RAISED_DIGITS}][{RAISED_DIGITS}]*[a-z]?"
    rf"(?>(?: ?[,⁻–-] ?|⁻⁻|[ e](?=[{RAISED_DIGITS}]))[{RAISED_DIGITS}]+[a-z]?\b)*+"
)
_CHARGE = re.compile(rf"[²³⁴⁵⁶][⁺⁻](?!⁻| ?[{RAISED_DIGITS}])")  # of an ion
_ANY_RAISED = re.compile(f"[{RAISED_DIGITS}⁻]")
_RAISED_ITEM = re.compile(r"(\d{1,4})(?:[a-df-z]\b)?(?: ?(?:--?|–|e) ?(\d{1,4}))?")
_KEYS, _KEY = re.compile(r"\[([^\[\]\n]{2,200})\]"), re.compile(r"[^\s,;](?:[^,;]*[^\s,;])?")
_YEAR = re.compile(
    r"(?:(?<![\d.–/-])(1[5-9]\d\d|20\d\d)(?![\d%]|[.,]\d{1,3}\b)"
    r"( ?[a-h](?![\w’'.]|\s[a-z])|[a-z](?!\w))?"
    r"((?: ?(?:,|and|und|et|&|/) ?[a-h](?![\w.]| [a-z]))*)"
    r"|(in press|forthcoming|n\. ?d\.|submitted))"
)
# Where one may begin. This is found many times faster.
_SIGN_OF_YEAR = re.compile(r"1(?=[5-9]\d\d)|2(?=0\d\d)|in press|forthcoming|n\.(?= ?d\.)|submitted")
_NAME = (
    r"(?:(?:[Vv][ao]n|[Dd][aeiou][lnrs]?|[Ll][ae]|[Tt]e[nr]|[ae]l)[ -]){0,2}"
    r"(?:d['’])?[^\W\d_a-zà-öø-ÿа-я](?:[^\W\d_]|[-‐'’](?=\w\w))*"
)
_AND = r"(?:and|&|und|et|y|e|и|en)"
# Names as they stand before a year, up to that.
_NAMES = re.compile(
    rf"(?<![\w-]){_NAME}(?: {_NAME}){{0,3}}?(?: ?/ ?{_NAME}){{0,5}}"
    rf"(?:(?:, {_NAME}){{0,5}},? {_AND} {_NAME}(?: {_NAME})?)?"
    r"(?:,? (?:et\.? ?al\b\.?|u\. ?a\.|и др\.|and colleagues))?(?:['’]s?)?[ ,]*[(\[]?\Z"
)
_SIGN_OF_GLUED = re.compile(r"[0-9](?:(?<=[a-z)].)|(?<=[a-z)][.,].))")
LONGEST_RANGE, _REACH = 60, 130


class Candidate(NamedTuple):
    """One number, range, key or year. `group` is the stretch that it shares with its fellows."""

    form: str
    start: int
    end: int
    keys: tuple[str, ...]  # the numbers of a range; or a year and its letter
    group: tuple[int, int]


class Offer(NamedTuple):
    """A candidate's options: the features of each entry, and of its being unlisted, at -1."""

    candidate: Candidate
    zone: str
    options: dict[int, list[str]]
    # For each option: where the marker begins, and whether it agrees with the entry.
    fits: dict[int, tuple[int, bool]]
    further: tuple[int, ...] = ()  # the other entries of a range


def numbers_in(text: str, start: int, end: int, glued: bool) -> Iterator[Candidate]:
    """Yield the numeric candidates of a stretch. `glued` says that the text has no superscripts."""
    own = text[start:end]
    lowered = _ANY_RAISED.sub(lambda found: found[0].translate(LOWERED), own)
    taken = bytearray(len(own))
    matches = (
        [(BRACKETS, x) for x in _PATTERNS[BRACKETS].finditer(lowered)]
        if "[" in own or "［" in own
        else []
    )
    matches += [(WORDED, x) for x in _PATTERNS[WORDED].finditer(lowered)] if "ef" in own else []
    raised = _RAISED.finditer(own) if lowered != own else ()
    matches += [(RAISED, x) for x in raised if not _CHARGE.match(own, x.start())]
    matches += [(PARENTHESES, x) for x in _PATTERNS[PARENTHESES].finditer(own)]
    if glued and _SIGN_OF_GLUED.search(own):
        matches += [(GLUED, x) for x in _PATTERNS[GLUED].finditer(own)]
    for form, match in matches:
        first, last = match.span(form != RAISED)
        if taken[first] or (form in (BRACKETS, PARENTHESES) and _is_mathematics(own, match)):
            continue
        taken[first:last] = b"\1" * (last - first)
        group = (start + match.start(), start + match.end())
        for item in (_RAISED_ITEM if form == RAISED else _ITEM).finditer(lowered, first, last):
            low, high = int(item[1]), int(item[2] or item[1])
            if high < low and item[2] and len(item[2]) < len(item[1]):  # 23-7
                high = int(item[1][: -len(item[2])] + item[2])
            numbers = range(low, high + 1) if 0 <= high - low <= LONGEST_RANGE else (low, 0)
            yield Candidate(
                form, start + item.start(), start + item.end(), tuple(map(str, numbers)), group
            )


def _is_mathematics(text: str, group: re.Match[str]) -> bool:
    """Whether numbers in brackets are an interval or a vector, as in "x ∈ [1, 5]"."""
    start, end = group.span()
    if _SIGNED.search(text, max(start - 4, 0), start):
        return True
    if not (bounds := _BOUNDS.fullmatch(text, start, end)) or int(bounds[1]) >= int(bounds[2]):
        return False
    is_led = _BEFORE_BOUNDS.search(text, max(start - 40, 0), start)
    return bool(is_led or _AFTER_BOUNDS.match(text, end))


def keys_in(text: str, start: int, end: int) -> Iterator[Candidate]:
    """Yield all that stands in square brackets, as in [Tam04, OT16]."""
    for group in _KEYS.finditer(text, start, end):
        for item in _KEY.finditer(text, *group.span(1)):
            yield Candidate(KEY, *item.span(), (key_of(item[0]),), group.span())


def key_of(label: str) -> str:
    return label.replace("⁺", "+").replace(" ", "").translate(LOWERED)


def years_in(text: str, start: int, end: int) -> Iterator[Candidate]:
    """Yield each year, and each further letter of "2004a,b". Its group is what may hold names."""
    reach = start
    for sign in _SIGN_OF_YEAR.finditer(text, start, end):
        if sign.start() < reach or not (year := _YEAR.match(text, sign.start(), end)):
            continue
        low, stop = max(reach, year.start() - _REACH), year.start(3) if year[1] else year.end()
        keys = (year[1] or "", (year[2] or "").strip())
        yield Candidate(YEAR, year.start(), stop, keys, (low, year.start()))
        for letter in re.finditer(r"\b[a-h]\b", year[3] or "") if year[2] else ():
            at = stop + letter.start()
            yield Candidate(YEAR, at, at + 1, (year[1], letter[0]), (at, at))
        reach = year.end()


def names_before(text: str, candidate: Candidate) -> int:
    """Return where the names begin that lead up to a year, or else the year."""
    low, high = candidate.group
    found = _NAMES.search(text, max(low, high - 80), high)
    return found.start() if found else candidate.start
