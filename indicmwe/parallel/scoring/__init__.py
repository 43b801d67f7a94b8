"""Scores how well MT systems translate the MWEs of an aligned test set."""
