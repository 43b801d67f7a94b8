"""Step 4: finds MWEs, settles the finders' conflicts, and gives citation forms."""
