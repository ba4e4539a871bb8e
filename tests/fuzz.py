"""Feed damaged files to the parsers for a while. Only a FarfieldError may come out.

python tests/fuzz.py [--seconds 60] [--seed 0] [TARGET...]
"""

import argparse
import faulthandler
import json
import logging
import random
import re
import sys
import tempfile
import time
import traceback
import zlib
from functools import partial
from pathlib import Path

import numpy as np
import safetensors.numpy
from support.files import orders

import farfield as ff
from farfield import crfsuite
from farfield.formats.writers import WRITERS
from farfield.tagger import model_file

TEXTS = {
    "a.conll": "-DOCSTART- -X- O\n\n# text = x\nDana N B-PER\nMarsh N I-PER\n# # O\n\nwon V O\n",
    "a.conllu": "# newdoc id = 1\n1-2\tDs\t_\t_\n1\tDana\tB-PER\t_\n2\t's\tO\t_\n\n1\tHi\tO\t_\n",
    "a.jsonl": '{"id": 1, "text": "Dana 😀", "spans": [{"start": 0, "end": 4, "label": "a"}]}\n'
    '{"text": "won", "label": [[0, 3, "a"]]}\n{"tokens": ["a", "b"], "tags": ["B-a", "O"]}\n',
    "a.json": '[{"data": {"text": "Dana won"}, "annotations": [{"result": [{"value": '
    '{"start": 0, "end": 4, "text": "Dana", "labels": ["a"]}}]}]}]',
    "inline.txt": '<a@b>\n<sentence><who>Dana <x>Marsh</x></who> at <x type="t">3</x></sentence>',
    "a.xml": '<?xml version="1.0"?><all><one id="1"><aa>Dana <c>M</c></aa> &amp;</one><one/></all>',
    "anystyle.xml": "<dataset><sequence><author>Marsh</author> <date>1</date></sequence></dataset>",
    "tei.xml": '<TEI><listBibl><bibl>In <title level="m">A<lb/>B</title>.</bibl></listBibl></TEI>',
    "a.csv": 'doc,sentence,word,tag\n1,1,Dana,B-PER\n,,",",O\n,2,won,O\n2,3,Lin,B-PER\n',
    "nested.tsv": "1\tDana\tB-ORG\tB-PER\n2\tLtd\tI-ORG\n3\twon\tO\n",
    "pubtator.txt": "1|t|Gout.\n1|a|It hurts.\n1\t0\t4\tGout\tDisease\tD1\n1\tCID\tD1\tD2\n",
    "pairs.json": '[["Dana won", {"entities": [[0, 4, "a"]]}], ["b", {"entities": []}]]',
    "tools.jsonl": '{"text": "a 🎉 b", "label": [[5, 6, "x"]], "Comments": [], "spans": []}\n'
    '{"text": "a b", "tokens": ["a", "b"], "ner": ["B-x", "O"]}\n'
    '{"text": "a b", "_view_id": "ner", "_input_hash": 1, "spans": [[0, 1, "x"]]}\n',
    "a.ann": "T1\tPER 0 4;5 10\tDana Marsh\nR1\tIs Arg1:T1 Arg2:T1\nT2\tact 12 15\twon\n",
}
SPLICES = [
    *(piece.encode() for piece in ("\n", "\r", "\t", " ", "#", "\ufeff", "\xa0", "\u2028", "😀")),
    *b'-DOCSTART- B- <x> </x> <![CDATA[ &#0; &x; " [ { \\ud83d \xff\xfe \x1f\x8b'.split(),
    *(number.to_bytes(4, "little") for number in (0, 1, 2**31 - 1, 2**32 - 1)),
]
VALUES = b'null true -1 0 1 1.5 1e999 NaN 99999999999999999999 "" "O" "x" [] [[]] [1] {}'.split()
VALUE = re.compile(rb'"[^"]*"|[\d.]+|null|true|false|\[[^][]*\]|\{[^{}]*\}')


def damaged(data, draw):
    data = bytearray(data)
    for _ in range(draw.choice([1, 1, 2, 5])):
        at = draw.randrange(len(data) + 1)
        end, splice = at + draw.choice([1, 2, 4, 16]), draw.choice(SPLICES)
        match draw.randrange(12):
            case 0:
                del data[at:]
            case 1 | 2:
                del data[at:end]
            case 3:
                data[at:at] = data[at:end] * draw.choice([1, 3, 200])
            case 4 | 5:
                data[at : at + 1] = draw.randbytes(1)
            case 6:
                data[at:at] = splice
            case 7:
                data[at : at + len(splice)] = splice
            case _:
                if value := VALUE.search(bytes(data), at):
                    data[value.start() : value.end()] = draw.choice(VALUES)
    return bytes(data)


def text_target(name, folder):
    (folder / "a.txt").write_text("Dana Marsh\r\nwon")

    def use(data):
        (folder / name).write_bytes(data)
        for labels in (False, True):
            for document in ff.read(folder / name, labels=labels):
                for format in WRITERS.names():
                    WRITERS[format].render(document)

    return TEXTS[name].encode(), use


def small_model(folder):
    rules = [ff.Reentry("PER", [0.5, 0])]
    templates = ["word@1", "shape@1[-1] & gap@1"]
    ff.train(orders(4), templates=templates, constraints=rules, iterations=5).save(folder / "a.ff")
    return (folder / "a.ff").read_bytes()


def model_target(folder):
    def use(data):
        (folder / "a.ff").write_bytes(data)
        ff.load(folder / "a.ff").tag("Send it to Dana Marsh in Zeldam or to Joris Veld.")

    return small_model(folder), use


def model_contents_target(folder):
    """Damage under a correct checksum, which reaches each component's own checks."""
    data, use = model_target(folder)
    tensors = safetensors.numpy.load(data)

    def sign_and_use(tree):
        changed = {**tensors, "tree": np.frombuffer(zlib.compress(tree), np.uint8)}
        header = json.dumps({"version": 1, "sha256": model_file._checksum(changed)})
        use(safetensors.numpy.save(changed, metadata={"farfield-model": header}))

    return zlib.decompress(tensors["tree"].tobytes()), sign_and_use


def crfsuite_target(folder):
    path, words = folder / "a.crfsuite", [{"word": "Dana"}, {"word": "won", "length": 3.0}]
    crfsuite.CRF(max_iterations=5).fit([words], [["PER", "O"]]).save(path)

    def use(data):
        path.write_bytes(data)
        model = crfsuite.load(path)
        model.predict_single(words)
        model.predict_marginals_single(words)

    return path.read_bytes(), use


# Each takes a folder, and gives a sound file's bytes and a function that uses such bytes.
TARGETS = {
    **{name.removeprefix("a."): partial(text_target, name) for name in TEXTS},
    "model": model_target,
    "model-contents": model_contents_target,
    "crfsuite": crfsuite_target,
}


def fuzz(target, seconds, seed):
    """Print each kind of fault once, with a file that shows it. Return how many kinds there are."""
    with tempfile.TemporaryDirectory() as folder:
        sample, use = TARGETS[target](Path(folder))
        use(sample)
        draw, faults, runs = random.Random(seed), set(), 0
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            data, runs = damaged(sample, draw), runs + 1
            faulthandler.dump_traceback_later(30, exit=True)
            try:
                use(data)
            except ff.FarfieldError:
                pass
            except Exception as error:
                last = traceback.extract_tb(error.__traceback__)[-1]
                if (place := f"{last.filename}:{last.lineno}") not in faults:
                    faults.add(place)
                    Path(kept := f"fuzz-{target}-{seed}-{runs}").write_bytes(data)
                    print(f"{kept}: {error!r:.200} at {place}")
        faulthandler.cancel_dump_traceback_later()
    print(f"{target}: {runs:,} files, {len(faults)} kinds of fault", flush=True)
    return len(faults)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=60, help="for all targets together")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    faulthandler.enable()
    logging.disable()
    share = arguments.seconds / len(arguments.targets)
    sys.exit(sum(fuzz(target, share, arguments.seed) for target in arguments.targets) > 0)


if __name__ == "__main__":
    main()
