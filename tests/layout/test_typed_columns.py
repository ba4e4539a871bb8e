from itertools import zip_longest
from textwrap import wrap

import pytest
from support.papers import REFERENCES

from farfield import Document
from farfield.layout.body import body_of

LINES = [line for entry in REFERENCES[:9] for line in wrap(entry, 50, subsequent_indent="  ")]


@pytest.mark.parametrize("count", [2, 3])
def test_columns_come_one_after_another_with_their_indents(count):
    height = len(LINES) // count + 1
    columns = [LINES[at : at + height] for at in range(0, len(LINES), height)]
    rows = ("".join(x.ljust(54) for x in row) for row in zip_longest(*columns, fillvalue=""))
    title = "A title that is set across the whole of the page, over all of its columns of text"
    assert body_of(Document("\n".join([title, *rows]))).text.split("\n")[-len(LINES) - 1 :] == [
        title,
        *LINES,
    ]


def test_a_table_stays_in_rows():
    rows = [f"{line.strip():54}twice a year" for line in LINES]
    assert body_of(Document("\n".join(rows))).text.split() == " ".join(rows).split()
