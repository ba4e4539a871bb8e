"""What the HMM sees of a line, and the re-entry rules that are fitted for every kind of model."""

from farfield.constraints.reentry import FittedReentry

# A state emits the words of a line, and a few facts about its form.
HMM_TEMPLATES = (
    "bag@1",
    "first-word@1",
    "length@1",
    "resume-opens@1",
    "resume-form@1",
    "resume-dated@1",
)

FITTED = (FittedReentry(),)
