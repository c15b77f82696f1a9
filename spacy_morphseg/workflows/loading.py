"""Jobs take a Segmenter or its name alike."""

from typing import Any

from ..segmenter import Segmenter


def as_segmenter(model: Any) -> Segmenter:
    return model if isinstance(model, Segmenter) else Segmenter.from_pretrained(model)
