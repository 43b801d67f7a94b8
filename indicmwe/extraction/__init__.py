"""Discovering new MWEs in a corpus: candidates, counts, scores and thresholds."""
