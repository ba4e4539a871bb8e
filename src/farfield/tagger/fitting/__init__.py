"""How each kind of constraint is fitted. Importing this registers them with `fit_constraint`."""
