"""Lists in styles that the model has not seen: python benchmarks/lists.py CORPORA [--held-out]

With --held-out, each family of the training file's formats is scored by a model of the others.
The invented lists need `pip install faker`.
"""

import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from common import table

import farfield as ff

FAMILIES = (("Android",), ("Hadoop",), ("HDFS",), ("Linux", "Mac", "OpenSSH"), ("Thunderbird",))
# Twice the right spans, and the spans given and found.
Counts = tuple[int, int]


def counts(gold: ff.Document, found: ff.Document, start: int = 0) -> Counts:
    right, own = ({s for s in each.spans if s.start >= start} for each in (gold, found))
    return 2 * len(right & own), len(right) + len(own)


def untouched(model: ff.Tagger, gold: ff.Document) -> Counts:
    return counts(gold, model.tag(gold.text))


def marked(model: ff.Tagger, gold: ff.Document) -> Counts:
    """All the fields of the first line are given, and the other lines are scored."""
    end = gold.text.index("\n")
    marks = [span for span in gold.spans if span.start < end]
    return counts(gold, ff.correct(model, gold.text, marks), end)


def mended(model: ff.Tagger, gold: ff.Document) -> Counts:
    """As on the page: the first line's wrong spans are deleted, and its missing ones marked."""
    end, shown = gold.text.index("\n"), model.tag(gold.text)
    wrong, missing = (
        [span for span in a.spans if span.start < end and span not in b.spans]
        for a, b in ((shown, gold), (gold, shown))
    )
    marks = [*(ff.Span(span.start, span.end, "O") for span in wrong), *missing]
    return counts(gold, ff.correct(model, shown, marks), end)


def f1(found: Sequence[Counts]) -> float:
    return 100 * sum(right for right, _ in found) / sum(total for _, total in found)


def logs(lists: Sequence[ff.Document], model_for: Callable[[ff.Document], ff.Tagger]) -> None:
    ways = {
        "untouched": [untouched(model_for(each), each) for each in lists],
        "the first line marked": [marked(model_for(each), each) for each in lists],
        "only its errors corrected": [mended(model_for(each), each) for each in lists],
        "marked, with no training file": [marked(ff.load("lists"), each) for each in lists],
    }
    rows = [(name, *(f1([x]) for x in found), f1(found)) for name, found in ways.items()]
    table(["Span F1", *(str(each.id) for each in lists), "All"], rows)


def invented_lists() -> None:
    sys.path.append(str(Path(__file__).parents[1] / "training/lists"))
    from styles import DOMAINS, invented

    rows = []
    for domain in DOMAINS:
        model = ff.train([invented(domain, f"train {n}", 30) for n in range(8)], "lists")
        tested = [invented(domain, f"test {n}", 40) for n in range(40)]
        ways = (untouched, model), (marked, model), (marked, ff.load("lists"))
        rows.append((domain, *(f1([way(own, each) for each in tested]) for way, own in ways)))
    table(["Invented", "Untouched", "First line marked", "With no training file"], rows)


def speed(model: ff.Tagger, gold: ff.Document) -> None:
    marks, rows = [span for span in gold.spans if span.start < gold.text.index("\n")], []
    for copies in (1, 30, 300):
        text, seconds = gold.text * copies, []
        for corrections in ((), marks):
            start = time.process_time()
            ff.correct(model, ff.Document(text, tagged_by=("lists", ())), corrections)
            seconds.append(time.process_time() - start)
        rows.append((text.count("\n"), *seconds))
    table(["Lines", "CPU seconds, untouched", "After a mark"], rows)


def main(corpora: Path) -> None:
    train = list(ff.read(corpora / "data/lists/logs/train.jsonl"))
    if "--held-out" in sys.argv:
        models = {x: ff.train([d for d in train if d.id not in x], "lists") for x in FAMILIES}
        logs(train, lambda document: next(m for x, m in models.items() if document.id in x))
        return
    model = ff.train(train, "lists")
    logs(list(ff.read(corpora / "data/lists/logs/test.jsonl")), lambda _: model)
    speed(model, train[0])
    invented_lists()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
