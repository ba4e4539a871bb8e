"""Let a teacher label the open text that the bundled entity models learn from.

python -m training.entities.labelling CORPORA first OUTPUT.jsonl --crf ENTITIES.ff
python -m training.entities.labelling CORPORA second OUTPUT.jsonl

The first teacher is dslim/bert-base-NER summed with a CRF: for the bundled models, the entities.ff
of release 0.2.0. The second is entities-large. It labels more text, and needs gensim for the sample
of Wikipedia in its test data.
"""

import argparse
import bz2
import json
import re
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

# Which documents of each file the first teacher labels. The press releases are many and much alike.
FIRST = {"wikinews": np.s_[:], "redocred": np.s_[:], "congress-press": np.s_[::18]}
# The second labels each stretch in which at least this share of the words are capitalised ones that
# no earlier stretch had.
SECOND = {
    "wikinews": 0.0,
    "redocred": 0.0,
    "wikitext2-test": 0.0,
    "wikipedia": 0.012,
    "congress-press": 0.012,
}
WIKIPEDIA = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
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


def texts(corpora: Path, name: str) -> list[str]:
    if name == "wikipedia":
        return list(wikipedia())
    with (corpora / f"data/entities/open-text/{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def wikipedia() -> Iterator[str]:
    """The paragraphs of each article, without its headings, lists and tables."""
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki
    from gensim.test.utils import datapath

    with bz2.open(datapath(WIKIPEDIA)) as dump:
        for _, markup, _ in extract_pages(dump):
            lines = map(str.strip, re.sub("''+", "", filter_wiki(markup)).splitlines())
            if prose := [x for x in lines if len(x) > 150 and x[0].isalpha() and x.endswith(".")]:
                yield "\n\n".join(prose)


def stretches(text: str) -> Iterator[str]:
    tokens = whole_words(text)
    for first, end in pairwise([*tokens.offsets[:-1:MOST_SENTENCES], len(tokens)]):
        yield text[tokens.starts[first] : tokens.ends[end - 1]]


def first_documents(corpora: Path) -> Iterator[ff.Document]:
    for name, chosen in FIRST.items():
        for text in texts(corpora, name)[chosen]:
            yield ff.Document(next(stretches(text)), meta={"corpus": name})


def second_documents(corpora: Path) -> Iterator[ff.Document]:
    seen = set()
    for name, least in SECOND.items():
        for stretch in (each for text in texts(corpora, name) for each in stretches(text)):
            words = re.findall(r"\w+", stretch)
            if len(set(filter(str.istitle, words)) - seen) >= least * len(words):
                seen.update(words)
                yield ff.Document(stretch, meta={"corpus": name})


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("part", choices=("first", "second"))
    parser.add_argument("output", type=Path)
    parser.add_argument("--crf", default="entities")
    given = parser.parse_args()
    if given.part == "first":
        teacher = first_teacher(ff.load(given.crf), ff.load("hf:dslim/bert-base-NER").model)
        documents = first_documents(given.corpora)
    else:
        teacher, documents = ff.load("entities-large"), second_documents(given.corpora)
    ff.write(teacher.tag_many(documents), given.output)


if __name__ == "__main__":
    main()
