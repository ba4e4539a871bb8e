"""The bundled résumé model on corpora and templates that it never learnt from.

python benchmarks/resumes.py CORPORA WORK [PART...]

The parts are real, rendercv, templates, profiles, teaching, lines and samples.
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
from farfield.pipeline.anchors import as_labelled
from farfield.pipeline.sources import Source

ROOT = Path(__file__).parents[1]
PEOPLE = 15  # in each held-out template
TAUGHT = 3  # of them, before the others are tested
# No error on these was read while the model was made.
UNREAD = ("alta-typst", "neat-cv-fr", "reactive-pikachu", "rover-star")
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


def figures(tagger: ff.Tagger, gold: list[ff.Document], local: bool) -> list[object]:
    tagged = list(tagger.tag_many(gold, local=local))
    spans = score("spans", gold, tagged)
    lines = score("sections", gold, tagged)["accuracy"]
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
    rows = ([name, *figures(bundled, *run)] for name, *run in runs)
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


def f1(results: list[tuple[int, int, bool]]) -> float:
    return 200 * sum(x[0] for x in results) / sum(x[1] for x in results)


def field_table(groups: dict[str, list[tuple[dict, Path]]]) -> None:
    bundled = ff.load("resume")
    models = {name: bundled.with_tagger("sections", each) for name, each in variants().items()}
    results = {}
    for name, some in groups.items():
        pages = [(truth, bundled.read(Source.of(pdf))[0]) for truth, pdf in some]
        results[name] = [[judged(t, m.extract(page)) for t, page in pages] for m in models.values()]
    results["All"] = [
        functools.reduce(operator.iadd, columns, [])
        for columns in zip(*results.values(), strict=True)
    ]
    rows = (
        [name, f"{sum(x[2] for x in columns[0])} of {len(columns[0])}", *map(f1, columns)]
        for name, columns in results.items()
    )
    table(("Template", "Right number of jobs", *models), rows)


def rendercv(corpora: Path, work: Path) -> None:
    folder = corpora / "data/sections/rendercv"
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    field_table({pdf.stem: [(truth, pdf)] for pdf in sorted(folder.glob("*.pdf"))})


def real(corpora: Path, work: Path) -> None:
    pdfs = sorted((corpora / "data/sections/templates").glob("*.pdf"))
    found = {x.stem: [(json.loads(x.with_suffix(".json").read_text("utf-8")), x)] for x in pdfs}
    field_table(found)
    field_table({name: found[name] for name in UNREAD})


def mistakes_only(model: ff.Tagger, gold: ff.Document) -> ff.Document:
    """As the page saves it, if a person marks what the model missed and looks at nothing else."""
    missed = {*gold.spans} - {*replace(model.tagger, finish=None).tag(gold).spans}
    marks = [
        span
        for span in gold.spans
        if any(
            x.label.startswith(span.label) and span.start <= x.start and x.end <= span.end
            for x in missed
        )
    ]
    return replace(gold, spans=as_labelled(gold.text, marks, model.labels))


def teaching(corpora: Path, work: Path, model: ff.Tagger | str = "resume") -> None:
    """Teach on a template's first résumés. Test on its others, and on one of each other's."""
    sys.path.append(str(ROOT / "training/resumes"))
    from corpus import as_printed, in_template, typeset_by_others
    from templates import HELD_OUT

    model = ff.load(model) if isinstance(model, str) else model
    corrected, tested = {}, {}
    for name in HELD_OUT:
        people = in_template(name, PEOPLE, work)
        labelled = ((pdf, typeset_by_others(x, pdf)) for x, pdf in people)
        first = dict(islice(((pdf, both[1]) for pdf, both in labelled if both), TAUGHT))
        if len(first) < TAUGHT:
            continue  # Its entries are read interleaved, and cannot be labelled from their source.
        corrected[name] = list(first.values())
        tested[name] = [
            (as_printed(x, pdf), model.read(Source.of(pdf))[0])
            for x, pdf in people
            if pdf not in first
        ]

    def figures_of(choose) -> list[object]:
        own, others = [], []
        for name, documents in corrected.items():
            lesson = [
                each for each in choose(documents) if any("?" not in x.label for x in each.spans)
            ]
            taught = ff.teach(model, lesson).model if lesson else model
            own += [judged(truth, taught.extract(page)) for truth, page in tested[name]]
            rest = (some[0] for other, some in tested.items() if other != name)
            others += [judged(truth, taught.extract(page)) for truth, page in rest]
        right = f"{sum(2 * x[0] == x[1] for x in own)} of {len(own)}"
        return [f1(own), right, f1(others)]

    ways = {
        "None": lambda documents: [],
        "One": lambda documents: documents[:1],
        "Three": lambda documents: documents,
        "Three, only their mistakes": lambda some: [mistakes_only(model, x) for x in some],
    }
    header = ("Corrected résumés", "Field F1", "Wholly right", "F1 in the other templates")
    table(header, ([name, *figures_of(choose)] for name, choose in ways.items()))


def profiles(corpora: Path, work: Path, model: str = "resume") -> None:
    """Imitations of LinkedIn's export, of other people than the model learnt from."""
    sys.path.append(str(ROOT / "training/resumes"))
    from corpus import designed

    tagger, right, fields = replace(ff.load(model).tagger, finish=None), 0, 0
    for _, gold in filter(None, (designed("linkedin", 10_000 + n) for n in range(40))):
        both = [{s for s in x.spans if "/entry/" in s.label} for x in (gold, tagger.tag(gold))]
        right, fields = right + len(both[0] & both[1]), fields + sum(map(len, both))
    table(("Test", "Span F1"), [("40 profile exports", 200 * right / fields)])


def templates(corpora: Path, work: Path) -> None:
    sys.path.append(str(ROOT / "training/resumes"))
    from corpus import as_printed, in_template
    from templates import HELD_OUT

    people = {name: in_template(name, PEOPLE, work) for name in HELD_OUT}
    field_table({k: [(as_printed(x, pdf), pdf) for x, pdf in some] for k, some in people.items()})


if __name__ == "__main__":
    for part in (real, rendercv, templates, profiles, teaching, lines, samples):
        if part.__name__ in sys.argv[3:] or not sys.argv[3:]:
            part(Path(sys.argv[1]), Path(sys.argv[2]).resolve())
