"""Step 5: turns batches into each output format."""
