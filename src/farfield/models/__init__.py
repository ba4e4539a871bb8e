"""From documents to lattices."""
