"""Values as people type them: finding them in a text, and writing what is found in their form.

kinds.py says what is needed of a kind of value. text.py, dates.py and amounts.py have the kinds,
and inferring.py chooses one for a column. firms.py knows the names of firms.
"""
