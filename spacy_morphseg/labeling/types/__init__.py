"""Morph types: inferred from how morphs are spread over a lexicon, then learned from its labels."""
