"""The page's side of the service: documents under review, their edits, and teaching."""
