"""All that a trained model consists of."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..backends.base import Backend
from ..labeling.labeler import Labeler
from ..text.alphabet import Alphabet
from .labels import Labels
from .lookup import Lookup


@dataclass
class Card:
    """What a model says about itself. Fill in what training cannot know before you share it."""

    data: str = ""  # what it was trained on
    licence: str = ""
    credits: str = ""
    scores: dict[str, dict[str, float]] = field(default_factory=dict)  # by the name of the gold data


@dataclass(frozen=True)
class Model:
    backend_name: str
    options: dict[str, Any]
    backend: Backend
    alphabet: Alphabet
    labeler: Labeler
    lexicon: Lookup
    overrides: Lookup
    card: Card = field(default_factory=Card)

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.labeler, self.lexicon.labels + self.overrides.labels)
