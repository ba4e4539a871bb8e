"""Citations by author and page, as the MLA sets them: "(Tam 45)", or "Tam says so (45)"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from farfield.tasks.paper import markers
from farfield.tasks.paper.citing_years import AND, FILLING, OTHERS, Works, words_of
from farfield.tasks.paper.markers import Candidate, Offer

_BRACKETED = re.compile(r"\(([^()\n]{1,200})\)")
_ITEM = re.compile(
    r"(?:^|; ?)(?>(?:[Ss]ee|also|[Cc]f\.|e\.g\.|qtd\. in),? )*+(?P<names>[^;\d]*?)"
    r"(?P<page>(?:,? |(?<![^; ]))(?:(?:pp?|pars?|ch|lines?)\.? ?)?"
    r"(?!1[5-9]\d\d|20\d\d)(?:\d{1,4}|[ivxl]{1,7}\b)(?>(?:[-–.:]|, )\d{1,4})*+(?:ff?\.?)?)?(?=;|$)"
)
_ORDINAL = re.compile(r"\(\d\) \w")
_WORD = re.compile(r"[^\W\d_]+")
_REACH = 400  # how far before a bare page its author is looked for


@dataclass
class Pages:
    """A paper's prose and its list. A page counts as a year that agrees with any entry."""

    listed: Works

    def offers(self, start: int, end: int, zone: str) -> Iterator[Offer]:
        """Those of one passage. A bare page is in the work that was named or cited last."""
        text, last, reach = self.listed.text, list[int](), start
        enumerates = "(1) " in text[start:end] and "(2) " in text[start:end]
        for group in _BRACKETED.finditer(text, start, end):
            if enumerates and _ORDINAL.match(text, group.start()):
                continue
            for item in _ITEM.finditer(group[1]):
                words, offset = words_of(item["names"]), group.start(1)
                place = offset + item.start("names"), offset + item.end()
                lead = text[max(reach, group.start() - _REACH) : group.start()]
                if not words and not (item["page"] and item[0] == group[1]):
                    continue
                if item["names"][:1].islower() and words[0] not in FILLING:
                    continue
                meant = self._named(words) if words else []
                if not meant and item["page"]:
                    # The author is in the sentence, and at most a title is in the brackets.
                    meant = self._titled(self._mentioned(lead) or last, words or words_of(lead))
                    meant = [at for at in meant if self._has_title(at, words)]
                    place = place if words else group.span()
                if meant:
                    last, reach = meant, group.end()
                    yield self._offer(place, zone, meant)

    def _named(self, words: list[str]) -> list[int]:
        """The entries whose names and title account for all these words."""
        keys = (key for word in words[:3] for key in self.listed.by_name.get(word, ()))
        found = []
        for at in dict.fromkeys(keys):
            work = self.listed.works[at]
            names = {word for name in work.names for word in name} or {*work.opening}
            rest = [x for x in words if x not in names and x not in FILLING and len(x) > 1]
            if self._has_title(at, rest) and len(rest) < len(words):
                found.append(at)
        own = [word for word in words if not any(self._has_title(at, [word]) for at in found)]
        count = 3 if not OTHERS.isdisjoint(own) else 2 if not AND.isdisjoint(own) else 1
        return [at for at in found if self.listed.works[at].size == count] or found

    def _mentioned(self, lead: str) -> list[int]:
        """The entries of the first author whom some prose names last."""
        for word in reversed(_WORD.findall(lead)):
            own = self.listed.by_name.get("".join(words_of(word)), {}) if word[0].isupper() else {}
            if found := [at for at, kind in own.items() if kind == "first"]:
                return found
        return []

    def _has_title(self, at: int, words: list[str]) -> bool:
        return self.listed.works[at].title.issuperset(words)

    def _titled(self, meant: list[int], words: list[str]) -> list[int]:
        """Of one author's works, those whose title has the most of these words."""
        shared = {at: len(self.listed.works[at].title.intersection(words)) for at in meant}
        return [at for at in meant if shared[at] == max(shared.values())]

    def _offer(self, place: tuple[int, int], zone: str, meant: list[int]) -> Offer:
        candidate, options = Candidate(markers.YEAR, *place, ("", ""), place), {}
        for at in meant:
            work = self.listed.works[at]
            names = [
                *(work.names or [work.opening])[0],
                *([], ["and"], ["al"])[max(work.size - 1, 0)],
            ]
            dated = candidate._replace(keys=(work.year, work.letter))
            options[at] = self.listed.agreement(work, names, 0, "first", dated)[0]
            options[at] += ["year set 0a)", f"year in {zone}", "year named 1"]
        return Offer(candidate, zone, options, dict.fromkeys(meant, (place[0], True)))
