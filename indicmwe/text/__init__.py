"""Tokens, sentences, lookup keys and citation forms."""
