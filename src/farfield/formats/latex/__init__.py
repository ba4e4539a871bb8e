r"""LaTeX and BibTeX's .bbl as paragraphs, by expanding their macros much as TeX would.

including.py joins a paper's files, tokens.py does the expanding, macros.tex says what the usual
commands print, and reading.py and citing.py act on those that remain. pylatexenc knows the symbols
and accents; its parser expands no \newcommand, which every .bbl relies on. Where BibTeX has made no
list, listing.py makes one. projects.py tells a paper from its parts in a folder.
"""
