"""Step 3: parts of speech and lemmas."""
