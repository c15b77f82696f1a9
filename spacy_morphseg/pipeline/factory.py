"""The entry point. Every spaCy pipeline imports it, so the component's own imports wait until it is used."""

from typing import Any

from spacy.language import Language

from ..cache import DEFAULT_CACHE_SIZE
from .extensions import TOKEN_EXTENSIONS


@Language.factory(
    "morphseg",
    assigns=[
        "token._.morphs",
        *(f"token._.{name}" for name in TOKEN_EXTENSIONS),
        "doc._.morphs",
        "span._.morphs",
    ],
    default_config={"model": None, "revision": None, "overrides": None, "cache_size": DEFAULT_CACHE_SIZE},
    # `spacy train` does not change the component, so its scores are shown but choose no checkpoint.
    default_score_weights={"morphseg_boundary_f": 0.0, "morphseg_word_accuracy": 0.0},
)
def make_morphseg(
    nlp: Language, name: str, model: str | None, revision: str | None, overrides: Any, cache_size: int
) -> Any:
    from .component import MorphSegmenter

    return MorphSegmenter(
        nlp, name, model=model, revision=revision, overrides=overrides, cache_size=cache_size
    )
