"""The spaCy component. spaCy imports this package for every pipeline, so it stays light."""

from .extensions import register_extensions

__all__ = ["register_extensions"]
