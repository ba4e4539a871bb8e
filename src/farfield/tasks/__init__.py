"""One recipe, and its export, for each domain."""
