"""Finding, listing and indexing studies, and deleting their rows."""
