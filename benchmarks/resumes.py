"""The bundled résumé model on corpora and templates that it never learnt from.

python benchmarks/resumes.py CORPORA WORK [rendercv] [templates] [lines] [samples]

WORK holds the typesetters and what they made; see training/resumes/__main__.py.
"""

import functools
import json
import operator
import random
import sys
import tempfile
from dataclasses import replace
from itertools import islice
from pathlib import Path

from common import score, table
from score import resume as resume_score

import farfield as ff

ROOT = Path(__file__).parents[1]
PEOPLE = 15  # in each held-out template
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


def samples(corpora: Path, work: Path) -> None:
    sys.path.append(str(ROOT / "tests"))
    from support.resumes import EXPECTED, SAMPLES, compare

    rows = []
    for group, names in ("first 12", islice(EXPECTED, 12)), ("next 8", islice(EXPECTED, 12, None)):
        fields = [row for name in names for row in compare(name, ff.parse_resume(SAMPLES / name))]
        right = sum(expected == found for _, expected, found in fields)
        rows.append((group, len(fields), right, 100 * right / len(fields)))
    table(("Invented résumés", "Fields", "Right", "%"), rows)


def lines(corpora: Path, work: Path) -> None:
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


def without(tagger: ff.Tagger, style: bool, reentry: bool) -> ff.Tagger:
    """The cascade with its style stages, its re-entry rules or both turned off at every level."""
    return replace(
        tagger,
        second_stage=None if style else tagger.second_stage,
        constraints=() if reentry else tagger.constraints,
        inner={label: without(each, style, reentry) for label, each in tagger.inner.items()},
    )


def variants() -> dict[str, ff.Tagger]:
    bundled = ff.load("resume").tagger
    return {
        "Field F1": bundled,
        "No style": without(bundled, True, False),
        "No re-entry": without(bundled, False, True),
        "Neither": without(bundled, True, True),
    }


def judged(truth: dict, found: dict) -> tuple[int, int, bool]:
    """Fields right, fields on both sides, and whether the number of jobs is right."""
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "truth.json"), Path(folder, "found.json")
        for path, value in zip(paths, (truth, found), strict=True):
            path.write_text(json.dumps(value), encoding="utf-8")
        counts = resume_score(*paths)
    return counts["right"], counts["fields"], len(truth["work"]) == len(found.get("work", []))


def field_table(groups: dict[str, list[tuple[dict, Path]]]) -> None:
    models = variants()
    results = {
        name: [
            [judged(t, ff.parse_resume(pdf, model=m)) for t, pdf in some] for m in models.values()
        ]
        for name, some in groups.items()
    }
    results["All"] = [
        functools.reduce(operator.iadd, columns, [])
        for columns in zip(*results.values(), strict=True)
    ]
    rows = (
        [name, f"{sum(x[2] for x in columns[0])} of {len(columns[0])}"]
        + [200 * sum(x[0] for x in column) / sum(x[1] for x in column) for column in columns]
        for name, columns in results.items()
    )
    table(("Template", "Right number of jobs", *models), rows)


def rendercv(corpora: Path, work: Path) -> None:
    folder = corpora / "data/sections/rendercv"
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    field_table({pdf.stem: [(truth, pdf)] for pdf in sorted(folder.glob("*.pdf"))})


def templates(corpora: Path, work: Path) -> None:
    sys.path.append(str(ROOT / "training/resumes"))
    from corpus import as_printed, in_template
    from templates import HELD_OUT

    people = {name: in_template(name, PEOPLE, work) for name in HELD_OUT}
    field_table({k: [(as_printed(x, pdf), pdf) for x, pdf in some] for k, some in people.items()})


if __name__ == "__main__":
    for part in (rendercv, templates, lines, samples):
        if part.__name__ in sys.argv[3:] or not sys.argv[3:]:
            part(Path(sys.argv[1]), Path(sys.argv[2]).resolve())
