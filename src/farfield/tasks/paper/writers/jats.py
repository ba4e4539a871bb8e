"""JATS, in the Journal Publishing tag set. Floats are in a floats-group after the back matter."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement

from farfield.formats.xml_writing import add, append_text, document_of
from farfield.tasks.paper.writers._mixed import Values, cells, ids_of, pieces
from farfield.tasks.references.writers.jats import ref_of

_RUNNING = ("p", "title", "td", "disp-formula", "aff")
_SECTION_TYPES = {"funding": "funding-information", "availability": "data-availability"}


def write(paper: Values) -> str:
    root = Element("article", {"dtd-version": "1.3"})
    writer = _Writer(paper)
    writer.front(SubElement(root, "front"))
    writer.sections(SubElement(root, "body"), (x for x in paper["sections"] if x["kind"] == "body"))
    writer.back(SubElement(root, "back"))
    if paper["floats"]:
        SubElement(root, "floats-group").extend(map(writer.floated, paper["floats"]))
    return document_of(root, lambda element: element.tag in _RUNNING)


class _Writer:
    def __init__(self, paper: Values) -> None:
        self.paper, self.ids = paper, ids_of(paper)

    def front(self, front: Element) -> None:
        paper, journal = self.paper, SubElement(front, "journal-meta")
        SubElement(journal, "journal-id")  # The tag set wants this and an ISSN.
        if paper["journal"]:
            add(SubElement(journal, "journal-title-group"), "journal-title", paper["journal"])
        SubElement(journal, "issn")
        meta = SubElement(front, "article-meta")
        add(meta, "article-id", paper["doi"], {"pub-id-type": "doi"})
        SubElement(SubElement(meta, "title-group"), "article-title").text = paper["title"]
        if paper["authors"]:
            SubElement(meta, "contrib-group").extend(map(_contributor, paper["authors"]))
        for number, own in enumerate(paper["affiliations"]):
            add(affiliation := SubElement(meta, "aff", id=f"aff{number}"), "label", own["label"])
            append_text(affiliation, own["text"])
        if paper["date"]:
            date = SubElement(meta, "pub-date", {"iso-8601-date": paper["date"]})
            parts = zip(("year", "month", "day"), paper["date"].split("-"), strict=False)
            for tag, part in reversed(list(parts)):
                add(date, tag, part)
        else:
            SubElement(meta, "pub-date-not-available")
        if paper["abstract"]:
            SubElement(meta, "abstract").extend(self._text("p", text) for text in paper["abstract"])
        if paper["keywords"]:
            keywords = SubElement(meta, "kwd-group")
            for keyword in paper["keywords"]:
                add(keywords, "kwd", keyword)
        if paper["other"]:
            notes = SubElement(front, "notes", {"notes-type": "other"})
            for text in paper["other"]:
                add(notes, "p", text["text"], {"content-type": text["type"]})

    def _text(self, tag: str, text: Values, start: int = 0, end: int | None = None) -> Element:
        element = Element(tag)
        for string, citation in pieces(text, start, end):
            if citation and citation["references"]:
                targets = " ".join(map(self.ids.__getitem__, citation["references"]))
                add(element, "xref", string, {"ref-type": "bibr", "rid": targets})
            else:
                append_text(element, string)
        return element

    def sections(self, parent: Element, sections: Iterable[Values], top: str = "sec") -> None:
        """Nest the sections by their levels. Those of the first level are `top` elements."""
        open_ones = [(0, parent)]
        for section in sections:
            holder = parent
            if section["heading"] or len(parent):
                while open_ones[-1][0] >= section["level"]:
                    open_ones.pop()
                holder = SubElement(open_ones[-1][1], "sec" if open_ones[1:] else top)
                open_ones.append((section["level"], holder))
                if section["kind"] in _SECTION_TYPES and not open_ones[2:]:
                    holder.set("sec-type", _SECTION_TYPES[section["kind"]])
                add(holder, "label", section["number"])
                heading = section["heading"]
                holder.append(self._text("title", heading) if heading else Element("title"))
            for text in section["content"]:
                holder.append(
                    self._text("p" if text["type"] == "paragraph" else "disp-formula", text)
                )

    def back(self, back: Element) -> None:
        def of_kind(*kinds: str) -> list[Values]:
            return [section for section in self.paper["sections"] if section["kind"] in kinds]

        self.sections(back, of_kind("acknowledgement"), "ack")
        kinds = {section["kind"] for section in self.paper["sections"]}
        self.sections(back, of_kind(*kinds - {"body", "acknowledgement", "appendix"}))
        if appendices := of_kind("appendix"):
            self.sections(SubElement(back, "app-group"), appendices, "app")
        if self.paper["footnotes"]:
            notes = SubElement(back, "fn-group")
            for text in self.paper["footnotes"]:
                add(note := SubElement(notes, "fn"), "label", text["number"])
                note.append(self._text("p", text))
        if items := self.paper["references"]:
            SubElement(back, "ref-list").extend(
                ref_of(self.ids[item["id"]], item) for item in items
            )

    def floated(self, own: Values) -> Element:
        found = Element({"figure": "fig", "table": "table-wrap", "box": "boxed-text"}[own["type"]])
        add(found, "label", own["label"])
        if own["caption"]:
            SubElement(found, "caption").append(self._text("p", own["caption"]))
        if own["type"] != "table":
            found.extend(self._text("p", text) for text in own["content"])
        elif own["content"]:
            table = SubElement(found, "table")
            for text in own["content"]:
                for places in cells(text):
                    SubElement(table, "tr").extend(self._text("td", text, *x) for x in places)
        return found


def _contributor(author: Values) -> Element:
    found = Element("contrib", {"contrib-type": "author"})
    if author["orcid"]:
        add(
            found,
            "contrib-id",
            f"https://orcid.org/{author['orcid']}",
            {"contrib-id-type": "orcid"},
        )
    add(found, "collab", author.get("literal", ""))
    if "family" in author:
        name = SubElement(found, "name")
        for tag, key in ("surname", "family"), ("given-names", "given"), ("suffix", "suffix"):
            add(name, tag, author.get(key, ""))
    add(found, "email", author["email"])
    for number in author["affiliations"]:
        SubElement(found, "xref", {"ref-type": "aff", "rid": f"aff{number}"})
    return found
