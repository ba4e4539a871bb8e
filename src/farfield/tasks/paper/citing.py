"""The linker of citations, which chooses among the entries that each marker may mean.

Style and links are decided together: each form of marker is judged by the links that all its
candidates would make, and that evidence is among the features of each. An exponent is then no
citation in a paper whose brackets reach the whole list, in its order.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from farfield.core.document import Span
from farfield.core.spans import Link
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.linking import LINKERS, Choose
from farfield.pipeline.parts import LAYER, lifted
from farfield.tasks.paper import lines, markers
from farfield.tasks.paper.citing_numbers import Labels
from farfield.tasks.paper.citing_pages import Pages
from farfield.tasks.paper.citing_years import Work, Works
from farfield.tasks.paper.markers import Offer
from farfield.tasks.paper.people import or_none, with_links
from farfield.tasks.paper.prose import PASSAGES, PROSE
from farfield.tasks.references.lists import ENTRIES, LIST, PARSED
from farfield.tasks.references.notes.works import listed_rows

# The linker's name, and what it finds a candidate to be: the citation of an entry; one that has
# another year or spelling than its entry; one of a work that is not listed; or no citation.
MARKER, KINDS = "marker", ("exact", "near", "unlisted", "none")
EXACT, NEAR, UNLISTED, NONE = (MARKER + LAYER + kind for kind in KINDS)

_CITING: tuple[str, ...] = (lines.ABSTRACT, lines.PARAGRAPH, lines.HEADING, lines.FOOTNOTE)
_CITING += (lines.CAPTION, lines.TABLE, lines.BOX)


class Citing:
    """A paper's prose and its list."""

    def __init__(self, analysis: Analysis) -> None:
        lists = analysis.of(LIST)
        entries = [entry for each in lists for entry in each.meta[ENTRIES]]
        items = [item for each in lists for item in each.meta[PARSED]()]
        self.prose, self.rows = analysis.of(PROSE)[0], listed_rows(analysis)
        self.works = [Work.of(x, entry.text) for x, entry in zip(items, entries, strict=True)]
        self.listed = Labels(self.prose, [markers.key_of(x.label) for x in entries], self.rows)

    def offers(self) -> list[Offer]:
        """Return all candidates in their order, with the evidence for their forms."""
        text, numbers, found = self.prose.text, [], list[Offer]()
        dated = Works(text, self.works)
        keyed = any(label and not label.isdecimal() for label in self.listed.labels)
        glued = (self.listed.is_numbered or not keyed) and sum(map(text.count, "¹²³⁴⁵⁶⁷⁸⁹")) < max(
            len(self.works) / 4, 1
        )
        for passage in self.prose.meta[PASSAGES]:
            if passage.label in _CITING:
                place = passage.start, passage.end
                numbers += [(x, passage.label) for x in markers.numbers_in(text, *place, glued)]
                numbers += [(x, passage.label) for x in markers.keys_in(text, *place) if keyed]
                found += dated.offers(markers.years_in(text, *place), passage.label)
        if paged := self._by_pages(dated, found):
            numbers = [each for each in numbers if each[0].form != markers.PARENTHESES]
            found = [x for x in found if any(agrees for _, agrees in x.fits.values())] + paged
        numbers.sort(key=lambda each: (each[0].form, each[0].start))
        for _, own in groupby(numbers, lambda each: each[0].form):
            found += self.listed.offers(list(own))
        found.sort(key=lambda offer: offer.candidate.start)
        evidence = self._evidence(found)
        for offer in found:
            for at, features in offer.options.items():
                features += evidence[offer.candidate.form, at < 0]
        return found

    def _by_pages(self, works: Works, dated: list[Offer]) -> list[Offer]:
        """Citations by author and page, if more entries are named with a page than with a year."""
        years = {at for offer in dated for at, (_, agrees) in offer.fits.items() if agrees}
        if self.listed.is_numbered or 2 * len(years) > len(self.works):
            return []
        own = (x for x in self.prose.meta[PASSAGES] if x.label in _CITING)
        found = [offer for x in own for offer in Pages(works).offers(x.start, x.end, x.label)]
        text = self.prose.text
        paged = {at for x in found if text[x.candidate.end - 1].isdigit() for at in x.options}
        return found if len(paged) > max(len(years), 1) else []

    def _evidence(self, offers: Sequence[Offer]) -> dict[tuple[str, bool], list[str]]:
        """How much of the list each form would reach, and whether in the list's order."""
        reached = {offer.candidate.form: dict[int, None]() for offer in offers}
        tried, missed = Counter[str](), Counter[str]()
        for candidate, zone, _, fits, further in offers:
            meant = [at for at, (_, agrees) in fits.items() if agrees][:1]
            if zone != lines.TABLE:
                reached[candidate.form].update(dict.fromkeys([*meant, *further]))
                tried[candidate.form] += 1
                missed[candidate.form] += not meant
        shares = {form: len(own) / max(len(self.works), 1) for form, own in reached.items()}
        found, listed = {}, bisect_right((1, 4), len(self.works))
        for form, own in reached.items():
            lead = shares[form] - max((x for f, x in shares.items() if f != form), default=0)
            in_turn = sum(at - 1 == last for at, last in zip(own, [-1, *own], strict=False))
            facts = [
                f"lead {bisect_right((-0.5, -0.2, -0.05, 0.05, 0.2, 0.5), lead)}",
                f"{form} lead {bisect_right((-0.2, 0, 0.2), lead)}",
                f"{form} reach {bisect_right((0.1, 0.25, 0.5, 0.75), shares[form])}",
                f"{form} numbered {self.listed.is_numbered:d} listed {listed}",
                f"{form} in turn {bisect_right((0.3, 0.6), in_turn / (len(own) + 2))}",
                f"{form} missed {bisect_right((0.1, 0.4), missed[form] / (tried[form] + 1))}",
            ]
            found[form, False], found[form, True] = facts, [f"unlisted {x}" for x in facts]
        return found


@LINKERS("paper-citations@1")
def linked(analysis: Analysis, choose: Choose) -> Analysis:
    """Offer each candidate its entries, no entry, and that it cites a work which is not listed."""
    citing = Citing(analysis)
    prose, offers = citing.prose, citing.offers()
    places = [Span(offer.candidate.start, offer.candidate.end, UNLISTED) for offer in offers]
    found, targets = list[Span](), []
    for offer, own in zip(offers, lifted(prose, places), strict=True):
        meant = {citing.rows[at] if at >= 0 else own: at for at in offer.options}
        link = choose(own, or_none(meant, map(offer.options.__getitem__, meant.values())))
        at = meant[link.target] if link else -1
        start, agrees = offer.fits[at] if link else (offer.candidate.start, False)
        end = offer.candidate.end
        # "Tam (2004)" takes in its closing bracket.
        end += (
            link is not None and prose.text[end : end + 1] == ")" and "(" in prose.text[start:end]
        )
        label = NONE if not link else UNLISTED if at < 0 else EXACT if agrees else NEAR
        start = max(start, found[-1].end if found else 0)
        found.append(
            Span(min(start, end - 1), end, label, confidence=link.confidence if link else None)
        )
        targets.append([x for x in (at, *offer.further) if x >= 0] if link else [])
    spans = lifted(prose, found)
    links = [
        Link(span, citing.rows[at], MARKER, span.confidence)
        for span, own_targets in zip(spans, targets, strict=True)
        for at in own_targets
    ]
    return with_links(analysis, spans, links)
