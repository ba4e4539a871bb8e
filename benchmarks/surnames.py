"""A surname that is also a place, a firm or a word, in short invented, model-labelled texts.

python benchmarks/surnames.py [MODEL...]

It counts the one-word names whose word is also in a longer name of their text.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from common import table

import farfield as ff
from farfield.evaluation import score

MARKED = re.compile(r"\[([^\]|]+)\|(\w+)\]")


def documents() -> Iterator[ff.Document]:
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        parts = MARKED.split(line.replace("\\n", "\n"))
        text, spans = parts[0], []
        for name, label, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            spans.append(ff.Span(len(text), len(text) + len(name), label))
            text += name + after
        yield ff.Document(text, spans)


def lone_words(document: ff.Document) -> Iterator[tuple[ff.Span, bool]]:
    """Each such name, and whether it stands for the longer one."""
    names = [(span, document.text[span.start : span.end].split()) for span in document.spans]
    for span, words in names:
        longer = [other.label for other, own in names if len(own) > 1 and words[0] in own]
        if len(words) == 1 and longer:
            yield span, span.label in longer


def row(gold: list[ff.Document], tagged: list[ff.Document]) -> list[object]:
    right = {True: [], False: []}
    for truth, found in zip(gold, tagged, strict=True):
        for span, same in lone_words(truth):
            right[same].append(span in found.spans)
    return [*(f"{sum(each)} of {len(each)}" for each in right.values()), score(gold, tagged).f1]


if __name__ == "__main__":
    gold, rows = list(documents()), []
    for name in sys.argv[1:] or ("entities", "entities-large"):
        for local in False, True:
            tagged = list(ff.load(name).tag_many(gold, local=local))
            rows.append([f"`{name}{' --local' * local}`", *row(gold, tagged)])
    table(["Tagger", "Short forms right", "Namesakes right", "F1 of all names"], rows)
