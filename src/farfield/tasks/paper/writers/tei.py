"""TEI as GROBID writes a whole paper, so that its readers take it."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from xml.etree.ElementTree import Element, SubElement

from farfield import __version__
from farfield.formats.xml_writing import add, append_text, document_of
from farfield.runtime.collector import not_collecting
from farfield.tasks.paper.prose import sentences
from farfield.tasks.paper.writers._mixed import Values, cells, ids_of, pieces
from farfield.tasks.references.writers.tei import NAMESPACE, bibl_struct, pers_name

_RUNNING = ("p", "ab", "head", "figDesc", "cell", "note", "formula")
_WITH_IDS = ("p", "s", "head", "title", "term", "figDesc", "div")
_OWN_DIVISIONS = ("acknowledgement", "funding", "availability")
_ADDRESS = {
    "street": "addrLine",
    "post-box": "postBox",
    "post-code": "postCode",
    "city": "settlement",
    "region": "region",
    "country": "country",
}


@dataclass(frozen=True)
class Options:
    """GROBID's options. `coordinates` names elements, and needs a result with the flag "places"."""

    sentences: bool = False
    coordinates: Collection[str] = ()
    raw_affiliations: bool = True
    raw_references: bool = True
    ids: bool = False


@not_collecting()
def write(paper: Values, options: Options = Options()) -> str:
    root = _Writer(paper, options).document()
    for number, element in enumerate(root.iter() if options.ids else ()):
        if element.tag in _WITH_IDS:
            element.set("xml:id", f"_{number}")
    # GROBID's readers take a section's first child for its heading.
    # scipdf reads TEI as HTML, in which these two cannot close themselves.
    return re.sub(
        r"<(head|title)\b([^<>]*) />",
        r"<\1\2></\1>",
        document_of(root, lambda x: x.tag in _RUNNING or (x.tag == "div" and "xmlns" in x.attrib)),
    )


def affiliation(values: Values, key: int | None = None, raw: bool = True) -> Element:
    found = Element("affiliation", {} if key is None else {"key": f"aff{key}"})
    if raw:
        note = SubElement(found, "note", type="raw_affiliation")
        add(note, "label", values["label"])
        append_text(note, " " * len(note) + values["text"])
    for kind in "department", "laboratory", "institution":
        for name in values.get(kind, ()):
            add(found, "orgName", name, {"type": kind})
    if not _ADDRESS.keys().isdisjoint(values):
        address = SubElement(found, "address")
        for name, tag in _ADDRESS.items():
            add(address, tag, values.get(name, ""))
    return found


def _around(boxes: Sequence[Sequence[float]]) -> list[Sequence[float]]:
    """One box round those on the first page, since GROBID's readers expect one for a formula."""
    own = [box for box in boxes if box[0] == boxes[0][0]]
    sides = zip((min, min, min, max, max), zip(*own, strict=True), strict=False)
    return [[extreme(side) for extreme, side in sides]] if own else []


class _Writer:
    def __init__(self, paper: Values, options: Options) -> None:
        self.paper, self.options, self.ids = paper, options, ids_of(paper)
        self.formulas = count()

    def document(self) -> Element:
        root = Element("TEI", {"xml:space": "preserve", "xmlns": NAMESPACE})
        self._header(SubElement(root, "teiHeader"))
        if self.options.coordinates and self.paper["pages"]:
            facsimile = SubElement(root, "facsimile")
            for number, page in enumerate(self.paper["pages"], 1):
                sides = {"lrx": str(page["width"]), "lry": str(page["height"])}
                SubElement(
                    facsimile, "surface", {"n": str(number), "ulx": "0.0", "uly": "0.0", **sides}
                )
        text = SubElement(root, "text")
        self._body(SubElement(text, "body"))
        self._back(SubElement(text, "back"))
        return root

    def _placed(self, element: Element, boxes: Iterable[Sequence[float]]) -> Element:
        if element.tag in self.options.coordinates:
            each = (f"{n},{x:.2f},{y:.2f},{r - x:.2f},{b - y:.2f}" for n, x, y, r, b in boxes)
            element.attrib |= {"coords": coords} if (coords := ";".join(each)) else {}
        return element

    def _header(self, header: Element) -> None:
        paper, description = self.paper, SubElement(header, "fileDesc")
        main, when = {"level": "a", "type": "main"}, {"type": "published", "when": paper["date"]}
        title = SubElement(SubElement(description, "titleStmt"), "title", main)
        self._placed(title, paper.get("title-boxes", ())).text = paper["title"]
        publication = SubElement(description, "publicationStmt")
        SubElement(publication, "publisher")
        add(publication, "date", paper["date"], when)
        if paper["other"]:
            notes = SubElement(description, "notesStmt")
            for text in paper["other"]:
                add(notes, "note", text["text"], {"type": "other", "subtype": text["type"]})
        work = SubElement(SubElement(description, "sourceDesc"), "biblStruct")
        self._authors(analytic := SubElement(work, "analytic"))
        add(analytic, "title", paper["title"], main)
        SubElement(journal := SubElement(work, "monogr"), "imprint")
        if paper["journal"]:
            journal.insert(0, Element("title", level="j", type="main"))
            journal[0].text = paper["journal"]
        SubElement(journal[-1], "date", when if paper["date"] else {}).text = paper["date"]
        add(work, "idno", paper["doi"], {"type": "DOI"})
        # The day alone, so that two runs give the same file.
        made = {"version": __version__, "ident": "farfield", "when": f"{datetime.now(UTC):%F}"}
        application = SubElement(
            SubElement(SubElement(header, "encodingDesc"), "appInfo"), "application", made
        )
        add(application, "desc", "farfield")
        profile = SubElement(header, "profileDesc")
        if paper["keywords"]:
            keywords = SubElement(SubElement(profile, "textClass"), "keywords")
            for keyword in paper["keywords"]:
                add(keywords, "term", keyword)
        abstract = SubElement(profile, "abstract")
        if paper["abstract"]:
            division = SubElement(abstract, "div", xmlns=NAMESPACE)
            division.extend(map(self._paragraph, paper["abstract"]))

    def _authors(self, analytic: Element) -> None:
        everyone, places = self.paper["authors"], self.paper["affiliations"]
        unclaimed = sorted({*range(len(places))}.difference(*(x["affiliations"] for x in everyone)))
        nobody: list[Values] = [{"affiliations": unclaimed}] if unclaimed else []
        for own in (*everyone, *nobody):
            author = SubElement(analytic, "author")
            add(author, "orgName", own.get("literal", ""), {"type": "collaboration"})
            if "family" in own:
                author.append(self._placed(pers_name(dict(own)), own.get("boxes", ())))
            add(author, "email", own.get("email", ""))
            add(author, "idno", own.get("orcid", ""), {"type": "ORCID"})
            for key in own["affiliations"]:
                found = affiliation(places[key], key, self.options.raw_affiliations)
                author.append(self._placed(found, places[key].get("boxes", ())))

    def _fill(
        self, element: Element, text: Values, start: int = 0, end: int | None = None
    ) -> Element:
        """A range has a `ref` for each work: its text is in the first, and the others are empty."""
        for string, citation in pieces(text, start, end):
            if citation is None:
                append_text(element, string)
                continue
            for at, key in enumerate(citation["references"] or [None]):
                target = {"target": f"#{self.ids[key]}"} if key else {}
                ref = SubElement(element, "ref", {"type": "bibr", **target})
                self._placed(ref, citation.get("boxes", ())).text = None if at else string
        return element

    def _paragraph(self, text: Values, tag: str = "p") -> Element:
        paragraph = self._placed(Element(tag), text.get("boxes", ()))
        if not self.options.sentences:
            return self._fill(paragraph, text)
        markers = [(each["start"], each["end"]) for each in text["citations"]]
        cuts = text.get("sentences") or [
            {"start": a, "end": b} for a, b in sentences(text["text"], markers)
        ]
        for cut in cuts:
            append_text(paragraph, " " if len(paragraph) else "")
            sentence = self._placed(SubElement(paragraph, "s"), cut.get("boxes", ()))
            self._fill(sentence, text, cut["start"], cut["end"])
        return paragraph

    def _division(self, section: Values) -> Element:
        division = Element("div", xmlns=NAMESPACE)
        if heading := section["heading"]:
            head = SubElement(
                division, "head", {"n": section["number"]} if section["number"] else {}
            )
            self._fill(self._placed(head, heading.get("boxes", ())), heading)
        for text in section["content"]:
            if text["type"] == "formula":
                formula = SubElement(
                    division, "formula", {"xml:id": f"formula_{next(self.formulas)}"}
                )
                self._placed(formula, _around(text["boxes"])).text = text["text"]
            else:
                division.append(self._paragraph(text))
        return division

    def _body(self, body: Element) -> None:
        body.extend(self._division(x) for x in self.paper["sections"] if x["kind"] == "body")
        if not len(body):
            SubElement(body, "div", xmlns=NAMESPACE)  # TEI allows no empty body.
        for prefix, tables in ("fig", False), ("tab", True):
            own = (x for x in self.paper["floats"] if (x["type"] == "table") == tables)
            body.extend(self._figure(x, f"{prefix}_{number}") for number, x in enumerate(own))
        for at, text in enumerate(self.paper["footnotes"]):
            number = {"n": text["number"]} if text["number"] else {}
            note = SubElement(body, "note", {"place": "foot", **number, "xml:id": f"foot_{at}"})
            self._placed(note, text.get("boxes", ())).append(self._paragraph(text))

    def _figure(self, own: Values, key: str) -> Element:
        kind = {} if own["type"] == "figure" else {"type": own["type"]}
        figure = Element("figure", {"xmlns": NAMESPACE, **kind, "xml:id": key})
        texts = [*filter(None, [own["caption"]]), *own["content"]]
        self._placed(figure, (box for text in texts for box in text["boxes"]))
        SubElement(figure, "head").text = own["label"]
        SubElement(figure, "label").text = own["number"]
        description = SubElement(figure, "figDesc")
        if own["caption"]:
            self._fill(description, own["caption"])
        if own["type"] != "table":
            figure.extend(self._paragraph(text, "ab") for text in own["content"])
            return figure
        table = SubElement(figure, "table")
        for text in own["content"]:
            for places in cells(text):
                SubElement(table, "row").extend(
                    self._fill(Element("cell"), text, *x) for x in places
                )
        return figure

    def _back(self, back: Element) -> None:
        for kind in (*_OWN_DIVISIONS, "annex"):
            own = [
                self._division(x)
                for x in self.paper["sections"]
                if x["kind"] == kind
                or (kind == "annex" and x["kind"] not in ("body", *_OWN_DIVISIONS))
            ]
            if own:
                SubElement(back, "div", type=kind).extend(own)
        listed = SubElement(SubElement(back, "div", type="references"), "listBibl")
        for number, item in enumerate(self.paper["references"]):
            entry = bibl_struct(item, number, raw=self.options.raw_references)
            listed.append(self._placed(entry, item["custom"].get("boxes", ())))
