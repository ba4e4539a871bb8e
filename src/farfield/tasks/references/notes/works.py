"""From a document's notes to one item for each work that they cite."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

from farfield.core.document import Document, Span
from farfield.tagger import model_file
from farfield.tagger.tagger import Tagger
from farfield.tasks.references.finding import Entry, Note
from farfield.tasks.references.notes.citations import Citation, citations_in
from farfield.tasks.references.notes.linking import Ranker, Work, link

Item = dict[str, Any]

RANKER_FILE = "note-links.ff"
# A page that is given for one of these is the place that the note means, and not the work's extent.
_WHOLE_WORKS = ("book", "report", "thesis", "webpage", "document", "manuscript")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# German and Italian notes raise the edition before or after the year: München ²1976.
_RAISED_EDITION = re.compile(r"(?<=\d{4})[⁰¹²³⁴-⁹]{1,2}|[⁰¹²³⁴-⁹]{1,2}(?=\d{4})")


@cache
def bundled_ranker() -> Ranker:
    data = (files("farfield") / "bundled" / RANKER_FILE).read_bytes()
    ranker: Ranker = model_file.loads(data, RANKER_FILE)
    return ranker


def with_cited_works(
    listed: Sequence[Item],
    notes: Sequence[Note],
    tagger: Tagger,
    parse: Callable[[list[Entry]], list[Item]],
) -> list[Item]:
    """The listed items, then one for each work that only the notes cite, with `custom.notes`.

    Args:
        listed: The items of the document's reference list, if it has one.
        notes: Its footnotes and endnotes, in order.
        tagger: Labels the parts of citations in a note.
        parse: Makes an item of each full citation.
    """
    notes = list(map(_with_raised_digits, notes))
    works = cited_works(notes, tagger, listed)
    entries = [_entry(work, notes) for work in works[len(listed) :]]
    items, keys = list(listed), Counter(item["id"].partition("-")[0] for item in listed)
    for item in parse(entries) if entries else []:
        if item["type"] in _WHOLE_WORKS:
            item.pop("page", None)
        if edition := _RAISED_EDITION.search(item["custom"]["source"]):
            item["edition"] = unicodedata.normalize("NFKC", edition[0])
        stem = item["id"].partition("-")[0]
        keys[stem] += 1
        item["id"] = stem if keys[stem] == 1 else f"{stem}-{keys[stem]}"
        items.append(item)
    return [_with_notes(item, work) for item, work in zip(items, works, strict=True)]


def _with_raised_digits(note: Note) -> Note:
    characters = list(note.text)
    for start, end in note.superscripts:
        characters[start:end] = note.text[start:end].translate(_RAISED)
    return replace(note, text="".join(characters))


def cited_works(notes: Sequence[Note], tagger: Tagger, listed: Sequence[Item] = ()) -> list[Work]:
    """One work for each listed item, then one for each other work that the notes cite in full."""
    documents = (Document(note.text, meta={"italics": note.italics}) for note in notes)
    tagged = enumerate(tagger.tag_many(documents))
    citations = [citation for at, note in tagged for citation in citations_in(note, at)]
    numbers = [note.number for note in notes]
    return link(citations, numbers, bundled_ranker(), list(map(_as_citation, listed)))


def _as_citation(item: Item) -> Citation:
    people = item.get("author") or item.get("editor") or []
    year = item.get("issued", {}).get("date-parts", [[""]])[0][0]
    imprint = [year, *(item.get(key, "") for key in ("container-title", "volume", "publisher"))]
    texts = {
        "author": " ".join(str(part) for name in people for part in name.values()),
        "title": item.get("title", ""),
        "imprint": " ".join(map(str, imprint)),
    }
    return Citation(-1, tuple(Span(0, 0, label, text) for label, text in texts.items()))


def _entry(work: Work, notes: Sequence[Note]) -> Entry:
    """Its first full citation, with the names that "idem" stands for written out."""
    citation = work.first.citation
    note = notes[citation.note]
    source = note.text[citation.start : citation.end]
    names, start = "", citation.start
    if citation.parts[0].label == "idem" and work.first.author:
        names = work.first.author
        start += len(citation.parts[0].text.rstrip(",:"))
    shift = len(names) - start
    italics = tuple(
        (max(first, start) + shift, min(last, citation.end) + shift)
        for first, last in note.italics
        if first < citation.end and last > start
    )
    text = names + _RAISED_EDITION.sub("", note.text[start : citation.end])
    return Entry(source, text, page=note.page, italics=italics, confidence=citation.confidence)


def _with_notes(item: Item, work: Work) -> Item:
    """The item with the numbers of the notes that cite its work."""
    mentions = sorted(work.mentions, key=lambda mention: mention.citation.note)
    numbers = list(dict.fromkeys(mention.number for mention in mentions if mention.number))
    return {**item, "custom": {**item["custom"], "notes": numbers}} if numbers else item
