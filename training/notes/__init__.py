"""The training of the bundled model of footnotes and endnotes."""
