"""From the tagged parts of a note to its citations.

The tagger labels parts, not whole citations, and what a citation is follows from its parts:

    author    the names that open it          role      "(ed.)" after them
    idem      "ders." or "Id." in their place  date      a year straight after them
    title     the title, in full or short      imprint   where and when the work appeared
    back      "op. cit.", "supra note 4"       ibid      "Ibid.", "ebd."
    locator   the page that is meant           other     a case, statute, file or bare address
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from farfield.core.document import Document, Span

LABELS = ("author", "role", "idem", "date", "title", "imprint", "back", "ibid", "locator", "other")


@dataclass(frozen=True, eq=False)
class Citation:
    """Consecutive parts of the note at this place among the document's notes."""

    note: int
    parts: tuple[Span, ...]

    @property
    def start(self) -> int:
        return self.parts[0].start

    @property
    def end(self) -> int:
        return self.parts[-1].end

    @property
    def confidence(self) -> float:
        """That of its first and last parts, which say where it begins and ends."""
        ends = {self.parts[0], self.parts[-1]}
        return math.prod(1.0 if part.confidence is None else part.confidence for part in ends)

    def text(self, *labels: str) -> str:
        """The text of its parts with these labels, which is "" if it has none."""
        return " ".join(part.text for part in self.parts if part.label in labels)

    @property
    def is_full(self) -> bool:
        """Whether it says where or when its work appeared, as well as what or whose it is."""
        titled = self.text("title") and (self.text("imprint") or self.text("date"))
        return bool(titled or (self.text("author", "idem") and self.text("imprint")))


def citations_in(tagged: Document, note: int) -> Iterator[Citation]:
    """Words outside every part end a citation, and so does a part that can only open one."""
    parts: list[Span] = []
    for span in tagged.spans:
        if parts:
            apart = tagged.text[parts[-1].end : span.start].strip()
            opens = span.label in ("author", "idem") and parts[-1].label not in ("back", "idem")
            if apart or opens or "other" in (span.label, parts[-1].label):
                yield Citation(note, tuple(parts))
                parts = []
        parts.append(span)
    if parts:
        yield Citation(note, tuple(parts))
