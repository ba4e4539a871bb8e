"""Adapting a stage that links."""

import re
from dataclasses import replace

import farfield as ff
from farfield.pipeline.analysis import Analysis, How, Known
from farfield.pipeline.linking import LINKERS, Linking
from farfield.pipeline.parts import WHOLE

SHARED = [f"shared {number}" for number in range(10)]


@LINKERS("test-words@1")
def linked(analysis, choose):
    """Each word may mean the text's first."""
    first, *words = (
        ff.Span(*x.span(), "word>any", x[0]) for x in re.finditer(r"\w+", analysis.source.text)
    )
    links = (choose(word, {first: [*SHARED, word.text], None: []}) for word in words)
    whole = replace(analysis.source, spans=(first, *words), links=tuple(filter(None, links)))
    return analysis.with_part(WHOLE, [whole])


class Defaults:
    def options(self, default):
        return default


def test_one_correction_does_not_undo_the_links_that_the_model_is_sure_of():
    def sources(stage, text):
        [found] = stage.run([Analysis.of_document(ff.Document(text), How())], [Known()])
        return [link.source.text for link in found.source.links]

    stage = Linking("word", "test-words@1", ("any",), dict.fromkeys(SHARED, 0.6) | {"tea": -5})
    text = "first tea salt coal wool flax"
    assert sources(stage, text) == text.split()[1:]
    unlinked = Known((ff.Span(6, 9, "word>any"), ff.Span(10, 14, "word>any")))
    taught = stage.trained([Analysis.of_document(ff.Document(text), How())], [unlinked], Defaults())
    assert sources(taught, "first tea hops") == ["hops"]
