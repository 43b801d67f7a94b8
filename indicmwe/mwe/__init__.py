"""The things that find MWEs in a batch, and the place that settles their conflicts."""
