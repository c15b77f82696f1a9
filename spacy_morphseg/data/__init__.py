"""Lexicons, word lists, raw text and vectors, from the files that users bring."""
