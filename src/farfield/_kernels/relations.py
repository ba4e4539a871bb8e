"""The groups by which `Agreement` relates the tokens of a document.

keys (N, R, 2) has, for each token that takes part and each relation, the key of the group that it
gives to and of the one that it takes from, or 0. The relations are those of
constraints/agreement/relations.py and mentions.py, in their order.
"""

from farfield._kernels.arrays import Bools, Ints, Longs, long
from farfield._kernels.jit import kernel
from farfield._kernels.spelling import (
    ACRONYM,
    CAPITAL,
    CASELESS,
    EXACT,
    INITIAL,
    LONGEST_ACRONYM,
    SORT,
    STEM,
    UNDOTTED,
    mixed,
)
from farfield._kernels.vectors import pointer, shift

OF_CAPITALS = 10


@kernel
def relate_capitals(
    traits: Longs,
    types: Ints,
    offsets: Ints,
    cases: Ints,
    homes: Ints,
    words: Ints,
    legal_forms: Longs,
    minor_words: Longs,
    tokens: Longs,
    keys: Longs,
) -> None:
    """Fill in the first OF_CAPITALS relations, for those of `tokens` that begin with a capital.

    For each token (T,): `cases` has its sequence's case, `homes` its document, and `words` a
    number for its word if the document repeats that. The two word lists are hashes.
    """
    s, width, run_end, initials = 0, keys.shape[1] * 2, 0, 0
    sort, caseless = traits[SORT], traits[CASELESS]
    for n in range(len(tokens)):
        t = tokens[n]
        own, home, word = types[t], long(homes[t]) + 1, long(words[t]) + 1
        if sort[own] != CAPITAL:
            continue
        while offsets[s + 1] <= t:
            s += 1
        first, end = t == offsets[s], offsets[s + 1]
        before, after, last = types[max(t - 1, 0)], types[min(t + 1, end - 1)], t + 1 == end
        seed = mixed(home, long(0))
        if t >= run_end:
            # A run of capitalised words, which may have "of" and the like in it, spells initials.
            run_end, length, initials = t, 0, 0
            while run_end < end and sort[types[run_end]] == CAPITAL:
                initials |= traits[INITIAL, types[run_end]] << 10 * (length % LONGEST_ACRONYM)
                run_end, length = run_end + 1, length + 1
                next_word = traits[EXACT, types[min(run_end, end - 1)]]
                for k in range(len(minor_words)):
                    run_end += next_word == minor_words[k]
            initials = mixed(seed, initials) if 2 <= length <= LONGEST_ACRONYM else 0
        acronym = mixed(seed, traits[ACRONYM, own]) if traits[ACRONYM, own] >= 0 else 0
        company = False
        for at in range(t + 1, min(t + 2 + (sort[after] == CAPITAL), end) if word else 0):
            for k in range(len(legal_forms)):
                company |= traits[UNDOTTED, types[at]] == legal_forms[k]
        # A capital is no choice of the writer's in a headline, or at the start of a sentence.
        telling = cases[t] == 2 and not first
        left = 0 if first else 1 if sort[before] == CAPITAL else caseless[before]
        pair_before = mixed(word, caseless[before]) if word and not first else 0
        pair_after = mixed(word, caseless[after]) if word and not last else 0
        stem = mixed(seed, traits[STEM, own])
        slot = mixed(mixed(seed, left), 0 if last else sort[after] + 4)
        found = (
            *(word * telling, word, word * (not telling), word),
            *(pair_before, pair_before, pair_after, pair_after, stem, stem),
            *(initials, acronym, acronym, initials),
            *(word * company, word * (not company), slot, slot, home, home),
        )
        for k in range(2 * OF_CAPITALS):
            pointer(keys)[n * width + k] = found[k]


@kernel
def relate_mentions(
    ngrams: Ints,
    capital: Bools,
    firsts: Ints,
    ends: Ints,
    abbreviations: Ints,
    is_mention: Bools,
    spare: Ints,
    tokens: Longs,
    keys: Longs,
) -> None:
    """Fill in the other relations, given the mentions from `firsts` to `ends` of the best path.

    ngrams is as in mentions.py. abbreviations (4, T) has the number of a definition, or -1, at each
    use of its short form, and at the last, the first and the later tokens of its long form.
    is_mention (n-grams,) and spare (5, T) start as zeros.
    """
    longest, width = ngrams.shape[1], keys.shape[1] * 2
    # `phrase` and `size` describe the longest run of words around a token that is some mention of
    # its document, and `whole` says whether it is a mention here too.
    length, opens, phrase, size, whole = spare[0], spare[1], spare[2], spare[3], spare[4]
    for m in range(len(firsts)):
        opens[firsts[m]] = count = ends[m] - firsts[m]
        for t in range(firsts[m], ends[m]):
            length[t] = count
        if count <= longest and ngrams[firsts[m], count - 1] >= 0:
            is_mention[ngrams[firsts[m], count - 1]] = True
    for n in range(len(tokens)):
        t = tokens[n]
        for more in range(longest):
            if ngrams[t, more] < 0:
                break
            for at in range(t, t + more + 1 if is_mention[ngrams[t, more]] else 0):
                if more + 1 >= size[at]:
                    phrase[at], size[at] = ngrams[t, more] * longest + at - t + 1, more + 1
                    whole[at] = opens[t] == more + 1
        word, same = long(ngrams[t, 0]) + 1, long(phrase[t])
        big, small = word * capital[t], word * (not capital[t])
        before = long(ngrams[t - 1, 1]) + 1 if small and t else 0
        after, longer = long(ngrams[t, 1]) + 1 if small else 0, same * (size[t] > 1)
        short, head = long(abbreviations[0, t]) + 1, long(abbreviations[1, t]) + 1
        first, rest = long(abbreviations[2, t]) + 1, long(abbreviations[3, t]) + 1
        found = (
            *(small, big, small, small, big, small, before, before, after, after, longer, longer),
            *(same * whole[t], same * (length[t] <= size[t]), word * (length[t] > 0), word),
            *(head, short, max(first, rest), short, short, first, short, rest),
        )
        out = shift(pointer(keys), n * width + 2 * OF_CAPITALS)
        for k in range(len(found)):
            out[k] = found[k]


@kernel
def number_groups(keys: Longs, table: Longs, groups: Ints) -> int:
    """Fill groups (2, R, N) with a number from 0 for each key of each relation, or -1 for none.

    table (a power of two above the count of keys, 2) starts as zeros. Returns how many there are.
    """
    cells, mask, count = pointer(table), table.size - 2, 0
    for n in range(len(keys)):
        for r in range(keys.shape[1]):
            number = known = 0
            for side in range(2):
                number = number if keys[n, r, side] == known else 0
                if keys[n, r, side] and not number:
                    known = keys[n, r, side]
                    wanted = mixed(mixed(keys[n, r, side], long(0)), r)
                    slot = (wanted >> 32) & mask
                    while cells[slot] != wanted and cells[slot + 1]:
                        slot = (slot + 2) & mask
                    if not cells[slot + 1]:
                        count += 1
                        cells[slot], cells[slot + 1] = wanted, count
                    number = cells[slot + 1]
                groups[side, r, n] = number - 1
    return count
