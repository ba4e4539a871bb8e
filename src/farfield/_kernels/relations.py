"""The groups by which `Agreement` relates the tokens of a document.

keys (2, R, N) has, for each relation and each token that takes part, the key of the group that it
gives to and of the one that it takes from, or 0. The relations are those of
constraints/agreement/relations.py, mentions.py and full_names.py, in their order.
"""

from farfield._kernels.arrays import Bools, Floats, Ints, Longs, long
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

OF_CAPITALS, OF_MENTIONS = 10, 22
# The relations between unrelated names, those that go by one word whatever stands around it, and
# the one by a whole mention.
SURROUNDINGS, OTHER_NAMES = 8, 9
_SAME_WORD, _SAME_MENTION = (0, 1, 4, 10, 11, 12, 17), 16
# In a document with fewer names, unrelated ones may say which kind of name a word is, but not
# whether it is one. There they speak only to words that are at least this likely to be in a name.
_ENOUGH_NAMES, _SURELY_NAMED = 6, 0.9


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
    s, run_end, initials = 0, 0, 0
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
        for r in range(OF_CAPITALS):
            keys[0, r, n], keys[1, r, n] = found[2 * r], found[2 * r + 1]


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
    longest = ngrams.shape[1]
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
        for r in range(len(found) // 2):
            keys[0, OF_CAPITALS + r, n] = found[2 * r]
            keys[1, OF_CAPITALS + r, n] = found[2 * r + 1]


@kernel
def relate_full_names(
    marginals: Floats,
    label_ids: Ints,
    firsts: Ints,
    ends: Ints,
    homes: Ints,
    capital: Bools,
    words: Ints,
    types: Ints,
    spare: Ints,
    tokens: Longs,
    keys: Longs,
    weights: Floats,
) -> None:
    """Fill in the relations from OF_MENTIONS on, cut back the others, and weigh each token (N,).

    The arguments are as above. spare (2, more than the documents and than T) starts as zeros.
    """
    names, in_longer, m = pointer(spare), pointer(spare[1]), 0
    for mention in range(len(firsts)):
        names[homes[firsts[mention]]] += 1
        # Without capitals, the words of a longer mention are no name's: "cancer" in "lung cancer".
        for t in range(firsts[mention], ends[mention]):
            in_longer[words[t] + 1] |= capital[t] & (ends[mention] > firsts[mention] + 1)
    for n in range(len(tokens)):
        t, named, likeliest = tokens[n], 0.0, 0.0
        for k in range(len(label_ids)):
            named += marginals[t, k] * (label_ids[k] >= 0)
            likeliest = max(likeliest, marginals[t, k])
        weights[n] = likeliest * likeliest
        while m < len(ends) and ends[m] <= t:
            m += 1
        length = ends[m] - firsts[m] if m < len(ends) and firsts[m] <= t else 0
        enough = names[homes[t]] >= _ENOUGH_NAMES
        for r in (SURROUNDINGS, OTHER_NAMES):
            gives = enough | ((length > 0) & (names[homes[t]] > 1))
            keys[0, r, n] *= gives
            keys[1, r, n] *= gives & (enough | (named >= _SURELY_NAMED))
        longer, word = capital[t] & (length > 1), (long(words[t]) + 1) * capital[t]
        inside, outside = word * longer, word * (not longer)
        short, spelt = outside * in_longer[outside], (word * len(types) + types[t]) * (word > 0)
        # As a surname does: "Arabia" is not short for "Lawrence of Arabia".
        last = longer and t + 1 == ends[m] and capital[t - 1]
        for r in _SAME_WORD:
            keys[1, r, n] *= (not longer) & (short == 0)
        keys[1, _SAME_MENTION, n] *= short == 0
        given = spelt * last, inside, short, outside, inside
        taken = spelt * (short > 0), outside, short, inside, inside
        for r in range(len(given)):
            keys[0, OF_MENTIONS + r, n], keys[1, OF_MENTIONS + r, n] = given[r], taken[r]


@kernel
def number_groups(keys: Longs, table: Ints, known: Longs, groups: Ints) -> int:
    """Fill groups (2, R, N) with a number from 0 for each key of each relation, or -1 for none.

    `table` is a power of two above 2 N in size, and starts as -1. It holds groups' numbers, and
    those of earlier relations count as empty. known (2 N,) is scratch space. Returns their count.
    """
    _, relations, size = keys.shape
    slots, mask, count = pointer(table), len(table) - 1, 0
    for r in range(relations):
        first, key_of, latest, number = count, shift(pointer(known), -count), 0, -1
        for n in range(size):
            for at in (r * size + n, (relations + r) * size + n):
                key = pointer(keys)[at]
                if key and key != latest:
                    slot = (mixed(key, long(0)) >> 32) & mask
                    while slots[slot] >= first and key_of[slots[slot]] != key:
                        slot = (slot + 1) & mask
                    if slots[slot] < first:
                        slots[slot], key_of[count] = count, key
                        count += 1
                    latest, number = key, slots[slot]
                pointer(groups)[at] = number if key else -1
    return count
