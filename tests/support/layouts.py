"""A document's lines as plain values, and documents from them."""

from types import SimpleNamespace

from farfield.layout.glyphs import BoxedWord, page_of_words
from farfield.layout.measures import lines_of
from farfield.layout.printed import printed


def lines_in(document):
    """Each line with its text, its columns of the layout, its links and its styled stretches."""
    lines, found = lines_of(document), []
    for (start, end), row in zip(lines.places(), lines.table.tolist(), strict=True):
        line = SimpleNamespace(**dict(zip(lines.table.dtype.names, row, strict=True)))
        line.text, line.links = document.text[start:end], document.layout.links_in(start, end)
        for style in ("bold", "italic", "raised"):
            stretches = document.layout.ranges(style, start, end)
            setattr(line, style, [line.text[a:b] for a, b in stretches])
        found.append(line)
    return found


def rows(*lines, top=100, size=10):
    """The words of lines one under the other, each given as (text, left, right)."""
    return [
        BoxedWord(text, left, 0, right, 0, top + 12 * number, size)
        for number, (text, left, right) in enumerate(lines)
    ]


def printed_pages(*pages):
    return printed([page_of_words(n, 600, 800, words) for n, words in enumerate(pages, 1)])
