"""Packages that call python-crfsuite, run on it and on farfield.crfsuite in its place.

pip install usaddress probablepeople pythainlp parserator
python benchmarks/drop_in.py CORPORA
"""

import gzip
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import table


def outputs(corpora: Path) -> dict[str, tuple[list[object], float]]:
    import probablepeople
    import pycrfsuite
    import usaddress
    from parserator.training import readTrainingData, trainModel
    from pythainlp.corpus import thai_words
    from pythainlp.tokenize import crfcut

    draw = random.Random(0)

    def names(kind: str) -> list[str]:
        with gzip.open(
            corpora / f"data/references/lexicons/{kind}.txt.gz", "rt", encoding="utf-8"
        ) as file:
            return draw.sample([line.split("\t")[0].strip() for line in file], 1000)

    labelled = list(
        readTrainingData(
            [next((corpora / "data/addresses").rglob("labeled.xml"))], "AddressCollection"
        )
    )
    people = [f"{a} {b}" for a, b in zip(names("given-names"), names("family-names"), strict=True)]
    words = [
        *draw.sample(sorted(thai_words()), 400),
        *["ครับ", "ค่ะ", "แล้ว", "และ", "แต่", "ผม"] * 20,
        *[" "] * 150,
    ]
    tagger = pycrfsuite.Tagger()
    with tempfile.TemporaryDirectory() as folder:
        trainModel(labelled[::2], usaddress, f"{folder}/model")
        tagger.open(f"{folder}/model")
    held_out = [usaddress.tokens2features([word for word, _ in x]) for _, x in labelled[1::2]]
    jobs = {
        "usaddress.parse": (usaddress.parse, [text for text, _ in labelled]),
        "probablepeople.parse": (probablepeople.parse, people + names("organisations")),
        "pythainlp's crfcut": (
            crfcut.segment,
            ["".join(draw.choices(words, k=60)) for _ in range(300)],
        ),
        "a model trained by parserator": (tagger.tag, held_out),
    }
    found = {}
    for name, (call, inputs) in jobs.items():
        call(inputs[0])
        began = time.process_time()
        found[name] = list(map(call, inputs)), time.process_time() - began
    return found


def main(corpora: str, library: str | None = None) -> None:
    if library == "farfield":
        from farfield import crfsuite

        sys.modules["pycrfsuite"] = crfsuite
    if library:
        print(json.dumps(outputs(Path(corpora))))
        return
    ours, theirs = (
        json.loads(subprocess.check_output([sys.executable, __file__, corpora, each]))
        for each in ("farfield", "python-crfsuite")
    )
    table(
        ["Call", "Inputs", "Same output", "CPU time, as a share of python-crfsuite's"],
        [
            [
                name,
                len(found),
                sum(a == b for a, b in zip(found, theirs[name][0], strict=True)),
                seconds / theirs[name][1],
            ]
            for name, (found, seconds) in ours.items()
        ],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
