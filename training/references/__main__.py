"""Rebuild the bundled reference model from start to end.

    python training/references CORPORA [--keep FOLDER]

It needs pandoc, the CSL styles, XeLaTeX and biber; docs/methods/tasks.md names the packages.
`--keep` stores the result of each slow step in a folder, and reuses those that it finds there.
"""

import argparse
import logging
import pickle
import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parents[1]))

import fitting
from back_references import with_back_references
from csl_styles import csl_lists
from house_styles import house_lists
from labelled_sets import labelled_lists
from notes.citations import labelled_lists as note_lists
from pieces import with_acronyms
from real_papers import paper_lists
from shelves import Library
from tex_styles import tex_lists
from word_counts import lexicons

import farfield as ff
from farfield.tagger import model_file

BUNDLED = Path(__file__).parents[2] / "src/farfield/bundled"
HOUSE_LISTS, FRESH_LISTS, CSL_RUNS = 5600, 3000, 480
NOTE_LISTS, LAST_NOTE_LISTS = 800, 1200


def is_held_out(document: ff.Document) -> bool:
    """A twelfth of the lists. A published style is held out with all its lists."""
    name = str(document.id)
    if name.startswith("tex/"):
        return False
    key = name.split("/")[1] if name.startswith("csl/") else document.text
    return zlib.crc32(key.encode()) % 12 == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--styles", type=Path, default="/usr/share/citation-style-language/styles")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--output", type=Path, default=BUNDLED / "references.ff")
    arguments = parser.parse_args()
    logging.basicConfig(level="INFO", format="%(asctime)s %(message)s")
    logging.getLogger("farfield").setLevel("ERROR")
    corpora = arguments.corpora

    def step(name: str, make: Callable[[], Any]) -> Any:
        path = arguments.keep and arguments.keep / f"{name}.pickle"
        if path and path.exists():
            return pickle.loads(path.read_bytes())
        logging.info(f"making: {name}")
        made = make()
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(pickle.dumps(made))
        return made

    words = step("words", lambda: lexicons(corpora))
    library = cache(lambda: Library(corpora))
    sources = {
        "labelled": lambda: labelled_lists(corpora),
        "papers": lambda: list(paper_lists(corpora)),
        "house": lambda: list(house_lists(library(), HOUSE_LISTS)),
        "csl": lambda: list(csl_lists(library(), CSL_RUNS, arguments.styles)),
        "tex": lambda: list(tex_lists(library())),
        "notes": lambda: list(note_lists(corpora, NOTE_LISTS, 0)),
        "fresh": lambda: list(house_lists(library(), FRESH_LISTS, HOUSE_LISTS)),
        "fresh-notes": lambda: list(note_lists(corpora, NOTE_LISTS, 1)),
        "later": lambda: list(house_lists(library(), FRESH_LISTS, HOUSE_LISTS + FRESH_LISTS)),
        "later-notes": lambda: list(note_lists(corpora, LAST_NOTE_LISTS, 2)),
    }
    seen: list[ff.Document] = []
    fresh: list[ff.Document] = []
    later: list[ff.Document] = []
    unseen: list[ff.Document] = []
    for name, make in sources.items():
        documents = step(name, make)
        count = sum(document.text.count("\n") + 1 for document in documents)
        logging.info(f"{name}: {count} references in {len(documents)} documents")
        as_given = name == "labelled" or name.endswith("notes")
        learnt = {"fresh": fresh, "later": later}.get(name.partition("-")[0], seen)
        for document in map(with_acronyms, documents):
            printed = document if as_given else with_back_references(document)
            (unseen if is_held_out(document) else learnt).append(printed)
    local = step("fields", lambda: fitting.field_tagger(seen, words))
    second = step("second", lambda: fitting.continued(local, fresh, seen))
    third = step("third", lambda: fitting.continued(second, later, seen))
    fields = step("style", lambda: fitting.with_style(fitting.mean_of([second, third]), unseen))
    house = [document for document in fresh if str(document.id).startswith("house/")]
    names = step("names", lambda: fitting.name_tagger(seen + house, unseen, words))
    types = step("types", lambda: fitting.type_model(seen + later, unseen, words))
    # Not `save`, which would hold the finder and the tagger of notes, and not only their names.
    arguments.output.write_bytes(model_file.dumps(fitting.calibrated(fields, names, types, unseen)))


if __name__ == "__main__":
    main()
