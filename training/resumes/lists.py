"""Make the résumé task's word lists: python training/resumes/lists.py FOLDER

Each word gets a letter for each list that it is in. Only common words are listed, so that the
invented résumés, which draw on the whole of each source, have unlisted ones as real résumés do.
This made the .txt.gz files in src/farfield/tasks/resume, which models read and must not change.
"""

import gzip
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import gazetteers
from languages import LANGUAGES

from farfield.features.tokenisers import pieces
from farfield.tasks.resume.phrases import LONGEST


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", text.lower())


def word_lists() -> dict[str, set[str]]:
    titles = [_words(title) for code in LANGUAGES for title in set(gazetteers.titles(code))]
    firms = {name for code in LANGUAGES for name in gazetteers.companies(code)}
    in_titles = Counter(word for title in titles for word in title)
    in_firms = Counter(word for name in firms for word in _words(name))
    heads = Counter(
        words[-1 if code in ("en", "de") else 0]
        for code in LANGUAGES
        for words in map(_words, set(gazetteers.titles(code)))
        for _ in range(1 if code == "en" else 2)
        if words
    )
    cities = [
        (_words(name), size) for found in gazetteers.cities().values() for name, size in found
    ]
    common = {w.lower() for code in LANGUAGES for w in gazetteers.mimesis(code, "text", "words")}
    towns = [(words[-1], size) for words, size in cities if words and words[-1] not in common]
    countries = (_words(name) for code in LANGUAGES for name in gazetteers.countries(code))
    return {
        "r": {w for w, n in heads.items() if n >= 4 and 2 * n > in_titles[w] and in_firms[w] < 3},
        "t": {w for w, n in in_titles.items() if n >= 6 and n > 10 * in_firms[w]},
        "o": {w for w, n in in_firms.items() if n >= 3 and 10 * n >= in_titles[w]},
        "C": {word for word, size in towns if size >= 250_000},
        "c": {word for word, size in towns if 50_000 <= size < 250_000},
        "n": {words[0] for words in countries if len(words) == 1},
        "g": {name.lower() for name in gazetteers.names("first")[::2] if name.isalpha()},
        "w": {word for word in common if word.isalpha()},
    }


def phrases(names: Iterable[str], least: int) -> set[str]:
    cut = (pieces(name).words(name) for name in map(str.lower, names))
    return {" ".join(words) for words in cut if least <= len(words) <= LONGEST}


def write(name: str, lines: Iterable[str]) -> None:
    data = "".join(f"{line}\n" for line in sorted(lines)).encode()
    Path(sys.argv[1], f"{name}-1.txt.gz").write_bytes(gzip.compress(data, mtime=0))


if __name__ == "__main__":
    letters = defaultdict(str)
    for letter, words in word_lists().items():
        for word in words:
            letters[word] += letter
    write("words", (f"{word} {own}" for word, own in letters.items()))
    write("cities", phrases((x for own in gazetteers.cities().values() for x, _ in own), 1))
    write("titles", phrases((x for code in LANGUAGES for x in gazetteers.titles(code)), 2))
