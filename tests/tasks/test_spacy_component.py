import pytest
from support.announcements import announcements, labelled, seminar_tagger

import farfield as ff

pytestmark = pytest.mark.extras


def found(spans):
    return [(span.start_char, span.end_char, span.label_) for span in spans]


def test_the_entry_point_sets_entities_and_survives_saving(tmp_path):
    import spacy

    seminar_tagger().save(model := tmp_path / "talks.ff")
    nlp = spacy.blank("en")
    nlp.add_pipe("farfield", config={"model": str(model)})
    texts = [*(document.text for document in announcements(3, seed=5)), ""]
    expected = [[(s.start, s.end, s.label) for s in seminar_tagger().tag(t).spans] for t in texts]
    assert [found(doc.ents) for doc in nlp.pipe(texts)] == expected
    nlp.to_disk(tmp_path / "pipeline")
    model.unlink()
    doc = spacy.load(tmp_path / "pipeline")(texts[0])
    assert found(doc.ents) == expected[0] != []
    assert len(doc.spans["farfield"].attrs["scores"]) == len(doc.ents)


def test_inner_spans_are_kept_in_the_span_group():
    import spacy

    outer = labelled("hired as [job cook at Acme] today")
    document = ff.Document(outer.text, (*outer.spans, ff.Span(17, 21, "job/employer")))
    nlp = spacy.blank("en")
    nlp.add_pipe("farfield").tagger = ff.train([document] * 3)
    doc = nlp(document.text)
    assert found(doc.ents) == [(9, 21, "job")]
    assert found(doc.spans["farfield"]) == [(9, 21, "job"), (17, 21, "job/employer")]


def test_the_model_survives_to_bytes_and_is_scored_by_evaluate():
    import spacy

    saved, nlp = spacy.blank("en"), spacy.blank("en")
    saved.add_pipe("farfield").tagger = ff.train([labelled("hired as [job cook] today")] * 3)
    nlp.add_pipe("farfield")
    nlp.from_bytes(saved.to_bytes())
    text, truth = "hired as cook today", {"entities": [(9, 13, "job"), (14, 19, "date")]}
    assert found(nlp(text).ents) == [(9, 13, "job")]
    scores = nlp.evaluate([spacy.training.Example.from_dict(nlp.make_doc(text), truth)])
    assert (scores["ents_p"], scores["ents_r"]) == (1.0, 0.5)
