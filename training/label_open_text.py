"""Let a tagger label the open text that the bundled entity model learns from.

python training/label_open_text.py CORPORA TEACHER OUTPUT.jsonl

TEACHER is anything that farfield.load opens. The bundled model's was the entities.ff before it
in the repository's history. That line of teachers begins with hf:dslim/bert-base-NER.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import farfield as ff

# Every n-th document of each file. The press releases are many and much alike.
STRIDES = {"wikinews": 1, "redocred": 1, "wikitext2-test": 1, "congress-press": 9}


def documents(corpora: Path) -> Iterator[ff.Document]:
    for name, stride in STRIDES.items():
        with (corpora / f"data/entities/open-text/{name}.jsonl").open(encoding="utf-8") as lines:
            for record in map(json.loads, list(lines)[::stride]):
                yield ff.Document(record["text"], id=record["id"], meta={"corpus": name})


if __name__ == "__main__":
    corpora, teacher, output = sys.argv[1:]
    ff.write(ff.load(teacher).tag_many(documents(Path(corpora))), output)
