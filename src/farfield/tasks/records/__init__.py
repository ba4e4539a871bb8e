"""A record for each document, learnt from a sheet of typed values.

A tagger proposes places for each field (proposing.py), and the field ranks them (field.py) by what
stands around them (features.py) and by the documents in the same style (styles.py). The fields
then settle their values together (relations.py). stage.py runs all that, and training.py learns it.
values/ reads and writes dates, amounts and the other kinds of value.
"""
