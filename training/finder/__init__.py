"""The documents that the bundled finder is trained on, and the script that trains it."""
