"""The table of the fields in which each word is usual."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from records import read_lexicon, read_records

from farfield.tasks.references.tokens import reference_pieces
from farfield.tasks.references.word_table import FIELDS, WordTable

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
_CONTAINERS = {"article-journal": "journal", "paper-conference": "meeting", "chapter": "title"}
# Rarer words are left out, so that training meets unknown words as a stranger's list does.
_LEAST_COUNT = 2
# Each field has every word this often in a million, whatever was counted.
_FLOOR = 0.5


def _values(corpora: Path) -> Iterator[tuple[str, str]]:
    for pattern, field in _LEXICONS.items():
        for entry in read_lexicon(corpora, pattern):
            yield from ((field, value) for value in entry)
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


def word_table(corpora: Path) -> WordTable:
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
