"""A model with its constraints: training, tagging and saving."""
