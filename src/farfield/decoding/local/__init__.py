"""Local search under constraints of the global form."""
