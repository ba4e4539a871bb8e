"""A whole paper: its header, its sections, and its citations linked to its references.

recipe.py lists the stages. Each runs on a part that one module cuts and describes:

    lines.py, segments.py        the lines outside the reference list, and their measures
    *_features.py                what the tagger of zones sees of them
    blocks.py                    headings, for their levels; paragraphs that a float interrupts
    header.py, people.py         the header's fields, names and affiliations, and whose they are
    prose.py, markers.py         the joined text, and what has the syntax of a citation in it
    citing.py, citing_*.py       the entries that each marker may mean, by its number or its year

export.py and front.py make JSON values of what they found, and writers/ makes files of those.
"""
