"""Examples for the model that says which work a citation means, on papers where that is known."""

import farfield as ff
from farfield.pipeline.linking import Choice
from farfield.tasks.references.notes.citations import Citation, citations_in
from farfield.tasks.references.notes.linking import link

from .papers import Paper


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
