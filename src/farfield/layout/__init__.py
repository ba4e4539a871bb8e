"""From what a reader finds to a document with its layout, in reading order.

printed:  glyphs ─glyphs.py─▶ runs ─margins.py, columns.py─▶ rows ─printed.py─▶ Document
flowed:   paragraphs of styled pieces ─lines.py─▶ Document
"""
