"""Let a teacher label the open text that the bundled entity models learn from.

python -m training.entities.labelling CORPORA first OUTPUT.jsonl --crf ENTITIES.ff
python -m training.entities.labelling CORPORA second OUTPUT.jsonl

The first teacher is dslim/bert-base-NER summed with a CRF: for the bundled models, the entities.ff
of release 0.2.0. The second is entities-large, and it labels the text that the first did not.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

import farfield as ff
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.features.tokenisers.prose import whole_words
from farfield.models.base import Model
from farfield.models.encoder.summed import summed
from farfield.tasks.entities import for_pretrained

from .examples import MOST_SENTENCES

# Which documents of each file. The press releases are many and much alike.
PARTS = {
    "first": {"wikinews": np.s_[:], "redocred": np.s_[:], "congress-press": np.s_[::18]},
    "second": {"wikitext2-test": np.s_[:], "congress-press": np.s_[1::3]},
}
# Of these, every stretch of a document is used. Of the others, only the first is.
IN_FULL = ("wikitext2-test",)
CLASSIFIERS_SHARE = 0.7


@dataclass(frozen=True)
class Teacher(Model):
    """A CRF over BIOES tags summed with a classifier over BIO tags, whose MISC counts as O."""

    crf: Model
    classifier: Model

    threaded = True

    @property
    def tags(self) -> TagSet:
        return self.crf.tags

    def lattice(self, batch: Batch) -> ff.Lattice:
        found = self.classifier.lattice(batch)
        logs = dict(zip(found.labels, found.scores.T, strict=True))
        logs["O"] = np.logaddexp.reduce([logs[tag] for tag in ("O", "B-MISC", "I-MISC")])
        columns = [logs[tag.replace("S-", "B-").replace("E-", "I-")] for tag in self.tags.names]
        return summed(self.crf.lattice(batch), np.transpose(columns), CLASSIFIERS_SHARE)


def first_teacher(crf: ff.Tagger, classifier: Model) -> ff.Tagger:
    return replace(crf, model=Teacher(crf.model, classifier), constraints=for_pretrained())


def documents(corpora: Path, part: str) -> Iterator[ff.Document]:
    for name, chosen in PARTS[part].items():
        with (corpora / f"data/entities/open-text/{name}.jsonl").open(encoding="utf-8") as lines:
            for record in map(json.loads, list(lines)[chosen]):
                tokens = whole_words(record["text"])
                cuts = [*tokens.offsets[:-1:MOST_SENTENCES], len(tokens)]
                for first, end in pairwise(cuts if name in IN_FULL else cuts[:2]):
                    text = record["text"][tokens.starts[first] : tokens.ends[end - 1]]
                    yield ff.Document(text, id=record["id"], meta={"corpus": name})


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("output", type=Path)
    parser.add_argument("--crf", default="entities")
    given = parser.parse_args()
    if given.part == "first":
        teacher = first_teacher(ff.load(given.crf), ff.load("hf:dslim/bert-base-NER").model)
    else:
        teacher = ff.load("entities-large")
    ff.write(teacher.tag_many(documents(given.corpora, given.part)), given.output)


if __name__ == "__main__":
    main()
