"""Fit the model that says which work a citation means, on papers where that is known."""

from collections.abc import Iterable

import numpy as np
from scipy import optimize, sparse

import farfield as ff
from farfield.tasks.references.notes.citations import Citation, citations_in
from farfield.tasks.references.notes.linking import Ranker, link

from .papers import Paper

C2 = 0.3

# Each option's features, and the index of the right one.
Choice = tuple[list[list[str]], int]


def choices(paper: Paper, tagger: ff.Tagger) -> list[Choice]:
    """Citations are the tagger's own, with its errors; earlier choices are the right ones."""
    meanings, in_full, citations = {}, {}, []
    run_together = set()  # these mean several works, so no answer is right
    for at, tagged in enumerate(tagger.tag_many(paper.notes)):
        for citation in citations_in(tagged, at):
            citations.append(citation)
            met = [s < citation.end and citation.start < e for s, e, _, _ in paper.meanings[at]]
            if sum(met) > 1:
                run_together.add(citation)
            middle = (citation.start + citation.end) / 2
            for start, end, work, full in paper.meanings[at]:
                if start <= middle < end:
                    meanings[citation] = work
                    in_full[citation] = full
    listed = {Citation(-1, document.spans): work for document, work in paper.listed}
    meanings |= listed
    found = []

    def choose(mention, options):
        meant = meanings.get(mention.citation)
        right = [w for w in options if w and meant and meanings.get(w.first.citation) is meant]
        earlier = [work for work in right if work.first is not mention]
        work = next(iter(earlier or (right if in_full.get(mention.citation) else [])), None)
        if run_together.isdisjoint([mention.citation, work and work.first.citation]):
            found.append((list(options.values()), list(options).index(work)))
        return work

    link(citations, [str(at + 1) for at in range(len(paper.notes))], choose, list(listed))
    return found


def fit_ranker(examples: Iterable[Choice]) -> Ranker:
    """Maximise the likelihood of the right options, less C2 |w|^2."""
    index: dict[str, int] = {}
    columns, ends, firsts, rights = [], [0], [], []
    for options, right in examples:
        firsts.append(len(ends) - 1)
        rights.append(firsts[-1] + right)
        for features in options:
            columns += [index.setdefault(feature, len(index)) for feature in features]
            ends.append(len(columns))
    matrix = sparse.csr_array((np.ones(len(columns)), columns, ends))
    sizes = np.diff([*firsts, matrix.shape[0]])

    def loss(weights):
        scores = matrix @ weights
        totals = np.logaddexp.reduceat(scores, firsts)
        errors = np.exp(scores - np.repeat(totals, sizes))
        errors[rights] -= 1
        value = totals.sum() - scores[rights].sum() + C2 * weights @ weights
        return value, matrix.T @ errors + 2 * C2 * weights

    weights = optimize.minimize(loss, np.zeros(len(index)), jac=True, method="L-BFGS-B").x
    return Ranker(dict(zip(index, weights.round(3).tolist(), strict=True)))
