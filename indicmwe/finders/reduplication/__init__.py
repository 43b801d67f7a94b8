"""Repeated words, echo words and word pairs."""
