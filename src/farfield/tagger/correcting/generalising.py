"""What corrected tokens say about the other tokens of their document, as scores (T, K) to add.

Each function takes `anchored`, a lattice in which the corrections hold, and `places`, the first
and the end token of each correction, oldest first.
"""

from collections.abc import Sequence

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield.core.batch import Batch, batch_of
from farfield.core.document import Document, Tokens
from farfield.core.lattice import Lattice, best_path, tags_of
from farfield.features.encoder import fit_encoder
from farfield.models import chain
from farfield.models.chain import Options

Places = Sequence[tuple[int, int]]

_TEMPLATES = (
    "folded@1",
    "folded@1[-1]",
    "folded@1[1]",
    "shape@1",
    "suffix3@1",
    "folded@1[-2] & folded@1[-1]",
    "folded@1[1] & folded@1[2]",
    "folded@1[-1] & brief@1",
    "brief@1 & folded@1[1]",
    "brief@1[-1] & brief@1 & brief@1[1]",
    "brief@1[-2] & brief@1[-1] & brief@1",
    "brief@1 & brief@1[1] & brief@1[2]",
)
# These two were chosen on CoNLL-2003's testa and on reference lists; see benchmarks/reviewer.py.
_OPTIONS = Options(
    c2=0.3, max_iterations=12, all_pairs=True, fixed_transitions=True, ends=False, threads=1
)
_REPEAT_REWARD = 8.0
# Only so many tokens are learnt from, which bounds the wait after a correction.
_MOST_TOKENS = 1_000
_CONTEXT = 40


def resembling(batch: Batch, free: Lattice, anchored: Lattice, places: Places) -> Floats:
    """The scores of a small CRF that is fitted, on top of the model, to the corrections alone."""
    allowed = anchored.scores >= free.scores
    # Two corrections that meet inside a token may allow no path. The nearest one is then learnt.
    allowed[np.arange(len(batch)), best_path(anchored)] = True
    wrong = ~allowed[np.arange(len(batch)), best_path(free)]
    if not wrong.any():
        return np.zeros_like(free.scores)
    tokens, offsets = _surroundings(batch, places, wrong)
    stretches = Tokens(batch.starts[tokens], batch.ends[tokens], offsets)
    examples = batch_of([Document(batch.text, tokens=stretches)], None)
    encoder, tags = fit_encoder(examples, _TEMPLATES), tags_of(free)
    base = Lattice(free.scores[tokens], free.transitions, free.labels, offsets, well_formed=False)
    attributes = encoder.encode(examples)
    weights = chain.fit_chain(
        attributes, allowed[tokens], tags, _OPTIONS, base=base, well_formed=False
    )
    return weights.state_scores(encoder.encode(batch))


def _surroundings(batch: Batch, places: Places, wrong: Bools) -> tuple[Ints, Ints]:
    """The tokens around corrections, and their cuts into sequences. Mended errors come first."""
    taken = np.zeros(len(batch), np.bool_)
    newest_first = places[::-1]
    for first, end in sorted(newest_first, key=lambda place: not wrong[slice(*place)].any()):
        low = batch.offsets[batch.offsets.searchsorted(first, "right") - 1]
        high = batch.offsets[batch.offsets.searchsorted(end)]
        taken[max(low, first - _CONTEXT) : min(high, end + _CONTEXT, first + _MOST_TOKENS)] = True
        if np.count_nonzero(taken) >= _MOST_TOKENS:
            break
    tokens = taken.nonzero()[0].astype(np.int32)
    cuts = (np.diff(tokens, prepend=-2) > 1) | np.isin(tokens, batch.offsets)
    return tokens, np.append(cuts.nonzero()[0], len(tokens)).astype(np.int32)


def repeated(batch: Batch, anchored: Lattice, places: Places) -> Floats:
    """A reward for tagging corrected words alike wherever they recur, but not in a longer span."""
    path, tags = best_path(anchored), tags_of(anchored)
    joined = np.zeros(len(batch) + 1, np.bool_)
    joined[1:-1] = tags.continues[path[:-1], path[1:]]
    joined[batch.offsets] = False
    numbers: dict[str, int] = {}
    words = np.array([numbers.setdefault(w.casefold(), len(numbers)) for w in batch.vocabulary])
    words = words[batch.types]
    small = np.array([word.islower() for word in batch.vocabulary])[batch.types]
    rewards = np.zeros_like(anchored.scores)
    latest = {words[first:end].tobytes(): (first, end) for first, end in places}
    for first, end in sorted(latest.values(), key=lambda place: place[1] - place[0]):
        # A number or an initial means something else each time.
        if sum(map(str.isalpha, batch.text[batch.starts[first] : batch.ends[end - 1]])) < 2:
            continue
        length = end - first
        found = (words[: len(words) - length + 1] == words[first]).nonzero()[0]
        for at in found[small[found] == small[first]].tolist():
            own = slice(at, at + length)
            longer = (joined[at] or joined[at + length]) and joined[at + 1 : at + length].all()
            if not longer and (words[own] == words[first:end]).all():
                rewards[own] = 0
                rewards[np.arange(at, at + length), path[first:end]] = _REPEAT_REWARD
    return rewards
