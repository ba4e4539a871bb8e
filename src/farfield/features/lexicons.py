"""Word lists that travel inside the model: word classes and gazetteers."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from farfield.core.batch import Batch
from farfield.core.registry import TextFunction, component
from farfield.errors import FarfieldError
from farfield.features.tables import word_table
from farfield.features.views import BatchView, Column, spread
from farfield.features.views import Lexicon as Lexicon

Entries = Mapping[str, str | Sequence[str]] | Iterable[str]


@component("word-classes@1")
@dataclass(frozen=True, eq=False)
class WordClasses(Lexicon):
    """A class for each word. An unlisted word is marked and takes its longest listed prefix's."""

    classes: Mapping[str, str]

    def __call__(self, word: str) -> str | None:
        if word in self.classes:
            return self.classes[word]
        if word.isupper():
            word = word.title()
        if found := self.classes.get(word) or self.classes.get(word.lower()):
            return found
        for end in range(min(len(word) - 1, 16), 0, -1):
            if word[:end] in self.classes:
                return "~" + self.classes[word[:end]]
        return None

    def word_views(self, name: str) -> dict[str, TextFunction]:
        return {name: self}


@component("gazetteer@1")
@dataclass(frozen=True, eq=False)
class Gazetteer(Lexicon):
    """Phrases, matched over whole tokens without regard to case or spacing; the longest wins."""

    phrases: tuple[str, ...]

    @cached_property
    def _keys(self) -> list[str]:
        composed = (unicodedata.normalize("NFC", phrase) for phrase in self.phrases)
        return [*sorted({"".join(phrase.casefold().split()) for phrase in composed}), "\U0010ffff"]

    def _next_key(self, text: str) -> str:
        return self._keys[bisect_left(self._keys, text, hi=len(self._keys) - 1)]

    def column(self, batch: Batch) -> Column:
        words = ["".join(word.casefold().split()) for word in batch.vocabulary]
        opens = np.array([self._next_key(word).startswith(word) for word in words], np.bool_)
        types, limits = batch.types.tolist(), spread(batch.offsets[1:], batch.offsets)
        codes = np.zeros(len(batch), np.int32)
        for first in opens[batch.types].nonzero()[0].tolist():
            if codes[first]:
                continue
            text, last = "", -1
            for t in range(first, limits[first]):
                text += words[types[t]]
                key = self._next_key(text)
                if not key.startswith(text):
                    break
                if key == text:
                    last = t
            if last >= 0:
                codes[first:last], codes[last] = 2, 3
                codes[first] = 4 if first == last else 1
        return Column(codes, [None, "first", "inner", "last", "only"])

    def batch_views(self, name: str) -> dict[str, BatchView]:
        return {name: self.column}


def lexicon(name: str, entries: Entries) -> Lexicon:
    """Word classes from a mapping to one class or to several, or a gazetteer from phrases."""
    if isinstance(entries, Mapping):
        if entries and all(isinstance(value, list | tuple) for value in entries.values()):
            return word_table(name, {str(word): value for word, value in entries.items()})
        return WordClasses({str(word): str(value) for word, value in entries.items()})
    if isinstance(entries, str) or not isinstance(entries, Iterable):
        raise FarfieldError(
            f"the lexicon {name!r} must be a list of phrases or a dict from words to classes."
        )
    return Gazetteer(tuple(map(str, entries)))
