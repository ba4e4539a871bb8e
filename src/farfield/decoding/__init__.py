"""From lattices to labellings."""
