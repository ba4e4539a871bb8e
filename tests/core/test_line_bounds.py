import random
import re

import farfield as ff
from farfield.core.characters import line_bounds
from farfield.core.excerpts import excerpt, excerpt_of_lines


def test_lines_are_those_of_a_pattern_and_make_the_same_excerpt_as_pieces():
    for seed in range(300):
        chance = random.Random(seed)
        text = "".join(chance.choices("ab𝔸 \t\n\n\r\f\x1c\xa0\u2028", k=chance.randrange(25)))
        places = [line.span() for line in re.finditer(r"\S(?:[^\n]*\S)?", text)]
        starts, ends = line_bounds(text)
        assert list(zip(starts.tolist(), ends.tolist(), strict=True)) == places

        whole = ff.Document(text)
        found = excerpt_of_lines(whole, starts, ends)
        expected = excerpt(whole, [piece for place in places for piece in ("\n", place)][1:])
        assert found.text == expected.text
        for column in "starts", "ends", "firsts", "lasts":
            assert (getattr(found.origin, column) == getattr(expected.origin, column)).all()
