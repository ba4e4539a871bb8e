import json
from pathlib import Path

import pytest

import farfield as ff
from farfield.tasks.references.tokens import reference_pieces

LIST = """\
Okoro, N. (2009). Weighing salt at the border. In L. V. Tarrasch & E. Finch-Adair (Eds.), \
Measures of the interior (pp. 141–168). York: Minster Lane Books.
Brandlhuber, Karin/Voss, Ingrid (Hrsg.) (1998): Salzstraßen. Eine Geschichte des Zolls. \
Frankfurt a.M.: Torbogen Verlag.
Orvanne, P., « Les péages du sel », Revue des transports anciens, vol. 12, n° 3, 2004, p. 5-29.
"""


def fields(document):
    return [(span.label, span.text) for span in document.spans]


def test_the_bundled_model_reads_three_traditions_in_one_list():
    assert fields(ff.load("references").tag(LIST)) == [
        ("author", "Okoro, N."),
        ("date", "2009"),
        ("title", "Weighing salt at the border"),
        ("editor", "L. V. Tarrasch & E. Finch-Adair"),
        ("booktitle", "Measures of the interior"),
        ("pages", "141–168"),
        ("location", "York"),
        ("publisher", "Minster Lane Books"),
        ("editor", "Brandlhuber, Karin/Voss, Ingrid"),
        ("date", "1998"),
        ("title", "Salzstraßen. Eine Geschichte des Zolls"),
        ("location", "Frankfurt a.M."),
        ("publisher", "Torbogen Verlag"),
        ("author", "Orvanne, P."),
        ("title", "Les péages du sel"),
        ("journal", "Revue des transports anciens"),
        ("volume", "12"),
        ("issue", "3"),
        ("date", "2004"),
        ("pages", "5-29"),
    ]


def shelved(numbers):
    """A house style that opens with a shelf mark, a label that the bundled model lacks."""
    text, spans = "", []
    for n in numbers:
        parts = {
            "shelf": f"MS {40 + 7 * n}",
            "title": ("Tolls of the marsh", "A ferry ledger", "Salt and rope")[n % 3],
            "author": ("Ruth Pellinore", "Omar Vesk", "Tarek Amrani", "Ingrid Voss")[n % 4],
            "date": str(1900 + n),
        }
        for label, value in parts.items():
            spans.append(ff.Span(len(text), len(text) + len(value), label))
            text += value + (" / " if label != "date" else "\n")
    return ff.Document(text, tuple(spans))


def test_adapting_learns_a_house_style_and_keeps_the_rest():
    bundled, test = ff.load("references"), shelved(range(30, 36))
    adapted = ff.train([shelved(range(24))], start="references", iterations=15)
    assert fields(adapted.tag(test)) == fields(test) != fields(bundled.tag(test))
    assert fields(adapted.tag(LIST)) == fields(bundled.tag(LIST))


def test_a_model_trained_by_the_first_release_labels_as_it_did_and_gives_whole_items():
    path = Path(__file__).with_name("released.ff")
    saved = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    spans = ff.load(path).tag(saved["text"]).spans
    assert [[s.start, s.end, s.label] for s in spans] == [span[:3] for span in saved["spans"]]
    assert [s.confidence for s in spans] == pytest.approx([s[3] for s in saved["spans"]], abs=1e-3)
    (item,) = ff.parse_references([LIST.splitlines()[0]], model=path)
    assert (item["type"], item["author"]) == ("chapter", [{"family": "Okoro", "given": "N."}])


def test_ideographs_and_words_without_a_space_between_are_tokens():
    text = "inProc 第3巻のデータ e\u0301Te\nx"
    tokens = reference_pieces(text)
    words = [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    assert words == ["in", "Proc", "第", "3", "巻", "の", "データ", "e\u0301Te", "x"]
    assert tokens.offsets.tolist() == [0, 8, 9]
