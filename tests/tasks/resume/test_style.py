import numpy as np

import farfield as ff
from farfield.core.batch import batch_of
from farfield.core.lattice import best_path
from farfield.layout.lines import Line, Piece, laid_out
from farfield.tasks.resume.layout import cell_tokens
from farfield.tasks.resume.page import cells_of


def test_the_sure_jobs_show_which_doubtful_line_begins_one():
    """Every job begins in bold. Of two lines that lean the wrong way, style rights both."""
    entries = ff.load("resume").tagger.inner["experience"]
    document = cells_of(laid_out(Line([Piece("Words", bold=at % 3 == 0)]) for at in range(15)))
    names = entries.model.tags.names
    begin, inside = names.index("B-entry"), names.index("I-entry")
    wanted = np.where(np.arange(15) % 3 == 0, begin, inside)
    scores = np.full((15, len(names)), -20.0)
    scores[range(15), wanted] = 0
    scores[9, inside] = scores[13, begin] = 0.2
    lattice = ff.Lattice(scores, np.zeros((len(names), len(names))), names)
    refined = entries.second_stage.refine(batch_of([document], cell_tokens), lattice)
    assert (best_path(lattice) != wanted).sum() == 2
    assert best_path(refined).tolist() == wanted.tolist()
