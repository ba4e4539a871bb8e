"""From a document to its references and notes, one string each.

document ─body_of─▶ its body ─segments.py, features/─▶ the finder ─entries.py─▶ entries, notes

The finder is a tagger of the task in recipe.py. It labels lines, with the labels of labels.py, and
stage.py makes it a stage of a pipeline.
"""
