"""The workflows behind both the commands and the Python API."""
