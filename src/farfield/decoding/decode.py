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
    """Return the best labelling of a lattice under constraints. `Tagger.tag` finds the same one.

    Args:
        lattice: The scores of one document.
        constraints: What multiplies each labelling's weight.
        document: Its text, with one token for each position, for constraints that read words.
        decoder: "auto" for Viterbi and search; "gibbs" or a `Gibbs` for the annealed sampler.
        budget: A limit on each solver's work: the states of the exact search, by default a million
            or more, and the paths that local search tries.

    Raises:
        InfeasibleError: No labelling meets the hard constraints.
        BudgetError: The search ended before it found one that does.

    >>> lattice = ff.Lattice([[3, 0], [0, 2], [1, 0]], [[0, 0], [0, 0]], ["a", "b"])
    >>> ff.decode(lattice, [ff.Reentry("a", 0)])
    Labelling(labels=['a', 'b', 'b'], score=5.0, exact=True)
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
    """Draw labellings in proportion to their weights under the constraints, by Gibbs sampling.

    Args:
        lattice: The scores of one document.
        constraints: What multiplies each labelling's weight.
        document: Its text, with one token for each position, for constraints that read words.
        n: How many to draw.
        burn_in: The sweeps before the first counts.
        thin: The sweeps between two samples.
        seed: The same seed gives the same samples.

    >>> lattice = ff.Lattice([[3, 0], [0, 2], [1, 0]], [[0, 0], [0, 0]], ["a", "b"])
    >>> {drawn.labels[0] for drawn in ff.sample(lattice, [ff.Anchor(0, "b")], n=5)}
    {'b'}
    """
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
