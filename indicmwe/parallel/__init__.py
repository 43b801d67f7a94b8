"""Hindi or Urdu beside English: which words translate each MWE, and what follows from that."""
