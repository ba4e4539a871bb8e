"""What only models trained with version 0.1 use: their views, and the plain text that they read."""

from farfield.tasks.resume.released import line_views, word_views

__all__ = ["line_views", "word_views"]
