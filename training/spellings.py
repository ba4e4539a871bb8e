"""Rebuild the words by which lines are dehyphenated: python training/spellings.py CORPORA

Of "online" and "on-line", only the commoner is listed. "self-" and "-based" are listed because they
have more partners with a hyphen than without.
"""

import gzip
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

BUNDLED = Path(__file__).parents[1] / "src/farfield/bundled/spellings.txt.gz"
LEAST_COUNT = 2
_WORD = re.compile(r"[a-zß-öø-ž]+(?:-[a-zß-öø-ž]+)*")


def texts(corpora: Path) -> Iterator[str]:
    for path in sorted(corpora.glob("data/references/records/*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            yield from (json.loads(line).get("title", "") for line in lines)
    with (corpora / "data/entities/open-text/congress-press.jsonl").open(encoding="utf-8") as lines:
        yield from (json.loads(line)["text"] for line in lines)


def spellings(corpora: Path) -> list[str]:
    counts: Counter[str] = Counter()
    for text in texts(corpora):
        for word in _WORD.findall(text.lower()):
            parts = word.split("-")
            counts.update([*parts, *map("-".join, pairwise(parts))])
    rarer = {
        word if counts[word] <= counts[closed] else closed
        for word in counts
        if (closed := word.replace("-", "")) != word
    }
    words = {word for word in counts.keys() - rarer if counts[word] >= LEAST_COUNT}
    hyphenated, closed = Counter[str](), Counter[str]()
    for word in counts:
        if "-" in word:
            hyphenated.update(_halves(*word.split("-")))
        for cut in range(3, len(word) - 2):
            if word[:cut] in words and word[cut:] in words:
                closed.update(_halves(word[:cut], word[cut:]))
    halves = {half for half, n in hyphenated.items() if n > max(closed[half], LEAST_COUNT)}
    return sorted(words | halves)


def _halves(head: str, tail: str) -> tuple[str, str]:
    return f"{head}-", f"-{tail}"


if __name__ == "__main__":
    BUNDLED.write_bytes(gzip.compress("\n".join(spellings(Path(sys.argv[1]))).encode(), mtime=0))
