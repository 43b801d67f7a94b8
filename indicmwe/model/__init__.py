"""The stored model, its file, and which model a text gets."""
