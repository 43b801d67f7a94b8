"""The MWEs that a CRF or a transformer has learnt."""
