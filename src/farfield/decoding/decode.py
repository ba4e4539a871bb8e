"""The one way from a lattice and its constraints to a labelling."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeGuard

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield.constraints.base import Bias, Constraint, Scene
from farfield.constraints.reentry import FittedReentry, Reentry
from farfield.core.batch import Batch, batch_of
from farfield.core.document import Document
from farfield.core.lattice import (
    Labelling,
    Lattice,
    best_path,
    labelling,
    path_score,
    position_scores,
    rescored,
)
from farfield.decoding.annealing import anneal, random_chain
from farfield.decoding.gibbs import Gibbs
from farfield.decoding.improve import improve, scenes, total
from farfield.decoding.search import search, search_many
from farfield.errors import FarfieldError, InfeasibleError, check_count, unknown

Decoder = Literal["auto", "gibbs"] | Gibbs


@dataclass(frozen=True, eq=False)
class Decoded:
    """A batch's path, and how it came about.

    belief: the lattice with every Bias added. start: its Viterbi path. biases: each Bias, the
    lattice that it was given and what it added. judged: the other constraints.
    """

    path: Ints
    exact: Bools
    belief: Lattice
    start: Ints
    biases: list[tuple[Bias, Lattice, Floats]]
    judged: list[Constraint]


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
    scene, constraints = scene_for(lattice, document), as_constraints(constraints)
    rules = [constraint for constraint in constraints if isinstance(constraint, Reentry)]
    if decoder == "auto" and len(rules) == len(constraints):
        return labelling(lattice, *search(lattice, rules, budget=budget))
    decoded = decode_batch(lattice, constraints, scene.batch, decoder, budget, thorough=True)
    score = total(Scene(decoded.belief, scene.batch), decoded.judged, decoded.path)
    return labelling(lattice, decoded.path, score, decoded.exact[0])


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
    batch = scene_for(lattice, document).batch
    decoded = decode_batch(lattice, as_constraints(constraints), batch, "auto")
    scene = Scene(decoded.belief, batch)
    chain = random_chain(scene, decoded.judged, decoded.path, seed)
    chain.run(np.ones(burn_in))
    samples = []
    for _ in range(n):
        chain.run(np.ones(thin))
        score = path_score(scene.lattice, chain.path) + chain.log_factor()
        samples.append(labelling(lattice, chain.path, score, exact=False))
    return samples


def as_constraints(constraints: Iterable[Any], *, to_fit: bool = False) -> list[Constraint]:
    found = list(constraints) if isinstance(constraints, Iterable) else [constraints]
    for constraint in found:
        if isinstance(constraint, FittedReentry):
            if not to_fit:
                raise FarfieldError("FittedReentry has no factors yet. Give it to train as fit=.")
        elif isinstance(constraint, type) or not hasattr(constraint, "judge"):
            raise FarfieldError(
                f"{constraint!r:.80} is not a constraint. For a function, use farfield.Rule."
            )
    return found


def scene_for(lattice: Lattice, document: Document | None) -> Scene:
    if not isinstance(lattice, Lattice):
        raise FarfieldError(f"expected a Lattice, found {type(lattice).__name__}.")
    if document is None:
        return Scene(lattice)
    if not isinstance(document, Document):
        raise FarfieldError(f"expected a Document, found {type(document).__name__}.")
    batch = batch_of([document], None)
    if len(batch) != len(lattice):
        raise FarfieldError(
            f"the lattice has {len(lattice)} positions, but the document has {len(batch)} tokens."
        )
    return Scene(lattice, batch)


def take_in(
    lattice: Lattice, constraints: Sequence[Constraint], batch: Batch | None
) -> tuple[Lattice, list[tuple[Bias, Lattice, Floats]], list[Constraint]]:
    """The lattice with every Bias added, what each added, and the constraints that remain."""
    biases = [(c, lattice, c.bias(lattice, batch)) for c in constraints if _is_bias(c)]
    if biases:
        lattice = rescored(lattice, sum((logs for _, _, logs in biases), lattice.scores))
    return lattice, biases, [c for c in constraints if not _is_bias(c)]


def decode_batch(
    lattice: Lattice,
    constraints: Sequence[Constraint],
    batch: Batch | None,
    decoder: Decoder,
    budget: int | None = None,
    thorough: bool = False,
) -> Decoded:
    """Decode each document of a batch, or one bare lattice."""
    if not isinstance(decoder, Gibbs) and decoder not in ("auto", "gibbs"):
        raise unknown("decoder", decoder, ("auto", "gibbs"))
    belief, biases, judged = take_in(lattice, constraints, batch)
    bounds = np.array([0, len(lattice)], np.int32) if batch is None else batch.bounds
    start = best_path(belief)
    _check_possible(belief, start, [bias for bias, _, _ in biases], batch)

    rules = [constraint for constraint in judged if isinstance(constraint, Reentry)]
    path, exact = start, np.ones(len(bounds) - 1, np.bool_)
    if rules:
        documents = () if batch is None else batch.documents
        path, exact = search_many(belief, rules, bounds, start, budget=budget, documents=documents)
    if decoder != "auto":
        gibbs = decoder if isinstance(decoder, Gibbs) else Gibbs()
        path, exact = path.copy(), np.zeros_like(exact)
        for scene, own in scenes(belief, batch):
            path[own] = anneal(scene, judged, path[own], gibbs)
    elif len(rules) < len(judged):
        path, exact = improve(belief, judged, batch, path, exact, thorough)
    return Decoded(path, exact, belief, start, biases, judged)


def _is_bias(constraint: Constraint) -> TypeGuard[Bias]:
    # isinstance with a Protocol takes longer than decoding a short sequence.
    return hasattr(constraint, "bias")


def _check_possible(
    lattice: Lattice, best: Ints, biases: Sequence[Bias], batch: Batch | None
) -> None:
    blocked = (position_scores(lattice, best) == -np.inf).nonzero()[0]
    if len(blocked):
        where = f"sequence {lattice.offsets.searchsorted(blocked[0], 'right') - 1} of the lattice"
        if batch is not None:
            where = batch.documents[batch.bounds.searchsorted(blocked[0], "right") - 1].name
        names = "".join(f" and {bias.name}" for bias in biases)
        raise InfeasibleError(f"no labelling of {where} is allowed by its scores{names}.")
