"""The data structures that every other layer shares."""
