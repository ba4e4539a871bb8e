"""A string of names as CSL names, whichever way each is written.

The string is cut at commas into pieces. A piece is a whole name, or the family name of the given
names that follow it. Where both readings are possible, the list's other references decide.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from farfield.tasks.references.patterns import LOWER, PARTICLES, UPPER

Name = dict[str, str]

_OTHERS = re.compile(
    r"[\s,;&]*(?:(?:\bet\.?|&|\band) ?al(?:ii)?\b(?!-)\.?"
    r"|\band (?:\d+ )?(?:others|colleagues|co-?authors)\b"
    r"|\bu\. ?a\.|\bet coll\.|\by otros\b|\be\.a\.|\bи др\.?|等$)|(?<=[,;] )(?:\. ?){3}|…"
)
_ROLE = re.compile(
    r"[,\s]*(?:\((?i:eds?|editors?|hrsg|hgg?|éds?|dirs?|coords?|comps?|orgs?|trans)\.?\)"
    r"|(?<=[ ,])(?:[Ee]ds|ed|editors?|comps?|[Tt]rans|dirs?|Hrsg|Hgg?)\b\.?(?=$|,))"
)
_AND = re.compile(
    r"(\s*[;/|；·]\s*(?:and |& ?)?|,?\s+(?:and|AND|und|et|och|og|и|with)\s+|,?\s*&\s*"
    rf"|(?:(?<=\.),?|,)\s+(?:y|e|en|i|a|u\.)\s+(?={UPPER})|\s[-–]\s|(?<=\.)and\s"
    r"|,?\s+on behalf of (?:the )?|(?<=[A-Z.]),? for the "
    rf"|(?<={LOWER}{{2}})\.\s+(?={UPPER}{{2,}}[\w -]*,))"
)
_WEAK_AND = re.compile(rf"(\w+ [\w.]+) (?:y|e|en) (?={UPPER}[\w.]* {UPPER})")
_INITIALS = re.compile(
    rf"(?:-?{UPPER}(?:(?:h|u|a|hr)?\.|-{LOWER}\b\.?)?(?:-{LOWER}\.)?){{1,4}}|{LOWER}\."
)
_GLUED = re.compile(rf"(?<={UPPER}\.)(?={UPPER}\w{{2}}|{UPPER}{LOWER}\b(?!\.)|(?:van|von|de)\b)")
_BRACKETED = re.compile(rf" \(((?:{UPPER}\.[ -]?)+)\)")  # Marsh (D.)
# Marsh, D. Vesk, O.
_NO_COMMAS = re.compile(rf"(?:[\w-]++, (?:{UPPER}++\. ?)++)+[\w-]+, (?:{UPPER}\.? ?)+")
_SUFFIX = re.compile(r"(?:Jr|Sr|Jnr|jun|Junior|Júnior)\.?|II|III|IV|2nd|3rd|4th")
_ORGANISATION = re.compile(
    r"\b(?:of|for|the|on|für|pour|para|inc|ltd|llc|gmbh|e\.v|team|group|project|union|nations"
    r"|collab\w*|consorti\w+|committee|commissi\w+|comisión|council|conseil|consejo|organi[sz]a\w+"
    r"|associa\w+|asociación|societ\w+|société|sociedad\w*|institut\w*|istituto|universi\w+|agency"
    r"|agenc[ei]a?|departm?ent|minist\w+|bureau|office|cent(?:er|re|ro)s?|foundation|fondation"
    r"|academy|board|bank|fund|services?|survey|network|program(?:me)?|authority|administration"
    r"|government|parliament|national|international|federa\w+|corporation|company|laboratory"
    r"|library|museum|initiative|panel|investigators|contributors|developers|community|college"
    r"|statisti\w+|forum|alliance|news|european|research|health|world|bundes\w+|deutsche[rs]?"
    r"|\w*(?:stiftung|gesellschaft|kommission|verband|ministerium|gruppe|verein|institut))\b",
    re.I,
)
_UNSPACED = re.compile("[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]+")


@dataclass(frozen=True, slots=True)
class Order:
    """How a list writes its names."""

    inverted: bool = False  # the first name is "Marsh, Dana"
    family_first: bool = False  # names are "Marsh D", so "Marsh Dana" is one too


def usual_order(texts: Iterable[str]) -> Order:
    """The order of those names in a list that can be read in only one way."""
    votes: Counter[str] = Counter()
    for text in texts:
        first, *rest = _pieces(_AND.split(text)[0]) or [[]]
        if rest and _is_bare(first):
            votes["inverted"] += 1
        elif len(first) > 1 and _is_initials(first[0]) != _is_initials(first[-1]):
            votes["given first" if _is_initials(first[0]) else "family first"] += 1
    usual = max(votes, key=votes.__getitem__, default="")
    return Order(usual == "inverted", usual == "family first")


def parse_names(text: str, order: Order) -> list[Name]:
    text = _ROLE.sub("", _OTHERS.sub(",", text)).strip(" ,;:")
    text = _BRACKETED.sub(r", \1", text)
    if _NO_COMMAS.fullmatch(text):
        text = re.sub(rf"(?<={UPPER}\.) (?={UPPER}\w+,)", ", ", text)
    parts = _AND.split(_WEAK_AND.sub(r"\1 & ", text))
    names: list[Name] = []
    at = 0
    while at < len(parts):
        # "Food and Agriculture Organization" is one name; a semicolon always parts two.
        end = at
        while _is_impersonal(parts[end]) and end + 2 < len(parts) and ";" not in parts[end + 1]:
            if not _is_impersonal(parts[end + 2]):
                break
            end += 2
        whole = "".join(parts[at : end + 1])
        if _is_impersonal(whole) and _ORGANISATION.search(whole) and not _lists_people(whole):
            names.append({"literal": whole.strip(" ,")})
        else:
            for index in range(at, end + 1, 2):
                inverted = order.inverted and (index == 0 or ";" in text or "/" in text)
                names += _people(_pieces(parts[index]), inverted, order.family_first)
        at = end + 2
    return names


def _is_impersonal(text: str) -> bool:
    """Whether nothing in the text shows it to be a person's name."""
    pieces = _pieces(text)
    if len(pieces) == 2 and _is_bare(pieces[0]) and len(pieces[1]) == 1:
        return bool(_ORGANISATION.fullmatch(pieces[1][0].rstrip(".")))
    return not any(map(_has_initials, pieces))


def _lists_people(text: str) -> bool:
    """Whether several full names come with the organisation's."""
    pieces = [piece for part in _AND.split(text)[::2] for piece in _pieces(part)]
    return sum(len(piece) > 1 and not _is_organisation(piece) for piece in pieces) > 1


def _has_initials(piece: list[str]) -> bool:
    return any(map(_is_initials, piece)) and not _is_organisation(piece) and not _is_acronym(piece)


def _is_acronym(piece: list[str]) -> bool:
    word = piece[0].strip("()")
    return len(piece) == 1 and len(word) > 2 and word.isalnum() and word.isupper()


def _is_organisation(piece: list[str]) -> bool:
    words = [word for word in piece if not _is_initials(word) or len(word.strip(".")) > 2]
    return len(words) > 1 and bool(_ORGANISATION.search(" ".join(words)))


def _pieces(text: str) -> list[list[str]]:
    text = _GLUED.sub(" ", re.sub(r"(?<=\w) \.", ".", text).replace("‐", "-"))
    found = (piece.split() for piece in re.split("[,，、]", text))
    return [words for words in found if any(map(str.isalpha, "".join(words)))]


@lru_cache(maxsize=1 << 12)
def _is_initials(word: str) -> bool:
    return bool(_INITIALS.fullmatch(word)) and word not in PARTICLES


def _is_bare(piece: list[str]) -> bool:
    """Whether the piece is one family name and nothing more."""
    rest = [word for word in piece[:-1] if word.lower() not in PARTICLES or _is_initials(word)]
    if "y" in piece[1:-1] or (piece and _SUFFIX.fullmatch(piece[-1])):
        return len(rest) <= 1
    return bool(piece) and not rest


def _only_initials(piece: list[str]) -> bool:
    return _is_initials(piece[0]) and all(
        _is_initials(word) or word in PARTICLES or _SUFFIX.fullmatch(word) for word in piece
    )


def _people(pieces: list[list[str]], inverted: bool, family_first: bool) -> Iterator[Name]:
    suffixes = {}
    kept: list[list[str]] = []
    for piece in pieces:
        if kept and len(piece) == 1 and _SUFFIX.fullmatch(piece[0]):
            suffixes[len(kept) - 1] = piece[0]
        else:
            kept.append(piece)
    at = 0
    while at < len(kept):
        first, piece = at, kept[at]
        if at + 1 < len(kept) and _is_pair(kept, at, inverted):
            given, at = kept[at + 1], at + 2
            # "Vesk, O., van der" and "Marsh, Dana, A." have one comma too many.
            if at < len(kept) and _belongs_to_given(kept[at]):
                given, at = given + kept[at], at + 1
            name = _name(piece, given)
        else:
            name, at = _whole_name(piece, family_first), at + 1
        suffix = suffixes.get(first) or suffixes.get(at - 1)
        yield {**name, "suffix": suffix} if suffix and "family" in name else name


def _belongs_to_given(piece: list[str]) -> bool:
    return all(word in PARTICLES or (_is_initials(word) and "." in word) for word in piece)


def _is_pair(pieces: list[list[str]], at: int, inverted: bool) -> bool:
    """Whether this piece is a family name whose given names are the next."""
    piece, following = pieces[at], pieces[at + 1]
    if _UNSPACED.fullmatch(piece[0]) or _is_organisation(following):
        return False
    if _only_initials(following) and not (len(following) == 2 and _is_acronym(following[:1])):
        return not (len(following) > 1 and "." not in following[0] and len(following[0]) > 1)
    given_follow = at + 2 < len(pieces) and _only_initials(pieces[at + 2])
    if _is_bare(piece):
        return not (given_follow and at > 0 and _is_bare(following))
    if any(_is_initials(word) and (len(word) < 3 or "." in word) for word in piece):
        return False
    if _is_organisation(piece):
        return False
    if len(following) == 1:
        return not given_follow
    return (inverted and at == 0) or (_is_initials(following[-1]) and "." in following[-1])


def _whole_name(words: list[str], family_first: bool) -> Name:
    if _is_organisation(words) or _is_acronym(words) or _UNSPACED.fullmatch(words[0]):
        return {"literal": " ".join(words)}
    if len(words) > 2 and _SUFFIX.fullmatch(words[-1]):
        return {**_whole_name(words[:-1], family_first), "suffix": words[-1]}
    if _is_bare(words):
        return _name(words, [])
    initial = list(map(_is_initials, words))
    if all(initial):
        # A short family name in capitals looks like initials: "LI X", "J. WU".
        lengths = [0 if "." in word else len(word) for word in (words[0], words[-1])]
        first = lengths[0] > lengths[1] or (lengths[0] == lengths[1] and family_first)
        return _name(words[:1], words[1:]) if first else _name(words[-1:], words[:-1])
    capitals = [word.isupper() and len(word) > 2 and "." not in word for word in words]
    if capitals[0] and not words[-1].isupper() and (family_first or not initial[0]):
        count = next(at for at, word in enumerate(words) if at and not capitals[at])
        return _name(words[:count], words[count:])
    if (
        capitals[-1]
        and not capitals[0]
        and not initial[0]
        and not (initial[-1] and (family_first or len(words[-1]) < 4))
    ):
        count = capitals.index(True)
        return _name(words[count:], words[:count])
    tail = next((at for at in range(1, len(words)) if _only_initials(words[at:])), None)
    if tail is not None and not (initial[0] and "." in words[0]):
        return _name(words[:tail], words[tail:])
    if len(words) > 5 or any(_is_common_word(word) for word in words[1:-1]):
        return {"literal": " ".join(words)}
    if family_first and not any(initial):
        return _name(words[:-1], words[-1:])
    last_initial = max((at for at, is_one in enumerate(initial[:-1]) if is_one), default=None)
    particle = next((at for at in range(1, len(words) - 1) if words[at].lower() in PARTICLES), None)
    if "y" in words[2:-1]:
        particle = words.index("y") - 1
    if last_initial is not None and (initial[0] or last_initial == len(words) - 2):
        count = last_initial + 1
    else:
        count = particle or len(words) - 1
    return _name(words[count:], words[:count])


def _is_common_word(word: str) -> bool:
    return len(word) > 2 and word.islower() and word not in PARTICLES


def _name(family: list[str], given: list[str]) -> Name:
    name = {}
    for words in (family, given):
        if len(words) > 1 and _SUFFIX.fullmatch(words[-1]):
            name["suffix"] = words[-1]
    family, given = (
        words[:-1] if len(words) > 1 and words[-1] == name.get("suffix") else words
        for words in (family, given)
    )
    before = next(at for at, w in enumerate(family) if w not in PARTICLES or at == len(family) - 1)
    after = next((at for at in range(len(given), 0, -1) if given[at - 1] not in PARTICLES), 0)
    parts = {
        "family": " ".join(family[before:]).rstrip("."),
        "given": " ".join(given[:after]),
        "dropping-particle": " ".join(given[after:]),
        "non-dropping-particle": " ".join(family[:before]),
    }
    return {key: value for key, value in parts.items() if value} | name
