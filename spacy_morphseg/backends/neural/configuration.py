"""The shape of a network, as config.json holds it."""

from typing import Any

from transformers import PreTrainedConfig

from ...errors import unknown_name
from .networks import NETWORKS
from .options import NetworkOptions, check_ranges
from .tokenization import PAD

LABELS = ("L", "B")
# The options that fix the shapes or the meaning of the weights, and so cannot change in fine-tuning.
SHAPE = ("embedding_size", "hidden_size", "num_hidden_layers", "lookahead")
REGULARIZATION = ("dropout", "letter_dropout")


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

    def __post_init__(self, **kwargs: Any) -> None:
        check_ranges(vars(self))
        if self.network not in list(NETWORKS):
            raise unknown_name("network", self.network, NETWORKS)
        self.id2label = dict(enumerate(LABELS))
        self.label2id = {label: number for number, label in enumerate(LABELS)}
        super().__post_init__(**kwargs)
