"""The bundled models' classifier of surroundings, which tells a surname from its namesake.

The open text has too few names to show that a flight goes to a place and a letter to a person. So
a masked language model judges what would fit after the words before each kind of noun phrase, and
its scores are added to the weights that the names give.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from random import Random

import numpy as np
from sklearn.linear_model import Ridge

from farfield.constraints.agreement.surnames import Surnames, fit_surnames
from farfield.core.batch import batch_of
from farfield.core.labels import TagSet
from farfield.training.gold import gold_spans

from .examples import document_of
from .variants import Sentence

JUDGE = "distilbert/distilbert-base-uncased"
# A label's score is the log probability of a group of words in the gap, averaged over its groups.
FILLERS = {
    "LOC": [
        "london paris chicago boston germany france california texas india china moscow berlin"
        " rome spain japan canada toronto sydney manchester scotland europe italy mexico seattle"
        " vienna egypt florida dublin edinburgh philadelphia"
    ],
    "ORG": [
        "microsoft ibm google sony boeing intel toyota nokia siemens honda disney nasa yahoo"
        " samsung motorola nissan bbc cnn nike volkswagen"
    ],
    "PER": [
        "smith jones williams johnson brown miller davis taylor anderson thompson robinson clark"
        " harris moore evans murphy roberts walker kelly baker",
        "him her me",
    ],
}
STAND_INS = {"<PER>": "john", "<LOC>": "england", "<ORG>": "reuters", "0": "12"}
PREPOSITIONS = (
    *("to", "in", "from", "of", "at", "for", "with", "on", "by", "into", "near", "across"),
    *("through", "over", "around", "outside", "about", "against", "between", "under"),
    *("throughout", "toward", "towards", "within", "off"),
)
# A name could stand where one of these opens a noun phrase.
OPENERS = {"the", "a", "an", "his", "her", "their", "its", "our", "my", "your", "him", "them", "me"}
# The words that the judge reads before a gap, and the most gaps after one word or pair.
REACH, MOST_ALIKE = 3, 3
# These and the following were chosen on development sets. A word's mean score is drawn toward
# what its embedding predicts, as if by so many more gaps.
PENALTY, PSEUDO_COUNT = 1.0, 2.0
JUDGES_SHARE = 0.8
# Added in any surroundings: a firm is the likelier namesake.
BIAS = {"PER": 0.15, "ORG": 0.7, "LOC": 0.0}
# Added for a person at the start of a sentence. In "York has a cold" the words say little, but the
# subject is most often the one whom the text is about.
SUBJECT = 3.5
# A pair that the text lacks gets weights only if its first word is among the commonest.
COMMONEST = 5_000
# Weights that differ by less between the labels are left out: the judge's, and any.
LEAST_JUDGED, LEAST_WEIGHT = 1.5, 0.25
# The numbers of the classifier's windows: the word before, and the two words before.
WORD_WINDOW, PAIR_WINDOW = 0, 4


def surnames_from(sentences: list[Sentence], tags: TagSet) -> Surnames:
    batch = batch_of([document_of(list(map(shortened, sentences)))], None)
    fitted = fit_surnames(("PER",), batch, tags, gold_spans(batch).path(tags, len(batch)))
    weights = defaultdict(lambda: np.zeros(len(tags.labels)))
    weights.update(zip(fitted.surroundings, fitted.weights.copy(), strict=False))
    for surrounding, scores in judges_weights(sentences):
        if np.ptp(scores) >= LEAST_JUDGED:
            weights[surrounding] += JUDGES_SHARE * scores[[*map(list(FILLERS).index, tags.labels)]]
    weights[f"{WORD_WINDOW} |"][tags.labels.index("PER")] += SUBJECT
    kept = {x: own for x, own in weights.items() if np.ptp(own) >= LEAST_WEIGHT}
    last = fitted.weights[-1] + [BIAS[label] for label in tags.labels]
    table = np.vstack([*kept.values(), last]).astype(np.float16).astype(np.float32)
    return Surnames(fitted.shortened, tags.labels, tuple(kept), table)


def shortened(sentence: Sentence) -> Sentence:
    """The sentence with one word for each name, and a person's name for "him" and "me"."""
    named = [(run, "PER" if run in (["him"], ["me"]) else label) for run, label in sentence]
    return [(["Name"] if label else run, label) for run, label in named]


def judges_weights(sentences: list[Sentence]) -> Iterator[tuple[str, np.ndarray]]:
    """Weights for the word before a name and, if that is a preposition, for the two words."""
    befores = gaps(sentences)
    scores = judged(befores)
    scores -= scores.mean(axis=0)
    scores -= scores.mean(axis=1, keepdims=True)
    # By a preposition, or by None for other words, and then by the word before the preposition.
    seen = defaultdict(lambda: defaultdict(list))
    for before, own in zip(befores, scores, strict=True):
        first, last = ("|", *before)[-2:]
        preposition, word = (last, first) if last in PREPOSITIONS else (None, last)
        seen[preposition][word].append(own)
    vectors = embeddings()
    counts = Counter(run[0] for s in sentences for run, _ in s if run[0] in vectors)
    common = [word for word, _ in counts.most_common(COMMONEST)]
    for preposition, words in seen.items():
        usual, means = smoothed(words, vectors, common)
        if preposition:
            yield f"{WORD_WINDOW} {preposition}", usual
        for word, mean in means.items():
            if preposition:
                yield f"{PAIR_WINDOW} {word} {preposition}", mean - usual
            elif word not in PREPOSITIONS:
                yield f"{WORD_WINDOW} {word}", mean


def smoothed(
    seen: dict[str, list[np.ndarray]], vectors: dict[str, np.ndarray], others: list[str]
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The usual scores, and those of each seen or other word, with the help of similar words."""
    known = [word for word in seen if word in vectors]
    ridge = Ridge(PENALTY).fit(
        [vectors[x] for x in known],
        [np.mean(seen[x], axis=0) for x in known],
        np.sqrt([len(seen[x]) for x in known]),
    )
    words = [*known, *others]
    means = dict(zip(words, ridge.predict([vectors[x] for x in words]), strict=True))
    for word, own in seen.items():
        expected = means.get(word, ridge.intercept_)
        means[word] = (sum(own) + PSEUDO_COUNT * expected) / (len(own) + PSEUDO_COUNT)
    return ridge.intercept_, means


def embeddings() -> dict[str, np.ndarray]:
    """The judge's input embedding of each word that it knows whole, centred and of length 1."""
    from transformers import AutoModel, AutoTokenizer

    pieces = AutoTokenizer.from_pretrained(JUDGE).vocab
    rows = {word: row for word, row in pieces.items() if word.isalpha() and word.isascii()}
    table = AutoModel.from_pretrained(JUDGE).get_input_embeddings().weight.detach().numpy()
    vectors = table[list(rows.values())]
    vectors -= vectors.mean(axis=0)
    return dict(zip(rows, vectors / np.linalg.norm(vectors, axis=1, keepdims=True), strict=True))


def gaps(sentences: list[Sentence]) -> list[tuple[str, ...]]:
    """The words before a sample of the text's noun phrases."""
    alike = defaultdict(set)
    for sentence in sentences:
        words = [
            f"<{label}>" if label else "0" if run[0][0].isdigit() else run[0].lower()
            for run, label in sentence
        ]
        for at, word in enumerate(words[1:], 1):
            if (word in OPENERS or sentence[at][1]) and words[at - 1].isalpha():
                before = tuple(words[max(at - REACH, 0) : at])
                alike[before[-1 - (before[-1] in PREPOSITIONS) :]].add(before)
    random = Random(0)
    return [x for own in alike.values() for x in random.sample(sorted(own), len(own))[:MOST_ALIKE]]


def judged(befores: list[tuple[str, ...]]) -> np.ndarray:
    """The score (n, labels) of each label in each gap."""
    import torch
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    cut, model = AutoTokenizer.from_pretrained(JUDGE), AutoModelForMaskedLM.from_pretrained(JUDGE)
    texts = [" ".join([*(STAND_INS.get(x, x) for x in each), "[MASK] ."]) for each in befores]
    pieces, last = cut(texts).input_ids, model.vocab_projector
    groups = [[cut.convert_tokens_to_ids(x.split()) for x in own] for own in FILLERS.values()]
    scores = np.zeros((len(texts), len(FILLERS)))
    with torch.inference_mode():
        for rows in _batches([len(each) for each in pieces]):
            states = model.distilbert(torch.tensor([pieces[row] for row in rows]))[0][:, -3]
            states = model.vocab_layer_norm(model.activation(model.vocab_transform(states)))
            for label, own in enumerate(groups):
                logs = [(states @ last.weight[x].T + last.bias[x]).logsumexp(1) for x in own]
                scores[rows, label] = torch.stack(logs).mean(0).numpy()
    return scores


def _batches(lengths: list[int], most: int = 128) -> Iterator[list[int]]:
    """Rows of equal length, which need no padding."""
    for _, same in groupby(np.argsort(lengths).tolist(), lengths.__getitem__):
        rows = list(same)
        yield from (rows[at : at + most] for at in range(0, len(rows), most))
