"""What a line break cuts off the end of a reference stays with it."""

import io

import pytest
from reportlab.pdfgen.canvas import Canvas

import farfield as ff

FIRST = (
    "Marsh, D. (1999). Locks and weirs of the Aire. Journal of Transport\nHistory, 12(3), 45-67."
)
VELD = "Veld, O. (2004). Tolls and tides on the lower river. Economic History\nReview, 57(2), 101."
SECOND = "Tam, L. (2010). Ferries and bridges. Past and Present, 206, 33-61."
CUT = "Okoro, N. (2016). Rivers in flood. Water History, "


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("8,\n131", "8, 131"),
        ("8:\n13", "8: 13"),
        ("8, 1-\n9", "8, 1-9"),
        ("8, 1-9.\n14", "8, 1-9."),
    ],
)
def test_a_number_is_kept_if_the_reference_needs_it(typed, read):
    items = ff.parse_references("\n".join([FIRST, VELD, SECOND, CUT + typed]))
    assert items[-1]["custom"]["source"] == CUT + read


def test_a_link_joins_a_broken_address():
    canvas = Canvas(file := io.BytesIO())
    lines = ["References", SECOND, CUT + "8. https://example.org/", "Floods (accessed 3 May 2020)."]
    for row, line in enumerate(lines):
        canvas.drawString(90 if row == 3 else 72, 700 - 15 * row, line)
    canvas.linkURL("https://example.org/Floods", (90, 652, 126, 665))
    canvas.save()
    assert ff.parse_references(file.getvalue())[-1]["URL"] == "https://example.org/Floods"
