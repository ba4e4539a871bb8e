"""Reference lists as CSL-JSON, BibTeX or RIS.

file ─finding─▶ one string a reference ─tagger─▶ spans ─items─▶ CSL-JSON ─writers─▶ text
"""
