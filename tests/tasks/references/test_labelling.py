import farfield as ff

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
