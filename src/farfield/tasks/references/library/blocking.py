"""Which pairs of citations are worth comparing.

Citations that share a key make a block. In a block they stand in the order of their titles, and
each is paired with the next few, so the pairs grow linearly however common a name or a title is.
"""

from collections.abc import Sequence
from itertools import chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from farfield.tasks.references.library.marks import IDENTIFIERS
from farfield.tasks.references.library.profiles import Profile

Indices = NDArray[np.int64]

# Each is paired with the fewest neighbours in a large library, and with more in a small one.
_FEWEST_NEIGHBOURS, _MOST_NEIGHBOURS, _PAIRS_A_KEY = 4, 20, 100_000
# A pair is dropped unseen if it falls short of both: the likeness of its titles, and the share of
# the shorter text's words that the other has.
_LIKE_TITLES, _SHARED_WORDS = 0.7, 0.55
# So is a pair of other authors and another year, unless its titles are this alike. Such works
# share a phrase of their titles, and each has more of them the larger the library is.
_SAME_TITLES = 0.9
_SIGNATURE_BITS, _PAIRS_AT_ONCE, _TEXTS_AT_ONCE = 256, 200_000, 2000
# So many keys only suggest a pair. One of the others is enough to have it compared.
_KEYS, _SURE_KEYS = 9, (*IDENTIFIERS, "URL")


def _keys(profile: Profile) -> list[int]:
    """Return the hash of each key, or 0 if it lacks that. The last ones are its identifiers.

    A slip or a parser's error spoils some of these, and seldom all.
    """
    title, surname = profile.title.replace(" ", ""), profile.families.partition(" ")[0]
    # Long words from the start of the text, whatever fields they were put in.
    longest = sorted(sorted(profile.text.split(" ", 16)[:16]), key=len, reverse=True)
    keys = (
        (title[:16],),
        (title[-16:],),
        (surname, profile.year),
        (surname, profile.title[:3]),
        (profile.volume, profile.first_page),
        (profile.year, profile.first_page, surname[:2]),
        (profile.text[:40].replace(" ", "")[:14],),
        (tuple(sorted(longest[:2])),),
        (tuple(sorted(longest[1:3])),),
    )
    marks = dict(profile.marks)
    sure = [hash(marks[kind]) if kind in marks else 0 for kind in _SURE_KEYS]
    return [hash(key) if all(key) else 0 for key in keys] + sure


def candidates(profiles: Sequence[Profile]) -> tuple[Indices, Indices]:
    """Return the pairs (first, second), with first < second, of profiles in the order of titles."""
    titles = np.array([profile.title for profile in profiles], dtype=object)
    titled, signatures = titles != "", _signatures([profile.text for profile in profiles])
    sizes = np.bitwise_count(signatures).sum(axis=1)
    names = _signatures([profile.families for profile in profiles], shortest=1)
    years = np.array([profile.year for profile in profiles], np.int64)
    is_full = titled & (years > 0) & np.array([profile.by_people for profile in profiles], bool)

    def alike(pairs: Indices) -> Indices:
        first, second = np.divmod(pairs, len(profiles))
        shared = np.bitwise_count(signatures[first] & signatures[second]).sum(axis=1)
        likeness = cpdist(titles[first], titles[second], scorer=Indel.normalized_similarity)
        by_words = shared > _SHARED_WORDS * np.minimum(sizes[first], sizes[second])
        by_titles = titled[first] & (likeness >= _LIKE_TITLES)
        strangers = is_full[first] & is_full[second] & (years[first] != years[second])
        strangers &= (likeness < _SAME_TITLES) & ~(names[first] & names[second]).any(axis=1)
        return np.asarray(pairs[(by_words | by_titles) & ~strangers])

    found = np.zeros(0, np.int64)
    keys = np.fromiter(map(_keys, profiles), (np.int64, _KEYS + len(_SURE_KEYS)), len(profiles))
    for number, hashes in enumerate(keys.T):
        pairs = _neighbours(hashes.copy())
        if number < _KEYS and len(pairs):
            pieces = np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1)
            pairs = np.concatenate([alike(piece) for piece in pieces])
        # np.union1d hashes, which takes fifty times as long for millions of pairs.
        found = np.sort(np.concatenate([found, pairs]))
        found = found[np.diff(found, prepend=-1) > 0]
    return np.divmod(found, max(len(profiles), 1))


def _neighbours(keys: Indices) -> Indices:
    """Return first * count + second for the near pairs in each block. 0 is in no block."""
    members = np.flatnonzero(keys)
    members = members[np.argsort(keys[members], kind="stable")]
    pairs = []
    window = min(max(_PAIRS_A_KEY // (len(keys) + 1), _FEWEST_NEIGHBOURS), _MOST_NEIGHBOURS)
    for step in range(1, window + 1):
        first, second = members[:-step], members[step:]
        pairs.append((first * len(keys) + second)[keys[first] == keys[second]])
    return np.concatenate(pairs)


def _signatures(all_texts: Sequence[str], shortest: int = 3) -> NDArray[np.uint64]:
    """Return a row of bits for each text, with one set for each of its numbers and longer words."""
    rows = []
    for start in range(0, len(all_texts), _TEXTS_AT_ONCE):
        texts = [text.encode().split() for text in all_texts[start : start + _TEXTS_AT_ONCE]]
        words = list(chain.from_iterable(texts))
        owners = np.repeat(np.arange(len(texts)), list(map(len, texts)))
        telling = (np.array(list(map(len, words))) >= shortest) | np.array(
            list(map(bytes.isdigit, words)), bool
        )
        columns = np.array(list(map(crc32, words)), np.int64) % _SIGNATURE_BITS
        bits = np.zeros((len(texts), _SIGNATURE_BITS), bool)
        bits[owners[telling], columns[telling]] = True
        rows.append(np.packbits(bits, axis=1).view(np.uint64))
    return np.concatenate(rows) if rows else np.zeros((0, _SIGNATURE_BITS // 64), np.uint64)
