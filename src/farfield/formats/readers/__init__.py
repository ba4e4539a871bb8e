"""One module for each input format, which `all.py` lists."""
