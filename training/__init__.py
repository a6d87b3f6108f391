"""Trains the text extractor's network. See README.md."""
