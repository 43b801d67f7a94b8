"""Scores of predicted MWEs against gold ones."""
