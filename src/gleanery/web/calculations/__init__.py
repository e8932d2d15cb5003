"""Waiting for a calculation."""
