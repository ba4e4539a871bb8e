"""The caption at the left of a value."""

import pytest

import farfield as ff
from farfield.tasks.records.forms import Form


@pytest.mark.parametrize(
    ("text", "caption"),
    [
        ("Account: 4119 · Due date: 77", "Due date:"),
        ("Order 4119 Invoice 77", "Invoice"),
        ("Lamp oil\tVAT 20%\t$\t77", "VAT 20% $"),
        ("Order\tPO-4119\t77", ""),
        ("Total\n77", ""),
    ],
)
def test_a_caption_reaches_back_to_the_last_value(text, caption):
    assert Form(ff.Document(text)).caption_left(text.index("77")) == caption
