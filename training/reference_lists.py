"""Labelled reference lists, rendered by pandoc through CSL styles and then damaged like PDF text.

Labels come from marks that are put around each variable in the style itself.
"""

import json
import random
import re
import subprocess
import tempfile
import xml.etree.ElementTree as ET
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reference_records import Habits, Pools

import farfield as ff

_CSL = "{http://purl.org/net/xbiblio/csl}"
_LABELS = {
    "citation-number": "number",
    **dict.fromkeys(("author", "container-author"), "author"),
    **dict.fromkeys(("editor", "collection-editor"), "editor"),
    "translator": "translator",
    **dict.fromkeys(("title", "title-short"), "title"),
    **dict.fromkeys(("container-title", "container-title-short"), "container"),
    **dict.fromkeys(("collection-title", "collection-number"), "series"),
    **dict.fromkeys(("issued", "year-suffix"), "date"),
    **dict.fromkeys(("page", "page-first", "number-of-pages"), "pages"),
    **dict.fromkeys(("genre", "number"), "tech"),
    **{name: name.lower() for name in ("volume", "issue", "edition", "DOI", "URL", "ISBN")},
    "publisher": "publisher",
    "publisher-place": "location",
    "accessed": "note",
}
_MARKS = {label: chr(0xE001 + n) for n, label in enumerate(dict.fromkeys(_LABELS.values()))}
_MARKED = {mark: label for label, mark in _MARKS.items()}
_END = "\ue000"
_LOCALES = {
    "en": ("en-US", "en-GB"),
    "de": ("de-DE",),
    "fr": ("fr-FR",),
    "es": ("es-ES", "pt-BR", "it-IT"),
}
_SHARES = {"en": 48, "de": 32, "fr": 11, "es": 9}
_HUMANITIES = re.compile('field="(?:soc|hum|his|ant|the|pol|lin|phi|lit|com|psy|gen|law)')

# A reference as runs of text, each with its label or None.
Pieces = list[tuple[str, str | None]]


def rendered_lists(styles: Path, pools: Pools, count: int, seed: int = 0) -> Iterator[ff.Document]:
    """Up to `count` lists. A style that pandoc cannot use gives none."""
    shelves = _shelves(styles)
    for number in range(count):
        rng = random.Random(f"{seed} {number}")
        language = rng.choices(list(_SHARES), list(_SHARES.values()))[0]
        discipline = (
            "humanities" if rng.random() < (0.6 if language == "en" else 0.9) else "science"
        )
        style = rng.choice(shelves[language if rng.random() < 0.75 else "en", discipline])
        records = Habits(pools, language, discipline, rng).records(rng.randint(8, 24))
        lines = _varied(list(_render(style, records, language, rng)), language, rng)
        if lines:
            yield _document(_damaged(lines, rng), f"{number}/{language}/{style.stem}")


def _shelves(styles: Path) -> dict[tuple[str, str], list[Path]]:
    shelves = defaultdict(list)
    for path in sorted(styles.glob("*.csl")):
        text = path.read_text(encoding="utf-8")
        locale = re.search('default-locale="(..)', text)
        language = re.sub("pt|it", "es", locale[1]) if locale else "en"
        if "<bibliography" in text:
            shelves[language, "humanities" if _HUMANITIES.search(text) else "science"].append(path)
    return shelves


def _marked_style(path: Path, language: str, rng: random.Random) -> bytes:
    root = ET.parse(path).getroot()
    if not root.get("default-locale", "").startswith(language):
        root.set("default-locale", rng.choice(_LOCALES[language]))
    slashed = language == "de" and rng.random() < 0.3 and rng.choice(("/", "/", " / ", "; "))
    for element in root.iter():
        tag = element.tag.removeprefix(_CSL)
        label = _LABELS.get(element.get("variable", " ").split(" ")[0])
        if element.get("term") in ("accessed", "cited"):
            label = "note"
        if tag in ("text", "number", "date", "names") and label:
            element.set("prefix", element.get("prefix", "") + _MARKS[label])
            element.set("suffix", _END + element.get("suffix", ""))
        if slashed and tag == "name":
            element.attrib.pop("and", None)
            element.attrib.update({"delimiter": slashed, "name-as-sort-order": "all"})
    ET.register_namespace("", _CSL.strip("{}"))
    return ET.tostring(root)


def _render(
    style: Path, records: list[dict[str, Any]], language: str, rng: random.Random
) -> Iterator[Pieces]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "style.csl").write_bytes(_marked_style(style, language, rng))
        command = ["pandoc", "-f", "csljson", "-t", "json", "--citeproc", "--csl", "style.csl"]
        done = subprocess.run(
            command, input=json.dumps(records).encode(), capture_output=True, cwd=folder
        )
    types = {f"ref-{record['id']}": record["type"] for record in records}
    for bibliography in [] if done.returncode else json.loads(done.stdout)["blocks"]:
        for entry in bibliography["c"][1] if bibliography["t"] == "Div" else []:
            (name, *_), content = entry["c"]
            pieces = _pieces(" ".join(_plain(content).split()), types[name])
            labels = [label for _, label in pieces]
            # Left out: what a style cannot print, and styles that open with a short citation.
            if {"title", "journal"} & set(labels) and labels.count("author") < 2:
                yield pieces


def _plain(node: Any) -> str:
    """The text of a part of pandoc's syntax tree."""
    if isinstance(node, list):
        return "".join(map(_plain, node))
    if not isinstance(node, dict):
        return ""
    match node["t"]:
        case "Str":
            return str(node["c"])
        case "Space" | "SoftBreak" | "LineBreak":
            return " "
        case "Quoted":
            opener, closer = "“”" if node["c"][0]["t"] == "DoubleQuote" else "‘’"
            return opener + _plain(node["c"][1]) + closer
        case "Span" if any(name.startswith("csl-") for name in node["c"][0][1]):
            return f" {_plain(node['c'][1])} "
    return _plain(node.get("c"))


def _pieces(marked: str, item_type: str) -> Pieces:
    # The marks hide a full stop from the processor, which would not have doubled it.
    marked = re.sub(f"([.?!][”’]?{_END}+)\\.", r"\1", marked)
    marked = re.sub(rf"(https?://(?:dx\.)?doi\.org/){_MARKS['doi']}", rf"{_MARKS['url']}\1", marked)
    marked = re.sub(
        rf"(?<=[.,;(\[{_END}])( ?)(\w[\w :]+){_MARKS['note']}", rf"\1{_MARKS['note']}\2", marked
    )
    names = {"container": "journal" if item_type.startswith("article") else "booktitle"}
    if item_type in ("report", "thesis"):
        names["publisher"] = "institution"
    pieces: Pieces = []
    open_labels: list[str | None] = [None]
    for part in filter(None, re.split("([\ue000-\ue0ff])", marked)):
        if part == _END:
            open_labels = open_labels[:-1] or [None]
        elif part in _MARKED:
            open_labels.append(names.get(_MARKED[part], _MARKED[part]))
        else:
            label = open_labels[-1]
            # A field that the style prints in parts is one field.
            if label and pieces and pieces[-1][1] == label:
                part = pieces.pop()[0] + part
            elif label and len(pieces) > 1 and pieces[-2][1] == label and _joins(pieces[-1]):
                part = pieces.pop(-2)[0] + pieces.pop()[0] + part
            pieces.append((part, label))
    return pieces


def _joins(piece: tuple[str, str | None]) -> bool:
    return piece[1] is None and len(piece[0]) < 9 and not re.search("[()]", piece[0])


# Ways in which people depart from a published style: (language, chance, pattern, replacements).
# They are applied to the text between fields.
_DEPARTURES = (
    ("", 0.12, r"^\. $", (", ",)),
    ("", 0.05, r"^, $", (". ", " ")),
    ("", 0.15, r"\b[Ii]n:? ", ("In: ", "in: ", "In ", "in ")),
    ("de", 0.3, r"[.,] [Ii]n:? ", (". In: ", ", in: ", "; in: ", ". in: ")),
    ("de", 0.3, r"\)[.,]? $", ("): ",)),
    ("de", 0.2, r"\bS\. ", ("", "S.")),
    ("de", 0.5, r"\b(Bd|Vol|vol)\.", ("Jg.",)),
    ("de", 0.5, r"\b(Nr|No|no)\.", ("Heft", "H.")),
)


def _varied(lines: list[Pieces], language: str, rng: random.Random) -> list[Pieces]:
    """The list as a person would have typed it: with habits, and with lapses from them."""
    habits = [
        (pattern, rng.choice(choices))
        for spoken, chance, pattern, choices in _DEPARTURES
        if spoken in ("", language) and rng.random() < chance
    ]
    lapses = rng.choice((0, 0, 0.01, 0.03, 0.06))
    editors, stop_last = rng.choice(("Hrsg.", "Hg.")), rng.random() < 0.85
    quotes = rng.choice(("“”", "“”", '""', "„“" if language == "de" else "‘’"))
    inside = language == "en" and rng.random() < 0.6
    varied = []
    for line in lines:
        pieces: Pieces = []
        for text, label in line:
            if label is None:
                for pattern, replacement in habits:
                    text = re.sub(pattern, replacement, text)
                if rng.random() < lapses:
                    text = (
                        re.sub("[.,:;]", rng.choice((".", ",", ":", ";", "")), text, count=1) or " "
                    )
                if inside and pieces and pieces[-1][0].endswith("”") and text[:1] in (".", ","):
                    before, owner = pieces.pop()
                    pieces.append((before[:-1] + text[0] + "”", owner))
                    text = text[1:]
            pieces.append((re.sub(r"\b(Hrsg|Hg)\.", editors, text), label))
        if not stop_last and pieces[-1] == (".", None):
            pieces.pop()
        table = str.maketrans("“”", quotes) if language != "de" or quotes != "„“" else {}
        varied.append([(text.translate(table), label) for text, label in pieces])
    idioms = [
        (chance, label, pattern, rng.choice(choices))
        for spoken, share, chance, label, pattern, choices in _IDIOMS
        if spoken in ("", language) and rng.random() < share
    ]
    return [_with_idioms(line, rng, idioms) for line in varied]


# What no style prints: (language, share of lists, chance, label, pattern, replacements).
_IDIOMS = (
    ("", 0.5, 0.08, "date", r"^\d{4}$", (r"\g<0>a", r"\g<0>b")),
    ("", 0.15, 0.08, "date", r"^\d{4}$", (r"\g<0> [1922]", r"\g<0>/1968")),
    ("de", 0.5, 1.0, "author", r"^[-–—_]+", ("Ders.", "ders.", "Dies.")),
    ("de", 0.2, 0.3, "pages", r"[-–]\d+$", ("ff.", " ff.")),
    ("de", 0.2, 1.0, "volume", r"^\d+$", (r"\g<0>. Jg.", r"Jg. \g<0>")),
    ("de", 0.2, 1.0, "issue", r"^\d+$", (r"Heft \g<0>", r"H. \g<0>", r"Nr. \g<0>")),
    ("de", 0.4, 0.5, "edition", r" Aufl", (", überarb. Aufl", " erweiterte Aufl")),
)


def _with_idioms(
    line: Pieces, rng: random.Random, idioms: list[tuple[float, str, str, str]]
) -> Pieces:
    for chance, field, pattern, replacement in idioms:
        for n, (text, label) in enumerate(line):
            cued = n and line[n - 1][1] is None and re.search(r"\w", line[n - 1][0])
            if label == field and not cued and rng.random() < chance:
                line[n] = re.sub(pattern, replacement, text), label
    return line


# What extraction from a PDF does: (share of lists, chance at each place, pattern, replacement).
_DAMAGE = (
    (0.5, 1.0, "–", "-"),
    (0.1, 0.7, r"(?<=\d)([-–])(?=\d)", r" \1 "),
    (0.25, 0.012, r"(?<=[a-z]{3})(?=[a-z]{3})", "- "),
    (0.1, 0.012, r"(?<=[a-z]{3})(?=[a-z]{3})", "-"),
    (0.06, 0.03, r"(?<=\w) (?=\w)", ""),
    (0.1, 0.2, r"(?<=[.,:]) ", ""),
    (0.05, 0.3, r"(?=[.,:;)])", " "),
    (0.3, 0.06, r"(?<=\w/)(?=\w)", " "),
    (0.04, 1.0, "fi", "ﬁ"),
)


def _damaged(lines: list[Pieces], rng: random.Random) -> list[Pieces]:
    for share, chance, pattern, replacement in _DAMAGE:
        if rng.random() < share:

            def sometimes(
                found: re.Match[str], chance: float = chance, new: str = replacement
            ) -> str:
                return found.expand(new) if rng.random() < chance else found[0]

            lines = [
                [(re.sub(pattern, sometimes, text), label) for text, label in line]
                for line in lines
            ]
    return lines


def _document(lines: list[Pieces], name: str) -> ff.Document:
    text, spans = "", []
    for line in lines:
        for piece, label in line:
            if piece[:1].isalnum() and text[-1:].isalnum():
                text += " "
            if label and piece.strip():
                spans.append(ff.Span(len(text), len(text) + len(piece), label))
            text += piece
        text += "\n"
    return ff.Document(text.rstrip("\n"), tuple(spans), name)
