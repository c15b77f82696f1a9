"""Whole jobs built on training and segmenting: comparing, suggesting, exporting and streaming."""
