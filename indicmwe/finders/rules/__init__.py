"""Patterns over parts of speech and words."""
