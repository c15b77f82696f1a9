"""A trained model: a backend with what surrounds it, and how it decodes tokens."""
