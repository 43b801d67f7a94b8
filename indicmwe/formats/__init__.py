"""Readers, which turn files into segments, and writers, which turn batches into text."""
