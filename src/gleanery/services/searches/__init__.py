"""Uploading, importing and removing searches."""
