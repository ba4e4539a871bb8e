"""How each kind of constraint is fitted. Importing this registers them with `fit_constraint`."""

from farfield.tagger.fitting import agreement, consistency, reentry, templates  # noqa: F401
