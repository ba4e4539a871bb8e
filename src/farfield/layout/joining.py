"""Make one line of a paragraph's lines, mending the words and addresses that were broken."""

import gzip
import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.resources import files
from itertools import pairwise
from urllib.parse import unquote

_CONTEXT = 300  # characters before a line break that decide how it is mended
_LEAST_HALF = 4  # a shorter half of a word is too often a word by chance
_WORD = re.compile(r"[^\W\d_]+(?:[-‐][^\W\d_]+)*")
# A word that a line break cuts is passed over whole, and matches as "".
_WHOLE_WORD = re.compile(r"([^\W\d_]++(?>-[^\W\d_]++)*+)(?!-\n)|(?>[^\W\d_]++-\n?)++[^\W\d_]*+")
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]++)[-‐]$")
_SUSPENDED = re.compile(r"(?:and|or|und|oder|bzw\.|sowie|och|og) ")
_ADDRESS = re.compile(
    r"https?:|ftp:|www\.|\b10\.\d{4,}|doi:? ?10\.|doi\.org|\w@|\w\.[a-z]{2,3}/", re.I
)
_UNFINISHED = re.compile(
    r"(?::/{0,2}|www\.|dx\.|doi\.|doi\.org/|\b10\.(?:\d+/?)?|[-_=?&#%~@])$", re.I
)
_NO_SEQUEL = re.compile(
    r"https?:|www\.|doi:|(?:retrieved|accessed)\b|arxiv:|PM(?:ID|CID)"
    r"|[\[<]|\(\D|\(?(?:1[5-9]|20)\d\d\)?[.,;]?$",
    re.I,
)
# Justification spreads an address at its signs: "http : / / a . org" or "https:// doi. org/ 10. 1".
_LOOSE_ADDRESS = re.compile(
    r"(?:https?(?: : ?/ ?/|: / ?/|:/ /) ?|www \. ?|\b10 \. ?\d{4,} ?/ ?)"
    r"(?>\S|(?<=\w) (?=[-./_?=&#:] ?\w)|(?<=[/ ][-./_?=&#:]) (?!https?:|[(\[]\D))++"
    r"|(?:https?:// ?(?:dx\. ?)?doi\. org/ ?|https?:// (?=www)|\b(?=10\. \d{4,}/))"
    r"(?>[^\s]|(?<=[./-]) (?=[a-z\d]|[A-Z]+\d))++"
)
# Elsewhere in an address, a space is spurious where what stands beside it cannot end or begin one.
_SPLIT_ADDRESS = re.compile(
    r"(?:https?://|www\.|\b10\.\d{4,5}/)"
    r"(?>\S|(?<=\w[-_=]) (?=[a-z\d])|(?<=\w\.) (?=(?:s?html?|pdf|php|aspx?|jsp)\b))++"
)
# An address may be spread only on its later lines: "http://a.org/b/c / d - e . pdf".
_SPREAD_PIECE = re.compile(r" [-./_?=&#:~]++ ?\S+")
_SPREAD_ADDRESS = re.compile(rf"((?:https?://|www\.)\S++)((?:{_SPREAD_PIECE.pattern}){{0,40}})")
# What a printed address and its link need not have in common.
_SCHEME = re.compile(r"^(?:.*?(?:://|doi:)|mailto:|\W+)?(?:www\.|(?:dx\.)?doi\.org/)?")
_CLOSING = ".,;:)]>/"
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff]{2}")


@cache
def _spellings() -> list[str]:
    data = (files("farfield") / "bundled" / "spellings.txt.gz").read_bytes()
    return gzip.decompress(data).decode().split("\n")


def is_listed(word: str) -> bool:
    """Whether it is a usual spelling, as "highlights", "long-term", "self-" and "-based" are."""
    at = bisect_left(words := _spellings(), word)
    return words[at : at + 1] == [word]


class Joiner:
    """Whether a hyphen at the end of a line is part of the word, the whole document tells.

    Where it does not, a list of usual spellings does. Lines that are known to be `typed` keep
    their hyphens, since a typist breaks no words. `links` are where the document's hyperlinks lead.
    """

    def __init__(
        self, texts: Sequence[str], *, typed: bool = False, links: Sequence[str] = ()
    ) -> None:
        self._texts, self._typed, self._links = texts, typed, links

    @cached_property
    def _addresses(self) -> list[str]:
        """Those that the document links to or prints, in order, and each with a closing slash."""
        printed = (x for text in self._texts if "/" in text or "www." in text for x in text.split())
        found = [*self._links, *filter(_ADDRESS.search, printed)]
        return sorted({_bare(address).rstrip(_CLOSING) + "/" for address in found})

    def _is_known(self, end: str, text: str, *, whole: bool = False) -> bool:
        """Whether `end` and this line's first word begin a known address, or are all of it."""
        begun, rest = _bare(end), unquote(text.split()[0]).lower().rstrip(_CLOSING)
        at = bisect_left(self._addresses, sought := begun + rest + ("/" if whole else ""))
        found = "".join(self._addresses[at : at + 1])
        return bool(begun and rest) and (found == sought if whole else found.startswith(sought))

    def _is_added(self, end: str, text: str) -> bool:
        """Whether the hyphen that ends this part of an address is the typesetter's."""
        if self._typed or not end.endswith(("-", "‐")) or self._is_known(end, text):
            return False
        if self._is_known(end[:-1], text):
            return True
        if not ((broken := _BROKEN.search(end)) and (going_on := _WORD.match(text))):
            return False
        head, tail = broken[1].lower(), going_on[0].split("-")[0].lower()
        if _bare(end).startswith("10.") or not going_on[0][0].islower() or len(head) < 2:
            return False
        if f"{head}-{tail}" in self._words or is_listed(f"{head}-{tail}"):
            return False
        # Addresses often join with a hyphen what prose writes as one word.
        opens = head in self._parts or is_listed(head) or is_listed(f"{head}-")
        are_words = opens and (tail in self._parts or is_listed(tail))
        return head + tail in self._parts and not (are_words or self._never_hyphenates)

    @cached_property
    def _words(self) -> set[str]:
        """Those that no line break cuts."""
        text = "\n".join(self._texts).lower().replace("‐", "-")
        stretches = set(text.replace("-\n", "-\0").split())
        plain = set(filter(str.isalpha, stretches))
        rest = " ".join(stretches - plain).replace("-\0", "-\n")
        return plain.union(filter(None, _WHOLE_WORD.findall(rest)))

    @cached_property
    def _parts(self) -> set[str]:
        compounds = [word for word in self._words if "-" in word]
        return self._words.difference(compounds).union(*(word.split("-") for word in compounds))

    @cached_property
    def _never_hyphenates(self) -> bool:
        breaks = [
            (head[1].lower(), tail[0].lower())
            for before, text in pairwise(self._texts)
            if before.endswith(("-", "‐"))
            if (head := _BROKEN.search(before[-40:])) and (tail := _WORD.match(text))
        ]
        whole = sum(head + tail in self._parts for head, tail in breaks)
        compound = sum(f"{head}-{tail}" in self._words for head, tail in breaks)
        return self._typed or (compound >= 3 and whole <= compound // 10)

    def join(self, texts: Sequence[str]) -> str:
        done, line = [], texts[0]
        for number, text in enumerate(texts[1:], 2):
            done.append(line[:-_CONTEXT])
            line = self._open_end(line[-_CONTEXT:], text, last=number == len(texts)) + text
        whole = "".join([*done, line]).replace("\u00ad", "").strip()
        if "  " in whole or not whole.isprintable():
            whole = " ".join(whole.split())
        whole = _tightened(whole)
        return (
            _SPREAD_ADDRESS.sub(self._as_linked, whole) if self._links and "/" in whole else whole
        )

    def _as_linked(self, address: re.Match[str]) -> str:
        """The address, closed up with as many of the pieces after it as make a known one."""
        pieces = _SPREAD_PIECE.findall(address[2])
        for count in range(len(pieces), 0, -1):
            rest = "".join(pieces[:count]).replace(" ", "")
            if self._is_known(address[1], rest, whole=True):
                return address[1] + rest + "".join(pieces[count:])
        return address[0]

    def _open_end(self, line: str, text: str, last: bool) -> str:
        """The line as it must end for the text to follow directly."""
        end = _tightened(line).rsplit(None, 1)[-1]
        if end.isalpha() and line[-1].isascii():
            return line + " "
        if line.endswith("\u00ad") or _UNSPACED.match(line[-1] + text[0]):
            return line
        if _ADDRESS.search(end) or (end == "10." and "doi" in line[-10:].lower()):
            if self._is_added(end, text):
                return line[:-1]
            if _continues_address(end, text, last):
                return line
            # A word that fills its line may be broken again.
            return line if self._is_known(end, text, whole=last or " " in text) else line + " "
        if (head := _BROKEN.search(end)) and (tail := _WORD.match(text)):
            if _SUSPENDED.match(text) and (head[1] + tail[0]).lower() not in self._parts:
                return line + " "
            chained = "-" in end[:-1] or "-" in tail[0]
            return line if self._is_compound(head[1], tail[0].split("-")[0], chained) else line[:-1]
        tight = len(end) > 1 and end[-1] in "-‐‑–—/"
        return line if tight or (end[-1].isdigit() and re.match(r"[-–]\d", text)) else line + " "

    def _is_compound(self, head: str, tail: str, chained: bool) -> bool:
        if tail[0].isupper() != head[-1].isupper():
            return head not in ("Mc", "Mac")
        head, tail = head.lower(), tail.lower()
        if head + tail in self._parts:
            return False
        if f"{head}-{tail}" in self._words or self._never_hyphenates or len(head) == 1:
            return True
        if is_listed(head + tail) != is_listed(f"{head}-{tail}"):
            return not is_listed(head + tail)
        if chained and (head in self._parts or tail in self._parts):
            return True  # most typesetters break a compound only at its own hyphens
        if min(len(head), len(tail)) < _LEAST_HALF:
            return False
        is_word = head in self._parts, tail in self._parts
        opens = is_listed(f"{head}-") and (is_word[1] or is_listed(tail))
        return all(is_word) or opens or is_listed(f"-{tail}")


def _bare(address: str) -> str:
    return _SCHEME.sub("", unquote(address).lower().replace("\u00ad", ""))


def _tightened(text: str) -> str:
    # Most addresses end their line, and so have no space to lose.
    spaced = text[: text.rfind(" ") + 2]
    if "www" in spaced or (
        "/" in text and ("http" in spaced or "10." in spaced or "10 ." in spaced)
    ):
        for pattern in (_LOOSE_ADDRESS, _SPLIT_ADDRESS):
            text = pattern.sub(lambda address: address[0].replace(" ", ""), text)
    return text


def _continues_address(end: str, text: str, last: bool) -> bool:
    word = text.split()[0]
    if re.search(r"(?::/{0,2}|=)$", end) and not end.lower().endswith("doi:"):
        return True
    if end[-1] in ",;>]" or (_NO_SEQUEL.match(word) and not _UNFINISHED.search(end)):
        return False
    if _UNFINISHED.search(end) or re.search(r"[/_=%]|\w\.\w|^[.-]\w", word):
        return True
    alone = word == text and last
    return (alone and not word.istitle()) or (any(map(str.isdigit, word)) and end[-1] in "./")
