"""How well predicted spans match the true ones."""

from farfield.evaluation.scores import Counts as Counts
from farfield.evaluation.scores import Scores as Scores
from farfield.evaluation.scores import score as score
from farfield.evaluation.significance import Gain as Gain
from farfield.evaluation.significance import paired_bootstrap as paired_bootstrap
