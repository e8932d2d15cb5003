"""Waiting for a report."""
