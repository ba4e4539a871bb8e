"""Kluegl et al.'s STACKED+DESCRIPTIVE over a CRF like theirs, and where its gain comes and goes.

python benchmarks/mined_rules.py CORPORA [CORPUS...]

Each corpus of lists is tested in five folds of whole lists.
"""

import logging
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import score, table

import farfield as ff
from farfield.core.batch import Batch, batch_of
from farfield.core.lattice import best_path, part, tags_of
from farfield.features.templates import window
from farfield.features.tokenisers import line_pieces
from farfield.models.chain import Options
from farfield.models.stacked.mining import Mined, Miner
from farfield.models.stacked.second_crf import fit_second_crf
from farfield.models.stacked.transition_crf import fit_transition_crf
from farfield.training.fitting import train_tagger
from farfield.training.gold import gold_spans
from farfield.training.held_out import HeldOut
from farfield.training.recipe import TrainingJob

# Words, shapes, affixes and position, on plain labels without B and I.
RECIPE = ff.Recipe(
    "references",
    "line-pieces@1",
    (
        *("bias@1", "word@1", "shape@1", "length@1", "prefix3@1", "suffix3@1", "in-sequence@1"),
        *window("lower@1", range(-2, 3)),
        *window("brief@1", range(-1, 2)),
    ),
    scheme="io",
    options=Options(c2=0.1, max_iterations=60, tolerance=1e-3),
    folds=3,
)
FOUR = ("author", "title", "date", "pages")
DESCRIPTIVE = ff.Stacking("descriptive", labels=FOUR)
OTHERS = {
    "from an under-trained model's errors": replace(DESCRIPTIVE, errors="under-trained"),
    "MORE": ff.Stacking("more", labels=(*FOUR, "booktitle", "journal", "volume")),
    "the style stage": ff.Stacking("style"),
}
# For true rules, each tenth of a list's references gets those mined from the other nine tenths.
PARTS = 10


def true_rules(miner: Miner, batch: Batch, lattice: ff.Lattice, gold: np.ndarray) -> list[Mined]:
    tags, rules = tags_of(lattice), []
    tenth = np.repeat(np.arange(len(batch.offsets) - 1) % PARTS, np.diff(batch.offsets))
    for number in range(PARTS):
        # One tag throughout shows no transition.
        for rule in miner.mine(batch, tags, np.where(tenth == number, gold[0], gold)):
            own = rule.tokens[tenth[rule.tokens] == number]
            # The counts are scaled so that the rule keeps its F1.
            scale = len(own) / max(len(rule.tokens) - len(own), 1)
            hits, examples = rule.hits * scale, rule.examples * scale
            rules.append(replace(rule, tokens=own, hits=hits, examples=examples))
    return rules


def transitions(labels: np.ndarray, batch: Batch) -> set[tuple[int, int, int]]:
    """(token, its label, the next one) wherever one of the miner's labels follows another."""
    found = (labels[:-1] != labels[1:]) & (labels[:-1] >= 0) & (labels[1:] >= 0)
    found[batch.offsets[1:-1] - 1] = False
    return {(t, labels[t], labels[t + 1]) for t in found.nonzero()[0].tolist()}


def tagged(batch: Batch, lattice: ff.Lattice) -> Iterator[ff.Document]:
    tags = tags_of(lattice)
    firsts, ends, label_ids = tags.spans(best_path(lattice), batch.offsets)
    spans = batch.spans(firsts, ends, [tags.labels[n] for n in label_ids])
    cuts = firsts.searchsorted(batch.bounds)
    for number, document in enumerate(batch.documents):
        yield replace(document, spans=spans[cuts[number] : cuts[number + 1]])


def one_fold(
    train: Sequence[ff.Document], batch: Batch, counts: Counter[str]
) -> Iterator[tuple[str, ff.Lattice]]:
    kept: list[HeldOut] = []
    model = train_tagger(replace(RECIPE, stacking=kept.append), train, TrainingJob()).model
    [held_out], lattice = kept, model.lattice(batch)
    gold, path = gold_spans(batch).path(model.tags, len(batch)), best_path(lattice)
    stage = DESCRIPTIVE(held_out)
    miner, rules = stage.miner, list(stage.miner.mine(batch, model.tags, path))
    yield "CRF", lattice
    idle = replace(stage, weights=0 * stage.weights)
    yield "CRF, each token's likeliest label", idle.rescore(batch, lattice, [])
    yield "**DESCRIPTIVE**", stage.rescore(batch, lattice, rules)

    second = fit_second_crf(held_out.data, model, held_out.lattice, miner)
    yield "rules on single tags, all weights fitted anew", second.refine(batch, lattice)
    for name, stacking in OTHERS.items():
        yield name, stacking(held_out).refine(batch, lattice)

    own = held_out.batch, held_out.lattice, held_out.gold
    mined = list(miner.mine(own[0], model.tags, best_path(own[1])))
    for lists in 2, 5, 10:
        end = own[0].bounds[lists]
        few = batch_of(train[:lists], line_pieces), part(own[1], 0, end), own[2][:end]
        fitted = fit_transition_crf(*few, miner, [r for r in mined if r.tokens[0] < end])
        yield f"weights fitted on {lists} lists", fitted.rescore(batch, lattice, rules)
    truth = true_rules(miner, batch, lattice, gold)
    ceiling = fit_transition_crf(*own, miner, true_rules(miner, *own))
    yield "rules from the other references' true labels", ceiling.rescore(batch, lattice, truth)

    labels = miner.label_of_tags(model.tags)
    real, predicted = transitions(labels[gold], batch), transitions(labels[path], batch)
    fired = {(t, r.before, r.after) for r in rules for t in r.tokens.tolist()}
    truly = {(t, r.before, r.after) for r in truth for t in r.tokens.tolist()}
    for name, found in {"the CRF": predicted, "mined rules": fired, "true rules": truly}.items():
        counts[name, "found"] += len(found)
        counts[name, "right"] += len(found & real)
        counts[name, "of the missed"] += len(found & real - predicted)
    words = np.array([word.isalnum() for word in batch.vocabulary])[batch.types]
    wrong = words & (gold != path) & (model.tags.label_ids[gold] >= 0)
    counts.update(real=len(real), missed=len(real - predicted), wrong=int(wrong.sum()))
    counts["among"] += int((wrong & (labels[gold] >= 0) & (labels[path] >= 0)).sum())


def main(corpora: Path, name: str) -> None:
    lists = list(ff.read(corpora / f"data/references/{name}/{name}.jsonl"))
    folds = [document.meta.get("fold", n % 5) for n, document in enumerate(lists)]
    gold, found, counts = [], defaultdict(list), Counter()
    for fold in range(5):
        train = [d for d, own in zip(lists, folds, strict=True) if own != fold]
        test = [d for d, own in zip(lists, folds, strict=True) if own == fold]
        gold, batch = gold + test, batch_of(test, line_pieces)
        for title, lattice in one_fold(train, batch, counts):
            found[title] += tagged(batch, lattice)
    figures = {title: score("references", gold, run) for title, run in found.items()}
    base = figures["CRF"]["f1"]
    table(
        [name, "Token F1", "Fewer errors", "Field F1"],
        (
            [title, each["f1"], f"{(each['f1'] - base) / (100 - base):.1%}", each["field_f1"]]
            for title, each in figures.items()
        ),
    )
    rows = [
        [
            by,
            100 * counts[by, "right"] / counts[by, "found"],
            100 * counts[by, "right"] / counts["real"],
            100 * counts[by, "of the missed"] / counts["missed"],
        ]
        for by in ("the CRF", "mined rules", "true rules")
    ]
    table(["Transitions found by", "Precision", "Recall", "Recall of the CRF's misses"], rows)
    among = counts["among"] / counts["wrong"]
    print(f"\nOf the CRF's wrong words, {among:.0%} confuse two labels that have rules.")


if __name__ == "__main__":
    logging.getLogger("farfield").setLevel(logging.ERROR)
    for corpus in sys.argv[2:] or ("ruta", "grobid"):
        main(Path(sys.argv[1]), corpus)
