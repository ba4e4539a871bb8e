"""Let dslim/bert-base-NER label the open text that the bundled entity model learns from.

python training/label_open_text.py CORPORA OUTPUT.jsonl
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import torch
from transformers import pipeline

TEACHER = "dslim/bert-base-NER"
# Every n-th document of each file. The press releases are many and much alike.
STRIDES = {"wikinews": 1, "redocred": 1, "wikitext2-test": 1, "congress-press": 3}


def records(corpora: Path) -> Iterator[dict[str, str]]:
    for name, stride in STRIDES.items():
        with (corpora / f"data/entities/open-text/{name}.jsonl").open(encoding="utf-8") as lines:
            yield from map(json.loads, list(lines)[::stride])


def main(corpora: Path, output: Path) -> None:
    teacher = pipeline(
        "ner", TEACHER, aggregation_strategy="first", stride=32, dtype=torch.bfloat16
    )
    teacher.tokenizer.model_max_length = 256
    with output.open("w", encoding="utf-8") as file:
        for record in records(corpora):
            spans = [
                {"start": int(e["start"]), "end": int(e["end"]), "label": e["entity_group"]}
                for e in teacher(record["text"])
            ]
            print(json.dumps({**record, "spans": spans}), file=file, flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
