"""Parts of speech, lemmas and inflection."""
