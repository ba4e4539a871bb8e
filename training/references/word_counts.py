"""The model's lexicons: the fields in which each word is usual, and the names that are listed."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from shelves import STOCK, acronyms, japanese_words, read_lexicon, read_records

import farfield as ff
from farfield.core.batch import batch_of
from farfield.features.lexicons import Lexicon
from farfield.tasks.references.phrases import LISTS, Phrases, keys_between
from farfield.tasks.references.tokens import reference_pieces
from farfield.tasks.references.word_table import FIELDS, NAME, WordTable

_LEXICONS = {
    "given-names": "given",
    "family-names": "family",
    "journals-*": "journal",
    "newspapers": "journal",
    "conferences": "meeting",
    "publishers-books": "publisher",
    "cities": "place",
    "organisations": "organisation",
    "universities": "organisation",
}
_JAPANESE = {"family-names": "family", "given-names": "given", "organisations": "organisation"}
_LISTED = {
    "journals-*": "journal",
    "conferences": "meeting",
    "publishers-books": "publisher",
    "organisations": "organisation",
    "universities": "organisation",
    "cities": "place",
    "newspapers": "newspaper",
}
# The words of a longer name tell what it is.
_LONGEST_NAME = 4
_CONTAINERS = {"article-journal": "journal", "paper-conference": "meeting", "chapter": "title"}
# Rarer words are left out, so that training meets unknown words as a stranger's list does.
_LEAST_COUNT = 2
# Each field has every word this often in a million, whatever was counted.
_FLOOR = 0.5


def lexicons(corpora: Path) -> dict[str, Lexicon]:
    return {NAME: _word_table(corpora), "reference-phrases": _phrase_table(corpora)}


def _venues(corpora: Path) -> list[str]:
    papers = [record for record in read_records(corpora) if record["type"] == "paper-conference"]
    return [*acronyms(papers), *STOCK["en"]["venue"].split("|")]


def _values(corpora: Path) -> Iterator[tuple[str, str]]:
    for pattern, field in _LEXICONS.items():
        for entry in read_lexicon(corpora, pattern):
            yield from ((field, value) for value in entry)
    for name, words in japanese_words().items():
        yield from (
            (_JAPANESE.get(name, "title"), word) for word in words if "katakana" not in name
        )
    for acronym in _venues(corpora):
        yield from (("meeting", f"{acronym} {copy}") for copy in range(_LEAST_COUNT))
    for record in read_records(corpora):
        yield "title", record.get("title", "")
        yield _CONTAINERS.get(record["type"], "title"), record.get("container-title", "")
        issuer = "publisher" if record["type"] in ("book", "chapter") else "organisation"
        yield issuer, record.get("publisher", "")
        yield "place", record.get("publisher-place", "")
        for name in (*record.get("author", ()), *record.get("editor", ())):
            whole = name.get("literal", "")
            if len(whole) < 5 and whole > "\u3040":
                name = {"family": whole[: len(whole) // 2], "given": whole[len(whole) // 2 :]}
            # A person counts once, however many papers they wrote.
            yield "family", f"{name.get('family', '')} {len(name.get('given', ''))}"
            yield "given", f"{name.get('given', '')} {len(name.get('family', ''))}"


def _word_table(corpora: Path) -> WordTable:
    values: dict[str, dict[str, None]] = {field: {} for field in FIELDS}
    for field, value in _values(corpora):
        values[field][value] = None
    counts = []
    for field in FIELDS:
        text = "\n".join(values[field])
        tokens = reference_pieces(text)
        words = map(text.__getitem__, map(slice, tokens.starts.tolist(), tokens.ends.tolist()))
        counts.append(Counter(w.lower() for w in words if w.isalpha() and (w[1:] or w > "\u3040")))
    words = sorted(w for w, n in sum(counts, Counter()).items() if n >= _LEAST_COUNT)
    table = np.array([[count[word] for count in counts] for word in words])
    logs = np.log(table / (table.sum(axis=0) + 1e5) * 1e6 + _FLOOR)
    costs = np.rint(2 * (logs.max(axis=1, keepdims=True) - logs))
    return WordTable("\n".join(words), costs.clip(0, 14).astype(np.uint8))


def _phrase_table(corpora: Path) -> Phrases:
    names = [("meeting", name) for name in _venues(corpora)]
    for pattern, own in _LISTED.items():
        names += [(own, name) for entry in read_lexicon(corpora, pattern) for name in entry]
    for own in ("journal", "publisher", "place", "newspaper"):
        patterns = (name for words in STOCK.values() for name in words.get(own, "").split("|"))
        names += [(own, name) for name in patterns if "{" not in name]
    short = [(own, name) for own, name in names if 0 < len(name.split()) <= _LONGEST_NAME]
    batch = batch_of([ff.Document("\n".join(name for _, name in short))], reference_pieces)
    keys, places = np.unique(keys_between(batch, batch.offsets), return_inverse=True)
    lists = np.zeros(len(keys), np.uint8)
    np.bitwise_or.at(lists, places, np.array([1 << LISTS.index(own) for own, _ in short], np.uint8))
    return Phrases(keys, lists)
