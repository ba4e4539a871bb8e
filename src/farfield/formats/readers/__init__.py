"""One module for each input format. Each is imported when the first file is read."""
