import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import farfield as ff
from farfield.tasks.references.conventions import reconciled, widened
from farfield.tasks.references.cues import CUES

trimmed = CUES.trimmed


def marked(markup):
    """A document from "<label text>" marks."""
    text, spans = "", []
    for label, inside, plain in re.findall(r"<([\w/]+) ([^>]*)>|([^<]+)", markup):
        if label:
            spans.append(ff.Span(len(text), len(text) + len(inside), label))
        text += inside + plain
    return ff.Document(text, tuple(spans))


SAME = [
    (
        "<author Okoro, N.> <date (2009).> <title “In Salt.”> <editor In L. Vesk (Ed.),> "
        "<booktitle Measures (I)> <pages (pp. 4–9).>",
        "<author Okoro, N.> (<date 2009>). “<title In Salt>.” In <editor L. Vesk> (Ed.), "
        "<booktitle Measures (I)> (pp. <pages 4–9>).",
    ),
    (
        "<number [7]> <author Vesk OL.> <title Why salt?> <journal J. Salt Res.> "
        "<volume 2001;4(2):5-9.>",
        "[<number 7>] <author Vesk OL>. <title Why salt?> <journal J. Salt Res.> "
        "<date 2001>;<volume 4>(<issue 2>):<pages 5-9>.",
    ),
    (
        "<author ———.> <journal In: Amt und Akte,> <volume 12. Jg., Heft 3,> <pages S. 1-8.>",
        "<author ———>. In: <journal Amt und Akte>, <volume 12>. Jg., Heft <issue 3>, "
        "S. <pages 1-8>.",
    ),
    (
        "<author Amrani, T. (Hrsg.):> <title Zoll.> <note 2. Aufl.>\n<editor Ed Vesk, ed.> "
        "<volume n°4,> <note Retrieved from> <url https://example.org/a/.>",
        "<editor Amrani, T.> (Hrsg.): <title Zoll>. <edition 2>. Aufl.\n<editor Ed Vesk>, ed. "
        "n°<issue 4>, Retrieved from <url https://example.org/a/>.",
    ),
]


@pytest.mark.parametrize(("covering", "bare"), SAME)
def test_both_conventions_teach_the_same_and_come_out_bare(covering, bare):
    covering, bare = marked(covering), marked(bare)
    assert reconciled(covering) == reconciled(bare) == bare
    assert widened(covering) == widened(bare)
    assert trimmed(widened(covering)) == bare


@pytest.mark.parametrize(("covering", "bare"), SAME)
def test_training_spans_take_in_every_sign_and_cue_of_their_own_line(covering, bare):
    wide = widened(marked(bare))
    assert "".join("".join(span.text for span in wide.spans).split()) == "".join(wide.text.split())
    assert not any("\n" in span.text for span in wide.spans)


PIECES = st.lists(st.sampled_from([*'.,:()“”"— \n', "In", "ed", "pp", "12", "Salt", "vol"]))
LABELS = st.sampled_from(["author", "editor", "volume", "pages", "note", "url", "mine", None])


@given(st.lists(st.tuples(LABELS, PIECES.map("".join).filter(bool)), max_size=5))
def test_any_spans_stay_apart_and_in_order(parts):
    document = marked("".join(f"<{label} {text}>" if label else text for label, text in parts))
    for result in (widened(document), trimmed(document)):
        edges = [edge for span in result.spans for edge in (span.start, span.end)]
        assert edges == sorted(edges)
        assert all(span.text == document.text[span.start : span.end] for span in result.spans)
