"""Relations in which evidence counts by how sure it is, and a full name outweighs its short forms.

The short forms of a name are not independent witnesses: what misleads the local model at one
"Temple" misleads it at all of them. So they speak to the full name, and to each other, through
relations of their own, which fitting can keep weak. The full name speaks to them through others.
"""

from dataclasses import replace

import numpy as np

from farfield._kernels.arrays import Floats
from farfield.constraints.agreement.mentions import (
    MENTION_RELATIONS,
    SAME_MENTION,
    SAME_WORD,
    mention_keys,
)
from farfield.constraints.agreement.relations import (
    OTHER_NAMES,
    SURROUNDINGS,
    Relations,
    capitals,
    grouped,
)
from farfield.constraints.links import document_numbers, repeated_words
from farfield.core.batch import Batch
from farfield.core.lattice import Lattice, best_path, tags_of

# As MENTION_RELATIONS, whose rows come first.
WEIGHED_RELATIONS = (
    *MENTION_RELATIONS,
    (2.5, "a longer name that ends in this word is {}"),
    (2.5, "a longer name with this word is {}"),
    (1.5, "the same short form is {} elsewhere"),
    (1.0, "a word of it is {} by itself"),
    (1.5, "a word of it is {} in another name"),
)
# In a document with fewer names, unrelated ones may say which kind of name a word is, but not
# whether it is one. There they speak only to words that are at least this likely to be in a name.
_ENOUGH_NAMES, _SURELY_NAMED = 6, 0.9


def weighed_relations(batch: Batch, lattice: Lattice, marginals: Floats) -> Relations:
    tokens, keys = mention_keys(batch, lattice, marginals, len(WEIGHED_RELATIONS))
    tags, own = tags_of(lattice), marginals.take(tokens, axis=0)
    firsts, ends, _ = tags.spans(batch.of_lattice(lattice, best_path), batch.offsets)
    # The last mention that begins at or before each token, and if the token is in it, its length.
    mention = firsts.searchsorted(tokens, "right") - 1
    lengths = np.append(ends - firsts, 0)[mention] * (tokens < np.append(ends, 0)[mention])

    homes = batch.memo(document_numbers)
    names = np.bincount(homes[firsts], minlength=len(batch.documents))[homes[tokens]]
    few, unrelated = names < _ENOUGH_NAMES, slice(SURROUNDINGS, OTHER_NAMES + 1)
    keys[few & ((lengths == 0) | (names < 2)), unrelated] = 0
    keys[few & (own @ (tags.label_ids >= 0) < _SURELY_NAMED), unrelated, 1] = 0

    # Without capitals, the words of a longer mention are no name's: "cancer" in "breast cancer".
    capital = batch.memo(capitals)[tokens]
    longer, words = capital & (lengths > 1), (batch.memo(repeated_words)[0][tokens] + 1) * capital
    inside, outside = words * longer, words * ~longer
    # As a surname does: "Arabia" is not short for "Lawrence of Arabia".
    last = longer & (tokens + 1 == np.append(ends, 0)[mention]) & batch.memo(capitals)[tokens - 1]
    spelt = (words.astype(np.int64) * len(batch.vocabulary) + batch.types[tokens]) * (words > 0)
    short = outside * np.isin(outside, inside)
    keys[(longer | (short > 0)).nonzero()[0][:, None], SAME_WORD, 1] = 0
    keys[short > 0, SAME_MENTION, 1] = 0
    keys[:, -5:, 0] = np.transpose([spelt * last, inside, short, outside, inside])
    keys[:, -5:, 1] = np.transpose([spelt * (short > 0), outside, short, inside, inside])
    return replace(grouped(batch, tokens, keys), weights=own.max(axis=1) ** 2)
