"""Before 3.11.5, as on Debian 12, Python misreads a group with a possessive quantifier.

It keeps what a failed repetition has read (CPython's gh-100061), unless the group is atomic.
"""

import re
from pathlib import Path

import pytest

import farfield as ff

_PART = re.compile(
    r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|(?P<open>\()|(?P<close>\))(?P<held>(?:[*+?]|\{+[\d,]+\}+)\+)?"
)


def unsafe_groups(line):
    """Yield where each group begins that is repeated possessively and is not atomic."""
    opened = []
    for part in _PART.finditer(line):
        if part["open"]:
            opened.append(part.start())
        elif part["close"]:
            start = opened.pop() if opened else 0
            if part["held"] and not line.startswith(("(?>", "()"), start):
                yield start


@pytest.mark.parametrize(
    ("pattern", "starts"),
    [(r"x(?:a(b)\)[)])*+", [1]), ("(?:a){{0,9}}+", [0]), ("(?>ab)++c*+(d)*", []), ("[()*+]", [])],
)
def test_such_groups_are_found(pattern, starts):
    assert list(unsafe_groups(pattern)) == starts


def test_the_source_has_none():
    files = Path(ff.__file__).parent.rglob("*.py")
    lines = (line for file in files for line in file.read_text("utf-8").splitlines())
    assert [line for line in lines if list(unsafe_groups(line))] == []
