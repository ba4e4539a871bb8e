"""The public calls that decode, or sample from, any model's scores."""

from collections.abc import Iterable

import numpy as np

from farfield.constraints.base import Constraint, ScoringContext, as_constraints
from farfield.core.batch import batch_of
from farfield.core.document import Document
from farfield.core.lattice import Labelling, Lattice, checked, labelling, path_score
from farfield.decoding.plan import Decoder, Plan
from farfield.errors import FarfieldError, check_count


def decode(
    lattice: Lattice,
    constraints: Iterable[Constraint] = (),
    document: Document | None = None,
    *,
    decoder: Decoder = "auto",
    budget: int | None = None,
) -> Labelling:
    """The best labelling of a lattice under constraints.

    Constraints that read words need the `document`, with one token for each position.
    `budget` is the number of states that the search under Reentry rules may make.
    """
    context = context_for(lattice, document)
    return labelling(lattice, *Plan(as_constraints(constraints), decoder, budget).best(context))


def sample(
    lattice: Lattice,
    constraints: Iterable[Constraint] = (),
    document: Document | None = None,
    *,
    n: int = 1,
    burn_in: int = 100,
    thin: int = 10,
    seed: int = 0,
) -> list[Labelling]:
    """Draw `n` labellings in proportion to their weights, one every `thin` Gibbs sweeps."""
    for name, value, least in (
        ("n", n, 0),
        ("burn_in", burn_in, 0),
        ("thin", thin, 1),
        ("seed", seed, 0),
    ):
        check_count(name, value, least)
    batch, plan = context_for(lattice, document).batch, Plan(as_constraints(constraints))
    decoded = plan.decode(lattice, batch)
    sampler = plan.sampler(ScoringContext(decoded.lattice, batch), decoded.path, seed)
    sampler.run(np.ones(burn_in))
    samples = []
    for _ in range(n):
        sampler.run(np.ones(thin))
        score = path_score(decoded.lattice, sampler.path) + sampler.log_factor()
        samples.append(labelling(lattice, sampler.path, score, exact=False))
    return samples


def context_for(lattice: Lattice, document: Document | None) -> ScoringContext:
    """Check what a user passed as a lattice and its document."""
    checked(lattice)
    if document is None:
        return ScoringContext(lattice)
    if not isinstance(document, Document):
        raise FarfieldError(f"expected a Document, found {type(document).__name__}.")
    batch = batch_of([document], None)
    if len(batch) != len(lattice):
        raise FarfieldError(
            f"the lattice has {len(lattice)} positions, but the document has {len(batch)} tokens."
        )
    return ScoringContext(lattice, batch)
