"""Works and their citing notes in Word files that pandoc writes in real CSL note styles.

    python benchmarks/note_styles.py CORPORA [--styles FOLDER] [--count N]

The model of notes never saw these styles' output, so this checks it against a writer of notes
other than its own. Only finding and resolving are scored, not fields.
"""

import argparse
import gzip
import json
import random
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import farfield as ff
from farfield.formats.opening import read_document
from farfield.tasks.references.finding.entries import marked_notes

Cited = dict[tuple[str, str], set[str]]  # the numbers of the notes that cite each title and year

NOTES, WORKS = 40, 22
SIGNALS = {"en": "See", "de": "Vgl.", "fr": "Voir", "it": "Cfr.", "es": "Véase", "pt": "Ver"}


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def write_paper(style: Path, records: list[dict], folder: Path) -> Cited:
    """Write paper.docx, and return what its notes cite."""
    rng, cited, lines = random.Random(style.name), defaultdict(set), []
    works = rng.sample(records, WORKS)
    locale = style.read_text("utf-8").partition('default-locale="')[2][:2]
    last = works[0]
    for note in range(1, NOTES + 1):
        chosen = rng.sample(works, rng.choice([1, 1, 1, 2, 3])) if rng.random() < 0.8 else [last]
        last = chosen[-1]
        keys = (f"@{{{w['id']}}}" + rng.choice(["", f", {rng.randint(2, 90)}"]) for w in chosen)
        signal = rng.choice(["", SIGNALS.get(locale, "See") + " "])
        lines.append(f"This has been argued at length [{signal}{'; '.join(keys)}].")
        for work in chosen:
            cited[letters(work["title"]), str(work["issued"]["date-parts"][0][0])].add(str(note))
    (folder / "works.json").write_text(json.dumps(works), "utf-8")
    subprocess.run(
        ["pandoc", "--citeproc", f"--csl={style}", "--bibliography=works.json", "-o", "paper.docx"],
        input="---\nsuppress-bibliography: true\n---\n\n" + "\n\n".join(lines),
        cwd=folder,
        check=True,
        capture_output=True,
        text=True,
    )
    return cited


def compare(cited: Cited, items: list[dict]) -> Counter[str]:
    counts = Counter(works=len(cited), items=len(items))
    for (title, _), notes in cited.items():
        own = [item for item in items if title in letters(item["custom"]["source"])]
        if own:
            found = set(own[0]["custom"]["notes"])
            counts.update(right=1, notes=len(notes), given=len(found), both=len(notes & found))
    return counts


def is_plain(record: dict) -> bool:
    kinds = ("book", "chapter", "article-journal")
    whole = {"author", "issued"} <= record.keys() and 15 < len(record["title"]) < 120
    return record["type"] in kinds and whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--styles", type=Path, default="/usr/share/citation-style-language/styles")
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with gzip.open(arguments.corpora / "data/references/records/langsci.jsonl.gz") as file:
        records = list(filter(is_plain, map(json.loads, file)))
    paths = sorted(arguments.styles.glob("*.csl"))
    styles = [path for path in paths if b'citation-format="note"' in path.read_bytes()]
    total: Counter[str] = Counter()
    for style in random.Random(arguments.seed).sample(styles, arguments.count):
        with tempfile.TemporaryDirectory() as folder:
            cited = write_paper(style, records, Path(folder))
            paper = Path(folder, "paper.docx")
            notes = letters(" ".join(note.text for note in marked_notes(read_document(paper))))
            # Many styles leave titles or years to a bibliography: their notes name no whole work.
            if sum(all(each in notes for each in pair) for pair in cited) < 0.8 * len(cited):
                continue
            try:
                items = ff.parse_references(paper)
            except ff.FarfieldError:
                items = []
        total += (counts := compare(cited, items))
        total["styles"] += 1
        print(style.stem, dict(counts))
    f1 = 200 * total["right"] / (total["works"] + total["items"])
    print(f"works in {total['styles']} styles: F1 {f1:.1f}")
    print(f"their citing notes: recall {100 * total['both'] / total['notes']:.1f}, ", end="")
    print(f"precision {100 * total['both'] / total['given']:.1f}")


if __name__ == "__main__":
    main()
