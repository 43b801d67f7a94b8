"""Step 2: cuts segments into tokens and sentences."""
