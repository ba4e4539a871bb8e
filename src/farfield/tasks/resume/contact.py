"""JSON Resume's basics. E-mail addresses, phone numbers and links have a fixed syntax."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from urllib.parse import quote

from farfield.tasks.resume.headings import section_named
from farfield.tasks.resume.lists import Record, trimmed
from farfield.tasks.resume.outline import Section
from farfield.tasks.resume.vocabulary import STATES, word_class

LINK = re.compile(
    r"""(?<![\w@./-])(?:
      (?i:https?://|www\.)[^\s<>()|,;"]*[\w/]
    | (?:[A-Za-z][a-zA-Z\d-]{1,62}\.){1,4}
      (?:com|org|net|io|dev|me|co|edu|ai|app|design|info|uk|de|ca|[a-z]{2}(?=/))
      (?:/[^\s<>()|,;"]*[\w/]|/)?(?![\w@]|\.\w)
    )""",
    re.VERBOSE,
)
_EMAIL = re.compile(r"(?<![\w.+'-])\w[\w.+'-]{0,63}@[\w-]+(?:\.[\w-]+)+")
# A number without its country's code may be of any country. These have the commonest shapes.
_COUNTRIES = ("US", "GB", "IN", "DE", "FR", "ES", "AU", "MX", "BR")
_LEAST_DIGITS, _MOST_NUMBERS = 7, 6
_BETWEEN_DETAILS = re.compile(r"[\n\t|•·]")
_POSTCODE = re.compile(
    r"\b(?:\d{5}-\d{4}|\d{4,6}|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b"
)
_PLACE = re.compile(r"[^\d,@:/©]{2,30}(?:, [^\d,@:/©]{2,30}){1,2}")
_PLACE_WORDS = {"state", "region", "city"}
_DATES_AND_CODES = re.compile(
    r"(?<![\d+.-])(?<!\d )(?:(?:1[89]|20)\d\d ?[-–—] ?(?:1[89]|20)\d\d|\d{5}-\d{4}"
    r"|\d\d?[./-]\d\d?[./-](?:19|20)\d\d|(?:19|20)\d\d-[01]\d-[0-3]\d)(?![.-]?\d)"
    r"|(?<=[A-Z]{2} )\d{5}(?= )"
)
_PHONE_CAPTION = re.compile(
    r"(?i)\b(?:\w*phone|t[eé]l(?:[eé]fono?)?|mobile?|cell|móvil|home|work)\b[.:\s]*"
)
_NETWORKS = {
    name.lower(): name
    for name in (
        "Behance", "Bitbucket", "Dribbble", "Facebook", "GitHub", "GitLab", "Instagram", "Kaggle",
        "LinkedIn", "Medium", "ORCID", "StackOverflow", "Twitter", "X", "Xing", "YouTube",
    )
}  # fmt: skip
_CAPTION = re.compile(
    r"(?i)\(?(?:name|address|location|(?:tele)?phone|tel|home|cell|mobile|e-?mail|web(?:site)?"
    r"|nom(?:bre)?|anschrift|adresse|dirección|téléphone|tel[eé]fono?"
    rf"|portfolio|{'|'.join(_NETWORKS)}|[mept])\.?(?: (?:no|number|address)\.?)?\)?"
)
# How far down an e-mail address or a number is the writer's own, whatever section it fell in.
_TOP = 400
# Contact details that are longer than this are something else.
_SEARCHED = 5000


def with_stray_details(parts: Sequence[Section]) -> Sequence[Section]:
    """Details without a heading, as at the foot of a page, fall in the section above them.

    Such a line is told from a referee's by the writer's name in its e-mail address.
    """
    contacts = [part for part in parts if part.section == "contact"]
    if _EMAIL.search(repr(contacts)):  # in any field, line or link
        return parts
    names = (entry.fields.get("name", "") for part in contacts for entry in part.entries)
    # A name with no details beside it may have been taken for a headline.
    headlines = (line for part in parts if part.section == "headline" for line in part.lines[:1])
    words = re.findall(r"[a-z]{3,}", (" ".join(names) or " ".join(headlines)).lower())
    stray: dict[str, None] = {}

    def without_stray(lines: list[str]) -> list[str]:
        for line in lines:
            pieces = map(str.strip, _BETWEEN_DETAILS.split(line.lower()))
            boxes = [x.partition("@")[0] for x in pieces if _EMAIL.fullmatch(x)]
            if any(word in box for word in words for box in boxes):
                stray[line] = None
        return [line for line in lines if line not in stray]

    kept = [
        replace(
            part,
            lines=without_stray(part.lines),
            entries=[replace(x, lines=without_stray(x.lines)) for x in part.entries],
        )
        for part in parts
    ]
    return [*kept, Section("contact", "", [], [*stray], [])]


def basics(
    parts: Sequence[Section], whole: str, margins: Sequence[str], lists: Sequence[str]
) -> tuple[Record, list[str]]:
    """The contact details, and what else their lines held.

    `lists` are the lines of sections that name no other people, where an address may have fallen.
    """
    fields: dict[str, str] = {}
    lines = []
    for part in parts:
        for entry in part.entries:
            lines += [x for name, x in entry.fields.items() if fields.setdefault(name, x) != x]
            lines += [*entry.notes, *entry.lines]
        lines += part.lines
    text = "\n".join(lines)
    targets = [target for part in parts for target in part.links]
    hidden = [target for target in targets if target.startswith(("mailto:", "tel:"))]
    wider = "\n".join([text, *hidden, *margins, whole[:_TOP].rpartition("\n")[0]])
    email = "".join(_EMAIL.findall("\n".join([wider, *lists]))[:1])
    phone = _phone(LINK.sub("\n", wider))
    if "location" not in fields and "address" not in fields:
        fields["location"] = _place_beside([x for x in (email, phone) if x], margins)
    written = LINK.findall(text[:_SEARCHED])
    urls = _distinct([*filter(LINK.match, targets), *written])
    site = next((url for url in urls if "network" not in _profile(url)), None)
    for used in sorted(filter(None, (email, phone, *written)), key=len, reverse=True):
        text = text.replace(used, "\n")
    record = {
        "name": fields.get("name"),
        "label": None,
        "email": email,
        "phone": phone,
        "url": site,
        "summary": None,
        "location": {"address": fields.get("address"), **_place(fields.get("location", ""))},
        "profiles": [_profile(url) for url in urls if url != site],
    }
    return record, list(filter(_is_news, map(trimmed, _BETWEEN_DETAILS.split(text))))


def _place_beside(details: Sequence[str], margins: Sequence[str]) -> str:
    """No tagger reads the margins. Beside these details, "Leeds, UK" is taken by its shape."""
    lines = (line for line in margins if any(detail in line for detail in details))
    for piece in (x.strip() for line in lines for x in _BETWEEN_DETAILS.split(line)):
        found = _PLACE.fullmatch(_POSTCODE.sub("", piece).strip())
        if found and _PLACE_WORDS & set(map(word_class, found[0].replace(",", "").split())):
            return piece
    return ""


def _is_news(text: str) -> bool:
    heading = section_named(text)
    is_caption = _CAPTION.fullmatch(text) or (heading and heading.section == "contact")
    return any(map(str.isalnum, text)) and not is_caption


def _phone(text: str) -> str | None:
    """The first number that some country could have, as it is written.

    One with a caption or a country's code comes before a bare one, which may be any other number.
    """
    from phonenumbers import Leniency, PhoneNumberMatch, PhoneNumberMatcher

    text = _DATES_AND_CODES.sub("\n", text[:_SEARCHED].replace("\t", "\n"))

    found = [
        match
        for country in _COUNTRIES
        for match in islice(PhoneNumberMatcher(text, country, Leniency.POSSIBLE), _MOST_NUMBERS)
        if sum(map(str.isdigit, match.raw_string)) >= _LEAST_DIGITS
    ]
    captioned = {caption.end() for caption in _PHONE_CAPTION.finditer(text)}

    def rank(match: PhoneNumberMatch) -> tuple[bool, int, int]:
        return match.start not in captioned and text[match.start] != "+", match.start, -match.end

    first = min(found, key=rank, default=None)
    return first.raw_string if first else None


def as_url(link: str) -> str:
    """Return a link as a valid URI. A % that begins no escape is escaped itself."""
    whole = link if re.match(r"(?i)[a-z]+://", link) else f"https://{link}"
    address, mark, fragment = re.sub(r"%(?![\da-fA-F]{2})", "%25", whole).partition("#")
    return mark.join(quote(part, safe=":/?@!$&'()*+,;=%") for part in (address, fragment))


def _distinct(links: Iterable[str]) -> list[str]:
    """A link's target and its text differ in little but the scheme."""
    found: dict[str, str] = {}
    for url in map(as_url, links):
        found.setdefault(re.sub(r"^\w+://(www\.)?", "", url).rstrip("/").lower(), url)
    return list(found.values())


def _profile(url: str) -> Record:
    host, _, path = url.partition("://")[2].partition("/")
    network = _NETWORKS.get(host.lower().split(".")[-2:][0])
    names = [part for part in path.partition("?")[0].split("/") if part not in ("", "in", "users")]
    named = {"network": network, "username": "".join(names[:1])} if network else {}
    return {**named, "url": url}


def _place(text: str) -> Record:
    """A place in parts. A country goes with the region, since the schema wants only its code."""
    code = _POSTCODE.search(text)
    parts = [part for part in map(trimmed, _POSTCODE.sub(",", text, 1).split(",")) if part]
    if len(parts) == 1 and parts[0].split()[-1] in STATES:
        parts = list(parts[0].rpartition(" ")[::2])
    return {
        "postalCode": code and code[0],
        "city": "".join(parts[:1]),
        "region": ", ".join(parts[1:]),
    }
