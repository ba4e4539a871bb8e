"""Exact search under constraints of the counting form: the best path, and the k best."""
