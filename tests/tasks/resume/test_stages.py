from dataclasses import replace

import pytest
from support.layouts import printed_pages, rows
from support.resumes import SAMPLES

import farfield as ff
from farfield.pipeline.parts import lowered
from farfield.pipeline.sources import Source
from farfield.tasks.resume.page import page_of
from farfield.tasks.resume.stages import Paragraphs


def analysed(name):
    model = ff.load("resume")
    return model.run(model.read(Source.of(SAMPLES / name)))[0]


def saved(document, tmp_path):
    ff.write([document], tmp_path / "corrected.jsonl")
    return next(ff.read(tmp_path / "corrected.jsonl"))


@pytest.mark.parametrize("name", ["designer.pdf", "assistant.docx", "developer.md"])
def test_a_saved_resume_keeps_its_type_links_and_margins(name, tmp_path):
    model = ff.load("resume")
    document = saved(analysed(name).to_correct("resume"), tmp_path)
    assert model.extract(document) == ff.parse_resume(SAMPLES / name)
    assert len(set(document.layout.words["size"])) > 1


def test_a_corrected_resume_is_learnt_with_its_type(tmp_path):
    """Nothing but their size tells the two kinds of line apart, and they come in no order."""

    def resume(large):
        lines = [
            word
            for at, is_large in enumerate(large)
            for word in rows(("Words", 50, 90), top=200 + 40 * at, size=16 if is_large else 10)
        ]
        return page_of(printed_pages(lines))

    def corrected(large):
        spans = [ff.Span(6 * at, 6 * at + 5, "big" if x else "small") for at, x in enumerate(large)]
        page = resume(large)
        return saved(replace(page, spans=spans, meta={**page.meta, "pipeline": "resume"}), tmp_path)

    patterns = [[bool(n >> at & 1) for at in range(7)] for n in range(3, 120, 7)]
    model = ff.train(map(corrected, patterns), task="resume", task_constraints=False, iterations=30)
    [found] = model.run([resume([0, 1, 0, 0, 1, 0, 0])])[0].of(Paragraphs())
    assert [s.start // 6 for s in found.spans if s.label == "big"] == [1, 4]


def test_the_wrapping_model_can_be_retrained_and_is_saved_with_the_rest(tmp_path):
    def pair(first, second):
        page = page_of(printed_pages(rows((first, 50, 100), (second, 50, 250))))
        ends = len(first), len(page.text) - 1
        spans = ff.Span(0, ends[0], "cell>text"), ff.Span(ends[0] + 1, ends[1], "cell>wrapped")
        return replace(page, spans=spans)

    def paragraphs(model):
        return model.run([pair("Deckhand", "Trawler")])[0].of(Paragraphs())[0].text

    words = ["Porter", "Steward", "Cooper", "Mason", "Carter", "Tanner", "Fisher"]
    documents = [pair(a, b) for a in words for b in words]
    ff.train(documents, start="resume", stage="wrapping").save(tmp_path / "own.ff")
    assert paragraphs(ff.load("resume")) == "Deckhand\nTrawler\n"
    assert paragraphs(ff.load(tmp_path / "own.ff")) == "Deckhand Trawler\n"


def test_spans_come_back_from_the_whole_though_joining_moved_their_cells():
    page = page_of(
        printed_pages(
            rows(("Experience", 50, 110), top=70, size=14)
            + rows(("March 2016 –", 50, 110), ("May 2019", 50, 95))
            + rows(("Deckhand", 150, 200), ("North Sea Fish", 150, 220), ("• Cooked", 150, 200))
        )
    )
    [analysis] = ff.load("resume").run([page])
    [found] = analysis.of(Paragraphs())
    assert "March 2016 – May 2019" in [span.text for span in found.spans]
    spans = [span for span in analysis.document.spans if ">" not in span.label]
    assert set(lowered(found, spans)) == set(found.spans)
