"""One document of a report: its labellings side by side, and why they differ."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from farfield.core.document import Change, Document, Span
from farfield.core.html import Mark, Palette, change_html, escaped, marked, shortened
from farfield.core.labels import covers
from farfield.errors import quantity

_TITLES = {"local": "Local model", "whole": "Whole document", "gold": "Gold"}


class _Index:
    """Finds the spans that overlap a given one."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans = sorted(spans, key=lambda span: (span.start, -span.end, span.label))
        self._starts = [span.start for span in self.spans]
        self._reach = list(accumulate((span.end for span in self.spans), max))

    def between(self, start: int, end: int) -> range:
        """The numbers of those that begin in this range."""
        return range(bisect_left(self._starts, start), bisect_left(self._starts, end))

    def overlapping(self, span: Span) -> list[int]:
        near = range(bisect_left(self._reach, span.start + 1), bisect_left(self._starts, span.end))
        return [n for n in near if self.spans[n].end > span.start]


class Article:
    """`local` and `gold` are the other labellings. By default, `local` undoes the changes."""

    def __init__(
        self,
        document: Document,
        number: int,
        palette: Palette,
        local: Sequence[Span] | None = None,
        gold: Sequence[Span] | None = None,
    ) -> None:
        self._document, self._number, self._palette = document, number, palette
        self.title = f"Document {number}" if document.id is None else str(document.id)
        self.whole = _Index(document.spans)
        self._panes = {"whole": self.whole}
        if set(local := self._undone() if local is None else local) != set(document.spans):
            self._panes = {"local": _Index(local), **self._panes}
        if gold is not None:
            self._panes["gold"] = _Index(gold)
        self._sets = {pane: set(index.spans) for pane, index in self._panes.items()}
        self._reasons = {
            (pane, n): c
            for c, change in enumerate(document.changes)
            for span in (*change.before, *change.after)
            for pane, other in (("local", "whole"), ("whole", "local"))
            if "local" in self._panes
            for n in self._panes[pane].overlapping(span)
            if self._panes[pane].spans[n] not in self._sets[other]
        }

    def _undone(self) -> list[Span]:
        changes, spans = self._document.changes, self.whole.spans
        new = {
            n
            for change in changes
            for span in change.after
            for n in self.whole.overlapping(span)
            if covers(span.label, spans[n].label)
        }
        old = [span for change in changes for span in change.before]
        return [span for n, span in enumerate(spans) if n not in new] + old

    def anchor(self, pane: str, number: int) -> str:
        return f"d{self._number}-{pane}-{number}"

    def html(self, style_rules: Sequence[str]) -> str:
        count = len(self._document.changes)
        same = all(spans == self._sets["whole"] for spans in self._sets.values())
        heads = "".join(f'<div class="{pane}">{_TITLES[pane]}</div>' for pane in self._panes)
        parts = [
            f'<article class="{"same" if same else "differs"}">',
            f"<h2><bdi>{shortened(self.title)}</bdi>",
            f"<small>{quantity(count, 'change')}</small></h2>" if count else "</h2>",
            f'<div class="row heads">{heads}</div>' if len(self._panes) > 1 else "",
            *self._rows(),
        ]
        if count:
            items = (self._change(n, change) for n, change in enumerate(self._document.changes))
            parts += [
                '<h3>What the whole document changed</h3><ul class="changes">',
                *items,
                "</ul>",
            ]
        if style_rules:
            items = (f"<li>{escaped(rule)}</li>" for rule in style_rules)
            parts += ['<h3>The style of this list</h3><ul class="style">', *items, "</ul>"]
        return "".join(parts) + "</article>\n"

    def _rows(self) -> Iterator[str]:
        """The text is cut at line ends that no span crosses, so that the panes stay level."""
        text = self._document.text
        everything = _Index(span for spans in self._sets.values() for span in spans)
        breaks = (found.end() for found in re.finditer("\n", text))
        free = [at for at in breaks if not everything.overlapping(Span(at, at, ""))]
        lines = pairwise(sorted({0, *free, len(text)}))
        for differs, group in groupby(lines, lambda line: self._differs(*line)):
            block = list(group)
            for start, end in block if differs else [(block[0][0], block[-1][1])]:
                yield f'<div class="row {"differs" if differs else "same"}">'
                for pane, index in self._panes.items():
                    marks = [self._mark(pane, n) for n in index.between(start, end)]
                    yield f'<div class="text {pane}">{marked(text, start, end, marks)}</div>'
                yield "</div>"

    def _differs(self, start: int, end: int) -> bool:
        found = ({i.spans[n] for n in i.between(start, end)} for i in self._panes.values())
        return any(one != other for one, other in pairwise(found))

    def _mark(self, pane: str, number: int) -> Mark:
        span = self._panes[pane].spans[number]
        attributes = [f'id="{self.anchor(pane, number)}"', self._palette.attributes(span.label)]
        if span.confidence is not None:
            attributes.append(f'data-confidence="{span.confidence:.0%}"')
        if (change := self._reasons.get((pane, number))) is not None:
            attributes.append(f'data-change="{self.anchor("change", change)}"')
        if pane == "gold" and span not in self._sets["whole"]:
            attributes.append('data-fault="The model missed this span."')
        elif "gold" in self._sets and span not in self._sets["gold"]:
            attributes.append('data-fault="This span is not in the gold labels."')
        # A span that all panes share is one stop for the keyboard, not three.
        stop = pane == "whole" or span not in self._sets["whole"]
        return Mark(span, " ".join([*attributes, f'tabindex="{0 if stop else -1}"']))

    def _change(self, number: int, change: Change) -> str:
        return f'<li id="{self.anchor("change", number)}">{change_html(change, self._link)}</li>'

    def _link(self, span: Span, pane: str) -> str:
        quoted = self._palette.quoted(span)
        index = self._panes.get(pane)
        alike = (
            [n for n in index.overlapping(span) if index.spans[n].label == span.label]
            if index
            else []
        )
        return f'<a href="#{self.anchor(pane, alike[0])}">{quoted}</a>' if alike else quoted
