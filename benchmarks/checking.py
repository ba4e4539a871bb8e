"""`farfield check`: the planted slips that it finds, and its findings in untouched papers.

python benchmarks/checking.py CORPORA [--folder test] [--only PATTERN] [--model FILE] [--show]

slips.py says how slips are planted. `--show` prints each that is missed, and each finding in an
untouched paper.
"""

import argparse
import logging
from collections import Counter
from pathlib import Path
from random import Random

import slips
from common import table
from score_paper import letters

from farfield.errors import NothingFoundError
from farfield.formats.opening import read_document
from farfield.tasks.paper.checking import KINDS
from farfield.tasks.paper.checking.report import Checked
from farfield.tasks.paper.parsing import paper_model

ROUNDS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--folder", default="test")
    parser.add_argument("--only", default="*", help="a pattern for the papers' names")
    parser.add_argument("--model", default="paper")
    parser.add_argument("--show", action="store_true")
    given = parser.parse_args()
    logging.disable(logging.WARNING)
    files = sorted((given.corpora / "data/papers" / given.folder).glob(f"{given.only}.pdf"))
    model, planted, found, untouched = paper_model(given.model), Counter(), Counter(), Counter()

    def findings(paper: slips.Paper, chosen: list[slips.Slip]) -> list[dict]:
        document = paper.saved([edit for slip in chosen for edit in slip.edits])
        try:
            return Checked().result(model.run([document])[0])["findings"]
        except NothingFoundError:
            return []

    for file in files:
        source = slips.Source(file)
        uncited = [
            letters(x.title or x.journal or x.printed)[:25] for x in source.works if not x.times
        ]
        forms = {
            "PDF": slips.printed(source, read_document(file)),
            "DOCX": slips.manuscript(source),
        }
        for form, paper in forms.items():
            for each in (before := findings(paper, [])):
                is_true = each["kind"] == "uncited" and any(
                    x in letters(each["text"]) for x in uncited
                )
                untouched[form, "true" if is_true else each["kind"]] += 1
                if given.show and not is_true:
                    print(file.stem, form, each["message"], "|", each["context"] or each["text"])
            random = Random(file.stem + form)
            for kinds in [KINDS[:3] * 2] * ROUNDS + [KINDS[3:]] * paper.is_typed:
                chosen = slips.chosen(paper, kinds, random)
                after = findings(paper, chosen) if chosen else []
                for slip in chosen:
                    own = [x for x in after if slip.is_meant(x)]
                    is_found = any(x["kind"] == slip.kind for x in own)
                    planted[form, slip.kind] += 1
                    found[form, slip.kind] += is_found
                    if given.show and not is_found:
                        print(
                            "MISSED",
                            file.stem,
                            form,
                            slip.how,
                            slip.sign,
                            [x["message"] for x in own],
                        )
                known = {(x["kind"], x["text"]) for x in before}
                new = [x for x in after if (x["kind"], x["text"]) not in known]
                untouched[form, "stray"] += sum(not any(s.is_meant(x) for s in chosen) for x in new)

    def share(form: str, kinds: tuple[str, ...]) -> str:
        hits, count = (sum(x[form, kind] for kind in kinds) for x in (found, planted))
        return f"{hits} of {count} ({hits / count:.1%})" if count else ""

    rows = {"the first three": KINDS[:3]} | {kind: (kind,) for kind in KINDS}
    table(
        ["Slips found", *forms], ([x, *(share(f, own) for f in forms)] for x, own in rows.items())
    )
    counts = [[kind, *(untouched[form, kind] for form in forms)] for kind in KINDS]
    each = (sum(untouched[form, kind] for kind in KINDS) / len(files) for form in forms)
    table(
        [f"Findings in {len(files)} untouched papers", *forms], [*counts, ["for each paper", *each]]
    )
    for name, key in (
        ("Uncited in the JATS too, and left out", "true"),
        ("Caused by a slip elsewhere", "stray"),
    ):
        print(f"{name}:", ", ".join(f"{untouched[form, key]} ({form})" for form in forms))


if __name__ == "__main__":
    main()
