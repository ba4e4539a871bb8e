"""How well citations of one work are found, and how much merging them mends.

python benchmarks/repeats.py CORPORA [--part tuning|held-out|whole]...
"""

import argparse
import gzip
import json
import re
from collections import Counter
from math import comb
from pathlib import Path
from xml.etree import ElementTree

from common import table

import farfield as ff
from farfield.tasks.references.library.voting import voted
from farfield.tasks.references.variables import page_range

# Cora is three files in a row. Settings were chosen on the first.
PARTS = {"tuning": slice(529), "held-out": slice(529, None), "whole": slice(None)}
_TYPES = {"journal": "article-journal", "article-journal": "article-journal", "book": "book"}
_IDENTIFIER = re.compile(r"(?i)(?:https?://|doi:? ?|\b10\.\d{4,}/)\S+|\bPMID:? ?\d+")


def cora(corpora: Path, part: str) -> tuple[list[dict], list[str]]:
    lines = (corpora / "data/references/cora/cora.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for line in lines][PARTS[part]]
    return ff.parse_references([row["text"] for row in rows]), [row["work"] for row in rows]


def _printed(element: ElementTree.Element) -> str:
    if element.tag in ("pub-id", "ext-link", "object-id", "uri"):
        return ""
    between = {"name": " ", "person-group": ", "}.get(element.tag, "")
    parts = [element.text, *(x for child in element for x in (_printed(child), child.tail))]
    return between.join(part for part in parts if part and (part.strip() or not between))


def _record(citation: ElementTree.Element) -> dict:
    """A citation that has fields and no printed form, as an entry of a library."""
    fields = {element.tag: "".join(element.itertext()).strip() for element in citation}
    names = next(citation.iter("person-group"), citation).iter("name")
    item = {
        "type": _TYPES.get(citation.get("publication-type"), "document"),
        "author": [
            {"family": n.findtext("surname"), "given": n.findtext("given-names")} for n in names
        ],
        "issued": {"raw": fields.get("year", "")},
        "title": fields.get("article-title")
        or fields.get("chapter-title")
        or fields.pop("source", ""),
        "container-title": fields.get("source"),
        "volume": fields.get("volume"),
        "issue": fields.get("issue"),
        "page": "-".join(filter(None, (fields.get("fpage"), fields.get("lpage")))),
    }
    return {variable: value for variable, value in item.items() if value}


def articles(corpora: Path) -> tuple[list[dict], list[str]]:
    """The references to which publishers gave a DOI. It says which work each is, and is hidden."""
    items, works = [], []
    paths = [*corpora.glob("data/papers/train/*.xml.gz"), *corpora.glob("data/references/jats/*/*")]
    for path in sorted(paths):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        strings, printed = [], []
        for ref in re.findall(r"(?s)<ref[ >].*?</ref>", data.decode()):
            doi = re.search(r"\b10\.\d{4,}/[^<\"\s]*[^<\"\s.]", ref)
            plain = re.sub(r"\b(?:xlink|mml):|&(?!amp|lt|gt|#)\w+;", "", ref)
            citation = next((x for x in ElementTree.fromstring(plain) if "citation" in x.tag), None)
            if doi and citation is not None and citation.tag == "element-citation":
                items.append(_record(citation))
                works.append(doi[0].lower())
            elif doi and citation is not None:
                strings.append(" ".join(_IDENTIFIER.sub("", _printed(citation)).split()))
                printed.append(doi[0].lower())
        items += ff.parse_references(strings)
        works += printed
    return items, works


def pairwise(truth: list, found: list) -> list[float]:
    """F1, precision and recall over pairs of citations."""
    both, true, joined = (
        sum(comb(count, 2) for count in Counter(labels).values())
        for labels in (zip(truth, found, strict=True), truth, found)
    )
    return [200 * both / (true + joined), 100 * both / joined, 100 * both / true]


def faults(item: dict, right: list[str]) -> Counter[str]:
    """How many of six fields are wrong, and how many are missing. Case and signs do not count."""

    def letters(text: object) -> str:
        return re.sub(r"[^a-z\d]", "", str(text).lower())

    names = "".join(x.get("family") or x.get("literal", "") for x in item.get("author", ()))
    year = item["issued"]["date-parts"][0][0] if "issued" in item else ""
    others = (item.get(name, "") for name in ("title", "container-title", "volume"))
    pages = "x".join(filter(None, page_range(item)))
    patterns = [
        f"^{letters(value.replace('-', 'x') if n == 5 else value)}$"
        for n, value in enumerate(right)
    ]
    patterns[3] = right[3].replace(";", "|") or "^$"
    return Counter(
        "wrong" if found else "missing"
        for found, pattern, value in zip(
            map(letters, (names, year, *others, pages)), patterns, right, strict=True
        )
        if value != "?" and not re.search(pattern, found)
    )


def mending(items: list[dict], works: list[str]) -> None:
    """Cora's own labels say which citations vote together, so that only the vote is measured."""
    lines = Path(__file__).with_name("cora_works.txt").read_text("utf-8").splitlines()
    labelled = [line.split("|") for line in lines if line[0] != "#"]
    first, mean, merged = Counter(), Counter(), Counter()
    for work, *right in labelled:
        citations = [item for item, label in zip(items, works, strict=True) if label == work]
        first += faults(citations[0], right)
        merged += faults(voted(citations)[0], right)
        for item in citations:
            mean += {kind: count / len(citations) for kind, count in faults(item, right).items()}
    fields = sum(value != "?" for _, *right in labelled for value in right)
    rows = {
        "The first citation": first,
        "Any one citation, on average": mean,
        "The merged item": merged,
    }
    table(
        [f"{fields} fields of {len(labelled)} works", "Wrong", "Missing"],
        [[name, counts["wrong"], counts["missing"]] for name, counts in rows.items()],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--part", action="append", choices=PARTS)
    given = parser.parse_args()
    sets = {f"Cora, {part}": cora(given.corpora, part) for part in given.part or PARTS}
    sets["Publishers' lists, DOIs hidden"] = articles(given.corpora)
    rows = []
    for name, (items, works) in sets.items():
        found = ff.group_references(items)
        rows.append([name, len(items), len({*works}), len({*found}), *pairwise(works, found)])
    table(["Set", "Citations", "Works", "Found", "F1", "Precision", "Recall"], rows)
    if "Cora, whole" in sets:
        mending(*sets["Cora, whole"])


if __name__ == "__main__":
    main()
