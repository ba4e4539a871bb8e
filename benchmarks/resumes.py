"""The bundled résumé model on a corpus that it never learnt from, and on invented résumés.

python benchmarks/resumes.py CORPORA
"""

import random
import sys
from itertools import islice
from pathlib import Path

from common import score, table

import farfield as ff

TESTS = Path(__file__).parents[1] / "tests"
FIELDS = ("title", "employer", "dates", "location")
# None of these is among the words that the model's résumés are made of.
STAND_INS = {
    "experience/employer": (
        "Ashgrove Medical Partners", "Brixton & Vale", "Corvid Systems, Inc.", "Dunmore Tire",
        "Elkhorn Savings Bank", "Fizzwick", "GTB Aerospace", "Hollis County Schools",
        "Ironbark Grocers", "Juno's Diner", "Kittredge Manufacturing Co.", "Lumenara",
    ),
    "experience/location": (
        "Akron, OH", "Bangor, Maine", "Chula Vista, CA", "Duluth, MN", "Eau Claire, WI",
        "Frankfort, KY", "Gulfport, MS", "Hull, England",
    ),
}  # fmt: skip


def with_names(document: ff.Document, dice: random.Random) -> ff.Document:
    """The corpus has one placeholder for all employers and one for all places. This has names."""
    text, spans = document.text, [(s.start, s.end, s.label) for s in document.spans]
    for old in sorted(document.spans, key=lambda span: -span.start):
        if old.label in STAND_INS:
            name = dice.choice(STAND_INS[old.label])
            text, shift = text[: old.start] + name + text[old.end :], len(name) - len(old.text)
            spans = [
                (start + shift * (start >= old.end), end + shift * (end >= old.end), label)
                for start, end, label in spans
            ]
    return ff.Document(text, tuple(ff.Span(*span) for span in spans))


def figures(corpora: Path, tagger: ff.Tagger, gold: list[ff.Document], local: bool) -> list[object]:
    tagged = list(tagger.tag_many(gold, local=local))
    spans = score(corpora, "spans", gold, tagged)
    lines = score(corpora, "sections", gold, tagged)["accuracy"]
    return [lines, *(spans.get(f"experience/{field}", "") for field in FIELDS)]


def invented() -> None:
    sys.path.append(str(TESTS))
    from support.resumes import EXPECTED, SAMPLES, compare

    rows = []
    for group, names in ("first 12", islice(EXPECTED, 12)), ("next 8", islice(EXPECTED, 12, None)):
        fields = [row for name in names for row in compare(name, ff.parse_resume(SAMPLES / name))]
        right = sum(expected == found for _, expected, found in fields)
        rows.append((group, len(fields), right, 100 * right / len(fields)))
    table(("Invented résumés", "Fields", "Right", "%"), rows)


def main(corpora: Path) -> None:
    folder, bundled, dice = corpora / "data/sections/resumes", ff.load("resume"), random.Random(0)
    test = list(ff.read(folder / "test.jsonl"))
    named = [with_names(document, dice) for document in test]
    headless = list(ff.read(folder / "test-no-headings.jsonl"))
    runs = (
        ("As they are", test, False),
        ("As they are, `--local`", test, True),
        ("With invented employers and places", named, False),
        ("Without headings", headless, False),
    )
    rows = ([name, *figures(corpora, bundled, *run)] for name, *run in runs)
    table(("Test résumés", "Lines", *(field.title() for field in FIELDS)), rows)
    invented()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
