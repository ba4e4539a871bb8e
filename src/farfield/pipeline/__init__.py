"""Pipelines: stages that run in turn over parts of one document, and an export.

file ─reader─▶ Document ─stage─▶ … ─stage─▶ Analysis ─export─▶ result

parts.py says where a stage runs, and analysis.py holds a document with its parts. tagging.py,
classifying.py and linking.py are the three kinds of stage. pipeline.py holds stages as one model,
running.py runs them, and files.py does so over many files. correcting.py, training.py and
teaching.py correct and train any pipeline.
"""
