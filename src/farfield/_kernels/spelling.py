"""The built-in views of words, worked out on their code points with no string made of any.

A Spelling is (codes, bounds, lower, lower_bounds, characters). Word n is
codes[bounds[n]:bounds[n + 1]], and likewise in lower case. characters[code] has the code point of
that character's shape in its low bits, and the flags below.

A string is known by a hash of 64 bits. Among a million strings, the chance that a new one is taken
for any of them is below 1e-12.
"""

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Ints, Longs, long
from farfield._kernels.jit import kernel, step
from farfield._kernels.vectors import pointer, prefetch
from farfield._kernels.words import Codes

Spelling = tuple[Codes, Ints, Codes, Ints, Ints]

SHAPE_BITS = (1 << 21) - 1
IS_LETTER, IS_UPPER, IS_LOWER, IS_TITLE, IS_DIGIT, IS_DECIMAL, HAS_UPPER = (
    1 << bit for bit in range(21, 28)
)

# What is hashed of a word. The first four take a length. The others read it in lower case.
PREFIX, SUFFIX, SHAPE, WHOLE, LOWER, FOLDED, LAST_PART = range(7)
# The rows of a table of traits; see core/traits.py.
EXACT, CASELESS, UNDOTTED, STEM, ACRONYM, INITIAL, SORT, CASE, CHECKSUM, TRAITS = range(10)
# The sort of a word, by its first character. Any other character is its own code point.
CAPITAL, SMALL, DIGIT = -1, -2, -3
LONGEST_ACRONYM, LONGEST_PHRASE = 6, 6
PHRASE_MULTIPLIER, FILTER_BITS, BUCKET_BITS = 0x9E3779B1, 21, 15

_STEM_LENGTH = 4
# A large table is mostly not in the cache, so each slot is asked for this many words early.
_AHEAD = 16
_DOT, _HYPHEN, _HASH, _AT, _ZERO, _BREAK = map(ord, ".-#@0\n")


@step
def mixed(seed: int, value: int) -> int:
    """The hash of a sequence, from the hash of all but its last value."""
    return (seed ^ (seed >> 29) ^ value) * 0x2545F4914F6CDD1D + 1


@kernel
def hash_views(spelling: Spelling, plans: Longs, hashes: Longs) -> None:
    """Fill hashes (P, N). plans (P, 3 or more) begin: what to hash, its length, and a seed."""
    characters, count = pointer(spelling[4]), hashes.shape[1]
    for p in range(len(plans)):
        what, size, seed = plans[p, 0], plans[p, 1], mixed(plans[p, 2] + 1, long(0))
        codes = pointer(spelling[2] if what >= LOWER else spelling[0])
        bounds = pointer(spelling[3] if what >= LOWER else spelling[1])
        for n in range(count):
            start, end = long(bounds[n]), long(bounds[n + 1])
            if what == PREFIX:
                end = min(end, start + size)
            elif what == SUFFIX:
                start = max(start, end - size)
            elif what == LAST_PART:
                while start < end and long(codes[start]) in (_HASH, _AT, _DOT):
                    start += 1
                while start < end and long(codes[end - 1]) in (_HASH, _AT, _DOT):
                    end -= 1
            found, before, run = seed, -1, 0
            for i in range(start, end):
                code = long(codes[i])
                if what == SHAPE:
                    code = characters[code] & SHAPE_BITS
                    before, run = code, run + 1 if code == before and code != _BREAK else 1
                elif what == FOLDED and characters[code] & IS_DECIMAL:
                    code = _ZERO
                if what == LAST_PART and code == _HYPHEN:
                    found = seed
                elif run <= size:
                    found = mixed(found, code)
            pointer(hashes)[p * count + n] = found


@kernel
def look_up_hashes(hashes: Longs, plans: Longs, table: Longs, numbers: Ints, enter: bool) -> None:
    """Read from `table` the number of each hash (P, N) or, with `enter`, write it there.

    table (a power of two, 2) has hashes and their numbers, and 0 where it is empty. A plan's last
    column is its row of `numbers`, where only -1 is replaced: so plans can fall back on each other.
    """
    cells, mask, count = pointer(table), table.size - 2, hashes.shape[1]
    given, found = pointer(hashes), pointer(numbers)
    for p in range(len(plans)):
        row = plans[p, -1] * count
        for n in range(count):
            prefetch(cells, (given[p * count + min(n + _AHEAD, count - 1)] >> 32) & mask)
            if enter or found[row + n] < 0:
                wanted = given[p * count + n]
                slot = (wanted >> 32) & mask
                while cells[slot] != wanted and cells[slot] != 0:
                    slot = (slot + 2) & mask
                if enter:
                    cells[slot], cells[slot + 1] = wanted, found[row + n] + 1
                else:
                    found[row + n] = cells[slot + 1] - 1


@kernel
def describe_words(spelling: Spelling, crc_table: Longs, traits: Longs) -> int:
    """Fill traits (TRAITS, N). CHECKSUM is -1 for a word that is not ASCII: returns how many."""
    codes, bounds, lower, lower_bounds, characters = spelling
    rare = 0
    for n in range(traits.shape[1]):
        exact, flags, letters, packed, highest = 1, 0, 0, 0, 0
        for i in range(bounds[n], bounds[n + 1]):
            code = long(codes[i])
            exact, flags, highest = mixed(exact, code), flags | characters[code], highest | code
            if code != _DOT:
                packed |= (code & 1023) << 10 * (letters % LONGEST_ACRONYM)
                letters += 1
        caseless, undotted, stem, checksum = 1, 1, 1, 0xFFFFFFFF
        for i in range(lower_bounds[n], lower_bounds[n + 1]):
            code = long(lower[i])
            caseless = mixed(caseless, code)
            stem = caseless if i < lower_bounds[n] + _STEM_LENGTH else stem
            if code != _DOT:
                undotted = mixed(undotted, code)
            if code != _DOT or not letters:
                checksum = crc_table[(checksum ^ code) & 255] ^ (checksum >> 8)
        initial = long(codes[bounds[n]])
        own, sort = characters[initial], initial
        if own & (IS_LETTER | IS_DIGIT):
            sort = DIGIT if not own & IS_LETTER else CAPITAL if own & IS_UPPER else SMALL
        upper = flags & (IS_UPPER | IS_LOWER | IS_TITLE) == IS_UPPER
        found = (
            exact,
            caseless,
            undotted,
            stem,
            packed if upper and 2 <= letters <= LONGEST_ACRONYM else -1,
            initial & 1023,
            sort,
            2 if own & IS_LOWER else long(flags & HAS_UPPER > 0),
            checksum ^ 0xFFFFFFFF if highest < 128 else -1,
        )
        for row in range(TRAITS):
            traits[row, n] = found[row]
        rare += highest >= 128
    return rare


@kernel
def describe_sequences(traits: Longs, types: Ints, offsets: Ints, cases: Ints) -> None:
    """Fill cases (2, T) with the codes of the views `sequence-case@1` and `casing@1`."""
    for s in range(len(offsets) - 1):
        case = capitals = small = 0
        for t in range(offsets[s], offsets[s + 1]):
            case = max(case, traits[CASE, types[t]])
            capitals += traits[SORT, types[t]] == CAPITAL
            small += traits[SORT, types[t]] == SMALL
        casing = 0 if capitals == 0 else 1 if case == 0 else 2 if capitals >= 3 * small else 3
        for t in range(offsets[s], offsets[s + 1]):
            cases[0, t], cases[1, t] = case, casing


@kernel
def mark_phrases(
    checksums: NDArray[np.uint32],
    after: Ints,
    present: NDArray[np.uint8],
    buckets: Ints,
    hashes: NDArray[np.uint32],
    classes: NDArray[np.uint16],
    spare: NDArray[np.uint32],
    codes: Ints,
) -> None:
    """Set codes[t] to 1 + 4 * class + place, for the longest listed phrase that holds token t.

    The places are first, inner, last and only. Of two phrases of one length the later counts.
    checksums, after (T,): each token's, and how many tokens of its sequence follow it.
    `present` has a bit for each first FILTER_BITS bits that the sorted `hashes` have, and `buckets`
    says where each first BUCKET_BITS begin. spare (2, T) and codes (T,) start as zeros.
    """
    checksum, reach, bits = pointer(checksums), pointer(after), pointer(present)
    keys, hopeful = pointer(spare), pointer(spare[1])
    for more in range(LONGEST_PHRASE):
        for t in range(len(codes) - more):
            keys[t] = keys[t] * PHRASE_MULTIPLIER + checksum[t + more]
        count = 0
        for t in range(len(codes) - more):
            bit, hopeful[count] = long(keys[t]) >> 32 - FILTER_BITS, t
            count += long(bits[bit >> 3]) >> (bit & 7) & (more <= reach[t])
        for n in range(count):
            first, coming = long(hopeful[n]), hopeful[min(n + _AHEAD, count - 1)]
            prefetch(pointer(hashes), buckets[keys[coming] >> 32 - BUCKET_BITS])
            low = buckets[keys[first] >> 32 - BUCKET_BITS]
            while low + 1 < len(hashes) and hashes[low] < keys[first]:
                low += 1
            for t in range(more + 1 if hashes[low] == keys[first] else 0):
                place = 3 if not more else 0 if not t else 1 + (t == more)
                codes[first + t] = 1 + 4 * classes[low] + place
