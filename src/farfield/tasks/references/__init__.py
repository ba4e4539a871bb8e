"""Reference lists as CSL-JSON, and from there in other formats.

file ─finding─▶ lists.py: a reference a line ─stages─▶ spans ─items─▶ CSL-JSON ─writers─▶ text

pipeline.py has the stages in order.
"""
