"""The models that decide where to cut a word."""
