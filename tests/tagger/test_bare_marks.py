import farfield as ff
from farfield.pipeline.anchors import as_labelled

TEXT = "We met Dana Marsh at the quay.\nIt was Ann Bell who paid.\nThe tide was out by then."


def test_a_few_marks_in_unknown_text_do_not_make_every_word_a_span():
    marks = [ff.Span(at := TEXT.index(x), at + len(x), "name") for x in ("Dana Marsh", "Ann Bell")]
    model = ff.train([ff.Document(TEXT, as_labelled(TEXT, marks, ()))])
    assert list(model.tag(TEXT).spans) == marks
