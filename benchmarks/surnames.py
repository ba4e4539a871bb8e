"""A surname that is also a place, a firm or a word, in short invented, model-labelled texts.

python benchmarks/surnames.py [MODEL...]

It counts the one-word names whose word is also in a longer name of their text. In each mixed text,
and in most unseen ones, the word stands alone both for the person and for the namesake.
"""

import re
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from common import table

import farfield as ff
from farfield.evaluation import score

TEXTS = {"general": "surnames.txt", "mixed": "surnames_mixed.txt", "unseen": "surnames_unseen.txt"}
MARKED = re.compile(r"\[([^\]|]+)\|(\w+)\]")


def documents(file: str) -> Iterator[ff.Document]:
    for line in Path(__file__).with_name(file).read_text("utf-8").splitlines():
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
    taggers = {name: ff.load(name) for name in sys.argv[1:] or ("entities", "entities-large")}
    rows = []
    for texts, file in TEXTS.items():
        gold = list(documents(file))
        for (name, tagger), local in product(taggers.items(), (False, True)):
            tagged = list(tagger.tag_many(gold, local=local))
            rows.append([texts, f"`{name}{' --local' * local}`", *row(gold, tagged)])
    table(["Texts", "Tagger", "Short forms right", "Namesakes right", "F1 of all names"], rows)
