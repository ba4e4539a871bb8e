"""Relations in which evidence counts by how sure it is, and a full name outweighs its short forms.

The short forms of a name are not independent witnesses: what misleads the local model at one
"Temple" misleads it at all of them. So they speak to the full name, and to each other, through
relations of their own, which fitting can keep weak. The full name speaks to them through others.
"""

import numpy as np

from farfield._kernels.arrays import Floats
from farfield._kernels.relations import relate_full_names
from farfield.constraints.agreement.mentions import MENTION_RELATIONS, mention_keys
from farfield.constraints.agreement.relations import Relations, capitals, grouped
from farfield.constraints.links import document_numbers, repeated_words
from farfield.core.batch import Batch
from farfield.core.lattice import Lattice, tags_of

# As MENTION_RELATIONS, whose rows come first.
WEIGHED_RELATIONS = (
    *MENTION_RELATIONS,
    (2.5, "a longer name that ends in this word is {}"),
    (2.5, "a longer name with this word is {}"),
    (1.5, "the same short form is {} elsewhere"),
    (1.0, "a word of it is {} by itself"),
    (1.5, "a word of it is {} in another name"),
)


def weighed_relations(batch: Batch, lattice: Lattice, marginals: Floats) -> Relations:
    tokens, keys, firsts, ends = mention_keys(batch, lattice, marginals, len(WEIGHED_RELATIONS))
    places = batch.memo(document_numbers), batch.memo(capitals), batch.memo(repeated_words)[0]
    spare = np.zeros((2, len(batch) + len(batch.bounds)), np.int32)
    weights, label_ids = np.empty(len(tokens)), tags_of(lattice).label_ids
    relate_full_names(
        marginals, label_ids, firsts, ends, *places, batch.types, spare, tokens, keys, weights
    )
    return grouped(batch, tokens, keys, weights)
