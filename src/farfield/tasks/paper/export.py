"""From a paper's analysis to plain JSON values, which docs/guides/papers.md describes."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby

from farfield.core.document import Document, Span
from farfield.core.registry import component
from farfield.errors import FarfieldError, NothingFoundError
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.exports import Export, Finding, Results
from farfield.pipeline.parts import WHOLE, lowered
from farfield.pipeline.sources import READERS, Source
from farfield.tasks.paper import blocks, checking, citing, cues, lines, markers, writers
from farfield.tasks.paper.front import PLACES, Values, boxes_of, front_matter
from farfield.tasks.paper.leftovers import leftovers
from farfield.tasks.paper.note_marks import marks_in, with_marks
from farfield.tasks.paper.prose import PASSAGES, PROSE, RAISED_DIGITS, Passage, sentences
from farfield.tasks.references.lists import LIST, PARSED
from farfield.tasks.references.notes import works
from farfield.tasks.references.pipeline import Items

BODY = "body"

_SIGNS = "*∗†‡§¶☆★⋆✩"
_NOTE_NUMBER = re.compile(rf"\s*([{RAISED_DIGITS}]+|\d{{1,3}}\b|[{_SIGNS}]+)[.)]?\s*")
_CHAPTER = re.compile(r"\S+ ([A-Z]|\d+|[IVX]+)\b[.:]?\s+[-–—]? ?(?=\S)")
_FLOAT_LABEL = re.compile(
    r"\D{1,25}?((?:[A-Z]\.?)?\d+(?:[.-]\d+)*[a-z]?|\b[IVX]+|\b[A-Z])\b\s*[.:|—–-]?\s*"
)
_SIGNED_LETTER = re.compile(r"\b[A-Z](?:#|\*(?!\*))")
_MARKED_UP = re.compile(r"#+ |\*\*(?=.*\*\*$)")
_TABLE, _CHAPTER_CUE, _APPENDIX = cues.cue_numbers("table", "chapter", "appendix")


@READERS("whole-paper@1")
def read_paper(source: Source) -> list[Document]:
    return [source.document()]


@component("paper@1")
@dataclass(frozen=True)
class Paper(Export):
    """The header, the body with its citations, and the references with their contexts."""

    sample = (
        "Tolls and tides\nNia Okoro\nUniversity of Hull, UK\n\n"
        "1 Introduction\n\nTolls rose [1].\n\n"
        "References\n[1] Okoro N, Tam L. Tolls and tides. J Transp Mem. 2016;31(2):512-27.\n"
    )
    flags = {PLACES: "Add each text's sentences, and the boxes of all that has a place."}  # noqa: RUF012

    @property
    def formats(self) -> Mapping[str, str]:
        return writers.SUFFIXES

    def result(self, analysis: Analysis) -> Values:
        body = _Body(analysis)
        layout = analysis.source.layout
        pages = layout.pages[["width", "height"]].tolist() if layout else []
        return {
            **body.title(),
            **front_matter(analysis),
            "abstract": [body.text(x, "Abstract") for x in body.labelled(lines.ABSTRACT)],
            **body.parts(),
            "references": body.references,
            "other": leftovers(analysis, body.entries) + body.other,
            "pages": [{"width": round(a, 2), "height": round(b, 2)} for a, b in pages],
        }

    def findings(self, analysis: Analysis) -> list[Finding]:
        return checking.findings(analysis)

    def write(self, results: Results, to: str, alone: bool) -> Iterator[str | bytes]:
        if to == "json":
            named = ((name, x if alone else {"file": name, **x}) for name, x in results)
            yield from super().write(named, to, alone)
            return
        if not alone and to != "markdown":
            raise FarfieldError(
                f"a file of {to.upper()} holds one paper. Use farfield paper with -o FOLDER."
            )
        for number, (_, paper) in enumerate(results):
            yield ("\n" if number else "") + writers.written(paper, to)


class _Body:
    """As it gives out each text, it tells the references which sentences cite them."""

    def __init__(self, analysis: Analysis) -> None:
        [self.prose], self.placed = analysis.of(PROSE), PLACES in analysis.how.flags
        self.passages: list[Passage] = self.prose.meta[PASSAGES]
        whole = analysis.source
        rows = works.listed_rows(analysis)
        rows += sorted((x for x in whole.spans if x.label == works.WORK), key=lambda x: x.start)
        self.references = [
            item | {"custom": item["custom"] | {"contexts": []}} for item in _items(analysis)
        ]
        self.entries, self.marks = rows[: len(self.references)], marks_in(self.prose)
        self.other: list[Values] = []
        for row, item in zip(rows, self.references, strict=False) if self.placed else ():
            item["custom"]["boxes"] = boxes_of(whole, row.start, row.end)
        self.markers = self._markers(whole, self.entries)
        self._starts = [span.start for span, _ in self.markers]

    def _markers(self, whole: Document, rows: list[Span]) -> list[tuple[Span, list[int]]]:
        """The citations in the prose, in order, each with the numbers of its references."""
        order = sorted(range(len(rows)), key=lambda at: rows[at].end)
        ends, cited = [rows[at].end for at in order], defaultdict[Span, list[int]](list)
        pairs = [
            (x.source, x.target) for x in whole.links if x.label in (citing.MARKER, works.CITATION)
        ]
        for source, target in (*pairs, *((row, row) for row in rows if row.label == works.WORK)):
            at = bisect_left(ends, target.start + 1)
            if at < len(ends) and rows[order[at]].start < target.end:
                cited[source].append(order[at])
        kinds = citing.EXACT, citing.NEAR, citing.UNLISTED
        spans = [span for span in whole.spans if span.label in kinds or span in cited]
        numbered = (
            Span(span.start, span.end, str(at), span.text, span.confidence)
            for at, span in enumerate(spans)
        )
        found: list[tuple[Span, list[int]]] = []
        for own in sorted(lowered(self.prose, numbered), key=lambda span: (span.start, -span.end)):
            span = spans[int(own.label)]
            if not found or found[-1][0].end <= own.start:
                named = Span(own.start, own.end, span.label, own.text, own.confidence)
                found.append((named, cited.get(span, [])))
        return found

    def labelled(self, label: str) -> list[Passage]:
        return [passage for passage in self.passages if passage.label == label]

    def _text_of(self, passage: Passage) -> str:
        return self.prose.text[passage.start : passage.end]

    def _page(self, offset: int) -> int | None:
        if (layout := self.prose.layout) is None or not len(layout.pages):
            return None
        word = min(int(layout.offsets[1].searchsorted(offset, "right")), len(layout.words) - 1)
        return int(layout.lines["page"].item(layout.words["line"].item(word)))

    def _boxes(self, start: int, end: int, always: bool = False) -> Values:
        return {"boxes": boxes_of(self.prose, start, end)} if always or self.placed else {}

    def title(self) -> Values:
        """The first run of titles, without the mark of a note."""
        runs = groupby(self.passages, lambda passage: passage.label == lines.TITLE)
        parts = next(([*own] for is_title, own in runs if is_title), [])
        self.other += [
            {"type": x.label, "text": self._text_of(x), "page": self._page(x.start)}
            for x in self.labelled(lines.TITLE)[len(parts) :]
        ]
        title = " ".join(_unmarked(self._text_of(part)) for part in parts)
        title = re.sub(rf"(?<=[a-z]{{3}})[{RAISED_DIGITS}]$", "", _trimmed(title, f" ,{_SIGNS}"))
        boxes = [
            box for part in parts for box in self._boxes(part.start, part.end).get("boxes", ())
        ]
        return {"title": title or None} | ({"title-boxes": boxes} if self.placed else {})

    def text(
        self, passage: Passage, section: str | None, skip: int = 0, boxed: bool = False
    ) -> Values:
        """Return a passage from `skip` on, with its citations."""
        start, end = passage.start + skip, passage.end
        text, citations = self.prose.text[start:end], []
        own = self.markers[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        places = [(span.start - start, min(span.end, end) - start) for span, _ in own]
        cuts = []
        if own or self.placed:
            rows = re.finditer(".+", text) if passage.label == lines.TABLE else None
            cuts = [row.span() for row in rows] if rows else sentences(text, places)
        for (span, cited), (low, high) in zip(own, places, strict=True):
            match = "unlisted" if not cited else "near" if span.label == citing.NEAR else "exact"
            citation = {"start": low, "end": high, "text": text[low:high], "match": match}
            citations.append(
                citation
                | {"references": [self.references[at]["id"] for at in cited]}
                | {"confidence": round(1.0 if span.confidence is None else span.confidence, 3)}
                | self._boxes(span.start, span.end)
            )
            sentence = next((text[a:b] for a, b in cuts if b > low), text)
            context = {"sentence": sentence, "section": section, "page": self._page(span.start)}
            for at in self._with_parts(cited):
                if context not in (contexts := self.references[at]["custom"]["contexts"])[-1:]:
                    contexts.append(context)
        found = {"text": text, "page": self._page(start), "citations": citations}
        if self.placed:
            found["sentences"] = [
                {"start": a, "end": b, **self._boxes(start + a, start + b)} for a, b in cuts
            ]
        if self.marks and passage.label != lines.HEADING:
            found = with_marks(found, start, self.marks)
        return found | self._boxes(start, end, boxed)

    def _with_parts(self, cited: list[int]) -> Iterator[int]:
        """A number cites all the works that are listed under it."""
        for at in cited:
            yield at
            number = self.references[at].get("citation-number")
            for later in range(at + 1, len(self.references) if number else 0):
                if self.references[later].get("citation-number") != number:
                    break
                yield later

    def parts(self) -> Values:
        """Return the sections, the floats and the footnotes."""
        sections: list[Values] = []
        floats: list[Values] = []
        notes, name, last = [], None, ""
        # A note of thanks in the middle of the body does not take the subsections after it.
        body_end = max((x.start for x in self.labelled(lines.HEADING) if x.role == "1"), default=0)
        labels = [passage.label for passage in self.passages]
        for passage, following in zip(self.passages, [*labels[1:], ""], strict=False):
            label = passage.label
            if label == lines.HEADING:
                above = sections[-1]["kind"] if sections and passage.start > body_end else BODY
                sections.append(self._section(passage, above))
                name = sections[-1]["heading"]["text"]
            elif label in (lines.PARAGRAPH, lines.FORMULA):
                if not sections:
                    sections.append(
                        {"kind": BODY, "level": 1, "number": None, "heading": None, "content": []}
                    )
                own = self.text(passage, name, boxed=label == lines.FORMULA)
                sections[-1]["content"].append({"type": label, **own})
            elif label == lines.FOOTNOTE:
                mark = None if passage.role else _NOTE_NUMBER.match(self._text_of(passage))
                number = mark[1].translate(markers.LOWERED) if mark else passage.role or None
                notes.append(
                    {"number": number, **self.text(passage, name, mark.end() if mark else 0)}
                )
            elif label in (lines.CAPTION, lines.TABLE, lines.FIGURE, lines.BOX):
                self._add_to_floats(floats, passage, name, last, following)
            last = label
        kept = []
        for section in sections:
            if section["content"] or section["kind"] != blocks.REFERENCES:
                kept.append(section)
            else:
                text, page = section["heading"]["text"], section["heading"]["page"]
                self.other.append({"type": lines.HEADING, "text": text, "page": page})
        return {"sections": kept, "floats": floats, "footnotes": notes}

    def _section(self, passage: Passage, kind: str) -> Values:
        text = self._text_of(passage)
        opening, number = cues.opening_of(text), None
        skip = opening.words if text[opening.words :].strip() else 0
        if opening.cue in (_CHAPTER_CUE, _APPENDIX) and (chapter := _CHAPTER.match(text, skip)):
            number, skip = chapter[1], chapter.end()
        elif skip and cues.NUMBER_FORMS[opening.form] != "bullet":
            number = opening.number
        marks = _MARKED_UP.match(text, skip)
        end = passage.start + max(len(_trimmed(text, " .:—–*#")), skip + 1)
        skip = marks.end() if marks else skip
        heading = self.text(passage._replace(end=end), text[skip:], skip)
        level = int(passage.role) if passage.role.isdecimal() else 1
        kind = kind if level > 1 else BODY if passage.role in ("1", "") else passage.role
        return {
            "kind": kind,
            "level": level,
            "number": number or None,
            "heading": heading,
            "content": [],
        }

    def _add_to_floats(
        self, floats: list[Values], passage: Passage, section: str | None, last: str, following: str
    ) -> None:
        """A caption goes with the text of its kind that stands next to it."""
        text, kind = self._text_of(passage), passage.label
        is_caption, label = kind == lines.CAPTION, None
        if is_caption:
            opening = cues.opening_of(text)
            # A Word file's caption may have only its style, and no word such as "Table".
            is_beside = following == lines.TABLE or (
                last == lines.TABLE and not floats[-1]["caption"]
            )
            is_bare = is_beside and not opening.cue and self._page(passage.start) is None
            kind = lines.TABLE if opening.cue == _TABLE or is_bare else lines.FIGURE
            label = _FLOAT_LABEL.match(text) if opening.standing == cues.NUMBERED else None
        own = floats[-1] if last in (lines.CAPTION, kind) and floats else {}
        if own.get("type") != kind or (is_caption and own["caption"]):
            own = {"type": kind, "label": None, "number": None, "caption": None, "content": []}
            floats.append(own)
        if label:
            own |= {"label": text[: label.end(1)], "number": label[1]}
        found = self.text(passage, section, label.end() if label else 0, boxed=True)
        own |= {"caption": found} if is_caption else {"content": [*own["content"], found]}


def _trimmed(text: str, signs: str) -> str:
    """The text without these signs at its end, but for that of a name such as C# or A*."""
    end = len(text.rstrip(signs))
    name = _SIGNED_LETTER.match(text, max(end - 1, 0))
    return text[: name.end() if name else end]


def _unmarked(text: str) -> str:
    return text[marks.end() :] if (marks := _MARKED_UP.match(text)) else text


def _items(analysis: Analysis) -> list[Values]:
    """What `references` gives, which knows only its own links."""
    if not any(
        PARSED in each.meta for part in (LIST, works.CITED) for each in analysis.parts.get(part, ())
    ):
        return []
    links = tuple(link for link in analysis.source.links if link.label == works.CITATION)
    try:
        return Items().result(analysis.with_part(WHOLE, [replace(analysis.source, links=links)]))
    except NothingFoundError:
        return []
