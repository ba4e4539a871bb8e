"""Whether the citation graph knows a cited work that is itself in the folder.

python benchmarks/own_papers.py CORPORA [--folder test] [--only PATTERN]

The papers seldom cite one another, so each is cited by two invented lists, in APA's style and in
Vancouver's, from its publisher's record and without its DOI.
"""

import argparse
from functools import partial
from pathlib import Path

import slips
from common import table

import farfield as ff
from farfield.pipeline.sources import Source
from farfield.tasks.paper import citable
from farfield.tasks.references.library.merging import Paper, merged
from farfield.tasks.references.parser import pipeline_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--folder", default="test")
    parser.add_argument("--only", default="*", help="a pattern for the papers' names")
    given = parser.parse_args()
    files = sorted((given.corpora / "data/papers" / given.folder).glob(f"{given.only}.pdf"))
    reader = citable.Citations(
        partial(citable.with_paper_stages, partial(pipeline_of, "references"))
    )
    papers = [reader.results(Source.of_file(file, None, file.name))[0][1] for file in files]
    records = [slips.Source(file).itself() for file in files]
    for style in "APA", "Vancouver":
        items = ff.parse_references([record.typed(style == "APA") for record in records])
        for item, file in zip(items, files, strict=True):
            item["custom"]["row"] = file.name
        papers.append(Paper(style, items))
    known, others = {"APA": 0, "Vancouver": 0}, []
    for work in merged(papers):
        own = work["custom"].get("papers", ())
        for citation in work["custom"]["citations"] if own else ():
            if citation.get("row") in own:
                known[citation["file"]] += 1
            elif "header" not in citation or len(own) > 1:
                others.append((own, citation))
    table(["Cited in the style of", f"Recognised, of {len(files)}"], known.items())
    print(f"\nOther citations that were joined with a paper of the folder: {len(others)}")
    for own, citation in others:
        print(*own, "<-", citation["file"], citation.get("source"))


if __name__ == "__main__":
    main()
