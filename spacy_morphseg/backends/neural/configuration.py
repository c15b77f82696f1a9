"""The shape of a network, as config.json holds it."""

from collections.abc import Mapping
from typing import Any, Self

from transformers import PreTrainedConfig

from ...errors import unknown_name
from .networks import NETWORKS
from .options import NetworkOptions, check_ranges
from .tokenization import PAD

LABELS = ("L", "B")
# The options that fix the shapes or the meaning of the weights, and so cannot change in fine-tuning.
SHAPE = ("embedding_size", "hidden_size", "num_hidden_layers", "lookahead")
REGULARIZATION = ("dropout", "letter_dropout", "spelling_weight")


class MorphsegConfig(PreTrainedConfig):
    """`network` is the name of a backend, and `language` decides how case is folded."""

    model_type = "morphseg"

    network: str = "bilstm"
    language: str | None = None
    vocab_size: int = 256
    pad_token_id: int = PAD
    embedding_size: int = NetworkOptions.embedding_size
    hidden_size: int = NetworkOptions.hidden_size
    num_hidden_layers: int = NetworkOptions.num_hidden_layers
    lookahead: int = 0
    dropout: float = NetworkOptions.dropout
    letter_dropout: float = NetworkOptions.letter_dropout
    spelling_weight: float = NetworkOptions.spelling_weight

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """From the network's own settings alone: other keys can make transformers read other files."""
        names = ("network", "language", "vocab_size", *SHAPE, *REGULARIZATION)
        return cls(**{name: settings[name] for name in names if name in settings})

    def __post_init__(self, **kwargs: Any) -> None:
        check_ranges(vars(self))
        if self.network not in list(NETWORKS):
            raise unknown_name("network", self.network, NETWORKS)
        self.id2label = dict(enumerate(LABELS))
        self.label2id = {label: number for number, label in enumerate(LABELS)}
        # The stock config would build a table of whatever size these name.
        kwargs.pop("num_labels", None)
        kwargs.pop("per_layer_config", None)
        super().__post_init__(**kwargs)
