"""Learning a model from annotated corpora."""
