"""Morph types and canonical forms, on top of any backend's cuts."""
