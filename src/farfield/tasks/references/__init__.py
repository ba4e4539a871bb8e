"""Reference lists as CSL-JSON, BibTeX or RIS.

file ─finding─▶ one string a reference ─tagger─▶ spans ─items─▶ CSL-JSON ─writers─▶ text
"""

from farfield.tasks.references.parser import parse_references
from farfield.tasks.references.writers import format_references

__all__ = ["format_references", "parse_references"]
