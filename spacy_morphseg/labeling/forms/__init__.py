"""Canonical forms: for each piece, the likeliest of the edits that the lexicon suggests."""
