"""What only résumé models of version 0.1 use: their views, and the plain text that they read."""

from farfield.compat.resume import line_views, rewriting, word_views
from farfield.tasks.resume.page import PAGES_BY_TOKENISER

__all__ = ["line_views", "word_views"]

PAGES_BY_TOKENISER["lines@1"] = rewriting.page_of
