"""Lists: each line is a record, and each document has a style of its own."""
