"""What the HMM sees of a line, and the re-entry rules that are fitted for every kind of model."""

from farfield.constraints.reentry import FittedReentry

# The patent's model: a state emits the words of a line, and whether it looks like a heading.
HMM_TEMPLATES = ("bag@1", "resume-opens@1")

FITTED: tuple[object, ...] = (FittedReentry(),)
