"""What `train --encoder` adds to the entities task, and what it costs.

python benchmarks/encoder.py CORPORA [news] [few] [diseases] [--dev] [--models FOLDER]

With --models, each model and its checkpoint is kept there, so a run that was stopped goes on.
"""

import argparse
import logging
import tempfile
import time
from pathlib import Path

from common import score, table
from entity_corpora import ncbi

import farfield as ff

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
Documents = list[ff.Document]


def news(corpora: Path, dev: bool) -> tuple[str, Documents, Documents]:
    folder = corpora / "data/entities/conll2003"
    train, test = (ff.read(folder / f"eng.{x}") for x in ("train", "testa" if dev else "testb"))
    return "CoNLL-2003", list(train), list(test)


def few(corpora: Path, dev: bool) -> tuple[str, Documents, Documents]:
    _, train, test = news(corpora, dev)
    return "the same from 20 documents", train[:: len(train) // 20][:20], test


def diseases(corpora: Path, dev: bool) -> tuple[str, Documents, Documents]:
    return "NCBI, raw text", ncbi(corpora, "train"), ncbi(corpora, "dev" if dev else "test")


def report(stage: str, step: int, steps: int, loss: float) -> None:
    if stage == "encoder" and step % 100 == 0:
        logging.info(f"step {step} of {steps}, loss {loss:.0f}, {time.process_time():.0f} CPU s")


def trained(documents: Documents, encoder: str | None, path: Path) -> tuple[ff.Tagger, str]:
    """The model, and the CPU seconds of its training if this run did all of it."""
    if path.exists():
        return ff.load(path), ""
    checkpoint, start = path.with_suffix(".checkpoint"), time.process_time()
    fresh = not checkpoint.exists()
    tagger = ff.train(
        documents, "entities", encoder=encoder, progress=report, checkpoint=checkpoint
    )
    seconds = time.process_time() - start
    tagger.save(path)
    return tagger, f"{seconds:,.0f}" if fresh else ""


def rows(corpora: Path, part, dev: bool, folder: Path):
    name, train, test = part(corpora, dev)
    for title, encoder in ("CRF", None), ("with the encoder", ENCODER):
        path = folder / f"{part.__name__}-{'encoder' if encoder else 'crf'}.ff"
        tagger, seconds = trained(train, encoder, path)
        start = time.process_time()
        whole = list(tagger.tag_many(test))
        speed = sum(len(d.text.split()) for d in test) / (time.process_time() - start)
        local = list(tagger.tag_many(test, local=True))
        figures = (score("spans", test, each)["f1"] for each in (local, whole))
        yield [name, title, *figures, seconds, f"{speed:,.0f}", f"{path.stat().st_size / 1e6:.0f}"]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (news, few, diseases)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--dev", action="store_true", help="score the development sets")
    parser.add_argument("--models", type=Path)
    given = parser.parse_args()
    logging.basicConfig(level=logging.INFO)
    header = ["Test", "Model", "`--local`", "Whole document"]
    header += ["Training, CPU seconds", "Words a CPU second", "MB"]
    with tempfile.TemporaryDirectory() as temporary:
        folder = given.models or Path(temporary)
        chosen = (parts[name] for name in given.parts or parts)
        table(header, (x for part in chosen for x in rows(given.corpora, part, given.dev, folder)))
