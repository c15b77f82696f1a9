"""The default backend where there are no labels."""
