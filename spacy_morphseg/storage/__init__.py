"""The model folder, its card, and the places that models come from."""
