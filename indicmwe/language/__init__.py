"""A language, built from the data in `rules/` and `tagsets/`."""
