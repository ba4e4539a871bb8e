"""Reference lists as CSL-JSON, and from there in other formats.

file ─finding─▶ one string a reference ─tagger─▶ spans ─items─▶ CSL-JSON ─writers─▶ text
"""
