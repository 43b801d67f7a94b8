"""Feature templates, and the trainer, weights and decoder of a linear-chain CRF."""
