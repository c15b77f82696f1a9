"""Tools for the project's developers. Run them from the repository's root."""
