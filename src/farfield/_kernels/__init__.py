"""Compiled loops over arrays. The only package that imports Numba."""
