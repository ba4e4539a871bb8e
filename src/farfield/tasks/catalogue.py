"""The tasks by name. Importing this registers every built-in name that a model file may hold."""
