"""A whole paper: its header, its sections, and its citations linked to its references.

recipe.py lists the stages. Each runs on a part that one module cuts and describes:

    lines.py, line_features.py   the lines outside the reference list, for their zones
    blocks.py                    headings, for their levels; paragraphs that a float interrupts
    header.py, people.py         the header's fields, names and affiliations, and whose they are
    prose.py, markers.py         the joined text, and what has the syntax of a citation in it
    citing.py                    the entries that each marker may mean

export.py and front.py make JSON values of what they found, and writers/ makes files of those.
"""
