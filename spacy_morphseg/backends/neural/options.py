"""What users may choose about a network and its training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...errors import MorphsegError

_NOT_STORED = {"stored": False}

# name: (type, lowest, highest). Every config.json is held to these too, so that no sizes in a stranger's
# file can make the stock loaders allocate more than about 1 GB.
_RANGES: dict[str, tuple[Any, float, float]] = {
    "vocab_size": (int, 2, 2**16),
    "embedding_size": (int, 1, 1024),
    "hidden_size": (int, 1, 1024),
    "num_hidden_layers": (int, 1, 6),
    "lookahead": (int, 0, 64),
    "dropout": (int | float, 0, 0.95),
    "letter_dropout": (int | float, 0, 0.95),
    "spelling_weight": (int | float, 0, 100),
    "splicing": (int | float, 0, 100),
    "batch_size": (int | None, 1, 2**20),
    "max_steps": (int | None, 1, 2**40),
    "learning_rate": (int | float | None, 1e-12, 1),
    "weight_decay": (int | float, 0, 10),
    "patience": (int, 1, 2**20),
}


def check_ranges(settings: Mapping[str, Any]) -> None:
    for name, (kind, lowest, highest) in _RANGES.items():
        value = settings.get(name, lowest)
        well_typed = isinstance(value, kind) and not isinstance(value, bool)
        if not well_typed or (value is not None and not lowest <= value <= highest):
            noun = "number" if isinstance(0.5, kind) else "whole number"
            raise MorphsegError(f"{name} must be a {noun} from {lowest} to {highest}, not {value!r}.")


@dataclass(frozen=True)
class NetworkOptions:
    default_rate = 1.5e-2

    embedding_size: int = 48
    hidden_size: int = 96  # in each direction
    num_hidden_layers: int = 2
    dropout: float = 0.2
    letter_dropout: float = 0.02  # how often training hides a letter, which also teaches the unknown one
    spelling_weight: float = 0.2  # of the side task of guessing the next letter
    splicing: float = 0.7  # words spliced from two others, for each real one in an epoch

    max_steps: int | None = None  # the number of updates; None follows the lexicon's size
    batch_size: int | None = None  # None follows the lexicon's size
    learning_rate: float | None = None  # the peak; None is `default_rate`, or less in fine-tuning
    weight_decay: float = 0.05
    patience: int = 5  # with `dev`: stop after this many evaluations without a better boundary F

    # Stock TrainingArguments, or a mapping of them. What they set wins over the options above.
    training_args: Any = field(default=None, metadata=_NOT_STORED)
    callbacks: Sequence[Any] = field(default=(), metadata=_NOT_STORED)
    resume_from_checkpoint: bool | str | Path = field(default=False, metadata=_NOT_STORED)

    def __post_init__(self) -> None:
        check_ranges(vars(self))
        if not isinstance(self.callbacks, list | tuple):
            raise MorphsegError("callbacks must be a list of transformers.TrainerCallback objects.")
        if not isinstance(self.resume_from_checkpoint, bool | str | Path | None):
            raise MorphsegError("resume_from_checkpoint must be True, or the path of a checkpoint-N folder.")


@dataclass(frozen=True)
class OneWayOptions(NetworkOptions):
    default_rate = 8e-3

    hidden_size: int = 128
    lookahead: int = 4  # how many letters past a letter the network reads before it labels that one
