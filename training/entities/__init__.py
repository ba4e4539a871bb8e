"""The documents that the bundled entity models learn from, and the scripts that train them."""
