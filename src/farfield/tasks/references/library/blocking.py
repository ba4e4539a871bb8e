"""Which pairs of citations are worth comparing.

Citations that share a key make a block. In a block they stand in the order of their titles, and
each is paired with the next few, so the pairs grow linearly however common a name or a title is.
"""

from collections.abc import Callable, Sequence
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


def _both(*parts: object) -> tuple[object, ...] | None:
    return parts if all(parts) else None


def _surname(profile: Profile) -> str:
    return profile.families.partition(" ")[0]


def _letters(text: str) -> str:
    return text.replace(" ", "")


def _longest_words(profile: Profile, skip: int) -> tuple[str, ...]:
    """Return two long words from the start of the text, whatever fields they were put in."""
    longest = sorted(sorted(profile.text.split(" ", 16)[:16]), key=len, reverse=True)
    return tuple(sorted(longest[skip : skip + 2]))


def _mark(kind: str) -> Callable[[Profile], object]:
    return lambda profile: dict(profile.marks).get(kind)


# A slip or a parser's error spoils some of these, and seldom all.
_KEYS: tuple[Callable[[Profile], object], ...] = (
    lambda profile: _letters(profile.title)[:16],
    lambda profile: _letters(profile.title)[-16:],
    lambda profile: _both(_surname(profile), profile.year),
    lambda profile: _both(_surname(profile), profile.title[:3]),
    lambda profile: _both(profile.volume, profile.first_page),
    lambda profile: _both(profile.year, profile.first_page, _surname(profile)[:2]),
    lambda profile: _letters(profile.text[:40])[:14],
    lambda profile: _longest_words(profile, 0),
    lambda profile: _longest_words(profile, 1),
)
_SURE_KEYS = tuple(map(_mark, (*IDENTIFIERS, "URL")))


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
    for key in (*_KEYS, *_SURE_KEYS):
        pairs = _neighbours([hash(value) if (value := key(each)) else 0 for each in profiles])
        if key not in _SURE_KEYS and len(pairs):
            pieces = np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1)
            pairs = np.concatenate([alike(piece) for piece in pieces])
        found = np.union1d(found, pairs)
    return np.divmod(found, max(len(profiles), 1))


def _neighbours(hashes: list[int]) -> Indices:
    """Return first * count + second for the near pairs in each block. 0 is in no block."""
    keys = np.array(hashes, np.int64)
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
