import random

import pytest
from support.layouts import printed_pages, rows

import farfield as ff
from farfield.core.batch import batch_of
from farfield.core.excerpts import excerpt
from farfield.features.templates import resolve
from farfield.features.tokenisers import TOKENISERS
from farfield.layout.lines import Line, Piece, laid_out

TABLE = [("Invoice no.:", "Amount due"), ("A17", "120.50")]


def seen(document, view):
    """The view's value for each word of the document."""
    batch = batch_of([document], TOKENISERS["spaces@1"])
    column = resolve([view], {})[1][view](batch)
    return dict(zip(document.text.split(), (column.values[x] for x in column.codes), strict=True))


def printed_table():
    """Its two columns are read one after the other, so reading order shows no neighbours."""
    left = rows(("Invoice no.:", 50, 110), ("A17", 50, 65), ("Paid", 50, 70))
    right = rows(("Amount due", 300, 350), ("120.50", 300, 330), ("0.00", 300, 320), top=100.5)
    return printed_pages(left + right)


def word_table():
    return laid_out(
        Line([Piece(text)], table=1, row=row, cell=cell)
        for row, cells in enumerate([*TABLE, ("Paid", "0.00")], 1)
        for cell, text in enumerate(cells, 1)
    )


def typed_table():
    return ff.Document("\n".join(f"{a:20}{b}" for a, b in [*TABLE, ("Paid", "0.00")]))


@pytest.mark.parametrize("make", [printed_table, word_table, typed_table])
def test_neighbours_are_the_same_in_every_medium_and_in_an_excerpt(make):
    whole = make()
    part = excerpt(whole, [(at := whole.text.index("0.00"), at + 4)])
    for document in whole, part:
        assert seen(document, "word-left@1")["0.00"] == "paid"
        assert seen(document, "word-above@1")["0.00"] == "amount"
    assert seen(whole, "word-above@1")["A17"] == "invoice"
    assert seen(whole, "word-left@1")["A17"] == seen(whole, "word-above@1")["Amount"] == ""
    assert seen(whole, "words-left@1")["due"] == ["amount", "no", "invoice"]
    assert seen(whole, "words-above@1")["120.50"] == ["amount", "no", "invoice"]
    across, down = seen(whole, "across@1"), seen(whole, "down@1")
    assert across["A17"] == down["Amount"] == "0"
    assert across["0.00"] > "5" and down["0.00"] > "5"


def test_type_and_roles():
    document = laid_out(
        [
            Line([Piece("Head", 8)], role="margin"),
            Line([Piece("Title", 20, bold=True)], heading=1),
            Line(
                [Piece("Ordinary words ", 10), Piece("slanted", 10, italic=True, link="a")], depth=2
            ),
        ]
    )
    expected = {
        "size@1": ("small", "huge", "usual", "usual"),
        "bold@1": ("no", "yes", "no", "no"),
        "italic@1": ("no", "no", "no", "yes"),
        "link@1": ("no", "no", "no", "yes"),
        "role@1": ("margin", "body", "body", "body"),
        "heading@1": ("0", "1", "0", "0"),
        "list-depth@1": ("0", "0", "2", "2"),
    }
    for view, values in expected.items():
        found = seen(document, view)
        assert tuple(found[word] for word in ("Head", "Title", "words", "slanted")) == values
    pages = seen(ff.Document("a\fb\fc"), "page@1")
    assert [pages[word] for word in "abc"] == ["first", "inner", "last"]


def test_a_model_learns_from_layout_what_the_text_does_not_say():
    def form(seed):
        captions = random.Random(seed).sample(["Total", "Tax", "Paid"], 3)
        words = [w for n, x in enumerate(captions) for w in rows((x, 50 + 90 * n, 80 + 90 * n))]
        words += [w for n in range(3) for w in rows(("12", 50 + 90 * n, 60 + 90 * n), top=115)]
        document = printed_pages(words)
        at = len(document.text) - 8 + 3 * captions.index("Total")
        return ff.Document(document.text, [ff.Span(at, at + 2, "total")], layout=document.layout)

    templates = ["shape@1 & word-above@1", "words-above@1", "size@1"]
    model = ff.train(map(form, range(12)), templates=templates, task_constraints=False)
    assert all(model.tag(form(seed)).spans == form(seed).spans for seed in range(20, 26))
