"""The bundled ranker on citations whose parts are given, so that the tagger plays no part."""

import pytest

from farfield import Document, Span, load
from farfield.tasks.references.notes.citations import citations_in
from farfield.tasks.references.notes.linking import link


def note(*parts):
    """Each part is "label=text", or prose."""
    text, spans = "", []
    for part in parts:
        label, _, words = part.rpartition("=")
        spans += [Span(len(text), len(text) + len(words), label)] * bool(label)
        text += words + " "
    return Document(text, tuple(spans))


def best(mention, options):
    weights = load("references")["citation"].weights
    return max(options, key=lambda work: sum(weights.get(each, 0) for each in options[work]))


def notes_by_title(notes, choose=None):
    citations = [each for at, tagged in enumerate(notes) for each in citations_in(tagged, at)]
    works = link(citations, [str(at + 1) for at in range(len(notes))], choose or best)
    return {
        work.first.citation.text("title"): sorted(int(each.number) for each in work.mentions)
        for work in works
    }


SALT = "author=Ruth Pellinore,", "title=Salt Roads of the Interior", "imprint=(Leeds, 1998)"
FERRIES = "author=Ruth Pellinore,", "title=Ferries and Tolls", "imprint=(York, 2004)"
DROVERS = "author=Omar Vesk,", "title=The Last Drovers", "imprint=(Hull, 2011)"


@pytest.mark.parametrize(
    ("parts", "meant"),
    [
        (("ibid=Ibid.,", "locator=12"), DROVERS),
        (("author=Vesk,", "back=op. cit."), DROVERS),
        (("author=Pellinore,", "title=Salt Roads"), SALT),
        (("title=Ferries,", "locator=p. 3"), FERRIES),
        (("author=Pellinore", "back=(n 1)"), SALT),
        (("author=Pellinore,", "back=supra note 2"), FERRIES),
        (("author=Vesk", "back=(n 1)"), DROVERS),  # a stale number: the name decides
        (("author=Pellinore", "date=(1998),", "locator=7"), SALT),
        (FERRIES, FERRIES),
        (("author=Okoro,", "back=op. cit."), None),
    ],
    ids=lambda value: " ".join(value or ()),
)
def test_a_later_citation_means_the_right_work(parts, meant):
    found = notes_by_title([note(*SALT), note(*FERRIES), note(*DROVERS), note(*parts)])
    assert list(found.values()) == [
        [at, 4] if work == meant else [at] for at, work in enumerate((SALT, FERRIES, DROVERS), 1)
    ]


def test_ibid_after_a_case_means_the_case():
    notes = [note(*SALT), note("other=Orvan v Vesk [2001] 2 AC 14"), note("ibid=ibid")]
    assert list(notes_by_title(notes).values()) == [[1]]


def test_a_note_may_point_forward_and_take_its_ibid_along():
    notes = [note(*SALT), note("author=Vesk", "back=(n 4)"), note("ibid=ibid"), note(*DROVERS)]
    assert list(notes_by_title(notes).values()) == [[1], [2, 3, 4]]


def test_prose_or_an_author_parts_two_citations():
    tagged = note(*SALT, *FERRIES, "and see", "ibid=ibid.", "other=R v Vesk")
    assert [len(each.parts) for each in citations_in(tagged, 0)] == [3, 3, 1, 1]


def test_the_works_weighed_for_a_citation_do_not_grow_with_the_document():
    sizes = []

    def always_new(mention, options):
        sizes.append(len(options))
        return next(work for work in options if work and work.first is mention)

    notes_by_title([note(*SALT)] * 300, always_new)
    assert sizes[100] == sizes[-1] < 40
