"""The public corpora that the finder's documents are made from."""

import gzip
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from faker import Faker

import farfield as ff

from .marks import ITALIC

sys.path.append(str(Path(__file__).parents[1] / "references"))

from house_styles import house_lists
from shelves import Library

Lines = list[tuple[str, str]]  # each with its corpus's label
_HOUSE_LISTS = 1200
_LOCALES = "en_US de_DE fr_FR es_ES pt_BR it_IT ru_RU zh_CN ja_JP"


class Corpora:
    def __init__(self, folder: Path) -> None:
        self.folder, self._folder = folder, folder / "data/references"
        self.fakers = {locale[:2]: Faker(locale) for locale in _LOCALES.split()}

    def _read(self, pattern: str) -> Iterator[dict[str, Any]]:
        for path in sorted(self._folder.glob(pattern)):
            with (gzip.open if path.suffix == ".gz" else open)(
                path, "rt", encoding="utf-8"
            ) as file:
                yield from map(json.loads, file)

    def _labelled(self, name: str) -> list[Lines]:
        return [
            [(label, text) for label, text in record["lines"] if text.strip()]
            for record in self._read(f"finder/{name}.jsonl.gz")
        ]

    @cached_property
    def articles(self) -> list[Lines]:
        """Whole articles, in which a list's lines are not told apart."""
        return self._labelled("grobid-segmentation")

    @cached_property
    def cut_lists(self) -> list[Lines]:
        return self._labelled("grobid-references")

    @cached_property
    def records(self) -> dict[str, list[list[dict[str, Any]]]]:
        """For each language, the records of each source."""
        found = defaultdict(list)
        for path in sorted(self._folder.glob("records/*.jsonl.gz")):
            own = defaultdict(list)
            for record in self._read(f"records/{path.name}"):
                if record.get("title"):
                    own[record.get("language")].append(record)
            for language, records in own.items():
                if len(records) >= 100:
                    found[language].append(records)
        return found

    @cached_property
    def vocabulary(self) -> dict[str, list[str]]:
        """For each language, the longer words of its titles. Only German keeps its capitals."""
        found = {}
        for language in self.fakers:
            titles = [
                record["title"] for source in self.records[language] for record in source[:800]
            ]
            words = [word for title in titles for word in re.findall(r"(?<= )[^\W\d]{5,}", title)]
            found[language] = words if language == "de" else [word.lower() for word in words]
        return found

    @cached_property
    def lists(self) -> list[list[str]]:
        """Real references without their numbers, in groups that mostly share a style."""
        found = [_unnumbered(record) for name in ("grobid", "jats") for record in self._of(name)]
        for name in ("anystyle", "anystyle-extra", "scielo", "grobid-single"):
            single = [text for record in self._of(name) for text in _unnumbered(record)]
            found += [single[at : at + 60] for at in range(0, len(single), 60)]
        return [group for group in found if len(group) > 4]

    @cached_property
    def rendered(self) -> dict[str, list[list[tuple[str, str]]]]:
        """For each language, lists in house styles: the names of each work, and the rest."""
        found = defaultdict(list)
        for document in house_lists(Library(self.folder), _HOUSE_LISTS):
            if not any(span.label == "number" for span in document.spans):
                found[str(document.id).split("/")[2]].append(list(_works(document)))
        return found

    def _of(self, name: str) -> Iterator[dict[str, Any]]:
        return self._read(f"{name}/*.jsonl*")

    @cached_property
    def notes(self) -> list[str]:
        """Real footnotes, mostly Italian."""
        texts = (record["text"] for record in self._read("linked-books/train.jsonl.gz"))
        return [
            re.sub(r"^\W*\d+\W+", "", " ".join(text.split())) for text in texts if len(text) > 30
        ]

    @cached_property
    def zones(self) -> dict[str, list[list[str]]]:
        """For each kind of zone in the articles, its stretches of lines."""
        found = defaultdict(list)
        for article in self.articles:
            for zone, lines in groupby(article, key=lambda line: line[0]):
                found[zone].append([text for _, text in lines])
        return found


def _works(document: ff.Document) -> Iterator[tuple[str, str]]:
    """A translation, which follows the last field, may begin a line of its own."""
    marks = defaultdict(str)
    for edge in (edge for stretch in document.meta["italics"] for edge in stretch):
        marks[edge] += ITALIC
    for span in document.spans:
        if span.label == "note" and len(span.text) > 70 and "/en/" not in str(document.id):
            marks[span.start] += "\n"
    names = {span.start: span.end for span in document.spans if span.label in ("author", "editor")}
    for line in re.finditer(r"(?m)^[^\W_].{20,}", document.text):
        start, end = line.span()
        cut = names.get(start, start)
        rest = "".join(marks[at] + document.text[at] for at in range(cut, end)) + marks[end]
        yield document.text[start:cut], rest


def _unnumbered(record: dict[str, Any]) -> list[str]:
    text = record["text"]
    for span in reversed(record["spans"]):
        if span["label"] == "number" and not text[: span["start"]].rpartition("\n")[2].strip("[( "):
            start = text.rfind("\n", 0, span["start"]) + 1
            text = text[:start] + text[span["end"] :].lstrip(".)] ")
    return [line for line in text.split("\n") if len(line) > 20 and line[0].isalpha()]
