"""Step 1: turns files into segments."""
