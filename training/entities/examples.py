"""The documents that the bundled entity models learn from."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random

import farfield as ff
from farfield.features.tokenisers.prose import words_and_addresses

from .variants import Names, Sentence, headline, recased, swapped

# uner-pud is the test, and GUM's dev and test are for development.
LABELLED = (
    "wikigold/all.conll",
    "uner-ewt/dev.conll",
    "uner-ewt/test.conll",
    "gum-derived/train.conll",
)
LABELS = ("PER", "ORG", "LOC")
POST_LABELS = {"person": "PER", "location": "LOC", "corporation": "ORG", "group": "ORG"}
LOWER_SHARE, HEADLINE_SHARE = 0.3, 0.2
WORDLIKE_SHARE, OTHER_PEOPLE_SHARE, FORMAL_SHARE = 0.35, 0.4, 0.2
TRADES = ("", "", "Holdings", "Engineering", "Foods", "Media", "Capital", "Motors", "Systems")
LEGAL_FORMS = ("Ltd", "Limited", "Inc.", "plc", "LLC", "GmbH", "Corporation", "Group")
LISTINGS, SCORES = 150, 200
# A long article's later part repeats its names, and teaches little for its cost.
MOST_SENTENCES = 70


def sentences_of(document: ff.Document) -> list[Sentence]:
    """The teacher cuts words its own way, so each of our tokens takes its first letter's label."""
    tokens = document.tokens or words_and_addresses(document.text)
    words = [document.text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)]
    spans = {}
    for span in document.spans:
        first, end = tokens.starts.searchsorted((span.start, span.end)).tolist()
        if span.label in LABELS and first < end:
            spans[first] = end, span.label
    sentences = []
    for t, stop in pairwise(tokens.offsets.tolist()):
        sentences.append([])
        while t < stop:
            end, label = spans.get(t, (t + 1, None))
            sentences[-1].append((words[t : min(end, stop)], label))
            t = end
    return sentences


def document_of(sentences: list[Sentence]) -> ff.Document:
    words = [[word for run, _ in sentence for word in run] for sentence in sentences]
    tags = [
        [f"{'BI'[n > 0]}-{label}" if label else "O" for run, label in s for n in range(len(run))]
        for s in sentences
    ]
    return ff.Document.from_tokens(words, tags)


def posts(corpora: Path) -> Iterator[list[Sentence]]:
    """WNUT-17's training posts that name someone. The others' many capitals would drown them."""
    text = (corpora / "data/entities/wnut17/train.conll").read_text("utf-8")
    for block in re.split(r"\n\s*\n", text.strip()):
        words, tags = zip(*(row.split("\t") for row in block.strip("\n").split("\n")), strict=True)
        # Its products are often firms, as in "on Facebook", so those posts are left out.
        if {tag[2:] for tag in tags} - {""} <= POST_LABELS.keys() and set(tags) != {"O"}:
            tags = [tag[:2] + POST_LABELS.get(tag[2:], "") for tag in tags]
            yield sentences_of(ff.Document.from_tokens(words, tags))


def varied(
    document: list[Sentence], names: Names, random: Random, renamed: float
) -> list[Sentence]:
    if random.random() < renamed:
        document = names.renamed(document)
    elif random.random() < WORDLIKE_SHARE:
        document = names.with_wordlike_surnames(document)
    elif random.random() < OTHER_PEOPLE_SHARE:
        document = names.with_other_people(document)
    if random.random() < FORMAL_SHARE:
        document = [names.formal(sentence) for sentence in document]
    if random.random() < LOWER_SHARE:
        return [recased(sentence, str.lower) for sentence in document]
    return [
        headline(sentence, random)
        if len(sentence) < 22 and random.random() < (HEADLINE_SHARE if n else 0.5)
        else sentence
        for n, sentence in enumerate(document)
    ]


def with_towns_for_names(documents: Sequence[ff.Document]) -> Iterator[ff.Document]:
    """Copies in which people and firms that are named again are called after a place of the text.

    Only there must a full name overrule a sure local model, and real text has too few such cases.
    """
    random, whole = Random(0), [sentences_of(document) for document in documents]
    runs = [run for document in whole for sentence in document for run in sentence]
    places = {words[0] for words, label in runs if label == "LOC" and len(words) == 1}
    towns = sorted(filter(str.istitle, places))
    for document in whole:
        people = [words for s in document for words, label in s if label == "PER"]
        again = [x[-1] for x in people if len(x) > 1 and x[-1:] in people and x[-1].istitle()]
        if again:
            new = {surname: random.choice(towns) for surname in again}
            yield document_of(swapped(document, new, ["PER"]))
        firms = Counter(w[0] for s in document for w, k in s if k == "ORG" and len(w) == 1)
        if new := {x: random.choice(towns) for x in firms if firms[x] > 1 and x.istitle()}:
            copy = swapped(document, new, ["ORG"])
            for town in new.values():
                first = next(w for s in copy for w, k in s if (w[:1], k) == ([town], "ORG"))
                first += [*random.choice(TRADES).split(), random.choice(LEGAL_FORMS)]
            yield document_of(copy)


def open_text(corpora: Path, model_labelled: Path) -> list[list[Sentence]]:
    sources = [corpora / "data/entities/open" / name for name in LABELLED]
    return [sentences_of(document) for document in ff.read([*sources, model_labelled])]


def examples(corpora: Path, model_labelled: Path, renamed: float, firms: bool) -> list[ff.Document]:
    """`renamed` is the share of documents with invented names. `firms` adds their headlines."""
    random, whole = Random(0), open_text(corpora, model_labelled)
    names = Names(whole, corpora / "data/references/lexicons", random)
    documents = [sentences[:MOST_SENTENCES] for sentences in whole]
    documents += [names.listing() for _ in range(LISTINGS)]
    documents += [names.scores() for _ in range(SCORES)]
    documents = [varied(document, names, random, renamed) for document in documents]
    documents += posts(corpora)
    if firms:
        documents += [[line] for document in whole for line in names.firm_headlines(document)]
    return list(map(document_of, documents))
