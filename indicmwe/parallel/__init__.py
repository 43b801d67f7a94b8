"""Hindi or Urdu beside English: which words translate each MWE, and what follows from that."""

# Of a glossary's row. Below it, about half are no expression or have a wrong translation.
LEAST_CONFIDENCE = 0.4
