"""Lists rendered by pandoc through the styles of the Citation Style Language."""

import json
import random
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from records import Author
from shelves import LANGUAGES, Library
from typeset import as_printed, labelled, lists_of

import farfield as ff

_LOCALES = {
    "en": "en-US", "de": "de-DE", "fr": "fr-FR", "es": "es-ES", "pt": "pt-BR", "it": "it-IT",
    "ru": "ru-RU", "zh": "zh-CN", "ja": "ja-JP",
}  # fmt: skip
# A third of the lists are in the few styles that most people use.
_POPULAR = """apa apa apa apa apa-6th-edition ieee ieee vancouver vancouver nature
    american-medical-association chicago-author-date chicago-author-date
    chicago-fullnote-bibliography modern-language-association modern-language-association
    harvard-cite-them-right elsevier-harvard elsevier-with-titles american-chemical-society
    american-sociological-association springer-basic-author-date oscola
    unified-style-sheet-for-linguistics multidisciplinary-digital-publishing-institute
    association-for-computing-machinery association-for-computational-linguistics
    springer-lecture-notes-in-computer-science"""


def _by_language(styles: Path) -> dict[str, list[Path]]:
    shelves = defaultdict(list)
    for path in sorted(styles.glob("*.csl")):
        text = path.read_text(encoding="utf-8")
        locale = re.search('default-locale="(..)', text)
        if "<bibliography" in text:
            shelves[locale[1] if locale else "en"].append(path)
    return shelves


def csl_lists(library: Library, count: int, styles: Path) -> Iterator[ff.Document]:
    """The lists of `count` runs. A style that pandoc cannot use gives none."""
    shelves = _by_language(styles)
    for number in range(count):
        rng = random.Random(f"csl {number}")
        language = rng.choices(list(LANGUAGES), [w + 30 * (w > 40) for w in LANGUAGES.values()])[0]
        style = rng.choice(shelves[language])
        if rng.random() < 0.33:
            style = styles / f"{rng.choice(_POPULAR.split())}.csl"
        records = {r["id"]: r for r in Author(library, rng, language).records(28)}
        items = [as_printed(record, rng) for record in records.values()]
        command = ["pandoc", "-f", "csljson", "-t", "json", "--citeproc", "--csl", str(style)]
        command += ["-M", f"lang={_LOCALES[language]}"]
        done = subprocess.run(command, input=json.dumps(items).encode(), capture_output=True)
        references = []
        for bibliography in [] if done.returncode else json.loads(done.stdout)["blocks"]:
            for entry in bibliography["c"][1] if bibliography["t"] == "Div" else []:
                (name, *_), content = entry["c"]
                text, italics = "", []
                for piece, italic in _runs(content, False):
                    piece = piece.lstrip() if text[-1:] in ("", " ") else piece
                    italics += [(len(text), len(text) + len(piece))] * italic
                    text += piece
                references.append(labelled(records[name.removeprefix("ref-")], text, italics))
        yield from lists_of(references, f"csl/{style.stem}/{language}", rng)


def _runs(node: Any, italic: bool) -> Iterator[tuple[str, bool]]:
    """The text of a part of pandoc's syntax tree, and whether it is in italics."""
    if isinstance(node, list):
        for child in node:
            yield from _runs(child, italic)
    elif isinstance(node, dict):
        around = "", ""
        match node["t"]:
            case "Str":
                around = re.sub(r"\s", " ", node["c"]), ""
            case "Space" | "SoftBreak" | "LineBreak":
                around = " ", ""
            case "Quoted":
                around = tuple("“”" if node["c"][0]["t"] == "DoubleQuote" else "‘’")
            case "Span" if any(name.startswith("csl-") for name in node["c"][0][1]):
                around = " ", " "
        yield around[0], italic
        yield from _runs(node.get("c"), italic != (node["t"] == "Emph"))
        yield around[1], italic
