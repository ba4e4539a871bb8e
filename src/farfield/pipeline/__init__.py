"""Pipelines: stages that run in turn over parts of one document, and an export.

file ─reader─▶ Document ─stage─▶ … ─stage─▶ Analysis ─export─▶ result

parts.py says where a stage runs, and analysis.py holds a document with its parts. tagging.py,
classifying.py and linking.py are the three kinds of stage. anchors.py, training.py and teaching.py
correct and train any pipeline, and files.py runs one over many files.
"""
