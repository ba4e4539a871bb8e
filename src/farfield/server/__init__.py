"""`farfield serve`: GROBID's reference routes, JSON routes, and a page for correcting results.

The main process only routes requests and keeps the corrections file. Whatever reads a user's
document runs in a worker process.
"""
