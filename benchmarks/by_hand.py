"""What each hand-written decision about layout is worth, against leaving it to a trained stage.

python benchmarks/by_hand.py CORPORA WORK VARIANT

VARIANT is one of those below, and each needs a process of its own. WORK is as for resumes.py.
Those for papers use the bundled finder, which has a label for running heads. Those for résumés each
train a small model from the same invented people.
"""

import json
import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from common import table
from papers import scored
from resumes import PEOPLE, ROOT, judged

import farfield as ff
from farfield.tasks.resume import recipe  # noqa: F401
from farfield.tasks.resume.stages import resume_pipeline

DESIGNED = {"pdf": 150, "linkedin": 50}


def as_read(lines):
    return [replace(cell, beside=n > 0) for *_, cells in lines for n, cell in enumerate(cells)]


def as_drawn(runs):
    """A column ends where the next run that is drawn stands higher up the page."""
    found = [runs[:1]]
    for before, run in pairwise(runs):
        found += [[]] * (run.baseline < before.baseline - before.size)
        found[-1].append(run)
    return found


PAPERS = {
    "papers": {},
    "no-margins": {"layout.printed.find_margins": lambda pages: [set() for _ in pages]},
    "no-columns": {"layout.printed.columns": as_drawn},
}
RESUMES = {
    "resumes": {},
    "no-order": {"tasks.resume.page.in_reading_order": as_read},
    "no-headings": dict.fromkeys(
        (
            *(
                f"tasks.resume.{x}.section_named"
                for x in ("cell_views", "heading_views", "layout_views", "wrapping")
            ),
            "tasks.resume.heading_views.inline_section",
            "tasks.resume.heading_views.loosely_named",
            "tasks.resume.layout_views.inline_section",
        ),
        lambda text: None,
    ),
}


def on_papers(corpora: Path, work: Path) -> list[float]:
    folders = corpora / "data/pdfs", corpora / "data/ssoar/lists"
    return [mean(scored(pdf)[2] for pdf in sorted(x.glob("*.pdf"))) for x in folders]


def on_resumes(corpora: Path, work: Path) -> list[float]:
    sys.path.append(str(ROOT / "training/resumes"))
    import corpus
    import models
    from templates import HELD_OUT

    found = [corpus.designed(kind, n) for kind, count in DESIGNED.items() for n in range(count)]
    lines, resumes = zip(*filter(None, found), strict=True)
    model = resume_pipeline(models.wrapping_model(lines), models.cascade(resumes))
    people = [each for name in HELD_OUT for each in corpus.in_template(name, PEOPLE, work)]
    held_out = [(corpus.as_printed(person, pdf), pdf) for person, pdf in people]
    real = [
        (json.loads(pdf.with_suffix(".json").read_text(encoding="utf-8")), pdf)
        for pdf in sorted(corpora.glob("data/sections/templates/*.pdf"))
    ]
    figures = []
    for some in held_out, real:
        counts = [judged(truth, ff.parse_resume(pdf, model=model)) for truth, pdf in some]
        figures.append(200 * sum(x[0] for x in counts) / sum(x[1] for x in counts))
    return figures


if __name__ == "__main__":
    variant = sys.argv[3]
    for name, stand_in in (PAPERS | RESUMES)[variant].items():
        patch(f"farfield.{name}", stand_in).start()
    run, header = (
        (on_papers, ["pdfs", "ssoar"]) if variant in PAPERS else (on_resumes, ["150", "templates"])
    )
    table(["Variant", *header], [[variant, *run(Path(sys.argv[1]), Path(sys.argv[2]).resolve())]])
