"""What the HMM sees of a line, and the re-entry rules that are fitted for every kind of model."""

# The HMM takes these as independent, so few are better than many.
HMM_TEMPLATES = ("bag@1", "resume-opens@1")

FITTED: tuple[object, ...] = ()
