"""From a recipe and labelled documents to a tagger."""
