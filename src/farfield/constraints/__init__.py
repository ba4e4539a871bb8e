"""What a labelling's violations cost."""
