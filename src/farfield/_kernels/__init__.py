"""Compiled loops over arrays. The only package that imports Numba, and only to compile."""

from collections.abc import Callable

# What the command wants done when a process first has to compile a kernel.
BEFORE_COMPILING: list[Callable[[], object]] = []
