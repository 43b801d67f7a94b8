"""Listing and scoring a corpus's reduplications."""
