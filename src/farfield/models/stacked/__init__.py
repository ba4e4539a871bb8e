"""Second stages: what the sequences of one context show about each other."""
