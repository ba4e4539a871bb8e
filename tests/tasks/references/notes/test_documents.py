"""From a Word file or a PDF to the works in its notes, with the bundled models. All is invented."""

import io
import textwrap
from dataclasses import replace

import docx
import numpy as np
import pytest
from reportlab.pdfgen.canvas import Canvas
from support.word import add_notes, saved, with_notes

import farfield as ff
from farfield.pipeline.files import Extraction
from farfield.pipeline.sources import Source

STYLES = {
    "chicago": [
        "Ruth Pellinore, *Salt Roads of the Interior* (Leeds: Harrow Gate Press, 1998), 14.",
        "Ibid., 20.",
        "The tolls were never paid in full. See Omar Vesk, “Ferries and Tolls,” *Journal of "
        "Transport Memory* 31, no. 4 (2016): 512–27; and Pellinore, *Salt Roads*, 33.",
        "The Times, 13 November 1888.",
        "Vesk, “Ferries and Tolls,” 520.",
    ],
    "oscola": [
        "Ruth Pellinore, *Salt Roads of the Interior* (2nd edn, OUP 1998) 14.",
        "ibid 20.",
        "See Omar Vesk, ‘Ferries and Tolls’ (2016) 31 LQR 512; Pellinore (n 1) 33.",
        "*Okoro v Orvan Ferry Co* [2001] UKHL 14, [2002] 1 AC 215; Harbours Act 1964, s 26.",
        "Vesk (n 3) 520.",
    ],
    "bluebook": [
        "RUTH PELLINORE, SALT ROADS OF THE INTERIOR 14 (2d ed. 1998).",
        "*Id.* at 20.",
        "*See* Omar Vesk, *Ferries and Tolls*, 31 YALE L.J. 512, 515 (2016) (arguing that tolls "
        "were never paid); PELLINORE, *supra* note 1, at 33.",
        "Okoro v. Orvan Ferry Co., 410 U.S. 113, 120 (1973); 46 U.S.C. § 301 (2018).",
        "Vesk, *supra* note 3, at 520.",
    ],
    "german": [
        "Vgl. Ruth Pellinore: Salzstraßen des Binnenlandes, Frankfurt a. M. 1998, S. 14.",
        "Ebd., S. 20.",
        "Die Zölle wurden allerdings nie ganz bezahlt. Siehe dazu Omar Vesk: Fähren und Zölle, in: "
        "Zeitschrift für Verkehrsgeschichte 31 (2016), S. 512-527; Pellinore, a.a.O., S. 33.",
        "BGH, Urt. v. 3.5.2001 – I ZR 14/99, NJW 2001, 215; § 26 Abs. 1 BGB.",
        "Vesk, Fähren (wie Anm. 3), S. 520.",
    ],
    "french": [
        "Ruth Pellinore, *Les routes du sel*, Paris, Gallimard, 1998, p. 14.",
        "*Ibid.*, p. 20.",
        "Sur ce point, voir Omar Vesk, « Bacs et péages », *Revue des transports*, vol. 31, 2016, "
        "p. 512-527 ; Pellinore, *op. cit.*, p. 33.",
        "Loi n° 64-120 du 3 mai 1964 relative aux ports.",
        "Vesk, art. cit., p. 520.",
    ],
}
CHICAGO = STYLES["chicago"]
BOTH = [("Pellinore", 1998, ["1", "2", "3"]), ("Vesk", 2016, ["3", "5"])]


def cited(items):
    return [
        (
            item["author"][0]["family"].title(),
            item["issued"]["date-parts"][0][0],
            item["custom"].get("notes"),
        )
        for item in items
    ]


@pytest.mark.parametrize("style", STYLES)
def test_each_work_is_one_item_with_its_notes_and_no_case_or_statute_is_one(style):
    assert cited(ff.parse_references(with_notes(STYLES[style]))) == BOTH


def test_an_item_has_its_citation_alone_and_a_book_has_no_pinpoint():
    book, article = ff.parse_references(with_notes(CHICAGO))
    assert (book["type"], book.get("page"), article["page"]) == ("book", None, "512-27")
    assert article["custom"]["source"] == (
        "Omar Vesk, “Ferries and Tolls,” Journal of Transport Memory 31, no. 4 (2016): 512–27"
    )


def test_endnotes_are_read_with_their_own_numbers():
    items = ff.parse_references(with_notes(CHICAGO, "endnote"))
    assert [item["custom"]["notes"] for item in items] == [["i", "ii", "iii"], ["iii", "v"]]


def test_the_footnotes_of_a_pdf():
    file = io.BytesIO()
    canvas = Canvas(file)
    for numbers in ((1, 2, 3), (4, 5)):
        canvas.setFont("Times-Roman", 11)
        for line in range(42):
            words = "carriers took the roads over the pass, and paid what was asked of them"
            canvas.drawString(72, 770 - 14 * line, f"In {1700 + line * numbers[0]} the {words}, as")
        height = 150
        for number in numbers:
            canvas.setFont("Times-Roman", 5.5)
            canvas.drawString(72, height + 3, str(number))
            canvas.setFont("Times-Roman", 8.5)
            for at, text in enumerate(textwrap.wrap(CHICAGO[number - 1].replace("*", ""), 110)):
                canvas.drawString(72 if at else 78, height, text)
                height -= 10
        canvas.showPage()
    canvas.save()
    assert cited(ff.parse_references(file.getvalue())) == BOTH


def test_a_document_with_a_list_gives_its_list_and_notes_adds_the_rest():
    later = "See also Ruth Pellinore, *The Last Drovers* (York: Minster Lane Books, 1998)."
    document = add_notes(docx.Document(), [*CHICAGO, later, "Okoro 2009, 12."])
    document.add_heading("Bibliography", 1)
    for text in (
        "Amrani, Tarek. 2001. Dividend Habits of Shipping Firms. London: Quill.",
        "Okoro, Nia. 2009. Tides of the Lower Orvan. Leeds: Orvan Press.",
        "Pellinore, Ruth. 1998. Salt Roads of the Interior. Leeds: Harrow Gate Press.",
    ):
        document.add_paragraph(text)
    listed, more = (ff.parse_references(saved(document), notes=notes) for notes in (False, True))
    assert [name for name, _, _ in cited(listed)] == ["Amrani", "Okoro", "Pellinore"]
    assert cited(more) == [
        ("Amrani", 2001, None),
        ("Okoro", 2009, ["7"]),
        *BOTH,
        ("Pellinore", 1998, ["6"]),
    ]
    assert len({item["id"] for item in more}) == 5


def test_notes_that_cite_nothing_are_refused_with_the_cause():
    with pytest.raises(ff.FarfieldError, match="its notes cite no work"):
        ff.parse_references(with_notes(["I thank Omar Vesk for his comments.", "Ibid., 4."]))


def test_idem_is_the_author_before_and_a_raised_figure_is_the_edition():
    text = "Vgl. Ruth Pellinore, Salzstraßen, Köln 1998; dies., Fähren und Zölle, München 32004."
    layout = ff.Layout.of_styles("flowed", text, raised=np.arange(len(text)) == text.index("32004"))
    layout.lines["role"], layout.lines["note"] = "footnote", "1"
    _, item = ff.load("references").extract(ff.Document(text, layout=layout))
    assert item["author"] == [{"family": "Pellinore", "given": "Ruth"}]
    assert (item["title"], item["issued"]["date-parts"]) == ("Fähren und Zölle", [[2004]])
    assert (item["edition"], item["custom"]["source"][:5]) == ("3", "dies.")


def test_an_ibid_is_a_link_that_can_be_corrected_and_learnt():
    pipeline = ff.load("references")
    [found] = Extraction(pipeline, annotated=True).results(Source(with_notes(CHICAGO)))
    document = found[1]
    ibid = next(link for link in document.links if link.source.text.startswith("Ibid."))
    assert ibid.target.text.startswith("Ruth Pellinore, Salt Roads")
    title = next(span for span in document.spans if span.label == "cited>title")
    assert document.text[title.start : title.end] == "Salt Roads of the Interior"

    unlinked = ff.Span(ibid.source.start, ibid.source.end, "citation>none")
    fixed = ff.correct(pipeline, document, [unlinked])
    assert set(document.links) - set(fixed.links) == {ibid}
    taught = ff.train([fixed], start=pipeline, stage="citation", c2=0.001)
    assert taught.extract(with_notes(CHICAGO))[0]["custom"]["notes"] == ["1", "3"]


@pytest.fixture(scope="module")
def annotated():
    return ff.load("references").analyse(with_notes(CHICAGO))


def test_one_stage_learns_from_the_works_that_only_notes_cite(annotated):
    spans = [replace(s, label=s.label.replace(">book", ">report")) for s in annotated.spans]
    taught = ff.train([replace(annotated, spans=spans)], start="references", stage="type")
    assert taught.extract(with_notes(CHICAGO))[0]["type"] == "report"


def mislinked(document):
    """The ibid of note 2 means the work that note 3 is the first to cite."""
    ibid, *rest = document.links
    last = [span for span in document.spans if span.label == "citation>work"][-1]
    return replace(document, links=[replace(ibid, target=last), *rest])


def test_a_link_that_the_ranker_is_never_offered_is_not_learnt_as_no_link(annotated, caplog):
    taught = ff.train([mislinked(annotated)], start="references", stage="citation", c2=0.001)
    assert taught.extract(with_notes(CHICAGO))[0]["custom"]["notes"] == ["1", "2", "3"]
    assert "'Ibid., 20" in caplog.text and "is not learnt" in caplog.text


def test_a_link_is_corrected_in_a_document_as_it_is_read_and_then_exported(annotated):
    pipeline, fresh = ff.load("references"), ff.Document(annotated.text, layout=annotated.layout)
    link = mislinked(annotated).links[0]
    items = pipeline.extract(ff.correct(pipeline, fresh, [ff.Link(link.source, link.target)]))
    assert [item["custom"]["notes"] for item in items] == [["1", "3"], ["2", "3", "5"]]
    assert pipeline.extract(annotated) == pipeline.extract(fresh)


def test_links_are_scored(annotated):
    scores = ff.evaluate(ff.load("references"), [mislinked(annotated)]).whole
    links = scores.labels["citation>repeat link"]
    assert (links.right, links.predicted, links.gold) == (2, 3, 3)
    assert scores.right == scores.gold - 1


@pytest.mark.extras
def test_whole_papers_are_cross_validated_through_all_stages(annotated):
    other = ff.load("references").analyse(with_notes(STYLES["oscola"]))
    spans = [s for s in annotated.spans if s.label.startswith(("citation>", "cited>"))]
    gold = [replace(annotated, spans=spans), other]
    result = ff.cross_validate(ff.load("references"), gold, folds=2)
    assert result.whole.labels["citation>repeat link"].f1 == 100


def test_a_model_of_ones_own_finds_the_citations():
    text = "zzz Vesk qqq Tolls www 1998"
    spans = (ff.Span(4, 12, "author"), ff.Span(13, 22, "title"), ff.Span(23, 27, "imprint"))
    own = ff.train([ff.Document(text, spans)] * 30, "notes", threads=1)
    [item] = ff.parse_references(with_notes([text]), note_model=own)
    assert item["custom"]["source"] == text[4:]
    with pytest.raises(ff.FarfieldError, match="does not label references"):
        ff.parse_references([text], model=own)
